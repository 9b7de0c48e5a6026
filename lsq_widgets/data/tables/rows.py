"""Rows of cells as they come from a file, and the limits on how many."""

from typing import NamedTuple

from lsq_widgets.data.errors import DataError, quoted

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
MAX_LINES = MAX_ROWS + 1000  # leaves room for titles and notes


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool = False
    name_is_quoted: bool = False  # R quotes the name of each row, and none of its numbers

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def named(self, place: str = "Line") -> str:
        """The row as a message names it."""
        return f"{place} {self.line}, {quoted(' '.join(self.filled()))},"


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
