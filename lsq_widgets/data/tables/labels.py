"""A column's heading as a name and a unit, and units as multiples of one another."""

import re
from typing import NamedTuple

_PREFIXES = {"G": 9, "M": 6, "k": 3, "h": 2, "": 0, "c": -2, "m": -3, "µ": -6, "μ": -6, "u": -6}
_PREFIXES |= {"n": -9, "p": -12}
_SYMBOLS = r"[mgsAVNJWKLlCFHTΩΩ]|Hz|Pa|eV|mol|rad|ohms?"
_METRIC = re.compile(rf"({'|'.join(_PREFIXES)})({_SYMBOLS})")
_FACTOR = (
    rf"(?:{_METRIC.pattern}|dm|(?i:min|h|sec|deg)|°[CF]?)"
    r"(?:⁻?[¹²³⁴]|(?:\^|\*\*)?[({]?[-−][1-4][)}]?|(?:\^|\*\*)?[234])?"
)
_UNIT = re.compile(
    rf"""[(\[（].*[)\]）]|in\ .+|[-–%₹$£€]|Rs\.?|°.?|\S+/\S+
    |{_FACTOR}(?:[\ ·*./]{_FACTOR})*|[a-zA-Z]{{2,4}}(?:\^?[-−][1-4]|⁻[¹²³⁴])
    |(?i:(?:ohm|volt|amp|ampere|second|minute|hour|day|year|metre|meter|lakh|unit)s?)""",
    re.VERBOSE,
)
# f(T) is a function, but "f (Hz)" and "f(kHz)" are frequencies.
_BRACKETED = re.compile(
    r"(?!f\((?!.?Hz))(.*?)\s*(?:[(（]((?:[^()]|\([^()]*\))+)[)）]|\[([^\[\]]+)\])"
)
# "Hours (x)" names the column's part, "Trial (1)" counts, and "Length (avg)" says which length.
_NO_UNIT = re.compile(
    r"[xyXYσt]|\d+|.* [-+] .*|(?i:avg\.?|average|mean|max|total|initial|final|measured|observed"
    r"|(?:trial|run|out of) ?\d+)"
)
# ln(V) is a function of V. Of the two brackets in "Length (cm) (top)", either may be the unit.
_NO_NAME = re.compile(
    r"(?:\b(?i:ln|lg|log|exp|sqrt|abs|(?:arc|a)?(?:sin|cos|tan)h?)[\d²³₁₀^]*|[√/*×·^+−]|\ \(.*\))$"
)
# The name must have a letter, because "1 / T" is a reciprocal and not a number in teslas.
_DIVIDED = re.compile(r"([\W\d]*[^\W\d].*?)(?:,\s*|\s+/\s+)(?:\((.+)\)|(.+))")


class Label(NamedTuple):
    name: str
    unit: str


def split_label(label: str) -> Label:
    """("Load", "N") for "Load (N)", "Load [N]", "Load / N" or "Load, N". The unit may be ""."""
    label = label.strip()
    if match := _BRACKETED.fullmatch(label[:200]):
        unit = (match[2] or match[3]).strip()
        if not (_NO_UNIT.fullmatch(unit) or _NO_NAME.search(match[1])):
            return Label(match[1], unit.partition(" since ")[0])
    if (match := _DIVIDED.fullmatch(label[:200])) and is_unit(unit := match[2] or match[3]):
        return Label(match[1], unit)
    return Label(label, "")


def unit_named_in(label: str) -> str:
    """The label's unit, or one that is only a word of it: "% error", "U in mV" or "dU_mV"."""
    if unit := split_label(label).unit:
        return unit
    if re.search(r"(?<!\d)(?<!\d )%", label):  # but not "95% interval"
        return "%"
    *before, last = re.split(r"[\s_/]", label.strip())
    metric = _METRIC.fullmatch(last)
    # With no prefix it may be the quantity's own letter, as in "error in V".
    return last if before and metric and metric[1] else ""


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text[:80]))


def with_unit(name: str, unit: str) -> str:
    unit = unit.removeprefix("in ").strip("()[]（）-– ")
    return f"{name} ({unit})".strip() if unit and split_label(name).unit != unit else name


def power_between(unit: str, wanted: str) -> int | None:
    """−3 from mV to V. None unless the two differ by a metric prefix at most."""
    if unit == wanted:
        return 0
    one, other = _METRIC.fullmatch(unit), _METRIC.fullmatch(wanted)
    if one and other and one[2] == other[2]:
        return _PREFIXES[one[1]] - _PREFIXES[other[1]]
    return None
