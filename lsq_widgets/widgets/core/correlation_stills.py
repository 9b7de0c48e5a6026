"""The still pictures of CorrelationExplorer and RankExplorer: only what each shows at the start."""

import numpy as np
from matplotlib.axes import Axes

from lsq_widgets.data import Pairs
from lsq_widgets.display import palette
from lsq_widgets.display.picture import draw_legend, label_axes, new_figure
from lsq_widgets.fitting import fit_line
from lsq_widgets.widgets.core.still_picture import STYLES, finished, panels
from lsq_widgets.widgets.core.widget import Json

MOST_CLOUDS = 4


def _draw_points(ax: Axes, points: list[list[float]], axes: list[Json], title: str) -> None:
    ax.plot(*np.transpose(points), "o", color=palette.POINTS, ms=6, zorder=3, clip_on=False)
    ax.set(xlim=axes[0]["range"], ylim=axes[1]["range"])
    label_axes(ax, x_label=axes[0]["label"], y_label=axes[1]["label"], title=title)


def _write_beside(ax: Axes, text: str, point: list[float], lines_down: int = 0) -> None:
    offset = (6, 5 - 13 * lines_down)
    ax.annotate(text, (point[0], point[1]), offset, textcoords="offset points", fontsize=12)


def _draw_products(ax: Axes, points: list[list[float]]) -> None:
    mean_x, mean_y = np.mean(points, axis=0)
    ax.axvline(mean_x, color="black")
    ax.axhline(mean_y, color="black")
    for x, y in points:
        if product := (x - mean_x) * (y - mean_y):
            colour, sign = (palette.POINTS, "+") if product > 0 else (palette.LINE, "−")
            ax.fill_between([mean_x, x], mean_y, y, color=colour, alpha=0.2)
            _write_beside(ax, sign, [x, y])


def _draw_lines(ax: Axes, points: list[list[float]], lines: list[Json]) -> None:
    (x, y), across, up = np.transpose(points), np.array(ax.get_xlim()), np.array(ax.get_ylim())
    ends = [(across, fit_line(x, y).predict(across)), (fit_line(y, x).predict(up), up)]
    for line, (xs, ys) in zip(lines, ends, strict=True):
        colour, dashes = STYLES[line["style"]]
        ax.plot(xs, ys, dashes, color=colour, linewidth=2.2, label=line["name"])
    draw_legend(ax)


def correlation_picture(options: Json, result: Json) -> bytes:
    series = options["clouds"][:MOST_CLOUDS]
    if len(series) > 1:
        figure, axes = new_figure(2, 2, width=7.6, height=6.6)
        for number, (ax, points) in enumerate(zip(axes, series, strict=True), 1):
            _draw_points(ax, points, options["axes"], f"Cloud {number}")
        return finished(figure)
    figure, (ax,) = panels(1)
    _draw_points(ax, series[0], options["axes"], result["r"]["text"] if "r" in result else "r = ?")
    if result.get("products"):
        _draw_products(ax, series[0])
    if result.get("lines"):
        _draw_lines(ax, series[0], result["lines"])
    return finished(figure)


def ranks_picture(pairs: Pairs, options: Json, result: Json) -> bytes:
    """Before the slide, the grid of ranks is empty: on paper, it is there to be filled in."""
    figure, (left, right) = panels(2)
    points, n = np.column_stack([pairs.x, pairs.y]).tolist(), len(pairs)
    grid = [{"range": [0.4, n + 0.6], "label": f"Rank of {axis}"} for axis in "xy"]
    ranked = result.get("ranks", [])
    _draw_points(left, points, options["axes"], f"Values: {result['r']['text']}")
    _draw_points(right, ranked, grid, f"Ranks: {result['rho']['text'] if ranked else 'ρ = ?'}")
    places = range(1, n + 1, 1 + n // 14)
    right.set(xticks=places, yticks=places)
    for ax, shown in ((left, points), (right, ranked)):
        for i, point in enumerate(shown):
            _write_beside(ax, options["names"][i], point, shown[:i].count(point))
    return finished(figure)
