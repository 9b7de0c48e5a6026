"""Breaking a long formula into lines that fit a phone."""

import re

_MOST = 35  # widths of a digit: about 290 pixels
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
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
    before, found, rest = formula.partition(r"\frac")
    total = sum(_WIDTHS.get(token, 1) for token in _TOKEN.findall(before))
    if not found:
        return total
    above, below, after = _halves(rest)
    return total + max(width(above), width(below)) + 0.5 + width(after)


def _lines(formula: str, level: int) -> list[str]:
    if width(formula) <= _MOST or level == len(_BREAKS):
        return [formula]
    if level == 1:
        formula = _as_division(formula)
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


def _as_division(formula: str) -> str:
    """A fraction that is too wide for any line, as (top) ÷ (bottom)."""
    before, found, rest = formula.partition(r"\frac")
    if not found:
        return formula
    above, below, after = _halves(rest)
    if max(width(above), width(below)) + 5 <= _MOST:
        return rf"{before}\frac{{{above}}}{{{below}}}{_as_division(after)}"
    above, below = (
        half if re.fullmatch(r"[\d.]+", half) else f"({half})" for half in (above, below)
    )
    return rf"{before}{above} \div {below}{after}"


def _halves(text: str) -> tuple[str, str, str]:
    """{top}{bottom}rest, taken apart."""
    depth, ends = 0, []
    for place, letter in enumerate(text):
        depth += (letter == "{") - (letter == "}")
        if depth == 0:
            ends.append(place)
    return text[1 : ends[0]], text[ends[0] + 2 : ends[1]], text[ends[1] + 1 :]


def _split(formula: str, operators: set[str]) -> list[str]:
    """Before each of those operators that stands between spaces and outside all braces."""
    pieces, depth = [""], 0
    for word in formula.split():
        if depth == 0 and word in operators and pieces[-1]:
            pieces.append("")
        pieces[-1] = f"{pieces[-1]} {word}".lstrip()
        depth += word.count("{") + word.count(r"\left") - word.count("}") - word.count(r"\right")
    return pieces
