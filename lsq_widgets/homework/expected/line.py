"""The straight line in exact fractions, worked rightly and with each named mistake."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from .. import mistakes
from ..marking import Column, Expected, Values, is_slip
from ..mistakes import Mistake


def exact(column: Column) -> list[Fraction]:
    """Each value as it is written: 0.1 becomes 1/10."""
    return [Fraction(value if type(value) in (int, Fraction) else str(value)) for value in column]


def spread(column: Column) -> Fraction:
    return max(values := exact(column)) - min(values)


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


def sums(x: Column, y: Column, with_y_squared: bool = False) -> Expected:
    s, yy = Sums.of(x, y), Sums.of(y, x).xx

    def of_y(value: Fraction) -> Values:
        return {"Σy²": value} if with_y_squared else {}

    wrong: list[tuple[Mistake, Values]] = [
        (mistakes.SQUARE_OF_SUM, {"Σx²": s.x**2}),
        (mistakes.PRODUCT_OF_SUMS, {"Σxy": s.x * s.y}),
        (mistakes.X_Y_SWAPPED, {"Σx": s.y, "Σy": s.x, "Σx²": yy, **of_y(s.xx)}),
        (mistakes.ADDED_X_AND_Y, {"Σxy": s.x + s.y}),
        (mistakes.DOUBLED_X, {"Σx²": 2 * s.x}),
    ]
    if with_y_squared:
        wrong += [(mistakes.SQUARE_OF_Y_SUM, of_y(s.y**2)), (mistakes.DOUBLED_Y, of_y(2 * s.y))]
    return Expected(
        {"Σx": s.x, "Σy": s.y, "Σxy": s.xy, "Σx²": s.xx, **of_y(yy)},
        wrong,
        "Each sum is the total of one column of a table that has a row for each point.",
        traces=lambda given: _one_point_wrong(x, y, given),
    )


def _one_point_wrong(x: Column, y: Column, given: Values) -> Iterator[Values]:
    """The sums with one point left out, or one value miscopied so as to give this Σx or Σy."""
    points = list(zip(exact(x), exact(y), strict=True))
    s = Sums.of(x, y)
    dx, dy = Fraction(given["Σx"]) - s.x, Fraction(given["Σy"]) - s.y
    for row, (u, v) in enumerate(points):
        for copied in ([], [(u + dx, v)], [(u, v + dy)]):
            table = [*points[:row], *copied, *points[row + 1 :]]
            yield {
                "Σx": sum(p for p, _ in table),
                "Σy": sum(q for _, q in table),
                "Σxy": sum(p * q for p, q in table),
                "Σx²": sum(p * p for p, _ in table),
                "Σy²": sum(q * q for _, q in table),
            }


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

    def slip_in_slope(given: Values) -> list[Values]:
        return [line_of(Fraction(given["b"]))] if is_slip(given["b"], s.b) else []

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
        traces=slip_in_slope,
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
    scale = {"a": spread(y), "b": spread(y) / spread(x)}
    return replace(from_sums, wrong=[*wrong, *from_sums.wrong], scale=scale)


def line_of_sums(n: int, sums: Values) -> Expected | None:
    """The line that a student's own sums give. None if they spare the student the work."""
    s = Sums(*exact([n, sums["Σx"], sums["Σy"], sums["Σxy"], sums["Σx²"]]))
    return line_from_sums(s) if s.denominator and s.numerator and s.xx else None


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
        "A prediction is ŷ = a + bx at the given x, so it needs the right a and b.",
        scale={label: spread(y)},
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
        "A residual is the point's y, less what the line predicts for its x.",
        scale={label: spread(y)},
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
        scale={"x̄": spread(x), "ȳ": spread(y)},
    )


def _roundings(value: Fraction) -> list[Fraction]:
    """The value cut down or up to one or two decimals, where that changes it."""
    cut = [Fraction(to(value * unit), unit) for unit in (10, 100) for to in (math.floor, math.ceil)]
    return [rounded for rounded in cut if rounded not in (value, 0)]
