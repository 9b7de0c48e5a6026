"""FitExplorer: fit a line by hand, then by button, and see why the button wins."""

from collections.abc import Iterable

from ...data import DataError, Numbers, Pairs
from ...fitting import Fit
from ..core import curves
from ..core.widget import Json, PairsWidget, in_words
from . import own_line
from .chi_squared import describe_chi_squared
from .criteria import describe_criteria
from .held_back import describe_held_back, without_held_back
from .show import read_names, refuse_clashes, usual_names
from .still import still_plots

MOST_POINTS = 5000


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

    folder = "explorer"
    linked = ("guess", "anchor")
    view_keys = ("squares", "means", "logX", "logY", "residualsOf")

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
        if not 1 <= len(pairs) <= MOST_POINTS:
            raise DataError(
                f"FitExplorer takes from 1 to {MOST_POINTS:,} points, not {len(pairs):,}. "
                "DataTable takes more."
            )
        self._labels = pairs.x_label, pairs.y_label
        names = read_names(usual_names(family, pairs.sigma is not None) if show is None else show)
        if sigma is not None and "error_bars" not in names:
            names.append("error_bars")
        if "error_bars" not in names:
            pairs = Pairs(pairs.x, pairs.y, None, *self._labels)
        elif pairs.sigma is None:
            raise DataError("To show error bars, give their size too, such as sigma=0.5.")
        family = family or ("polynomial" if {"degree", "held_back"} & set(names) else "line")
        choice = curves.starting_choice(family, degree)
        refuse_clashes(names, choice["family"])

        self._starting_x = [pairs.x.min(), pairs.x.max()]
        options: Json = {
            "show": names,
            "mostPoints": MOST_POINTS,
            "xLabel": pairs.x_label,
            "yLabel": pairs.y_label,
            **curves.picker_options(),
            **own_line.line_options(pairs),
        }
        points = curves.as_rows(pairs)
        initial = {
            **choice,
            "points": points,
            "fitted": not {"fit", "guess"} & set(names),
            "squares": len(points) <= 60,
            "means": "guess" not in names,
            "byLogs": "linearize" in names and "family" not in names,
            # Other powers need SciPy, which a browser then fetches only if the slider is moved.
            "p": 2,
            **own_line.starting_line(pairs, guess),
        }
        content = [points, sorted(names), initial["guess"], family, degree]
        title = f"Fit explorer: {pairs.y_label} against {pairs.x_label}"
        super().__init__(title, options, initial, content)

    def _fit(self, pairs: Pairs, work: Json) -> Fit:
        if "held_back" in self.options["show"]:
            pairs = without_held_back(pairs)
        return curves.chosen_fit(pairs, work)

    @property
    def fit(self) -> Fit:
        """The least squares fit to the points as they now stand."""
        work = self.current()
        return self._fit(self._pairs(work), work)

    @property
    def guess(self) -> tuple[float, float]:
        """The intercept and slope of the student's own line."""
        return own_line.intercept_and_slope(self.current())

    def answer(self, work: Json) -> Json:
        pairs = self._pairs(work)
        try:
            result = self._describe(pairs, work, self._fit(pairs, work) if work["fitted"] else None)
        except (DataError, ModuleNotFoundError) as error:
            result = {**self._describe(pairs, work, None), "error": in_words(error)}
        return {**result, "summary": curves.spoken(result)}

    def _describe(self, pairs: Pairs, work: Json, fit: Fit | None) -> Json:
        names = self.options["show"]
        result: Json = {"means": [pairs.x.mean(), pairs.y.mean()]}
        if fit is not None:
            result |= curves.describe_fit(pairs, fit, work, self._starting_x)
            result["fit"]["residuals"] = curves.residual_segments(fit)
            if "criteria" in names:
                grid = curves.grid_around(pairs.x, work, self._starting_x)
                result["criteria"] = describe_criteria(pairs, work["p"], grid)
            for part in (
                "held_back" in names and describe_held_back(pairs, fit, work),
                "chi_squared" in names and describe_chi_squared(fit),
            ):
                if part:
                    result |= part | {"verdict": f"{result['verdict']} {part['verdict']}".strip()}
        if "guess" in names:
            own_line.add_own_line(result, pairs, work, fit, "totals" in names)
        return result

    def still(self) -> list[Json]:
        return still_plots(self.pairs, self.result, self.options["show"], *self.guess)

    def __repr__(self) -> str:
        lines = self.result.get("criteria", {}).get("lines", [])[1:]
        rivals = (f" By {line['name']}: {line['equation']}." for line in lines)
        return super().__repr__() + "".join(rivals)
