"""NIST's Statistical Reference Datasets, read from the folder that LSQ_REFERENCE names."""

import json
import math
import os
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from lsq_widgets import fit_line, fit_model, fit_polynomial

ABSENT = "set LSQ_REFERENCE to a folder that holds nist/*.json"
LINEAR_DIGITS, NONLINEAR_DIGITS, STDERR_DIGITS = 13, 6, 4


@dataclass(frozen=True)
class Run:
    """One data set and, if its model is nonlinear, one of its starting points."""

    name: str
    spec: dict
    start: list | None = None

    @property
    def x(self):
        return np.array(self.spec["x"], dtype=float)

    @property
    def y(self):
        return np.array(self.spec["y"], dtype=float)

    @property
    def model(self):
        formula = eval(f"lambda x, b: {self.spec['model']}", {"np": np})
        return lambda x, *b: formula(x, b)

    @property
    def digits_needed(self):
        return NONLINEAR_DIGITS if self.start else LINEAR_DIGITS

    @property
    def residuals_are_rounding(self):
        return float(self.spec["rss"]) < 1e-24 * (self.y @ self.y)

    def fit(self):
        if self.start:
            return fit_model(self.model, self.x, self.y, self.start)
        if not self.spec["intercept"]:
            return fit_line(self.x, self.y, through_origin=True)
        return fit_polynomial(self.x, self.y, self.spec["degree"])


def runs():
    folder = os.environ.get("LSQ_REFERENCE")
    found = []
    for path in sorted(Path(folder, "nist").glob("*.json")) if folder else []:
        spec = json.loads(path.read_text())
        if spec["kind"] == "linear":
            found.append(Run(spec["name"], spec))
        for number, start in enumerate(spec.get("starts", []), 1):
            found.append(Run(f"{spec['name']}, start {number}", spec, start))
    return found


def correct_digits(values, certified):
    """NIST's log relative error, of the worst value, up to the 15 digits that are certified."""
    if not np.isfinite(values).all():
        return 0.0
    errors = (
        abs(Decimal(float(value)) - Decimal(truth)) / (abs(Decimal(truth)) or 1)
        for value, truth in zip(values, certified, strict=True)
    )
    return max(0.0, -math.log10(max(*errors, Decimal("1e-15"))))
