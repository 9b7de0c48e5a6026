"""Markdown with LaTeX, as safe HTML with MathML, for places that MathJax does not reach."""

from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .mathml import mathml


def typeset(markdown: str) -> str:
    """HTML for Markdown with `$…$` and `$$…$$`. Raw HTML stays text, and "$5" stays money."""
    return _PARSER.render(markdown)


def _render_math(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token = tokens[index]
    return mathml(token.content.strip(), block=token.type != "math_inline")


_PARSER = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False})
_PARSER.enable("table").disable("image").use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_rule, _render_math)
