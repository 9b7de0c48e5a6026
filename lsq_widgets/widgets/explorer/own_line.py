"""The student's own line, held as its height at a fixed x near the data, and its slope."""

import math

import numpy as np

from ...data import DataError, Numbers, Pairs, as_numbers
from ...fitting import Fit, format_number
from ...fitting.notation import written_sum
from ..core.widget import Json


def _tidy(value: float, span: float) -> float:
    """The value rounded to about a tenth of the span."""
    return round(float(value), 1 - math.floor(math.log10(span)))


def starting_line(pairs: Pairs, guess: Numbers | None) -> Json:
    """The line's part of the work. Without a guess it is level, at about the mean of y."""
    width = np.ptp(pairs.x) or 1
    anchor = _tidy(pairs.x.min() + width / 2, width)
    level = [_tidy(pairs.y.mean(), np.ptp(pairs.y) or 1), 0.0]
    start = level if guess is None else as_numbers(guess, "guess").tolist()
    if len(start) != 2:
        raise DataError("A guess is an intercept and a slope, such as guess=(2, 0.5).")
    a, b = start
    return {"guess": [a + b * anchor, b], "anchor": anchor, "residualsOf": "guess"}


def line_options(pairs: Pairs) -> Json:
    """Where the handles stand, and how far the sliders and their plot reach."""
    low, width = pairs.x.min(), np.ptp(pairs.x) or 1
    bottom, top = min(0, pairs.y.min()), max(0, pairs.y.max())
    steepest = 2 * (np.ptp(pairs.y) or 1) / width
    reach = steepest * abs(low)
    return {
        # Just outside the data, where they can hide no point.
        "handles": [low - width / 10, low + 11 * width / 10],
        "corners": [[0, bottom], [0, top]],
        "sliderRanges": {"a": [bottom - reach, top + reach], "b": [-steepest, steepest]},
    }


def intercept_and_slope(work: Json) -> tuple[float, float]:
    height, slope = work["guess"]
    a = height - slope * work["anchor"]
    return float(a if abs(a) > 1e-14 * abs(height) else 0), float(slope)


def _figures(residuals: np.ndarray, all_totals: bool) -> list[str]:
    sizes = np.abs(residuals)
    signed = residuals.sum() if abs(residuals.sum()) >= 1e-12 * sizes.sum() else 0
    totals = {"Σe": signed, "Σ|e|": sizes.sum(), "Σe²": sizes @ sizes, "max |e|": sizes.max()}
    named = totals if all_totals else {"S": totals["Σe²"]}
    return [f"{name} = {format_number(value)}" for name, value in named.items()]


def add_own_line(result: Json, pairs: Pairs, work: Json, fit: Fit | None, all_totals: bool) -> None:
    height, slope = work["guess"]
    residuals = pairs.y - (height + slope * (pairs.x - work["anchor"]))
    # A line that is dragged exactly onto a point must not show 4×10⁻¹⁶.
    residuals[np.abs(residuals) < 4 * np.spacing(np.abs(pairs.y).max())] = 0
    a, b = map(format_number, intercept_and_slope(work))
    equation = "ŷ = " + written_sum([(a, ""), (b, "x")])
    result["guess"] = {
        "name": "Your line",
        "equation": equation,
        "figures": _figures(residuals, all_totals),
    }
    if fit is not None:
        # The two lines are scored alike, to be read one above the other.
        result["fit"]["figures"] = _figures(fit.residuals, all_totals)
