"""A fitted curve, its data, and how well they agree. `Fit` adds the errors and the summary."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from ..data import DataError, Floats, Numbers, as_numbers, is_single, read_only
from .family import Family, Parameter
from .notation import Form, format_number, in_full, write_equation
from .predictors import Predictors
from .spread import Spread, length, relative_weights, without_warnings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """A figure that the data cannot give is NaN, and one that needs `sigma` is None without it."""

    family: Family
    params: tuple[float, ...]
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
    notes: tuple[str, ...] = ()  # for the end of the summary
    _curve: Callable[[Floats], Floats]
    _forms: Sequence[Form]
    _predictors: Predictors | None = None
    _spread: Spread | None = None  # the formulas for errors hold only for least squares
    # What the summary gives for an a that says little, with its value and its error.
    _in_place_of_a: tuple[Parameter, float, float] | None = None
    _rate: tuple[float, Floats] | None = None  # k in a·eᵏˣ, and its row of shares
    # Exact fits know these better than their rounded residuals do.
    _exact_stderr: tuple[float, ...] | None = None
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

    @property
    def model(self) -> str:
        return self.family.name

    @property
    def names(self) -> tuple[str, ...]:
        """As they are typed: b₁ is b1."""
        return tuple(unicodedata.normalize("NFKC", each.symbol) for each in self.family.parameters)

    @cached_property
    def stderr(self) -> tuple[float, ...]:
        if self._spread is None:
            return (math.nan,) * len(self.params)
        return self._exact_stderr or tuple(map(self._spread.error, self._spread.rows))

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

    @without_warnings
    def trace(self, x: Numbers) -> Floats:
        """ŷ for drawing: NaN or infinity where `predict` would refuse."""
        return self._curve(self._places(x)[0])

    def covers(self, x: float) -> bool:
        """Whether x is inside the data. The gap around a pole, as at 0 in a + b/x, is outside."""
        # An x that was read back from the first or last point can miss it by a rounding error.
        nearest = np.sort(np.abs(np.unique(self.x) - x))[:2]
        at_a_point = bool(nearest[0] <= 1e-7 * nearest[-1])
        return any(low <= x <= high for low, high in self._x_ranges) or at_a_point

    @property
    def x_span(self) -> str:
        """The x that it covers, such as "from −3 to −1 and from 1 to 4"."""
        return " and ".join(f"from {in_full(a)} to {in_full(b)}" for a, b in self._x_ranges)

    @property
    def _x_ranges(self) -> list[tuple[float, float]]:
        """The lowest and highest x of each group of points that no pole divides."""
        if self._predictors:
            raise DataError("A fit with several predictors has no single range of x.")
        x = np.unique(self.x)
        groups = np.split(x, x.searchsorted(sorted(self.family.poles)))
        return [(group[0], group[-1]) for group in groups if len(group)]

    def _places(self, x: Any) -> tuple[Floats, bool]:
        if self._predictors:
            return self._predictors.rows(x)
        single = is_single(x) or isinstance(x, str)
        return as_numbers([x] if single else x, "x"), single

    @without_warnings
    def _predicted(self, x: Any) -> tuple[Floats, Floats, bool]:
        """The places asked for, ŷ at each, and whether just one was asked for."""
        at, single = self._places(x)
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


@without_warnings
def _sum_of_squares(values: Floats) -> float:
    return float(np.square(values).sum())
