"""Each student's own data, drawn from their roll number.

Homework is marked on numbers drawn afresh, so any change to what these functions return would
fail work that is already done. They list the mistakes they screen for, so that the catalogue
can grow without moving anyone's numbers.
"""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from . import expected_lab, expected_line
from . import mistakes as m
from .dice import Dice
from .marking import Tolerance
from .roll_number import require_roll_number

_SCREENED = frozenset({
    m.A_B_SWAPPED, m.ADDED_X_AND_Y, m.DOUBLED_X, m.END_POINTS_JOINED, m.INTERCEPT_LEFT_OUT,
    m.INTERCEPT_SIGN, m.N_LEFT_OUT, m.PRODUCT_OF_SUMS, m.RATIO_OF_SUMS, m.ROUNDED_EARLY,
    m.SQUARE_OF_SUM, m.SUM_FOR_MEAN, m.SUM_OF_SQUARES, m.THROUGH_ORIGIN, m.X_Y_SWAPPED,
    m.DEGREES_MISCOUNTED, m.ERROR_BARS_IGNORED, m.ERROR_RESCALED, m.FITTED_DIRECTLY,
    m.INTERCEPT_FITTED, m.LOG_BASES_MIXED, m.LOG_NOT_UNDONE, m.NOT_SQUARED, m.ONLY_Y_LOGGED,
    m.ORDER_REVERSED, m.REDUCED_CHI_SQUARED, m.SIGMA_NOT_SQUARED, m.VARIANCE_FOR_ERROR,
})  # fmt: skip


class Points(NamedTuple):
    """Five points that are easy to fit by hand, and an x to predict at."""

    x: tuple[int, ...]
    y: tuple[int, ...]
    at: int

    def __str__(self) -> str:
        return f"{_table('4', x=self.x, y=self.y)}\n\nPredict y at x = {self.at}."


class Measurements(NamedTuple):
    """Readings of a resistor: amperes, volts, each voltage's error bar, and watts."""

    current: tuple[float, ...]
    voltage: tuple[float, ...]
    sigma: tuple[float, ...]
    power: tuple[float, ...]

    def __str__(self) -> str:
        rows = {"I (A)": self.current, "V (V)": self.voltage, "σ (V)": self.sigma}
        return _table("8.2f", **rows)


def _table(style: str, **rows: tuple[float, ...]) -> str:
    return "\n".join(
        f"{name} |" + "".join(format(value, style) for value in row) for name, row in rows.items()
    )


def own_points(roll_number: object, homework: str) -> Points:
    """Whole numbers whose a and b end within two decimals. Each `homework` name gives others."""
    return _draw_points(require_roll_number(roll_number), homework)


def own_measurements(roll_number: object, homework: str) -> Measurements:
    """Eight readings whose χ² about V = IR is plainly ordinary, too large or too small."""
    return _draw_measurements(require_roll_number(roll_number), homework)


@cache
def _draw_points(roll_number: str, homework: str) -> Points:
    dice = Dice("points", homework, roll_number)
    while True:
        x = dice.sample(list(range(1, 13)), 5)
        if sum(x) % 5 or 5 * sum(u * u for u in x) - sum(x) ** 2 not in (100, 200, 250):
            continue
        start, tenths = dice.between(2, 12), dice.between(6, 20)
        y = [start + tenths * u // 10 + dice.between(-3, 3) for u in x]
        sums = expected_line.Sums.of(x, y)
        # b needs its second decimal, so that rounding it early shows in a.
        if min(y) < 1 or (sums.b * 100).denominator != 1 or (sums.b * 10).denominator == 1:
            continue
        (at,) = dice.sample([u for u in range(x[0], x[-1]) if u not in x], 1)
        parts = [expected_line.sums(x, y), expected_line.line(x, y)]
        parts.append(expected_line.prediction(x, y, at))
        if not any(_SCREENED & part.unnoticed(Tolerance(absolute=0.025)) for part in parts):
            return Points(tuple(x), tuple(y), at)


class _Bench(NamedTuple):
    """How a student's readings are made, and the p-values that count as a plain case of it."""

    warming: Fraction
    scatter: Fraction
    lowest_p: float
    highest_p: float


_SOUND = _Bench(Fraction(0), Fraction(1), 0.15, 0.8)
_WARMING = _Bench(Fraction(1, 6), Fraction(1), 1e-6, 0.005)
_BARS_TOO_WIDE = _Bench(Fraction(0), Fraction(2, 5), 0.985, 0.9999)


@cache
def _draw_measurements(roll_number: str, homework: str) -> Measurements:
    dice = Dice("measurements", homework, roll_number)
    bench = (_SOUND, _SOUND, _WARMING, _WARMING, _BARS_TOO_WIDE)[dice.between(0, 4)]
    amperes = [Fraction(step, 2) for step in range(1, 9)]
    while True:
        ohms = Fraction(dice.between(30, 90), 10)
        # The last three readings are taken on the meter's coarser range.
        fine, coarse = ohms * dice.between(6, 10) / 100, ohms * dice.between(35, 50) / 100
        bars = [round(bar, 1) for bar in [fine] * 5 + [coarse] * 3]
        volts = [
            round(ohms * i * (1 + bench.warming * i) + bench.scatter * bar * dice.bell(), 2)
            for i, bar in zip(amperes, bars, strict=True)
        ]
        watts = [i * v for i, v in zip(amperes, volts, strict=True)]
        data = Measurements(*(tuple(map(float, row)) for row in (amperes, volts, bars, watts)))
        if _is_plain_case(data, bench):
            return data


def _is_plain_case(data: Measurements, bench: _Bench) -> bool:
    readings = data.current, data.voltage, data.sigma
    (p,) = expected_lab.p_value_through_origin(*readings).right.values()
    if not bench.lowest_p < p < bench.highest_p or 0.45 < p < 0.55:
        return False
    parts = (
        lambda: expected_lab.slope_through_origin(*readings),
        lambda: expected_lab.chi_squared_through_origin(*readings),
        lambda: expected_lab.power_law_by_logs(data.current, data.power),
        lambda: expected_lab.parabola(*readings),
    )
    return not any(_SCREENED & part().unnoticed(Tolerance(relative=0.025)) for part in parts)
