"""FitExplorer: fit a line by hand, then by button, and see why the button wins."""

import math
from collections.abc import Iterable

import numpy as np

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.data.pairs import Numbers, as_numbers
from lsq_widgets.fitting import Fit
from lsq_widgets.widgets import comparisons, curves
from lsq_widgets.widgets.base import Json, PairsWidget

MOST_POINTS = 5000

LINE_PARTS = ("guess", "sliders", "totals", "surface", "criteria")
CURVE_PARTS = (
    "family",
    "degree",
    "log_axes",
    "linearize",
    "held_back",
    "error_bars",
    "chi_squared",
)
SHARED_PARTS = ("fit", "squares", "residual_plot", "edit", "means", "predict")
USUAL_PARTS = ("guess", *SHARED_PARTS)


def _parts(show: Iterable[str] | str) -> list[str]:
    parts = [show] if isinstance(show, str) else list(show)
    known = (*SHARED_PARTS, *LINE_PARTS, *CURVE_PARTS)
    for part in parts:
        if part not in known:
            raise DataError(f"FitExplorer cannot show {part!r}. Choose from {', '.join(known)}.")
    if {"sliders", "totals", "surface"} & set(parts) and "guess" not in parts:
        parts.append("guess")
    if "chi_squared" in parts and "error_bars" not in parts:
        parts.append("error_bars")
    return parts


def _intercept_and_slope(guess: Numbers) -> list[float]:
    numbers = as_numbers(guess, "guess").tolist()
    if len(numbers) != 2:
        raise DataError("A guess is an intercept and a slope, such as guess=(2, 0.5).")
    return numbers


def _tidy(value: float, span: float) -> float:
    """The value rounded to about a tenth of the span."""
    return round(float(value), 1 - math.floor(math.log10(span)))


def _guess_options(pairs: Pairs, sliders: bool) -> Json:
    low, width = float(pairs.x.min()), float(np.ptp(pairs.x)) or 1.0
    options: Json = {
        "anchor": _tidy(low + width / 2, width),
        # Just outside the data, where they can hide no point.
        "handles": [low - width / 10, low + 11 * width / 10],
        "corners": [],
    }
    if sliders:
        bottom, top = min(0.0, float(pairs.y.min())), max(0.0, float(pairs.y.max()))
        steepest = 2 * (float(np.ptp(pairs.y)) or 1.0) / width
        options["corners"] = [[0, bottom], [0, top]]
        options["aRange"] = [bottom - steepest * abs(low), top + steepest * abs(low)]
        options["bRange"] = [-steepest, steepest]
    return options


