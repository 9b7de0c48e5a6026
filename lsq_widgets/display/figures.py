"""Plots of fits and their residuals."""

# Matplotlib is a large download in the browser, so it loads only when something is drawn.
from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from lsq_widgets.data.tables.labels import split_label

from ..data import DataError
from ..data.pairs import Floats
from ..fitting import FAMILIES, Fit, format_number
from ..fitting.summary import formula, parameter_rows
from . import palette

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

    from .picture import Picture

_CROWD = 300  # beyond this many points, residual lines and error bars hide the data
_DASHES = ("--", "-.", ":", (0, (6, 2, 1, 2, 1, 2)))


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

    fits = _checked([fit, *more_fits], labels, "labels")
    level = 0.95 if band is True or (new_reading and not band) else band
    if errors is None:
        headed = (fit.x_label, fit.y_label) != ("x", "y")
        errors = not more_fits and bool(level or headed or fit.sigma is not None)
    fits = [each.labelled(x_label, y_label) for each in fits]
    fit, bands = fits[0], []
    x_label, y_label = _labels(fit, x_label, y_label)
    keys = [_key(each) if errors else each.equation for each in fits]
    further_lines = sum(key.count("\n") for key in keys) + (bool(level) + new_reading) * len(fits)
    height = (5.4 if residuals else 4.2) + 0.22 * further_lines
    figure, axes = new_figure(rows=1 + residuals, height=height)
    if residuals:
        _put_under(axes[0], axes[1])
    for name, wanted in (("x", log_x), ("y", log_y)):
        if wanted:
            _use_log_scale(axes[0], name, fits)
    names = [labels] if isinstance(labels, str) else labels or [""] * len(fits)
    styles = [(palette.LINE, "-", "o"), *zip(palette.OTHERS, _DASHES, "s^Dv", strict=True)]
    for each, name, key, (colour, dashes, marker) in zip(fits, names, keys, cycle(styles)):
        own_data = not (np.array_equal(each.x, fit.x) and np.array_equal(each.y, fit.y))
        _draw_fit(
            axes[0],
            each,
            label=f"{name}: {key}" if name else key,
            colour=colour,
            dashes=dashes,
            points=each is fit or own_data,
            point_colour=colour if own_data else palette.POINTS,
            marker=marker,
            residuals=not more_fits,
        )
        if level:
            bands += _draw_bands(axes[0], each, level, new_reading, colour)
        if residuals:
            _draw_residuals(axes[1], each, colour=colour if more_fits else None, marker=marker)
    if residuals:
        unit = split_label(y_label).unit
        label_axes(axes[1], y_label="Residual")
        if 0 < len(unit) < 12:
            axes[1].yaxis.label.set_text(f"Residual\n({unit})")
    label_axes(axes[0], y_label=y_label, title=title)
    label_axes(axes[-1], x_label=x_label)
    _space_x_ticks(axes[0], fits, room=70)
    draw_legend(axes[0], bands)
    figure.description = f"Plot of {y_label} against {x_label}, with " + " and ".join(
        map(str, fits)
    )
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
    """A panel for each fit, with its residuals beneath, on the same scales unless told not."""
    from .picture import FONT_SIZE, label_axes, new_figure, wrapped

    fits = _checked(fits, titles, "titles")
    count = len(fits)
    figure, axes = new_figure(
        count, 1 + residuals, width=min(10.4, 4.4 * count), height=4.8 if residuals else 3.4
    )
    letters = int(8.5 * figure.get_figwidth() / count)  # that fit across one panel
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
        # One line through several data sets looks the same only over the same range.
        _draw_fit(panel[0], fit, among=fits if same_scale and fit.model == "line" else [])
        _space_x_ticks(panel[0], fits if same_scale else [fit], room=min(45, 130 / count))
        if residuals:
            _draw_residuals(panel[1], fit)
            label_axes(panel[1], y_label="" if column else "Residual")
        heading = [
            *([wrapped(titles[column], letters)] if titles else []),
            wrapped(fit.equation, letters),
        ]
        across, up = _labels(fit, x_label, y_label)
        label_axes(
            panel[0], y_label=None if column and up == _labels(fits[0], None, y_label)[1] else up
        )
        panel[0].set_title("\n".join(heading), fontsize=FONT_SIZE, parse_math=False)
        label_axes(panel[-1], x_label=across)
    figure.description = "Side by side: " + "; ".join(map(str, fits))
    return figure


def plot_families() -> Picture:
    """The shapes of the five families of curves."""
    from .picture import FONT_SIZE, label_axes, new_figure

    x = np.linspace(0.08, 4, 100)
    families = [family for family in FAMILIES.values() if family.sketch]
    names = [family.title.removesuffix(" curve") for family in families]
    figure, axes = new_figure(len(families), width=10, height=2.5)
    for ax, name, family in zip(axes, names, families, strict=True):
        assert family.sketch
        ax.plot(x, family.sketch(x), color=palette.LINE, linewidth=2.5)
        ax.set_title(f"{name.capitalize()}\n$\\hat{{y}} = {family.latex}$", fontsize=FONT_SIZE + 1)
        ax.set(xticks=[], yticks=[])
        label_axes(ax, x_label="x", y_label="y")
    figure.description = "Five families of curves: " + ", ".join(names)
    return figure


def _labels(fit: Fit, x_label: str | None, y_label: str | None) -> tuple[str, str]:
    return fit.x_label if x_label is None else x_label, fit.y_label if y_label is None else y_label


