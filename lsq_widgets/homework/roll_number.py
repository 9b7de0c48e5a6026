"""One spelling for each roll number."""

import unicodedata

from .failure import CheckFailed


def normalise_roll_number(value: object) -> str:
    """Upper case, without spaces, invisible characters or the blank's dots; "" if there is none."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        return ""
    text = unicodedata.normalize("NFKC", str(value)).upper()
    text = "".join(letter for letter in text if letter.isprintable() and not letter.isspace())
    return text.strip(".") if any(letter.isalnum() for letter in text) else ""


def require_roll_number(value: object) -> str:
    if roll_number := normalise_roll_number(value):
        return roll_number
    raise CheckFailed(
        "Your roll number is not filled in yet. Go to the top of the notebook, type it between "
        'the quotes in ROLL_NUMBER = "...", run that cell, and then run this one again.',
        feedback="This part uses your own numbers, and your roll number was not filled in.",
        unanswered=True,
    )
