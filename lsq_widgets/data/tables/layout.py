"""The table within its block of rows: the right way up, with its headings, past titles and notes.

A row is left out only when it cannot be a point. A doubtful row stays, to be reported.
"""

import re
from itertools import zip_longest

from .ambiguity import Answers, question
from .blocks import Block, blocks_in, choose_block, heads
from .headings import Headings, find_headings, is_units, lined_up
from .kinds import (
    MISSING,
    ValueColumns,
    counts_up,
    has_figures,
    holds_a_pair,
    is_value,
    is_word,
    kind_of,
    starts_with_word,
    value_columns,
)
from .labels import with_unit
from .rows import Row
from .splitting import LISTS

_MOST_ROWS_ACROSS = 20
_LIKE_FIGURES = {"O", "o", "l", "I", "S", "B"}


def find_table(
    rows: list[Row], separator: str, answers: Answers
) -> tuple[Headings, list[Row], list[Row]]:
    """The headings, the table's rows, and the rows of figures outside it, such as settings.

    In a table laid across, a row's `line` is its position along the lines of the file.
    """
    content = [row for row in rows if not row.is_comment and any(row.cells)]
    block = choose_block(blocks_in(content), answers.get("table"))
    comments = [row for row in rows if row.is_comment and row.line < block.rows[0].line]
    if len(block.rows) > 1 and _numbers_the_columns(*block.rows[:2]):
        block.above.append(block.rows.pop(0))
    block.above = sorted(block.above + comments)
    if data := _rows_across(block, separator, answers.get("across")):
        headings, body, used = *_upright(data, block.above), data + block.above[-1:]
    else:
        headings, body = _down(block, separator, answers)
        used = body + headings
    lines = {row.line for row in used}
    outside = [r for r in content if r.line not in lines and any(map(is_value, r.cells))]
    return headings, body, outside


def _numbers_the_columns(row: Row, under: Row) -> bool:
    """Whether the row is 0, 1, 2… beside an empty corner, as pandas heads unnamed columns."""
    numbers = [cell for cell in row.cells[1:] if not is_word(cell)]
    return not row.cell(0) and bool(under.cell(0)) and len(numbers) > 1 and counts_up(numbers)


def _rows_across(block: Block, separator: str, answer: bool | None) -> list[Row]:
    """The rows that each hold one variable; none if the variables run down the page."""
    if answer is False or len(block.rows) > _MOST_ROWS_ACROSS and not answer:
        return []
    widest = max(len(row.filled()) for row in block.rows)
    data = [row for row in block.rows if len(row.filled()) > (1 if widest < 5 else 2)]
    if answer or separator == LISTS:
        return data or block.rows
    if len(data) < 2:
        return []
    named = all(map(starts_with_word, data))
    count = widest - named
    headed = any(len(row.filled()) >= (count if named else 2) for row in block.above[-3:])
    # A table has more points than variables. It must have far more for that to settle the matter.
    rows = len(data)
    if named and headed:
        across, down = rows <= 3 and count > 2 * rows, count < max(rows + 2, 2 * rows - 2)
    elif named:
        across, down = count >= (rows + 1 if rows <= 3 else 2 * rows), count < rows
    else:
        down = headed or rows > 3 or count < 2 * rows - 1
        across = not down and rows == 2 and count > 3
    if across and named:
        return data
    if down or any(is_word(cell) for row in data for cell in row.filled()[named : named + 3]):
        return []
    if across:
        return data
    raise question(
        f"These {len(data)} rows of {count} numbers could be read across or down.",
        "across",
        {False: "Each row is one point", True: "Each column is one point"},
    )


def _upright(data: list[Row], above: list[Row]) -> tuple[Headings, list[Row]]:
    start = min(row.cells.index(row.filled()[0]) for row in data)
    named = all(is_word(row.cell(start)) for row in data)
    # The points' own names, if they have any, go last: the variables keep their positions.
    variables = len(data)
    data = data + [row for row in above[-1:] if len(row.filled()) > 2 and not row.is_comment]
    names = [row.cell(start).rstrip(":= ") if named else "" for row in data]
    columns = zip_longest(*(row.cells[start + named :] for row in data), fillvalue="")
    body = [
        Row(place, list(cells), "Position") for place, cells in enumerate(columns, 1) if any(cells)
    ]
    units = Row(0, body[0].cells[:variables]) if len(body) > 1 else None
    if units and is_units(units) and not has_figures(units):
        names[:variables] = map(with_unit, names, units.cells)
        del body[0]
    return [Row(0, names)], body or [Row(1, [""] * len(data))]


