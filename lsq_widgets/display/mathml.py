"""One LaTeX formula as MathML that reads in a browser as it does under MathJax."""

import html
import re
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element

_LONGEST = 5000
# A macro can expand without end.
_DEFINES_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)\b")
_ALIGNED = r"(?:(?:fl)?align(?:ed)?|split)\*?\}|align(?:ed)?at\*?\}(?:\{\d\})?"
_CENTRED = r"(?:gather(?:ed)?|multline)\*?\}"
# What the converter lacks, in terms that it has. It reads a first {…} as the columns' layout.
_REWORDINGS = {
    r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]|\\newline\b": r"\\\\",
    r"\\(begin|end)\s*\{(equation|displaymath)\*?\}|\\label\{[^}]*\}": " ",
    r"\\(nonumber|notag)\b": " ",
    rf"\\begin\s*\{{(?:{_ALIGNED})": r"\\begin{align*}{r}",
    rf"\\end\s*\{{(?:{_ALIGNED})": r"\\end{align*}",
    rf"\\begin\s*\{{{_CENTRED}": r"{\\displaystyle\\begin{array}{c}",
    r"\\begin\s*\{eqnarray\*?\}": r"{\\displaystyle\\begin{array}{rcl}",
    rf"\\end\s*\{{(?:{_CENTRED}|eqnarray\*?\}})": r"\\end{array}}",
    r"\\text(?=\{[^}]*(?<!\\)\$)": r"\\hbox",
    r"\\tag\b": r"\\qquad\\tag",
    r"\\not\s*=": r"\\neq ",
}
_ATTRIBUTES = {
    "display",
    "displaystyle",
    "scriptlevel",
    "mathvariant",
    "accent",
    "accentunder",
    "form",
    "stretchy",
    "fence",
    "movablelimits",
    "minsize",
    "maxsize",
    "lspace",
    "rspace",
    "width",
    "linethickness",
    "linebreak",
    "columnalign",
    "notation",
    "mathcolor",
}
_ACCENTS = {"¯": "¯", "^": "ˆ"}
# The padding at the sides keeps the bars of x̄ ȳ from joining into one.
_ACCENT_STYLE = "font-family:sans-serif;padding:0 .06em .15em"
_BAR_STYLE = "border-top:.06em solid;padding-top:.15em;margin:0 .06em"
_TIGHT = {"lspace": "0", "rspace": "0"}
_FUNCTIONS = {"ln", "log", "exp", "sin", "cos", "tan"}
_SIGNED = re.compile("[(=≈,<>×]−")
_UP = "linear-gradient(to top left,transparent 46%,currentColor 48% 52%,transparent 54%)"
_DOWN = _UP.replace("left", "right")
# Values of notation, columnalign and mathvariant that Chromium does not draw by itself.
# Without its strokes a cancelled term is a false one.
_STYLES = {
    "box": "border:1px solid;padding:.2em",
    "updiagonalstrike": f"background:{_UP}",
    "downdiagonalstrike": f"background:{_DOWN}",
    "updiagonalstrike downdiagonalstrike": f"background:{_UP},{_DOWN}",
    "right": "text-align:-webkit-right;padding-right:0",
    "left": "text-align:-webkit-left",
    "bold": "font-weight:bold;text-transform:none",
    "bold-italic": "font-weight:bold",
}


@lru_cache(maxsize=1024)
def mathml(latex: str, *, block: bool) -> str:
    """Safe HTML. A formula that cannot be set faithfully is shown as it was typed."""
    math = _converted(latex, "block" if block else "inline")
    if math is None:
        return f"<code>{html.escape(latex)}</code>"
    for element in math.iter():
        element.text = html.unescape(element.text or "")
        element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    for element in list(math.iter()):
        _restyle(element)
        _space(element)
        _break_lines(element, block)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _converted(latex: str, display: str) -> Element | None:
    if len(latex) > _LONGEST or _DEFINES_MACRO.search(latex):
        return None
    for pattern, plain in _REWORDINGS.items():
        latex = re.sub(pattern, plain, latex)
    try:
        math = convert_to_element(latex, display=display)
    except Exception:  # the converter's errors share no base class
        return None
    # It passes on what it does not understand as if that were a variable.
    is_understood = not any(re.fullmatch(r"[&}]|\\.*", mi.text or "") for mi in math.iter("mi"))
    return math if is_understood else None


def _restyle(element: Element) -> None:
    text = element.text or ""
    mark = element[-1].text if element.tag == "mover" and len(element) else None
    for _, value in element.items():
        if value in _STYLES:
            element.set("style", _STYLES[value])
    # Browsers stretch every bracket to the tallest thing on its line; TeX does so on request.
    if element.tag == "mo" and text in set("()[]|") and "fence" not in element.attrib:
        element.attrib |= {"stretchy": "false"} | (_TIGHT if text == "|" else {})
    elif element.tag == "mi" and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")  # TeX sets Σ upright
    elif element.tag == "mi" and "⟵" <= text <= "⟿":
        element.tag = "mo"
    elif element.tag == "mtext":
        element.text = re.sub(r"\\([%$&#_])", r"\1", text)
    elif element.tag == "menclose":
        element.tag = "mrow"
    elif mark in _ACCENTS:
        # Otherwise the bar of x̄ is a faint speck that runs into the x.
        element.set("accent", "true")
        element[-1].text = _ACCENTS[mark]
        element[-1].attrib = {"stretchy": "false", "style": _ACCENT_STYLE}
    elif mark == "―":
        # Few fonts stretch this bar, and the mean of xy would read as x times the mean of y.
        del element[-1]
        element.tag = "mrow"
        element.set("style", _BAR_STYLE)
    elif element.tag in ("msqrt", "mroot"):
        _draw_root(element)
    elif element.tag == "mtd" and len(element) and element[0].tag == "mi" and not element[0].text:
        element.set("style", f"{element.get('style', '')};padding-left:0")  # the = of an alignment


def _draw_root(root: Element) -> None:
    """Without a font for mathematics, as on many phones, Chromium draws no root sign at all."""
    parts = list(root)
    sign, under = Element("mo", _TIGHT), Element("mrow", style=_BAR_STYLE)
    sign.text = "√"
    root[:] = [sign, under]
    if root.tag == "mroot":
        root.insert(0, index := Element("msup"))
        index.extend([Element("mrow"), parts.pop()])
    under.extend(parts)
    root.tag = "mrow"


def _space(row: Element) -> None:
    for before, sign in pairwise(row):
        if before.tag == sign.tag == "mo" and _SIGNED.fullmatch(f"{before.text}{sign.text}"):
            sign.set("form", "prefix")  # spaced as in −3, and not as in 5 − 3
    parts = list(row) if row.tag == "mrow" else []
    for place in range(len(parts) - 1, 0, -1):
        left, right = parts[place - 1 : place + 1]
        named = any(part.tag == "mi" and part.text in _FUNCTIONS for part in (left, right))
        if named and "mo" not in (left.tag, right.tag):
            row.insert(place, Element("mspace", width="0.17em"))  # b ln x, and not blnx


def _break_lines(row: Element, block: bool) -> None:
    """Browsers ignore a line break, and so would run two equations into one."""
    lines: list[list[Element]] = [[]]
    for part in row:
        if part.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(part)
    if len(lines) > 1:
        row[:] = [table := Element("mtable", displaystyle=str(block).lower())]
        for line in filter(None, lines):
            SubElement(SubElement(table, "mtr"), "mtd").extend(line)
