"""One spelling for each roll number."""

import unicodedata


def normalise_roll_number(value: object) -> str:
    """Upper case, without spaces, invisible characters or the blank's dots; "" if there is none."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        return ""
    text = unicodedata.normalize("NFKC", str(value)).upper()
    text = "".join(letter for letter in text if letter.isprintable() and not letter.isspace())
    return text.strip(".") if any(letter.isalnum() for letter in text) else ""
