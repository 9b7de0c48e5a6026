"""What CorrelationExplorer and RankExplorer share: points to drag, and coefficients to watch."""

import math
from numbers import Real

import numpy as np

from ...data import DataError, Pairs
from ...data.errors import quoted
from ...data.pairs import Floats
from ...fitting import pearson
from .widget import Json, PairsWidget

MOST_ROOM = 10


def rounded(value: float) -> float:
    """As by hand, so that 0.625 is 0.63. `js/coefficients.js` does the same."""
    return math.copysign(math.floor(abs(value) * 100 + 0.5 + 1e-9), value) / 100


def two_places(value: float) -> str:
    return f"{rounded(value):z.2f}".replace("-", "−")


def coefficient(name: str, value: float) -> Json:
    """Only a perfect correlation is said to equal 1."""
    sign = "≈" if abs(rounded(value)) == 1 and abs(abs(value) - 1) > 1e-12 else "="
    return {"value": value, "text": f"{name} {sign} {two_places(value)}"}


def axes_with_room(pairs: Pairs, room: float) -> list[Json]:
    """They reach past the data by `room` times its range, but hardly below a natural zero."""
    if not (isinstance(room, Real) and 0 <= room <= MOST_ROOM):
        raise DataError(f"room must be a number from 0 to {MOST_ROOM}, but it is {quoted(room)}.")

    def axis(values: Floats, label: str) -> Json:
        low, high = float(values.min()), float(values.max())
        start, end = low - room * (high - low), high + room * (high - low)
        return {"range": [max(start, -end / 20) if low >= 0 else start, end], "label": label}

    return [axis(pairs.x, pairs.x_label), axis(pairs.y, pairs.y_label)]


class CoefficientWidget(PairsWidget):
    """Its work holds `points`, and its options `axes` and the parts to `show`."""

    most_points: int

    def _starting_points(self, pairs: Pairs) -> list[list[float]]:
        if len(pairs) > self.most_points:
            raise DataError(
                f"{type(self).__name__} takes up to {self.most_points} points, not {len(pairs):,}. "
                "pearson(x, y) and spearman(x, y) take more."
            )
        pearson(pairs.x, pairs.y)  # refuses what has no correlation
        return np.column_stack([pairs.x, pairs.y]).tolist()

    def _pairs(self, work: Json) -> Pairs:
        x, y = zip(*work["points"], strict=True)
        return Pairs(x, y, None, *(axis["label"] for axis in self.options["axes"]))

    def __repr__(self) -> str:
        count = len(self.work["points"])
        return f"{type(self).__name__} with {count} points. {self.result.get('summary', '')}"
