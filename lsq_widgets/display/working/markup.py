"""The Markdown and LaTeX that every step is made of."""

import re
from collections.abc import Callable
from unicodedata import normalize

from ...fitting import Fit
from .narrow import narrowed

MOST_ROWS = 15


def step(heading: str, opening: str, *paragraphs: str) -> str:
    """`opening` runs on from the heading, and may be empty. The # becomes the step's number."""
    return "\n\n".join([f"**Step #. {heading}.** {opening}".strip(), *paragraphs])


def displayed(*formulas: str) -> str:
    return "\n\n".join(f"$${line}$$" for formula in formulas for line in narrowed(formula))


def over(above: object, below: object) -> str:
    return rf"\frac{{{above}}}{{{below}}}"


def table(
    headers: list[str], row: Callable[[int], list[str]], count: int, totals: list[str]
) -> str:
    """Numbered rows and their sums. A long table shows only its two ends."""
    shown = range(count) if count <= MOST_ROWS else [*range(8), None, *range(count - 3, count)]
    lines = [
        ["Row", *(f"${header}$" for header in headers)],
        ["--:"] * (len(headers) + 1),
        *(["⋮"] * (len(headers) + 1) if i is None else [str(i + 1), *row(i)] for i in shown),
        [f"**{cell}**" if cell else "" for cell in ["Sum", *totals]],
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def answer(fit: Fit) -> str:
    """The fit's own equation, so that the working and print(fit) always agree."""
    return step("State the answer", "", displayed(in_math(fit.equation)))


def in_math(formula: str) -> str:
    latex = re.sub(r"\^(\([^)]*\)|\S+)", r"^{\1}", formula)
    latex = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ˣᵇ]+", lambda raised: f"^{{{normalize('NFKC', raised[0])}}}", latex)
    commands = {"ŷ": r"\hat{y}", "−": "-", "×": r" \times ", "ln": r"\ln", "exp": r"\exp"}
    for plain, command in commands.items():
        latex = latex.replace(plain, command)
    return latex
