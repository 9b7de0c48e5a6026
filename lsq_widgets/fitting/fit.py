"""The result of every fit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats, Numbers, as_numbers, is_single, read_only
from .calibration import calibrate
from .notation import Form, format_number, write_equation
from .predictors import Predictors
from .spread import Spread, coverage_factor, length, relative_weights, row_lengths

if TYPE_CHECKING:
    from uncertainties import UFloat

    from .summary import Summary


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit:
    """A fitted curve and its data. It prints as its equation.

    A figure that the data cannot give is NaN, and one that needs `sigma` is None without it.
    """

    model: str
    names: tuple[str, ...]
    params: tuple[float, ...]
    stderr: tuple[float, ...]
    x: Floats
    y: Floats
    sigma: Floats | None
    fitted: Floats
    residuals: Floats
    criterion: str | float = "squares"
    linearized: bool = False
    unique: bool = True
    sigma_x: Floats | None = None
    x_label: str = "x"
    y_label: str = "y"
    _curve: Callable[[Floats], Floats]
    _forms: Sequence[Form]
    _predictors: Predictors | None = None
    _find_spread: Callable[[], Spread] | None = None
    _read_back: Callable[[float], tuple[float, float]] | None = None  # y to x and the slope there
    # The error of a parameter's logarithm, where its interval is even on that scale.
    _log_errors: tuple[float | None, ...] = ()
    _a_is_remote: bool = False  # a is the curve's value so far away that ± says little about it
    # Exact fits know Σe² and R² better than their rounded residuals do.
    _exact_sse: float | None = None
    _exact_r_squared: float | None = None

    def __post_init__(self) -> None:
        read_only(self.fitted)
        read_only(self.residuals)

    def __repr__(self) -> str:
        return self.equation

    @cached_property
    def equation(self) -> str:
        """Such as "ŷ = 2.2 + 0.6x", with enough figures to give back the fitted values."""
        return write_equation(self._forms, self.x, self.fitted, self.residuals)

    def labelled(self, x_label: str | None = None, y_label: str | None = None) -> "Fit":
        """The same fit, with headings such as "Time (s)" for its summary and its figure."""
        return replace(self, x_label=x_label or self.x_label, y_label=y_label or self.y_label)

    def summary(self, *, x_label: str | None = None, y_label: str | None = None) -> "Summary":
        """The table for a lab report, with units from the headings."""
        from .summary import summarise

        return summarise(self.labelled(x_label, y_label))

    @property
    def a(self) -> float:
        return self._parameter("a")

    @property
    def b(self) -> float:
        return self._parameter("b")

    @property
    def c(self) -> float:
        return self._parameter("c")

    @property
    def dof(self) -> int:
        """Degrees of freedom: the number of points less the number of parameters."""
        return len(self.y) - len(self.params)

    @property
    def perfect(self) -> bool:
        """Whether the residuals are nothing but the computer's rounding."""
        size = np.ptp(self.y) or abs(self.y[0])
        return bool(np.abs(self.residuals).max() <= 1e-12 * size)

    @property
    def error_bars(self) -> Floats:
        """What each residual is measured in: σ, widened by any error in x; or 1 without σ."""
        if self.sigma is None:
            return np.ones(len(self.y))
        return self.sigma if self.sigma_x is None else np.hypot(self.sigma, self.b * self.sigma_x)

    @cached_property
    def sse(self) -> float:
        """S = Σe², never weighted."""
        return _sum_of_squares(self.residuals) if self._exact_sse is None else self._exact_sse

    @cached_property
    def r_squared(self) -> float:
        """1 − Σe²/Σ(y − ȳ)², weighted if there is a `sigma`. NaN when y does not vary."""
        if self._exact_r_squared is not None:
            return self._exact_r_squared
        if np.ptp(self.y) == 0:
            return math.nan
        weight = relative_weights(self.error_bars, len(self.y))
        offsets = self.y - self.y[0]
        deviations = offsets - np.average(offsets, weights=weight**2)
        share = length(weight * self.residuals) / length(weight * deviations)
        return 1 - share * share

    @cached_property
    def chi_squared(self) -> float | None:
        """χ² = Σ(e/σ)²."""
        return None if self.sigma is None else _sum_of_squares(self.residuals / self.error_bars)

    @cached_property
    def p_value(self) -> float | None:
        """The chance of a χ² at least this large, if the model and the error bars are right."""
        if self.chi_squared is None:
            return None
        if self.dof == 0 or self.criterion != "squares":
            return math.nan
        from scipy.special import chdtrc

        return float(chdtrc(self.dof, self.chi_squared))

    @overload
    def predict(self, x: float) -> float: ...
    @overload
    def predict(self, x: Numbers) -> Floats: ...
    def predict(self, x: Any) -> float | Floats:
        """ŷ at one x, or at each of several."""
        _, predicted, single = self._predicted(x)
        return float(predicted[0]) if single else predicted

    def trace(self, x: Numbers) -> Floats:
        """ŷ for drawing: NaN or infinity where `predict` would refuse."""
        with np.errstate(all="ignore"):
            return self._curve(self._places(x)[0])

    @cached_property
    def covariance(self) -> Floats:
        """The parameters' covariance matrix, in the order of `params`."""
        rows = self._errors.unit * self._errors.parameters
        with np.errstate(over="ignore"):
            return read_only(rows @ rows.T)

    def interval(self, level: float = 0.95) -> tuple[tuple[float, float], ...]:
        """(low, high) for each parameter: by Student's t without `sigma`, and normal with it."""
        factor, ends = self._coverage_factor(level), []
        log_errors = self._log_errors or [None] * len(self.params)
        for value, error, log_error in zip(self.params, self.stderr, log_errors, strict=True):
            if log_error is None:
                low, high = value - factor * error, value + factor * error
            elif not 0 < abs(value) < math.inf:  # too small or large for a float to hold
                low = high = math.nan
            else:
                with np.errstate(all="ignore"):
                    low, high = sorted(value * np.exp([-factor * log_error, factor * log_error]))
            ends.append((float(low), float(high)))
        return tuple(ends)

    @cached_property
    def estimates(self) -> tuple["UFloat", ...]:
        """The parameters as correlated `uncertainties` numbers, so that −a/b carries its error."""
        rows = zip(self.params, self._errors.parameters, strict=True)
        return tuple(self._errors.estimate(value, row) for value, row in rows)

    def value_at(self, x: Any) -> Any:
        """ŷ as an `uncertainties` number, or an array of them for several x."""
        at, predicted, single = self._predicted(x)
        values = list(map(self._errors.estimate, predicted.tolist(), self._shares(at)))
        return values[0] if single else np.array(values, dtype=object)

    def band(
        self,
        x: Any,
        level: float = 0.95,
        new_reading: bool = False,
        *,
        sigma: Numbers | float | None = None,
    ) -> tuple[Any, Any]:
        """(low, high) for the true curve at x, or for one new reading there.

        `sigma` is the error bar of that reading, needed only if the fitted points' bars differ.
        """
        factor = self._coverage_factor(level)
        at, predicted, single = self._predicted(x)
        error = self._errors.unit * row_lengths(self._shares(at))
        if new_reading:
            error = np.hypot(error, self._reading_error(predicted, sigma))
        with np.errstate(all="ignore"):
            if self.linearized:
                stretch = np.exp(factor * np.where(predicted > 0, error / predicted, 0))
                low, high = predicted / stretch, predicted * stretch
            else:
                low, high = predicted - factor * error, predicted + factor * error
        return (float(low[0]), float(high[0])) if single else (low, high)

    def solve_for_x(
        self, y: float, readings: int | None = 1, *, sigma: float | None = None
    ) -> "UFloat":
        """Calibration: the x that gives y, the mean of that many new readings or exact if None.

        `sigma` is the error bar of one reading, needed only if the fitted points' bars differ.
        """
        return calibrate(self, y, readings, sigma)

    @property
    def rate(self) -> "UFloat":
        """k, when an exponential abˣ is read as a·eᵏˣ."""
        if self.model != "exponential" or not self._errors.rate:
            raise DataError(
                "Only an exponential has a rate, a half-life or a doubling time. "
                'Use fit_curve(x, y, "exponential").'
            )
        return self._errors.estimate(*self._errors.rate)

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
        with np.errstate(all="ignore"):
            shares = np.square(self._spread.points()).sum(axis=1)
        return read_only(np.where(shares > 1 - 1e-12, 1.0, shares))

    @cached_property
    def cooks_distance(self) -> Floats:
        """How far the fit moves when each point is left out. NaN where it needs that point."""
        misses, leverage = self._spread.misses, self.leverage
        if not self.dof:
            raise DataError("There is a parameter for every point, so none can be left out.")
        share = np.zeros(len(misses)) if self.perfect else (misses / length(misses)) ** 2
        room = np.where(leverage < 1, 1 - leverage, np.nan)
        return read_only(share * self.dof / len(self.params) * leverage / room**2)

    @cached_property
    def _spread(self) -> Spread:
        if self._find_spread is None:
            raise DataError(
                "Errors, intervals and influence have formulas only for least squares, and this "
                "line was fitted by another criterion. Leave out `criterion` to get them."
            )
        return self._find_spread()

    @property
    def _errors(self) -> Spread:
        """The spread, if the size of the noise is known."""
        if math.isnan(self._spread.unit):
            raise DataError(
                "There is a parameter for every point, so no scatter is left to show the errors. "
                "Add more points, or give error bars with sigma."
            )
        return self._spread

    def _coverage_factor(self, level: float) -> float:
        return coverage_factor(level, self.dof if self._errors and self.sigma is None else None)

    def _shares(self, at: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._errors.curve(at)

    def _reading_error(self, heights: Floats, sigma: Numbers | float | None) -> Floats:
        if sigma is not None:
            bars = Pairs(heights, heights, sigma).sigma
            assert bars is not None
            return bars
        if self.sigma is None and self.linearized:
            return self._errors.unit * heights
        if self.sigma is None:
            return np.full(len(heights), length(self.residuals) / math.sqrt(self.dof))
        if np.ptp(self.sigma) > 0:
            raise DataError(
                "The error bars differ from point to point, so the fit cannot know that of a new "
                "reading. Give it, as in sigma=0.1."
            )
        return np.full(len(heights), self.sigma[0])

    def _places(self, x: Any) -> tuple[Floats, bool]:
        if self._predictors:
            return self._predictors.rows(x)
        single = is_single(x) or isinstance(x, str)
        return as_numbers([x] if single else x, "x"), single

    def _predicted(self, x: Any) -> tuple[Floats, Floats, bool]:
        """The places asked for, ŷ at each, and whether just one was asked for."""
        at, single = self._places(x)
        with np.errstate(all="ignore"):
            predicted = self._curve(at)
        for index in np.flatnonzero(~np.isfinite(predicted))[:1]:
            fault = "has no value" if np.isnan(predicted[index]) else "is too large to compute"
            if self._predictors:
                raise DataError(f"The model {fault} in row {index + 1}.")
            raise DataError(
                f"The curve {fault} at x = {format_number(at[index], 10)}. Try an x nearer the "
                f"data, which run from {format_number(self.x.min(), 10)} "
                f"to {format_number(self.x.max(), 10)}."
            )
        return at, predicted, single

    def _parameter(self, name: str) -> float:
        if name not in self.names:
            raise AttributeError(
                f"The fit {self} has no parameter {name}, only {', '.join(self.names)}."
            )
        return self.params[self.names.index(name)]


def _sum_of_squares(values: Floats) -> float:
    with np.errstate(over="ignore"):
        return float(np.square(values).sum())
