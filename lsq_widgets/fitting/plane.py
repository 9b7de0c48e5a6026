"""Several predictors: ŷ = a + b₁x₁ + b₂x₂ + …"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..data import DataError, Floats, Numbers, quoted
from .exact import Scaled, combination, eliminate, scaled, square_root
from .family import Family, Parameter
from .fit import Fit
from .linear import NormalEquations, as_parameters, squared_weights
from .notation import Form, in_full, written_sum
from .predictors import read_predictors

MAX_PREDICTORS = 20
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ROUNDING = Fraction(1, 10**14)  # of a computed value, or of one that a spreadsheet has saved


def fit_plane(x: Any, y: Numbers, *, sigma: Numbers | float | None = None) -> Fit:
    """The least squares ŷ = a + b1 x1 + b2 x2 + …, with one slope for each predictor.

    `x` is a DataFrame, a dict of columns, a list of columns, or a row for each point.
    """
    rows, pairs, layout = read_predictors(x, y, sigma)
    if len(pairs) <= layout.count:
        raise DataError(
            f"{layout.count} predictors and an intercept need at least {layout.count + 1} points, "
            f"and there are {len(pairs)}. Add more points, or leave a predictor out."
        )
    if layout.count > MAX_PREDICTORS:
        raise DataError(f"{layout.count} predictors are above the limit of {MAX_PREDICTORS}.")
    columns, exact_y = _columns(rows), scaled(pairs.y)
    weights = squared_weights(pairs.sigma, len(pairs))
    weighted = (weights.integers * column.integers for column in columns)
    sums = [[left @ right.integers for right in [*columns, exact_y]] for left in weighted]
    _refuse_twins(sums, rows, layout.names)
    solved = NormalEquations(sums, [column.scale for column in columns], exact_y, weights)
    params = as_parameters(solved.coefficients)
    parameters, symbols = [Parameter("a", "intercept")], [""]
    for k, name in enumerate(layout.names, 1):
        index = str(k).translate(_SUBSCRIPTS)
        parameters.append(Parameter(f"b{index}", f"slope for {name}", 1, -1, name))
        symbols.append(f"x{index}")

    def write(coefficients: list[str]) -> str:
        return written_sum(zip(coefficients, symbols, strict=True))

    fit = Fit(
        family=Family("plane", "plane", write([each.symbol for each in parameters]), parameters),
        params=params,
        x=rows,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=combination(solved.coefficients, columns),
        residuals=combination([1, *(-c for c in solved.coefficients)], [exact_y, *columns]),
        _predictors=layout,
        _curve=lambda at: combination(solved.coefficients, _columns(at)),
        _forms=[Form(params, write, lambda constants, at: constants[0] + at @ constants[1:])],
    )
    return solved.with_errors(fit, lambda multiples, at: combination(multiples, _columns(at)))


def _columns(rows: Floats) -> list[Scaled]:
    return [Scaled(np.ones(len(rows), dtype=object), 1), *map(scaled, rows.T)]


def _refuse_twins(matrix: list[Any], rows: Floats, names: Sequence[str]) -> None:
    """Refuse a predictor that the earlier ones give exactly, or to within their rounding."""
    for name, column in zip(names, rows.T, strict=True):
        if np.ptp(column) == 0:
            raise DataError(
                f"The predictor {quoted(name)} is constant (every value is {in_full(column[0])}), "
                "so its effect cannot be told from the intercept. Leave it out."
            )
    rounded = [False, *(column.any().item() for column in rows.T % 1)]
    blurs = [square_root(row[k]) * _ROUNDING * rounded[k] for k, row in enumerate(matrix)]
    spreads = [
        square_root(row[k] - Fraction(row[0] ** 2, matrix[0][0])) for k, row in enumerate(matrix)
    ]
    for last, (mixture, squared_length) in enumerate(eliminate(matrix.copy())):
        if squared_length <= (abs(mixture) @ blurs) ** 2:
            parts = abs(mixture) * spreads
            twins = [names[k - 1] for k in range(1, last) if parts[k] > max(parts) / 1000]
            raise DataError(
                f"The predictor {quoted(names[last - 1])} can be worked out exactly from "
                f"{' and '.join(map(quoted, twins)) or 'the intercept'}: they are twins, so the "
                "data cannot tell their effects apart. Leave one of them out."
            )
