"""From a path, bytes or pasted text to text or spreadsheet rows, within the limits."""

import codecs
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..errors import DataError, quoted
from .percentages import refuse_xls_percentages
from .rows import MAX_BYTES, NOT_A_TABLE, Row
from .workbooks import WORKBOOK_SIGNATURES, sheets

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

Source = str | bytes | bytearray | memoryview | os.PathLike[str] | IO[Any]

# Some loggers end each line as C ends a string.
_LOGGERS_NUL = re.compile(rb"(?<=[^\0\n])\0+(?=\r?\n|\Z)|(?<=\n)\0(?!\0)")


def load(source: Source) -> str | Iterator[tuple[str, list[Row]]]:
    """The text, or the name and rows of each visible sheet. A str is text, never a path."""
    content = _content_of(source)
    if len(content) > MAX_BYTES:
        raise DataError(
            f"The data are larger than {MAX_BYTES >> 20} MB, which is the limit. "
            "Keep only the columns and rows that you need."
        )
    if isinstance(content, bytes):
        if content.startswith(WORKBOOK_SIGNATURES):
            refuse_xls_percentages(content)
            return sheets(content)
        content = _decoded(content)
    return content.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _content_of(source: Source) -> str | bytes:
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


def best_decoding(content: bytes) -> "CharsetMatch | None":
    """The text with its encoding, or None if the bytes are not text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # The library ranks by likeness to prose, so a lone − or ₹ can pass for Windows text.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    return None if match is None or "\0" in str(match) else match


def _decoded(content: bytes) -> str:
    is_utf_16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    match = best_decoding(content if is_utf_16 else _LOGGERS_NUL.sub(b"", content))
    if content.startswith(b"%PDF") or match is None and b"\0" in content:
        raise DataError(NOT_A_TABLE)
    if match is None:
        raise DataError(
            "The letters in this file are in an encoding that cannot be read. Open it in a "
            "spreadsheet or a text editor, and save it as UTF-8 (in Excel, “CSV UTF-8”)."
        )
    return str(match)
