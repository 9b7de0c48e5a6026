"""Drawing the picture that stands in for a widget when there is no kernel."""

import textwrap
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...display.picture import Picture, draw_legend, label_axes, new_figure, to_png
from .saved_work import Json
from .styles import STYLES

_CAPTION = "A still picture. To use it, run the code from the top."
_CROWD = 300  # beyond this many points, their residuals and error bars hide the data
_MARKERS = {"dots": "o", "diamonds": "D", "crosses": "+"}


def _draw_mark(ax: Axes, mark: Json) -> None:
    colour, dashes = STYLES.get(mark["style"], (None, []))
    colour = colour or "black"
    shape, count = mark["shape"], len(mark["points"])
    if not count:
        return
    # A y of None becomes NaN, where Matplotlib breaks a curve.
    columns = np.array(mark["points"], float).T
    if shape in _MARKERS:
        inside = "white" if mark["style"] == "held-back" else colour
        size = 18 if shape == "crosses" else 7 if count < 60 else 2
        ax.plot(*columns, _MARKERS[shape], color=colour, mfc=inside, ms=size)
    elif shape == "patch":
        ax.fill(*columns, color=colour, alpha=0.25)
    elif shape == "curve":
        label = f"{mark['name']}: {mark['equation']}" if "name" in mark else None
        ax.plot(
            *columns,
            dashes=[each / 3 for each in dashes],
            color=colour,
            linewidth=2.2,
            label=label,
        )
    elif count <= _CROWD:
        ax.vlines(*columns, color=colour, linewidth=1.6)


def _draw_plot(ax: Axes, plot: Json) -> None:
    across, up = plot["axes"]
    if up.get("log"):
        ax.set_yscale("log")
    ax.set(xlim=across["range"], ylim=up["range"])
    for ticks, axis in ((ax.xaxis, across), (ax.yaxis, up)):
        if axis.get("whole"):
            ticks.set_major_locator(MaxNLocator(integer=True))
    for mark in plot["marks"]:
        _draw_mark(ax, mark)
    labels_at: Counter[str] = Counter()  # labels of one point go under each other
    for point, text in plot["labels"]:
        offset = (6, 5 - 13 * labels_at[str(point)])
        labels_at[str(point)] += 1
        ax.annotate(text, point, offset, textcoords="offset points", fontsize=12)
    label_axes(ax, x_label=across["label"], y_label=up["label"])
    ax.set_title(textwrap.fill(plot["title"], 38), fontsize=13)
    if any("name" in mark for mark in plot["marks"]):
        draw_legend(ax)


def _plots(plots: list[Json]) -> Picture:
    """One plot, or two to a row."""
    sizes = {1: (1, 1, 6.6, 4.4), 2: (2, 1, 9.6, 4.4), 4: (2, 2, 7.6, 6.6)}
    figure, axes = new_figure(*sizes[len(plots)])
    for ax, plot in zip(axes, plots, strict=True):
        _draw_plot(ax, plot)
    return figure


def _card(heading: str, *paragraphs: str) -> Picture:
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 78)]
    height = 0.95 + 0.34 * len(lines)
    figure, (ax,) = new_figure(width=8, height=height)
    ax.remove()
    style: Json = {"va": "top", "parse_math": False}
    figure.text(0.02, 1 - 0.12 / height, heading, fontsize=13, fontweight="bold", **style)
    figure.text(0.02, 1 - 0.5 / height, "\n".join(lines), fontsize=12, linespacing=1.7, **style)
    return figure


def draw(still: list[Any]) -> bytes:
    """A PNG of what a widget's `still` gives."""
    figure = _card(*still) if isinstance(still[0], str) else _plots(still)
    figure.supxlabel(_CAPTION, fontsize=11, color="#555555", style="italic")
    return to_png(figure)
