"""The pictures that stand in for widgets when there is no kernel, drawn from the same results."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from lsq_widgets.data import Pairs
from lsq_widgets.display import palette
from lsq_widgets.display.picture import Picture, draw_legend, label_axes, new_figure, to_png
from lsq_widgets.fitting import fit_line
from lsq_widgets.widgets.core.widget import Json

CAPTION = "A still picture. Run the set-up cell, then this one, to use it."
STYLES = {
    "fit": (palette.LINE, "-"),
    "guess": (palette.GUESS, "--"),
    "logs": (palette.GUESS, "--"),
    "absolute": (palette.OTHERS[0], "--"),
    "minimax": (palette.OTHERS[1], ":"),
    "power": ("black", "-."),
}


def finished(figure: Picture, caption: str = CAPTION) -> bytes:
    figure.supxlabel(caption, fontsize=11, color="#555555", style="italic")
    return to_png(figure)


def panels(count: int) -> tuple[Picture, list[Axes]]:
    return new_figure(count, width=6.6 if count == 1 else 9.6, height=4.4)


def draw_data(ax: Axes, pairs: Pairs, curves: list[Json], residuals: list[list[float]]) -> None:
    if residuals and len(residuals) <= 300:
        ax.vlines(*np.transpose(residuals), color=palette.RESIDUAL, linewidth=1.6)
    if pairs.sigma is not None and len(pairs.x) <= 300:
        ax.errorbar(pairs.x, pairs.y, pairs.sigma, fmt="none", ecolor=palette.POINTS, capsize=3)
    ax.plot(pairs.x, pairs.y, "o", color=palette.POINTS, ms=7 if len(pairs.x) < 60 else 2, zorder=3)
    ax.margins(0.12)
    # The curves run on past the data, and must not stretch the axes.
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for curve in curves:
        colour, dashes = STYLES[curve["style"]]
        label = f"{curve['name']}: {curve['equation']}"
        ax.plot(*np.transpose(curve["points"]), dashes, color=colour, linewidth=2.2, label=label)
    label_axes(ax, x_label=pairs.x_label, y_label=pairs.y_label)
    if curves:
        draw_legend(ax)


def _draw_residuals(ax: Axes, pairs: Pairs, residuals: list[list[float]]) -> None:
    x, y, fitted = np.reshape(residuals, (-1, 3)).T
    errors = np.where(np.abs(y - fitted) > 1e-12 * np.abs(y), y - fitted, 0)
    ax.axhline(0, color=palette.LINE)
    if len(x) <= 300:
        ax.vlines(x, 0, errors, color=palette.RESIDUAL, linewidth=1.6)
    ax.plot(x, errors, "o", color=palette.POINTS, ms=7 if len(x) < 60 else 2)
    label_axes(ax, x_label=pairs.x_label, y_label="Residual")


def _draw_surface(ax: Axes, pairs: Pairs, guess: tuple[float, float]) -> None:
    best = fit_line(pairs.x, pairs.y)
    reach = [
        1.6 * max(abs(mine - its), abs(its) / 2, 1e-9)
        for mine, its in zip(guess, best.params, strict=True)
    ]
    a, b = (np.linspace(its - r, its + r, 60) for its, r in zip(best.params, reach, strict=True))
    sums = [[np.sum((pairs.y - each_a - each_b * pairs.x) ** 2) for each_a in a] for each_b in b]
    ax.contourf(a, b, np.log(np.add(sums, 1e-300)), 8, cmap="Blues_r", alpha=0.6)
    ax.plot(*guess, "s", color=palette.GUESS, markeredgecolor="black", markersize=9)
    label_axes(
        ax, x_label="Intercept, a", y_label="Slope, b", title="S: the inner rings are lowest"
    )


def _draw_misses(ax: Axes, held_back: Json) -> None:
    ax.semilogy(*np.transpose(held_back["fitted"]), "o-", color=palette.POINTS, label="fitted")
    ax.semilogy(*np.transpose(held_back["unseen"]), "D--k", mfc="white", label="held back")
    label_axes(ax, x_label="Degree", y_label="Root mean square miss")
    draw_legend(ax)


def _draw_chi_squared(ax: Axes, part: Json) -> None:
    ax.plot(*np.transpose(part["density"]), color="black")
    if part["tail"]:
        ax.fill_between(*np.transpose(part["tail"]), color=palette.LINE, alpha=0.3)
    ax.axvline(part["value"], color=palette.LINE, linewidth=2.2)
    ax.set_ylim(0, 1.25 * part["peak"])
    label_axes(ax, x_label=part["axisLabel"], y_label="Probability density", title=part["label"])


def fit_picture(
    pairs: Pairs, result: Json, parts: list[str], guess: tuple[float, float] | None = None
) -> bytes:
    """The data and curves of a FitExplorer or DataTable, beside its most telling second plot."""
    fit = result.get("fit")
    curves = result.get("criteria", {}).get("lines") or [fit, result.get("byLogs")]
    residuals = result.get("residuals") or (fit["residuals"] if fit else [])
    if guess:
        a, b = guess
        ends = np.array([2 * pairs.x.min() - pairs.x.max(), 2 * pairs.x.max() - pairs.x.min()])
        line = {
            **result["guess"],
            "style": "guess",
            "points": np.column_stack([ends, a + b * ends]),
        }
        curves = [line, *curves]
        residuals = residuals or np.column_stack([pairs.x, pairs.y, a + b * pairs.x]).tolist()
    with_surface = "surface" in parts and np.ptp(pairs.x) > 0
    beside = with_surface or result.get("heldBack") or result.get("chiSquared")
    figure, axes = panels(2 if beside or "residual_plot" in parts else 1)
    draw_data(axes[0], pairs, list(filter(None, curves)), [] if "criteria" in parts else residuals)
    if "means" in parts:
        axes[0].plot(*result["means"], "+k", markersize=16, markeredgewidth=2.5, zorder=4)
    if with_surface and guess:
        _draw_surface(axes[1], pairs, guess)
    elif result.get("heldBack"):
        held = result["heldBack"]["indices"]
        axes[0].plot(pairs.x[held], pairs.y[held], "Dk", mfc="white", markersize=8, zorder=4)
        _draw_misses(axes[1], result["heldBack"])
    elif result.get("chiSquared"):
        _draw_chi_squared(axes[1], result["chiSquared"])
    elif "residual_plot" in parts:
        _draw_residuals(axes[1], pairs, residuals)
    return finished(figure)


def bench_picture(pairs: Pairs, result: Json) -> bytes:
    pile = result.get("pile")
    figure, axes = panels(2 if pile else 1)
    without_bars = Pairs(pairs.x, pairs.y, None, pairs.x_label, pairs.y_label)
    draw_data(axes[0], without_bars, result["curves"], result["residuals"])
    if pile:
        edges = pile["start"] + pile["width"] * np.arange(pile["bins"] + 1)
        axes[1].hist(pile["values"], edges, color=palette.POINTS, alpha=0.6)
        axes[1].plot(*np.transpose(pile["curve"]), color=palette.LINE, linewidth=2.2)
        for edge in pile["band"]:
            axes[1].axvline(edge, color="black", linestyle=":")
        label_axes(axes[1], x_label="Fitted R (Ω)", y_label="Experiments")
    return finished(figure)


def card(heading: str, paragraphs: list[str], caption: str = CAPTION) -> bytes:
    """A picture of a widget that is mostly words."""
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 78)]
    height = 0.95 + 0.34 * len(lines)
    figure, (ax,) = new_figure(width=8, height=height)
    ax.remove()
    style: Json = {"va": "top", "parse_math": False}
    figure.text(0.02, 1 - 0.12 / height, heading, fontsize=13, fontweight="bold", **style)
    figure.text(0.02, 1 - 0.5 / height, "\n".join(lines), fontsize=12, linespacing=1.7, **style)
    return finished(figure, caption)
