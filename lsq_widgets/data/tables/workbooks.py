"""The rows of an xlsx, xls or ods workbook."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator

from ..errors import DataError
from .percentages import ods_with_percent_signs, xlsx_with_percent_signs
from .rows import MAX_BYTES, NOT_A_TABLE, Row, StoredNumber, check_row_count

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_UNPACKED_BYTES = 10 * MAX_BYTES
_MAX_SHEET_CELLS = 5_000_000
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([ />][^>]*)")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)')


def sheets(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    """The name and filled rows of each visible sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            content = _prepared(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                # It asks for an argument that Pyodide's older calamine does not take.
                with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                    sheet = book.get_sheet_by_name(about.name)
                top, left = sheet.start or (0, 0)
                filled = [
                    (line, [""] * left + cells)
                    for line, cells in enumerate(sheet.to_python(), top + 1)
                    if cells.count("") < len(cells)
                ]
                check_row_count(len(filled))
                yield about.name, [Row(line, list(map(_cell_text, row))) for line, row in filled]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise DataError(NOT_A_TABLE) from None


def _prepared(content: bytes) -> bytes:
    """The xlsx or ods file with its percentages as text, once it is known not to be vast.

    Calamine sets memory aside for every cell up to the farthest one that is filled.
    """
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as rewritten:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise DataError("This workbook is too large. Copy the columns you need to a new one.")
        parts = {name: archive.read(name) for name in archive.namelist()}
        for name, xml in parts.items():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_xlsx(xml)
                xml = xlsx_with_percent_signs(xml, parts.get("xl/styles.xml", b""))
            elif name == "content.xml":
                _check_ods(xml)
                xml = ods_with_percent_signs(xml)
            rewritten.writestr(name, xml)
    return copy.getvalue()


def _check_xlsx(xml: bytes) -> None:
    check_row_count(xml.count(b"</c></row>"))  # rows that end in a filled cell
    columns = set(re.findall(rb'<c r="([A-Z]+)[^>]*[^/]>', xml))
    last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
    if last_row := re.compile(rb'<row r="(\d+)').match(xml, xml.rfind(b"<row ", 0, last_value)):
        _check_reach(int(last_row[1]), max(map(_column_number, columns), default=0))


def _check_ods(xml: bytes) -> None:
    row = column = width = filled_rows = uncounted = 0
    for match in _ODS_TAG.finditer(xml):
        tag, attributes = match.groups()
        count = int(repeats[1]) if (repeats := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            row = width = filled_rows = 0
        elif tag == b"table-row":
            row, column, uncounted = row + count, 0, count
        else:
            column += count
            if b"value-type" in attributes:
                width, filled_rows, uncounted = max(width, column), filled_rows + uncounted, 0
                check_row_count(filled_rows)
                _check_reach(row, width)


def _check_reach(row: int, column: int) -> None:
    if row * column > _MAX_SHEET_CELLS:
        raise DataError(
            f"A sheet of this workbook reaches row {row:,} and column {column:,}, which is too "
            "large. Copy the cells you need to a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return StoredNumber(repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).strip()
