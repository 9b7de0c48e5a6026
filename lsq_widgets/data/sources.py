"""From a path, bytes or pasted text to text or spreadsheet rows, within the limits."""

import datetime
import io
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from .errors import DataError, quoted

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
MAX_LINES = MAX_ROWS + 1000  # leaves room for titles and notes
_MAX_UNPACKED_BYTES = 10 * MAX_BYTES
_MAX_SHEET_CELLS = 5_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Source = str | bytes | bytearray | memoryview | os.PathLike[str] | IO[Any]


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


def load(source: Source) -> str | Iterator[list[Row]]:
    """The text, or the rows of each visible sheet. A str is the text itself, never a path."""
    content = _content(source)
    if len(content) > MAX_BYTES:
        raise DataError(
            f"The data are larger than {MAX_BYTES >> 20} MB, which is the limit. "
            "Keep only the columns and rows that you need."
        )
    if isinstance(content, bytes):
        if content.startswith(_WORKBOOK_SIGNATURES):
            return _sheets(content)
        content = _decoded(content)
    return content.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _content(source: Source) -> str | bytes:
    if isinstance(source, str):
        return source
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if hasattr(source, "read"):
        return source.read(MAX_BYTES + 1)
    if not isinstance(source, os.PathLike):
        raise DataError(
            f"Give a file's name, its bytes or pasted text, not a {type(source).__name__}. "
            "Numbers that are already in Python can go straight to fit_line(x, y)."
        )
    try:
        with Path(source).expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise DataError(
            f"There is no file called “{source}”. Check the spelling, and that the file is in "
            "the same folder as the notebook."
        ) from None
    except OSError as error:
        raise DataError(f"{quoted(source)} cannot be opened: {error.strerror}.") from None


def _decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in str(match) or content.startswith(b"%PDF"):
        raise _not_a_table()
    return str(match)


def _not_a_table() -> DataError:
    return DataError(
        "This file is not a table that can be read: it may be damaged, locked with a password, "
        "or a document or picture. Save the data as CSV, xlsx or ods, or copy and paste the cells."
    )


def _sheets(content: bytes) -> Iterator[list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            _refuse_vast_workbook(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                first_line = sheet.start[0] + 1 if sheet.start else 1
                filled = [
                    (line, cells)
                    for line, cells in enumerate(sheet.to_python(), first_line)
                    if cells.count("") < len(cells)
                ]
                if len(filled) > MAX_LINES:
                    raise too_many_rows()
                yield [Row(line, list(map(_cell_text, cells))) for line, cells in filled]
    except (CalamineError, zipfile.BadZipFile, zipfile.zlib.error, RuntimeError):  # type: ignore[attr-defined]
        raise _not_a_table() from None


def _refuse_vast_workbook(content: bytes) -> None:
    """Calamine sets memory aside for every cell up to the farthest one that is filled."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise DataError("This workbook is too large. Copy the columns you need to a new one.")
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            xml = archive.read(name)
            columns = set(re.findall(rb'<c r="([A-Z]+)[^>]*[^/]>', xml))
            width = max((_column_number(letters) for letters in columns), default=0)
            last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
            last_row = re.compile(rb'<row r="(\d+)').match(xml, xml.rfind(b"<row ", 0, last_value))
            if last_row and width * int(last_row[1]) > _MAX_SHEET_CELLS:
                raise DataError(
                    f"A sheet of this workbook reaches row {int(last_row[1]):,} and column "
                    f"{width:,}, which is too large. Copy the cells you need to a new workbook."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return StoredNumber(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).strip()
