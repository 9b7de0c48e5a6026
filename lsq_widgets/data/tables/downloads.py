"""The file that a DataTable downloads. It states its own layout, so nothing is inferred.

Sample,x: Load,y: Length,left out:
A,10,21,
B,20,93,yes
# curve: polynomial 3
# dates: dmy

Error bars that are not in use are marked "σ of x:" after a swap, and otherwise "σ set aside:".
"""

import re
from typing import Any

from ..errors import DataError
from .rows import Row

_MARKED = re.compile(r"^([xyσ]|σ of x|σ set aside|left out):(?: |$)")
_SETTING = re.compile(r"(curve|dates|clock|overnight): (\w+(?::\w| [1-9])?)")
# The apostrophe kept a spreadsheet from running the cell as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


def marked_columns(headings: list[str]) -> dict[str, int]:
    """The column of each mark, or nothing if these are not the headings of a download."""
    marks = [(match[1], k) for k, name in enumerate(headings) if (match := _MARKED.match(name))]
    marked = dict(marks)
    return marked if len(marked) == len(marks) and {"x", "y"} <= marked.keys() else {}


def read_download(
    heading: Row, rows: list[Row]
) -> tuple[list[str], list[Row], dict[str, int], dict[str, Any]]:
    """The bare headings, the rows under them, the column of each part, and the settings."""
    flags = marked_columns(heading.cells).get("left out", len(heading.cells))

    def as_typed(row: Row) -> Row:
        cells = [_GUARD.sub("", cell) for k, cell in enumerate(row.cells) if k != flags]
        return Row(row.line, cells, left_out="is marked in the file" if row.cell(flags) else "")

    names = as_typed(heading).cells
    body = [as_typed(row) for row in rows if row.line > heading.line and not row.is_comment]
    if not body:
        raise DataError("No numbers were found under the headings.")
    stated = (_SETTING.fullmatch(row.cells[0]) for row in rows if row.is_comment)
    settings = {m[1]: {"true": True, "false": False}.get(m[2], m[2]) for m in stated if m}
    return [_MARKED.sub("", name) for name in names], body, marked_columns(names), settings
