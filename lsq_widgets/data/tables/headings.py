"""From the rows above a table to a heading for each column."""

import re
from itertools import zip_longest
from typing import NamedTuple

from lsq_widgets.data.errors import DataError, quoted
from lsq_widgets.data.numerals import is_value

from .ambiguity import AmbiguousTable, Choice
from .blocks import heads
from .kinds import counts_up, is_word
from .labels import is_unit, with_unit
from .rows import Row
from .splitting import POINTS


class Headings(NamedTuple):
    names: list[str]
    rows: list[Row]
    """Every row of headings. A column can be asked for by what any of them calls it."""

    def shifted(self) -> "Headings":
        return Headings(["", *self.names], [r._replace(cells=["", *r.cells]) for r in self.rows])


def is_units(row: Row) -> bool:
    return all(map(is_unit, row.filled()))


def find_headings(above: list[Row], columns: list[int]) -> Headings:
    """The nearest row that spans the columns, or the row above a row of units, joined to it."""
    plain = [row for row in above if not row.is_comment]
    near = (plain if any(heads(row, columns) for row in plain[-2:]) else above)[-4:]
    rows = [row for row in near if heads(row, columns)]
    for names, units in zip(near, near[1:], strict=False):
        if names in rows and is_units(units) and units.line <= names.line + 1 + units.is_comment:
            pairs = zip_longest(names.cells, units.cells, fillvalue="")
            return Headings([with_unit(*pair) for pair in pairs], [*rows, units])
    if not rows or rows[-1] not in near[-2:]:
        return Headings([], [])
    # A heading that is merged down over two rows is stored in the upper one.
    upper = rows[-2] if rows[1:] and rows[-2].line + 1 == rows[-1].line else rows[-1]
    return Headings([name or upper.cell(k) for k, name in enumerate(rows[-1].cells)], rows)


def lined_up(
    headings: Headings, body: list[Row], separator: str, row_names: bool | None
) -> Headings:
    """Headings that stand over their own columns. Refuses rows whose cells may have slipped."""
    named = len(headings.names)
    if row_names is None:
        row_names = _has_row_names(named, body, separator)
    if row_names:
        headings, named = headings.shifted(), named + 1
    # Commas and spaces also occur inside numbers, where they would shift cells in silence.
    if separator not in (",", " ", POINTS):
        return headings
    widths = [len(row.cells) for row in body]
    usual = min(set(widths), key=lambda width: (width < 2, -widths.count(width), width))
    if separator == " " and 1 < named < usual and _may_be_grouped(body, separator):
        usual = named
    elif separator == " " and named != usual:
        headings = Headings([], [])
    elif separator == "," and named:
        usual = named
    full = next((row for row in body if len(row.cells) == usual), body[0])
    for row in body:
        lacking = full.cells[len(row.cells) :] if separator == " " and len(row.cells) > 1 else []
        if len(row.cells) != usual and any(map(is_value, [row.cell(usual), *lacking])):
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
    if all(row.name_is_quoted for row in body):
        return True
    if all(map(is_word, firsts)):
        return any(map(is_value, lasts))
    if _may_be_grouped(body, separator) or not all(map(str.isdecimal, firsts)):
        return False
    if separator == " " and counts_up(firsts):
        return True
    if len(set(firsts)) < len(firsts) or not any(map(is_value, lasts)):
        return False
    raise AmbiguousTable(
        f"There are {named} headings over {named + 1} columns. Which column has none?",
        Choice("The first, which only names the rows", {"row_names": True}),
        Choice("The last", {"row_names": False}),
    )


def _may_be_grouped(body: list[Row], separator: str) -> bool:
    """Whether a separator in each row could be the one in 1,000. pandas counts rows from 0."""
    grouped = re.compile(rf"\b\d{{1,3}}{re.escape(separator)}\d{{3}}\b")
    return separator in ", " and all(
        row.cells[0] != "0" and grouped.search(separator.join(row.cells)) for row in body
    )
