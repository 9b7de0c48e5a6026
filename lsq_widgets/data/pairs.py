"""Paired measurements, checked once so that every fit can trust them."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import DataError, quoted

Floats = NDArray[np.float64]
Numbers = Iterable[Any]

DATE_ADVICE = "Use a plain number instead, such as the days or seconds since the first reading."
_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Pairs:
    """Finite x and y values of one length, with error bars if known, as read-only arrays."""

    x: Floats
    y: Floats
    sigma: Floats | None
    x_label: str
    y_label: str
    skipped: list[int]
    """The lines of the table that were left out for a missing value."""
    notes: list[str]
    """What was read from the table, and what was left out and why."""
    pandas_index: Any
    """The index of the pandas columns that these came from, if any. A later σ must share it."""

    def __init__(
        self,
        x: Numbers,
        y: Numbers,
        sigma: Numbers | float | None = None,
        x_label: str = "x",
        y_label: str = "y",
    ) -> None:
        xs, ys = as_numbers(x, "x"), as_numbers(y, "y")
        index = check_paired(x=x, y=y, sigma=sigma)
        if len(xs) != len(ys):
            raise DataError(
                f"There are {len(xs)} x values and {len(ys)} y values. Every x needs its own y: "
                "look for a value that was left out or typed twice."
            )
        errors = None if sigma is None else error_bars(sigma, len(ys))
        vars(self).update(x=xs, y=ys, sigma=errors, x_label=str(x_label), y_label=str(y_label))
        vars(self).update(pandas_index=index, skipped=[], notes=[])  # the reader fills the lists

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        columns = [(self.x_label, self.x), (self.y_label, self.y), ("σ", self.sigma)]
        lines = [f"{label}: {_listed(values)}" for label, values in columns if values is not None]
        return "\n".join([f"{len(self)} pairs", *lines, *self.notes])


def check_paired(**given: Any) -> Any:
    """Refuse the faults that are lost when the values become plain arrays.

    Call it with a function's data as the user gave them, as in `check_paired(x=x, y=y)`.
    Each may be None, a number, a column, a table, a list or dict of columns, or a `Pairs`.
    Returns the pandas index that they share, or None.
    """
    first_name, first_index = "", None
    for name, values in given.items():
        parts: Iterable[tuple[Any, Any]] = [(None, values)]
        if isinstance(values, list | tuple | Mapping):
            parts = values.items() if isinstance(values, Mapping) else enumerate(values)
        for key, part in parts:
            if np.ma.is_masked(part):
                raise DataError(
                    f"{name} has a masked value, which counts as missing. Put in the right "
                    "value, or remove that row from all of the data."
                )
            # Only a pandas Series or DataFrame has `iloc`.
            index = part.index if hasattr(part, "iloc") else getattr(part, "pandas_index", None)
            if index is None:
                continue
            column = name if key is None else f"{name}[{key!r}]"
            if first_index is None:
                first_name, first_index = column, index
            elif not index.equals(first_index):
                raise DataError(
                    f"{first_name} and {column} are pandas columns with different indexes, so "
                    "their rows do not match. Drop or sort the rows of the whole table first, as "
                    'in df = df.dropna(subset=["x", "y"]). To pair the values by position, add '
                    ".to_numpy() to each."
                )
    return first_index


def as_numbers(values: Numbers, name: str) -> Floats:
    """A read-only copy of a list, array or pandas column, every entry a finite number."""
    cells = _as_column(values, name)
    if cells.dtype.kind in "biuf":
        numbers = cells.astype(float)
    else:
        numbers = np.array([_as_number(cell, name, row) for row, cell in enumerate(cells, 1)])
    for index in np.flatnonzero(~np.isfinite(numbers))[:1]:
        fault = "missing (NaN)" if np.isnan(numbers[index]) else "infinite"
        raise DataError(
            f"{name} in row {index + 1} is {fault}. Put in the right value, or remove that pair."
        )
    _refuse_blurred(cells, numbers, name)
    return read_only(numbers)


def read_only(values: Floats) -> Floats:
    values.setflags(write=False)
    return values


def is_single(value: object) -> bool:
    """Whether this is one value and not a collection of them."""
    return not np.iterable(value)


def _as_column(values: Numbers, name: str) -> NDArray[Any]:
    if is_single(values) or isinstance(values, str | bytes | set | frozenset | Mapping):
        raise DataError(
            f"{name} must be a list of numbers, such as [1, 2, 3], but it is {quoted(values)}."
        )
    entries = values if hasattr(values, "__array__") else list(values)
    check_paired(**{name: entries})  # for masked values
    try:
        cells = np.asarray(entries)
    except ValueError:  # lists of different lengths inside the list
        cells = np.asarray(entries, dtype=object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        return cells[:, 0]
    if cells.ndim != 1:
        raise DataError(
            f"{name} is a table, with {cells.shape[1]} numbers in each row. "
            "Give one column as x and another as y."
        )
    return cells


def _as_number(cell: Any, name: str, row: int) -> float:
    where = f"{name} in row {row}"
    if isinstance(cell, _TIMES):
        raise DataError(f"{where} is a date or time, {quoted(cell)}. {DATE_ADVICE}")
    if cell is None or repr(cell) == "<NA>":
        return np.nan
    try:
        if isinstance(cell, complex) and cell.imag:
            raise TypeError
        return float(cell.real if isinstance(cell, complex) else cell)
    except OverflowError:
        raise DataError(f"{where} is too large to compute with. Use a larger unit.") from None
    except (TypeError, ValueError):
        raise DataError(f"{where} is {quoted(cell)}, which is not a number.") from None


def _refuse_blurred(cells: NDArray[Any], numbers: Floats, name: str) -> None:
    """Whole numbers past 2⁵³, such as times in nanoseconds, are rounded when they become floats."""
    if np.abs(numbers).max(initial=0) < 2**53 or not all(isinstance(c, Integral) for c in cells):
        return
    whole = list(map(int, cells))
    blur = max(abs(exact - int(near)) for exact, near in zip(whole, numbers, strict=True))
    if 0 < max(whole) - min(whole) < blur * 10**6:
        raise DataError(
            f"The {name} values differ only in their last few figures, and the computer keeps "
            f"just the first 16. Subtract the first {name}, {whole[0]}, from every {name}."
        )


def error_bars(
    sigma: Any, count: int, name: str = "σ (sigma)", *, zero_allowed: bool = False
) -> Floats:
    """One error bar for each of `count` points, from a list or from a single number."""
    errors = as_numbers([sigma] * count if is_single(sigma) else sigma, name)
    if len(errors) != count:
        raise DataError(
            f"There are {count} points, but {name} holds {len(errors)}. "
            "Give one for each point, or a single number for them all."
        )
    for index in np.flatnonzero(errors < 0 if zero_allowed else errors <= 0)[:1]:
        if zero_allowed:
            raise DataError(f"{name} in row {index + 1} is negative. Use 0 for an x that is exact.")
        raise DataError(
            f"{name} in row {index + 1} is {errors[index]:g}, but an error bar must be "
            "greater than zero. No measurement is exact: give its real uncertainty."
        )
    return errors


def _listed(values: Floats) -> str:
    shown = [f"{value:.12g}" for value in values[:12]]
    return ", ".join(shown if len(values) <= 12 else [*shown[:10], "…", f"{values[-1]:.12g}"])
