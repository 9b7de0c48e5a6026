"""Reading a table of measurements, as students really save, paste or type it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path

from .errors import AmbiguousComma, DataError, quoted
from .layout import Layout, find_table
from .numerals import is_number, parse_number, readings, split_unit, two_meanings
from .pairs import DATE_ADVICE, Pairs
from .rows import MAX_ROWS, Row, StoredNumber, too_many_rows
from .sources import Source, load
from .splitting import split_numbers

_FILE_NAME = re.compile(r"[^\n]{1,1000}\.[a-z][a-z0-9]{1,6}", re.IGNORECASE)
_PACKED_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")

Column = int | str | None


@dataclass(frozen=True)
class Table:
    """Rectangular rows of text. Numbers are in plain form; any other cell is as it was written."""

    headers: list[str]
    rows: list[list[str]]
    lines: list[int] = field(repr=False)  # of each row in the source, or its place along a row
    across: bool = False
    numbered: bool = False  # whether the first column only counts the rows, as "S. No." does
    notes: list[str] = field(default_factory=list)  # on rows of numbers that were left out

    def number_columns(self) -> list[int]:
        """The columns in which at least half of the filled cells are numbers, past any count."""
        sample = self.rows[:: len(self.rows) // 1000 + 1]
        filled = ([cell for cell in column if cell] for column in zip(*sample, strict=True))
        found = [k for k, c in enumerate(filled) if c and 2 * sum(map(is_number, c)) >= len(c)]
        measured = [k for k in found if k]
        return measured if self.numbered and len(measured) > 1 else found

    def pairs(self, x: Column = None, y: Column = None, sigma: Column = None) -> Pairs:
        """The chosen columns as numbers. Raises DataError at the first cell that is not one."""
        if len(self.headers) < 2:
            raise DataError(
                "Only one column was found, and a fit needs two: x and y. Put each pair on its "
                "own line, with a comma, semicolon or tab between the two numbers."
            )
        wanted = {"x": x, "y": y, "σ": sigma}
        given = {role: self._position(one) for role, one in wanted.items() if one is not None}
        # x and y come first, and by default each is the first column that is not yet taken.
        spare = (k for k in self._default_columns(x is None) if k not in given.values())
        chosen = {role: given[role] if role in given else next(spare, 1) for role in "xy"} | given
        # Other columns may run on for longer than the chosen ones.
        count = len(self.rows)
        while count > 1 and not any(self.rows[count - 1][k] for k in chosen.values()):
            count -= 1
        xs, ys, *errors = (self._numbers(role, chosen, count) for role in chosen)
        x_label, y_label = (self.headers[chosen[role]] or role for role in "xy")
        return Pairs(xs, ys, errors[0] if errors else None, x_label, y_label)

    def _default_columns(self, for_x: bool) -> range:
        heading, *others = self.headers
        usable = self.number_columns()
        if self.numbered:
            return range(0 not in usable, len(self.headers))
        unnamed = not heading and all(others) and len(usable) > 2
        if for_x and unnamed and all(row[0].isdecimal() for row in self.rows):
            raise DataError(
                "The first column has no heading, so it could hold x or just number the rows. "
                f"Choose x= and y= from: {self._listed(usable)}."
            )
        return range(len(self.headers))

    def _position(self, choice: int | str) -> int:
        if isinstance(choice, Integral) and -len(self.headers) <= int(choice) < len(self.headers):
            return int(choice) % len(self.headers)
        name = str(choice).strip()
        for simplify in (str, str.casefold, _bare_name):
            found = [k for k, h in enumerate(self.headers) if h and simplify(h) == simplify(name)]
            if len(found) == 1 and isinstance(choice, str):
                return found[0]
            if found:
                break
        fault = "More than one column is called" if len(found) > 1 else "There is no column"
        every = self._listed(list(range(len(self.headers))))
        raise DataError(f"{fault} {quoted(name)}. Choose by name or position from: {every}.")

    def _numbers(self, role: str, chosen: dict[str, int], count: int) -> list[float]:
        column = chosen[role]
        cells = [row[column] for row in self.rows[:count]]
        if "date" in self.headers[column].lower() and all(map(_PACKED_DATE.fullmatch, cells)):
            raise DataError(f"{self._place(0, role)}: {quoted(cells[0])} is a date. {DATE_ADVICE}")
        numbers = []
        for index, cell in enumerate(cells):
            try:
                numbers.append(parse_number(cell))
            except DataError as error:
                cause = str(error) if cell else self._gap(role, chosen)
                raise DataError(
                    f"{self._place(index, role)}: {cause}{self._instead(column)}"
                ) from None
            if role == "σ" and numbers[-1] <= 0:
                raise DataError(f"{self._place(index, role)}: an error bar must be above zero.")
        return numbers

    def _place(self, index: int, role: str) -> str:
        return f"The {role} {'at position' if self.across else 'on line'} {self.lines[index]}"

    def _gap(self, role: str, chosen: dict[str, int]) -> str:
        counts = {name: sum(bool(row[k]) for row in self.rows) for name, k in chosen.items()}
        tally = " and ".join(f"{count} {name} values" for name, count in counts.items())
        return f"it is missing. There are {tally}. Fill in the {role}, or remove that pair."

    def _instead(self, column: int) -> str:
        usable = self.number_columns()
        if column in usable or len(usable) < 2:
            return ""
        return f" Choose x= and y= from the columns that hold numbers: {self._listed(usable)}."

    def _listed(self, columns: list[int]) -> str:
        names = (
            f"{k} {quoted(self.headers[k])}" if self.headers[k] else str(k) for k in columns[:20]
        )
        return ", ".join(names)


def read_pairs(
    source: Source,
    x: Column = None,
    y: Column = None,
    *,
    sigma: Column = None,
    decimal: str | None = None,
) -> Pairs:
    """Two columns from a file (CSV, TSV, xlsx, ods), its bytes, or pasted text.

    Choose columns by name, or by position counting from 0. By default x and y are columns 0 and 1,
    or 1 and 2 if the first only numbers the rows. `decimal` is "," or ".", and is needed only when
    nothing in the table shows whether 1,250 means 1.25 or 1250.
    """
    if isinstance(source, str) and "\n" not in source:
        if re.match(r"https?://", source):
            raise DataError("That is a web address. Download the file, then give its name.")
        if _FILE_NAME.fullmatch(source) or os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
            source = Path(source)
    return read_table(source, decimal=decimal).pairs(x, y, sigma)


def read_table(source: Source, *, decimal: str | None = None) -> Table:
    """The table in a file or in pasted text, bad cells and all. A str is text, never a path."""
    if decimal not in (None, ",", "."):
        raise DataError(f'decimal must be "," or ".", but it is {quoted(decimal)}.')
    loaded = load(source)
    if isinstance(loaded, str):
        rows, separator = split_numbers(loaded, decimal)
    else:
        rows, separator = _sheet_with_numbers(loaded), "\t"
    layout = find_table(rows, separator)
    if len(layout.body) > MAX_ROWS:
        raise too_many_rows()
    columns = [list(column) for column in zip(*(row.cells for row in layout.body), strict=True)]
    headers = [lift_unit(*named) for named in zip(layout.headers, columns, strict=True)]
    _rewrite_numbers(columns, layout, decimal, point_is_usual=separator != ";")
    notes = [
        f"Line {row.line}, {quoted(' '.join(row.cells).strip())}, is not data and was left out."
        for row in layout.left_out
        if any(map(is_number, row.cells))
    ]
    cells = [list(row) for row in zip(*columns, strict=True)]
    lines = [row.line for row in layout.body]
    return Table(headers, cells, lines, layout.across, layout.numbered, notes)


def _sheet_with_numbers(sheets: Iterator[list[Row]]) -> list[Row]:
    """The first sheet that has pairs of numbers, passing over a cover sheet."""
    first: list[Row] = []
    for rows in sheets:
        if sum(sum(map(is_number, row.cells)) > 1 for row in rows[:200]) > 1:
            return rows
        first = first or rows
    return first


def _bare_name(header: str) -> str:
    return re.sub(r"\s*[(\[].*", "", header).casefold()


def lift_unit(header: str, cells: list[str]) -> str:
    """Move a unit that every value in the column carries up into the heading."""
    units = set()
    for cell in filter(None, cells):
        if is_number(cell) and cell != "0":
            return header
        if split := split_unit(cell):
            units.add(split[1])
    if len(units) != 1 or 2 * sum(bool(split_unit(c)) for c in cells) <= sum(map(bool, cells)):
        return header
    cells[:] = [(split_unit(cell) or [cell])[0] for cell in cells]
    unit = f"({units.pop()})"
    return header if unit in header else f"{header} {unit}".strip()


def _rewrite_numbers(
    columns: list[list[str]], layout: Layout, decimal: str | None, point_is_usual: bool
) -> None:
    """Put each number in plain form. The rest of its column settles 1,250, or else the table."""
    marks: list[set[str]] = [set() for _ in columns]
    doubtful = []
    for cells, seen in zip(columns, marks, strict=True):
        for index, cell in enumerate(cells):
            point, comma = (str(cell),) * 2 if isinstance(cell, StoredNumber) else readings(cell)
            if point and comma and point != comma:
                doubtful.append((cells, index, seen, point, comma))
            elif plain := point or comma:
                cells[index] = plain
                seen.update("" if point == comma else "." if point else ",")
    everywhere = set().union(*marks)
    for cells, index, seen, point, comma in doubtful:
        cell = cells[index]
        evidence = {decimal} if decimal else seen or everywhere
        if len(evidence) != 1 and "." in cell and point_is_usual:
            evidence = {"."}
        if len(evidence) != 1:
            raise AmbiguousComma(
                f"{'At position' if layout.across else 'On line'} {layout.body[index].line}, "
                f"{two_meanings(cell)}, and nothing else in the table decides. Choose the decimal "
                f'mark: decimal="," reads it as {float(comma):g}, '
                f'and decimal="." as {float(point):g}.'
            )
        cells[index] = point if evidence == {"."} else comma
