"""What can be practised. Each subject is data: a table to fill in, its steps, and easy numbers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .. import mistakes
from ..dice import Dice
from ..marking import Expected
from . import correlation, line, rank_practice

Numbers = tuple[int, ...]
Steps = dict[str, Expected]


class Column(NamedTuple):
    """The columns "x" and "y" are given. The others have a box in each row, named xy0, xy1…"""

    field: str
    heading: str
    total_field: str


class Result(NamedTuple):
    """A box under the table, after a formula in TeX."""

    field: str
    formula: str


class Subject(NamedTuple):
    """`steps` has what is expected in each box. `candidates` never runs out.

    `worked_as` is the model for `show_working`.
    """

    title: str
    task: str
    columns: tuple[Column, ...]
    results: tuple[Result, ...]
    steps: Callable[[Numbers, Numbers], Steps]
    candidates: Callable[[Dice], Iterator[tuple[list[int], list[int]]]]
    worked_as: str


_X, _Y = Column("x", "x", "sum_x"), Column("y", "y", "sum_y")
_XY, _XX = Column("xy", "xy", "sum_xy"), Column("xx", "x²", "sum_xx")
_YY = Column("yy", "y²", "sum_yy")
_RANK_COLUMNS = (
    Column("x", "x", ""),
    Column("y", "y", ""),
    Column("rx", "x rank", ""),
    Column("ry", "y rank", ""),
    Column("dd", "d²", "sum_dd"),
)
# What to do in a row, and the mistake that needs several rows to show.
_IN_A_ROW = {
    _XY: ("Multiply this row's x by its y.", mistakes.PRODUCT_OF_SUMS),
    _XX: ("Multiply this row's x by itself.", mistakes.SQUARE_OF_SUM),
    _YY: ("Multiply this row's y by itself.", mistakes.SQUARE_OF_Y_SUM),
}


def _table_steps(x: Numbers, y: Numbers, *columns: Column) -> Steps:
    steps = {}
    for row, (u, v) in enumerate(zip(x, y, strict=True)):
        terms = line.sums([u], [v], with_y_squared=True)
        for column in columns:
            advice, unseen = _IN_A_ROW[column]
            steps[f"{column.field}{row}"] = terms.only(f"Σ{column.heading}", advice, but={unseen})
    sums = line.sums(x, y, with_y_squared=True)
    for _, heading, total in (_X, _Y, *columns):
        steps[total] = sums.only(f"Σ{heading}", f"Add up the {heading} column.")
    return steps


def _line_steps(x: Numbers, y: Numbers) -> Steps:
    fit, slope_unharmed = line.line(x, y), {mistakes.INTERCEPT_SIGN, mistakes.SUM_FOR_MEAN}
    return _table_steps(x, y, _XY, _XX) | {
        "b": fit.only("b", "Work out nΣxy − ΣxΣy, and divide it by nΣx² − (Σx)².", slope_unharmed),
        "a": fit.only("a", "Find the means x̄ and ȳ, and then work out ȳ − b·x̄."),
    }


def _lines_in_tenths(dice: Dice) -> Iterator[tuple[list[int], list[int]]]:
    n, direction = dice.between(4, 6), (1, 1, -1)[dice.between(0, 2)]
    while True:
        # Never x = 2, where doubling and squaring agree.
        x = dice.sample([1, 3, 4, 5, 6, 7, 8, 9], n)
        middle, tenths = dice.between(6, 12), direction * dice.between(5, 20)
        y = [middle + tenths * (u - 5) // 10 + dice.between(-2, 2) for u in x]
        if min(y) < 1 or max(y) > 20 or 10 * sum(x) % n or 10 * sum(y) % n:
            continue
        sums = line.Sums.of(x, y)
        if (10 * sums.b).denominator == 1 and (10 * sums.a).denominator == 1:
            yield x, y


def _pearson_steps(x: Numbers, y: Numbers) -> Steps:
    return _table_steps(x, y, _XY, _XX, _YY) | {"r": correlation.pearson(x, y)}


def _clouds(dice: Dice) -> Iterator[tuple[list[int], list[int]]]:
    direction = (1, -1)[dice.between(0, 1)]
    while True:
        x = dice.sample([1, 3, 4, 5, 6, 7, 8, 9], 5)
        y = [8 + direction * (u - 5) + dice.between(-3, 3) for u in x]
        if min(y) > 2 and len(set(y)) > 2:
            yield x, y


SUBJECTS = {
    "line": Subject(
        "fit ŷ = a + bx",
        "Make the table of x, y, xy and x². Add each column, then find b and a.",
        (_X, _Y, _XY, _XX),
        (
            Result("b", r"$\displaystyle b = \frac{n\,Σxy - Σx\,Σy}{n\,Σx^2 - (Σx)^2} =$"),
            Result("a", r"$a = \bar{y} - b\bar{x} =$"),
        ),
        _line_steps,
        _lines_in_tenths,
        "line",
    ),
    "pearson": Subject(
        "find Pearson's r",
        "Make the table of x, y, xy, x² and y². Add each column, then find r to two decimals.",
        (_X, _Y, _XY, _XX, _YY),
        (
            Result(
                "r",
                r"$\displaystyle r = \frac{n\,Σxy - Σx\,Σy}"
                r"{\sqrt{(n\,Σx^2 - (Σx)^2)\,(n\,Σy^2 - (Σy)^2)}} =$",
            ),
        ),
        _pearson_steps,
        _clouds,
        "pearson",
    ),
    "spearman": Subject(
        "find Spearman's ρ",
        "Rank each list, with 1 for the smallest. Square each difference d, then find ρ to two "
        "decimals.",
        _RANK_COLUMNS,
        (Result("rho", r"$\displaystyle ρ = 1 - \frac{6\,Σd^2}{n(n^2 - 1)} =$"),),
        rank_practice.steps,
        rank_practice.marks_without_ties,
        "spearman",
    ),
    "ties": Subject(
        "find Spearman's ρ, with ties",
        "Rank each list, with 1 for the smallest and mean ranks for ties. Square each difference "
        "d. Find T from every group of m tied values, then the corrected ρ to two decimals.",
        _RANK_COLUMNS,
        (
            Result("t", r"$\displaystyle T = Σ\,\frac{m^3 - m}{12} =$"),
            Result("rho", r"$\displaystyle ρ ≈ 1 - \frac{6\,(Σd^2 + T)}{n(n^2 - 1)} =$"),
        ),
        rank_practice.steps,
        rank_practice.marks_with_ties,
        "spearman",
    ),
}
