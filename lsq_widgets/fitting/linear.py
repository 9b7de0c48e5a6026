"""The normal equations of any model that is linear in its parameters, solved exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..data import DataError
from ..data.pairs import Floats
from .exact import Scaled, invert, scaled, square_root, to_float
from .spread import relative_weights


class NormalEquations:
    """Solves for the multiples of some columns. Nothing but a square root is ever rounded.

    `matrix` and `right` hold the weighted sums of products of the columns' and y's integers,
    and `scales` the number that each column's integers are divided by.
    """

    def __init__(
        self,
        matrix: list[list[int]],
        right: list[int],
        scales: Sequence[int],
        y: Scaled,
        weights: "Weights",
    ) -> None:
        w, self._scales, self._weight_scale = weights.squared, scales, weights.squared.scale
        self._adjugate, self._determinant, self._orthogonal = invert(matrix)
        solved = [
            Fraction(np.array(row, object) @ np.array(right, object), self._determinant)
            for row in self._adjugate
        ]
        self.coefficients = [c * scale / y.scale for c, scale in zip(solved, scales, strict=True)]
        weighted_y = w.integers * y.integers
        y_squares = weighted_y @ y.integers
        unexplained = y_squares - sum(c * total for c, total in zip(solved, right, strict=True))
        variation = y_squares - Fraction(weighted_y.sum() ** 2, w.integers.sum())
        self.weighted_sse = Fraction(unexplained, w.scale * y.scale**2)
        self.r_squared = to_float(1 - unexplained / variation) if variation else math.nan
        dof = len(y.integers) - len(right)
        self._variance = self.weighted_sse / dof if dof else None
        if weights.sigma is not None:
            self._variance = Fraction(weights.sigma.min()) ** 2

    @property
    def unit(self) -> float:
        """The error of a point of weight 1."""
        return math.nan if self._variance is None else to_float(square_root(self._variance))

    @property
    def stderr(self) -> tuple[float, ...]:
        if self._variance is None:
            return (math.nan,) * len(self._scales)
        factor = self._variance * self._weight_scale / self._determinant
        return tuple(
            to_float(square_root(factor * (self._adjugate[k][k] * scale**2)))
            for k, scale in enumerate(self._scales)
        )

    @cached_property
    def orthonormal(self) -> list[list[Fraction]]:
        """Mixtures of the columns whose errors are independent, and each of size `unit`."""
        mixtures = []
        for row, squared_length in self._orthogonal:
            size = square_root(Fraction(self._weight_scale, squared_length))
            mixtures.append([size * (v * s) for v, s in zip(row, self._scales, strict=True)])
        return mixtures

    @property
    def parameter_shares(self) -> Floats:
        return np.array([list(map(to_float, mixture)) for mixture in self.orthonormal]).T


@dataclass(frozen=True)
class Weights:
    sigma: Floats | None
    relative: Floats
    squared: Scaled


def weights_of(sigma: Floats | None, count: int) -> Weights:
    relative = relative_weights(sigma, count)
    if not (relative**2).all():
        raise DataError("The error bars differ too much in size to compare. Check their units.")
    return Weights(sigma, relative, scaled(relative**2))


def as_parameters(exact: Sequence[Fraction]) -> tuple[float, ...]:
    rounded = tuple(map(to_float, exact))
    limits = np.finfo(float)
    if any(
        c and not limits.tiny <= abs(r) <= limits.max for c, r in zip(exact, rounded, strict=True)
    ):
        raise DataError(
            "A coefficient is too large or too small for the computer to hold. "
            "Measure x and y in units that bring their values nearer to 1."
        )
    return rounded
