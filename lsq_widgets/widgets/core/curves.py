"""From a student's choice of curve to the fit, and from a fit to what the browser draws."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...data import DataError, Pairs, parse_number
from ...data.pairs import Numbers
from ...fitting import FAMILIES, MENU, Fit, family_named, format_number, with_error
from ...fitting.polynomial import given_pairs as given_to_a_fit
from .plots import mark
from .widget import Json, in_words

LARGEST_DEGREE = 9


def picker_options() -> Json:
    """What `js/curve_picker.js` offers."""
    families = {
        name: {"text": text, "straight": f.straight, "hasDegree": f.has_degree, "logY": f.log_y}
        for name, text in MENU.items()
        for f in [FAMILIES[name]]
    }
    return {"families": families, "largestDegree": LARGEST_DEGREE}


def given_pairs(
    x: Numbers | Pairs,
    y: Numbers | None,
    sigma: Numbers | float | None,
    x_label: str | None,
    y_label: str | None,
) -> Pairs:
    """A widget's data, given either as x and y or as one `Pairs`."""
    pairs = given_to_a_fit(x, y, sigma)
    return Pairs(pairs.x, pairs.y, pairs.sigma, x_label or pairs.x_label, y_label or pairs.y_label)


def as_rows(pairs: Pairs, rows: np.ndarray | slice = slice(None)) -> list[list[float]]:
    columns = [pairs.x, pairs.y] + ([] if pairs.sigma is None else [pairs.sigma])
    return np.column_stack(columns)[rows].tolist()


def starting_choice(family: str, degree: int) -> Json:
    family = family_named(family).name
    if family not in MENU:
        raise DataError(f"There is no family {family!r} here. Choose from {', '.join(MENU)}.")
    if degree not in range(1, LARGEST_DEGREE + 1):
        raise DataError(f"The degree must be a whole number from 1 to {LARGEST_DEGREE}.")
    return {
        "family": family,
        "degree": int(degree),
        "predictAt": "",
        "byLogs": False,
        "logX": False,
        "logY": False,
    }


def chosen_fit(pairs: Pairs, work: Json) -> Fit:
    return FAMILIES[work["family"]].fit(pairs, work["degree"])


def grid_around(x: np.ndarray, work: Json, others: Sequence[float]) -> np.ndarray:
    """Places to draw a curve at, reaching past the axes, and dense on a logarithmic axis too."""
    low, high = min([x.min(), *others]), max([x.max(), *others])
    margin = 0.75 * (high - low)
    grid = np.linspace(low - margin, high + margin, 300)
    family = FAMILIES[work["family"]]
    if (work["logX"] or family.x_substitution) and high > 0:
        low = x[x > 0].min(initial=high)
        stretch = (high / low) ** 0.25
        grid = np.union1d(grid[::2], np.geomspace(low / stretch, high * stretch, 150))
    straight = family.straight and not (work["logX"] or work["logY"])
    return grid[[0, -1]] if straight else grid


def curve(fit: Fit, style: str, name: str, grid: np.ndarray, **details: object) -> Json:
    """A mark for a plot. It breaks where the fit has no value, as at a pole."""
    grid = np.union1d(grid, [pole for pole in fit.family.poles if grid[0] < pole < grid[-1]])
    return mark("curve", style, grid, fit.trace(grid), name=name, equation=str(fit)) | details


def residual_segments(fit: Fit, rows: np.ndarray | slice = slice(None)) -> list[list[float]]:
    return np.column_stack([fit.x, fit.y, fit.fitted])[rows].tolist()


def fit_figures(fit: Fit) -> list[str]:
    if fit.chi_squared is None:
        return [f"S = {format_number(fit.sse)}"]
    errors = [
        f"{name} = {with_error(value, error)}"
        for name, value, error in zip(fit.names, fit.params, fit.stderr, strict=True)
    ]
    return [*errors, f"χ² = {format_number(fit.chi_squared)}"]


def to_resolve(value: float, among: np.ndarray) -> str:
    """A number with enough digits to place it among the data, however large their offset."""
    spread = float(np.ptp(among))
    extra = math.log10(abs(value) / spread) if value and spread else 0
    return format_number(value, min(15, max(6, 4 + math.ceil(extra))))


def box_answer(answer: Callable[[Fit, str], Json], fit: Fit, typed: str) -> Json:
    """What a box such as "Predict at x" shows: nothing, the `answer`, or why there is none."""
    try:
        return answer(fit, typed) if typed.strip() else {}
    except (DataError, ModuleNotFoundError) as error:
        return {"text": in_words(error)}


def prediction(fit: Fit, typed: str) -> Json:
    x = parse_number(typed)
    y = fit.predict(x)
    kind, side = "interpolation", f"inside the data (x {fit.x_span})"
    if not fit.covers(x):
        kind, side = "extrapolation", f"outside the data (x {fit.x_span}), so take care"
    return {
        "text": f"ŷ = {to_resolve(y, fit.y)}: {kind}, {side}.",
        "where": f"{kind}, {side}.",
        "kind": kind,
        "point": [x, y],
        "within": [fit.x.min(), fit.x.max()],
    }


def hidden_by_log_axes(pairs: Pairs, work: Json) -> str:
    hidden = int(np.sum((work["logX"] & (pairs.x <= 0)) | (work["logY"] & (pairs.y <= 0))))
    if not hidden:
        return ""
    points = "1 point is" if hidden == 1 else f"{hidden:,} points are"
    return f"A log axis has no place for zero or less, so {points} fitted but not drawn."


def describe_fit(pairs: Pairs, fit: Fit, work: Json, in_view: Sequence[float] = ()) -> Json:
    """The fit, its rival by logarithms if asked for, and the prediction."""
    predicted = box_answer(prediction, fit, work["predictAt"])
    grid = grid_around(pairs.x, work, [*in_view, *predicted.get("point", [])[:1]])
    family = FAMILIES[work["family"]]
    noun = "line" if family.straight else "curve"
    name = f"{'Least squares' if fit.sigma is None else 'Weighted'} {noun}"
    described: Json = {"prediction": predicted, "verdict": hidden_by_log_axes(pairs, work)}
    if work["byLogs"] and family.log_y:
        name = "Direct fit"
        try:
            by_logs = family.fit(pairs, linearize=True)
            described["byLogs"] = curve(
                by_logs,
                "logs",
                "By logarithms",
                grid,
                figures=fit_figures(by_logs),
                logX=family.log_x,
            )
        except DataError as error:
            described["verdict"] = str(error)
    described["fit"] = curve(fit, "fit", name, grid, figures=fit_figures(fit))
    return described


def spoken(described: Json) -> str:
    """A result in one sentence or so, for screen readers and for the widget's `repr`."""
    curves = [described.get(key) for key in ("guess", "fit", "byLogs")]
    lines = [f"{c['name']}: {', '.join([c['equation'], *c['figures']])}." for c in curves if c]
    return " ".join(filter(None, [*lines, described.get("error"), described.get("verdict")]))
