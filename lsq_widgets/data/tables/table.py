"""Reading a table of measurements, as students really save, paste or type it."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Unpack

from lsq_widgets.data.errors import DataError, DataWarning, listed, quoted
from lsq_widgets.data.pairs import Pairs

from .blocks import blocks_in
from .choosing import Columns, Wanted
from .columns import Column, Fault, read_columns
from .decimals import rewrite_numbers
from .kinds import SAMPLE_ROWS, counts_up
from .layout import Layout, find_table
from .questions import Answers, Question, checked
from .rows import MAX_ROWS, Row, too_many_rows
from .sources import Source, content_of, load
from .splitting import split_numbers
from .summaries import find_summaries

_FILE_NAME = re.compile(r"[^\n]{1,1000}\.[a-z][a-z0-9]{1,6}", re.IGNORECASE)
# How the data table's download heads its chosen columns.
_MARKED = re.compile(r"([xyσ]):(?: (.*))?")
_MOST_NOTES = 4


@dataclass(frozen=True)
class Table:
    """Rectangular rows of text. Numbers are in plain form; any other cell is as it was written."""

    columns: Columns = field(repr=False)
    lines: list[int] = field(repr=False)  # of each row in the source, or its place along a row
    heading_line: int  # the last line of headings, or 0
    across: bool
    notes: list[str]  # on rows of figures that were left out
    sheet: str | None
    other_sheets: list[str]  # that hold pairs too
    answers: Answers = field(repr=False)

    @property
    def headers(self) -> list[str]:
        return self.columns.headers

    @property
    def rows(self) -> list[list[str]]:
        return self.columns.rows

    def number_columns(self) -> list[int]:
        """The columns that hold numbers or dates, past one that only numbers the rows."""
        return self.columns.measured

    def pairs(self, x: Wanted = None, y: Wanted = None, sigma: Wanted = None) -> Pairs:
        """The chosen columns as numbers, with a `DataWarning` if anything was left out."""
        chosen = self.columns.choose(x, y, sigma)
        columns = {
            part: Column(self.headers[k], [row[k] for row in self.rows])
            for part, k in chosen.items()
        }
        if self.across:
            _refuse_uneven(columns)
        entries = read_columns(columns, self.answers)
        for fault in entries.faults:
            if fault.cause:
                raise self._refusal(fault, chosen[fault.part])
        if not entries.rows:
            raise DataError(f"No row has all its values, where {self.columns.described(chosen)}.")
        skipped = sorted({self.lines[fault.row] for fault in entries.faults})
        cautions = [*self.notes, *self._on_skipped(skipped), *entries.pairs.notes]
        read = [f"The sheet is {quoted(self.sheet)}."] if self.sheet else []
        if len(self.columns.numeric) > len(chosen):
            read.append(f"Of the columns, {self.columns.described(chosen)}.")
        if self.other_sheets:
            others = listed(list(map(quoted, self.other_sheets)))
            cautions.append(f"For the numbers on {others}, add sheet= and that name.")
        if cautions:
            # With no registry, running the cell again says it again.
            line = (skipped or self.lines)[0]
            warnings.warn_explicit(" ".join(read + cautions), DataWarning, "<your table>", line)
        pairs = entries.pairs
        labels = (pairs.x_label, pairs.y_label)
        return Pairs(pairs.x, pairs.y, pairs.sigma, *labels, skipped=skipped, notes=read + cautions)

    def _on_skipped(self, skipped: list[int]) -> list[str]:
        place = "Position" if self.across else "Line"
        subject = (
            f"{place}s {listed(skipped)} were" if skipped[1:] else f"{place} {listed(skipped)} was"
        )
        return [f"{subject} left out for a missing value."] if skipped else []

    def _refusal(self, fault: Fault, column: int) -> DataError:
        place = f"{'at position' if self.across else 'on line'} {self.lines[fault.row]}"
        usable, instead = self.number_columns(), ""
        if column not in usable and len(usable) > 1:
            options = self.columns.listing(usable)
            instead = f" Choose x= and y= from the columns that hold numbers: {options}."
        return DataError(f"The {fault.part} {place}: {fault.cause}{instead}")


def read_pairs(
    source: Source,
    x: Wanted = None,
    y: Wanted = None,
    *,
    sigma: Wanted = None,
    **answers: Unpack[Answers],
) -> Pairs:
    """Two columns from a file (CSV, TSV, xlsx, ods), its bytes, or pasted text.

    Choose columns by name, or by position counting from 0. By default x and y are the first two
    columns of numbers. Rows with a missing value are left out, and listed in `.skipped`.
    `sheet` chooses a workbook's sheet. If the table can be read in two ways, the `DataError`
    gives the option to add, such as `decimal=","` or `dates="dmy"`.
    """
    if isinstance(source, str) and "\n" not in source:
        if re.match(r"https?://", source):
            raise DataError("That is a web address. Download the file, then give its name.")
        if _FILE_NAME.fullmatch(source) or os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
            source = Path(source)
    names = [name for name in (x, y) if isinstance(name, str)]
    return _table_with(names, content_of(source), answers).pairs(x, y, sigma)


def _table_with(names: list[str], content: str | bytes, answers: Answers) -> Table:
    """Columns that are asked for by name can show which table is meant, and which way up."""
    try:
        return read_table(content, **answers)
    except Question as question:
        if not names or not question.choices[0].answers.keys() & {"table", "across"}:
            raise
        tables = []
        for _, more in question.choices:
            with suppress(DataError):
                table = _table_with(names, content, checked({**answers, **more}))
                if all(table.columns.position(name) >= 0 for name in names):
                    tables.append(table)
        if len(tables) != 1:
            raise
        return tables[0]


def read_table(source: Source, **answers: Unpack[Answers]) -> Table:
    """The table in a file or in pasted text, bad cells and all. A str is text, never a path."""
    checked(answers)
    loaded = load(source)
    sheet, separator = None, "\t"
    other_sheets: list[str] = []
    if isinstance(loaded, str):
        rows, separator = split_numbers(loaded, answers)
    else:
        sheet, rows, other_sheets = _choose_sheet(loaded, answers.get("sheet"))
    layout = find_table(rows, separator, answers)
    if len(layout.body) > MAX_ROWS:
        raise too_many_rows()
    if len(layout.body) > 1 and all(row.cell(0).startswith("- ") for row in layout.body):
        raise DataError(
            "Every line begins with a dash and a space, which could be a bullet or a minus sign. "
            "Remove the bullets, or the space after each minus sign."
        )
    headers, marked = _squared_off(layout)
    place = "Position" if layout.across else "Line"
    summaries: dict[int, str] = {}
    # The data table's own download is read as the table itself read those cells.
    if not marked or answers.get("decimal"):
        rewrite_numbers(layout.body, place, answers.get("decimal"), point_is_usual=separator != ";")
    if not marked:
        summaries = find_summaries(layout.body, place, answers.get("summaries"))
    notes = [f"{row.named()} is not data and was left out." for row in layout.left_out]
    if len(notes) > _MOST_NOTES:
        lines = listed([row.line for row in layout.left_out])
        notes = [f"Lines {lines} stand outside the table and were left out."]
    notes += [
        f"{layout.body[k].named(place)} {why} and was left out." for k, why in summaries.items()
    ]
    body = [row for index, row in enumerate(layout.body) if index not in summaries]
    other_names = [row.cells for row in layout.headings.rows]
    columns = Columns(headers, [row.cells for row in body], other_names, marked)
    heading_line = max((row.line for row in layout.headings.rows), default=0)
    lines_kept = [row.line for row in body]
    return Table(
        columns, lines_kept, heading_line, layout.across, notes, sheet, other_sheets, answers
    )


def _squared_off(layout: Layout) -> tuple[list[str], dict[str, int]]:
    """Give every row one width. Returns the headings, and the parts that they were marked with."""
    names = [" ".join(name.split()) for name in layout.headings.names]
    width = max(len(row.cells) for row in layout.body)
    top = Row(0, names)
    while width > 1 and not any(row.cell(width - 1) for row in chain([top], layout.body)):
        width -= 1
    for cells in (names, *(row.cells for row in layout.body)):
        if len(cells) != width:
            cells[:] = (cells + [""] * width)[:width]
    if width > 2 and not names[0] and _is_numbered_list(layout.body):
        names[0] = "#"
    marks = {k: match for k, name in enumerate(names) if (match := _MARKED.fullmatch(name))}
    marked = {match[1]: k for k, match in marks.items()}
    if len(marked) < len(marks) or not marked.keys() >= {"x", "y"}:
        return names, {}
    return [marks[k][2] or "" if k in marks else name for k, name in enumerate(names)], marked


def _is_numbered_list(body: list[Row]) -> bool:
    """Whether the rows begin 1. 2. 3., and not because every number ends in a point."""
    marked = all(row.cells[0].endswith((".", ")")) and row.cells[-1][-1:] != "." for row in body)
    return marked and counts_up([row.cells[0][:-1] for row in body])


def _choose_sheet(
    sheets: Iterator[tuple[str, list[Row]]], wanted: str | int | None
) -> tuple[str, list[Row], list[str]]:
    """The sheet asked for or the first with pairs of numbers, and the others that have them."""
    every = dict(sheets) or {"": []}
    names = list(every)
    with_pairs = [
        name
        for name, rows in every.items()
        if any(block.has_pairs for block in blocks_in(rows[:SAMPLE_ROWS]))
    ]
    if wanted is None:
        name = (with_pairs or [name for name in names if every[name]] or names)[0]
        return name, every[name], with_pairs[1:]
    by_key = {key: name for k, name in enumerate(names) for key in (k, name.casefold())}
    if chosen := by_key.get(wanted.casefold() if isinstance(wanted, str) else wanted):
        return chosen, every[chosen], []
    choices = listed(list(map(quoted, names)), 20)
    raise DataError(f"There is no sheet {quoted(wanted)}. Choose from {choices}.")


def _refuse_uneven(columns: dict[str, Column]) -> None:
    """In a list, nothing shows which value was left out."""
    lengths = {
        part: max((place for place, cell in enumerate(cells, 1) if cell), default=0)
        for part, (_, cells) in columns.items()
    }
    if len(set(lengths.values())) > 1:
        tally = listed([f"{length} {part} values" for part, length in lengths.items()])
        raise DataError(f"There are {tally}. Look for a value that was left out or typed twice.")
