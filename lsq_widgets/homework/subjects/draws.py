"""Draw a student's own data, again and again until every named mistake shows on them.

Homework is marked on numbers drawn afresh, so any change to what these functions return would
fail work that is already done. A new mistake in one of the parts that are screened here would move
some students' numbers, so add it to `NOT_SCREENED`. A test counts the mistakes that are screened.
"""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import permutations

from .. import mistakes
from ..dice import Dice
from ..marking import Expected, Tolerance
from . import correlation, lab, line, result

NOT_SCREENED = {mistakes.SLOPE_SIGN, mistakes.ROOT_WITHOUT_BRACKETS, mistakes.EXACT_RHO}


def screened(part: Expected, apart: Tolerance) -> Expected:
    return replace(part.only(*part.right, but=NOT_SCREENED), within=apart, places={})


def mistakes_show(apart: Tolerance, *parts: Expected) -> bool:
    """Whether every mistake lies so far from the right answer."""
    ways = (screened(part, apart) for part in parts)
    return all(way.off(gives, way.right) for way in ways for _, gives in way.wrong)


def mistakes_differ(apart: Tolerance, *parts: Expected) -> bool:
    """Whether every mistake lies so far from the others."""
    return all(
        way.off(these, those)
        for way in (screened(part, apart) for part in parts)
        for (one, these), (other, those) in permutations(way.wrong, 2)
        if one != other and these.keys() == those.keys() and any(these.values())
    )


@lru_cache(maxsize=1024)
def draw(kind: str, roll_number: str, homework: str) -> tuple:
    """The fields of one of the records in `own_numbers`."""
    if kind not in _KINDS:
        raise ValueError(f"There are no personal numbers of the kind {kind!r}.")
    return _KINDS[kind](Dice(kind, homework, roll_number))


def _draw_points(dice: Dice) -> tuple:
    while True:
        x = sorted(dice.sample(range(1, 13), 5))
        if sum(x) % 5 or 5 * sum(u * u for u in x) - sum(x) ** 2 not in (100, 200, 250):
            continue
        start, tenths = dice.between(2, 12), dice.between(6, 20)
        y = [start + tenths * u // 10 + dice.between(-3, 3) for u in x]
        sums = line.Sums.of(x, y)
        # b needs its second decimal, so that rounding it early shows in a.
        if min(y) < 1 or (sums.b * 100).denominator != 1 or (sums.b * 10).denominator == 1:
            continue
        at = dice.choice(*(u for u in range(x[0], x[-1]) if u not in x))
        parts = line.line_sums(x, y), line.line(x, y), line.prediction(x, y, at)
        if mistakes_show(Tolerance(absolute=0.025), *parts):
            return tuple(x), tuple(y), at


# How a student's readings are made: the resistor's warming, and the scatter in error bars. Then
# the lowest and the highest p-value that count as a plain case of that.
_SOUND = 0, 1, 0.15, 0.8
_WARMING = Fraction(1, 6), 1, 1e-6, 0.005
_BARS_TOO_WIDE = 0, Fraction(2, 5), 0.985, 0.9999


def _draw_measurements(dice: Dice) -> tuple:
    warming, scatter, lowest_p, highest_p = dice.choice(
        _SOUND, _SOUND, _WARMING, _WARMING, _BARS_TOO_WIDE
    )
    amperes = [Fraction(step, 2) for step in range(1, 9)]
    while True:
        ohms = Fraction(dice.between(30, 90), 10)
        # The last three readings are taken on the meter's coarser range.
        fine, coarse = ohms * dice.between(6, 10) / 100, ohms * dice.between(35, 50) / 100
        bars = [round(bar, 1) for bar in [fine] * 5 + [coarse] * 3]
        volts = [
            round(ohms * i * (1 + warming * i) + scatter * bar * dice.bell(), 2)
            for i, bar in zip(amperes, bars, strict=True)
        ]
        watts = [i * v for i, v in zip(amperes, volts, strict=True)]
        (p,) = lab.p_value_through_origin(amperes, volts, bars).right.values()
        if not lowest_p < p < highest_p or 0.45 < p < 0.55:
            continue
        parts = (
            lab.slope_through_origin(amperes, volts, bars),
            lab.chi_squared_through_origin(amperes, volts, bars),
            lab.power_law_by_logs(amperes, watts),
            lab.parabola(amperes, volts, bars),
        )
        if mistakes_show(Tolerance(relative=0.025), *parts):
            return tuple(tuple(map(float, row)) for row in (amperes, volts, bars, watts))


# A slip that is rounded to two decimals must stay more than 0.01 from any other answer.
_GAP = 0.016


def _tell_mistakes_apart(apart: Tolerance, *parts: Expected) -> bool:
    return mistakes_show(apart, *parts) and mistakes_differ(apart, *parts)


def _draw_scores(dice: Dice) -> tuple:
    """The order of the points settles ρ, so it is found before the values."""
    apart = Tolerance(absolute=_GAP)
    while True:
        x_places = dice.sample(range(6), 6)
        tied = dice.between(0, 4)
        y_places = dice.sample([*range(5), tied], 6)
        rhos = correlation.ways_to_rho(*map(correlation.mean_ranks, (x_places, y_places)))
        first, second = (u for u, v in zip(x_places, y_places, strict=True) if v == tied)
        # Between neighbours in x, numbering the tie in turn would hardly move ρ.
        if not -0.95 < rhos[0] < -0.4 or abs(first - second) < 2:
            continue
        slips = correlation.wrong_rhos(x_places, y_places)
        of_ties = [rho for slip, rho in slips if slip == mistakes.TIES_NOT_AVERAGED]
        for _ in range(20):
            hours = sorted(dice.sample(range(1, 10), 6))
            marks = sorted(dice.sample(range(4, 20), 5))
            x, y = [hours[i] for i in x_places], [marks[i] for i in y_places]
            r = correlation.ways_to_rho(x, y)[0]
            if (
                r < -0.4
                and all(abs(r - rho) > _GAP for rho in (*rhos, *of_ties))
                and _tell_mistakes_apart(apart, correlation.pearson(x, y), line.sums(x, y))
            ):
                return tuple(x), tuple(y)


def _draw_calibration(dice: Dice) -> tuple:
    x = 2, 4, 6, 8, 10
    while True:
        a, b = Fraction(dice.between(40, 120), 10), Fraction(dice.between(250, 800), 100)
        y = tuple(float(round(a + b * u + b * dice.bell() * 2 / 5, 1)) for u in x)
        reading = float(round(a + b * dice.between(30, 90) / 10, 1))
        estimate = result.slope_and_error(x, y)
        slope, error = estimate.right.values()
        parts = estimate, result.calibration(x, y, reading), result.calibration_error(x, y, reading)
        if 0.05 < error / slope < 0.07 and _tell_mistakes_apart(Tolerance(relative=0.04), *parts):
            return x, y, reading


_KINDS = {
    "points": _draw_points,
    "measurements": _draw_measurements,
    "scores": _draw_scores,
    "calibration": _draw_calibration,
}
