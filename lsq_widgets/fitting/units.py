"""The units of a fit's parameters, from the headings of its data."""

import re

from .notation import superscript

_BRACKETED = re.compile(r"(.*?\S)(\s*)(?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")
_FUNCTION = re.compile(
    r"(?i)(?<![a-z])(ln|log|lg|exp|sqrt|(a|arc)?(sin|cos|tan)h?)[\d²³^]*$|[/√*×^]$"
)


def unit_of(heading: str) -> str:
    """The "s" of "Time (s)" or "t [s]". The brackets of "ln(count)" or "1/(a + b)" hold none."""
    match = _BRACKETED.fullmatch(" ".join(heading.split()))
    return "" if not match or _FUNCTION.search(match[1]) else (match[3] or match[4]).strip()


def unit_ratio(y_heading: str, y_power: int, x_heading: str, x_power: int) -> str:
    """The unit of y (or of nothing, for power 0), divided by a power of the unit of x."""
    above, below = unit_of(y_heading) if y_power else "", unit_of(x_heading)
    if not x_power or not (above or below):
        return above
    power = superscript(-x_power) if x_power < -1 else ""
    if not below:
        return f"{above} per unit of x{power}"
    below = below if re.fullmatch(r"[^\s/·*^\d²³⁻]+", below) else f"({below})"
    if not above:
        return f"per {below}{power}"
    return f"{f'({above})' if '/' in above else above}/{below}{power}"
