"""What CorrelationExplorer and RankExplorer share: points to drag, and coefficients to watch."""

import math
from numbers import Real

import numpy as np

from ...data import DataError, Floats, Pairs, quoted
from ...fitting import pearson
from .plots import axis
from .widget import Json, PairsWidget

MOST_ROOM = 10


def rounded(value: float) -> float:
    """As by hand, so that 0.625 is 0.63. `js/coefficients.js` does the same."""
    return math.copysign(math.floor(abs(value) * 100 + 0.5 + 1e-9), value) / 100


def coefficient(name: str, value: float) -> Json:
    """Only a perfect correlation is said to equal 1."""
    sign = "≈" if abs(rounded(value)) == 1 and abs(abs(value) - 1) > 1e-12 else "="
    return {"value": value, "text": f"{name} {sign} {rounded(value):z.2f}".replace("-", "−")}


def axes_with_room(pairs: Pairs, room: float) -> list[Json]:
    """They reach past the data by `room` times its range, but hardly below a natural zero."""
    if not (isinstance(room, Real) and 0 <= room <= MOST_ROOM):
        raise DataError(f"room must be a number from 0 to {MOST_ROOM}, but it is {quoted(room)}.")

    def around(values: Floats, label: str) -> Json:
        low, margin = values.min(), room * np.ptp(values)
        start, end = low - margin, values.max() + margin
        return axis(label, max(start, -end / 20) if low >= 0 else start, end)

    return [around(pairs.x, pairs.x_label), around(pairs.y, pairs.y_label)]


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
        self._labels = pairs.x_label, pairs.y_label
        return np.column_stack([pairs.x, pairs.y]).tolist()