def _key(fit: Fit) -> str:
    """The model and its parameters, rounded as in its summary; or its equation if it has no ±."""
    rows = parameter_rows(fit)
    if not any("±" in row.value for row in rows):
        return fit.equation
    lines = [formula(fit)]
    for row in map(str, rows):
        if len(lines) > 1 and len(lines[-1]) + len(row) < 58:
            lines[-1] += f",   {row}"
        else:
            lines.append(row)
    return "\n".join(lines)


def _grid(ax: Axes, fit: Fit, among: Sequence[Fit] = ()) -> Floats:
    low, high = _x_range([fit, *among])
    if ax.get_xscale() == "log":
        return np.geomspace(low, high, 300)
    if fit.model == "origin":
        low, high = min(low, 0), max(high, 0)
    return np.linspace(low, high, 300)


def _draw_bands(ax: Axes, fit: Fit, level: float, new_reading: bool, colour: str) -> list[Artist]:
    grid = _grid(ax, fit)
    grid = grid[np.isfinite(fit.trace(grid))]
    noun = "line" if fit.model in FAMILIES and FAMILIES[fit.model].straight else "curve"
    name = f"{100 * level:g}% band for"
    inner = ax.fill_between(grid, *fit.band(grid, level), color=colour, alpha=0.2, linewidth=0)
    inner.set_label(f"{name} the {noun}")
    if not new_reading:
        return [inner]
    outer = ax.fill_between(grid, *fit.band(grid, level, new_reading=True), facecolor="none")
    outer.set(edgecolor=colour, linestyle="--", linewidth=1.6, label=f"{name} a new reading")
    return [inner, outer]


def _draw_fit(
    ax: Axes,
    fit: Fit,
    *,
    among: Sequence[Fit] = (),
    label: str | None = None,
    colour: str = palette.LINE,
    dashes: Any = "-",
    points: bool = True,
    point_colour: str = palette.POINTS,
    marker: str = "o",
    residuals: bool = True,
) -> None:
    """The curve, the points with their error bars, and a grey line for each residual."""
    grid = _grid(ax, fit, among)
    ax.plot(grid, fit.trace(grid), color=colour, linestyle=dashes, linewidth=2.2, label=label)
    # Beside error bars, the grey lines would pass for more of them.
    if residuals and fit.sigma is None and len(fit.x) <= _CROWD:
        ax.vlines(fit.x, fit.fitted, fit.y, color=palette.RESIDUAL, linewidth=1.6, zorder=1.9)
    if points:
        _draw_points(ax, fit, fit.y, point_colour, marker, fit.sigma, fit.sigma_x)


def _draw_residuals(ax: Axes, fit: Fit, *, colour: str | None = None, marker: str = "o") -> None:
    """Each residual against its x, about a line at zero. Give a `colour` to overlay several."""
    ax.axhline(0, color=palette.RESIDUAL if colour else palette.LINE, linewidth=1.4)
    # Magnified, the rounding in a perfect fit would look like a pattern.
    heights = np.zeros(len(fit.x)) if fit.perfect else fit.residuals
    if not colour and fit.sigma is None and len(fit.x) <= _CROWD:
        ax.vlines(fit.x, 0, heights, color=palette.RESIDUAL, linewidth=1.6, zorder=1.9)
    bars = None if fit.sigma is None else fit.error_bars
    _draw_points(ax, fit, heights, colour or palette.POINTS, marker, bars)
    reach = np.abs(heights).max() or np.ptp(fit.y) / 10 or 1
    ax.update_datalim([(fit.x[0], -reach), (fit.x[0], reach)])
    ax.margins(y=0.15)


def _draw_points(
    ax: Axes,
    fit: Fit,
    heights: Floats,
    colour: str,
    marker: str,
    bars: Floats | None,
    x_bars: Floats | None = None,
) -> None:
    count = len(heights)
    if bars is not None and count <= _CROWD:
        ax.errorbar(fit.x, heights, bars, x_bars, "none", ecolor=colour, elinewidth=1, capsize=3)
    size = (7 if bars is None else 5) if count <= 40 else 4 if count <= _CROWD else 1.5
    layer = 3 if size > 2 else 1.8  # a crowd goes under the curve
    (points,) = ax.plot(fit.x, heights, marker, color=colour, markersize=size, zorder=layer)
    if marker != "o":  # a further fit's marks are hollow, so that they hide nothing
        points.set(markerfacecolor="none", markeredgewidth=1.6, markersize=size * 1.3)


def _x_range(fits: Sequence[Fit]) -> tuple[float, float]:
    return min(fit.x.min() for fit in fits), max(fit.x.max() for fit in fits)


def _space_x_ticks(ax: Axes, fits: Sequence[Fit], room: float) -> None:
    """As many ticks as fit in `room` characters, and no 2011.5 among whole years."""
    if ax.get_xscale() == "linear":
        longest = max(len(format_number(end, 3 + _offset_figures(fits))) for end in _x_range(fits))
        whole = all((fit.x % 1 == 0).all() for fit in fits)
        ax.locator_params("x", nbins=int(np.clip(room / (longest + 4), 2, 9)), integer=whole)


def _offset_figures(fits: Sequence[Fit]) -> int:
    """How many leading figures all the x values share."""
    low, high = _x_range(fits)
    return int(np.log10(max(1, abs(high) / (high - low)))) if high > low else 0


def _put_under(main: Axes, residuals: Axes) -> None:
    residuals.sharex(main)
    main.tick_params(labelbottom=False)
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
