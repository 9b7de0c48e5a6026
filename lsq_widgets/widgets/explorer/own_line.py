"""The student's own line, held as its height at a fixed x near the data, and its slope."""

import math

import numpy as np

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.data.pairs import Numbers, as_numbers
from lsq_widgets.fitting import Fit, format_number
from lsq_widgets.fitting.notation import written_sum
from lsq_widgets.widgets.core.widget import Json
from lsq_widgets.widgets.explorer.part import Part


def _tidy(value: float, span: float) -> float:
    """The value rounded to about a tenth of the span."""
    return round(float(value), 1 - math.floor(math.log10(span)))


def _how_close(own_sse: float, best_sse: float) -> str:
    if own_sse <= best_sse * 1.0005:
        return "Your line is as good as the least squares line. No line has a smaller S."
    if best_sse <= 1e-20 * own_sse:
        return "The least squares line passes through every point, and yours does not yet."
    ratio = own_sse / best_sse
    if ratio >= 2:
        return f"Your S is {format_number(ratio, 3)} times the smallest possible."
    praise = "Very close!" if ratio < 1.05 else "Can you get closer?"
    return f"Your S is {format_number(100 * (ratio - 1), 2)}% above the smallest possible. {praise}"


class OwnLine(Part):
    previewable = True

    def __init__(self, pairs: Pairs, guess: Numbers | None, names: list[str]) -> None:
        self._pairs, self._names = pairs, names
        self._low, self._width = float(pairs.x.min()), float(np.ptp(pairs.x)) or 1.0
        self._rise = float(np.ptp(pairs.y)) or 1.0
        self._anchor = _tidy(self._low + self._width / 2, self._width)
        level = [_tidy(pairs.y.mean(), self._rise), 0.0]
        self._start = level if guess is None else as_numbers(guess, "guess").tolist()
        if len(self._start) != 2:
            raise DataError("A guess is an intercept and a slope, such as guess=(2, 0.5).")

    def options(self) -> Json:
        """What the browser is told once."""
        low, width = self._low, self._width
        # The handles stand just outside the data, where they can hide no point.
        options = {"handles": [low - width / 10, low + 11 * width / 10]}
        if "sliders" not in self._names:
            return options
        bottom, top = min(0.0, float(self._pairs.y.min())), max(0.0, float(self._pairs.y.max()))
        steepest = 2 * self._rise / width
        return {
            **options,
            "corners": [[0, bottom], [0, top]],
            "aRange": [bottom - steepest * abs(low), top + steepest * abs(low)],
            "bRange": [-steepest, steepest],
        }

    def initial(self) -> Json:
        a, b = self._start
        return {"guess": [a + b * self._anchor, b], "anchor": self._anchor, "residualsOf": "guess"}

    def intercept_and_slope(self, work: Json) -> tuple[float, float]:
        height, slope = work["guess"]
        a = height - slope * work["anchor"]
        return float(a if abs(a) > 1e-14 * abs(height) else 0), float(slope)

    def _residuals(self, pairs: Pairs, work: Json) -> np.ndarray:
        height, slope = work["guess"]
        residuals = pairs.y - (height + slope * (pairs.x - work["anchor"]))
        # A line that is dragged exactly onto a point must not show 4×10⁻¹⁶.
        return np.where(np.abs(residuals) < 4 * np.spacing(np.abs(pairs.y).max()), 0.0, residuals)

    def _figures(self, residuals: np.ndarray) -> list[str]:
        sizes = np.abs(residuals)
        signed = residuals.sum() if abs(residuals.sum()) >= 1e-12 * sizes.sum() else 0
        totals = {"Σe": signed, "Σ|e|": sizes.sum(), "Σe²": sizes @ sizes, "max |e|": sizes.max()}
        named = totals if "totals" in self._names else {"S": totals["Σe²"]}
        return [f"{name} = {format_number(float(value))}" for name, value in named.items()]

    def answer(self, pairs: Pairs, work: Json, fit: Fit | None) -> Json:
        residuals = self._residuals(pairs, work)
        a, b = map(format_number, self.intercept_and_slope(work))
        equation = "ŷ = " + written_sum([(a, ""), (b, "x")])
        line = {"name": "Your line", "equation": equation, "figures": self._figures(residuals)}
        if fit is None:
            return {"guess": line}
        return {
            "guess": line,
            # The two lines are scored alike, to be read one above the other.
            "fit": {"figures": self._figures(np.asarray(fit.residuals))},
            "verdict": _how_close(float(residuals @ residuals), fit.sse),
        }
