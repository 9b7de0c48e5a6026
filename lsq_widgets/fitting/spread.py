"""How the noise in the readings carries into a fit.

A fit with m parameters is moved by m independent noises. Each uncertain quantity is a row of m
shares, one of each noise, and its standard error is the length of that row. On timestamps, the
same sum taken through a covariance matrix cancels every figure that a float has.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from ..data import DataError
from ..data.errors import quoted
from ..data.pairs import Floats

if TYPE_CHECKING:
    from uncertainties import UFloat


@dataclass(frozen=True)
class Spread:
    """The rows of shares, for noise of size 1 in a point of weight 1."""

    parameters: Floats  # a row for each parameter
    curve: Callable[[Floats], Floats]  # a row for ŷ at each x
    points: Callable[[], Floats]  # a row for each weighted fitted value: orthonormal columns
    misses: Floats  # the weighted residuals, whose squares the fit made smallest
    unit: float  # the real size of that noise, or NaN when nothing tells it
    rate: tuple[float, Floats] | None = None  # k in a·eᵏˣ, and its row

    def error(self, row: Floats) -> float:
        return self.unit * length(row)

    def estimate(self, value: float, row: Floats) -> "UFloat":
        """`value` as a number that knows its error, and its ties to the fit's other numbers."""
        from uncertainties import ufloat

        # `uncertainties` squares an error, so one out of this range would overflow, or pass for 0.
        if (error := self.error(row)) and not 1e-150 < error < 1e150:
            return ufloat(value, math.nan)
        shares = (self.unit * row).tolist()
        return sum((s * noise for s, noise in zip(shares, self._noises, strict=True)), value)

    @cached_property
    def _noises(self) -> list["UFloat"]:
        from uncertainties import ufloat

        return [ufloat(0, 1) for _ in self.parameters]


def line_shares(t: Floats, weights: Floats, intercept: bool = True) -> Callable[[Floats], Floats]:
    """The rows for a weighted line in t: one noise lifts it, and one turns it about its middle."""
    if not intercept:
        reach = length(weights * t)
        return lambda at: at[:, None] / reach
    middle = np.average(t, weights=(weights / weights.max()) ** 2)
    lift, turn = 1 / length(weights), length(weights * (t - middle))
    return lambda at: np.column_stack([np.full(len(at), lift), (at - middle) / turn])


def slope_shares(t: Floats, shares: Callable[[Floats], Floats]) -> Floats:
    """The row for the slope of such a line."""
    reach = np.abs(t).max()
    behind, ahead = shares(np.array([-reach, reach]))
    return (ahead - behind) / (2 * reach)


def relative_weights(sigma: Floats | None, count: int) -> Floats:
    """1/σ, scaled so that the largest is 1."""
    return np.ones(count) if sigma is None else sigma.min() / sigma


def length(vector: Floats) -> float:
    """√Σv², even where the squares themselves would overflow or underflow."""
    largest = float(np.abs(vector).max())
    if not 0 < largest < math.inf:
        return largest
    return largest * math.sqrt(np.square(vector / largest).sum())


def row_lengths(rows: Floats) -> Floats:
    return np.hypot.reduce(np.abs(rows), axis=1)


def error_unit(weighted_residuals: Floats, sigma: Floats | None, parameters: int) -> float:
    """The error of a point of relative weight 1: as given, or else judged from the scatter."""
    if sigma is not None:
        return float(sigma.min())
    dof = len(weighted_residuals) - parameters
    return length(weighted_residuals) / math.sqrt(dof) if dof else math.nan


def coverage_factor(level: float, dof: int | None) -> float:
    """How many standard errors hold `level` of the repeats: Student's t, or normal for None."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise DataError(
            f"The level must be between 0 and 1, such as 0.95 for 95%, but it is {quoted(level)}."
        )
    from scipy.special import ndtri, stdtrit

    tail = (1 - float(level)) / 2
    return -float(ndtri(tail) if dof is None else stdtrit(dof, tail))
