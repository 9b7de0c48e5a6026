"""CorrelationExplorer's still picture: only what it shows at the start."""

import numpy as np

from lsq_widgets.fitting import fit_line
from lsq_widgets.widgets.core.plots import mark, plot
from lsq_widgets.widgets.core.widget import Json


def still_plots(clouds: list[list[list[float]]], axes: list[Json], result: Json) -> list[Json]:
    if len(clouds) > 1:
        return [
            plot(axes, [mark("dots", "points", *np.transpose(points))], f"Cloud {number}")
            for number, points in enumerate(clouds[:4], 1)
        ]
    xs, ys = np.transpose(clouds[0])
    across, up = (axis["range"] for axis in axes)
    marks, labels = [], []
    if result.get("products"):
        mean_x, mean_y = xs.mean(), ys.mean()
        marks += [mark("curve", "trend", across, mean_y), mark("curve", "trend", mean_x, up)]
        for x, y in clouds[0]:
            if product := (x - mean_x) * (y - mean_y):
                style, sign = ("points", "+") if product > 0 else ("fit", "−")
                marks.append(mark("patch", style, [mean_x, x, x, mean_x], [mean_y, mean_y, y, y]))
                labels.append(((x, y), sign))
    if result.get("lines"):
        y_on_x, x_on_y = result["lines"]
        marks += [
            y_on_x | mark("curve", "fit", across, fit_line(xs, ys).predict(across)),
            x_on_y | mark("curve", "guess", fit_line(ys, xs).predict(up), up),
        ]
    title = result["r"]["text"] if "r" in result else "r = ?"
    return [plot(axes, [*marks, mark("dots", "points", xs, ys)], title, labels=labels)]
