"""One cell's text as a number, however it was typed."""

import math
import re

from .errors import DataError, quoted
from .pairs import DATE_ADVICE

# Nearly every cell is like this, and is spared the slower reading.
_PLAIN = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,38})?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_CURRENCY = r"[₹$£€¥₨৳₩₦₱]|US\$|Rs\.?|INR|USD|EUR|GBP"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ ?(?P<before>{_CURRENCY})?\ *(?P<late_sign>[-+]?)
    (?P<figures>[.,]?\d(?:[\d.,']|\ (?=\d))*)
    (?:(?:[ed]|\ ?[×x*·]\ ?10\ ?(?:\^|\*\*))(?P<power>[-+]?\d{{1,4}}))?
    \ ?(?P<after>{_CURRENCY}|/-)?""",
    re.VERBOSE | re.IGNORECASE,
)
# Groups of three, or the Indian groups of two before the last three.
_SPELLINGS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '])\d{{3}}(?:(?P=gap)\d{{3}})*"
        rf"|[1-9]\d?(?:[{other} ]\d\d)+[{other} ]\d{{3}})(?:[{mark}](?P<decimals>\d{ending}))?"
    )
    for mark, other, ending in [(".", ",", "*"), (",", ".", "+")]
}
_LOOKALIKES = str.maketrans("−–‐‑－．\xa0\u202f\u2009’", "-----.   '", "\u200b\u200e\u200f\ufeff")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_RAISED_POWER = re.compile("(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
# Accountants bracket a negative amount, but (1) and (2) are how columns are numbered.
_OWED = re.compile(rf"(?:{_CURRENCY})? *\(((?!\d\))[^-+]+)\)")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_TIME = r"\d+:[\d:]*(?:,\d+(?![.\d]))?[^,;\t]*"
_DATE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?:\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:(?:,?\ +|T){_TIME})?
    |\d{{4}}[-/]\d\d?|\d\d?[-/]\d{{4}}
    |\d\d?(?:st|nd|rd|th)?[-/.\ ]*{_MONTH}(?:[-/,\ ]*\d{{2,4}})?(?:,?\ {_TIME})?
    |{_MONTH}[-/\ ]*\d{{1,4}}(?:st|nd|rd|th)?(?:,?\ \d{{4}})?(?:,?\ {_TIME})?
    |(?:\d+\ days?,?\ )?\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[ap]m)?)""",
    re.VERBOSE | re.IGNORECASE,
)
# The O of "2O" is a slip for a zero, and the e of "2e" lacks its power. Neither is a unit.
_WITH_UNIT = re.compile(
    r"(.*\d)\s?(%|°\s?[CF]?|(?![⁰¹²³⁴-⁹¼-¾]|[OoEe]$)[^\W\d_]{1,12}(?:/[^\W\d_]{1,5})?)"
)
_LONGEST = 80


def parse_number(text: str) -> float:
    """The number in one typed cell. Raises DataError if there is none, or there could be two."""
    if _PLAIN.fullmatch(text := str(text)):
        return float(text)
    point, comma = readings(text)
    if point and comma and point != comma and "," in text:
        raise DataError(f"{two_meanings(text)}. Type the one that you mean.")
    if plain := point or comma:
        return float(plain)
    raise DataError(why_not_a_number(text))


def readings(text: str) -> tuple[str, str]:
    """The cell in plain form if its decimal mark is a point, and if it is a comma.

    Each is "" if the cell is no number when it is read in that way.
    """
    if len(text) > _LONGEST:
        return "", ""
    if _PLAIN.fullmatch(text):
        whole = "." not in text or _THOUSANDS.fullmatch(text)
        return text, text.replace(".", "") if whole else ""
    text = text.translate(_LOOKALIKES).strip().removeprefix("'")
    text = _RAISED_POWER.sub(lambda power: "^" + power[0].translate(_RAISED), text)
    if owed := _OWED.fullmatch(text):
        text = "-" + owed[1]
    match = _NUMBER.fullmatch(text)
    if not match or (match["sign"] and match["late_sign"]):
        return "", ""
    point, comma = _plain_form(match, "."), _plain_form(match, ",")
    if point and point != comma and match["before"] and match["before"] in "₹$£Rs.INR":
        return point, ""  # these currencies are written with a decimal point
    return point, comma


def _plain_form(number: re.Match[str], mark: str) -> str:
    spelling = _SPELLINGS[mark].fullmatch(number["figures"])
    if not spelling:
        return ""
    whole = re.sub(r"\D", "", spelling[1])
    if number["power"] and whole != spelling[1]:
        return ""
    plain = (number["sign"] + number["late_sign"]).strip("+") + (whole or "0")
    plain += f".{spelling['decimals']}" if spelling["decimals"] else ""
    plain += f"e{int(number['power'])}" if number["power"] else ""
    value = float(plain)
    if math.isinf(value) or (value == 0 and re.search("[1-9]", number["figures"])):
        return ""
    return plain if plain.isascii() else repr(value)


def two_meanings(text: str) -> str:
    small, large = sorted(map(float, readings(text)), key=abs)
    return f"{quoted(text.strip())} could mean {small:g} or {large:g}"


def is_number(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text)) or any(readings(text))


def is_date(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_DATE.fullmatch(text.strip()))


def split_unit(text: str) -> tuple[str, str]:
    """("5", "cm") for "5 cm". Any other cell comes back whole, with "" for its unit."""
    match = len(text) <= _LONGEST and not text[-1:].isdigit() and _WITH_UNIT.fullmatch(text)
    if match and is_number(match[1]) and not (is_number(text) or is_date(text)):
        return match[1], match[2]
    return text, ""


def without_plus_or_minus(text: str) -> str:
    return text.removeprefix("±").removeprefix("+/-").lstrip()


def why_not_a_number(text: str) -> str:
    text = text.strip()
    if not text:
        return "The cell is empty."
    if is_date(text):
        return f"{quoted(text)} is a date or time. {DATE_ADVICE}"
    if re.fullmatch(r"-?\d+/\d+", text):
        advice = " Write a fraction as a decimal."
    elif "±" in text or "+/-" in text:
        advice = " Put the uncertainty in a column of its own."
    elif re.fullmatch(r"[-\d.,]*\d[-\d.,]*[Oo][\d.,Oo]*|[Oo][\d.,]+", text):
        advice = " It has the letter O in place of a zero."
    elif split_unit(text)[1]:
        advice = " Give the number alone, in the same unit as the other values."
    else:
        advice = ""
    return f"{quoted(text)} is not a number.{advice}"
