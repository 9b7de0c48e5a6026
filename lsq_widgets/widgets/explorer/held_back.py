"""Points kept from the fit, and how far each degree of polynomial misses them."""

import math

import numpy as np

from ...data import DataError, Pairs
from ...fitting import Fit, fit_polynomial, format_number
from ..core.curves import LARGEST_DEGREE
from ..core.plots import axis, mark, plot
from ..core.widget import Json


def _held_rows(pairs: Pairs) -> np.ndarray:
    """Every third by x, and never an end one."""
    held = np.argsort(pairs.x, kind="stable")[1:-1:3]
    if not len(held):
        raise DataError("Holding points back needs at least three points.")
    return held


def _misses_plot(misses: list[tuple[float, float]], chosen_degree: int) -> Json:
    """Each degree from 1 has its miss on the fitted points, and on those held back."""
    fitted, unseen = both = np.reshape(misses, (-1, 2)).T
    degrees = np.arange(1, len(misses) + 1)
    # A log axis has no place for a miss of zero, which gets a label at its foot.
    sizes = both[both > 0] if both.any() else [1]
    low, high = min(sizes) / 1.5, max(sizes) * 1.5
    return plot(
        [
            axis("Degree", 0.5, len(misses) + 0.5, whole=True),
            axis("Root mean square miss", low, high, log=True),
        ],
        [
            mark("curve", "guide", chosen_degree, [low, high]),
            mark("curve", "trend", degrees, fitted),
            mark("curve", "truth", degrees, unseen),
            mark("dots", "points", degrees, fitted),
            mark("diamonds", "held-back", degrees, unseen),
        ],
        "Typical miss: ● fitted points, ◇ points held back",
        "Typical miss against degree. On the fitted points it never rises. "
        f"On the points held back it is smallest at degree {unseen.argmin() + 1 if misses else 1}.",
        [((degree, low), "0") for degree in degrees[fitted == 0]],
    )


def without_held_back(pairs: Pairs) -> Pairs:
    kept = np.delete(np.arange(len(pairs)), _held_rows(pairs))
    sigma = None if pairs.sigma is None else pairs.sigma[kept]
    return Pairs(pairs.x[kept], pairs.y[kept], sigma, pairs.x_label, pairs.y_label)


def describe_held_back(pairs: Pairs, fit: Fit, work: Json) -> Json:
    kept, held = without_held_back(pairs), _held_rows(pairs)

    def misses(fit: Fit) -> tuple[float, float]:
        unseen = pairs.y[held] - fit.predict(pairs.x[held])
        return math.sqrt(fit.sse / len(kept)), math.sqrt(np.mean(unseen**2))

    degrees = range(1, min(LARGEST_DEGREE, len(np.unique(kept.x)) - 1) + 1)
    by_degree = [misses(fit_polynomial(kept, degree=degree)) for degree in degrees]
    on_fitted, on_unseen = (format_number(miss, 3) for miss in misses(fit))
    chosen = work["degree"] if fit.family.has_degree else 0
    return {
        "heldBack": {**_misses_plot(by_degree, chosen), "indices": held.tolist()},
        "verdict": f"Typical miss: {on_fitted} on the fitted points, "
        f"{on_unseen} on the {len(held)} held back.",
    }
