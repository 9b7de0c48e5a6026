"""What a check raises."""

import textwrap

from .mistakes import Mistake


def short_lines(text: str) -> list[str]:
    """Jupyter breaks a long line of output in the middle of a word, so break it first."""
    return [part for line in text.splitlines() for part in textwrap.wrap(line, 80)]


class CheckFailed(AssertionError):
    """An answer earns no marks. `hint` says why, and never holds the answer or unseen data.

    `detail` is shown under the hint in the student's own notebook only.
    """

    def __init__(
        self, hint: str, mistake: Mistake | None = None, unanswered: bool = False, detail: str = ""
    ) -> None:
        super().__init__(hint)
        self.hint = hint
        self.mistake = mistake
        self.unanswered = unanswered
        self.detail = detail

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return short_lines(f"{self.hint}\n{self.detail}")
