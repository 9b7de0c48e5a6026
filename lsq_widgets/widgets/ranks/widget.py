"""RankExplorer: values slide into ranks, and r and ρ part as a point is dragged."""

from collections.abc import Iterable
from string import ascii_uppercase

import numpy as np

from ...data import Numbers, Pairs
from ...fitting import pearson, ranks, spearman
from ..core.coefficients import CoefficientWidget, axes_with_room, coefficient
from ..core.curves import given_pairs
from ..core.plots import axis, plot
from ..core.widget import Json, chosen_parts

PARTS = ("slide", "table", "shortcuts")


class RankExplorer(CoefficientWidget):
    """Points to drag, beside their ranks, with Pearson's r and Spearman's ρ.

    `show` may list "slide" (the ranks and ρ wait for a button), "table" (of values and ranks) and
    "shortcuts" (ρ from Σd², with and without the correction for ties). The axes reach past the
    data by `room` times its range. Whole numbers stay whole, so that ties are easy to make. Read
    `.x` and `.y` in a later cell to get what is on the screen.
    """

    folder = "ranks"
    most_points = len(ascii_uppercase)

    def __init__(
        self,
        x: Numbers | Pairs,
        y: Numbers | None = None,
        *,
        show: Iterable[str] | str = ("slide", "table"),
        room: float = 0.25,
        x_label: str | None = None,
        y_label: str | None = None,
    ) -> None:
        parts = chosen_parts(show, PARTS)
        pairs = given_pairs(x, y, None, x_label, y_label)
        points = self._starting_points(pairs)
        axes = [
            {**each, "whole": not (values % 1).any()}
            for each, values in zip(axes_with_room(pairs, room), (pairs.x, pairs.y), strict=True)
        ]
        options = {"show": parts, "axes": axes, "mostPoints": self.most_points}
        initial = {"points": points, "ranked": "slide" not in parts}
        super().__init__("Rank explorer", options, initial, [points, parts])

    def answer(self, work: Json) -> Json:
        pairs = self._pairs(work)
        r = coefficient("r", pearson(pairs).r)
        if not work["ranked"]:
            return {"r": r, "summary": f"{r['text']}. Press Slide into ranks."}
        rho = coefficient("ρ", spearman(pairs).r)
        return {
            "r": r,
            "rho": rho,
            "ranks": np.column_stack([ranks(pairs.x), ranks(pairs.y)]).tolist(),
            "summary": f"{r['text']}. {rho['text']}.",
        }

    def still(self) -> list[Json]:
        """Before the slide, the grid of ranks is empty: on paper, it is there to be filled in."""

        def named(axes: list[Json], points: list[list[float]], title: str) -> Json:
            dots = {"shape": "dots", "style": "points", "points": points}
            return plot(
                axes, [dots], title, labels=list(zip(points, ascii_uppercase, strict=False))
            )

        points, result = self.initial["points"], self.result
        grid = [axis(f"Rank of {name}", 0.4, len(points) + 0.6, whole=True) for name in "xy"]
        rho = result["rho"]["text"] if "rho" in result else "ρ = ?"
        return [
            named(self.options["axes"], points, f"Values: {result['r']['text']}"),
            named(grid, result.get("ranks", []), f"Ranks: {rho}"),
        ]
