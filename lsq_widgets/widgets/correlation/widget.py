"""CorrelationExplorer: guess r, see it, and then drag a point to break it."""

from collections.abc import Iterable

import numpy as np

from ...data import Numbers, Pairs
from ...fitting import pearson
from ..core.coefficients import CoefficientWidget, axes_with_room, coefficient
from ..core.curves import given_pairs
from ..core.plots import axis, mark, plot
from ..core.widget import Json, chosen_parts
from .clouds import SIDE, clouds

PARTS = ("guess", "products", "lines")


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
        if "guess" in self.options["show"] and str(work["cloud"]) not in work["guesses"]:
            return {"summary": "Guess r, then press Show r."}
        r = coefficient("r", pearson(self._pairs(work)).r)
        return {"r": r, "summary": f"{r['text']}."}

    def still(self) -> list[Json]:
        series = self.initial["clouds"][:4]
        r = self.result["r"]["text"] if "r" in self.result else "r = ?"
        return [
            plot(
                self.options["axes"],
                [mark("dots", "points", *np.transpose(points))],
                f"Cloud {number}" if series[1:] else r,
            )
            for number, points in enumerate(series, 1)
        ]
