"""Checks that work nothing out: those that only read an answer, and those that are told it."""

import math
from collections.abc import Callable, Mapping

from .. import mistakes
from ..answers import read_letter, read_numbers, readable
from ..failure import CheckFailed
from ..follow_through import Earlier, judge
from ..marking import HAND_ROUNDED, Expected, Tolerance
from ..mistakes import Mistake
from ..roll_number import require_roll_number
from .report import written

_LATER = "It is marked after you hand in."


def roll_number(value: object) -> None:
    print(f"Your roll number is {require_roll_number(value)}. If that is wrong, correct it now.")


def choice(answer: object, options: str = "ABCD") -> None:
    """Say only that the answer is one of the options."""
    print(f"You chose {read_letter(answer, options)}. {_LATER}")


def entered(**answers: object) -> None:
    """Say only that each answer is a number."""
    try:
        print(f"You entered {written(read_numbers(answers))}. {_LATER}")
    except CheckFailed as failure:
        failure.minor = True
        raise


def key(answer: object, right: str, **wrong: Mistake | None) -> None:
    """Hidden: the right letter, and each other letter with the mistake behind it."""
    letter = read_letter(answer, sorted([right, *wrong]))
    if letter != right:
        named = [mistake] if (mistake := wrong[letter]) else []
        opening = f"You chose {letter}, which is not the right choice."
        raise CheckFailed(
            "\n".join([opening, *(mistake.explain() for mistake in named)]),
            *named,
            feedback="\n".join([opening, *(mistake.describe() for mistake in named)]),
        )


def value(
    label: str,
    answer: object,
    right: float,
    wrong: Mapping[float, Mistake] | None = None,
    *,
    within: Tolerance = HAND_ROUNDED,
    why: str = "",
    follows: tuple[str, Callable[[float], float]] | None = None,
) -> None:
    """Hidden: any number, with the wrong values that named mistakes give.

    `why` is told to a student whose mistake has no name. `follows` is the label of an earlier
    value, and the function that takes it to this one.
    """
    slips = [(mistake, {label: number}) for number, mistake in (wrong or {}).items()]
    # A wide tolerance would take any value near zero for a thousandth of the right one.
    slips += [
        (mistakes.POWER_OF_TEN, {label: given})
        for given in readable({label: answer}).values()
        for power in (-3, -2, -1, 1, 2, 3)
        if math.isclose(given, right * 10.0**power, rel_tol=0.005)
        and not any(within.allows(given, number, abs(right) or 1) for number in wrong or ())
    ]
    expected, earlier = Expected({label: right}, slips, why), None
    if follows:
        name, gives = follows
        earlier = Earlier(
            name,
            f"your value for {name}",
            lambda theirs: expected.but({label: gives(float(theirs[name]))}),
        )
    judge(expected, {label: answer}, within, label, earlier)
