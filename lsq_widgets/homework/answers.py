"""Read what a student put in a variable, or say kindly why it cannot be marked."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

from lsq_widgets.notebook.roll_number import normalise_roll_number

from .failure import CheckFailed


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def is_blank(value: object) -> bool:
    return value is ... or value is None or (isinstance(value, str) and not value.strip(". …"))


def is_several(value: object) -> bool:
    """Whether the value is a list, a tuple, an array or a pandas column."""
    return isinstance(value, tuple | list) or getattr(value, "ndim", 0) in (1, 2)


def read_numbers(given: Mapping[str, object]) -> dict[str, float]:
    """Plain floats, so that no method of a student's object takes part in a comparison."""
    blanks = [label for label, value in given.items() if is_blank(value)]
    if len(blanks) == len(given):
        raise CheckFailed(
            "Not answered yet. Replace each ... in the cell above with your answer, "
            "run that cell, and then run this check again.",
            feedback=f"Left blank: {listed(blanks)}.",
            unanswered=True,
        )
    blanks = [label for label in blanks if given[label] is not None]
    faults = [
        f"Your value for {label} {why}"
        for label, value in given.items()
        if label not in blanks and isinstance(why := _read_number(value), str)
    ]
    if blanks:
        raise CheckFailed(
            f"A good start. Still to fill in: {listed(blanks)}. "
            "Run the cell above after you change it, and then this check.",
            feedback="\n".join([f"Left blank: {listed(blanks)}.", *faults]),
        )
    if faults:
        raise CheckFailed(faults[0], feedback="\n".join(faults))
    return readable(given)


def read_lists(given: dict[str, Any], n: int) -> dict[str, list[float]]:
    """Lists of n numbers each."""
    # One number stands for each list that is there, so that blanks get the usual words.
    read_numbers({name: ... if is_blank(items) else 0 for name, items in given.items()})
    lists = {}
    for name, items in given.items():
        if not is_several(items) or len(items) != n:
            raise CheckFailed(f"For {name}, {n} numbers are needed, in square brackets.")
        places = {f"place {place} in {name}": item for place, item in enumerate(items, 1)}
        lists[name] = list(read_numbers(places).values())
    return lists


def readable(given: Mapping[str, object]) -> dict[str, float]:
    """Those of the values that are numbers."""
    return {
        label: number
        for label, value in given.items()
        if isinstance(number := _read_number(value), float)
    }


def _read_number(value: Any) -> float | str:
    """The number, or else the end of a sentence that says why it is none."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if value is None:
        return "is None, Python's word for no value. (A fit has no χ² unless you give it sigma.)"
    if isinstance(value, str):
        return "is text. Write a number with no quotes or units, and a point for decimals."
    if is_several(value):
        return (
            "is a list of values, but one number is needed. Commas and square brackets make a "
            "list: write a number without them, and with a point for decimals. "
            "To take the first value from a list, add [0]."
        )
    if isinstance(value, bool):
        return "is True or False, but a number is needed."
    if hasattr(value, "nominal_value"):
        return "carries its ± error, but one plain number is needed. Add .nominal_value to it."
    if not isinstance(value, Real | Decimal):
        return "is not a number. Write a number, or a calculation that gives one."
    with suppress(OverflowError, ValueError):
        if math.isfinite(number := float(value)):
            return number
    return "is infinite or undefined (inf or nan). Look for a division by zero."


def read_letter(value: object, options: Iterable[str]) -> str:
    letters = list(options)
    offer = listed((f'"{letter}"' for letter in letters), "or")
    if is_blank(value):
        raise CheckFailed(
            f"Not answered yet. Choose {offer} in the cell above, run that cell, "
            "and then run this check again.",
            feedback="No option was chosen.",
            unanswered=True,
        )
    letter = str.strip(value, " \t\n().").upper() if isinstance(value, str) else ""
    if letter not in letters:
        raise CheckFailed(
            f"Give just one letter, inside quotes: {offer}.",
            feedback=f"Your answer is not one of the letters {offer}, inside quotes.",
        )
    return letter


def require_roll_number(value: object) -> str:
    if roll_number := normalise_roll_number(value):
        return roll_number
    raise CheckFailed(
        "Your roll number is not filled in yet. Go to the top of the notebook, type it between "
        'the quotes in ROLL_NUMBER = "...", run that cell, and then run this one again.',
        feedback="This part uses your own numbers, and your roll number was not filled in.",
        unanswered=True,
    )
