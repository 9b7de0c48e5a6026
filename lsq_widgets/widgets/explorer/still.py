"""FitExplorer's still picture: the data and curves, beside the most useful of its other plots."""

import numpy as np

from ...data import Pairs
from ...fitting import fit_line
from ..core.plots import axis_around, contours, data_plot, fit_plots, mark, plot
from ..core.widget import Json


def _surface(pairs: Pairs, a: float, b: float) -> Json:
    """The map of S, whose rings reach past the line with this intercept and slope."""
    best = fit_line(pairs)
    reach = np.linalg.norm(best.fitted - a - b * pairs.x) or 1
    rings = contours(best, "points", reach * np.array([0.2, 0.5, 0.9, 1.4]))
    intercepts, slopes = np.transpose(rings[-1]["points"])
    axes = [axis_around("Intercept, a", intercepts), axis_around("Slope, b", slopes)]
    return plot(axes, [*rings, mark("diamonds", "guess", a, b)], "S: the inner rings are lowest")


def still_plots(pairs: Pairs, result: Json, names: list[str], a: float, b: float) -> list[Json]:
    """`a` and `b` are the intercept and slope of the student's own line."""
    if "guess" in names:
        ends = np.array(axis_around("", pairs.x)["range"])
        segments = np.column_stack([pairs.x, pairs.y, a + b * pairs.x])
        line = mark("curve", "guess", ends, a + b * ends) | {"residuals": segments}
        result = {**result, "guess": result["guess"] | line}
    data, residuals = fit_plots(pairs, result)
    if "criteria" in result:
        data = data_plot(pairs, result["criteria"]["lines"], [])
    if "means" in names:
        data["marks"].append(mark("crosses", "means", *result["means"]))
    if "heldBack" in result:
        held = result["heldBack"]["indices"]
        data["marks"].append(mark("diamonds", "held-back", pairs.x[held], pairs.y[held]))
    others: list = [
        "surface" in names and np.ptp(pairs.x) and _surface(pairs, a, b),
        result.get("heldBack"),
        result.get("chiSquared"),
        "residual_plot" in names and residuals,
    ]
    return [data, *filter(None, others)][:2]