class FitExplorer(PairsWidget):
    """An interactive plot of points and the line or curve that fits them.

    Give x and y, or one `Pairs`. `show` lists the parts to offer:

    - with any fit: "fit" (the button), "squares", "residual_plot", "edit", "means", "predict"
    - with the plain line: "guess", "sliders", "totals", "surface", "criteria"
    - otherwise: "family", "degree", "log_axes", "linearize", "held_back", "error_bars",
      "chi_squared"

    `guess=(a, b)` is where the student's line starts. Read `.x`, `.y`, `.sigma`, `.fit` and
    `.guess` in a later cell to get what is on the screen.
    """

    module = "explorer.js"

    def __init__(
        self,
        x: Numbers | Pairs,
        y: Numbers | None = None,
        *,
        show: Iterable[str] | str | None = None,
        guess: tuple[float, float] | None = None,
        family: str | None = None,
        degree: int = 2,
        sigma: Numbers | float | None = None,
        x_label: str | None = None,
        y_label: str | None = None,
    ) -> None:
        pairs = curves.given_pairs(x, y, sigma, x_label, y_label)
        if not 1 <= len(pairs.x) <= MOST_POINTS:
            raise DataError(
                f"FitExplorer takes from 1 to {MOST_POINTS:,} points, not {len(pairs.x):,}. "
                "DataTable takes more."
            )
        if show is None:
            plain = family in (None, "line") and pairs.sigma is None
            show = USUAL_PARTS if plain else ["residual_plot", "edit", "predict"]
            if pairs.sigma is not None:
                show = ["chi_squared", "edit"]
        parts = _parts(show)
        if sigma is not None and "error_bars" not in parts:
            parts.append("error_bars")
        if "error_bars" not in parts:
            pairs = Pairs(pairs.x, pairs.y, None, pairs.x_label, pairs.y_label)
        elif pairs.sigma is None:
            raise DataError("To show error bars, give their size too, such as sigma=0.5.")
        family = family or ("polynomial" if {"degree", "held_back"} & set(parts) else "line")
        choice = curves.starting_choice(family, degree)
        for_line = [part for part in parts if part in LINE_PARTS]
        other = [part for part in parts if part in CURVE_PARTS] + [family] * (family != "line")
        if for_line and other:
            raise DataError(
                f"{for_line[0]!r} belongs to the plain straight line, so it cannot go with "
                f"{other[0]!r}. Use a FitExplorer for each."
            )

        options: Json = {
            "show": parts,
            "needPython": ["criteria", "held_back", "error_bars"],
            "mostPoints": MOST_POINTS,
            "xLabel": pairs.x_label,
            "yLabel": pairs.y_label,
            **_guess_options(pairs, "sliders" in parts),
            **curves.PICKER_OPTIONS,
        }
        level = _tidy(pairs.y.mean(), float(np.ptp(pairs.y)) or 1.0)
        a, b = (level, 0.0) if guess is None else _intercept_and_slope(guess)
        points = curves.as_rows(pairs)
        initial = {
            **choice,
            "points": points,
            "guess": [a + b * options["anchor"], b],
            "fitted": not {"fit", "guess"} & set(parts),
            "residualsOf": "guess",
            "squares": len(points) <= 60,
            "means": "guess" not in parts,
            "p": 3,
            "byLogs": "linearize" in parts and "family" not in parts,
        }
        self._starting_x = [float(pairs.x.min()), float(pairs.x.max())]
        identity = [points, sorted(parts), initial["guess"], family, degree]
        title = f"Fit explorer: {pairs.y_label} against {pairs.x_label}"
        super().__init__(title, options, initial, identity)

    def _pairs(self, work: Json) -> Pairs:
        x, y, *sigma = zip(*work["points"], strict=True)
        labels = self._options["xLabel"], self._options["yLabel"]
        return Pairs(x, y, sigma[0] if sigma else None, *labels)

    def _fit(self, pairs: Pairs, work: Json) -> Fit:
        if "held_back" in self._options["show"]:
            pairs, _ = comparisons.hold_back(pairs)
        return curves.chosen_fit(pairs, work)

    def _guess(self, work: Json) -> tuple[float, float]:
        height, slope = work["guess"]
        a = height - slope * self._options["anchor"]
        return float(a if abs(a) > 1e-14 * abs(height) else 0), float(slope)

    @property
    def fit(self) -> Fit:
        """The least squares fit to the points as they now stand."""
        work = self.current()
        return self._fit(self._pairs(work), work)

    @property
    def guess(self) -> tuple[float, float]:
        """The intercept and slope of the student's own line."""
        return self._guess(self.current())

    def answer(self, work: Json) -> Json:
        parts = self._options["show"]
        pairs = self._pairs(work)
        result: Json = {"means": [float(pairs.x.mean()), float(pairs.y.mean())]}
        if work["fitted"]:
            try:
                result |= self._describe_fit(pairs, work)
            except DataError as error:
                result["error"] = str(error)
        if "guess" in parts:
            residuals = comparisons.guess_residuals(pairs, self._options["anchor"], work["guess"])
            a, b = self._guess(work)
            result["guess"] = {
                "name": "Your line",
                "equation": curves.line_equation(a, b),
                "figures": comparisons.total_figures(residuals, "totals" in parts),
            }
            if "fit" in result:
                sse = float(residuals @ residuals)
                result["verdict"] = comparisons.how_close(sse, result["fit"]["sse"])
        return {**result, "summary": curves.spoken(result)}

    def _describe_fit(self, pairs: Pairs, work: Json) -> Json:
        parts = self._options["show"]
        fit = self._fit(pairs, work)
        result = curves.describe_fit(pairs, fit, work, self._starting_x)
        result["fit"] |= {"residuals": curves.residual_segments(fit), "sse": fit.sse}
        if "totals" in parts:
            result["fit"]["figures"] = comparisons.total_figures(np.asarray(fit.residuals), True)
        if "criteria" in parts:
            grid = curves.grid_around(pairs.x, work, self._starting_x)
            result["criteria"] = comparisons.compare_criteria(pairs, work["p"], grid)
        if "held_back" in parts:
            result["heldBack"] = comparisons.misses_by_degree(pairs, work)
        if "chi_squared" in parts:
            result["chiSquared"] = comparisons.chi_squared_on_its_distribution(fit)
        judged = [result, result.get("heldBack") or {}, result.get("chiSquared") or {}]
        result["verdict"] = " ".join(filter(None, (part.get("verdict") for part in judged)))
        return result

    def _with_fit_line_pressed(self) -> Json:
        work = self.current()
        return {**work, "fitted": work["fitted"] or "fit" in self._options["show"]}

    def picture(self) -> bytes:
        from lsq_widgets.widgets import stills

        work = self._with_fit_line_pressed()
        parts = self._options["show"]
        guess = self._guess(work) if "guess" in parts else None
        result = self.answer(work)
        if "fit" in result and not self.current()["fitted"]:
            # Its equation would spoil the student's own try.
            result["fit"] |= {"name": "After Fit Line", "equation": "the least squares fit"}
        return stills.fit_picture(self._pairs(work), result, parts, guess)

    def __repr__(self) -> str:
        work = self._with_fit_line_pressed()
        result = self.answer(work)
        lines = result.get("criteria", {}).get("lines", [])[1:]
        rivals = "".join(f" By {line['name']}: {line['equation']}." for line in lines)
        return f"FitExplorer with {len(work['points'])} points. {result['summary']}{rivals}"
