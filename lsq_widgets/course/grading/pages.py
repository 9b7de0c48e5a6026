"""What the HTML pages share. Whatever a student wrote is escaped or typeset, never passed on."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from lsq_widgets.display.typeset import typeset

from .standing import number

TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_TYPESET = 20_000
# A LaTeX macro can expand without end.
_DEFINES_MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)\b")


def prose(text: str, pictures: Iterable[tuple[str, str]] = ()) -> Markup:
    """Markdown and its pasted pictures as HTML that can run nothing and fetch nothing."""
    is_plain = len(text) > _LONGEST_TYPESET or _DEFINES_MACRO.search(text)
    html = f'<pre style="white-space: pre-wrap">{escape(text)}</pre>' if is_plain else typeset(text)
    for kind, data in pictures:
        html += f'<img alt="A pasted picture" src="data:image/{kind};base64,{escape(data)}">'
    return Markup(html)


def render(template: str, **values: Any) -> str:
    return _PAGES.get_template(template).render(values)


_PAGES = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.filters.update(number=number, prose=prose)
