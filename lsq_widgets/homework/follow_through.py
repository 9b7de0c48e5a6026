"""Follow-through: a part that is right given the student's own earlier answers earns its marks.

It does not matter why an earlier answer was wrong. But nothing follows from a blank, or from a
value that leaves the later step with no work in it.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

from .answers import is_several, listed
from .marking import Expected
from .version import Answer, Part, Version, arguments_of


def earlier_answers(version: Version, part: Part) -> dict[str, Answer]:
    """The student's answers that a part builds on. There are none if one of them is blank."""
    found, others = {}, version.others(part)
    known = version.data_for(part) | part.labels
    for name, is_needed in arguments_of(part.follows or part.right).items():
        if name in others and (answer := version.mark(others[name]).answers.get(name)):
            found[name] = answer
        elif is_needed and (name in others or name not in known):
            return {}
    return found


def slip_in(earlier: Mapping[str, Answer]) -> str:
    """What to call those of the answers that are wrong, or "" if none is."""
    called = {answer.called: None for answer in earlier.values() if not answer.is_right}
    return listed(called) if called else ""


def following_from(
    earlier: Mapping[str, Answer], work_out: Callable[..., list[Expected]], right: Expected
) -> list[Expected]:
    """What `work_out` gives for the student's answers, allowing for how they rounded those."""
    theirs = {name: answer.value for name, answer in earlier.items()}
    ways: list[Expected] = []
    slack = dict.fromkeys(right.right, 0.0)
    # Their values may make the step impossible, as by a division by zero. Then nothing follows.
    with suppress(Exception):
        ways = work_out(theirs)
        for name, answer in earlier.items():
            if answer.rounding and not answer.is_right:
                nudged = work_out(theirs | {name: answer.value + answer.rounding})[0].right
                for label in slack:
                    slack[label] += math.fabs(nudged[label] - ways[0].right[label])

    def allowing(way: Expected) -> Expected:
        # A small result may be rounded to as few decimals as the right one.
        usual = {label: right.allowance(label, value) for label, value in way.right.items()}
        return replace(way, slack={label: slack[label] + usual[label] for label in slack})

    return list(map(allowing, ways))


def shortcuts(earlier: Iterable[Any], data: Iterable[Any], results: Iterable[Any]) -> set[str]:
    """The ways in which these earlier answers would spare a student the next step.

    A step is trivial if the student's answers open a shortcut that the right answers do not.
    """
    sizes = [abs(item) for each in earlier for item in (each if is_several(each) else [each])]
    at_hand = {0, *sizes, *(abs(each) for each in data if isinstance(each, Real))}
    # An honest slip may also lead to a number that is at hand, but seldom from such values.
    is_contrived = len(set(sizes)) < len(sizes) or not {0, 1}.isdisjoint(sizes)
    found = set()
    if set(sizes) <= {0, 1}:
        found.add("only zeros and ones")
    if is_contrived and at_hand.issuperset(map(abs, results)):
        found.add("the result is zero, or can be copied")
    return found
