"""Lines and polynomials by least squares."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Floats, Numbers
from .calibration import crossing
from .exact import Polynomial, Scaled, scaled, to_float
from .fit import Fit
from .linear import NormalEquations, as_parameters, weights_of
from .notation import Form, in_full, shifted_x, superscript, written_sum
from .spread import Spread, row_lengths

MAX_DEGREE = 20


@dataclass(frozen=True)
class Solution:
    """The least squares coefficients of some powers of x. Nothing in it is rounded."""

    x: Scaled
    y: Scaled
    powers: range
    polynomial: Polynomial
    equations: NormalEquations
    weights: Floats


def fit_polynomial(
    x: Numbers | Pairs,
    y: Numbers | None = None,
    degree: int | None = None,
    *,
    sigma: Numbers | float | None = None,
) -> Fit:
    """The least squares polynomial ŷ = a + bx + cx² + …, up to the power `degree`."""
    pairs = given_pairs(x, y, sigma)
    if not isinstance(degree, Real) or degree < 0 or degree % 1 != 0:
        raise DataError(
            "The degree must be a whole number, such as 1 for a line or 2 for a parabola, "
            f"but it is {quoted(degree)}."
        )
    degree = int(degree)
    require_distinct_x(pairs, degree + 1, "A line" if degree == 1 else f"Degree {degree}")
    if degree > MAX_DEGREE:
        raise DataError(
            f"Degree {degree} is above the limit of {MAX_DEGREE}. A curve with so many bends "
            "follows the noise: try a much lower degree."
        )
    return least_squares_fit(pairs, solve(pairs, range(degree + 1)))


def given_pairs(x: Numbers | Pairs, y: Numbers | None, sigma: Numbers | float | None) -> Pairs:
    """The data, given as x and y, or as one `Pairs` with its labels and error bars."""
    if not isinstance(x, Pairs):
        if y is None:
            raise DataError("Give both x and y, such as [1, 2, 3], [2, 4, 5].")
        return Pairs(x, y, sigma)
    if y is not None:
        raise DataError(
            "These data already hold both x and y. Name whatever follows them, as in "
            'degree=2 or family="power".'
        )
    return x if sigma is None else Pairs(x.x, x.y, sigma, x.x_label, x.y_label)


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
    weights = weights_of(pairs.sigma, len(pairs))
    w = weights.squared
    xy_sums: list[Any]
    x_sums, xy_sums, column = [w.integers.sum()], [w.integers @ y.integers], w.integers
    for power in range(1, 2 * powers[-1] + 1):
        column = column * x.integers
        x_sums.append(column.sum())
        if power <= powers[-1]:
            xy_sums.append(column @ y.integers)
    matrix = [[x_sums[j + k] for k in powers] for j in powers]
    scales = [x.scale**power for power in powers]
    equations = NormalEquations(matrix, xy_sums[powers[0] :], scales, y, weights)
    polynomial = Polynomial([Fraction()] * powers[0] + equations.coefficients)
    return Solution(x, y, powers, polynomial, equations, weights.relative)


def least_squares_fit(pairs: Pairs, solution: Solution) -> Fit:
    equations = solution.equations
    fit: Fit = polynomial_fit(
        pairs,
        solution,
        solution.polynomial,
        stderr=equations.stderr,
        _find_spread=lambda: _spread(solution, fit),
        _exact_sse=to_float(equations.weighted_sse) if pairs.sigma is None else None,
        _exact_r_squared=equations.r_squared,
    )
    return fit


def _spread(solution: Solution, fit: Fit) -> Spread:
    equations, origin = solution.equations, solution.x.fraction(0)
    exact = [Polynomial([Fraction()] * solution.powers[0] + row) for row in equations.orthonormal]
    width = float(np.ptp(fit.x)) or 1.0
    local = np.array(
        [
            [to_float(c * Fraction(width) ** k) for k, c in enumerate(q.about(origin).coefficients)]
            for q in exact
        ]
    )

    def shares(x: Floats) -> Floats:
        """In floats for speed, but exactly at any x where their terms cancel."""
        with np.errstate(all="ignore"):
            powers = np.vander((x - fit.x[0]) / width, local.shape[1], increasing=True)
            rows = powers @ local.T
            unsure = ~(np.abs(powers) @ np.abs(local).sum(axis=0) < 1e4 * row_lengths(rows))
        if unsure.any():
            at = scaled(x[unsure])
            rows[unsure] = np.column_stack([q.offsets(at) for q in exact])
        return rows

    weights = solution.weights
    return Spread(
        equations.parameter_shares,
        shares,
        lambda: weights[:, None] * shares(fit.x),
        weights * fit.residuals,
        equations.unit,
    )


def _read_back(curve: Polynomial, x: Floats, y: float) -> tuple[float, float]:
    first, *rest = curve.coefficients
    first -= scaled(np.array([y])).fraction(0)
    if len(rest) == 1:
        return to_float(-first / rest[0]), to_float(rest[0])
    root = crossing(Polynomial([first, *rest]), x, y)
    return root, to_float(curve.about(Fraction(root)).coefficients[1])


def polynomial_fit(pairs: Pairs, solution: Solution, curve: Polynomial, **details: Any) -> Fit:
    """The Fit of `curve`, which has the powers and the data of `solution`."""
    powers = solution.powers
    start = int(np.abs(pairs.x - np.median(pairs.x)).argmin())
    return Fit(
        model="origin" if powers[0] else {1: "line", 2: "parabola"}.get(powers[-1], "polynomial"),
        names=tuple(ascii_lowercase[power] for power in powers),
        params=as_parameters(curve.coefficients[powers[0] :]),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=curve.offsets(solution.x),
        residuals=0.0 - curve.offsets(solution.x, solution.y),
        x_label=pairs.x_label,
        y_label=pairs.y_label,
        _curve=curve,
        _read_back=lambda y: _read_back(curve, pairs.x, y),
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
