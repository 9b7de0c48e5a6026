"""Markdown as JupyterLab shows it, in HTML that can run nothing and fetch nothing.

Like JupyterLab, this sets the mathematics aside, reads the Markdown, cleans the HTML, and then puts
the mathematics back. Pictures take the same way round the cleaner.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from html import escape, unescape
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from lsq_widgets.display.mathml import mathml

Attachments = Mapping[str, Mapping[str, str]]

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")
_LONGEST_TYPESET = 20_000
_EMBEDDED = re.compile(r"data:(image/[\w+]+);base64,([A-Za-z0-9+/=\r\n]+)")
_OPENING = re.compile(
    r"(?P<code>^(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^(?P=fence)"
    r"|(?<![\\`])(?P<ticks>`++)[^\n]*?[^`\n](?P=ticks)(?!`)|\\\$)"
    r"|\$\$?|\\\\[(\[]|\\begin\{[A-Za-z]*\*?\}",
    re.MULTILINE,
)
_INSIDE = re.compile(r"\$\$?|\\\\[)\]]|\\end\{[A-Za-z]*\*?\}|\\[{}$]|[{}]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_CLOSING = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_MACRO = re.compile(
    r"\\(?:def|(?:re)?newcommand)\s*\{?(\\[A-Za-z]+)\}?\s*\{((?:[^{}#]|\{[^{}#]*\}){0,200})\}"
)
_TAG = re.compile(r"""</?([A-Za-z][\w-]*+)(?:[^<>"']|"[^"]*"|'[^']*')*+>""")
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_DESCRIPTION = re.compile(r'\salt="([^"]*)"')
_ASIDE = re.compile("\ue000\\d+\ue001")
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_TAGS = (nh3.ALLOWED_TAGS | {"font", "big", "tfoot"}) - {"img", "area", "map", "nav"}
_cleaner = partial(
    nh3.Cleaner,
    tags=_TAGS,
    attributes={
        "*": {"style", "align"},
        "a": {"href"},
        "ol": {"start", "type"},
        "font": {"color"},
        **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    },
    filter_style_properties={"color", "text-align", "text-decoration", "font-weight", "font-style"},
    url_schemes={"http", "https", "mailto"},
)
_CLEANER = _cleaner(url_relative="deny")
_CLEANER_FOR_A_SITE = _cleaner(url_relative="pass_through")


def prose(text: str, attachments: Attachments | None = None) -> Markup:
    """`attachments` are the pictures that the text may name. Any others follow the text."""
    if attachments or len(text) > _LONGEST_TYPESET:
        return _Page(attachments or {}).render(text)
    return _prose_alone(text)


def lesson_prose(text: str) -> Markup:
    """For a page of the course's site, where a link may lead to another of its files."""
    return _Page({}).render(text, _CLEANER_FOR_A_SITE)


def as_typed(text: str) -> str:
    """The source, without the pages of base64 that an embedded picture takes."""
    return _EMBEDDED.sub(r"data:\1;…", text)


@lru_cache(maxsize=512)
def _prose_alone(text: str) -> Markup:
    return _Page({}).render(text)


class _Page:
    """One text on its way to HTML. `aside` has the source and the HTML of all that is set aside."""

    def __init__(self, attachments: Attachments) -> None:
        self.pictures = dict(attachments)
        self.aside: dict[str, tuple[str, str]] = {}
        self.macros: dict[str, str] = {}
        self.expanded = 0

    def render(self, text: str, cleaner: nh3.Cleaner = _CLEANER) -> Markup:
        text = _EMBEDDED.sub(self._attach, text.replace("\r\n", "\n"))
        if len(text) > _LONGEST_TYPESET:
            html = f'<pre style="white-space: pre-wrap">{escape(text)}</pre>'
        else:
            html = _PARSER.render("".join(self._without_mathematics(text)))
            html = "".join(self._put_back(cleaner.clean(_TAG.sub(self._shown_tag, html))))
        return Markup(html + "".join(map(self._picture, list(self.pictures))))

    def _shown_tag(self, tag: re.Match[str]) -> str:
        """A picture is set aside. What only looks like a tag, as in x<y and y>z, stays on view."""
        if tag[1].lower() == "img" and (found := _SOURCE.search(tag[0])):
            source = unescape("".join(found.groups("")))
            name = source.removeprefix("attachment:").removeprefix("./")
            description = unescape("".join(_DESCRIPTION.findall(tag[0])))
            picture = self._picture(name if name in self.pictures else unquote(name), description)
            return self._set_aside(source, picture)
        return tag[0] if tag[1].lower() in _TAGS else escape(tag[0])

    def _attach(self, embedded: re.Match[str]) -> str:
        name = f"embedded-picture-{len(self.pictures)}"
        self.pictures[name] = {embedded[1]: embedded[2]}
        return name

    def _picture(self, name: str, description: str = "") -> str:
        """Each is drawn once, so that a short text cannot make a huge page."""
        for kind, data in self.pictures.pop(name, {}).items():
            if kind in PICTURE_TYPES:
                alt = escape(description or "A picture")
                return f'<img alt="{alt}" src="data:{kind};base64,{escape(data)}">'
        return f"<em>[A picture that cannot be shown here: {escape(name[:200])}]</em>"

    def _set_aside(self, source: str, html: str) -> str:
        key = f"\ue000{len(self.aside)}\ue001"
        self.aside[key] = (source, html)
        return key

    def _without_mathematics(self, text: str) -> Iterator[str]:
        done = place = 0
        while opening := _OPENING.search(text, place):
            place = opening.end()
            if opening["code"] or not (closing := _closing(text, opening)):
                continue
            source = text[opening.start() : closing.end()]
            latex = text[place : closing.start()] if opening[0] in _CLOSING else source
            html = self._formula(latex, block=opening[0] not in ("$", r"\\("))
            yield text[done : opening.start()] + self._set_aside(source, html)
            done = place = closing.end()
        yield text[done:]

    def _formula(self, latex: str, *, block: bool) -> str:
        self.macros |= dict(_MACRO.findall(latex))
        latex = re.sub(r"\\(?:[A-Za-z]+|.)", self._expand, _MACRO.sub("", latex))
        return mathml(latex.strip(), block=block) if latex.strip() else ""

    def _expand(self, command: re.Match[str]) -> str:
        if command[0] not in self.macros or self.expanded > _LONGEST_TYPESET:
            return command[0]
        self.expanded += len(body := self.macros[command[0]])
        return f"{{{body}}}"

    def _put_back(self, html: str) -> Iterator[str]:
        """The cleaner has written every tag in one form, with its values in double quotes."""
        in_code = 0
        for place, piece in enumerate(re.split(r'(<(?:[^>"]|"[^"]*")*>)', html)):
            if place % 2:
                if code := re.match(r"<(/?)(code|pre)\b", piece):
                    in_code += -1 if code[1] else 1
                yield _ASIDE.sub("", piece)
            elif in_code:
                yield _ASIDE.sub(lambda key: escape(self.aside.pop(key[0], ("", ""))[0]), piece)
            else:
                piece = piece.replace(r"\$", "$")
                yield _ASIDE.sub(lambda key: self.aside.pop(key[0], ("", ""))[1], piece)


def _closing(text: str, opening: re.Match[str]) -> re.Match[str] | None:
    """Mathematics ends within its paragraph, and outside braces if it can."""
    wanted = _CLOSING.get(opening[0]) or opening[0].replace("begin", "end", 1)
    depth, within_braces = 0, None
    gap = _PARAGRAPH_END.search(text, opening.end())
    last = text.rfind(wanted, opening.end(), gap.start() if gap else None)
    for found in _INSIDE.finditer(text, opening.end(), last + len(wanted)) if last >= 0 else ():
        if found[0] == wanted and not depth:
            return found
        if found[0] == wanted:
            within_braces = found
        depth = max(0, depth + {"{": 1, "}": -1}.get(found[0], 0))
    return within_braces
