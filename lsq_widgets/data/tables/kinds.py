"""What sort of thing each cell holds: the evidence from which a table's shape is decided."""

import re
from itertools import zip_longest
from typing import Literal

from ..numerals import is_date, is_number, split_unit, without_plus_or_minus
from .rows import Row

SAMPLE_ROWS = 300
# As R, pandas, SAS, databases and spreadsheets write them. "Na" is sodium.
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "<NA>", "NaT", "."}
MISSING |= {"null", "NULL", "None", "-", "–", "—"}
# A slip of the finger, numbers with the wrong thing between them, or a formula's error.
_SPOILT = re.compile(
    r"[~≈<>]? ?[-−+]?[.,Ool]*\d[\d.,Ool]*\S?|[-−+\d.,]*\d[\s;|/±]+[-−+.]*\d[-−+\d.,;|\s]*"
    r"|#.+[!?]|[-+]?[Ii]nf"
)

Kind = Literal["missing", "number", "with unit", "time", "spoilt", "word"]
_VALUES: list[Kind] = ["number", "with unit", "time"]
ValueColumns = dict[int, Kind]
"""From left to right, the columns that hold values, and the kind that each mostly holds."""


def kind_of(cell: str) -> Kind:
    if cell in MISSING:
        return "missing"
    cell = without_plus_or_minus(cell)
    if is_number(cell):
        return "number"
    if is_date(cell):
        return "time"
    if split_unit(cell)[1]:
        return "with unit"
    return "spoilt" if _SPOILT.fullmatch(cell[:80]) else "word"


def is_value(cell: str) -> bool:
    """Whether a cell holds a measurement of some kind, as opposed to a heading or a remark."""
    return kind_of(cell) in _VALUES


def is_word(cell: str) -> bool:
    return kind_of(cell) == "word"


def starts_with_word(row: Row) -> bool:
    return is_word(row.filled()[0])


def has_figures(row: Row) -> bool:
    """Whether any cell holds a value, or stands in for one."""
    return any(cell and not is_word(cell) for cell in row.cells)


def holds_a_pair(row: Row) -> bool:
    return sum(map(is_value, row.cells[:50])) > 1


def value_columns(rows: list[Row]) -> ValueColumns:
    """The columns that hold values in a good share of the rows."""
    sample = (row.cells[:1000] for row in rows[:: len(rows) // SAMPLE_ROWS + 1])
    kinds = [
        [kind for kind in map(kind_of, cells) if kind in _VALUES]
        for cells in zip_longest(*sample, fillvalue="")
    ]
    fullest = max([1, *map(len, kinds)])
    return {
        column: max(_VALUES, key=found.count)
        for column, found in enumerate(kinds)
        if 3 * len(found) >= fullest
    }


def counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2… or 1, 2, 3…"""
    return cells[:1] in (["0"], ["1"]) and all(
        cell == str(number) for number, cell in enumerate(cells, int(cells[0]))
    )
