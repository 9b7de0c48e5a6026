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


def reading_failure(given: Mapping[str, list], right: Mapping[str, Any]) -> CheckFailed | None:
    """Why the answers are not all numbers, if that is so. Each label has one item, or a list's.

    `right` has the right value of each label, if that is known.
    """
    blanks = [label for label, items in given.items() if any(map(is_blank, items))]
    left_blank = f"Left blank: {listed(blanks)}." if blanks else ""
    if all(is_blank(item) for items in given.values() for item in items):
        return CheckFailed(
            "Not answered yet. Fill in your answer above, and then check again.",
            feedback=left_blank,
            unanswered=True,
        )
    faults = [
        f"Your value for {f'place {place} in ' if len(items) > 1 else ''}{label} {why}"
        for label, items in given.items()
        for place, item in enumerate(items, 1)
        if (item is None or not is_blank(item))
        and isinstance(why := read_number(item, right.get(label)), str)
    ]
    if not (blanks or faults):
        return None
    return CheckFailed(
        faults[0] if faults else f"A good start. Still to fill in: {listed(blanks)}.",
        feedback="\n".join([left_blank, *faults]).strip(),
    )


def read_number(value: Any, right: Any = None) -> float | str:
    """The number, or else the end of a sentence that says why it is none.

    It is a plain float, so that no method of a student's own class is used to compare it.
    """
    if getattr(value, "shape", None) == ():
        value = value.item()
    if value is None:
        return "is None, Python's word for no value. (A fit has no χ² unless you give it sigma.)"
    if isinstance(value, str):
        return (
            f'is text: "{str.strip(value)[:40]}" is not a number. '
            "Write one number with no unit, such as 1234 or 0.8. In code, use no quotes."
        )
    if is_several(value):
        return (
            "is a list of values, but one number is needed. Commas and square brackets make a "
            "list: write a number without them, and with a point for decimals. "
            "To take the first value from a list, add [0]."
        )
    if isinstance(value, bool):
        return "is True or False, but a number is needed."
    if hasattr(value, "nominal_value"):
        halves = "nominal_value", "std_dev"
        wanted = "nominal_value (for the value) or .std_dev (for its error)"
        if isinstance(right, float):
            wanted = min(halves, key=lambda half: abs(getattr(value, half) - right))
        return f"carries its ± error, but one plain number is needed. Add .{wanted} to it."
    if not isinstance(value, Real | Decimal):
        return "is not a number. Write a number, or a calculation that gives one."
    with suppress(OverflowError, ValueError):
        if math.isfinite(number := float(value)):
            return number
    return "is infinite or undefined (inf or nan). Look for a division by zero."


def read_letter(value: object, letters: Iterable[str]) -> str:
    offer = listed((f'"{letter}"' for letter in letters), "or")
    if is_blank(value):
        raise CheckFailed(
            f"Not answered yet. Choose {offer} above, and then check again.",
            feedback="No option was chosen.",
            unanswered=True,
        )
    letter = str.strip(value, " \t\n().").upper() if isinstance(value, str) else ""
    if letter not in list(letters):
        raise CheckFailed(
            f"Give just one letter, inside quotes: {offer}.",
            feedback=f"Your answer is not one of the letters {offer}, inside quotes.",
        )
    return letter


def require_roll_number(value: object) -> str:
    if roll_number := normalise_roll_number(value):
        return roll_number
    raise CheckFailed(
        "Your roll number is not filled in yet. Type your roll number at the top of the "
        "notebook and check it. Then come back here.",
        feedback="This part uses your own numbers, and your roll number was not filled in.",
        unanswered=True,
    )
