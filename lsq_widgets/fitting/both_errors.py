"""A line through points that have error bars in x as well as in y.

An error σx moves a point off a line of slope b by bσx, so χ² = Σe²/(σy² + b²σx²). The standard
errors are those of York, Evensen, Martínez and Delgado, Am. J. Phys. 72, 367 (2004).
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats, Numbers, as_numbers, is_single
from .exact import Polynomial
from .fit import Fit
from .polynomial import Solution, polynomial_fit
from .spread import Spread, length, line_shares, relative_weights, slope_shares

Trial = Callable[[float], tuple[float, Floats, Floats, Floats]]


def x_error_bars(sigma_x: Numbers | float, pairs: Pairs) -> Floats:
    if pairs.sigma is None:
        raise DataError(
            "sigma_x needs sigma too: the line depends on how the errors in x compare with those "
            "in y. If only x has errors, swap x and y."
        )
    given = [sigma_x] * len(pairs) if is_single(sigma_x) else sigma_x
    bars = as_numbers(given, "sigma_x")  # type: ignore[arg-type]
    if len(bars) != len(pairs):
        raise DataError(
            f"There are {len(pairs)} points, but sigma_x holds {len(bars)}. "
            "Give one for each point, or a single number for them all."
        )
    for index in np.flatnonzero(bars < 0)[:1]:
        raise DataError(f"sigma_x in row {index + 1} is negative. Use 0 for an x that is exact.")
    return bars


def fit_with_x_errors(pairs: Pairs, squares: Solution, sigma_x: Floats) -> Fit:
    assert pairs.sigma is not None
    sigma_y, intercept = pairs.sigma, 0 in squares.powers
    x0, y0 = squares.x.fraction(0) * intercept, squares.y.fraction(0) * intercept
    # Measured from the first point, so that offsets cost no figures.
    u = Polynomial([-x0, Fraction(1)]).offsets(squares.x)
    v = Polynomial([-y0, Fraction(1)]).offsets(squares.y)

    def trial(slope: float) -> tuple[float, Floats, Floats, Floats]:
        """The best height, each point's total error, its miss in those, and its likeliest x."""
        total = np.hypot(sigma_y, slope * sigma_x)
        height = np.average(v - slope * u, weights=relative_weights(total, len(u)) ** 2) * intercept
        misses = (v - slope * u - height) / total
        return float(height), total, misses, u + slope * sigma_x * (sigma_x / total) * misses

    slope = _best_slope(trial, (length(v) or length(sigma_y)) / length(u), sigma_x / sigma_y)
    height, total, misses, likeliest = trial(slope)
    weights, unit = relative_weights(total, len(u)), float(total.min())
    shares = line_shares(likeliest, weights, intercept)
    rows = [shares(np.array([-float(x0)]))[0]] * intercept + [slope_shares(likeliest, shares)]
    spread = Spread(
        np.array(rows),
        lambda at: shares(at - float(x0)),
        lambda: weights[:, None] * shares(likeliest),
        misses * unit,
        unit,
    )
    line = Polynomial([y0 + Fraction(height) - Fraction(slope) * x0, Fraction(slope)])
    stderr = tuple(map(spread.error, rows))
    return polynomial_fit(
        pairs, squares, line, stderr=stderr, sigma_x=sigma_x, _find_spread=lambda: spread
    )


def _best_slope(trial: Trial, typical: float, ratios: Floats) -> float:
    """χ² can have several dips, so try slopes of every size and refine each dip."""
    from scipy.optimize import brentq

    def descent(slope: float) -> float:
        _, total, misses, likeliest = trial(slope)
        return float(misses @ (likeliest / total))

    def misfit(slope: float) -> float:
        return length(trial(slope)[2])

    # A point's weight changes near the slope σy/σx.
    sizes = np.append(1 / ratios[ratios > 0], typical)
    low, high = sizes.min() / 100, sizes.max() * 100
    rising = np.geomspace(low, high, int(8 * math.log10(high / low)))
    rising = np.append(rising, high * np.logspace(1, 4, 4))
    slopes = np.concatenate([-rising[::-1], [0], rising])
    descents = np.array([descent(slope) for slope in slopes])
    dips = np.flatnonzero((descents[:-1] > 0) & (descents[1:] <= 0))
    found = [brentq(descent, *slopes[i : i + 2], xtol=low * 1e-15, maxiter=500) for i in dips]
    slope = min(found, key=misfit, default=slopes[-1])
    if misfit(slope) >= min(misfit(slopes[0]), misfit(slopes[-1])) * (1 - 1e-13):
        raise DataError(
            "A vertical line fits these points as well as any: the x values differ too little "
            "for their error bars. Measure over a wider range of x."
        )
    return float(slope)
