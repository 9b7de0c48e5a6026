"""Read what a student put in a variable, or say kindly why it cannot be marked."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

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
    read = {label: _read_number(value) for label, value in given.items() if label not in blanks}
    faults = [
        f"Your value for {label} {why}" for label, why in read.items() if isinstance(why, str)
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


def readable(given: Mapping[str, object]) -> dict[str, float]:
    """Those of the values that are numbers."""
    read = {label: _read_number(value) for label, value in given.items()}
    return {label: number for label, number in read.items() if not isinstance(number, str)}


def _read_number(value: Any) -> float | str:
    """The number, or else the end of a sentence that says why it is none."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if value is None:
        problem = "is None, Python's word for no value. (A fit has no χ² unless you give it sigma.)"
    elif isinstance(value, str):
        problem = "is text. Write a number with no quotes or units, and a point for decimals."
    elif is_several(value):
        problem = (
            "is a list of values, but one number is needed. Commas and square brackets make a "
            "list: write a number without them, and with a point for decimals. "
            "To take the first value from a list, add [0]."
        )
    elif isinstance(value, bool):
        problem = "is True or False, but a number is needed."
    elif hasattr(value, "nominal_value"):
        problem = "carries its ± error, but one plain number is needed. Add .nominal_value to it."
    elif not isinstance(value, Real | Decimal):
        problem = "is not a number. Write a number, or a calculation that gives one."
    else:
        try:
            if math.isfinite(number := float(value)):
                return number
        except (OverflowError, ValueError):
            pass
        problem = "is infinite or undefined (inf or nan). Look for a division by zero."
    return problem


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
    letter = str.strip(value, " \t\n().").upper() if isinstance(value, str) else None
    if letter is None or letter not in letters:
        raise CheckFailed(
            f"Give just one letter, inside quotes: {offer}.",
            feedback=f"Your answer is not one of the letters {offer}, inside quotes.",
        )
    return letter
