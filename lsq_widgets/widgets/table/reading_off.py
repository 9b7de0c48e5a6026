"""The two boxes under a DataTable's plot: y from x, and x from y, each with its error."""

import re
import warnings

from ...data import DataError, parse_number
from ...fitting import Fit, with_error
from ..core.curves import box_answer, prediction
from ..core.widget import Json


def _y_from_x(fit: Fit, typed: str) -> Json:
    predicted = prediction(fit, typed)
    # Two points without error bars give a line, but no scatter to measure its error by.
    if fit.dof or fit.sigma is not None:
        y = fit.value_at(predicted["point"][0])
        predicted["text"] = f"ŷ = {with_error(y.nominal_value, y.std_dev)}: {predicted['where']}"
    return predicted


def _x_from_y(fit: Fit, typed: str) -> Json:
    """The error includes that of the new reading itself, which may be typed after a ±."""
    y, *given = map(parse_number, re.split(r"±|\+/?-", typed, maxsplit=1))
    if fit.sigma is not None and len(set(fit.sigma)) > 1 and not given:
        raise DataError("The error bars differ, so give this reading’s own, as in 0.40 +- 0.01.")
    with warnings.catch_warnings(action="ignore"):  # the box itself tells of an extrapolation
        x = fit.solve_for_x(y, sigma=given[0] if given else None)
    found = prediction(fit, repr(x.nominal_value))
    return {**found, "text": f"x = {with_error(x.nominal_value, x.std_dev)}: {found['where']}"}


def read_off(fit: Fit, work: Json) -> Json:
    return {
        "prediction": box_answer(_y_from_x, fit, work["predictAt"]),
        "found": box_answer(_x_from_y, fit, work["findAt"]),
    }
