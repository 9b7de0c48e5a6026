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

from ..data import DataError, Floats, quoted

if TYPE_CHECKING:
    from uncertainties import UFloat

# For functions that check for infinity and NaN themselves, or that may return them.
without_warnings = np.errstate(all="ignore")


@dataclass(frozen=True)
class Spread:
    """The rows of shares, for noise of size 1 in a point of weight 1."""

    rows: Floats  # one for each parameter
    curve: Callable[[Floats], Floats]  # a row for ŷ at each x
    misses: Floats  # whose weighted squares the fit made smallest: in y, or else in ln y
    sigma: Floats | None  # the error bars of the misses

    @property
    def weights(self) -> Floats:
        return relative_weights(self.sigma, len(self.misses))

    @cached_property
    def unit(self) -> float:
        """The real size of that noise: as given, or judged from the scatter, or else NaN."""
        if self.sigma is not None:
            return float(self.sigma.min())
        dof = len(self.misses) - len(self.rows)
        return length(self.misses) / math.sqrt(dof) if dof else math.nan

    def error(self, row: Floats) -> float:
        return self.unit * length(row)

    def estimate(self, value: float, row: Floats) -> "UFloat":
        """`value` as a number that knows its error, and its ties to the fit's other numbers."""
        from uncertainties import ufloat

        # `uncertainties` squares an error, so one out of this range would overflow, or pass for 0.
        if (error := self.error(row)) and not 1e-150 < error < 1e150:
            return ufloat(value, math.nan)
        return value + np.dot(self._noises, self.unit * row)

    @cached_property
    def _noises(self) -> list["UFloat"]:
        from uncertainties import ufloat

        return [ufloat(0, 1) for _ in self.rows]


def line_shares(
    t: Floats, weights: Floats, intercept_at: float | None
) -> tuple[Callable[[Floats], Floats], Floats]:
    """For a weighted line in t, the rows for its height at any t, and those for its parameters.

    One noise lifts the line, and one turns it about its middle. A line with no intercept has
    only a slope, and turns about t = 0.
    """
    if intercept_at is None:
        reach = length(weights * t)
        return lambda at: at[:, None] / reach, np.array([[1 / reach]])
    middle = np.average(t, weights=(weights / weights.max()) ** 2)
    lift, turn = 1 / length(weights), 1 / length(weights * (t - middle))
    return (
        lambda at: np.column_stack([np.full(len(at), lift), (at - middle) * turn]),
        np.array([[lift, (intercept_at - middle) * turn], [0, turn]]),
    )


def relative_weights(sigma: Floats | None, count: int) -> Floats:
    """1/σ, scaled so that the largest is 1."""
    return np.ones(count) if sigma is None else sigma.min() / sigma


def length(vector: Floats) -> float:
    """√Σv², even where the squares themselves would overflow or underflow."""
    largest = float(np.abs(vector).max())
    if not 0 < largest < math.inf:
        return largest
    return largest * math.sqrt(np.square(vector / largest).sum())


def coverage_factor(level: float, dof: int | None) -> float:
    """How many standard errors hold `level` of the repeats: Student's t, or normal for None."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise DataError(
            f"The level must be between 0 and 1, such as 0.95 for 95%, but it is {quoted(level)}."
        )
    from scipy.special import ndtri, stdtrit

    tail = (1 - float(level)) / 2
    return -float(ndtri(tail) if dof is None else stdtrit(dof, tail))
