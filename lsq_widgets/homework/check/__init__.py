"""The checks that homework cells call. Each prints a line, or raises CheckFailed with a hint.

A check is given the data and works out the right value, so that its arguments give nothing away.
Only `key`, `verdict_key` and `value` are told the answer: they belong among the hidden tests.
Those can use `check.Mistake` and `check.mistakes` with no import that a student would see.
"""

from .. import mistakes
from ..failure import CheckFailed
from ..marking import Tolerance
from ..mistakes import Mistake
from .correlations import pearson_function, pearson_r, ranks, spearman_rho
from .given import choice, entered, key, roll_number, value
from .lab import (
    chi_squared_function,
    chi_squared_through_origin,
    p_value_through_origin,
    parabola,
    power_law_by_logs,
    slope_through_origin,
    verdict_key,
)
from .lines import (
    denominator,
    line,
    line_from_sums,
    line_function,
    prediction,
    residual,
    sums,
    through_means,
)
from .results import calibration, calibration_error, slope_and_error, slope_interval

__all__ = [
    "CheckFailed",
    "Mistake",
    "Tolerance",
    "calibration",
    "calibration_error",
    "chi_squared_function",
    "chi_squared_through_origin",
    "choice",
    "denominator",
    "entered",
    "key",
    "line",
    "line_from_sums",
    "line_function",
    "mistakes",
    "p_value_through_origin",
    "parabola",
    "pearson_function",
    "pearson_r",
    "power_law_by_logs",
    "prediction",
    "ranks",
    "residual",
    "roll_number",
    "slope_and_error",
    "slope_interval",
    "slope_through_origin",
    "spearman_rho",
    "sums",
    "through_means",
    "value",
    "verdict_key",
]
