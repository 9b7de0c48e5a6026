"""What sort of thing each cell holds: the evidence from which a table's shape is decided."""

import re
from collections import Counter
from enum import Enum, auto

from lsq_widgets.data.numerals import has_unit, is_date, is_number, is_value, without_plus_or_minus

from .rows import Row

SAMPLE_ROWS = 300
# As R, pandas, SAS, databases and spreadsheets write them. "Na" is sodium.
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "<NA>", "NaT", "."}
_MISSING |= {"null", "NULL", "None", "-", "–", "—"}
# A slip of the finger, numbers with the wrong thing between them, or a formula's error.
_SPOILT = re.compile(
    r"[~≈<>]? ?[-−+]?[.,Ool]*\d[\d.,Ool]*\S?|[-−+\d.,]*\d[\s;|/±]+[-−+.]*\d[-−+\d.,;|\s]*"
    r"|#.+[!?]|[-+]?[Ii]nf"
)


class Kind(Enum):
    MISSING = auto()
    NUMBER = auto()
    WITH_UNIT = auto()
    TIME = auto()
    SPOILT = auto()
    WORD = auto()


VALUES = (Kind.NUMBER, Kind.WITH_UNIT, Kind.TIME)


def is_missing(cell: str) -> bool:
    return cell in _MISSING


def kind_of(cell: str) -> Kind:
    if cell in _MISSING:
        return Kind.MISSING
    cell = without_plus_or_minus(cell)
    if is_number(cell):
        return Kind.NUMBER
    if is_date(cell):
        return Kind.TIME
    if has_unit(cell):
        return Kind.WITH_UNIT
    return Kind.SPOILT if _SPOILT.fullmatch(cell[:80]) else Kind.WORD


def is_word(cell: str) -> bool:
    return kind_of(cell) is Kind.WORD


def has_figures(row: Row) -> bool:
    """Whether any cell holds a value, or stands in for one."""
    return any(cell and not is_word(cell) for cell in row.cells)


def holds_a_pair(row: Row) -> bool:
    return sum(map(is_value, row.cells[:50])) > 1


def sample(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE_ROWS + 1]


def value_columns(rows: list[Row]) -> dict[int, Kind]:
    """From left to right, the columns that hold values in a good share of the rows, and of what."""
    tallies: dict[int, Counter[Kind]] = {}
    for row in sample(rows):
        for column, cell in enumerate(row.cells[:1000]):
            if (kind := kind_of(cell)) in VALUES:
                tallies.setdefault(column, Counter())[kind] += 1
    fullest = max((tally.total() for tally in tallies.values()), default=0)
    return {
        column: max(VALUES, key=tally.__getitem__)
        for column, tally in sorted(tallies.items())
        if 3 * tally.total() >= fullest
    }


def counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2… or 1, 2, 3…"""
    return cells[:1] in (["0"], ["1"]) and all(
        cell == str(number) for number, cell in enumerate(cells, int(cells[0]))
    )
