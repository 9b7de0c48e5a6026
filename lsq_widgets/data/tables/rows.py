"""Rows of cells as they come from a file, and the limits on how many."""

from typing import NamedTuple

from ..errors import DataError, quoted

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
MAX_LINES = MAX_ROWS + 1000  # leaves room for titles and notes

NOT_A_TABLE = (
    "This file is not a table that can be read: it may be damaged, locked with a password, "
    "or a document or picture. Save the data as CSV, xlsx or ods, or copy and paste the cells."
)


class Row(NamedTuple):
    line: int
    cells: list[str]
    counted_as: str = "Line"
    """What messages call `line`: "Position" in a table laid across, "Row" in a DataTable."""
    is_comment: bool = False
    text: str = ""
    """The line as it was written, if the cells were cut from one."""
    left_out: str = ""
    """Why the row gives no point although it is in the table, such as "holds the sums"."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def named(self) -> str:
        """The row at the start of a message: Line 4, “Total 6”,"""
        return f"{self.counted_as} {self.line}, {quoted(' '.join(self.filled()))},"

    def where(self) -> str:
        return f"{'on line' if self.counted_as == 'Line' else 'at position'} {self.line}"


class StoredNumber(str):
    """A number that a workbook holds as a number, so that its point is surely a decimal point."""


def check_row_count(count: int, limit: int = MAX_LINES) -> None:
    if count > limit:
        raise DataError(
            f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
            "Keep part of it, such as every tenth row."
        )
