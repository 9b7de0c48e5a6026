"""Plots of fits and their residuals."""

# Matplotlib is a large download in the browser, so it loads only when something is drawn.
from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, cycle
from typing import TYPE_CHECKING

import numpy as np

from ..data import DataError, Floats
from ..data.tables.labels import split_label
from ..fitting import FAMILIES, Fit, format_number
from ..fitting.summary import parameter_rows
from . import palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .picture import Picture

_CROWD = 300  # beyond this many points, residual lines and error bars hide the data


# The colour, dashes and marker of each fit in a plot.
_STYLES = [
    (palette.LINE, "-", "o"),
    *zip(palette.OTHERS, ("--", "-.", ":", (0, (6, 2, 1, 2, 1, 2))), "s^Dv", strict=True),
]


def plot_fit(
    fit: Fit,
    *more_fits: Fit,
    labels: Sequence[str] | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    title: str | None = None,
    residuals: bool = True,
    log_x: bool = False,
    log_y: bool = False,
    band: bool | float = False,
    new_reading: bool = False,
    errors: bool | None = None,
) -> Picture:
    """The points and the fitted curve, with the residuals beneath. Further fits are overlaid.

    `band` shades the curve's 95% band, or that of a level such as 0.68, and `new_reading` adds the
    wider one for a new reading. `errors` lists each parameter ± its error: by default, when one
    fit is drawn that has a band, error bars or headings.
    """
    from .picture import draw_legend, label_axes, new_figure

    fits, names = _checked([fit, *more_fits], labels, "labels")
    level = 0.95 if band is True or (new_reading and not band) else band
    alone = not more_fits
    if errors is None:
        headed = (fit.x_label, fit.y_label) != ("x", "y")
        errors = alone and bool(level or headed or fit.sigma is not None)
    fits = [each.labelled(x_label, y_label) for each in fits]
    keys = [_key(each) if errors else each.equation for each in fits]
    further_lines = sum(key.count("\n") for key in keys) + (bool(level) + new_reading) * len(fits)
    height = (5.4 if residuals else 4.2) + 0.22 * further_lines
    figure, axes = new_figure(rows=1 + residuals, height=height)
    _set_scales(axes, fits, log_x, log_y, room=70)
    for each, name, key, (colour, dashes, marker) in zip(fits, names, keys, cycle(_STYLES)):
        own_data = not (np.array_equal(each.x, fit.x) and np.array_equal(each.y, fit.y))
        grid = _grid(axes[0], each, [each])
        label = f"{name}: {key}" if name else key
        axes[0].plot(grid, each.trace(grid), color=colour, ls=dashes, linewidth=2.2, label=label)
        if each is fits[0] or own_data:
            _draw_data(axes[0], each, colour if own_data else palette.POINTS, marker, alone)
        if level:
            _draw_bands(axes[0], each, grid, level, new_reading, colour)
        if residuals:
            _draw_residuals(axes[1], each, palette.POINTS if alone else colour, marker, alone)
    x_label, y_label = fits[0].x_label, fits[0].y_label
    if residuals:
        unit = split_label(y_label).unit
        label_axes(axes[1], y_label="Residual")
        if 0 < len(unit) < 12:
            axes[1].yaxis.label.set_text(f"Residual\n({unit})")
    label_axes(axes[0], y_label=y_label, title=title)
    label_axes(axes[-1], x_label=x_label)
    draw_legend(axes[0])
    equations = " and ".join(map(str, fits))
    figure.description = f"Plot of {y_label} against {x_label}, with {equations}"
    if level:
        figure.description += f", and its {100 * level:g}% band"
    return figure


