"""Cells from the clipboard, which may be a whole table, one column, one row or only words."""

import re
from typing import NamedTuple

from ..errors import quoted
from .ambiguity import Answers, question
from .blocks import NoNumbers
from .kinds import SAMPLE_ROWS, is_value, is_word
from .labels import split_label
from .rows import Row
from .sources import load
from .splitting import split_numbers
from .table import Table, read_table

_INNER_GAP = re.compile(r"\d(?:, ?| )\d")


class Pasted(NamedTuple):
    headers: list[str]
    """Empty if the cells came without any."""
    rows: list[Row]
    table: Table | None = None


def read_paste(clipboard: str, answers: Answers, *, room: int, onto_headings: bool) -> Pasted:
    """The cells to fill in. `room` is how many columns lie from the chosen cell rightwards."""
    text = str(load(clipboard))
    lines = text.removesuffix("\n").split("\n")
    if len(lines) == 1 and "\t" not in text:
        return _one_line(lines[0].strip(), answers)
    some = [line for line in lines[:SAMPLE_ROWS] if line.strip()]
    known = answers.copy()
    if "one_column" not in known:
        known["one_column"] = _is_one_column(some)
    if all(0 < line.count("\t") < room and not is_word(line.split("\t")[0]) for line in some):
        known.setdefault("across", False)
    try:
        table = read_table(text, **known)
    except NoNumbers:
        return _words(text, onto_headings)
    headers = table.headers if any(table.headers) else []
    after = max(row.line for row in table.headings)
    if answers.get("headings") is False:
        headers, after = [], max(after - 1, 0)
    return Pasted(
        headers, table.body if table.is_across else _with_gaps(table, lines, after), table
    )


def _one_line(line: str, answers: Answers) -> Pasted:
    """A list of numbers or points; anything else is one cell."""
    if not is_value(line) and all(map(is_value, re.findall(r"[^\s,;()\[\]]+", line) or [""])):
        table = read_table(line, **answers)
        return Pasted([], table.body, table)
    return Pasted([], [Row(1, [line])])


def _is_one_column(lines: list[str]) -> bool:
    """Whether each line is one cell, though it may hold a comma or space, as 1,5 and 1 000 do."""
    if any("\t" in line for line in lines):
        return False
    lines = [line.strip().strip('"') for line in lines]
    start = next((k for k, line in enumerate(lines) if not is_word(line)), len(lines))
    headings, values = lines[:start], [line for line in lines[start:] if is_value(line)]
    if any(_INNER_GAP.search(line) and not is_value(line) for line in lines) or not values:
        return False
    if not all(map(_INNER_GAP.search, values)):
        return not any(re.search(r"[,;|]", line) for line in lines[start:] if is_word(line))
    gap = "," if "," in values[0] else " "
    if headings and (gap not in headings[-1] or not split_label(headings[-1]).unit and gap == ","):
        return gap not in headings[-1]
    inside = "commas" if gap == "," else "spaces"
    raise question(
        f"{quoted(values[0])} could be one number or two.",
        "one_column",
        {
            False: "They are two columns",
            True: f"They are one column, with {inside} inside the numbers",
        },
    )


def _with_gaps(table: Table, lines: list[str], after: int) -> list[Row]:
    """The rows with the empty ones among them, or each later value would meet the wrong x."""
    rows, width = [], len(table.headers)
    for row in table.body:
        between = lines[after : row.line - 1]
        if width == 1:
            # Each line is a cell, even "---", unless it ends a quoted cell from the line above.
            rows += [Row(0, [cell.strip()]) for cell in between if cell.count('"') % 2 == 0]
        else:
            rows += [Row(0, [""] * width) for gap in between if not gap.strip("\t ,;")]
        rows.append(row)
        after = row.line
    return rows


def _words(text: str, onto_headings: bool) -> Pasted:
    """Cells without a number: the columns' names, or a column of names."""
    cut = {row.line: row.cells for row in split_numbers(text, {"one_column": True})[0]}
    width = max(map(len, cut.values()), default=1)
    lines = range(1, max(cut, default=1) + 1)
    rows = [Row(line, (cut.get(line, []) + [""] * width)[:width]) for line in lines]
    if onto_headings or len(rows) == 1:
        return Pasted(rows[0].cells, rows[1:])
    return Pasted([], rows)
