"""The notebooks' figures and the widgets' still pictures.

Nothing here goes through pyplot, so no figure is kept alive or shown a second time.
"""

import io
import textwrap
import warnings
from base64 import b64encode
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..data import DataError
from ..fitting import Fit, format_number
from . import palette

_FONT_SIZE = 12
_DOTS_PER_INCH = 100
_CROWD = 300  # beyond this many points, residual lines and error bars hide the data
_DASHES = ("--", "-.", ":", (0, (6, 2, 1, 2, 1, 2)))


class Picture(Figure):
    """A Matplotlib figure that a notebook shows as one small PNG with a description."""

    description = "A plot"

    def __repr__(self) -> str:
        return f"<{self.description}>"

    __str__ = __repr__

    def _repr_png_(self) -> bytes:
        return to_png(self)

    def _ipython_display_(self) -> None:
        # Once pyplot has been used, IPython prefers its own, larger PNG to _repr_png_.
        from IPython.display import display

        bundle = {"image/png": b64encode(to_png(self)).decode(), "text/plain": repr(self)}
        display(bundle, raw=True, metadata={"image/png": {"alt": self.description}})


def plot_fit(
    fit: Fit,
    *more_fits: Fit,
    labels: Sequence[str] | None = None,
    x_label: str = "x",
    y_label: str = "y",
    title: str | None = None,
    residuals: bool = True,
    log_x: bool = False,
    log_y: bool = False,
) -> Picture:
    """The points and the fitted curve, with the residuals beneath. Further fits are overlaid."""
    fits = _checked([fit, *more_fits], labels, "labels")
    figure, axes = new_figure(rows=1 + residuals, height=5.4 if residuals else 4.2)
    if residuals:
        _put_under(axes[0], axes[1])
    for name, wanted in (("x", log_x), ("y", log_y)):
        if wanted:
            _use_log_scale(axes[0], name, fits)
    names = [labels] if isinstance(labels, str) else labels or [None] * len(fits)
    styles = [(palette.LINE, "-", "o"), *zip(palette.OTHERS, _DASHES, "s^Dv", strict=True)]
    for each, name, (colour, dashes, marker) in zip(fits, names, cycle(styles)):
        own_data = not (np.array_equal(each.x, fit.x) and np.array_equal(each.y, fit.y))
        draw_fit(
            axes[0],
            each,
            label=each.equation if name is None else f"{name}: {each.equation}",
            colour=colour,
            dashes=dashes,
            points=each is fit or own_data,
            point_colour=colour if own_data else palette.POINTS,
            marker=marker,
            residuals=not more_fits,
        )
        if residuals:
            draw_residuals(axes[1], each, colour=colour if more_fits else None, marker=marker)
    label_axes(axes[0], y_label=y_label, title=title)
    label_axes(axes[-1], x_label=x_label)
    draw_legend(axes[0])
    figure.description = f"Plot of {y_label} against {x_label}, with " + " and ".join(
        map(str, fits)
    )
    return figure


