"""Lines that are best by a criterion other than squares.

For any slope, the best intercept is easy to find. The total that remains is a convex function of
the slope alone, so each search here is in one dimension.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from ..data import Floats
from .exact import Integers, Polynomial, scaled
from .polynomial import Solution
from .spread import relative_weights

_MINIMAX_POWER = 1e12  # beyond this p, floats cannot tell Σ|e|ᵖ from the largest |e|


class _Best(NamedTuple):
    """For fixed residuals r: the total Σ shares × r / divisor, and the intercepts that reach it."""

    shares: Integers
    divisor: int
    lowest: Fraction
    highest: Fraction


class _Tangent(NamedTuple):
    """A straight piece of the total, as a function of the slope b: height + gradient × b."""

    gradient: Fraction
    height: Fraction


def best_line(squares: Solution, p: float) -> tuple[Polynomial, bool]:
    """The line with the least Σ|e/σ|ᵖ, and whether it is the only one."""
    sigma = squares.pairs.sigma
    weights = relative_weights(sigma, len(squares.pairs))
    if p == 1:
        return _cornered_line(squares, _least_absolute, weights)
    if p > _MINIMAX_POWER:
        return _cornered_line(squares, _least_largest, weights if sigma is None else sigma)
    return _smooth_line(squares, weights, p), True


def _cornered_line(
    squares: Solution, best: Callable[[Integers, Integers], _Best], sizes: Floats
) -> tuple[Polynomial, bool]:
    """Minimise a total made of straight pieces, exactly. Of tied lines, take the middle one.

    `sizes` are the weights or the error bars, whichever `best` takes after the residuals.
    """
    x, y, whole = squares.x.integers, squares.y.integers, scaled(sizes).integers
    through_origin = 0 not in squares.powers
    if through_origin:  # with a point at (−x, −y) for each at (x, y), the middle intercept is 0
        x, y, whole = np.hstack([[x, y, whole], [-x, -y, whole]])

    def at(slope: Fraction) -> _Best:
        return best(y * slope.denominator - x * slope.numerator, whole)

    def tangent(slope: Fraction) -> _Tangent:
        shares, divisor, *_ = at(slope)
        return _Tangent(Fraction(-shares.dot(x), divisor), Fraction(shares.dot(y), divisor))

    def corner(left: _Tangent, right: _Tangent, flat_is_left: bool) -> Fraction:
        # Where two tangents cross is the lowest that the total could be. If it is not that low
        # there, its own tangent replaces one of them.
        while True:
            slope = (left.height - right.height) / (right.gradient - left.gradient)
            new = tangent(slope)
            if new.height + new.gradient * slope == left.height + left.gradient * slope:
                return slope
            if new.gradient < 0 or (new.gradient == 0 and flat_is_left):
                left = new
            else:
                right = new

    steep = Fraction(2 * np.abs(y).max() + 1)
    while not tangent(-steep).gradient < 0 < tangent(steep).gradient:
        steep *= 1024
    first = corner(tangent(-steep), tangent(steep), flat_is_left=False)
    # Usually the total rises straight after `first`, and this tangent ends the search at once.
    nearby = tangent(first + Fraction(1, first.denominator << 200))
    last = corner(tangent(first - 1), nearby if nearby.gradient > 0 else tangent(steep), True)
    slope = (first + last) / 2
    *_, lowest, highest = at(slope)
    intercept = Fraction(lowest + highest, 2 * slope.denominator)
    line = Polynomial([intercept / squares.y.scale, slope * squares.x.scale / squares.y.scale])
    return line, first == last and (through_origin or lowest == highest)


def _least_absolute(r: Integers, weights: Integers) -> _Best:
    order = np.array(sorted(range(len(r)), key=r.tolist().__getitem__))
    running = 2 * np.cumsum(weights[order])
    median, upper = (np.searchsorted(running, running[-1] // 2, side) for side in ("left", "right"))
    shares = weights.copy()
    shares[order[:median]] *= -1
    shares[order[median]] -= shares.sum()  # the pulls above and below the median must balance
    return _Best(shares, 1, r[order[median]], r[order[upper]])


def _least_largest(r: Integers, bars: Integers) -> _Best:
    # Widen every error bar by the same factor until one intercept lies within them all.
    factor = Fraction()
    while True:
        centres, reach = r * factor.denominator, bars * factor.numerator
        shares = np.zeros(len(r), dtype=object)
        top, bottom = (centres - reach).argmax(), (centres + reach).argmin()
        shares[top] += 1
        shares[bottom] -= 1
        divisor = bars[top] + bars[bottom]
        needed = Fraction(shares.dot(r), divisor)
        if needed == factor:
            intercept = r[top] - factor * bars[top]
            return _Best(shares, divisor, intercept, intercept)
        factor = needed


def _smooth_line(squares: Solution, weights: Floats, p: float) -> Polynomial:
    """Find the small correction to the least squares line, so that offsets cost no figures."""
    from scipy.optimize import brentq

    residuals = squares.residuals()
    height = np.abs(residuals).max()
    if height == 0:
        return squares.polynomial
    has_intercept = 0 in squares.powers
    origin = squares.x.fraction(0) if has_intercept else Fraction()
    offsets = squares.x.less(origin)
    width = np.abs(offsets).max()
    u, v = offsets / width, residuals / height

    def pulls(r: Floats) -> Floats:
        sizes = np.abs(r) * weights
        return np.sign(r) * weights * (sizes / (sizes.max() or 1)) ** (p - 1)

    root = partial(brentq, xtol=1e-15, maxiter=500)

    def intercept(slope: float) -> float:
        r = v - slope * u
        return root(lambda a: pulls(r - a).sum(), r.min(), r.max()) if has_intercept else 0.0

    def turning_pull(slope: float) -> float:
        r = v - slope * u - intercept(slope)
        # Near p = 1, the pull of a point on the line is all rounding: turn about that point.
        return pulls(r) @ (u - u[np.abs(r).argmin()] if has_intercept else u)

    steep = 1.0
    while turning_pull(-steep) * turning_pull(steep) > 0 and math.isfinite(steep):
        steep *= 4
    slope = root(turning_pull, -steep, steep)
    extra_b = Fraction(slope) * Fraction(height) / Fraction(width)
    extra_a = Fraction(intercept(slope)) * Fraction(height) - extra_b * origin
    a, b = squares.polynomial.coefficients
    return Polynomial([a + extra_a, b + extra_b])
