"""Read and write the tables that instructors and their LMS exchange."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from lsq_widgets.data.sources import best_decoding
from lsq_widgets.data.workbooks import WORKBOOK_SIGNATURES
from lsq_widgets.grading.model.limits import MB

from ..errors import CourseError

_LARGEST = 20 * MB
_NUMBER_OR_DASH = re.compile(r"-|[-+]?\d+([.,]\d+)?")


@dataclass
class Sheet:
    rows: list[list[str]]
    delimiter: str = ","
    encoding: str = "utf-8-sig"

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(map(_as_text, self.rows))
        return text.getvalue().encode(self.encoding, errors="replace")


def read_sheets(path: Path) -> list[Sheet]:
    """Each sheet of a workbook, or the one table in a text file."""
    if not path.is_file():
        raise CourseError(f"There is no file called {path}.")
    if path.stat().st_size > _LARGEST:
        raise CourseError(f"{path} is over {_LARGEST // MB} MB, which no class list is.")
    data = path.read_bytes()
    try:
        return _in_workbook(data) if data.startswith(WORKBOOK_SIGNATURES) else [_in_text(data)]
    except (CalamineError, csv.Error, ValueError):
        raise CourseError(f"{path} is not a table. Save it as CSV, xlsx or ods.") from None


def _in_workbook(data: bytes) -> list[Sheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tables = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    )
    return [Sheet([list(map(_shown, row)) for row in table]) for table in tables]


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _in_text(data: bytes) -> Sheet:
    decoded = best_decoding(data)
    if decoded is None:
        raise ValueError
    text = re.sub(r'\A"?sep=."?\r?\n', "", str(decoded))
    tables = {
        mark: list(csv.reader(io.StringIO(text, newline=None), delimiter=mark)) for mark in "\t;|,"
    }
    # A name may hold a comma in every row, but the heading above it does not. The first wins a tie.
    delimiter = max(tables, key=lambda mark: sum(len(row) > 1 for row in tables[mark]))
    if all(len(row) < 2 for row in tables[delimiter]):
        delimiter = ","
    is_marked = decoded.bom and decoded.encoding == "utf_8"
    return Sheet(tables[delimiter], delimiter, "utf-8-sig" if is_marked else decoded.encoding)


def _as_text(row: Iterable[str]) -> list[str]:
    """A spreadsheet would run a name such as =1+1. An apostrophe before it keeps it text."""
    return [
        f"'{cell}"
        if cell.lstrip().startswith(tuple("=+-@")) and not _NUMBER_OR_DASH.fullmatch(cell.strip())
        else cell
        for cell in row
    ]
