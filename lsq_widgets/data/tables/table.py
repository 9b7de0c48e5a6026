"""Reading a table of measurements, as students really save, paste or type it."""

import os
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ..errors import DataError, DataWarning, listed, quoted
from ..pairs import Pairs
from .ambiguity import Answers, checked
from .blocks import blocks_in
from .choosing import HeadedColumns, Wanted
from .columns import read_columns
from .decimals import DecimalDoubt, rewrite_numbers
from .downloads import marked_columns, read_download
from .kinds import SAMPLE_ROWS, counts_up
from .layout import find_table
from .rows import MAX_ROWS, Row, check_row_count
from .sources import Source, load
from .splitting import split_numbers
from .summaries import mark_summaries

_FILE_NAME = re.compile(r"[^\n]{1,1000}\.[a-z][a-z0-9]{1,6}", re.IGNORECASE)
_MOST_NOTES = 4


@dataclass(frozen=True, repr=False)
class Table(HeadedColumns):
    """Rectangular rows of text. Numbers are in plain form; any other cell is as it was written."""

    notes: list[str]  # on rows of figures that were left out
    sheet: str | None
    other_sheets: list[str]  # that hold pairs too
    answers: Answers
    decimal_doubts: dict[int, DecimalDoubt]
    curve: str  # that a DataTable's download names

    @property
    def is_across(self) -> bool:
        return self.body[0].counted_as == "Position"

    def check_decimal_marks(self, columns: Collection[int]) -> None:
        """Ask about a number such as 1,250, if it is in one of the columns that are to be read."""
        for column, doubt in self.decimal_doubts.items():
            if column in columns and doubt.settled_by.isdisjoint(columns):
                raise doubt.question

    def pairs(self, x: Wanted = None, y: Wanted = None, sigma: Wanted = None) -> Pairs:
        """The chosen columns as numbers, with a `DataWarning` if anything was left out."""
        chosen = self.choose(x, y, sigma)
        self.check_decimal_marks(chosen.values())
        if self.is_across:
            self._refuse_uneven(chosen)
        rows = [row for row in self.body if not row.left_out]
        pairs, faults, _ = read_columns(self.headers, rows, chosen, self.answers)
        for row, part, cause in faults:
            if cause:
                raise DataError(
                    f"The {part} {row.where()}: {cause}{self._instead_of(chosen[part])}"
                )
        if not pairs:
            raise DataError(f"No row has all its values, where {self.described(chosen)}.")
        cautions = [*self.notes, *pairs.notes]
        read = [f"The sheet is {quoted(self.sheet)}."] if self.sheet else []
        if len(self.numeric) > len(chosen):
            read.append(f"Of the columns, {self.described(chosen)}.")
        if self.other_sheets:
            others = listed(list(map(quoted, self.other_sheets)))
            cautions.append(f"For the numbers on {others}, add sheet= and that name.")
        pairs.notes[:] = read + cautions
        if cautions:
            warn_of(pairs)
        return pairs

    def _instead_of(self, column: int) -> str:
        usable = self.number_columns()
        if column in usable or len(usable) < 2:
            return ""
        return f" Choose x= and y= from the columns that hold numbers: {self.listing(usable)}."

    def _refuse_uneven(self, chosen: dict[str, int]) -> None:
        """In a list, nothing shows which value was left out."""
        lengths = {
            part: max((place for place, row in enumerate(self.rows, 1) if row[k]), default=0)
            for part, k in chosen.items()
        }
        if len(set(lengths.values())) > 1:
            tally = listed([f"{length} {part} values" for part, length in lengths.items()])
            raise DataError(
                f"There are {tally}. Look for a value that was left out or typed twice."
            )


def warn_of(pairs: Pairs) -> None:
    # With no registry, running the cell again says it again.
    warnings.warn_explicit(" ".join(pairs.notes), DataWarning, "<your table>", 1)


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
    return read_table(source, **answers).pairs(x, y, sigma)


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
    outside: list[Row] = []
    marked_row = next((row for row in rows[:SAMPLE_ROWS] if marked_columns(row.cells)), None)
    if marked_row:
        names, body, marked, settings = read_download(marked_row, rows)
        headings, curve = [marked_row, Row(marked_row.line, names)], settings.pop("curve", "line")
        answers = checked({**settings, **answers, "summaries": False})
    else:
        headings, body, outside = find_table(rows, separator, answers)
        marked, curve = {}, ""
    check_row_count(len(body), MAX_ROWS)
    if len(body) > 1 and all(row.cell(0).startswith("- ") for row in body):
        raise DataError(
            "Every line begins with a dash and a space, which could be a bullet or a minus sign. "
            "Remove the bullets, or the space after each minus sign."
        )
    headers = _squared_off(headings[-1].cells, body, keep=max(marked.values(), default=0) + 1)
    doubts = {}
    # The data table's own download is read as the table itself read those cells.
    if not marked or answers.get("decimal"):
        doubts = rewrite_numbers(body, answers.get("decimal"), point_is_usual=separator != ";")
    body = mark_summaries(body, answers.get("summaries"))
    notes = [f"{row.named()} is not data and was left out." for row in outside]
    if len(notes) > _MOST_NOTES:
        lines = listed([row.line for row in outside])
        notes = [f"Lines {lines} stand outside the table and were left out."]
    notes += [f"{row.named()} {row.left_out} and was left out." for row in body if row.left_out]
    return Table(
        headers, headings, body, marked, notes, sheet, other_sheets, answers, doubts, curve
    )


def _squared_off(names: list[str], body: list[Row], keep: int) -> list[str]:
    """Give every row one width, with no empty columns after the first `keep`. Returns the names."""
    names = [" ".join(name.split()) for name in names]
    width = max(keep, *(len(row.cells) for row in body))
    every = [Row(0, names), *body]
    while width > keep and not any(row.cell(width - 1) for row in every):
        width -= 1
    for row in every:
        row.cells[:] = (row.cells + [""] * width)[:width]
    if width > 2 and not names[0] and _is_numbered_list(body):
        names[0] = "#"
    return names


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
        if any(block.has_pairs() for block in blocks_in(rows[:SAMPLE_ROWS]))
    ]
    if wanted is None:
        name = (with_pairs or [name for name in names if every[name]] or names)[0]
        return name, every[name], with_pairs[1:]
    for position, name in enumerate(names):
        if wanted == position or isinstance(wanted, str) and wanted.casefold() == name.casefold():
            return name, every[name], []
    choices = listed(list(map(quoted, names)), 20)
    raise DataError(f"There is no sheet {quoted(wanted)}. Choose from {choices}.")
