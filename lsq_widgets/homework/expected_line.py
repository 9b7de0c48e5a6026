"""The straight line in exact fractions, worked rightly and with each named mistake."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from . import mistakes
from .marking import Expected, Values
from .mistakes import Mistake

Column = Iterable[float | Fraction]


def exact(column: Column) -> list[Fraction]:
    """Each value as it is written: 0.1 becomes 1/10."""
    return [Fraction(str(value)) for value in column]


class Sums(NamedTuple):
    n: Fraction
    x: Fraction
    y: Fraction
    xy: Fraction
    xx: Fraction

    @classmethod
    def of(cls, x: Column, y: Column) -> "Sums":
        points = list(zip(exact(x), exact(y), strict=True))
        rows = [(Fraction(1), u, v, u * v, u * u) for u, v in points]
        return cls(*map(sum, zip(*rows, strict=True)))  # type: ignore[arg-type]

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

    def intercept_for(self, slope: Fraction) -> Fraction:
        return (self.y - slope * self.x) / self.n


def sums(x: Column, y: Column) -> Expected:
    s, swapped = Sums.of(x, y), Sums.of(y, x)
    return Expected(
        {"Σx": s.x, "Σy": s.y, "Σxy": s.xy, "Σx²": s.xx},
        [
            (mistakes.SQUARE_OF_SUM, {"Σx²": s.x**2}),
            (mistakes.PRODUCT_OF_SUMS, {"Σxy": s.x * s.y}),
            (mistakes.X_Y_SWAPPED, {"Σx": s.y, "Σy": s.x, "Σx²": swapped.xx}),
            (mistakes.ADDED_X_AND_Y, {"Σxy": s.x + s.y}),
            (mistakes.DOUBLED_X, {"Σx²": 2 * s.x}),
        ],
        "Write the table of x, y, xy and x², one row for each point, and add each column.",
    )


def denominator(s: Sums) -> Expected:
    label = "the denominator"
    return Expected(
        {label: s.denominator},
        [
            (mistakes.SQUARE_OF_SUM, {label: (s.n - 1) * s.x**2}),
            (mistakes.SUM_OF_SQUARES, {label: (s.n - 1) * s.xx}),
            (mistakes.N_LEFT_OUT, {label: s.xx - s.x**2}),
        ],
        "Work out nΣx² and (Σx)² separately, and then subtract.",
    )


def line_from_sums(s: Sums) -> Expected:
    def line_of(slope: Fraction) -> Values:
        return {"a": s.intercept_for(slope), "b": slope}

    wrong: list[tuple[Mistake, Values]] = [
        (mistakes.A_B_SWAPPED, {"a": s.b, "b": s.a}),
        (mistakes.INTERCEPT_SIGN, {"a": s.intercept_for(-s.b), "b": s.b}),
        (mistakes.SUM_FOR_MEAN, {"a": s.y - s.b * s.x, "b": s.b}),
        (mistakes.THROUGH_ORIGIN, {"a": 0, "b": s.xy / s.xx}),
    ]
    slopes = [
        (mistakes.THROUGH_ORIGIN, s.xy, s.xx),
        (mistakes.RATIO_OF_SUMS, s.y, s.x),
        (mistakes.SQUARE_OF_SUM, s.numerator, (s.n - 1) * s.x**2),
        (mistakes.SUM_OF_SQUARES, s.numerator, (s.n - 1) * s.xx),
        (mistakes.PRODUCT_OF_SUMS, (s.n - 1) * s.x * s.y, s.denominator),
        (mistakes.N_LEFT_OUT, s.xy - s.x * s.y, s.xx - s.x**2),
    ]
    wrong += [(mistake, line_of(top / bottom)) for mistake, top, bottom in slopes if bottom]
    wrong += [(mistakes.ROUNDED_EARLY, line_of(slope)) for slope in _roundings(s.b)]
    wrong += [
        (mistakes.ROUNDED_EARLY, {"a": s.intercept_for(slope), "b": s.b})
        for slope in _roundings(s.b)
    ]
    return Expected(
        {"a": s.a, "b": s.b},
        wrong,
        "Find b = (nΣxy − ΣxΣy)/(nΣx² − (Σx)²) first, and then a = ȳ − b·x̄. "
        "In Python, put brackets round the whole top and the whole bottom of a fraction.",
    )


def line(x: Column, y: Column) -> Expected:
    x, y = exact(x), exact(y)
    from_sums, swapped = line_from_sums(s := Sums.of(x, y)), Sums.of(y, x)
    wrong: list[tuple[Mistake, Values]] = []
    if swapped.denominator:
        wrong.append((mistakes.X_Y_SWAPPED, {"a": swapped.a, "b": swapped.b}))
    if x[0] != x[-1]:
        slope = (y[-1] - y[0]) / (x[-1] - x[0])
        for intercept in (y[0] - slope * x[0], s.intercept_for(slope)):
            wrong.append((mistakes.END_POINTS_JOINED, {"a": intercept, "b": slope}))
    return Expected(from_sums.right, [*wrong, *from_sums.wrong], from_sums.advice)


def prediction(x: Column, y: Column, at: float) -> Expected:
    fit, label, (where,) = line(x, y), "the prediction", exact([at])

    def predict(values: Values) -> Values:
        return {label: values["a"] + values["b"] * where}

    return Expected(
        predict(fit.right),
        [
            (mistakes.INTERCEPT_LEFT_OUT, predict({**fit.right, "a": 0})),
            *((mistake, predict(values)) for mistake, values in fit.wrong),
        ],
        "Make sure of a and b first, and then put the given x into ŷ = a + bx.",
    )


def residual(x: Column, y: Column, at: float) -> Expected:
    s, label, (where,) = Sums.of(x, y), "the residual", exact([at])
    observed, fitted = exact(y)[exact(x).index(where)], s.a + s.b * where
    return Expected(
        {label: observed - fitted},
        [
            (mistakes.RESIDUAL_SIGN, {label: fitted - observed}),
            (mistakes.FITTED_FOR_RESIDUAL, {label: fitted}),
        ],
        "Find this point's y in the table, and subtract what your line predicts for its x.",
    )


def means(x: Column, y: Column) -> Expected:
    s = Sums.of(x, y)
    return Expected(
        {"x̄": s.x / s.n, "ȳ": s.y / s.n},
        [
            (mistakes.SUM_FOR_MEAN, {"x̄": s.x, "ȳ": s.y}),
            (mistakes.X_Y_SWAPPED, {"x̄": s.y / s.n, "ȳ": s.x / s.n}),
        ],
        "A mean is the sum of the values divided by how many there are.",
    )


def _roundings(value: Fraction) -> list[Fraction]:
    """The value cut down or up to one or two decimals, where that changes it."""
    cut = [Fraction(to(value * unit), unit) for unit in (10, 100) for to in (math.floor, math.ceil)]
    return [rounded for rounded in cut if rounded not in (value, 0)]
