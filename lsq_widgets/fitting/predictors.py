"""Tables of several predictors, however a student holds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import (
    DataError,
    Floats,
    Numbers,
    Pairs,
    as_numbers,
    check_paired,
    is_single,
    quoted,
    read_only,
)


@dataclass(frozen=True)
class Predictors:
    """The layout of the table that was fitted, by which new points are read."""

    count: int
    headings: tuple[Any, ...]  # empty if it had none
    listed_by_column: bool  # as in [x1, x2], and not a row for each point

    def rows(self, x: Any) -> tuple[Floats, bool]:
        """A row for each new point, and whether just one point was given."""
        check_paired(x=x)
        given = _headings(x)
        if self.headings and given:
            for heading in self.headings:
                if heading not in given:
                    raise DataError(f"The fit needs a value of {quoted(heading)}, but has none.")
            cells = _cells([x[heading] for heading in self.headings]).T
        else:
            cells = _cells(x)
            if self.listed_by_column and not given:
                cells = cells.T
            if cells.shape[-1:] != (self.count,):  # it may be laid out the other way
                cells = cells.T
        if cells.ndim not in (1, 2) or cells.shape[-1] != self.count:
            raise DataError(
                f"This fit has {self.count} predictors, so each point needs {self.count} values: "
                f"a list such as {list(range(1, self.count + 1))}, or a table of such rows."
            )
        return self._numbers(np.atleast_2d(cells)), cells.ndim == 1

    @property
    def names(self) -> tuple[str, ...]:
        """Each predictor's heading, or else x1, x2…"""
        given = self.headings or [None] * self.count
        return tuple(h if isinstance(h, str) else f"x{k}" for k, h in enumerate(given, 1))

    def _numbers(self, cells: Any) -> Floats:
        columns = list(map(as_numbers, cells.T.tolist(), self.names))
        return read_only(np.column_stack(columns))


def is_table(x: Any) -> bool:
    """Whether x holds several predictors, or is a dict."""
    return isinstance(x, Mapping) or (_cells(x).ndim == 2 and 1 not in np.shape(x))


def read_predictors(
    x: Any, y: Numbers, sigma: Numbers | float | None
) -> tuple[Floats, Pairs, Predictors]:
    """A row for each point; the checked y and sigma; and the layout of the table `x`.

    It is a DataFrame, a dict of columns, or a list of rows or of columns.
    """
    check_paired(x=x, y=y, sigma=sigma)
    ys = as_numbers(y, "y")
    cells, headings, points = _cells(x), _headings(x), len(ys)
    if cells.ndim == 1 and all(map(is_single, cells)):
        cells = cells[:, None]
    if cells.ndim != 2 or not cells.size:
        raise DataError(
            "x must be a table with a value of every predictor for every point, such as "
            "[x1, x2] with two lists of the same length."
        )
    by_column = not headings and cells.shape[1] == points
    cells = cells.T if by_column else cells
    if len(cells) != points:
        raise DataError(
            f"x is a table of {len(cells)} by {cells.shape[1]}, but there are {points} y values. "
            "Every y needs its own value of each predictor."
        )
    layout = Predictors(cells.shape[1], headings, by_column)
    rows = layout._numbers(cells)
    return rows, Pairs(rows[:, 0], ys, sigma), layout


def _headings(x: Any) -> tuple[Any, ...]:
    """Those of a dict, a DataFrame or one row of a DataFrame."""
    return tuple(x.keys()) if hasattr(x, "keys") else ()


def _cells(x: Any) -> Any:
    if isinstance(x, Mapping):
        return _cells(list(x.values())).T
    return np.asarray(x, dtype=object)
