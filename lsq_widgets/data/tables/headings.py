"""From the rows above a table to a heading for each column."""

import re
from itertools import pairwise, zip_longest

from ..errors import DataError, quoted
from .ambiguity import question
from .blocks import heads
from .kinds import counts_up, is_value, is_word
from .labels import is_unit, with_unit
from .rows import Row
from .splitting import POINTS

Headings = list[Row]
"""Each row of headings, and last of all one that joins them: it has the name of each column."""


def is_units(row: Row) -> bool:
    return all(map(is_unit, row.filled()))


def find_headings(above: list[Row], columns: list[int]) -> Headings:
    """The nearest row that spans the columns, or the row above a row of units, joined to it."""
    plain = [row for row in above if not row.is_comment]
    near = (plain if any(heads(row, columns) for row in plain[-2:]) else above)[-4:]
    rows = [row for row in near if heads(row, columns)]
    for names, units in pairwise(near):
        if names in rows and is_units(units) and units.line <= names.line + 1 + units.is_comment:
            pairs = zip_longest(names.cells, units.cells, fillvalue="")
            return [*rows, units, Row(units.line, [with_unit(*pair) for pair in pairs])]
    if not rows or rows[-1] not in near[-2:]:
        return [Row(0, [])]
    # A heading that is merged down over two rows is stored in the upper one.
    lower = rows[-1]
    upper = rows[-2] if rows[1:] and rows[-2].line + 1 == lower.line else lower
    return [*rows, Row(lower.line, [name or upper.cell(k) for k, name in enumerate(lower.cells)])]


def lined_up(
    headings: Headings, body: list[Row], separator: str, row_names: bool | None
) -> Headings:
    """Headings that stand over their own columns. Refuses rows whose cells may have slipped."""
    named = len(headings[-1].cells)
    if row_names is None:
        row_names = _has_row_names(named, body, separator)
    if row_names:
        headings, named = [Row(row.line, ["", *row.cells]) for row in headings], named + 1
    # Commas and spaces also occur inside numbers, where they would shift cells in silence.
    if separator not in (",", " ", POINTS):
        return headings
    widths = [len(row.cells) for row in body]
    usual = min(set(widths), key=lambda width: (width < 2, -widths.count(width), width))
    if separator == " " and 1 < named < usual and _may_be_grouped(body, separator):
        usual = named
    elif separator == " " and named != usual:
        headings = [Row(0, [])]
    elif separator == "," and named:
        usual = named
    full = next((row for row in body if len(row.cells) == usual), body[0])
    for row in body:
        lacking = full.cells[len(row.cells) :] if separator == " " and len(row.cells) > 1 else []
        if any(map(is_value, [row.cell(usual), *lacking])):
            text = quoted((", " if separator == POINTS else separator).join(row.cells))
            raise DataError(
                f"Line {row.line}, {text}, has {len(row.cells)} entries where the table has "
                f"{usual} columns. Look for a missing value or heading, or for a comma or space "
                "inside a number."
            )
    return headings


def _has_row_names(named: int, body: list[Row], separator: str) -> bool:
    """Whether there is one heading too few because the first column has none, as R writes it."""
    if not named or any(len(row.cells) != named + 1 for row in body):
        return False
    firsts, lasts = ([row.cells[k] for row in body] for k in (0, -1))
    if not any(lasts):
        return False
    # R quotes the name of each row, and none of its numbers.
    if all(row.text.startswith('"') and row.text.count('"') < 2 * len(row.cells) for row in body):
        return True
    if all(map(is_word, firsts)):
        return any(map(is_value, lasts))
    if _may_be_grouped(body, separator) or not all(map(str.isdecimal, firsts)):
        return False
    if separator == " " and counts_up(firsts):
        return True
    if len(set(firsts)) < len(firsts) or not any(map(is_value, lasts)):
        return False
    raise question(
        f"There are {named} headings over {named + 1} columns. Which column has none?",
        "row_names",
        {True: "The first, which only names the rows", False: "The last"},
    )


def _may_be_grouped(body: list[Row], separator: str) -> bool:
    """Whether a separator in each row could be the one in 1,000. pandas counts rows from 0."""
    grouped = re.compile(rf"\b\d{{1,3}}{re.escape(separator)}\d{{3}}\b")
    return separator in ", " and all(
        row.cells[0] != "0" and grouped.search(separator.join(row.cells)) for row in body
    )
