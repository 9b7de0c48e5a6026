"""Markdown with LaTeX, as safe HTML with MathML, for places that MathJax does not reach."""

import html
import re
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "accent", "accentunder", "form"),
    *("stretchy", "fence", "movablelimits", "minsize", "maxsize", "lspace", "rspace", "width"),
    *("linethickness", "columnalign", "notation"),
}
_ACCENTS = {"¯": "¯", "^": "ˆ"}
_ACCENT_STYLE = "font-family:sans-serif;padding-bottom:.15em"
_FUNCTIONS = {"ln", "log", "exp", "sin", "cos", "tan"}
_SIGNED = re.compile("[(=≈,<>×]−")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | _MATH_TAGS,
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "th": {"style"},
        "td": {"style"},
        **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        "mo": {*_MATH_ATTRIBUTES, "style"},
    },
    filter_style_properties={"text-align", "font-family", "padding-bottom"},
)


def typeset(markdown: str) -> str:
    """HTML for Markdown with `$…$` and `$$…$$`. Raw HTML stays text, and "$5" stays money."""
    return _CLEANER.clean(_PARSER.render(markdown))


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: str) -> str:
    try:
        math = convert_to_element(latex, display=display)
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(latex)}</code>"
    for element in math.iter():
        element.text = html.unescape(element.text or "")
    for element in list(math.iter()):
        # Browsers stretch every bracket to the tallest thing on its line; TeX does so on request.
        if element.tag == "mo" and element.text in set("()[]|") and "fence" not in element.attrib:
            element.set("stretchy", "false")
        elif element.tag == "mi" and "Α" <= str(element.text) <= "Ω":
            element.set("mathvariant", "normal")  # TeX sets Σ upright
        elif element.tag == "mover" and (mark := element[-1].text) in _ACCENTS:
            # Otherwise the bar of x̄ is a faint speck that runs into the x.
            element.set("accent", "true")
            element[-1].text = _ACCENTS[mark]
            element[-1].attrib = {"stretchy": "false", "style": _ACCENT_STYLE}
        for before, sign in pairwise(element):
            if before.tag == sign.tag == "mo" and _SIGNED.fullmatch(f"{before.text}{sign.text}"):
                sign.set("form", "prefix")  # spaced as in −3, and not as in 5 − 3
        _space_functions(element)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _space_functions(row: Element) -> None:
    """Write b ln x, and not blnx."""
    parts = list(row) if row.tag == "mrow" else []
    for place in range(len(parts) - 1, 0, -1):
        left, right = parts[place - 1 : place + 1]
        named = any(part.tag == "mi" and part.text in _FUNCTIONS for part in (left, right))
        if named and "mo" not in (left.tag, right.tag):
            row.insert(place, Element("mspace", width="0.17em"))


def _render_math(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token = tokens[index]
    return _mathml(token.content.strip(), "inline" if token.type == "math_inline" else "block")


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_PARSER.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_rule, _render_math)
