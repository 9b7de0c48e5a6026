"""What a check raises."""

from .mistakes import Mistake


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
        return [self.hint, *self.detail.splitlines()]
