"""Follow-through: a part that is right given the student's own earlier answers earns its marks.

It does not matter why an earlier answer was wrong. But nothing follows from a blank, or from a
value that leaves the later step with no work in it.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

from .answers import is_several, listed
from .marking import Expected
from .version import Answer, Part, Version, arguments_of


def earlier_answers(version: Version, part: Part) -> tuple[dict[str, Answer], str]:
    """The student's answers that a part builds on, and what to call the wrong ones among them.

    There are none if one of them is blank.
    """
    found, others = {}, version.others(part)
    known = version.data_for(part) | part.labels
    for name, is_needed in arguments_of(part.follows or part.right).items():
        if name in others and (answer := version.mark(others[name]).answers.get(name)):
            found[name] = answer
        elif is_needed and (name in others or name not in known):
            return {}, ""
    slips = {answer.slip: None for answer in found.values() if answer.slip}
    return found, listed(slips) if slips else ""


def following_from(
    version: Version, part: Any, earlier: Mapping[str, Answer], own: dict[str, Any]
) -> list[Expected]:
    """The ways to be right given the `earlier` answers, and the part's `own`."""
    step, right = part.follows or part.right, version.ways(part)[0]
    theirs = {name: answer.value for name, answer in earlier.items()}
    ways, nudged = [], []
    # Their values may make the step impossible, as by a division by zero. Then nothing follows.
    with suppress(Exception):
        ways = part.ways(version, step, own | theirs)
        for name, answer in earlier.items():
            for value in answer.unrounded:
                nudged.append(part.ways(version, step, own | theirs | {name: value})[0].right)

    def widened(way: Expected) -> Expected:
        """Allow the same rounding as for the right value, unless all that they wrote is 0.

        Add to that how far the rounding of their earlier answers may have moved the result.
        """
        coarsest = {label: right.allowance(label, value) for label, value in way.right.items()}
        slack = {
            label: sum(abs(each[label] - value) for each in nudged)
            for label, value in ways[0].right.items()
        }
        return replace(way, coarsest=coarsest if any(own.values()) else {}, slack=slack)

    data = [value for name, value in version.data_for(part).items() if name in arguments_of(step)]
    fair = _shortcuts((answer.right for answer in earlier.values()), data, right)
    return [widened(way) for way in ways if _shortcuts(theirs.values(), data, way) <= fair]


def _shortcuts(earlier: Iterable[Any], data: Iterable[Any], result: Expected) -> set[str]:
    """The ways in which these earlier answers would spare a student the next step.

    A step is trivial if the student's answers open a shortcut that the right answers do not.
    """
    items = (item for each in earlier for item in (each if is_several(each) else [each]))
    sizes = [abs(item) for item in items if not isinstance(item, str)]
    at_hand = {0, *sizes, *(abs(each) for each in data if isinstance(each, Real))}
    # An honest slip may also lead to a number that is at hand, but seldom from such values.
    is_contrived = len(set(sizes)) < len(sizes) or 0 in sizes or 1 in sizes
    found = set()
    if set(sizes) <= {0, 1}:
        found.add("only zeros and ones")
    if is_contrived and at_hand.issuperset(map(abs, result.right.values())):
        found.add("the result is zero, or can be copied")
    return found
