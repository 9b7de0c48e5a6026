"""The normal equations of any model that is linear in its parameters, solved exactly."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ..data import DataError, Floats
from .exact import Scaled, eliminate, scaled, square_root, to_float
from .fit import Fit
from .spread import Spread, relative_weights


class NormalEquations:
    """Solves for the multiples of some columns. Nothing but a square root is ever rounded.

    Each of `rows` holds one column's weighted sums of products with every column, and then with
    y. They are sums of integers, and `scales` holds the number that each column's are divided by.
    """

    def __init__(self, rows: list[Any], scales: Sequence[int], y: Scaled, weights: Scaled) -> None:
        right, units = [row[-1] for row in rows], np.array(scales, object)
        # Mixtures of the columns whose errors are independent, and all of one size.
        self._orthonormal = [
            mixture * units * square_root(Fraction(weights.scale, squared_length))
            for mixture, squared_length in eliminate(rows)
        ]
        solved = np.array([Fraction(row[len(rows)], rows[0][0]) for row in rows])
        self.coefficients = list(solved * units / y.scale)
        weighted_y = weights.integers * y.integers
        y_squares = weighted_y @ y.integers
        unexplained = y_squares - solved @ np.array(right, object)
        variation = y_squares - Fraction(weighted_y.sum() ** 2, weights.integers.sum())
        self.weighted_sse = Fraction(unexplained, weights.scale * y.scale**2)
        # A Fraction, or NaN if y is constant.
        self.r_squared: Any = 1 - unexplained / variation if variation else math.nan

    def with_errors(
        self, fit: Fit, evaluate: Callable[[Sequence[Fraction], Floats], Floats]
    ) -> Fit:
        """The fit of this solution, with the errors, S and R² that the exact sums give.

        `evaluate` gives the model's values at some x, for any multiples of the columns.
        """
        mixtures, dof, sigma = self._orthonormal, fit.dof, fit.sigma
        rows = np.transpose(mixtures)
        variance = self.weighted_sse / (dof or 1) if sigma is None else Fraction(sigma.min()) ** 2
        stderr = tuple(to_float(square_root(variance * (row @ row))) for row in rows)
        return replace(
            fit,
            _spread=Spread(
                np.vectorize(to_float)(rows),
                lambda x: np.column_stack([evaluate(mixture, x) for mixture in mixtures]),
                fit.residuals,
                sigma,
            ),
            _exact_stderr=stderr if dof else None,
            _exact_sse=to_float(self.weighted_sse) if sigma is None else None,
            _exact_r_squared=to_float(self.r_squared),
        )


def squared_weights(sigma: Floats | None, count: int) -> Scaled:
    squares = relative_weights(sigma, count) ** 2
    if not squares.all():
        raise DataError("The error bars differ too much in size to compare. Check their units.")
    return scaled(squares)


def as_parameters(exact: Sequence[Fraction]) -> tuple[float, ...]:
    limits = np.finfo(float)
    if any(c and not limits.tiny <= abs(to_float(c)) <= limits.max for c in exact):
        raise DataError(
            "A coefficient is too large or too small for the computer to hold. "
            "Measure x and y in units that bring their values nearer to 1."
        )
    return tuple(map(to_float, exact))
