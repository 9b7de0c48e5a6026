"""A line's standard error, interval and calibration from its scatter, rightly and with mistakes."""

import math
from dataclasses import replace
from typing import Any

from .. import mistakes
from ..marking import ONE_PERCENT, Column, Expected, Real, Tolerance, expect, places_for
from .line import Sums, spread

SLOPE, ERROR = "the slope", "the standard error"


def as_reported(error: Real, *labels: str) -> dict[str, Any]:
    """The lessons round an error to two figures, and its value to the same decimal place."""
    return {"within": ONE_PERCENT, "places": dict.fromkeys(labels, places_for(error))}


def slope_and_error(x: Column, y: Column) -> Expected:
    def error(s: Sums, used_up: int = 2) -> float:
        return math.sqrt(_variance(s, used_up) * s.n / s.denominator)

    s = Sums.of(x, y)
    return expect(
        {SLOPE: s.b, ERROR: error(s)},
        "With s² = S/(n − 2), the slope's standard error is s/√Sxx, where Sxx = Σ(x − x̄)².",
        (mistakes.N_FOR_DEGREES, s.b, error(s, used_up=0)),
        (mistakes.ONE_DEGREE_TOO_MANY, s.b, error(s, used_up=1)),
        (mistakes.VARIANCE_FOR_ERROR, s.b, error(s) ** 2),
        (mistakes.SCATTER_FOR_ERROR, s.b, math.sqrt(_variance(s))),
        (mistakes.X_Y_SWAPPED, s.swapped.b, error(s.swapped)),
        **as_reported(error(s), SLOPE, ERROR),
    )


def interval(x: Column, y: Column, level: float = 0.95) -> Expected:
    """The slope and its error may first be rounded as they are reported."""
    slope, error = map(float, slope_and_error(x, y).right.values())
    places = places_for(error)
    rounded = interval_about(x, round(slope, places), round(error, places), level)
    return replace(interval_about(x, slope, error, level), also=[rounded])


def interval_about(x: Column, slope: float, error: float, level: float = 0.95) -> Expected:
    """Each end may be out by a twentieth of its distance from the slope."""
    from scipy.special import ndtri, stdtrit

    n, upper = len(x), (1 + level) / 2
    t = float(stdtrit(n - 2, upper))
    factors = [
        (mistakes.TWO_FOR_T, 2),
        (mistakes.TWO_FOR_T, ndtri(upper)),
        (mistakes.N_FOR_DEGREES, stdtrit(n, upper)),
        (mistakes.ONE_DEGREE_TOO_MANY, stdtrit(n - 1, upper)),
        (mistakes.ONE_TAILED_T, stdtrit(n - 2, level)),
        (mistakes.T_LEFT_OUT, 1),
        (mistakes.ENDS_SWAPPED, -t),
    ]
    return expect(
        {"the low end": slope - t * error, "the high end": slope + t * error},
        "Go t standard errors each way from the slope, with t for n − 2 degrees of freedom.",
        *((mistake, slope - factor * error, slope + factor * error) for mistake, factor in factors),
        within=Tolerance(absolute=t * abs(error) / 20),
    )


def calibration(x: Column, y: Column, reading: float) -> Expected:
    """The x at which the line gives `reading`."""
    s = Sums.of(x, y)
    return _read_backwards(x, y, reading, s.a, s.b)


def calibration_by(x: Column, y: Column, reading: float, slope: float) -> Expected:
    """With the student's slope, and either the fit's intercept or the one that goes with it."""
    s = Sums.of(x, y)
    own, fitted = (_read_backwards(x, y, reading, a, slope) for a in (s.intercept_for(slope), s.a))
    return replace(own, also=[fitted])


def _read_backwards(x: Column, y: Column, reading: float, a: Real, b: Real) -> Expected:
    error = calibration_error(x, y, reading).right[ERROR] if len(x) > 2 else 0
    return expect(
        {"x": (reading - a) / b},
        "Put the reading in for y in y = a + bx, and solve for x.",
        (mistakes.READ_FORWARDS, a + b * reading),
        (mistakes.INTERCEPT_NOT_TAKEN_OFF, reading / b),
        (mistakes.INTERCEPT_NOT_TAKEN_OFF, (reading + a) / b),
        (mistakes.BRACKETS_LEFT_OUT, reading - a / b),
        scale={"x": spread(x)},
        **as_reported(error, "x"),
    )


def calibration_error(x: Column, y: Column, reading: float) -> Expected:
    """The standard error of that x, for one new reading that scatters as the others did."""
    s = Sums.of(x, y)
    from_middle = (reading - s.a) / s.b - s.x / s.n
    of_line = 1 / s.n + from_middle**2 * s.n / s.denominator
    in_x = _variance(s) / s.b**2
    error = math.sqrt(in_x * (1 + of_line))
    return expect(
        {ERROR: error},
        "It is the ± part of what the fit's solve_for_x gives for the reading.",
        (mistakes.READING_TAKEN_AS_EXACT, math.sqrt(in_x * of_line)),
        (mistakes.VARIANCE_FOR_ERROR, error**2),
        **as_reported(error, ERROR),
    )


def _variance(s: Sums, used_up: int = 2) -> Real:
    """The sum of the squared residuals, for each degree of freedom that is not used up."""
    return (s.yy - s.a * s.y - s.b * s.xy) / (s.n - used_up)
