"""The result of every fit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from ..data import DataError
from ..data.pairs import Floats, Numbers, as_numbers, is_single, read_only
from .notation import Form, format_number, write_equation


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
    _curve: Callable[[Floats], Floats]
    _forms: Sequence[Form]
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
        weight = relative_weights(self.sigma, len(self.y))
        offsets = self.y - self.y[0]
        deviations = offsets - np.average(offsets, weights=weight**2)
        share = length(weight * self.residuals) / length(weight * deviations)
        return 1 - share * share

    @cached_property
    def chi_squared(self) -> float | None:
        """χ² = Σ(e/σ)²."""
        return None if self.sigma is None else _sum_of_squares(self.residuals / self.sigma)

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
        if self.x.ndim > 1:
            return self._curve(np.asarray(x, dtype=float))
        single = is_single(x) or isinstance(x, str)
        at = as_numbers([x] if single else x, "x")
        predicted = self.trace(at)
        for index in np.flatnonzero(~np.isfinite(predicted))[:1]:
            fault = "has no value" if np.isnan(predicted[index]) else "is too large to compute"
            raise DataError(
                f"The curve {fault} at x = {format_number(at[index], 10)}. Try an x nearer the "
                f"data, which run from {format_number(self.x.min(), 10)} "
                f"to {format_number(self.x.max(), 10)}."
            )
        return float(predicted[0]) if single else predicted

    def trace(self, x: Numbers) -> Floats:
        """ŷ for drawing: NaN or infinity where `predict` would refuse."""
        with np.errstate(all="ignore"):
            return self._curve(as_numbers(x, "x"))

    def _parameter(self, name: str) -> float:
        if name not in self.names:
            raise AttributeError(
                f"The fit {self} has no parameter {name}, only {', '.join(self.names)}."
            )
        return self.params[self.names.index(name)]


def relative_weights(sigma: Floats | None, count: int) -> Floats:
    """1/σ, scaled so that the largest is 1."""
    return np.ones(count) if sigma is None else sigma.min() / sigma


def length(vector: Floats) -> float:
    """√Σv², even where the squares themselves would overflow or underflow."""
    largest = float(np.abs(vector).max())
    if not 0 < largest < math.inf:
        return largest
    return largest * math.sqrt(np.square(vector / largest).sum())


def error_unit(weighted_residuals: Floats, sigma: Floats | None, parameters: int) -> float:
    """The error of a point of relative weight 1: as given, or else judged from the scatter."""
    if sigma is not None:
        return float(sigma.min())
    dof = len(weighted_residuals) - parameters
    return length(weighted_residuals) / math.sqrt(dof) if dof else math.nan


def _sum_of_squares(values: Floats) -> float:
    with np.errstate(over="ignore"):
        return float(np.square(values).sum())
