"""Checks of a line's standard error, its interval, and a calibration."""

from ..expected import result
from ..expected.result import SLOPE
from ..follow_through import Earlier
from ..marking import ONE_PERCENT, Column, Tolerance
from .report import mark, step_of


def slope_and_error(
    x: Column, y: Column, *, slope: object, error: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The slope of a + bx, and its standard error from the scatter."""
    mark(result.slope_and_error(x, y), within, slope, error, step=step_of("slope", x, y))


def slope_interval(
    x: Column,
    y: Column,
    *,
    low: object,
    high: object,
    level: float = 0.95,
    within: Tolerance | None = None,
) -> None:
    """By default each end may be out by a twentieth of its distance from the slope."""
    expected = result.interval(result.slope_and_error(x, y).right, len(x), level)
    bottom, top = map(float, expected.right.values())
    earlier = Earlier(
        step_of("slope", x, y),
        "your slope and standard error",
        lambda theirs: result.interval(theirs, len(x), level),
    )
    mark(expected, within or Tolerance(absolute=(top - bottom) / 40), low, high, earlier=earlier)


def calibration(
    x: Column, y: Column, *, reading: float, answer: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The x at which the line gives `reading`."""
    earlier = Earlier(
        step_of("slope", x, y),
        "your slope",
        lambda theirs: result.calibration(x, y, reading, theirs[SLOPE]),
    )
    mark(result.calibration(x, y, reading), within, answer, earlier=earlier)


def calibration_error(
    x: Column, y: Column, *, reading: float, answer: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The standard error of that x, for one new reading."""
    mark(result.calibration_error(x, y, reading), within, answer)
