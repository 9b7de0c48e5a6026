"""What can be practised. Each subject is data: a table to fill in, its steps, and easy numbers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .. import mistakes
from ..dice import Dice
from ..marking import Expected, expect
from . import line
from .correlation import mean_ranks, pearson, tie_terms, tied_groups

Numbers = tuple[int, ...]
Steps = dict[str, Expected]
Candidates = Iterator[tuple[list[int], list[int]]]


class Column(NamedTuple):
    """The columns "x" and "y" are given. The others have a box in each row, named xy0, xy1…"""

    field: str
    heading: str
    total_field: str


class Subject(NamedTuple):
    """`steps` has what is expected in each box. `candidates` never runs out.

    `results` are the boxes under the table, each with the formula in TeX that comes before it.
    `worked_as` is the model for `show_working`.
    """

    title: str
    task: str
    columns: tuple[Column, ...]
    results: list[tuple[str, str]]
    steps: Callable[[Numbers, Numbers], Steps]
    candidates: Callable[[Dice], Candidates]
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
# Never x = 2, where doubling and squaring agree.
_EASY_X = 1, *range(3, 10)
# The sizes of the groups of tied values, in one list and in the other.
_TIES: list[tuple[list[int], list[int]]] = [([2], []), ([2], [2]), ([3], []), ([2], [3])]
_ROW_ADVICE = {
    _XY: "Multiply this row's x by its y.",
    _XX: "Multiply this row's x by itself.",
    _YY: "Multiply this row's y by itself.",
}
# In a single row, these mistakes give the right value.
_NEED_SEVERAL_ROWS = {mistakes.PRODUCT_OF_SUMS, mistakes.SQUARE_OF_SUM, mistakes.SQUARE_OF_Y_SUM}


def _table_steps(x: Numbers, y: Numbers, *columns: Column) -> Steps:
    steps = {}
    for row, (u, v) in enumerate(zip(x, y, strict=True)):
        terms = line.sums([u], [v])
        for column in columns:
            steps[f"{column.field}{row}"] = terms.only(
                f"Σ{column.heading}", advice=_ROW_ADVICE[column], but=_NEED_SEVERAL_ROWS
            )
    sums = line.sums(x, y)
    for _, heading, total in (_X, _Y, *columns):
        steps[total] = sums.only(f"Σ{heading}", advice=f"Add up the {heading} column.")
    return steps


def _line_steps(x: Numbers, y: Numbers) -> Steps:
    fit, slope_unharmed = line.line(x, y), {mistakes.INTERCEPT_SIGN, mistakes.SUM_FOR_MEAN}
    return _table_steps(x, y, _XY, _XX) | {
        "b": fit.only(
            "b", advice="Work out nΣxy − ΣxΣy, and divide it by nΣx² − (Σx)².", but=slope_unharmed
        ),
        "a": fit.only("a", advice="Find the means x̄ and ȳ, and then work out ȳ − b·x̄."),
    }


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


def _pearson_steps(x: Numbers, y: Numbers) -> Steps:
    return _table_steps(x, y, _XY, _XX, _YY) | {"r": pearson(x, y)}


def _clouds(dice: Dice) -> Candidates:
    direction = dice.choice(1, -1)
    while True:
        x = sorted(dice.sample(_EASY_X, 5))
        y = [8 + direction * (u - 5) + dice.between(-3, 3) for u in x]
        if min(y) > 2 and len(set(y)) > 2:
            yield x, y


def _step(right: float, advice: str, *slips: tuple[mistakes.Mistake, float]) -> Expected:
    return expect({"it": right}, advice, *(slip for slip in slips if slip[1] != right))


def _rank(axis: str, values: Numbers, row: int) -> Expected:
    value = values[row]
    below = sum(other < value for other in values)
    advice = f"The smallest {axis} has rank 1, the next has rank 2, and so on."
    if tied_groups(values):
        advice += " Tied values share the mean of their places, and use all of those places up."
    return _step(
        mean_ranks(values)[row],
        advice,
        (mistakes.VALUES_FOR_RANKS, value),
        *((mistakes.TIES_NOT_AVERAGED, below + k + 1) for k in range(values.count(value))),
    )


def _rank_steps(x: Numbers, y: Numbers) -> Steps:
    """There is a box for the correction T only when there are ties."""
    found: Steps = {}
    gaps = [abs(u - v) for u, v in zip(mean_ranks(x), mean_ranks(y), strict=True)]
    for row, gap in enumerate(gaps):
        found |= {f"rx{row}": _rank("x", x, row), f"ry{row}": _rank("y", y, row)}
        advice = "Subtract one of this row's ranks from the other, and square the result."
        found[f"dd{row}"] = _step(gap**2, advice, (mistakes.D_NOT_SQUARED, gap))
    squares = sum(gap**2 for gap in gaps)
    found["sum_dd"] = _step(squares, "Add up the d² column.", (mistakes.D_NOT_SQUARED, sum(gaps)))

    terms = tie_terms(x, y)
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


def _marks_without_ties(dice: Dice) -> Candidates:
    n, direction = dice.between(5, 6), dice.choice(1, 1, -1)
    while True:
        x = [dice.between(30, 90) for _ in range(n)]
        y = [60 + direction * (u - 60) // 2 + dice.between(-15, 15) for u in x]
        if len(set(x)) == len(set(y)) == n:
            yield x, y


def _marks_with_ties(dice: Dice) -> Candidates:
    groups = _TIES[dice.between(0, len(_TIES) - 1)][:: dice.choice(1, -1)]
    # Among six pairs, a lone tie of two changes ρ too little to show whether T was used.
    n = 5 if [*groups[0], *groups[1]] == [2] else 6
    direction = dice.choice(1, 1, -1)
    while True:
        x = [dice.between(11, 19) for _ in range(n)]
        y = [20 + direction * (u - 15) + dice.between(-3, 3) for u in x]
        if (tied_groups(x), tied_groups(y)) == groups:
            yield x, y


SUBJECTS = {
    "line": Subject(
        "fit ŷ = a + bx",
        "Make the table of x, y, xy and x². Add each column, then find b and a.",
        (_X, _Y, _XY, _XX),
        [
            ("b", r"$\displaystyle b = \frac{n\,Σxy - Σx\,Σy}{n\,Σx^2 - (Σx)^2} =$"),
            ("a", r"$a = \bar{y} - b\bar{x} =$"),
        ],
        _line_steps,
        _lines_in_tenths,
        "line",
    ),
    "pearson": Subject(
        "find Pearson's r",
        "Make the table of x, y, xy, x² and y². Add each column, then find r to two decimals.",
        (_X, _Y, _XY, _XX, _YY),
        [
            (
                "r",
                r"$\displaystyle r = \frac{n\,Σxy - Σx\,Σy}"
                r"{\sqrt{(n\,Σx^2 - (Σx)^2)\,(n\,Σy^2 - (Σy)^2)}} =$",
            ),
        ],
        _pearson_steps,
        _clouds,
        "pearson",
    ),
    "spearman": Subject(
        "find Spearman's ρ",
        "Rank each list, with 1 for the smallest. Square each difference d, then find ρ to two "
        "decimals.",
        _RANK_COLUMNS,
        [("rho", r"$\displaystyle ρ = 1 - \frac{6\,Σd^2}{n(n^2 - 1)} =$")],
        _rank_steps,
        _marks_without_ties,
        "spearman",
    ),
    "ties": Subject(
        "find Spearman's ρ, with ties",
        "Rank each list, with 1 for the smallest and mean ranks for ties. Square each difference "
        "d. Find T from every group of m tied values, then the corrected ρ to two decimals.",
        _RANK_COLUMNS,
        [
            ("t", r"$\displaystyle T = Σ\,\frac{m^3 - m}{12} =$"),
            ("rho", r"$\displaystyle ρ ≈ 1 - \frac{6\,(Σd^2 + T)}{n(n^2 - 1)} =$"),
        ],
        _rank_steps,
        _marks_with_ties,
        "spearman",
    ),
}