def plot_side_by_side(
    fits: Sequence[Fit],
    titles: Sequence[str] | None = None,
    *,
    x_label: str = "x",
    y_label: str = "y",
    residuals: bool = True,
    log_x: bool = False,
    log_y: bool = False,
    same_scale: bool = True,
) -> Picture:
    """A panel for each fit, with its residuals beneath, on the same scales unless told not."""
    fits = _checked(fits, titles, "titles")
    count = len(fits)
    figure, axes = new_figure(
        count, 1 + residuals, width=min(10.4, 4.4 * count), height=4.8 if residuals else 3.4
    )
    for column, fit in enumerate(fits):
        panel = axes[column::count]
        if residuals:
            _put_under(*panel)
        for name, wanted in (("x", log_x), ("y", log_y)):
            if wanted:
                _use_log_scale(panel[0], name, [fit])
        if same_scale and column:
            panel[0].sharex(axes[0])
            for ax, first in zip(panel, axes[::count], strict=True):
                ax.sharey(first)
                ax.tick_params(labelleft=False)
        draw_fit(panel[0], fit)
        if residuals:
            draw_residuals(panel[1], fit, y_label="" if column else "Residual")
        heading = [*([titles[column]] if titles else []), _wrapped(fit.equation, 100 // count)]
        label_axes(panel[0], y_label=None if column else y_label)
        panel[0].set_title("\n".join(heading), fontsize=_FONT_SIZE, parse_math=False)
        label_axes(panel[-1], x_label=x_label)
    figure.description = "Side by side: " + "; ".join(map(str, fits))
    return figure


def plot_families() -> Picture:
    """The shapes of the five families of curves."""
    x = np.linspace(0.08, 4, 100)
    families = [
        ("Straight line", "a + bx", x),
        ("Parabola", "a + bx + cx^2", x * (5 - x)),
        ("Exponential", "ab^x", 3**x),
        ("Power", "ax^b", x**1.8),
        ("Logarithmic", r"a + b\,\ln x", np.log(x)),
    ]
    figure, axes = new_figure(len(families), width=10, height=2.5)
    for ax, (name, formula, y) in zip(axes, families, strict=True):
        ax.plot(x, y, color=palette.LINE, linewidth=2.5)
        ax.set_title(f"{name}\n$\\hat{{y}} = {formula}$", fontsize=_FONT_SIZE + 1)
        ax.set(xticks=[], yticks=[])
        label_axes(ax, x_label="x", y_label="y")
    figure.description = "Five families of curves: " + ", ".join(f[0].lower() for f in families)
    return figure


def new_figure(
    columns: int = 1, rows: int = 1, width: float = 7.2, height: float = 4.2
) -> tuple[Picture, list[Axes]]:
    """An empty figure, sized in inches, and its axes, row by row."""
    figure = Picture((width, height), dpi=_DOTS_PER_INCH, layout="constrained", facecolor="white")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=_FONT_SIZE - 1)
        ax.grid(color="#ebebeb")
        ax.set_axisbelow(True)
        ax.locator_params(nbins="auto", steps=[1, 2, 5, 10])
    return figure, axes


def draw_fit(
    ax: Axes,
    fit: Fit,
    *,
    label: str | None = None,
    colour: str = palette.LINE,
    dashes: Any = "-",
    points: bool = True,
    point_colour: str = palette.POINTS,
    marker: str = "o",
    residuals: bool = True,
) -> None:
    """The curve, the points with their error bars, and a grey line for each residual."""
    low, high = fit.x.min(), fit.x.max()
    if ax.get_xscale() == "log":
        grid = np.geomspace(low, high, 300)
    elif fit.model == "origin":
        grid = np.linspace(min(low, 0), max(high, 0), 300)
    else:
        grid = np.linspace(low, high, 300)
    ax.plot(grid, fit.trace(grid), color=colour, linestyle=dashes, linewidth=2.2, label=label)
    if residuals and len(fit.x) <= _CROWD:
        ax.vlines(fit.x, fit.fitted, fit.y, color=palette.RESIDUAL, linewidth=1.6, zorder=1.9)
    if points:
        _draw_points(ax, fit, fit.y, point_colour, marker)


def draw_residuals(
    ax: Axes, fit: Fit, *, colour: str | None = None, marker: str = "o", y_label: str = "Residual"
) -> None:
    """Each residual against its x, about a line at zero. Give a `colour` to overlay several."""
    ax.axhline(0, color=palette.RESIDUAL if colour else palette.LINE, linewidth=1.4)
    # Magnified, the rounding in a perfect fit would look like a pattern.
    exact = np.abs(fit.residuals).max() <= 1e-12 * np.ptp(fit.y)
    heights = np.zeros(len(fit.x)) if exact else fit.residuals
    if not colour and len(fit.x) <= _CROWD:
        ax.vlines(fit.x, 0, heights, color=palette.RESIDUAL, linewidth=1.6, zorder=1.9)
    _draw_points(ax, fit, heights, colour or palette.POINTS, marker)
    ax.update_datalim([(fit.x[0], -heights.min()), (fit.x[0], -heights.max())])
    ax.margins(y=0.15)
    label_axes(ax, y_label=y_label)


def label_axes(
    ax: Axes, *, x_label: str | None = None, y_label: str | None = None, title: str | None = None
) -> None:
    """Write labels just as given: a $ in them is a dollar, never mathematics."""
    for write, text, width in (
        (ax.set_xlabel, x_label, 60),
        (ax.set_ylabel, y_label, 34),
        (ax.set_title, title, 60),
    ):
        if text is not None:
            write(_wrapped(text, width), fontsize=_FONT_SIZE + 1, parse_math=False)


def draw_legend(ax: Axes) -> None:
    """Name the labelled curves in a key above the plot, where it can hide no point."""
    curves = [line for line in ax.lines if not str(line.get_label()).startswith(("_child", "_no"))]
    legend = ax.legend(
        curves,
        [_wrapped(str(curve.get_label()), 60) for curve in curves],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        borderaxespad=0,
        frameon=False,
        fontsize=_FONT_SIZE,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    if title := ax.get_title():
        ax.set_title("")
        legend.set_title(title, {"size": _FONT_SIZE + 1, "weight": "bold"})
        legend.get_title().set_parse_math(False)
        legend.set_alignment("left")


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG of 64 colours, a third of the usual size."""
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    png = io.BytesIO()
    image.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        png, "PNG", optimize=True
    )
    return png.getvalue()


def _draw_points(ax: Axes, fit: Fit, heights: Any, colour: str, marker: str) -> None:
    count = len(heights)
    if fit.sigma is not None and count <= _CROWD:
        ax.errorbar(fit.x, heights, fit.sigma, fmt="none", ecolor=colour, elinewidth=1, capsize=3)
    size = 7 if count <= 40 else 4 if count <= _CROWD else 1.5
    ax.plot(fit.x, heights, marker, color=colour, markersize=size, zorder=3 if size > 2 else 1.8)


def _put_under(main: Axes, residuals: Axes) -> None:
    residuals.sharex(main)
    main.tick_params(labelbottom=False)
    main.xaxis.get_offset_text().set_visible(False)
    if grid := main.get_gridspec():
        grid.set_height_ratios([5, 2])


def _use_log_scale(ax: Axes, name: str, fits: Sequence[Fit]) -> None:
    for fit in fits:
        values = getattr(fit, name)
        for index in np.flatnonzero(values <= 0)[:1]:
            raise DataError(
                f"A logarithmic axis shows only positive numbers, but {name} in row {index + 1} "
                f"is {format_number(values[index])}. Use log_{name}=False."
            )
    ax.set(**{f"{name}scale": "log"})


def _checked(fits: Sequence[Fit], names: Sequence[str] | None, kind: str) -> list[Fit]:
    if not fits or not all(isinstance(fit, Fit) for fit in fits):
        raise DataError("Fit the data first, then plot the result: plot_fit(fit_line(x, y)).")
    if any(fit.x.ndim > 1 for fit in fits):
        raise DataError("A fit with several predictors has no single x axis to be drawn against.")
    if names is not None and (1 if isinstance(names, str) else len(names)) != len(fits):
        raise DataError(f"Give a list of {kind} with one for each fit: {len(fits)} in all.")
    return list(fits)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(str(text), width, max_lines=4, placeholder=" …")
