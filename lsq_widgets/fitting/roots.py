"""Searches along one variable, for a root or for a minimum."""

from collections.abc import Callable

import numpy as np

from ..data import DataError, Floats
from .notation import format_number, in_full


def lowest_dip(trial: Callable[[float], tuple[float, ...]], sizes: Floats) -> float | None:
    """The slope with the least misfit, or None if the steepest that was tried is as good.

    `trial(slope)` begins with the misfit, and with a number that is positive where the misfit
    falls. There can be several dips, so it is tried at 0 and at each of the rising `sizes`, with
    both signs.
    """
    from scipy.optimize import brentq

    slopes = np.concatenate([-sizes[::-1], [0], sizes])
    misfits, descents, *_ = np.transpose(list(map(trial, slopes)))
    found = [
        brentq(lambda at: trial(at)[1], *slopes[i : i + 2], xtol=sizes[0] * 1e-15, maxiter=500)
        for i in np.flatnonzero((descents[:-1] > 0) & (descents[1:] <= 0))
    ]
    best = min(found, key=trial, default=slopes[0])
    return best if trial(best)[0] < min(misfits[0], misfits[-1]) * (1 - 1e-12) else None


def crossing(gap: Callable[[Floats], Floats], x: Floats, y: float) -> float:
    """The one x at which `gap`, the curve less y, is zero: among the data, or else near them."""
    from scipy.optimize import brentq

    def gap_at(at: float) -> float:
        return gap(np.array([at]))[0]

    low, high = x.min(), x.max()
    inside = np.union1d(np.linspace(low, high, 1001), np.quantile(x, np.linspace(0, 1, 201)))
    for grid in (inside, np.linspace(low - (high - low) / 2, high + (high - low) / 2, 2001)):
        signs = np.sign(gap(grid))
        found = grid[signs == 0].tolist()
        for index in np.flatnonzero(signs[:-1] * signs[1:] < 0):
            near, far = sorted(grid[index : index + 2], key=lambda at: abs(gap_at(at)))
            # If the root is a point of the grid, rounding can give its gap either sign.
            crosses = (gap_at(near) < 0) != (gap_at(far) < 0)
            root = brentq(gap_at, near, far, xtol=1e-300, disp=False) if crosses else near
            # The sign also changes at a pole or a step, where the gap does not close.
            if abs(gap_at(root)) < abs(gap_at(far)) / 100:
                found.append(root)
        if len(found) == 1:
            return found[0]
        if found:
            digits = 4 + int(np.log10(max(1, abs(high) / (high - low))))
            first, second = (format_number(root, digits) for root in sorted(found)[:2])
            raise DataError(
                f"The curve reaches y = {in_full(y)} more than once, at x = {first} and at "
                f"x = {second}. Fit only the points on one side of the turn."
            )
    raise DataError(
        f"The curve does not reach y = {in_full(y)} anywhere near the data, whose x run from "
        f"{in_full(low)} to {in_full(high)}. Calibrate over a range that includes this reading."
    )
