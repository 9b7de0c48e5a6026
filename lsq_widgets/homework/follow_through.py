"""Follow-through: work that is right given the student's own earlier answer earns its marks.

Checks on the same data remember one another's answers, so a homework needs nothing added. An
earlier answer is followed only if it bears the marks of honest working, as made-up numbers do not.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .answers import readable
from .failure import short_lines
from .marking import Expected, Tolerance, Values, is_slip, praise, written
from .mistakes import Mistake
from .short_errors import running_shell

_CLOSE = Tolerance(relative=0.05)


class Answer(NamedTuple):
    """What a student gave in one part.

    `versions` are the values as typed and, where known, as they were before the student rounded.
    `worked` says that they were not made up.
    """

    versions: tuple[Values, ...] = ()
    worked: bool = False
    is_right: bool = False
    mistakes: frozenset[Mistake] = frozenset()


@dataclass
class Memory:
    """One student's answers by step, and what the checks have found in the present part."""

    follow_through: bool = True
    answers: dict[Hashable, Answer] = field(default_factory=dict)
    followed: list[str] = field(default_factory=list)
    numbers: list[tuple[float | None, float, float]] = field(default_factory=list)


class Earlier(NamedTuple):
    """A step that a part builds on. `gives` says what is due here, given the student's values."""

    step: Hashable
    name: str
    gives: Callable[[Values], Expected | None]


# One for each student whom the grader is marking in this process.
graded: list[Memory] = []
_NOTEBOOK = Memory()


def memory() -> Memory:
    """A notebook is one student's work. In a script, each check stands alone."""
    if graded:
        return graded[-1]
    return _NOTEBOOK if hasattr(running_shell(), "kernel") else Memory()


def honest_slip(step: Hashable) -> tuple[Values, ...]:
    """The versions of the answer at `step`, if that was wrong but not made up."""
    answer = memory().answers.get(step, Answer())
    return answer.versions if answer.worked and not answer.is_right else ()


def mark(
    expected: Expected,
    within: Tolerance,
    *answers: object,
    step: Hashable = None,
    earlier: Earlier | None = None,
) -> None:
    """Judge one part, and tell the student when it has passed."""
    given = dict(zip(expected.right, answers, strict=True))
    values, followed = judge(expected, given, within, step, earlier)
    if followed:
        text = (
            f"Your method is right here: given {followed}, you should get {written(values)}.\n"
            f"But there is a slip in {followed}. Mend that first, and then do this part again."
        )
        print(*short_lines(text), sep="\n")
    else:
        praise(values)


def judge(
    expected: Expected,
    given: Mapping[str, object],
    within: Tolerance,
    step: Hashable = None,
    earlier: Earlier | None = None,
) -> tuple[dict[str, float], str]:
    """The student's values, and the name of the earlier answer if they are right only given it.

    Raises CheckFailed otherwise. Either way, the answer is remembered as `step`.
    """
    answers, numbers = memory().answers, readable(given)
    answers[step] = Answer()
    memory().numbers += [
        (numbers.get(label), float(right), within.allowance(right, expected.size(label)))
        for label, right in expected.right.items()
    ]
    values = expected.read(given, within)
    if not expected.off(values, within):
        answers[step] = Answer((values,), worked=True, is_right=True)
        return values, ""

    due = [*filter(None, map(earlier.gives, honest_slip(earlier.step)))] if earlier else []
    for theirs in due if memory().follow_through else ():
        # Rounding is allowed for as it is in the right answer, whatever the size of theirs.
        if earlier and not expected.off(values, within, theirs.right):
            answers[step] = Answer((values, theirs.right), worked=True)
            note_followed(earlier.name)
            return values, earlier.name

    # A second slip shows only against what their earlier answer should have led to.
    against = next((theirs for theirs in due if _is_named(theirs, values, within)), expected)
    unrounded = [
        {**values, **gives} for _, gives in against.wrong if not against.off(values, within, gives)
    ]
    rests_on_work = not earlier or answers.get(earlier.step, Answer(worked=True)).worked
    one_slip = any(_is_one_slip(each, values, within) for each in (expected, *due))
    worked = _is_named(against, values, within) or (rests_on_work and one_slip)
    failure = against.failure(values, within)
    answers[step] = Answer((values, *unrounded), worked, mistakes=frozenset(failure.mistakes))
    raise failure


def note_followed(name: str) -> None:
    memory().followed.append(
        f"This is right given {name}, so it earns its marks. "
        "The earlier slip costs you nothing more here."
    )


def is_their_own(expected: Expected, values: Values, within: Tolerance, step: Hashable) -> bool:
    """Whether wrong values come of a named mistake, or are the student's honest try at `step`."""
    earlier = memory().answers.get(step, Answer())
    copied = any(not expected.off(values, within, version) for version in earlier.versions)
    near = all(is_slip(values[key], expected.right[key], expected.scale[key]) for key in values)
    return (copied and (earlier.worked or near)) or not expected.unexplained(values, within)


def _is_named(expected: Expected, values: Values, within: Tolerance) -> bool:
    return bool(expected.off(values, within)) and not expected.unexplained(values, within)


def _is_one_slip(expected: Expected, values: Values, within: Tolerance) -> bool:
    """Whether all is right but for one slip, or for two small ones among several values."""
    if any(not expected.off(values, within, trace) for trace in expected.traces(values)):
        return True
    slips = expected.unexplained(values, within)
    if len(slips) == 2 and len(values) >= 4:
        return all(_CLOSE.allows(values[label], expected.right[label]) for label in slips)
    return len(slips) <= 1 and all(
        is_slip(values[label], expected.right[label], expected.scale.get(label, 0))
        for label in slips
    )
