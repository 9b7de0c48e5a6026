"""Reading a curve backwards: from a new y to its x."""

import math
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from ..data import DataError
from ..data.errors import quoted
from ..data.pairs import Floats, as_numbers, is_single
from .notation import format_number, in_full

if TYPE_CHECKING:
    from uncertainties import UFloat

    from .fit import Fit


def calibrate(fit: "Fit", y: float, readings: int | None, sigma: float | None) -> "UFloat":
    from uncertainties import ufloat

    if fit._predictors or not fit._read_back:
        raise DataError("With several predictors, many different points give the same y.")
    whole = isinstance(readings, Real) and readings % 1 == 0 and readings >= 1
    if not (whole or readings is None):
        raise DataError(
            "readings counts the new readings whose mean is y, so it is 1, 2, 3… or None for "
            f"an exact y, but it is {quoted(readings)}."
        )
    if not is_single(y):
        raise DataError("Give one y. For repeated readings, give their mean and their number.")
    target = as_numbers([y], "y")
    _refuse_flat(fit)
    with np.errstate(all="ignore"):
        x, slope = map(float, fit._read_back(float(target[0])))
    if not (math.isfinite(x) and 0 < abs(slope) < math.inf):
        raise DataError(f"The curve is flat where y = {format_number(y)}, so it fixes no x.")
    found = fit._errors.estimate(x, -fit._shares(np.array([x]))[0] / slope)
    if readings is None:
        return found
    error = fit._reading_error(target, sigma)[0] / math.sqrt(readings)
    return found + ufloat(0, 1) * float(error / slope)


def _refuse_flat(fit: "Fit") -> None:
    x = np.append(fit.x, 0) if fit.model == "origin" else fit.x
    heights = np.append(fit.fitted, 0) if fit.model == "origin" else fit.fitted
    lowest, highest = fit._shares(x[[heights.argmin(), heights.argmax()]])
    if np.ptp(heights) <= fit._errors.error(highest - lowest):
        raise DataError(
            "The fit is flat: its slope is zero, or smaller than its own standard error. So a "
            "reading of y says nothing about x. Calibrate over a wider range of x."
        )


def crossing(gap: Callable[[Floats], Floats], x: Floats, y: float) -> float:
    """The one x at which `gap`, the curve less y, is zero: among the data, or else near them."""
    from scipy.optimize import brentq

    low, high = float(x.min()), float(x.max())
    inside = np.union1d(np.linspace(low, high, 1001), np.quantile(x, np.linspace(0, 1, 201)))
    for grid in (inside, np.linspace(low - (high - low) / 2, high + (high - low) / 2, 2001)):
        signs = np.sign(gap(grid))
        found = grid[signs == 0].tolist()
        for index in np.flatnonzero(signs[:-1] * signs[1:] < 0):
            ends = grid[index : index + 2]
            root = brentq(lambda at: gap(np.array([at]))[0], *ends, xtol=1e-300, disp=False)
            # The sign also changes at a pole or a step, where the gap does not close.
            if abs(gap(np.array([root]))[0]) < np.abs(gap(ends)).max() / 100:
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
