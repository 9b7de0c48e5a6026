"""The questions that `Practice` knows by name: a table to fill in, and a result to find.

Saved work of format 1 has only a seed, so a seed must always give the same points.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import sqrt
from operator import sub
from typing import Any

from .. import mistakes
from ..dice import Dice
from ..marking import Column, Expected, Real, Slip, Tolerance, expect
from ..parts import Number, Table
from ..question import Question
from . import correlation, line
from .correlation import mean_ranks, tie_terms, tied_groups
from .draws import mistakes_differ, mistakes_show

Candidates = Iterator[tuple[list[int], list[int]]]

_WITHIN = Tolerance(absolute=0.005)
_APART = Tolerance(absolute=0.02)
# Two slips further apart than this cannot both be within tolerance of one typed number.
_TOLD_APART = Tolerance(absolute=2 * _WITHIN.absolute)
# Never x = 2, where doubling and squaring agree.
_EASY_X = 1, *range(3, 10)
# The sizes of the groups of tied values, in one list and in the other.
_TIES: Any = ([2], []), ([2], [2]), ([3], []), ([2], [3])
# In a single row, these mistakes give the right value.
_NEED_SEVERAL_ROWS = {mistakes.PRODUCT_OF_SUMS, mistakes.SQUARE_OF_SUM, mistakes.SQUARE_OF_Y_SUM}


def _cell(right: Real, *slips: Slip) -> Expected:
    return expect({0: right}, "", *(slip for slip in slips if slip[1] != right))


def _joined(cells: Iterable[Expected]) -> Expected:
    """The cells of a table as one part, in which each mistake is about one cell."""
    right, wrong = {}, []
    for place, cell in enumerate(cells):
        ((label, right[place]),) = cell.right.items()
        wrong += [(mistake, {place: gives[label]}) for mistake, gives in cell.wrong]
    return Expected(right, wrong)


def _products(name: str, heading: str, factors: str) -> Table:
    def right(x: Column, y: Column) -> Expected:
        rows = (line.sums([u], [v]) for u, v in zip(x, y, strict=True))
        return _joined(row.only(f"Σ{heading}", but=_NEED_SEVERAL_ROWS) for row in rows)

    return Table({name: heading}, right=right, why=f"Multiply this row's {factors}.")


def _total(name: str, heading: str) -> Number:
    return Number(
        {f"sum_{name}": f"Σ{heading}"},
        right=lambda x, y: line.sums(x, y).only(f"Σ{heading}"),
        why=f"Add up the {heading} column.",
    )


_TABLE_OF_SUMS = [
    _products("xy", "xy", "x by its y"),
    _products("xx", "x²", "x by itself"),
    *map(_total, ("x", "y", "xy", "xx"), ("x", "y", "xy", "x²")),
]


def _lines_in_tenths(dice: Dice) -> Candidates:
    n, direction = dice.between(4, 6), dice.choice(1, 1, -1)
    while True:
        x = sorted(dice.sample(_EASY_X, n))
        middle, tenths = dice.between(6, 12), direction * dice.between(5, 20)
        y = [middle + tenths * (u - 5) // 10 + dice.between(-2, 2) for u in x]
        if min(y) < 1 or max(y) > 20 or 10 * sum(x) % n or 10 * sum(y) % n:
            continue
        sums = line.Sums.of(x, y)
        if (10 * sums.b).denominator == 1 and (10 * sums.a).denominator == 1:
            yield x, y


def _clouds(dice: Dice) -> Candidates:
    direction = dice.choice(1, -1)
    while True:
        x = sorted(dice.sample(_EASY_X, 5))
        y = [8 + direction * (u - 5) + dice.between(-3, 3) for u in x]
        if min(y) > 2 and len(set(y)) > 2:
            yield x, y


def _ranks(x: Column, y: Column) -> Expected:
    """Both lists count from the smallest value, or both from the largest."""

    def rank(values: Column, value: Any, direction: int) -> Expected:
        lowest = 1 + sum(direction * other < direction * value for other in values)
        places = range(lowest, lowest + values.count(value))
        unaveraged = ((mistakes.TIES_NOT_AVERAGED, place) for place in places)
        return _cell(sum(places) / len(places), (mistakes.VALUES_FOR_RANKS, value), *unaveraged)

    upwards, downwards = (
        _joined(rank(values, value, direction) for values in (x, y) for value in values)
        for direction in (1, -1)
    )
    return replace(upwards, also=[downwards])


def _squared_differences(x: Column, y: Column) -> Expected:
    unsquared, differences = mistakes.D_NOT_SQUARED, map(sub, mean_ranks(x), mean_ranks(y))
    return _joined(_cell(d * d, (unsquared, d), (unsquared, -d)) for d in differences)


def _sum_of_squares(x: Column, y: Column) -> Expected:
    squares = _squared_differences(x, y).right.values()
    return _cell(sum(squares), (mistakes.D_NOT_SQUARED, sum(map(sqrt, squares))))


def _correction(x: Column, y: Column) -> Expected:
    terms = tie_terms(x, y)
    return _cell(
        sum(terms),
        (mistakes.TWELVE_LEFT_OUT, 12 * sum(terms)),
        *((mistakes.TIED_GROUP_MISSED, sum(terms) - term) for term in terms),
    )


def _shortcut(x: Column, y: Column) -> Expected:
    """With no ties, the three ways to ρ agree."""
    exact, corrected, plain = correlation.ways_to_rho(mean_ranks(x), mean_ranks(y))
    return _cell(
        corrected,
        (mistakes.EXACT_RHO, exact),
        (mistakes.NOT_TAKEN_FROM_ONE, 1 - corrected),
        (mistakes.CORRECTION_LEFT_OUT, plain),
    )


def _exact_rho_shows(x: Column, y: Column) -> bool:
    exact, corrected, plain = correlation.ways_to_rho(mean_ranks(x), mean_ranks(y))
    return min(abs(exact - plain), abs(exact - 1 + corrected)) > _TOLD_APART.absolute


_TABLE_OF_RANKS = [
    Table(
        {"rx": "x rank", "ry": "y rank"},
        right=_ranks,
        why="The smallest value in a list has rank 1, the next has rank 2, and so on. Tied values "
        "share the mean of their places, and use all of those places up.",
    ),
    Table(
        {"dd": "d²"},
        right=_squared_differences,
        why="Subtract one of this row's ranks from the other, and square the result.",
    ),
    Number({"sum_dd": "Σd²"}, right=_sum_of_squares, why="Add up the d² column."),
]


def _marks_without_ties(dice: Dice) -> Candidates:
    n, direction = dice.between(5, 6), dice.choice(1, 1, -1)
    while True:
        x = [dice.between(30, 90) for _ in range(n)]
        y = [60 + direction * (u - 60) // 2 + dice.between(-15, 15) for u in x]
        if len(set(x)) == len(set(y)) == n:
            yield x, y


def _marks_with_ties(dice: Dice) -> Candidates:
    groups = dice.choice(*_TIES)[:: dice.choice(1, -1)]
    # Among six pairs, a lone tie of two changes ρ too little to show whether T was used.
    n = 5 if groups[0] + groups[1] == [2] else 6
    direction = dice.choice(1, 1, -1)
    while True:
        x = [dice.between(11, 19) for _ in range(n)]
        y = [20 + direction * (u - 15) + dice.between(-3, 3) for u in x]
        if (tied_groups(x), tied_groups(y)) == groups:
            yield x, y


def _drill(
    title: str, task: str, candidates: Callable[[Dice], Candidates], *parts: Number, **more: Any
) -> Question:
    def draw(dice: Dice, as_first_release: bool = False) -> dict[str, list[int]]:
        """Easy points on which every mistake shows. Since 0.2.0, none looks like another."""
        for x, y in candidates(dice):
            steps = [part.right(x, y) for part in parts]
            if mistakes_show(_APART, *steps) and (
                as_first_release or mistakes_differ(_TOLD_APART, *steps)
            ):
                break
        return {"x": x, "y": y}

    strict = [replace(part, within=_WITHIN) for part in parts]
    return Question(task, title=title, draw=draw, table={"x": "x", "y": "y"}, parts=strict, **more)


DRILLS = {
    "line": _drill(
        "fit ŷ = a + bx",
        "Make the table of x, y, xy and x². Add each column, then find b and a.",
        _lines_in_tenths,
        *_TABLE_OF_SUMS,
        Number(
            {"b": "The slope b"},
            r"$\displaystyle b = \frac{n\,Σxy - Σx\,Σy}{n\,Σx^2 - (Σx)^2} =$",
            right=lambda x, y: line.line(x, y).only(
                "b", but={mistakes.INTERCEPT_SIGN, mistakes.SUM_FOR_MEAN}
            ),
            why="Work out nΣxy − ΣxΣy, and divide it by nΣx² − (Σx)².",
        ),
        Number(
            {"a": "The intercept a"},
            r"$a = \bar{y} - b\bar{x} =$",
            right=lambda x, y: line.line(x, y).only("a", but={mistakes.SLOPE_SIGN}),
            why="Find the means x̄ and ȳ, and then work out ȳ − b·x̄.",
        ),
    ),
    "pearson": _drill(
        "find Pearson's r",
        "Make the table of x, y, xy, x² and y². Add each column, then find r to two decimals.",
        _clouds,
        *_TABLE_OF_SUMS,
        _products("yy", "y²", "y by itself"),
        _total("yy", "y²"),
        Number(
            {"r": "Pearson's r"},
            r"$\displaystyle r = \frac{n\,Σxy - Σx\,Σy}"
            r"{\sqrt{(n\,Σx^2 - (Σx)^2)\,(n\,Σy^2 - (Σy)^2)}} =$",
            right=correlation.pearson,
        ),
    ),
    "spearman": _drill(
        "find Spearman's ρ",
        "Rank each list, with 1 for the smallest. Square each difference d, then find ρ to two "
        "decimals.",
        _marks_without_ties,
        *_TABLE_OF_RANKS,
        Number(
            {"rho": "Spearman's ρ"},
            r"$\displaystyle ρ = 1 - \frac{6\,Σd^2}{n(n^2 - 1)} =$",
            right=_shortcut,
            why="Divide 6Σd² by n(n² − 1), and subtract that from 1.",
        ),
    ),
    "ties": _drill(
        "find Spearman's ρ, with ties",
        "Rank each list, with 1 for the smallest and mean ranks for ties. Square each difference "
        "d. Find T from every group of m tied values, then the corrected ρ to two decimals.",
        _marks_with_ties,
        *_TABLE_OF_RANKS,
        Number(
            {"t": "The correction T"},
            r"$\displaystyle T = Σ\,\frac{m^3 - m}{12} =$",
            right=_correction,
            why="Count the values m in each tied group, work out (m³ − m)/12 for it, and add "
            "these up.",
        ),
        Number(
            {"rho": "Spearman's ρ"},
            r"$\displaystyle ρ ≈ 1 - \frac{6\,(Σd^2 + T)}{n(n^2 - 1)} =$",
            right=_shortcut,
            why="This box asks for the shortcut with T, and not for the exact ρ. Divide "
            "6(Σd² + T) by n(n² − 1), and subtract that from 1.",
        ),
        keep=_exact_rho_shows,
    ),
}
