"""What a check raises, and what a fault in a question raises."""

import textwrap

from .mistakes import Mistake


def short_lines(text: str) -> list[str]:
    """Jupyter breaks a long line of output in the middle of a word, so break it first."""
    return [part for line in text.splitlines() for part in textwrap.wrap(line, 80)]


class QuestionError(Exception):
    """The author of a question must mend it. No student is to blame."""


class CheckFailed(AssertionError):
    """An answer earns no marks. Neither `hint` nor `feedback` holds the answer or unseen data.

    `hint` is for a student at work, with `detail` under it. `feedback` is for the page that they
    read after the deadline, which leaves out a `minor` failure if the part has another.
    """

    def __init__(
        self,
        hint: str,
        *mistakes: Mistake,
        feedback: str = "",
        unanswered: bool = False,
        detail: str = "",
        minor: bool = False,
    ) -> None:
        super().__init__(hint)
        self.hint = hint
        self.mistakes = mistakes
        self.feedback = feedback or hint
        self.unanswered = unanswered
        self.detail = detail
        self.minor = minor

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return short_lines(f"{self.hint}\n{self.detail}")
