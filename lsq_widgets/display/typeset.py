"""Markdown with LaTeX, as safe HTML with MathML, for places that MathJax does not reach."""

import html
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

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
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | _MATH_TAGS,
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "th": {"style"},
        "td": {"style"},
        **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
    },
    filter_style_properties={"text-align"},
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
        # Browsers stretch every bracket to the tallest thing on its line; TeX does so on request.
        if element.tag == "mo" and element.text in "()[]|" and "fence" not in element.attrib:
            element.set("stretchy", "false")
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _render_math(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token = tokens[index]
    return _mathml(token.content.strip(), "inline" if token.type == "math_inline" else "block")


_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_PARSER.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_rule, _render_math)
