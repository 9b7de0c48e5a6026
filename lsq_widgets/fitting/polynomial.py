"""Linear least squares: the normal equations, solved exactly."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Numbers
from .exact import Polynomial, Scaled, invert, scaled, square_root, to_float
from .fit import Fit, relative_weights
from .notation import Form, in_full, shifted_x, superscript, written_sum

MAX_DEGREE = 20


@dataclass(frozen=True)
class Solution:
    """The least squares coefficients of some powers of x. Nothing in it is rounded."""

    x: Scaled
    y: Scaled
    powers: range
    polynomial: Polynomial
    covariance: list[list[Fraction]] | None  # None when nothing tells the size of the errors
    weighted_sse: Fraction
    r_squared: float

    def standard_error(self, mix: Sequence[Fraction | int]) -> float:
        """The standard error of Σ mix[k] × coefficient[k]."""
        if self.covariance is None:
            return math.nan
        used = [(k, share) for k, share in enumerate(mix) if share]
        terms = (u * v * self.covariance[j][k] for j, u in used for k, v in used)
        return square_root(sum(terms, Fraction()))


def fit_polynomial(
    x: Numbers, y: Numbers, degree: int, *, sigma: Numbers | float | None = None
) -> Fit:
    """The least squares polynomial ŷ = a + bx + cx² + …, up to the power `degree`."""
    if not isinstance(degree, Real) or degree < 0 or degree % 1 != 0:
        raise DataError(
            "The degree must be a whole number, such as 1 for a line or 2 for a parabola, "
            f"but it is {quoted(degree)}."
        )
    pairs, degree = Pairs(x, y, sigma), int(degree)
    require_distinct_x(pairs, degree + 1, "A line" if degree == 1 else f"Degree {degree}")
    if degree > MAX_DEGREE:
        raise DataError(
            f"Degree {degree} is above the limit of {MAX_DEGREE}. A curve with so many bends "
            "follows the noise: try a much lower degree."
        )
    return least_squares_fit(pairs, solve(pairs, range(degree + 1)))


def require_distinct_x(pairs: Pairs, needed: int, subject: str) -> None:
    """Refuse data that too many curves would fit equally well."""
    distinct = len(np.unique(pairs.x))
    if distinct >= needed:
        return
    if len(pairs) < 2:
        found = "is only one" if len(pairs) else "are none"
        raise DataError(
            f"{subject} needs at least {'two' if needed == 2 else needed} "
            f"point{'s' * (needed > 1)}, and there {found}. Add more data."
        )
    if distinct == 1:
        raise DataError(
            f"All the x values are equal (every one is {in_full(pairs.x[0])}), so the data cannot "
            "show how y changes with x. Add a point at a different x."
        )
    raise DataError(
        f"{subject} is too high for these data: it needs points at {needed} different x values, "
        f"and there are only {distinct}. Use degree {distinct - 1} or lower, or add more points."
    )


def solve(pairs: Pairs, powers: range) -> Solution:
    """Form and solve the normal equations. The caller has checked that there are enough x."""
    x, y = scaled(pairs.x), scaled(pairs.y)
    weights = relative_weights(pairs.sigma, len(pairs)) ** 2
    if not weights.all():
        raise DataError("The error bars differ too much in size to compare. Check their units.")
    w = scaled(weights)
    x_sums, xy_sums, column = [w.integers.sum()], [w.integers @ y.integers], w.integers
    for power in range(1, 2 * powers[-1] + 1):
        column = column * x.integers
        x_sums.append(column.sum())
        if power <= powers[-1]:
            xy_sums.append(column @ y.integers)
    y_squares = (w.integers * y.integers) @ y.integers

    adjugate, determinant = invert([[x_sums[j + k] for k in powers] for j in powers])
    right = [xy_sums[power] for power in powers]
    solved = [
        Fraction(np.array(row, object) @ np.array(right, object), determinant) for row in adjugate
    ]
    unexplained = y_squares - sum(c * total for c, total in zip(solved, right, strict=True))
    variation = y_squares - Fraction(xy_sums[0] ** 2, x_sums[0])
    weighted_sse = Fraction(unexplained, w.scale * y.scale**2)

    covariance = None
    dof = len(pairs) - len(powers)
    if pairs.sigma is not None or dof:
        variance = weighted_sse / dof if pairs.sigma is None else Fraction(pairs.sigma.min()) ** 2
        factor = variance * w.scale / determinant
        covariance = [
            [factor * (entry * x.scale ** (j + k)) for k, entry in zip(powers, row, strict=True)]
            for j, row in zip(powers, adjugate, strict=True)
        ]
    coefficients = [Fraction()] * powers[0]
    coefficients += [c * x.scale**k / y.scale for k, c in zip(powers, solved, strict=True)]
    r_squared = to_float(1 - unexplained / variation) if variation else math.nan
    return Solution(x, y, powers, Polynomial(coefficients), covariance, weighted_sse, r_squared)


def least_squares_fit(pairs: Pairs, solution: Solution) -> Fit:
    return polynomial_fit(
        pairs,
        solution,
        solution.polynomial,
        stderr=tuple(solution.standard_error([0] * k + [1]) for k in range(len(solution.powers))),
        _exact_sse=to_float(solution.weighted_sse) if pairs.sigma is None else None,
        _exact_r_squared=solution.r_squared,
    )


def polynomial_fit(pairs: Pairs, solution: Solution, curve: Polynomial, **details: Any) -> Fit:
    """The Fit of `curve`, which has the powers and the data of `solution`."""
    powers = solution.powers
    exact = curve.coefficients[powers[0] :]
    if any(c and not sys.float_info.min <= abs(c) <= sys.float_info.max for c in exact):
        raise DataError(
            "A coefficient is too large or too small for the computer to hold. "
            "Measure x and y in units that bring their values nearer to 1."
        )
    start = int(np.abs(pairs.x - np.median(pairs.x)).argmin())
    return Fit(
        model="origin" if powers[0] else {1: "line", 2: "parabola"}.get(powers[-1], "polynomial"),
        names=tuple(ascii_lowercase[power] for power in powers),
        params=tuple(map(float, exact)),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=curve.offsets(solution.x),
        residuals=0.0 - curve.offsets(solution.x, solution.y),
        _curve=curve,
        _forms=[
            _form(curve, 0, most_digits=15),
            _form(curve.about(solution.x.fraction(start)), pairs.x[start], most_digits=17),
        ],
        **details,
    )


def _form(curve: Polynomial, origin: float, most_digits: int) -> Form:
    x = shifted_x(origin)
    symbols = ["", x, *(x + superscript(k) for k in range(2, len(curve.coefficients)))]
    return Form(
        [to_float(coefficient) for coefficient in curve.coefficients],
        lambda written: written_sum(zip(written, symbols, strict=False)),
        lambda constants, at: np.polyval(constants[::-1], at - origin).astype(float),
        most_digits,
    )
