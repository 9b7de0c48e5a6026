"""Put numbers into a question's Markdown."""

import re
from collections.abc import Mapping
from inspect import cleandoc
from numbers import Real
from typing import Any

from .answers import is_several, listed
from .failure import QuestionError

# Braces straight after a command, ^, _ or another group are LaTeX's: \bar{x}, x^{n}, \frac{a}{b}.
_PLACEHOLDER = re.compile(
    r"(?:\\[A-Za-z]+(?:\[\w+\])?|[\\^_]|(?<=\}))\{|\{([^\W\d]\w*)(?::([^{}\s]+))?\}"
)
# What Python makes of \alpha, \bar, \frac, \vec, \rho and \theta in a string with no r before it.
_ESCAPED = re.compile(r"[\a\b\f\v]|\r(?!\n)|[^\n\t]\t[a-z]")
_MATHS = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`", re.DOTALL)
# A table with more columns than this is too wide for a phone, so it is turned on its side.
_WIDEST = 7


def tidied(text: str) -> str:
    """An author's text, without the indent that it has in their file."""
    if _ESCAPED.search(text):
        raise QuestionError(
            f"Python has misread a backslash in {text[:60]!r}. Put r before the quotes of a "
            'text that has LaTeX in it: r"$\\frac{1}{2}$".'
        )
    return cleandoc(text)


def placeholders(text: str) -> set[str]:
    """The names that are written in braces, to be filled in."""
    return {match[1] for match in _PLACEHOLDER.finditer(text) if match[1]}


def fill(text: str, numbers: Mapping[str, Any]) -> str:
    """Replace each {name} and {name:.2f}."""
    outside_maths = placeholders(_MATHS.sub("", text))

    def filled(match: re.Match[str]) -> str:
        name, style = match.groups()
        if name in numbers:
            return in_figures(numbers[name], style)
        # In a formula, a lone letter in braces is common, and is no misspelt name.
        if name and (len(name) > 1 or name in outside_maths):
            raise QuestionError(
                f"The text has {match[0]}, but there is no number called {name}. There is: "
                f"{listed(numbers or ['none'])}. To keep the braces, write {{ {name} }}."
            )
        return match[0]

    return _PLACEHOLDER.sub(filled, text)


def in_figures(value: Any, style: str | None = None) -> str:
    """By default as it was written, to 12 figures. One with more is cut to 6, or 10 if large."""
    if is_several(value):
        return ", ".join(in_figures(item, style) for item in value)
    if not isinstance(value, Real):
        return str(value)
    number = float(value) + 0
    is_short = float(f"{number:.12g}") == number
    return format(number, style or (".12g" if is_short else ".6g" if abs(number) < 1e3 else ".10g"))


def aligned(values: Any) -> list[str]:
    """Readings with the same number of decimals, so that 63.0 is not shown as 63 beside 19.4."""
    texts = [*map(in_figures, values)]
    places = max((len(text.partition(".")[2]) for text in texts), default=0)
    return texts if "e" in str(texts) else [in_figures(value, f".{places}f") for value in values]


def markdown_table(lists: Mapping[str, Any]) -> str:
    """Each list after its heading."""
    if not lists:
        return ""
    rows: Any = [[heading, *aligned(values)] for heading, values in lists.items()]
    if len(rows[0]) > _WIDEST:
        rows = list(zip(*rows, strict=True))
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
