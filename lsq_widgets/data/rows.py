"""Rows of cells as they come from a file, and the limits on how many."""

from typing import NamedTuple

from .errors import DataError

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
MAX_LINES = MAX_ROWS + 1000  # leaves room for titles and notes


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool = False


class StoredNumber(str):
    """A number that a workbook holds as a number, so that its point is surely a decimal point."""


def too_many_rows() -> DataError:
    return DataError(
        f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
        "Keep part of it, such as every tenth row."
    )


def not_a_table() -> DataError:
    return DataError(
        "This file is not a table that can be read: it may be damaged, locked with a password, "
        "or a document or picture. Save the data as CSV, xlsx or ods, or copy and paste the cells."
    )
