"""Finding the table among the rows: past titles and notes, with its headings, the right way up.

A row is left out only when it is clearly not data. A doubtful row stays, to be reported.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from .errors import DataError, quoted
from .numerals import is_number, is_value
from .rows import Row

_SAMPLE_ROWS = 300
_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sums?|means?|averages?|avg|median|count|min(?:imum)?|max(?:imum)?"
    r"|std\.? ?dev\.?|slope|intercept|correlation)\b.*"
    r"|r(?:²|\^?2)|(?:source|notes?)(?::.*)?|[Σ∑].*",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"(?:table|experiment|expt?|lab|problem|question|exercise|example|data ?set)\.? +\d\S*",
    re.IGNORECASE,
)
_ROW_NUMBER = re.compile(
    r"(?:s|sl|sr|serial|row|obs|roll)[. _]*(?:no|num|number)\.?|no\.?|#|row|obs\.?|unnamed: 0",
    re.IGNORECASE,
)
# A slip of the finger, two numbers with the wrong separator, or a spreadsheet's missing value.
_SPOILT_NUMBER = re.compile(
    r"[~≈<>]? ?[-−+]?[.,Ool]*\d[\d.,Ool]*\S?|[-−+\d.,]*\d[\s;|]+[-−+.]*\d[-−+\d.,;|\s]*"
    r"|#.+[!?]|#N/A|NaN|nan|N/?A|n/a|null|None"
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|[-–%₹$£€]|Rs\.?|°.?|\S+/\S+"
    r"|[kMGcmµμun]?(?:[mgsAVNJWKLlCFT]|Hz|Pa|Ω|mol)[²³23]?|(?i:min|h|sec|deg|rad)"
    r"|(?i:(?:ohm|volt|amp|ampere|second|minute|hour|day|year|metre|meter|lakh|unit)s?)"
)


@dataclass
class Layout:
    headers: list[str]
    body: list[Row]
    across: bool = False
    left_out: list[Row] = field(default_factory=list)
    numbered: bool = False  # whether the first column only counts the rows


def find_table(rows: list[Row], separator: str | None) -> Layout:
    """Headings and a rectangular body. `separator` is what cut the rows, if they were text."""
    content = [row for row in rows if not row.is_comment and any(row.cells)]
    layout = _across(content) or _down(content, [row for row in rows if row.is_comment])
    if not layout.across:
        _refuse_misaligned(layout, separator)
    width = max(len(row.cells) for row in layout.body)
    for cells in (layout.headers, *(row.cells for row in layout.body)):
        cells.extend([""] * (width - len(cells)))
    kept = [k for k in range(width) if any(row.cells[k] for row in layout.body)]
    kept = sorted({*kept, *(k for k in range(kept[0], width) if layout.headers[k])})
    layout.headers = [" ".join(layout.headers[k].split()) for k in kept]
    if len(kept) < width:
        layout.body = [Row(row.line, [row.cells[k] for k in kept]) for row in layout.body]
    layout.numbered = _is_numbered(layout)
    return layout


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _across(rows: list[Row]) -> Layout | None:
    """The table turned upright, if each variable was given a row."""
    if len(rows) > 20:
        return None
    data = [row for row in rows if any(map(is_value, row.cells[:50])) and len(_filled(row)) > 1]
    if len(data) < 2:
        return None
    start = min(row.cells.index(_filled(row)[0]) for row in data)
    names = [row.cells[start] for row in data]
    named = not any(is_value(name) or _is_spoilt(name) for name in names)
    count = max(len(_filled(row)) for row in data) - named
    widest_above = max((len(_filled(row)) for row in rows[: rows.index(data[0])]), default=0)
    headed = widest_above >= (count if named else 2)
    if named:
        across = len(data) <= 3 and count > 2 * len(data) if headed else count >= len(data)
    elif headed or len(data) > 3 or count < 2 * len(data) - 1:
        across = False
    elif len(data) == 2 and count > 3:
        across = True
    else:
        raise DataError(
            f"These {len(data)} rows of {count} numbers could be read across or down. Put a name "
            "such as x or y at the start of each row, or above each column."
        )
    if not across:
        return None
    columns = zip_longest(*(row.cells[start + named :] for row in data), fillvalue="")
    body = [Row(place, list(cells)) for place, cells in enumerate(columns, 1)]
    top = [row.cells[start + named :] for row in rows[: rows.index(data[0])]][-1:] or [[]]
    labels = dict(enumerate(top[0], 1))
    while body and not any(body[-1].cells) or _SUMMARY.fullmatch(labels.get(len(body), "")):
        body.pop()
    headers = [name.rstrip(":= ") if named else "" for name in names]
    if body and all(_UNIT.fullmatch(cell) for cell in body[0].cells):
        headers = list(map(_with_unit, headers, body.pop(0).cells))
    return Layout(headers, [row for row in body if any(row.cells)], across=True)


def _down(rows: list[Row], comments: list[Row]) -> Layout:
    columns = _value_columns(rows)

    def values(row: Row) -> int:
        return sum(is_value(row.cells[k]) for k in columns if k < len(row.cells))

    def is_data(row: Row) -> bool:
        cells = [row.cells[k] for k in columns if k < len(row.cells)]
        return any(is_value(cell) or _is_spoilt(cell) for cell in cells)

    def is_note(row: Row) -> bool:
        with_figures = sum(bool(re.search(r"\d", c)) for c in row.cells[: columns[-1] + 1])
        return not is_data(row) and with_figures < 2

    counts = [values(row) for row in rows[:_SAMPLE_ROWS]]
    counts = counts if any(counts) else [values(row) for row in rows]
    first = counts.index(max(counts))
    # A fuller row further down must not make the rows before it look like a preamble.
    first = next((i for i in range(first) if min(counts[i : i + 2]) >= 2), first)
    if len(rows) > first + 1 and _is_heading(rows[first], rows[first + 1], columns):
        first += 1
    while (
        first
        and is_data(rows[first - 1])
        and not _is_heading(rows[first - 1], rows[first], columns)
    ):
        first -= 1
    above = sorted(rows[:first] + [row for row in comments if row.line < rows[first].line])
    last = len(rows)
    while last > first + 1 and (is_note(rows[last - 1]) or _is_summary(rows, last - 1)):
        last -= 1
    headers = _headers(above, columns)
    repeats = [row.cells for row in above[-2:] if not is_data(row)]
    body = [row for row in rows[first:last] if row.cells not in repeats]
    return Layout(headers, body, left_out=rows[last:])


def _value_columns(rows: list[Row]) -> list[int]:
    """The columns that hold values in a good share of the rows."""
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    tally = Counter(k for row in sample for k, cell in enumerate(row.cells) if is_value(cell))
    if not tally:
        raise DataError(
            "No numbers were found. Give two columns of numbers, x and y, with one pair on "
            "each line."
        )
    return sorted(k for k, count in tally.items() if 3 * count >= max(tally.values()))


def _is_spoilt(cell: str) -> bool:
    return bool(_SPOILT_NUMBER.fullmatch(cell[:80]))


def _is_summary(rows: list[Row], index: int) -> bool:
    label, *figures = _filled(rows[index])
    if re.match(r"(?:max|min)\b", label, re.IGNORECASE):
        # Max and Min are people too. A column's true extremes are among its own values.
        earlier = {cell for row in rows[:index] for cell in row.cells}
        return earlier.issuperset(figures)
    return bool(_SUMMARY.fullmatch(label))


def _is_heading(row: Row, below: Row, columns: list[int]) -> bool:
    """Whether a row with figures in it is a title, or headings such as "Sales, 2019, 10 V"."""
    name, *rest = _filled(row)
    if _TITLE.fullmatch(" ".join([name, *rest])):
        return True
    if not rest or is_value(name) or _is_spoilt(name):
        return False
    if all(map(_is_year, rest)):
        return len(name) > 2 and not all(map(_is_year, _filled(below)[1:]))
    # Numbers may stand in a note to the side, but there are none above the next row's first two.
    heads = [row.cells[k] for k in columns[:2] if k < min(len(row.cells), len(below.cells))]
    plain = all(is_number(below.cells[k]) for k in columns[: len(heads)])
    return heads[:1] == [name] and len(heads) == 2 and plain and _is_label(heads[1])


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _is_label(cell: str) -> bool:
    return bool(re.search(r"[^\W\dOo]", cell)) and not is_number(cell)


def _headers(above: list[Row], columns: list[int]) -> list[str]:
    def covers(row: Row) -> bool:
        return sum(k < len(row.cells) and bool(row.cells[k]) for k in columns) >= min(
            2, len(columns)
        )

    above = [row for row in above if not _TITLE.fullmatch(" ".join(_filled(row)))]
    plain = [row for row in above if not row.is_comment]
    candidates = plain if any(map(covers, plain[-2:])) else above
    if not candidates:
        return []
    *earlier, nearest = candidates
    if earlier and covers(earlier[-1]):
        if all(map(_UNIT.fullmatch, _filled(nearest))):
            pairs = zip_longest(earlier[-1].cells, nearest.cells, fillvalue="")
            return [_with_unit(name, unit) for name, unit in pairs]
        if not covers(nearest):
            return list(earlier[-1].cells)
    return list(nearest.cells) if covers(nearest) else []


def _with_unit(name: str, unit: str) -> str:
    unit = unit.removeprefix("in ").strip("()[]-– ")
    return f"{name} ({unit})".strip() if unit and f"({unit})" not in name else name


def _refuse_misaligned(layout: Layout, separator: str | None) -> None:
    """Commas and spaces also occur inside numbers, where they would shift cells in silence."""
    if separator not in (",", " ", None) or not layout.body:
        return
    widths = Counter(len(row.cells) for row in layout.body)
    usual = min(widths, key=lambda width: (width < 2, -widths[width], width))
    named = len(layout.headers)
    if separator == " " and 1 < named < usual and all(map(_may_be_grouped, layout.body)):
        usual = named
    elif separator == " " and named != usual:
        counted = named == usual - 1 and _counts_up([row.cells[0] for row in layout.body])
        layout.headers = ["", *layout.headers] if counted else []
    elif separator == "," and named:
        usual = named
    for row in layout.body:
        surplus = any(map(is_value, row.cells[usual : usual + 1]))
        short = separator == " " and 1 < len(row.cells) < usual and _is_short(row, layout, usual)
        if surplus or short:
            raise DataError(
                f"Line {row.line}, {quoted((separator or ', ').join(row.cells))}, has "
                f"{len(row.cells)} entries where the table has {usual} columns. Look for a "
                "missing value or heading, or for a comma or space inside a number."
            )


def _may_be_grouped(row: Row) -> bool:
    """Whether a space in the row could be the one in 1 000. Rows that pandas prints start at 0."""
    return row.cells[0] != "0" and bool(re.search(r"\b\d{1,3} \d{3}\b", " ".join(row.cells)))


def _is_short(row: Row, layout: Layout, usual: int) -> bool:
    """Whether the row lacks a value, and not just a remark at its end."""
    full = next((other for other in layout.body if len(other.cells) == usual), row)
    return any(map(is_value, full.cells[len(row.cells) :]))


def _is_numbered(layout: Layout) -> bool:
    """Whether the first column is "S. No.", "1. 2. 3." or the unnamed count of pandas and R."""
    heading, *others = layout.headers
    cells = [row.cells[0] for row in layout.body]
    if heading:
        return bool(_ROW_NUMBER.fullmatch(heading))
    listed = all(row.cells[0][-1:] in ".)" and row.cells[-1][-1:] != "." for row in layout.body)
    return (listed or all(others)) and _counts_up([cell.rstrip(".)") for cell in cells])


def _counts_up(cells: list[str]) -> bool:
    return (
        all(map(str.isdecimal, cells))
        and cells[0] in ("0", "1")
        and all(cell == str(number) for number, cell in enumerate(cells, int(cells[0])))
    )
