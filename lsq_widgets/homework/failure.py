"""What a check raises, and what a fault in a question raises."""

import textwrap
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from .mistakes import Mistake


def short_lines(text: str) -> list[str]:
    """Jupyter breaks a long line of output in the middle of a word, so break it first."""
    return [part for line in text.splitlines() for part in textwrap.wrap(line, 80)]


class QuestionError(Exception):
    """The author of a question must mend it. No student is to blame."""


def for_the_author(error: Exception) -> str:
    """Any error in a question's code, with what to do about the usual ones."""
    text = str(error) if isinstance(error, QuestionError) else f"{type(error).__name__}: {error}."
    if isinstance(error, NameError):
        return (
            f"{text} If it is a number or an earlier part, write its name after lambda. "
            "If not, check its spelling, or import it."
        )
    if "__init__()" in text:
        return f"{text} docs/questions.md lists what a Question and each part take."
    return text


@dataclass(eq=False)
class CheckFailed(AssertionError):
    """An answer earns no marks. Neither `hint` nor `feedback` holds the answer or unseen data.

    `hint` is for a student at work, with `detail` under it. `feedback` is for the page that they
    read after the deadline, which leaves out a `minor` failure if the part has another.
    """

    hint: str
    _: KW_ONLY
    feedback: str = ""
    mistakes: Sequence[Mistake] = ()
    unanswered: bool = False
    detail: str = ""
    minor: bool = False

    def __post_init__(self) -> None:
        self.feedback = self.feedback or self.hint

    def __str__(self) -> str:
        return self.hint

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return short_lines(f"{self.hint}\n{self.detail}")
