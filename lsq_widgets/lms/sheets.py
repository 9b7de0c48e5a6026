"""Read and write the tables that instructors and their LMS exchange."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from lsq_widgets.data.tables.sources import best_decoding
from lsq_widgets.data.tables.workbooks import WORKBOOK_SIGNATURES, sheets

_LARGEST_MB = 20
_FORMULA = re.compile(r"\s*([=@]|[-+](?![\d\s.,()-]*$))")


class SheetError(Exception):
    """A sheet cannot be used. The message names the cause and what to do."""


@dataclass
class Sheet:
    """`is_text` says that it came from a text file, whose cells go back just as they were."""

    rows: list[list[str]]
    delimiter: str = ","
    encoding: str = "utf-8-sig"
    is_text: bool = False

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        rows = self.rows if self.is_text else [list(map(_as_text, row)) for row in self.rows]
        csv.writer(text, delimiter=self.delimiter).writerows(rows)
        return text.getvalue().encode(self.encoding, errors="replace")


def read_sheets(path: Path) -> list[Sheet]:
    """Each sheet of a workbook, or the one table in a text file."""
    if not path.is_file():
        raise SheetError(f"There is no file called {path}.")
    if path.stat().st_size > _LARGEST_MB * 2**20:
        raise SheetError(f"{path} is over {_LARGEST_MB} MB, which no class list is.")
    data = path.read_bytes()
    try:
        if data.startswith(WORKBOOK_SIGNATURES):
            return [Sheet([list(map(str, row.cells)) for row in rows]) for _, rows in sheets(data)]
        return [_in_text(data)]
    except (csv.Error, ValueError):
        raise SheetError(f"{path} is not a table. Save it as CSV, xlsx or ods.") from None


def _in_text(data: bytes) -> Sheet:
    decoded = best_decoding(data)
    if decoded is None:
        raise ValueError
    text = re.sub(r'\A"?sep=."?\r?\n', "", str(decoded))
    tables = {
        mark: list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in "\t;|,"
    }
    # A name may hold a comma in every row, but the heading above it does not. The first wins a tie.
    delimiter = max(tables, key=lambda mark: sum(len(row) > 1 for row in tables[mark]))
    if all(len(row) < 2 for row in tables[delimiter]):
        delimiter = ","
    encoding = "utf-8-sig" if decoded.bom and decoded.encoding == "utf_8" else decoded.encoding
    return Sheet(tables[delimiter], delimiter, encoding, is_text=True)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a name such as =1+1. An apostrophe before it keeps it text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
