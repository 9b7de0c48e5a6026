"""CorrelationExplorer: guess r, see it, and then drag a point to break it."""

from collections.abc import Iterable

import numpy as np

from ...data import Pairs
from ...data.pairs import Floats, Numbers
from ...fitting import fit_line, format_number, pearson
from ..core.coefficients import (
    CoefficientWidget,
    axes_with_room,
    coefficient,
    rounded,
    two_places,
)
from ..core.curves import given_pairs
from ..core.plots import axis, mark, plot
from ..core.widget import Json, chosen_parts
from .clouds import SIDE, clouds

PARTS = ("guess", "products", "lines")


def _products(pairs: Pairs, across: Floats, up: Floats) -> tuple[str, list[Json], list]:
    """Their sum in words, each one as a rectangle from the means, and labels for their signs."""
    mean_x, mean_y = pairs.x.mean(), pairs.y.mean()
    products = (pairs.x - mean_x) * (pairs.y - mean_y)
    marks = [mark("curve", "trend", across, mean_y), mark("curve", "trend", mean_x, up)]
    # The axes are the middle third of `across` and `up`, so these stand at the top and the left.
    labels = [((mean_x, np.quantile(up, 0.64)), "x̄"), ((np.quantile(across, 0.34), mean_y), "ȳ")]
    for x, y, product in zip(pairs.x, pairs.y, products, strict=True):
        if product:
            style, sign = ("points", "+") if product > 0 else ("fit", "−")
            marks.append(mark("patch", style, [mean_x, x, x, mean_x], [mean_y, mean_y, y, y]))
            labels.append(((x, y), sign))
    plus, minus = products[products > 0].sum(), -products[products < 0].sum()
    total = 0 if abs(plus - minus) < 1e-12 * plus else plus - minus
    difference = f"{format_number(plus)} − {format_number(minus)}"
    return f"Sum of products = {difference} = {format_number(total)}", marks, labels


def _lines(pairs: Pairs, across: Floats, up: Floats) -> list[Json]:
    y_on_x, x_on_y = fit_line(pairs.x, pairs.y), fit_line(pairs.y, pairs.x)
    turned = x_on_y.equation.replace("x", "y").replace("ŷ", "x̂")
    return [
        mark(
            "curve", "fit", across, y_on_x.predict(across), name="y on x", equation=y_on_x.equation
        ),
        mark("curve", "guess", x_on_y.predict(up), up, name="x on y", equation=turned),
    ]


class CorrelationExplorer(CoefficientWidget):
    """Points to drag, with their Pearson's r. With no data, a series of simulated clouds.

    `show` may list "guess" (r stays hidden until it has been guessed), "products" (a rectangle for
    each point's part in Sxy) and "lines" (both regression lines). The axes reach past the data by
    `room` times its range. Read `.x` and `.y` in a later cell to get what is on the screen.
    """

    folder = "correlation"
    linked = ("clouds", "cloud", "points", "slider", "guesses")
    most_points = 300

    def __init__(
        self,
        x: Numbers | Pairs | None = None,
        y: Numbers | None = None,
        *,
        show: Iterable[str] | str = "guess",
        room: float = 0.25,
        x_label: str | None = None,
        y_label: str | None = None,
    ) -> None:
        parts = chosen_parts(show, PARTS)
        if x is None and y is None:
            series = clouds()
            self._labels = x_label or "x", y_label or "y"
            axes = [axis(label, 0, SIDE) for label in self._labels]
        else:
            pairs = given_pairs([] if x is None else x, y, None, x_label, y_label)
            series = [self._starting_points(pairs)]
            axes = axes_with_room(pairs, room)
        options = {"show": parts, "axes": axes, "mostPoints": self.most_points}
        initial = {"clouds": series, "cloud": 0, "points": series[0], "slider": 0, "guesses": {}}
        super().__init__("Correlation explorer", options, initial, [series[0], parts])

    def answer(self, work: Json) -> Json:
        parts = self.options["show"]
        if "guess" in parts and str(work["cloud"]) not in work["guesses"]:
            return {"summary": "Guess r, then press Show r."}
        pairs = self._pairs(work)
        r = coefficient("r", pearson(pairs).r)
        verdict = self._verdict(work) if "guess" in parts else ""
        # Three times as long as the axes, which stretch when a point reaches their edge.
        ranges = (each["range"] for each in self.options["axes"])
        reach = [np.array([2 * low - high, 2 * high - low]) for low, high in ranges]
        products, rectangles, labels = (
            _products(pairs, *reach) if "products" in parts else ("", [], [])
        )
        lines = _lines(pairs, *reach) if "lines" in parts else []
        said = [r["text"], products, *(f"{line['name']}: {line['equation']}" for line in lines)]
        return {
            "r": r,
            "verdict": verdict,
            "products": products,
            "lines": lines,
            "marks": rectangles + lines,
            "labels": labels,
            "summary": f"{'. '.join(filter(None, said))}. {verdict}".strip(),
        }

    def _verdict(self, work: Json) -> str:
        """A guess is judged on the cloud as it was dealt, whatever has been dragged since."""
        series = work["clouds"]
        dealt = {key: pearson(*np.transpose(series[int(key)])).r for key in work["guesses"]}
        misses = {key: abs(guess - rounded(dealt[key])) for key, guess in work["guesses"].items()}
        this = str(work["cloud"])
        miss = f"was {two_places(misses[this])} away" if misses[this] > 1e-9 else "was spot on"
        verdict = f"Your guess {miss}."
        if work["points"] != series[work["cloud"]]:
            verdict = f"At the start, {coefficient('r', dealt[this])['text']}. {verdict}"
        if len(misses) > 1:
            mean = two_places(sum(misses.values()) / len(misses))
            verdict += f" Your average miss over {len(misses)} clouds is {mean}."
        return verdict

    def still(self) -> list[Json]:
        result, series, axes = self.result, self.initial["clouds"][:4], self.options["axes"]
        dots = [mark("dots", "points", *np.transpose(points)) for points in series]
        if len(series) > 1:
            return [plot(axes, [each], f"Cloud {number}") for number, each in enumerate(dots, 1)]
        title = result["r"]["text"] if "r" in result else "r = ?"
        return [plot(axes, result.get("marks", []) + dots, title, labels=result.get("labels", []))]
