"""Plots described as data, which the browser and the still picture draw alike.

A mark's `shape` is a method of `Plot` in `js/plot.js`, and its `style` a name in `styles`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...data import Floats, Pairs
from ...fitting import Fit
from ...fitting.notation import counted
from .widget import Json


def axis(label: str, low: float, high: float, **options: bool) -> Json:
    """The options are `log`, and `whole` for ticks at whole numbers only."""
    return {"label": label, "range": [low, high], **options}


def axis_around(label: str, values: np.ndarray) -> Json:
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = 0.12 * (high - low or abs(high)) or 1
    return axis(label, low - margin, high + margin)


def mark(shape: str, style: str, *columns: ArrayLike, **details: str) -> Json:
    """The columns are x and y. For the shape "stems", a third has the y of the other ends.

    A curve with the details `name` and `equation` is listed in the plot's key.
    """
    points = np.column_stack(np.broadcast_arrays(*columns)).tolist()
    return {"shape": shape, "style": style, "points": points, **details}


def contours(fit: Fit, style: str, radii: Floats) -> list[Json]:
    """A ring on a line's map of S(a, b) for each radius, which is √(S − S_min).

    S = S_min + n(a + b x̄ − ȳ)² + Sxx(b − b_best)², so each ring is an ellipse.
    """
    angles = np.linspace(0, 2 * np.pi, 73)
    tilt = np.sin(angles) / fit.x.std()
    lift = np.cos(angles) - tilt * fit.x.mean()
    return [
        mark("patch", style, fit.a + r * lift, fit.b + r * tilt)
        for r in radii / np.sqrt(len(fit.x))
    ]


def plot(
    axes: Sequence[Json],
    marks: Sequence[Json],
    title: str = "",
    description: str = "",
    labels: Sequence[tuple[Sequence[float], str]] = (),
) -> Json:
    """The description is for screen readers. Each label is a point, and the text beside it."""
    return {
        "axes": axes,
        "marks": marks,
        "title": title,
        "description": description,
        "labels": labels,
    }


def data_plot(
    pairs: Pairs,
    curves: Sequence[Json],
    residuals: Sequence[Sequence[float]],
    axes: Sequence[Json] = (),
    title: str = "",
) -> Json:
    """The points and curves, with a line for each residual, which is given as [x, y, ŷ]."""
    x, y, sigma = pairs.x, pairs.y, pairs.sigma
    low, high = (y, y) if sigma is None else (y - sigma, y + sigma)
    marks = [
        {"shape": "stems", "style": "residuals", "points": residuals},
        mark("stems", "points", x, low, high),
        *curves,
        mark("dots", "points", x, y),
    ]
    axes = axes or [axis_around(pairs.x_label, x), axis_around(pairs.y_label, np.append(low, high))]
    description = (
        f"Plot of {pairs.y_label} against {pairs.x_label}, with {counted(len(x), 'point')}."
    )
    return plot(axes, marks, title, description)


def fit_plots(pairs: Pairs, result: Json) -> list[Json]:
    """The data with the curves in a widget's result, and then the first curve's residuals."""
    curves = [result[key] for key in ("guess", "fit", "byLogs") if key in result]
    residuals = curves[0]["residuals"] if curves else []
    data = data_plot(pairs, curves, residuals)
    x, y, fitted = np.reshape(residuals, (-1, 3)).T
    # Rounding in a perfect fit must not be magnified into a pattern.
    errors = np.where(np.abs(y - fitted) > 1e-12 * np.abs(y), y - fitted, 0)
    across = data["axes"][0]
    marks = [
        mark("curve", "fit", across["range"], 0),
        mark("stems", "residuals", x, errors, 0),
        mark("dots", "points", x, errors),
    ]
    return [data, plot([across, axis_around("Residual", np.append(errors, 0))], marks)]
