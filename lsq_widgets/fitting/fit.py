"""The result of every fit, with its errors, intervals and bands."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data import (
    DataError,
    DataWarning,
    Floats,
    Numbers,
    as_numbers,
    check_paired,
    error_bars,
    is_single,
    quoted,
    read_only,
)
from .notation import in_full
from .result import Result
from .spread import Spread, coverage_factor, length, without_warnings
from .summary import Summary

if TYPE_CHECKING:
    from uncertainties import UFloat


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """A fitted curve and its data. It prints as its equation."""

    _read_back: Callable[[float], tuple[float, float]] | None = None  # y to x and the slope there

    def labelled(self, x_label: str | None = None, y_label: str | None = None) -> "Fit":
        """The same fit, with headings such as "Time (s)" for its summary and its figure."""
        return replace(
            self,
            x_label=self.x_label if x_label is None else x_label,
            y_label=self.y_label if y_label is None else y_label,
        )

    def summary(self, *, x_label: str | None = None, y_label: str | None = None) -> Summary:
        """The table for a lab report, with units from the headings."""
        return Summary(self.labelled(x_label, y_label))

    @cached_property
    @without_warnings
    def covariance(self) -> Floats:
        """The parameters' covariance matrix, in the order of `params`."""
        rows = self._errors.unit * self._errors.rows
        return read_only(rows @ rows.T)

    @without_warnings
    def interval(self, level: float = 0.95) -> tuple[tuple[float, float], ...]:
        """(low, high) for each parameter: by Student's t without `sigma`, and normal with it."""
        in_logs = np.full(len(self.params), self.linearized and self.family.log_b)
        in_logs[0] = self.linearized or bool(self._in_place_of_a)
        ends = self._ends(np.array(self.params), self.stderr, level, in_logs)
        return tuple(map(tuple, ends.T.tolist()))

    @cached_property
    def estimates(self) -> tuple["UFloat", ...]:
        """The parameters as correlated `uncertainties` numbers, so that −a/b carries its error."""
        return tuple(map(self._errors.estimate, self.params, self._errors.rows))

    @without_warnings
    def value_at(self, x: Any) -> Any:
        """ŷ as an `uncertainties` number, or an array of them for several x."""
        at, predicted, single = self._predicted(x)
        values = list(map(self._errors.estimate, predicted.tolist(), self._errors.curve(at)))
        return values[0] if single else np.array(values, dtype=object)

    @without_warnings
    def band(
        self,
        x: Any,
        level: float = 0.95,
        new_reading: bool = False,
        *,
        sigma: Numbers | float | None = None,
        sigma_x: Numbers | float | None = None,
    ) -> tuple[Any, Any]:
        """(low, high) for the true curve at x, or for one new reading there.

        `sigma` and `sigma_x` are the error bars of that reading. Each is needed only if the
        fitted points' bars differ.
        """
        check_paired(x=x, sigma=sigma, sigma_x=sigma_x)
        at, predicted, single = self._predicted(x)
        error = self._errors.unit * np.hypot.reduce(np.abs(self._errors.curve(at)), axis=1)
        if new_reading:
            error = np.hypot(error, self._reading_error(predicted, sigma))
            if self.sigma_x is not None:
                # The reading's x is in error too, which moves it off the line by b times as much.
                bars = _common_bar(self.sigma_x, "sigma_x") if sigma_x is None else sigma_x
                error = np.hypot(
                    error, self.b * error_bars(bars, len(at), "sigma_x", zero_allowed=True)
                )
            elif sigma_x is not None:
                raise DataError("This fit has no errors in x. Give sigma_x to fit_line first.")
        low, high = self._ends(predicted, error, level, self.linearized)
        return (float(low[0]), float(high[0])) if single else (low, high)

    @without_warnings
    def solve_for_x(
        self, y: float, readings: int | None = 1, *, sigma: float | None = None
    ) -> "UFloat":
        """Calibration: the x that gives y, the mean of that many new readings or exact if None.

        `sigma` is the error bar of one reading, needed only if the fitted points' bars differ.
        An x outside the data comes with a warning.
        """
        from uncertainties import ufloat

        if self._predictors or not self._read_back:
            raise DataError("With several predictors, many different points give the same y.")
        whole = isinstance(readings, Real) and readings % 1 == 0 and readings >= 1
        if not (whole or readings is None):
            raise DataError(
                "readings counts the new readings whose mean is y, so it is 1, 2, 3… or None for "
                f"an exact y, but it is {quoted(readings)}."
            )
        if not is_single(y):
            raise DataError("Give one y. For repeated readings, give their mean and their number.")
        target = as_numbers([y], "y")
        self._refuse_flat()
        x, slope = self._read_back(float(target[0]))
        if not (math.isfinite(x) and 0 < abs(slope) < math.inf):
            raise DataError(f"The curve is flat where y = {in_full(y)}, so it fixes no x.")
        found = self._errors.estimate(x, -self._errors.curve(np.array([x]))[0] / slope)
        if readings:
            error = self._reading_error(target, sigma)[0] / math.sqrt(readings)
            found += ufloat(0, 1) * float(error / slope)
        if not self.covers(x):
            message = (
                f"This x is an extrapolation: y = {in_full(y)} lies beyond the data, whose x run "
                f"{self.x_span}. Its ± assumes that the curve keeps its shape out there, which "
                "the data cannot show."
            )
            # Unlike `warn`, this says it again each time that the cell is run.
            warnings.warn_explicit(message, DataWarning, "<solve_for_x>", 1)
        return found

    @property
    def rate(self) -> "UFloat":
        """k, when an exponential abˣ is read as a·eᵏˣ."""
        if not self._rate:
            raise DataError(
                "Only an exponential has a rate, a half-life or a doubling time. "
                'Use fit_curve(x, y, "exponential").'
            )
        return self._errors.estimate(*self._rate)

    @property
    def half_life(self) -> "UFloat":
        if self.rate.nominal_value >= 0:
            raise DataError("This curve does not decay, so it has no half-life: see doubling_time.")
        return -math.log(2) / self.rate

    @property
    def doubling_time(self) -> "UFloat":
        if self.rate.nominal_value <= 0:
            raise DataError("This curve does not grow, so it has no doubling time: see half_life.")
        return math.log(2) / self.rate

    @cached_property
    def leverage(self) -> Floats:
        """For each point, how much of a change in its y the curve follows: from 0 to 1."""
        shares = np.square(self._basis).sum(axis=1)
        return read_only(np.where(shares > 1 - 1e-12, 1.0, shares))

    @cached_property
    def cooks_distance(self) -> Floats:
        """How far the fit moves when each point is left out. NaN where it needs that point."""
        misses, leverage = self._squares.weights * self._squares.misses, self.leverage
        if not self.dof:
            raise DataError("There is a parameter for every point, so none can be left out.")
        share = np.zeros(len(misses)) if self.perfect else (misses / length(misses)) ** 2
        room = np.where(leverage < 1, 1 - leverage, np.nan)
        return read_only(share * self.dof / len(self.params) * leverage / room**2)

    @property
    @without_warnings
    def _basis(self) -> Floats:
        """Orthonormal columns that span the changes which the weighted fitted values can make."""
        weights = self._squares.weights / (self.fitted if self.linearized else 1)
        return np.linalg.qr(weights[:, None] * self._squares.curve(self.x))[0]

    @property
    def _squares(self) -> Spread:
        """The spread, if this is a least squares fit."""
        if self._spread is None:
            raise DataError(
                "Errors, intervals and influence have formulas only for least squares, and this "
                "line was fitted by another criterion. Leave out `criterion` to get them."
            )
        return self._spread

    @property
    def _errors(self) -> Spread:
        """The spread, if the size of the noise is known too."""
        if math.isnan(self._squares.unit):
            raise DataError(
                "There is a parameter for every point, so no scatter is left to show the errors. "
                "Add more points, or give error bars with sigma."
            )
        return self._squares

    def _ends(self, values: Floats, errors: Any, level: float, in_logs: Any) -> Floats:
        """A row of low ends and a row of high ends, even on a logarithmic scale where `in_logs`."""
        factor = coverage_factor(level, self.dof if self._errors.sigma is None else None)
        reach = np.outer([-factor, factor], errors)
        stretched = values * np.exp(reach / values)
        return np.where(np.logical_and(in_logs, values), stretched, values + reach)

    def _reading_error(self, heights: Floats, sigma: Any) -> Floats:
        if sigma is None and self.sigma is None:
            return self._errors.unit * (heights if self.linearized else np.ones(len(heights)))
        return error_bars(
            _common_bar(self.sigma, "sigma") if sigma is None else sigma, len(heights)
        )

    def _refuse_flat(self) -> None:
        x = np.append(self.x, 0) if self.model == "origin" else self.x
        heights = self.trace(x)
        lowest, highest = self._errors.curve(x[[heights.argmin(), heights.argmax()]])
        if np.ptp(heights) <= self._errors.error(highest - lowest):
            raise DataError(
                "The fit is flat: its slope is zero, or smaller than its own standard error. So a "
                "reading of y says nothing about x. Calibrate over a wider range of x."
            )


def _common_bar(bars: Any, name: str) -> float:
    if np.ptp(bars) > 0:
        raise DataError(
            "The error bars differ from point to point, so the fit cannot know that of a new "
            f"reading. Give it, as in {name}=0.1, to the fit's band or solve_for_x."
        )
    return bars[0]
