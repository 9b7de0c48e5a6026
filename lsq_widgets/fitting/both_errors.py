"""A line through points that have error bars in x as well as in y.

An error σx moves a point off a line of slope b by bσx, so χ² = Σe²/(σy² + b²σx²). The standard
errors are those of York, Evensen, Martínez and Delgado, Am. J. Phys. 72, 367 (2004).
"""

import math
from fractions import Fraction

import numpy as np

from ..data import DataError, Floats
from .exact import Polynomial
from .polynomial import Solution
from .roots import lowest_dip
from .spread import Spread, length, line_shares, relative_weights


def york_line(squares: Solution, sigma_x: Floats, sigma_y: Floats) -> tuple[Polynomial, Spread]:
    """The line with the least χ², for the data and the powers of `squares`."""
    intercept = 0 in squares.powers
    # Measured from the first point, so that offsets cost no figures.
    x0, y0 = squares.x.fraction(0) * intercept, squares.y.fraction(0) * intercept
    u, v = squares.x.less(x0), squares.y.less(y0)

    def placed(slope: float) -> tuple[float, Floats, Floats, Floats]:
        """The best height, each point's total error, its miss in those, and its likeliest x."""
        total = np.hypot(sigma_y, slope * sigma_x)
        height = np.average(v - slope * u, weights=relative_weights(total, len(u)) ** 2) * intercept
        misses = (v - slope * u - height) / total
        return float(height), total, misses, u + slope * sigma_x * (sigma_x / total) * misses

    def trial(slope: float) -> tuple[float, float]:
        _, total, misses, likeliest = placed(slope)
        return length(misses), float(misses @ (likeliest / total))

    # A point's weight changes near the slope σy/σx.
    typical = (length(v) or length(sigma_y)) / length(u)
    sizes = np.append(1 / (sigma_x / sigma_y)[sigma_x > 0], typical)
    low, high = sizes.min() / 100, sizes.max() * 100
    rising = np.geomspace(low, high, int(8 * math.log10(high / low)))
    slope = lowest_dip(trial, np.append(rising, high * np.logspace(1, 4, 4)))
    if slope is None:
        raise DataError(
            "A vertical line fits these points as well as any: the x values differ too little "
            "for their error bars. Measure over a wider range of x."
        )
    height, total, misses, likeliest = placed(slope)
    weights = relative_weights(total, len(u))
    shares, rows = line_shares(likeliest, weights, -float(x0) if intercept else None)
    line = Polynomial([y0 + Fraction(height) - Fraction(slope) * x0, Fraction(slope)])
    return line, Spread(rows, lambda at: shares(at - float(x0)), misses * total, total)
