"""Whether a model's extra parameters do more than follow the noise."""

import math
from dataclasses import dataclass

import numpy as np

from ..data import DataError
from .fit import Fit
from .notation import counted, format_number, p_text
from .spread import length


@dataclass(frozen=True, repr=False)
class Comparison:
    """`statistic` is F without error bars, and the drop in χ² with them."""

    statistic: float
    extra: int  # the number of extra parameters
    dof: int | None  # of the scatter that F is measured against; None for the drop in χ²
    p_value: float  # the chance of so large an improvement, if the simple model is right

    def __repr__(self) -> str:
        name = "χ² drops by" if self.dof is None else "F ="
        verdict = "more than chance would" if self.p_value < 0.05 else "no more than chance could"
        return (
            f"{name} {format_number(self.statistic)} for {counted(self.extra, 'extra parameter')}, "
            f"{p_text(self.p_value)}: the fuller model improves the fit {verdict}."
        )


def compare_fits(simple: Fit, fuller: Fit) -> Comparison:
    """Test a model against a fuller one that has it as a special case, on the same data."""
    from scipy.special import chdtrc, fdtrc

    if not (isinstance(simple, Fit) and isinstance(fuller, Fit)):
        raise DataError(
            "Give two fits, such as compare_fits(fit_line(x, y), fit_polynomial(x, y, 2))."
        )
    _require_same_data(simple, fuller)
    for fit in (simple, fuller):
        if fit.criterion != "squares" or fit.linearized:
            raise DataError(
                f"The test compares sums of squared misses in y, but {fit} made another total "
                "smallest. Fit both directly, by least squares."
            )
    extra = len(fuller.params) - len(simple.params)
    if extra < 0:
        raise DataError("Give the simple fit first, and the one with more parameters second.")
    if extra == 0:
        raise DataError(
            "The two models have the same number of parameters, so neither is a fuller form of "
            "the other. Compare their residual plots, and their S or χ²."
        )
    if not _contains(fuller, simple):
        raise DataError(
            f"{simple} is not a special case of {fuller}, which the test needs: the models differ "
            "in kind, or were fitted to different x. Compare their residual plots instead."
        )
    if fuller.sigma is None and not fuller.dof:
        raise DataError(
            "The fuller model has a parameter for every point, so no scatter is left to judge "
            "it by. Add more points, or give error bars."
        )
    if fuller.sigma is None and simple.perfect:
        raise DataError("The simple model already fits exactly, so there is nothing to improve.")
    before, after = (
        0.0 if f.perfect else length(f.residuals / f.error_bars) for f in (simple, fuller)
    )
    if after > before * (1 + 1e-6):
        raise DataError(
            "The fuller model fits worse, so it does not contain the simple one, or its search "
            "stopped in the wrong valley. Start it from the simple fit's values."
        )
    after = min(before, after)
    if fuller.sigma is not None:
        drop = (before - after) * (before + after)
        return Comparison(drop, extra, None, float(chdtrc(extra, drop)))
    gain = (before - after) / after * (before + after) / after if after else math.inf
    f = gain * fuller.dof / extra
    return Comparison(f, extra, fuller.dof, float(fdtrc(extra, fuller.dof, f)))


def _require_same_data(simple: Fit, fuller: Fit) -> None:
    parts = {"y": "y values", "sigma": "error bars", "sigma_x": "error bars in x"}
    if simple.x.ndim == fuller.x.ndim == 1:
        parts["x"] = "x values"
    for part, name in parts.items():
        if not np.array_equal(getattr(simple, part), getattr(fuller, part)):
            raise DataError(
                f"These are fits of different data: their {name} are not the same. Fit both "
                "models to the same points, in the same order."
            )


def _contains(fuller: Fit, simple: Fit) -> bool:
    """Whether every curve of the simple model is also one of the fuller model's."""
    if fuller.model == "model" or fuller.sigma_x is not None:
        return True  # only its author knows; and with errors in x, both are lines
    if fuller.family.log_y:
        proportional = fuller.family.log_x and simple.model == "origin"
        return proportional or simple.model == "model" or np.ptp(simple.fitted) == 0
    inner, outer = simple._basis, fuller._basis
    return length(inner - outer @ (outer.T @ inner)) < 1e-5
