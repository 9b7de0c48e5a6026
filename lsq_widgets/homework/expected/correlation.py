"""Pearson's r, ranks and Spearman's ρ, worked rightly and with each named mistake.

Plain Python, as students' own numbers are chosen with these functions.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from .. import mistakes
from ..marking import Column, Expected, Values
from ..mistakes import Mistake
from .line import Sums, exact, sums

Ranks = list[float]


def pearson(x: Column, y: Column) -> Expected:
    expected = pearson_from_sums(len(x), sums(x, y, with_y_squared=True).right)
    if expected is None:
        raise ValueError("There is no r, as x or y has the same value throughout.")
    return expected


def pearson_from_sums(n: int, given: Values) -> Expected | None:
    """None for sums that no data can have."""
    *others, yy = exact([n, *(given[label] for label in ("Σx", "Σy", "Σxy", "Σx²", "Σy²"))])
    s = Sums(*others)
    top, of_x, of_y = s.numerator, s.denominator, n * yy - s.y**2
    if of_x <= 0 or of_y <= 0 or top**2 > of_x * of_y:
        return None
    r = top / math.sqrt(of_x * of_y)
    bottoms = [
        (mistakes.SQUARE_OF_Y_SUM, of_x * (n - 1) * s.y**2),
        (mistakes.SQUARE_OF_SUM, of_y * (n - 1) * s.x**2),
        (mistakes.ROOT_LEFT_OUT, (of_x * of_y) ** 2),
        (mistakes.SLOPE_FOR_R, of_x**2),
    ]
    wrong = [
        (mistakes.R_SQUARED_FOR_R, r * r),
        (mistakes.R_SQUARED_FOR_R, r * abs(r)),
        (mistakes.SIGN_OF_R_LOST, -r),
        *((mistake, top / math.sqrt(bottom)) for mistake, bottom in bottoms if bottom),
    ]
    return Expected(
        {"r": r},
        [(mistake, {"r": value}) for mistake, value in wrong],
        "Work out nΣxy − ΣxΣy, nΣx² − (Σx)² and nΣy² − (Σy)² one at a time. "
        "r is the first, divided by the square root of the product of the other two.",
    )


def mean_ranks(column: Column) -> Ranks:
    values = list(column)
    return [sum(v < value for v in values) + (values.count(value) + 1) / 2 for value in values]


def by_place(of_x: Column, of_y: Column) -> Values:
    """Two lists of ranks as one set of values, each labelled with its axis and its row."""
    lists = {"x": of_x, "y": of_y}
    return {f"{axis}{row}": rank for axis in lists for row, rank in enumerate(lists[axis])}


def ranks(x: Column, y: Column, largest_first: bool) -> Expected:
    of_x, of_y = (mean_ranks(_turned(column, largest_first)) for column in (x, y))

    def neighbours_swapped(given: Values) -> Iterator[Values]:
        for rank in range(1, len(of_x)):
            swap: dict[float, float] = {rank: rank + 1, rank + 1: rank}
            yield by_place([swap.get(r, r) for r in of_x], of_y)
            yield by_place(of_x, [swap.get(r, r) for r in of_y])

    wrong = [(mistake, by_place(*pair)) for mistake, pair in _misranked(x, y, largest_first)]
    return Expected(
        by_place(of_x, of_y),
        [*wrong, (mistakes.ORDER_FOR_RANKS, by_place(sorted(of_x), sorted(of_y)))],
        "Number each list by itself from its smallest value up, leaving the values where they are.",
        traces=neighbours_swapped,
    )


def spearman(x: Column, y: Column, near: float = 0) -> Expected:
    """With ties, three ways to ρ are in use. The one that comes closest to `near` is taken."""
    return Expected(
        rho_of_ranks(mean_ranks(x), mean_ranks(y), near),
        [(mistake, {"ρ": rho}) for mistake, rho in wrong_rhos(x, y)],
        "ρ is Pearson's r, worked out from the two lists of ranks.",
    )


def wrong_rhos(x: Column, y: Column) -> Iterator[tuple[Mistake, float]]:
    for largest_first in (False, True):
        for mistake, pair in _misranked(x, y, largest_first):
            yield from ((mistake, rho) for rho in ways_to_rho(*pair))


def rho_of_ranks(of_x: Column, of_y: Column, near: float) -> Values:
    return {"ρ": min(ways_to_rho(of_x, of_y), key=lambda rho: abs(rho - near))}


def ways_to_rho(of_x: Column, of_y: Column) -> list[float]:
    """Pearson's r of the ranks, the textbooks' shortcut corrected for ties, and the plain one."""
    n, u, v = len(of_x), [float(r) for r in of_x], [float(r) for r in of_y]
    squares = math.fsum((p - q) ** 2 for p, q in zip(u, v, strict=True))
    for_ties = sum(m**3 - m for column in (u, v) for m in Counter(column).values()) / 12
    shortcuts = [1 - 6 * total / (n**3 - n) for total in (squares + for_ties, squares)]

    def scatter(first: Ranks, second: Ranks) -> float:
        products = math.fsum(p * q for p, q in zip(first, second, strict=True))
        return n * products - math.fsum(first) * math.fsum(second)

    bottom = scatter(u, u) * scatter(v, v)
    return [scatter(u, v) / math.sqrt(bottom), *shortcuts] if bottom > 0 else shortcuts


def _misranked(
    x: Column, y: Column, largest_first: bool
) -> Iterator[tuple[Mistake, tuple[Column, Column]]]:
    u, v = _turned(x, largest_first), _turned(y, largest_first)
    yield mistakes.VALUES_FOR_RANKS, (x, y)
    yield mistakes.RANKED_OPPOSITE_WAYS, (mean_ranks(u), mean_ranks(_turned(v, True)))
    if len(set(u)) < len(u) or len(set(v)) < len(v):
        for rule in _UNAVERAGED:
            of_x, of_y = ([rule(column, row) for row in range(len(u))] for column in (u, v))
            yield mistakes.TIES_NOT_AVERAGED, (of_x, of_y)


def _turned(column: Column, largest_first: bool) -> Ranks:
    return [-float(value) if largest_first else float(value) for value in column]


# Ties numbered from the left or from the right; all given the lowest place, or the highest; and
# all given one place, with no gap after them.
_UNAVERAGED: tuple[Callable[[Ranks, int], int], ...] = (
    lambda column, row: sum(v < column[row] for v in column) + column[: row + 1].count(column[row]),
    lambda column, row: sum(v < column[row] for v in column) + column[row:].count(column[row]),
    lambda column, row: sum(v < column[row] for v in column) + 1,
    lambda column, row: sum(v <= column[row] for v in column),
    lambda column, row: sum(v <= column[row] for v in set(column)),
)
