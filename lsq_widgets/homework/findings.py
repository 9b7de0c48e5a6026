"""What the checks of one test tell the grader, and what they remember of one student."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self

from .failure import CheckFailed
from .mistakes import Mistake
from .parts import Function
from .version import Outcome, Part


@dataclass(frozen=True)
class Findings:
    """`feedback` is for after the deadline, and cites no lesson: the mistakes' topics do that.

    `numbers` has each value given (None if unreadable), the right one and the allowance.
    `share` is how much of the test passed, from 0 to 1, if each of its checks counts the same.
    """

    feedback: str
    mistakes: tuple[Mistake, ...]
    unanswered: bool
    followed_through: bool
    numbers: tuple[tuple[float | None, float, float], ...]
    share: float = 0


@dataclass
class Marker:
    """Run one student's tests, in order, inside `with Marker(follow_through)`.

    `problems` has the parts that hand-written checks have marked on each set of data, and the
    answers to them by variable. `marked` has what the present test has marked.
    """

    follow_through: bool = True
    problems: dict[Hashable, tuple] = field(default_factory=dict)
    marked: list[tuple[Part, Outcome]] = field(default_factory=list)

    def __enter__(self) -> Self:
        grading.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        grading.pop()

    def findings(self, raised: Sequence[CheckFailed] = ()) -> Findings:
        """Call this after each test, with whatever its checks raised."""
        marked, self.marked = self.marked, []
        outcomes = [outcome for _, outcome in marked]
        failures = [*raised, *(outcome.failure for outcome in outcomes if outcome.failure)]
        told = [failure for failure in failures if not failure.minor] or failures[:1]
        followed = [
            f"This is right given {outcome.followed}, so it earns its marks. "
            "The earlier mistake costs you nothing more here."
            for outcome in outcomes
            if outcome.followed
        ]
        lines = [line for each in dict.fromkeys(told) for line in each.feedback.splitlines()]
        # A reason that two values share is given once, after both.
        lines = list(dict.fromkeys(reversed(lines or followed)))[::-1]
        share = sum(outcome.share for outcome in outcomes) / (len(outcomes) or 1)
        # A function that is right on only some data is a wrong function.
        if failures and any(isinstance(part, Function) for part, _ in marked):
            share = 0
        return Findings(
            feedback="\n".join(lines),
            mistakes=tuple(dict.fromkeys(m for failure in told for m in failure.mistakes)),
            unanswered=bool(told) and not share and all(each.unanswered for each in told),
            followed_through=bool(followed) and not told,
            numbers=tuple(row for outcome in outcomes for row in outcome.numbers),
            share=share,
        )


# One for each student whom the grader is marking in this process.
grading: list[Marker] = []
