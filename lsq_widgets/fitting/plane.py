"""Several predictors: ŷ = a + b₁x₁ + b₂x₂ + …"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Floats, Numbers, as_numbers
from .exact import Scaled, combination, orthogonal_rows, scaled, square_root, to_float
from .fit import Fit
from .linear import NormalEquations, as_parameters, weights_of
from .notation import Form, in_full, subscript, written_sum
from .predictors import read_predictors
from .spread import Spread

MAX_PREDICTORS = 20
_ROUNDING = Fraction(1, 10**14)  # of a computed value, or of one that a spreadsheet has saved


def fit_plane(x: Any, y: Numbers, *, sigma: Numbers | float | None = None) -> Fit:
    """The least squares ŷ = a + b1 x1 + b2 x2 + …, with one slope for each predictor.

    `x` is a DataFrame, a dict of columns, a list of columns, or a row for each point.
    """
    ys = as_numbers(y, "y")
    rows, layout = read_predictors(x, len(ys))
    pairs = Pairs(rows[:, 0], ys, sigma)
    if len(ys) <= layout.count:
        raise DataError(
            f"{layout.count} predictors and an intercept need at least {layout.count + 1} points, "
            f"and there are {len(ys)}. Add more points, or leave a predictor out."
        )
    if layout.count > MAX_PREDICTORS:
        raise DataError(f"{layout.count} predictors are above the limit of {MAX_PREDICTORS}.")
    columns, exact_y, weights = _columns(rows), scaled(ys), weights_of(pairs.sigma, len(ys))
    weighted = [weights.squared.integers * column.integers for column in columns]
    matrix = [[left @ right.integers for right in columns] for left in weighted]
    _refuse_twins(matrix, rows, layout.names)
    right = [column @ exact_y.integers for column in weighted]
    solved = NormalEquations(matrix, right, [c.scale for c in columns], exact_y, weights)
    params = as_parameters(solved.coefficients)
    residuals = combination([1, *(-c for c in solved.coefficients)], [exact_y, *columns])

    def shares(at: Floats) -> Floats:
        exact = _columns(at)
        return np.column_stack([combination(mixture, exact) for mixture in solved.orthonormal])

    symbols = ["", *(f"x{subscript(k)}" for k in range(1, len(params)))]
    return Fit(
        model="plane",
        names=("a", *(f"b{k}" for k in range(1, len(params)))),
        params=params,
        stderr=solved.stderr,
        x=rows,
        y=ys,
        sigma=pairs.sigma,
        fitted=combination(solved.coefficients, columns),
        residuals=residuals,
        _predictors=layout,
        _curve=lambda at: combination(solved.coefficients, _columns(at)),
        _forms=[
            Form(
                params,
                lambda written: written_sum(zip(written, symbols, strict=True)),
                lambda constants, at: constants[0] + at @ constants[1:],
            )
        ],
        _find_spread=lambda: Spread(
            solved.parameter_shares,
            shares,
            lambda: weights.relative[:, None] * shares(rows),
            weights.relative * residuals,
            solved.unit,
        ),
        _exact_sse=to_float(solved.weighted_sse) if sigma is None else None,
        _exact_r_squared=solved.r_squared,
    )


def _columns(rows: Floats) -> list[Scaled]:
    return [Scaled(np.ones(len(rows), dtype=object), 1), *map(scaled, rows.T)]


def _refuse_twins(matrix: list[list[int]], rows: Floats, names: Sequence[str]) -> None:
    """Refuse a predictor that the earlier ones give exactly, or to within their rounding."""
    for name, column in zip(names, rows.T, strict=True):
        if np.ptp(column) == 0:
            raise DataError(
                f"The predictor {quoted(name)} is constant (every value is {in_full(column[0])}), "
                "so its effect cannot be told from the intercept. Leave it out."
            )
    rounded = [False, *((column % 1 != 0).any() for column in rows.T)]
    sizes = [square_root(Fraction(row[k])) for k, row in enumerate(matrix)]
    spreads = [
        square_root(row[k] - Fraction(row[0] ** 2, matrix[0][0])) for k, row in enumerate(matrix)
    ]
    for last, (mixture, squared_length) in enumerate(orthogonal_rows(matrix)):
        blur = sum(abs(m) * size for m, size, r in zip(mixture, sizes, rounded, strict=True) if r)
        if squared_length <= (blur * _ROUNDING) ** 2:
            parts = [abs(m) * spread for m, spread in zip(mixture, spreads, strict=True)]
            twins = [names[k - 1] for k in range(1, last) if parts[k] > max(parts) / 1000]
            raise DataError(
                f"The predictor {quoted(names[last - 1])} can be worked out exactly from "
                f"{' and '.join(map(quoted, twins)) or 'the intercept'}: they are twins, so the "
                "data cannot tell their effects apart. Leave one of them out."
            )