def _down(block: Block, separator: str, answers: Answers) -> tuple[Headings, list[Row]]:
    columns = value_columns(block.rows[1:]) or value_columns(block.rows)
    above, rows = list(block.above), block.rows + block.below
    first = 0
    while first < len(block.rows) - 1 and _is_above(rows[first], above, columns):
        # "Week, 2019" may head the columns. One of many settings, or "Table 1", does not.
        row, under = rows[first : first + 2]
        is_alone = not first and under.line == row.line + 1 and not starts_with_word(under)
        if is_alone and separator != " " or not any(is_value(row.cell(k)) for k in columns):
            above.append(row)
        first += 1
    if not above and len(rows) > 1 and _is_odd_heading(rows[first], columns, answers):
        above, first = [rows[first]], first + 1
    headings = find_headings(above, list(columns))
    # A row with a name and nothing else is a reading that is missing.
    top = headings[-1].line or rows[first].line
    empty = [row for row in block.above if row.line > top and _is_unfilled(row, columns)]
    end = _end(rows, first, columns)
    body = empty + rows[first:end]
    # A row such as "Mean, 3, 4" stays in the table, so that a DataTable can take it back.
    results = [r._replace(left_out="is not data") for r in rows[end:] if holds_a_pair(r)]
    return lined_up(headings, body, separator, answers.get("row_names")), body + results


def _is_unfilled(row: Row, columns: ValueColumns) -> bool:
    return len(row.cells) > max(columns) and all(row.cell(k) in MISSING for k in columns)


def _is_above(row: Row, above: list[Row], columns: ValueColumns) -> bool:
    """Whether a first row with figures in it is a setting, or headings such as "t, 10 V"."""
    words = [is_word(row.cell(k)) for k in columns]
    if not any(words):
        return False
    if all(words[:2]) or is_units(row):
        return True
    if any(heads(each, list(columns)) and not has_figures(each) for each in above[-1:]):
        return False
    unlike = all(kind_of(row.cell(k)) != kind for k, kind in columns.items())
    return unlike or words[0] and row.cell(min(columns)) not in _LIKE_FIGURES


def _is_odd_heading(row: Row, columns: ValueColumns, answers: Answers) -> bool:
    """Whether a first row without a word, such as "2θ" or "10 V", holds the headings."""
    answer = answers.get("headings")
    if answer is None and all(
        kind_of(row.cell(k)) not in (kind, "missing", "number") for k, kind in columns.items()
    ):
        raise question(
            f"{row.named()} is unlike the lines under it.",
            "headings",
            {True: "It holds the headings", False: "It is a reading"},
        )
    return bool(answer)


def _end(rows: list[Row], first: int, columns: ValueColumns) -> int:
    """Where the notes and labelled results under the table begin."""
    end = len(rows)
    while end > first + 1 and _is_remark(rows[end - 1], columns):
        end -= 1
    # Straight under the readings, "about 3" is more likely to be one of them, mistyped.
    while end < len(rows) and rows[end].line == rows[end - 1].line + 1:
        cells = list(map(rows[end].cell, columns))
        with_digits = [cell for cell in cells if re.search(r"\d", cell) and "=" not in cell]
        if cells[0] not in _LIKE_FIGURES and not (len(with_digits) > 1 and cells[0] in with_digits):
            break
        end += 1
    return end


def _is_remark(row: Row, columns: ValueColumns) -> bool:
    """Whether the row starts with a word where the table has numbers, or stops short of them."""
    cells = list(map(row.cell, columns))
    start = next(filter(None, cells), None)
    if start is None:
        return not _is_unfilled(row, columns)
    labelled = start == cells[0] or not any(map(is_value, cells))
    return is_word(start) and start == row.filled()[0] and labelled