def plot_side_by_side(
    fits: Sequence[Fit],
    titles: Sequence[str] | None = None,
    *,
    x_label: str | None = None,
    y_label: str | None = None,
    residuals: bool = True,
    log_x: bool = False,
    log_y: bool = False,
    same_scale: bool = True,
) -> Picture:
    """A panel for each fit, with its residuals beneath, on the same scales unless told not.

    There are two panels in a row, so that they can be read on a phone.
    """
    from .picture import FONT_SIZE, label_axes, new_figure, wrapped

    fits, titles = _checked(fits, titles, "titles")
    fits = [fit.labelled(x_label, y_label) for fit in fits]
    columns, rows = min(len(fits), 2), (len(fits) + 1) // 2
    height = rows * (4.8 if residuals else 3.1)
    figure, axes = new_figure(columns, rows * (1 + residuals), 1.2 + 3.2 * columns, height)
    # Each panel holds the plot and, if they are wanted, its residuals.
    panels = np.array(axes).reshape(rows, -1, columns).swapaxes(1, 2).reshape(-1, 1 + residuals)
    for ax in panels[len(fits) :].flat:
        ax.remove()
    for index, (fit, panel) in enumerate(zip(fits, panels, strict=False)):
        at_left = index % 2 == 0
        if same_scale and index:
            panel[0].sharex(axes[0])
            for ax, first in zip(panel, panels[0], strict=True):
                ax.sharey(first)
                ax.tick_params(labelleft=at_left)
        _set_scales(panel, fits if same_scale else [fit], log_x, log_y, room=38)
        # One line through several data sets looks the same only over the same range.
        among = fits if same_scale and fit.model == "line" else [fit]
        grid = _grid(panel[0], fit, among)
        panel[0].plot(grid, fit.trace(grid), color=palette.LINE, linewidth=2.2)
        _draw_data(panel[0], fit)
        if residuals:
            _draw_residuals(panel[1], fit)
            label_axes(panel[1], y_label="Residual" if at_left else "")
        if at_left or fit.y_label != fits[index - 1].y_label:
            label_axes(panel[0], y_label=fit.y_label)
        label_axes(panel[-1], x_label=fit.x_label)
        title = f"{wrapped(titles[index], 31)}\n{wrapped(fit.equation, 31)}".lstrip()
        panel[0].set_title(title, fontsize=FONT_SIZE, parse_math=False)
    figure.description = "Side by side: " + "; ".join(map(str, fits))
    return figure


def plot_families() -> Picture:
    """The shapes of the lecture's five families of curves."""
    from .picture import FONT_SIZE, label_axes, new_figure

    x = np.linspace(0.08, 4, 100)
    shapes = {
        "line": x,
        "parabola": x * (5 - x),
        "exponential": 3**x,
        "power": x**1.8,
        "logarithmic": np.log(x),
    }
    names = [FAMILIES[name].title.removesuffix(" curve") for name in shapes]
    figure, axes = new_figure(3, 2, width=6.6, height=4.6)
    axes.pop().remove()
    for ax, name, family in zip(axes, names, shapes, strict=True):
        ax.plot(x, shapes[family], color=palette.LINE, linewidth=2.5)
        ax.set_title(f"{name.capitalize()}\nŷ = {FAMILIES[family].formula}", size=FONT_SIZE + 2)
        ax.set(xticks=[], yticks=[])
        label_axes(ax, x_label="x", y_label="y")
    figure.description = "Five families of curves: " + ", ".join(names)
    return figure


def _key(fit: Fit) -> str:
    """The model and its parameters, rounded as in its summary; or its equation if it has no ±."""
    rows = parameter_rows(fit)
    if not any("±" in row.value for row in rows):
        return fit.equation
    return "\n".join([f"ŷ = {fit.family.formula}", *map(str, rows)])


def _grid(ax: Axes, fit: Fit, among: Sequence[Fit]) -> Floats:
    """The x at which to draw the curve, across the data of all the fits `among`."""
    low, high = _x_range(among)
    spaced = np.geomspace if ax.get_xscale() == "log" else np.linspace
    if fit.model == "origin" and spaced is np.linspace:
        low, high = min(low, 0), max(high, 0)
    grid = np.union1d(spaced(low, high, 300), fit.x[:_CROWD])
    for pole in fit.family.poles:
        if low < pole < high:
            # The curve stops at the nearest point on each side, or it would dwarf the data. It
            # has no value at the pole itself, which breaks the line there.
            before, after = fit.x[fit.x < pole].max(), fit.x[fit.x > pole].min()
            grid = np.union1d(grid[(grid <= before) | (grid >= after)], pole)
    return grid


def _draw_bands(
    ax: Axes, fit: Fit, grid: Floats, level: float, new_reading: bool, colour: str
) -> None:
    drawn = np.isfinite(fit.trace(grid))
    at = np.where(drawn, grid, fit.x[0])
    name = f"{100 * level:g}% band for"
    inner = ax.fill_between(grid, *fit.band(at, level), drawn, color=colour, alpha=0.2, linewidth=0)
    inner.set_label(f"{name} the {'line' if fit.family.straight else 'curve'}")
    if new_reading:
        outer = ax.fill_between(grid, *fit.band(at, level, True), drawn, facecolor="none")
        outer.set(edgecolor=colour, linestyle="--", linewidth=1.6, label=f"{name} a new reading")


