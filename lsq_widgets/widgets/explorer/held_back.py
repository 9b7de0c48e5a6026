"""Points kept from the fit, and how far each degree of polynomial misses them."""

import math

import numpy as np

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.fitting import FAMILIES, Fit, fit_polynomial, format_number
from lsq_widgets.widgets.core.curves import LARGEST_DEGREE
from lsq_widgets.widgets.core.widget import Json
from lsq_widgets.widgets.explorer.part import Part


def _held_rows(pairs: Pairs) -> np.ndarray:
    """Every third by x, and never an end one."""
    held = np.argsort(pairs.x, kind="stable")[1:-1:3]
    if not len(held):
        raise DataError("Holding points back needs at least three points.")
    return held


class HeldBack(Part):
    def to_fit(self, pairs: Pairs) -> Pairs:
        kept = np.delete(np.arange(len(pairs.x)), _held_rows(pairs))
        sigma = None if pairs.sigma is None else pairs.sigma[kept]
        return Pairs(pairs.x[kept], pairs.y[kept], sigma, pairs.x_label, pairs.y_label)

    def answer(self, pairs: Pairs, work: Json, fit: Fit | None) -> Json:
        if fit is None:
            return {}
        kept, held = self.to_fit(pairs), _held_rows(pairs)

        def misses(fit: Fit) -> tuple[float, float]:
            unseen = pairs.y[held] - fit.predict(pairs.x[held])
            return math.sqrt(fit.sse / len(kept.x)), math.sqrt(np.mean(unseen**2))

        degrees = range(1, min(LARGEST_DEGREE, len(np.unique(kept.x)) - 1) + 1)
        by_degree = {degree: misses(fit_polynomial(kept, degree=degree)) for degree in degrees}
        on_fitted, on_unseen = (format_number(miss, 3) for miss in misses(fit))
        best = min(by_degree, key=lambda degree: by_degree[degree][1], default=1)
        plot = {
            "indices": held.tolist(),
            "degree": work["degree"] if FAMILIES[work["family"]].has_degree else 0,
            "fitted": [[degree, miss] for degree, (miss, _) in by_degree.items()],
            "unseen": [[degree, miss] for degree, (_, miss) in by_degree.items()],
            "description": "Typical miss against degree. On the fitted points it never rises. "
            f"On the points held back it is smallest at degree {best}.",
        }
        return {
            "heldBack": plot,
            "verdict": f"Typical miss: {on_fitted} on the fitted points, "
            f"{on_unseen} on the {len(held)} held back.",
        }
