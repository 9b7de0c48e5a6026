"""Pearson's r, ranks and Spearman's ρ, worked rightly and with each named mistake.

Plain Python, as students' own numbers are chosen with these functions.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .. import mistakes
from ..marking import Column, Expected, Real, Slip, Values, expect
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


def mean_ranks(column: Column) -> list[float]:
    values = list(column)
    return [sum(v < value for v in values) + (values.count(value) + 1) / 2 for value in values]


def tied_groups(column: Column) -> list[int]:
    """The size of each group of equal values."""
    return sorted(size for size in Counter(column).values() if size > 1)


def tie_terms(x: Column, y: Column) -> list[float]:
    """What each group of ties adds to the textbooks' correction."""
    return [(m**3 - m) / 12 for m in tied_groups(x) + tied_groups(y)]


def by_place(of_x: Column, of_y: Column) -> Values:
    """Two lists of ranks as one set of values, each labelled with its axis and its row."""
    lists = {"x": of_x, "y": of_y}
    return {f"{axis}{row}": rank for axis in lists for row, rank in enumerate(lists[axis])}


def ranks(x: Column, y: Column) -> Expected:
    """They may count from the smallest value or from the largest, if both lists do the same."""
    return replace(_ranks(x, y, 1), also=[_ranks(x, y, -1)])


def _ranks(x: Column, y: Column, direction: int) -> Expected:
    of_x, of_y = mean_ranks(_times(direction, x)), mean_ranks(_times(direction, y))
    wrong = [(mistake, by_place(u, v)) for mistake, u, v in _misranked(x, y, direction)]
    return Expected(
        by_place(of_x, of_y),
        [*wrong, (mistakes.ORDER_FOR_RANKS, by_place(sorted(of_x), sorted(of_y)))],
        "Number each list by itself from its smallest value up, leaving the values where they are.",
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
    u, v = _times(direction, x), _times(direction, y)
    yield mistakes.VALUES_FOR_RANKS, x, y
    yield mistakes.RANKED_OPPOSITE_WAYS, mean_ranks(u), mean_ranks(_times(-1, v))
    if tie_terms(u, v):
        for of_x, of_y in zip(_unaveraged(u), _unaveraged(v), strict=True):
            yield mistakes.TIES_NOT_AVERAGED, of_x, of_y


def _times(factor: int, column: Column) -> list[float]:
    return [factor * float(value) for value in column]


def _unaveraged(column: list[float]) -> Iterator[Column]:
    """The ranks by each of five rules that do not average ties."""
    places = []
    for row, value in enumerate(column):
        below = sum(v < value for v in column)
        places.append(
            (
                below + column[: row + 1].count(value),  # numbered from the left
                below + column[row:].count(value),  # numbered from the right
                below + 1,  # all given the lowest place
                below + column.count(value),  # all given the highest place
                sum(v <= value for v in set(column)),  # one place, with no gap after it
            )
        )
    return zip(*places, strict=True)
