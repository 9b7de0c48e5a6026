"""Breaking a long formula into lines that fit a phone."""

import re

_MOST = 35  # widths of a digit: about 290 pixels
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"  # it may hold braces itself, as in {10^{5}}
_FRACTION = re.compile(rf"\\frac{_BRACED}{_BRACED}")
_WIDTHS = {
    **dict.fromkeys(["=", "+", "-", r"\approx", r"\times", r"\div"], 2.5),
    **dict.fromkeys([" ", "{", "}", "^", "_", r"\left", r"\right", r"\bar", r"\hat"], 0.0),
    **dict.fromkeys([".", ",", r"\,", "(", ")"], 0.7),
    **{r"\qquad": 4.0, r"\Sigma": 1.5, r"\surd": 2.0, r"\exp": 3.0, r"\ln": 2.0},
}
# Where to break, from the best place to the last resort.
_BREAKS = [{"=", r"\approx"}, {r"\div"}, {"+", "-"}, {r"\times"}]


def narrowed(formula: str) -> list[str]:
    """The formula, on as many lines as it needs. A further line begins with its operator."""
    if width(formula) <= _MOST:
        return [formula]
    if r", \qquad " in formula:
        return [line for part in formula.split(r", \qquad ") for line in narrowed(part)]
    first, *rest = _lines(formula, 0)
    return [first, *("{} " + line for line in rest)]


def width(formula: str) -> float:
    """Roughly, in digits. A fraction is as wide as its wider half."""
    fractions = sum(max(map(width, halves)) + 0.5 for halves in _FRACTION.findall(formula))
    tokens = _TOKEN.findall(_FRACTION.sub(" ", formula))
    return round(fractions + sum(_WIDTHS.get(token, 1) for token in tokens), 1)


def _lines(formula: str, level: int) -> list[str]:
    if width(formula) <= _MOST or level == len(_BREAKS):
        return [formula]
    if level == 1:
        formula = _FRACTION.sub(_as_division, formula)
    lines: list[str] = []
    for piece in _split(formula, _BREAKS[level]):
        joined = f"{lines[-1]} {piece}" if lines else piece
        # A short left side is no line by itself: it stays with the start of what it equals.
        left_side = level == 0 and len(lines) == 1 and "=" not in lines[0] and width(lines[0]) < 12
        if lines and (left_side or width(joined) <= _MOST):
            lines[-1:] = _lines(joined, level + 1)
        else:
            lines += _lines(piece, level + 1)
    return lines


def _as_division(fraction: re.Match[str]) -> str:
    """A fraction as (top) ÷ (bottom), if it is too wide for any line."""
    halves = fraction.groups()
    if max(map(width, halves)) + 5 <= _MOST:
        return fraction[0]
    return r" \div ".join(half if re.fullmatch(r"[\d.]+", half) else f"({half})" for half in halves)


def _split(formula: str, operators: set[str]) -> list[str]:
    """Before each of those operators that stands between spaces and outside all braces."""
    pieces, depth = [""], 0
    for word in formula.split():
        if depth == 0 and word in operators and pieces[-1]:
            pieces.append("")
        pieces[-1] = f"{pieces[-1]} {word}".lstrip()
        depth += word.count("{") + word.count(r"\left") - word.count("}") - word.count(r"\right")
    return pieces
