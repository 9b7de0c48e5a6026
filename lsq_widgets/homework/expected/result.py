"""A line's standard error, interval and calibration from its scatter, rightly and with mistakes."""

import math
from fractions import Fraction

from .. import mistakes
from ..marking import Column, Expected, Number, Values
from .line import Sums, exact, spread

SLOPE, ERROR, UNKNOWN = "the slope", "the standard error", "x"


def slope_and_error(x: Column, y: Column) -> Expected:
    def report(x: Column, y: Column, used_up: int = 2) -> Values:
        s = Sums.of(x, y)
        return {SLOPE: s.b, ERROR: math.sqrt(_variance(x, y, used_up) * s.n / s.denominator)}

    right = report(x, y)
    return Expected(
        right,
        [
            (mistakes.N_FOR_DEGREES, report(x, y, used_up=0)),
            (mistakes.ONE_DEGREE_TOO_MANY, report(x, y, used_up=1)),
            (mistakes.VARIANCE_FOR_ERROR, {**right, ERROR: right[ERROR] ** 2}),
            (mistakes.SCATTER_FOR_ERROR, {**right, ERROR: math.sqrt(_variance(x, y))}),
            (mistakes.X_Y_SWAPPED, report(y, x)),
        ],
        "With s² = S/(n − 2), the slope's standard error is s/√Sxx, where Sxx = Σ(x − x̄)².",
    )


def interval(estimate: Values, n: int, level: float) -> Expected:
    """The ends that follow from a slope and its standard error."""
    from scipy.special import ndtri, stdtrit

    def ends(factor: float) -> Values:
        half = float(factor) * estimate[ERROR]
        return {"the low end": estimate[SLOPE] - half, "the high end": estimate[SLOPE] + half}

    upper = (1 + level) / 2
    return Expected(
        ends(stdtrit(n - 2, upper)),
        [
            (mistakes.TWO_FOR_T, ends(2)),
            (mistakes.TWO_FOR_T, ends(ndtri(upper))),
            (mistakes.N_FOR_DEGREES, ends(stdtrit(n, upper))),
            (mistakes.ONE_DEGREE_TOO_MANY, ends(stdtrit(n - 1, upper))),
            (mistakes.ONE_TAILED_T, ends(stdtrit(n - 2, level))),
            (mistakes.T_LEFT_OUT, ends(1)),
            (mistakes.ENDS_SWAPPED, ends(-stdtrit(n - 2, upper))),
        ],
        "Go t standard errors each way from the slope, with t for n − 2 degrees of freedom.",
    )


def calibration(x: Column, y: Column, reading: float, slope: Number | None = None) -> Expected:
    """The x at which the line gives `reading`. A student's own `slope` may stand in for b."""
    s = Sums.of(x, y)
    b = s.b if slope is None else Fraction(slope)
    a = s.intercept_for(b)
    return Expected(
        {UNKNOWN: (reading - a) / b},
        [
            (mistakes.READ_FORWARDS, {UNKNOWN: a + b * reading}),
            (mistakes.INTERCEPT_NOT_TAKEN_OFF, {UNKNOWN: reading / b}),
            (mistakes.INTERCEPT_NOT_TAKEN_OFF, {UNKNOWN: (reading + a) / b}),
            (mistakes.BRACKETS_LEFT_OUT, {UNKNOWN: reading - a / b}),
        ],
        "Put the reading in for y in y = a + bx, and solve for x.",
        scale={UNKNOWN: spread(x)},
    )


def calibration_error(x: Column, y: Column, reading: float) -> Expected:
    """The standard error of that x, for one new reading that scatters as the others did."""
    s = Sums.of(x, y)
    from_middle = (reading - s.a) / s.b - s.x / s.n
    of_line = 1 / s.n + from_middle**2 * s.n / s.denominator
    in_x = _variance(x, y) / s.b**2
    return Expected(
        {ERROR: math.sqrt(in_x * (1 + of_line))},
        [
            (mistakes.READING_TAKEN_AS_EXACT, {ERROR: math.sqrt(in_x * of_line)}),
            (mistakes.VARIANCE_FOR_ERROR, {ERROR: in_x * (1 + of_line)}),
        ],
        "It is the ± part of what the fit's solve_for_x gives for the reading.",
    )


def _variance(x: Column, y: Column, used_up: int = 2) -> Fraction:
    s = Sums.of(x, y)
    squares = sum((v - s.a - s.b * u) ** 2 for u, v in zip(exact(x), exact(y), strict=True))
    return squares / (s.n - used_up)
