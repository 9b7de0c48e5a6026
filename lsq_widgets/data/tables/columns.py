"""From the text in the chosen columns to pairs, with what is wrong in each cell that gives none.

`read_pairs` and the data table both read their cells here.
"""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..errors import DataError, listed, quoted
from ..numerals import is_date, is_number, parse_number, split_unit, without_plus_or_minus
from ..pairs import Pairs
from .ambiguity import Answers
from .kinds import MISSING, SAMPLE_ROWS
from .labels import is_unit, power_between, split_label, unit_named_in, with_unit
from .rows import Row
from .times import are_packed_dates, elapsed

Value = float | DataError | None
"""A cell's number, or what is wrong with it, or None if it is missing."""


class Fault(NamedTuple):
    row: Row
    part: str
    cause: DataError | None
    """None if the value is only missing."""


def read_columns(
    headers: list[str], rows: list[Row], chosen: dict[str, int], answers: Answers
) -> tuple[Pairs, list[Fault], list[int]]:
    """The pairs, what is wrong in the rows that give none, and the line of each pair.

    `chosen` has the columns of "x", "y" and perhaps "σ".
    """
    cells = {part: [row.cells[k] for row in rows] for part, k in chosen.items()}
    # Times count from the first row that has all its values.
    by_row = enumerate(zip(*cells.values(), strict=True))
    start = next((index for index, row in by_row if MISSING.isdisjoint(row)), 0)
    notes: list[str] = []
    x_label, xs = _measurements("x", headers[chosen["x"]], cells["x"], start, answers)
    y_label, ys = _measurements("y", headers[chosen["y"]], cells["y"], start, answers)
    values = [xs, ys]
    if "σ" in chosen:
        y_unit = unit_named_in(y_label)
        values.append(_error_bars(headers[chosen["σ"]], cells["σ"], ys, y_unit, notes))
    faults, points, lines = [], [], []
    for row, *point in zip(rows, *values, strict=True):
        parts = zip(chosen, point, strict=True)
        if found := [Fault(row, part, v) for part, v in parts if not isinstance(v, float)]:
            faults += found
        else:
            points.append(point)
            lines.append(row.line)
    x, y, *sigma = np.array(points).reshape(-1, len(chosen)).T
    pairs = Pairs(x, y, sigma[0] if sigma else None, x_label, y_label)
    if skipped := sorted({fault.row.line for fault in faults if not fault.cause}):
        noun = rows[0].counted_as
        subject = f"{noun}s {listed(skipped)} were" if skipped[1:] else f"{noun} {skipped[0]} was"
        pairs.skipped.extend(skipped)
        pairs.notes.append(f"{subject} left out for a missing value.")
    pairs.notes.extend(notes)
    return pairs, faults, lines


def _number(cell: str) -> Value:
    try:
        return None if cell in MISSING else parse_number(cell)
    except DataError as error:
        return error


def _measurements(
    part: str, heading: str, cells: list[str], start: int, answers: Answers
) -> tuple[str, list[Value]]:
    heading = heading or part
    filled = [cell for cell in cells if cell not in MISSING]
    some = filled[:SAMPLE_ROWS]
    if 2 * sum(map(is_date, some)) <= len(some) and not are_packed_dates(
        filled, answers.get("dates")
    ):
        if unit := _common_unit(filled):
            cells = [split_unit(cell)[0] for cell in cells]
        return with_unit(heading, unit), list(map(_number, cells))
    rows = [row for row in range(start, len(cells)) if cells[row] not in MISSING]
    times, unit = elapsed([cells[row] for row in rows], answers, measured=part == "y")
    values: list[Value] = [None if cell in MISSING else 0.0 for cell in cells]
    for row, value in zip(rows, times, strict=True):
        fault = "is not a whole date or time, with its year, written like the others."
        values[row] = DataError(f"{quoted(cells[row])} {fault}") if value is None else float(value)
    return with_unit(split_label(heading).name, unit), values


def _common_unit(cells: list[str]) -> str:
    """The one unit that the column's values carry, or "". A bare 0 needs none."""
    if any(is_number(cell) and cell != "0" for cell in cells):
        return ""
    units = [unit for _, unit in map(split_unit, cells) if unit]
    return units[0] if len(set(units)) == 1 and 2 * len(units) > len(cells) else ""


def _error_bars(
    heading: str, cells: list[str], ys: list[Value], y_unit: str, notes: list[str]
) -> list[Value]:
    heading_unit = unit_named_in(heading)
    if heading_unit == y_unit or not is_unit(heading_unit):
        heading_unit = ""
    bars: list[Value] = []
    units = set()
    for cell, y in zip(cells, ys, strict=True):
        figures, unit = split_unit(without_plus_or_minus(cell))
        unit = unit or heading_unit
        try:
            bars.append(None if cell in MISSING else _error_bar(figures, unit, y, y_unit))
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
    return float(Decimal(repr(size)).scaleb(power))