def _draw_data(
    ax: Axes, fit: Fit, colour: str = palette.POINTS, marker: str = "o", alone: bool = True
) -> None:
    """The points, with error bars or with lines to the curve."""
    x, y, count, weighted = fit.x, fit.y, len(fit.y), fit.sigma is not None
    if weighted and count <= _CROWD:
        ax.errorbar(x, y, fit.sigma, fit.sigma_x, "none", ecolor=colour, elinewidth=1, capsize=3)
    elif alone and count <= _CROWD:  # beside error bars, these would pass for more of them
        ax.vlines(x, fit.fitted, y, color=palette.RESIDUAL, linewidth=1.6, zorder=1.9)
    size = (5 if weighted else 7) if count <= 40 else 4 if count <= _CROWD else 1.5
    layer = 3 if size > 2 else 1.8  # a crowd goes under the curve
    (points,) = ax.plot(x, y, marker, color=colour, markersize=size, zorder=layer)
    if marker != "o":  # a further fit's marks are hollow, so that they hide nothing
        points.set(markerfacecolor="none", markeredgewidth=1.6, markersize=size * 1.3)


def _draw_residuals(
    ax: Axes, fit: Fit, colour: str = palette.POINTS, marker: str = "o", alone: bool = True
) -> None:
    """Each residual against its x, about a line at zero."""
    ax.axhline(0, color=palette.LINE if alone else palette.RESIDUAL, linewidth=1.4)
    # Magnified, the rounding in a perfect fit would look like a pattern.
    heights = np.zeros(len(fit.x)) if fit.perfect else fit.residuals
    bars = None if fit.sigma is None else fit.error_bars
    flattened = replace(fit, y=heights, fitted=0 * heights, sigma=bars, sigma_x=None)
    _draw_data(ax, flattened, colour, marker, alone)
    reach = np.abs(heights).max() or np.ptp(fit.y) / 10 or 1
    ax.update_datalim([(fit.x[0], -reach), (fit.x[0], reach)])
    ax.margins(y=0.15)


def _x_range(fits: Sequence[Fit]) -> tuple[float, float]:
    return min(fit.x.min() for fit in fits), max(fit.x.max() for fit in fits)


def _set_scales(
    panel: Iterable[Axes], fits: Sequence[Fit], log_x: bool, log_y: bool, room: float
) -> None:
    """Put the residuals under the plot, with as many x ticks as fit in `room` characters."""
    main, *below = panel
    for residuals in below:
        residuals.sharex(main)
        main.tick_params(labelbottom=False)
        if grid := main.get_gridspec():
            grid.set_height_ratios([5, 2] * (grid.nrows // 2))
    for name in compress("xy", (log_x, log_y)):
        for values in (getattr(fit, name) for fit in fits):
            for index in np.flatnonzero(values <= 0)[:1]:
                raise DataError(
                    f"A logarithmic axis shows only positive numbers, but {name} in row "
                    f"{index + 1} is {format_number(values[index])}. Use log_{name}=False."
                )
        main.set(**{f"{name}scale": "log"})
    if not log_x:
        low, high = _x_range(fits)
        shared_figures = int(np.log10(max(1, abs(high) / (high - low)))) if high > low else 0
        longest = max(len(format_number(end, 3 + shared_figures)) for end in (low, high))
        whole = all((fit.x % 1 == 0).all() for fit in fits)  # no 2011.5 among whole years
        main.locator_params("x", nbins=int(np.clip(room / (longest + 4), 2, 9)), integer=whole)


def _checked(
    fits: Sequence[Fit], names: Sequence[str] | None, kind: str
) -> tuple[Sequence[Fit], Sequence[str]]:
    """The fits, and a name for each, which may be empty."""
    if not fits or not all(isinstance(fit, Fit) for fit in fits):
        raise DataError("Fit the data first, then plot the result: plot_fit(fit_line(x, y)).")
    if any(fit.x.ndim > 1 for fit in fits):
        raise DataError("A fit with several predictors has no single x axis to be drawn against.")
    if names is None:
        return fits, [""] * len(fits)
    names = [names] if isinstance(names, str) else names
    if len(names) != len(fits):
        raise DataError(f"Give a list of {kind} with one for each fit: {len(fits)} in all.")
    return fits, names
