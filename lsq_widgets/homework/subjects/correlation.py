"""Pearson's r, ranks and Spearman's ρ, worked rightly and with each named mistake.

Plain Python, as students' own numbers are chosen with these functions.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .. import mistakes
from ..marking import Column, Expected, Real, Slip, expect
from ..mistakes import Mistake
from .line import Sums


def pearson(x: Column, y: Column) -> Expected:
    return _pearson(Sums.of(x, y))


def pearson_of_their_sums(
    x: Column, sum_x: Real, sum_y: Real, sum_xy: Real, sum_x2: Real, sum_y2: Real
) -> Expected:
    return _pearson(Sums.given(len(x), sum_x, sum_y, sum_xy, sum_x2, sum_y2))


def _pearson(s: Sums) -> Expected:
    top, of_x, of_y = s.numerator, s.denominator, s.swapped.denominator
    if of_x * of_y <= 0:
        raise ValueError("There is no r, as x or y has the same value throughout.")
    r = top / math.sqrt(of_x * of_y)
    bottoms = [
        (mistakes.SQUARE_OF_Y_SUM, of_x * (s.n - 1) * s.y**2),
        (mistakes.SQUARE_OF_SUM, of_y * (s.n - 1) * s.x**2),
        (mistakes.ROOT_LEFT_OUT, (of_x * of_y) ** 2),
        (mistakes.SLOPE_FOR_R, of_x**2),
        (mistakes.ROOT_WITHOUT_BRACKETS, of_x**2 * of_y),
        (mistakes.ROOT_WITHOUT_BRACKETS, of_x * of_y**2),
    ]
    return expect(
        {"r": r},
        "Work out nΣxy − ΣxΣy, nΣx² − (Σx)² and nΣy² − (Σy)² one at a time. "
        "r is the first, divided by the square root of the product of the other two.",
        (mistakes.R_SQUARED_FOR_R, r * r),
        (mistakes.R_SQUARED_FOR_R, r * abs(r)),
        (mistakes.SIGN_OF_R_LOST, -r),
        *((mistake, top / math.sqrt(bottom)) for mistake, bottom in bottoms if bottom > 0),
    )


def mean_ranks(column: Column, direction: int = 1) -> list[float]:
    """With a `direction` of -1, they count from the largest value."""
    return [(low + high) / 2 for _, _, low, high, _ in _places(column, direction)]


def tied_groups(column: Column) -> list[int]:
    """The size of each group of equal values."""
    return sorted(size for size in Counter(column).values() if size > 1)


def tie_terms(x: Column, y: Column) -> list[float]:
    """What each group of ties adds to the textbooks' correction."""
    return [(m**3 - m) / 12 for m in tied_groups(x) + tied_groups(y)]


def ranks(x: Column, y: Column) -> Expected:
    """They may count from the smallest value or from the largest, if both lists do the same."""
    return replace(_ranks(x, y, 1), also=[_ranks(x, y, -1)])


def _ranks(x: Column, y: Column, direction: int) -> Expected:
    of_x, of_y = mean_ranks(x, direction), mean_ranks(y, direction)
    return expect(
        dict(enumerate(of_x + of_y)),
        "Number each list by itself from its smallest value up, leaving the values where they are.",
        *((mistake, *u, *v) for mistake, u, v in _misranked(x, y, direction)),
        (mistakes.ORDER_FOR_RANKS, *sorted(of_x), *sorted(of_y)),
        counts=range(2 * len(x)),
    )


def spearman(x: Column, y: Column) -> Expected:
    return rho_of_ranks(mean_ranks(x), mean_ranks(y), wrong_rhos(x, y))


def wrong_rhos(x: Column, y: Column) -> list[tuple[Mistake, float]]:
    slips = [*_misranked(x, y, 1), *_misranked(x, y, -1)]
    return [(mistake, rho) for mistake, u, v in slips for rho in ways_to_rho(u, v)]


def rho_of_ranks(x_ranks: Column, y_ranks: Column, slips: Iterable[Slip] = ()) -> Expected:
    """With ties, three ways to ρ are in use."""
    advice = "ρ is Pearson's r, worked out from the two lists of ranks."
    exact, *shortcuts = (
        expect({"ρ": rho}, advice, *slips) for rho in ways_to_rho(x_ranks, y_ranks)
    )
    return replace(exact, also=shortcuts)


def ways_to_rho(of_x: Column, of_y: Column) -> list[float]:
    """Pearson's r of the ranks, the textbooks' shortcut corrected for ties, and the plain one."""
    s = Sums.of(of_x, of_y)
    squares = float(s.xx - 2 * s.xy + s.yy)  # Σd²
    totals = squares + sum(tie_terms(of_x, of_y)), squares
    shortcuts = [1 - 6 * total / (s.n**3 - s.n) for total in totals]
    bottom = s.denominator * s.swapped.denominator
    return [s.numerator / math.sqrt(bottom), *shortcuts] if bottom else shortcuts


def _misranked(x: Column, y: Column, direction: int) -> Iterator[tuple[Mistake, Column, Column]]:
    yield mistakes.VALUES_FOR_RANKS, x, y
    yield mistakes.RANKED_OPPOSITE_WAYS, mean_ranks(x, direction), mean_ranks(y, -direction)
    if tie_terms(x, y):
        by_rule = (zip(*_places(column, direction), strict=True) for column in (x, y))
        for of_x, of_y in zip(*by_rule, strict=True):
            yield mistakes.TIES_NOT_AVERAGED, of_x, of_y


def _places(column: Column, direction: int) -> Iterator[tuple[int, ...]]:
    """Each value's rank by five rules that do not average ties."""
    values = [direction * float(value) for value in column]
    for row, value in enumerate(values):
        below = sum(v < value for v in values)
        yield (
            below + values[: row + 1].count(value),  # numbered from the left
            below + values[row:].count(value),  # numbered from the right
            below + 1,  # all given the lowest place
            below + values.count(value),  # all given the highest place
            sum(v <= value for v in set(values)),  # one place, with no gap after it
        )
