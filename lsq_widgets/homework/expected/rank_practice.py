"""Practice on Spearman's shortcut: its steps, and easy marks with and without ties."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .. import mistakes
from ..dice import Dice
from ..marking import Expected
from ..mistakes import Mistake
from .correlation import mean_ranks

Marks = Sequence[int]
# The sizes of the groups of tied values, in one list and in the other.
_TIES: list[tuple[list[int], list[int]]] = [([2], []), ([2], [2]), ([3], []), ([2], [3])]


def _step(right: float, advice: str, *slips: tuple[Mistake, float]) -> Expected:
    wrong = [(mistake, {"it": value}) for mistake, value in slips if value != right]
    return Expected({"it": right}, wrong, advice)


def _tied_groups(values: Marks) -> list[int]:
    return sorted(size for size in Counter(values).values() if size > 1)


def _rank_step(axis: str, values: Marks, row: int) -> Expected:
    value = values[row]
    below = sum(other < value for other in values)
    advice = f"The smallest {axis} has rank 1, the next has rank 2, and so on."
    if _tied_groups(values):
        advice += " Tied values share the mean of their places, and use all of those places up."
    return _step(
        mean_ranks(values)[row],
        advice,
        (mistakes.VALUES_FOR_RANKS, value),
        *((mistakes.TIES_NOT_AVERAGED, below + k + 1) for k in range(values.count(value))),
    )


def steps(x: Marks, y: Marks) -> dict[str, Expected]:
    """There is a box for the correction T only when there are ties."""
    found: dict[str, Expected] = {}
    gaps = [abs(u - v) for u, v in zip(mean_ranks(x), mean_ranks(y), strict=True)]
    for row, gap in enumerate(gaps):
        found |= {f"rx{row}": _rank_step("x", x, row), f"ry{row}": _rank_step("y", y, row)}
        advice = "Subtract one of this row's ranks from the other, and square the result."
        found[f"dd{row}"] = _step(gap**2, advice, (mistakes.D_NOT_SQUARED, gap))
    squares = sum(gap**2 for gap in gaps)
    found["sum_dd"] = _step(squares, "Add up the d² column.", (mistakes.D_NOT_SQUARED, sum(gaps)))

    terms = [(m**3 - m) / 12 for m in _tied_groups(x) + _tied_groups(y)]
    correction, scale = sum(terms), 6 / (len(x) ** 3 - len(x))
    if terms:
        found["t"] = _step(
            correction,
            "Count the values m in each tied group, work out (m³ − m)/12 for it, and add these up.",
            (mistakes.TWELVE_LEFT_OUT, 12 * correction),
            *((mistakes.TIED_GROUP_MISSED, correction - term) for term in terms),
        )
    share = scale * (squares + correction)
    found["rho"] = _step(
        1 - share,
        f"Divide {'6(Σd² + T)' if terms else '6Σd²'} by n(n² − 1), and subtract that from 1.",
        (mistakes.NOT_TAKEN_FROM_ONE, share),
        (mistakes.CORRECTION_LEFT_OUT, 1 - scale * squares),
    )
    return found


def marks_without_ties(dice: Dice) -> Iterator[tuple[list[int], list[int]]]:
    n, direction = dice.between(5, 6), (1, 1, -1)[dice.between(0, 2)]
    while True:
        x = [dice.between(30, 90) for _ in range(n)]
        y = [60 + direction * (u - 60) // 2 + dice.between(-15, 15) for u in x]
        if len(set(x)) == len(set(y)) == n:
            yield x, y


def marks_with_ties(dice: Dice) -> Iterator[tuple[list[int], list[int]]]:
    groups = _TIES[dice.between(0, len(_TIES) - 1)][:: (1, -1)[dice.between(0, 1)]]
    # Among six pairs, a lone tie of two changes ρ too little to show whether T was used.
    n = 5 if [*groups[0], *groups[1]] == [2] else 6
    direction = (1, 1, -1)[dice.between(0, 2)]
    while True:
        x = [dice.between(11, 19) for _ in range(n)]
        y = [20 + direction * (u - 15) + dice.between(-3, 3) for u in x]
        if (_tied_groups(x), _tied_groups(y)) == groups:
            yield x, y
