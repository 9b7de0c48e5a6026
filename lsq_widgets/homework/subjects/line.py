"""The straight line in exact fractions, worked rightly and with each named mistake."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from .. import mistakes
from ..marking import Column, Expected, Real, Slip, expect

_PREDICT = "A prediction is ŷ = a + bx at the given x, so it needs the right a and b."


def exact(column: Column) -> list[Fraction]:
    """Each value as it is written: 0.1 becomes 1/10."""
    return [Fraction(value if type(value) in (int, Fraction) else str(value)) for value in column]


def spread(column: Column) -> Fraction:
    return max(values := exact(column)) - min(values)


class Sums(NamedTuple):
    """The totals of the table, and what follows from them. Σy² is 0 where it was not asked for."""

    n: Fraction
    x: Fraction
    y: Fraction
    xy: Fraction
    xx: Fraction
    yy: Fraction = Fraction()

    @staticmethod
    def of(x: Column, y: Column) -> "Sums":
        # Whole numbers are left as they are, since fractions take twenty times as long to add.
        x, y = (each if {*map(type, each)} == {int} else exact(each) for each in (x, y))
        rows = [(1, u, v, u * v, u * u, v * v) for u, v in zip(x, y, strict=True)]
        return Sums.given(*map(sum, zip(*rows, strict=True)))

    @staticmethod
    def given(*totals: Real) -> "Sums":
        return Sums(*exact(totals))

    @property
    def swapped(self) -> "Sums":
        """The sums with x and y changed round."""
        return Sums(self.n, self.y, self.x, self.xy, self.yy, self.xx)

    @property
    def denominator(self) -> Fraction:
        return self.n * self.xx - self.x**2

    @property
    def numerator(self) -> Fraction:
        return self.n * self.xy - self.x * self.y

    @property
    def b(self) -> Fraction:
        return self.numerator / self.denominator

    @property
    def a(self) -> Fraction:
        return self.intercept_for(self.b)

    def intercept_for(self, slope: Any) -> Any:
        return (self.y - slope * self.x) / self.n


def sums(x: Column, y: Column) -> Expected:
    s = Sums.of(x, y)
    return Expected(
        {"Σx": s.x, "Σy": s.y, "Σxy": s.xy, "Σx²": s.xx, "Σy²": s.yy},
        [
            (mistakes.SQUARE_OF_SUM, {"Σx²": s.x**2}),
            (mistakes.PRODUCT_OF_SUMS, {"Σxy": s.x * s.y}),
            (mistakes.X_Y_SWAPPED, {"Σx": s.y, "Σy": s.x, "Σx²": s.yy, "Σy²": s.xx}),
            (mistakes.ADDED_X_AND_Y, {"Σxy": s.x + s.y}),
            (mistakes.DOUBLED_X, {"Σx²": 2 * s.x}),
            (mistakes.SQUARE_OF_Y_SUM, {"Σy²": s.y**2}),
            (mistakes.DOUBLED_Y, {"Σy²": 2 * s.y}),
        ],
        "Each sum is the total of one column of a table that has a row for each point.",
    )


def line_sums(x: Column, y: Column) -> Expected:
    """The four sums that a line needs."""
    return sums(x, y).only("Σx", "Σy", "Σxy", "Σx²")


def denominator(n: int, sum_x: Real, sum_x2: Real) -> Expected:
    s = Sums.given(n, sum_x, 0, 0, sum_x2)
    return expect(
        {"the denominator": s.denominator},
        "Work out nΣx² and (Σx)² separately, and then subtract.",
        (mistakes.SQUARE_OF_SUM, (s.n - 1) * s.x**2),
        (mistakes.SUM_OF_SQUARES, (s.n - 1) * s.xx),
        (mistakes.N_LEFT_OUT, s.xx - s.x**2),
    )


def line_from_sums(s: Sums, *more: Slip) -> Expected:
    """`more` are slips that only someone who has the points can make."""
    fractions = [
        (mistakes.THROUGH_ORIGIN, s.xy, s.xx),
        (mistakes.RATIO_OF_SUMS, s.y, s.x),
        (mistakes.SQUARE_OF_SUM, s.numerator, (s.n - 1) * s.x**2),
        (mistakes.SUM_OF_SQUARES, s.numerator, (s.n - 1) * s.xx),
        (mistakes.PRODUCT_OF_SUMS, (s.n - 1) * s.x * s.y, s.denominator),
        (mistakes.N_LEFT_OUT, s.xy - s.x * s.y, s.xx - s.x**2),
    ]
    slopes = [(mistake, top / bottom) for mistake, top, bottom in fractions if bottom]
    intercept, slope = s.a, s.b
    # The slope, cut down or up to one or two decimals.
    cuts = [
        Fraction(to(slope * unit), unit) for unit in (10, 100) for to in (math.floor, math.ceil)
    ]
    rounded = [cut for cut in cuts if cut not in (slope, 0)]
    return expect(
        {"a": intercept, "b": slope},
        "Find b = (nΣxy − ΣxΣy)/(nΣx² − (Σx)²) first, and then a = ȳ − b·x̄. "
        "In Python, put brackets around the whole numerator and the whole denominator.",
        *more,
        (mistakes.A_B_SWAPPED, slope, intercept),
        (mistakes.INTERCEPT_SIGN, s.intercept_for(-slope), slope),
        (mistakes.SUM_FOR_MEAN, s.y - slope * s.x, slope),
        (mistakes.THROUGH_ORIGIN, 0, s.xy / s.xx),
        *((mistake, s.intercept_for(b), b) for mistake, b in slopes),
        (mistakes.SLOPE_SIGN, s.intercept_for(-slope), -slope),
        *((mistakes.ROUNDED_EARLY, s.intercept_for(b), b) for b in rounded),
        *((mistakes.ROUNDED_EARLY, s.intercept_for(b), slope) for b in rounded),
    )


def line_of_totals(n: int, sum_x: Real, sum_y: Real, sum_xy: Real, sum_x2: Real) -> Expected:
    return line_from_sums(Sums.given(n, sum_x, sum_y, sum_xy, sum_x2))


def line_of_their_sums(x: Column, sum_x: Real, sum_y: Real, sum_xy: Real, sum_x2: Real) -> Expected:
    fit = line_of_totals(len(x), sum_x, sum_y, sum_xy, sum_x2)
    _refuse_a_level_line(fit.right["b"])
    return fit


def _refuse_a_level_line(slope: Real) -> None:
    if not slope:
        raise ValueError("A slope of zero leaves no work to do.")


def line(x: Column, y: Column) -> Expected:
    """A whole class is marked on the same points, so the result is kept. Do not change it."""
    return _line(tuple(x), tuple(y))


@lru_cache(maxsize=64)
def _line(x: Column, y: Column) -> Expected:
    x, y, s = exact(x), exact(y), Sums.of(x, y)
    slips: list[Slip] = []
    if s.swapped.denominator:
        slips.append((mistakes.X_Y_SWAPPED, s.swapped.a, s.swapped.b))
    if x[0] != x[-1]:
        b = (y[-1] - y[0]) / (x[-1] - x[0])
        slips += [(mistakes.END_POINTS_JOINED, a, b) for a in (y[0] - b * x[0], s.intercept_for(b))]
    return replace(line_from_sums(s, *slips), scale={"a": spread(y), "b": spread(y) / spread(x)})


def prediction(x: Column, y: Column, at: float) -> Expected:
    fit, (where,) = line(x, y), exact([at])
    a, b = fit.right.values()
    return expect(
        {"the prediction": a + b * where},
        _PREDICT,
        (mistakes.INTERCEPT_LEFT_OUT, b * where),
        *((mistake, gives["a"] + gives["b"] * where) for mistake, gives in fit.wrong),
        scale={"the prediction": spread(y)},
    )


def their_prediction(at: Real, a: Real, b: Real) -> Expected:
    return expect({"the prediction": a + b * at}, _PREDICT, (mistakes.INTERCEPT_LEFT_OUT, b * at))


def residual(x: Column, y: Column, point: Real) -> Expected:
    """Of the first point whose x is `point`."""
    return _residual(x, y, point, **line(x, y).right)


def residual_from(x: Column, y: Column, point: Real, a: Real, b: Real) -> Expected:
    _refuse_a_level_line(b)
    return _residual(x, y, point, a, b)


def _residual(x: Column, y: Column, point: Real, a: Real, b: Real) -> Expected:
    (at,) = exact([point])
    observed, fitted = exact(y)[exact(x).index(at)], a + b * at
    return expect(
        {"the residual": observed - fitted},
        "A residual is the point's y minus what the line predicts for its x.",
        (mistakes.RESIDUAL_SIGN, fitted - observed),
        (mistakes.FITTED_FOR_RESIDUAL, fitted),
        scale={"the residual": spread(y)},
    )


def through_means(x: Column, y: Column) -> Expected:
    """The line, the two means, and the line's height at x̄."""
    s = Sums.of(x, y)
    x_mean, y_mean = s.x / s.n, s.y / s.n
    right = Expected(
        {"a": s.a, "b": s.b, "x̄": x_mean, "ȳ": y_mean, "ŷ": y_mean},
        [
            (mistakes.SUM_FOR_MEAN, {"x̄": s.x, "ȳ": s.y}),
            (mistakes.X_Y_SWAPPED, {"x̄": y_mean, "ȳ": x_mean}),
        ],
        "Use the line that you fitted to these points. A mean is the sum divided by n, and the "
        "height is a + b·x̄.",
        scale=dict.fromkeys("aȳŷ", spread(y)) | {"x̄": spread(x), "b": spread(y) / spread(x)},
    )
    by_rounded_line = round(s.a, 2) + round(s.b, 2) * x_mean
    return replace(right, also=[right.but(s.a, s.b, x_mean, y_mean, by_rounded_line)])


def through_their_means(
    x: Column, y: Column, a: Real, b: Real, copied_a: Real, copied_b: Real, x_mean: Real
) -> Expected:
    """The height may be that of their line as they copied it, or the right one."""
    _refuse_a_level_line(b)
    right = through_means(x, y)
    means = right.right["x̄"], right.right["ȳ"]
    return right.but(a, b, *means, copied_a + copied_b * x_mean, also=[right.but(a, b)])
