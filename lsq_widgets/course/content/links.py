"""The links and pictures in a text cell."""

import posixpath
import re
from collections.abc import Callable
from html import unescape
from typing import NamedTuple
from urllib.parse import quote, unquote

_LITERAL = (
    r"```.*?```|~~~.*?~~~|`[^`\n]*`|<!--.*?-->|\$\$.*?\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$(?!\d)"
)
_LINK = re.compile(
    rf"{_LITERAL}|\\."
    r"|!?\[(?P<text>(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*)\]\(\s*"
    r"(?:<(?P<angled>[^>\n]*)>|(?P<bare>(?:[^()\s]|\([^()\s]*\))+))(?:\s+[\"'][^\n]*?[\"'])?\s*\)"
    r"|^ {0,3}\[[^\]^\n]+\]: *<?(?P<defined>[^\s>]+)>?(?: +\"[^\n]*\")? *$"
    r"|<a\s[^>]*?href=[\"'](?P<href>[^\"']*)[\"'][^>]*>(?P<inner>.*?)</a>"
    r"|<\w+\s[^>]*?src=[\"'](?P<src>[^\"']*)[\"'][^>]*>",
    re.DOTALL | re.MULTILINE,
)
_ELSEWHERE = re.compile(r"(?!attachment:)[A-Za-z][A-Za-z0-9+.-]+:|//")


class Link(NamedTuple):
    """A link within the course. `written` is all of it, and has the `target` from place `at` on."""

    written: str
    text: str
    target: str
    at: int

    def pointing_to(self, target: str) -> str:
        """The link as it is written, with another target."""
        return self.written[: self.at] + target + self.written[self.at + len(self.target) :]

    @property
    def is_plain(self) -> bool:
        return self.written == f"[{self.text}]({self.target})"

    def file(self, origin: str) -> str:
        """Where it leads from the file called `origin`."""
        path = unquote(unescape(re.split("[?#]", self.target)[0]))
        return (
            posixpath.normpath(posixpath.join(posixpath.dirname(origin), path)) if path else origin
        )


def links(markdown: str) -> list[Link]:
    found = [link for match in _LINK.finditer(markdown) if (link := _link(match))]
    # A picture may be a link's text.
    return found + [inner for link in found for inner in links(link.text)]


def replace_links(markdown: str, replacement: Callable[[Link], str]) -> str:
    return _LINK.sub(lambda m: replacement(link) if (link := _link(m)) else m[0], markdown)


def address(file: str, origin: str) -> str:
    """What a link in `origin` must say to lead to `file`."""
    return quote(posixpath.relpath(f"/{file}", f"/{posixpath.dirname(origin)}"))


def _link(match: re.Match[str]) -> Link | None:
    for form in ("angled", "bare", "defined", "href", "src"):
        if (target := match[form]) and not _ELSEWHERE.match(target):
            text = match["text"] or match["inner"] or ""
            return Link(match[0], text, target, match.start(form) - match.start())
    return None
