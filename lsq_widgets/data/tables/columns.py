"""From the text in the chosen columns to pairs, with what is wrong in each cell that gives none.

`read_pairs` and the data table both read their cells here.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from lsq_widgets.data.errors import DataError, quoted
from lsq_widgets.data.numerals import (
    is_date,
    is_number,
    parse_number,
    split_unit,
    without_plus_or_minus,
)
from lsq_widgets.data.pairs import Pairs

from .kinds import SAMPLE_ROWS, is_missing
from .labels import is_unit, power_between, split_label, unit_named_in, with_unit
from .questions import Answers
from .times import are_packed_dates, elapsed

Value = float | DataError | None
"""A cell's number, or what is wrong with it, or None if it is missing."""


class Column(NamedTuple):
    heading: str
    cells: list[str]


class Fault(NamedTuple):
    row: int
    part: str
    cause: str | None
    """None if the value is only missing."""


@dataclass(frozen=True)
class Entries:
    pairs: Pairs
    rows: list[int]
    """The row, counted from 0, of each pair."""
    faults: list[Fault]


def read_columns(columns: dict[str, Column], answers: Answers) -> Entries:
    """`columns` has "x", "y" and perhaps "σ". Rows with a fault give no pair."""
    count = len(columns["x"].cells)
    complete = [True] * count
    for _, cells in columns.values():
        complete = [ok and not is_missing(cell) for ok, cell in zip(complete, cells, strict=True)]
    notes: list[str] = []
    x_label, xs = _measurements("x", columns["x"], complete, answers)
    y_label, ys = _measurements("y", columns["y"], complete, answers)
    values = {"x": xs, "y": ys}
    if "σ" in columns:
        values["σ"] = _error_bars(columns["σ"], ys, unit_named_in(y_label), notes)
    faults = sorted(
        (
            Fault(row, part, None if value is None else str(value))
            for part, column in values.items()
            for row, value in enumerate(column)
            if not isinstance(value, float)
        ),
        key=lambda fault: fault.row,
    )
    spoilt = {fault.row for fault in faults}
    rows = [row for row in range(count) if row not in spoilt]
    x, y, *sigma = (np.array([column[row] for row in rows], float) for column in values.values())
    return Entries(
        Pairs(x, y, sigma[0] if sigma else None, x_label, y_label, notes=notes), rows, faults
    )


def _number(cell: str) -> Value:
    try:
        return None if is_missing(cell) else parse_number(cell)
    except DataError as error:
        return error


def _measurements(
    part: str, column: Column, complete: list[bool], answers: Answers
) -> tuple[str, list[Value]]:
    heading, cells = column.heading or part, column.cells
    filled = [cell for cell in cells if not is_missing(cell)]
    some = filled[:SAMPLE_ROWS]
    if 2 * sum(map(is_date, some)) <= len(some) and not are_packed_dates(
        filled, answers.get("dates")
    ):
        unit, cells = _without_common_unit(cells)
        return with_unit(heading, unit), list(map(_number, cells))
    # The first time is that of the first row which can be used.
    start = complete.index(True) if any(complete) else 0
    rows = [row for row in range(start, len(cells)) if not is_missing(cells[row])]
    times = elapsed([cells[row] for row in rows], answers, measured=part == "y")
    values: list[Value] = [None if is_missing(cell) else 0.0 for cell in cells]
    for row, value in zip(rows, times.values, strict=True):
        fault = "is not a whole date or time, with its year, written like the others."
        values[row] = DataError(f"{quoted(cells[row])} {fault}") if value is None else float(value)
    return with_unit(split_label(heading).name, times.unit), values


def _without_common_unit(cells: list[str]) -> tuple[str, list[str]]:
    """The unit that every value in the column carries, if there is one, and the bare values."""
    filled = [cell for cell in cells if not is_missing(cell)]
    if any(is_number(cell) and cell != "0" for cell in filled):
        return "", cells
    units = [split[1] for split in map(split_unit, filled) if split]
    if len(set(units)) != 1 or 2 * len(units) <= len(filled):
        return "", cells
    return units[0], [(split_unit(cell) or [cell])[0] for cell in cells]


def _error_bars(column: Column, ys: list[Value], y_unit: str, notes: list[str]) -> list[Value]:
    heading_unit = unit_named_in(column.heading)
    if heading_unit == y_unit or not is_unit(heading_unit):
        heading_unit = ""
    bars: list[Value] = []
    units = set()
    for cell, y in zip(column.cells, ys, strict=True):
        text = without_plus_or_minus(cell)
        figures, unit = (not is_number(text) and split_unit(text)) or (text, heading_unit)
        try:
            bars.append(None if is_missing(cell) else _error_bar(figures, unit, y, y_unit))
            units.add(unit)
        except DataError as error:
            bars.append(error)
    for unit in sorted(units - {"", y_unit}):
        changed = "is a percentage of each y" if unit == "%" else f"was changed to {y_unit}"
        notes.append(f"σ in {unit} {changed}.")
    return bars


def _error_bar(figures: str, unit: str, y: Value, y_unit: str) -> float:
    size = parse_number(figures)
    if size <= 0:
        raise DataError(f"{quoted(figures)} cannot be σ: an error bar must be above zero.")
    if unit == "%":
        if y_unit == "%":
            raise DataError("y is itself in %, so this has two meanings. Give σ as a bare number.")
        if y == 0:
            raise DataError("A percentage of y = 0 is no error bar. Give this σ as a number.")
        return abs(y) * size / 100 if isinstance(y, float) else size
    power = power_between(unit, y_unit) if unit else 0
    if power is None:
        whose = f"y is in {y_unit}" if y_unit else "the name of y gives no unit"
        raise DataError(f"σ is in {unit}, but {whose}. Give σ as a bare number, in the unit of y.")
    return float(Decimal(repr(size)).scaleb(power)) if power else size
