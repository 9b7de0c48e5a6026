"""What the checks of one part tell the grader."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from .failure import CheckFailed
from .follow_through import Memory, graded
from .mistakes import Mistake


@dataclass(frozen=True)
class Findings:
    """`feedback` is for after the deadline, and cites no lesson: the mistakes' topics do that.

    `numbers` has each value given (None if unreadable), the right one and the allowance.
    """

    feedback: str
    mistakes: tuple[Mistake, ...]
    unanswered: bool
    followed_through: bool
    numbers: tuple[tuple[float | None, float, float], ...]


class Marker(Memory):
    """Run one student's tests, in order, inside `with Marker(follow_through)`."""

    def __enter__(self) -> Self:
        graded.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        graded.pop()

    def findings(self, failures: Sequence[CheckFailed] = ()) -> Findings:
        """Call this after each test, with whatever its checks raised."""
        followed, numbers = self.followed, self.numbers
        self.followed, self.numbers = [], []
        told = [failure for failure in failures if not failure.minor] or list(failures[:1])
        unanswered = bool(told) and all(failure.unanswered for failure in told)
        lines = [line for failure in told for line in failure.feedback.splitlines()] or followed
        # A reason that two values share is given once, after both.
        lines = list(dict.fromkeys(reversed(lines)))[::-1]
        return Findings(
            feedback="\n".join(lines),
            mistakes=tuple(dict.fromkeys(m for failure in told for m in failure.mistakes)),
            unanswered=unanswered,
            followed_through=bool(followed) and not told,
            numbers=tuple(numbers),
        )
