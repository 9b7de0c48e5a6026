"""Weighted fits, χ² and curves, worked rightly and with each named mistake.

Plain Python throughout: students' own numbers are chosen with these functions, so they must not
move with a library's version, and grading must not wait for SciPy to load.
"""

import math
from functools import lru_cache
from typing import Any

from .. import mistakes
from ..marking import ONE_PERCENT, Column, Expected, Real, Tolerance, expect, places_for
from .line import Sums, exact
from .result import ERROR, SLOPE, as_reported

DOF = "the degrees of freedom"


class _WeightedFit:
    """y as a sum of the given powers of x, with weights 1/σ**exponent. By default, y = bx."""

    def __init__(
        self, x: Column, y: Column, sigma: Column, powers: tuple[int, ...] = (1,), exponent: int = 2
    ) -> None:
        weights = [s**-exponent for s in exact(sigma)]
        points = list(zip(exact(x), exact(y), weights, strict=True))
        # Each row is one normal equation, then a row of the unit matrix, then the right side.
        # Elimination turns the unit matrix into the covariances.
        rows: Any = [
            [sum(w * u ** (p + q) for u, _, w in points) for q in powers]
            + [p == q for q in powers]
            + [sum(w * u**p * v for u, v, w in points)]
            for p in powers
        ]
        for i in range(len(powers)):
            scaled = [entry / rows[i][i] for entry in rows[i]]
            rows = [[e - row[i] * s for e, s in zip(row, scaled, strict=True)] for row in rows]
            rows[i] = scaled
        self.params = [row[-1] for row in rows]
        self.variances = [row[i] for i, row in enumerate(rows, len(powers))]
        self.slope = self.params[-1]  # if it is a line
        self.dof = len(points) - len(powers)
        terms = list(zip(self.params, powers, strict=True))
        self.chi_squared = sum(w * (v - sum(c * u**p for c, p in terms)) ** 2 for u, v, w in points)


def _fit(x: Column, y: Column, sigma: Column, *more: Any, **named: int) -> _WeightedFit:
    """Several parts, and the draw before them, need the same fits."""
    return _remembered_fit(tuple(x), tuple(y), tuple(sigma), *more, **named)


_remembered_fit = lru_cache(maxsize=64)(_WeightedFit)


def slope_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    fit = _fit(x, y, sigma)

    def report(fit: _WeightedFit, rescale: bool = False) -> tuple[Real, float]:
        scale = fit.chi_squared / fit.dof if rescale else 1
        return fit.slope, math.sqrt(fit.variances[-1] * scale)

    slope, error = report(fit)
    return expect(
        {SLOPE: slope, ERROR: error},
        "With weights w = 1/σ², the slope is Σwxy/Σwx² and its standard error is 1/√(Σwx²).",
        (mistakes.ERROR_BARS_IGNORED, *report(_fit(x, y, sigma, exponent=0), rescale=True)),
        (mistakes.INTERCEPT_FITTED, *report(_fit(x, y, sigma, (0, 1)))),
        (mistakes.SIGMA_NOT_SQUARED, *report(_fit(x, y, sigma, exponent=1))),
        (mistakes.X_Y_SWAPPED, *report(_fit(y, x, sigma))),
        (mistakes.ERROR_RESCALED, *report(fit, rescale=True)),
        (mistakes.VARIANCE_FOR_ERROR, slope, error**2),
        **as_reported(error, SLOPE, ERROR),
    )


def chi_squared(y: Column, fitted: Column, sigma: Column) -> Expected:
    rows = [(v - f, s) for v, f, s in zip(exact(y), exact(fitted), exact(sigma), strict=True)]
    right = sum((e / s) ** 2 for e, s in rows)
    # What a student may take for the degrees of freedom.
    divisors = range(max(2, len(rows) - 2), len(rows) + 1)
    return expect(
        {"χ²": right},
        "Divide each residual by its own σ, square the result, and add the squares.",
        (mistakes.ERROR_BARS_IGNORED, sum(e**2 for e, _ in rows)),
        (mistakes.SIGMA_NOT_SQUARED, sum(e**2 / s for e, s in rows)),
        (mistakes.NOT_SQUARED, sum(e / s for e, s in rows)),
        (mistakes.NOT_SQUARED, sum(abs(e / s) for e, s in rows)),
        *((mistakes.REDUCED_CHI_SQUARED, right / n) for n in divisors),
        within=ONE_PERCENT,
    )


def chi_squared_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    fit, free = _fit(x, y, sigma), _fit(x, y, sigma, (0, 1))
    total = chi_squared(y, [fit.slope * u for u in exact(x)], sigma)
    return Expected(
        {**total.right, DOF: fit.dof},
        [
            *total.wrong,
            (mistakes.DEGREES_MISCOUNTED, {DOF: fit.dof + 1}),
            (mistakes.DEGREES_MISCOUNTED, {DOF: fit.dof - 1}),
            (mistakes.INTERCEPT_FITTED, {"χ²": free.chi_squared, DOF: free.dof}),
        ],
        f"{total.advice} The degrees of freedom are the number of readings minus "
        "the number of fitted parameters.",
        ONE_PERCENT,
        counts={DOF},
        places={"χ²": 2},
    )


def chi_squared_of_their_slope(x: Column, y: Column, sigma: Column, slope: Real) -> Expected:
    """If their slope is that of a line with an intercept, they may have kept to that line."""
    right, free = chi_squared_through_origin(x, y, sigma), _fit(x, y, sigma, (0, 1))
    if not slope:
        raise ValueError("A slope of zero is no fit.")
    (total,) = chi_squared(y, [slope * u for u in exact(x)], sigma).right.values()
    is_free = math.isclose(slope, free.slope, rel_tol=0.01)
    return right.but(total, also=[right.but(free.chi_squared, free.dof)] if is_free else [])


def p_value_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    fit = _fit(x, y, sigma)
    return p_value(float(fit.chi_squared), fit.dof)


def p_value(chi2: float, dof: float) -> Expected:
    if chi2 < 0 or dof < 1 or dof % 1 or dof > 10**5:
        raise ValueError("There is no p-value for this χ² and these degrees of freedom.")
    p = chance_of_more(chi2, int(dof))
    return expect(
        {"the p-value": p},
        "p needs the right χ² and degrees of freedom, and is a number from 0 to 1, not a percent.",
        (mistakes.WRONG_TAIL, 1 - p),
        # A p-value is read against 0.05 and 0.95, so its further decimals matter to nobody.
        within=Tolerance(absolute=0.01),
    )


def chance_of_more(chi_squared: float, dof: int) -> float:
    """The upper tail of the χ² distribution, which is a finite sum for whole degrees of freedom."""
    half = chi_squared / 2
    if half == 0:
        return 1.0
    orders = (dof / 2 - k for k in range(1, dof // 2 + 1))
    tail = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in orders)
    return tail + (math.erfc(math.sqrt(half)) if dof % 2 else 0)


def parabola(x: Column, y: Column, sigma: Column | None = None) -> Expected:
    """Each coefficient may be rounded to the second figure of its standard error."""
    bars = [1] * len(x) if sigma is None else sigma
    unweighted, by_sigma, fit = (_fit(x, y, bars, (0, 1, 2), exponent) for exponent in (0, 1, 2))
    scatter = fit.chi_squared / (fit.dof or 1) if sigma is None else 1
    places = [places_for(math.sqrt(variance * scatter)) for variance in fit.variances]
    a, b, c = fit.params
    return expect(
        {"a": a, "b": b, "c": c},
        "Fit a polynomial of degree two, with x first, y second and any error bars as sigma.",
        (mistakes.ORDER_REVERSED, c, b, a),
        (mistakes.ERROR_BARS_IGNORED, *unweighted.params),
        (mistakes.SIGMA_NOT_SQUARED, *by_sigma.params),
        within=ONE_PERCENT,
        places=dict(zip("abc", places, strict=True)),
    )


def power_law_by_logs(x: Column, y: Column) -> Expected:
    x, y = [float(u) for u in x], [float(v) for v in y]
    log_y = [math.log(v) for v in y]
    line, semilog = Sums.of([math.log(u) for u in x], log_y), Sums.of(x, log_y)
    a, b, log10_a = math.exp(line.a), line.b, line.a / math.log(10)
    return expect(
        {"a": a, "b": b},
        "Fit a straight line to ln y against ln x. Its slope is b, and its intercept is ln a.",
        (mistakes.LOG_NOT_UNDONE, line.a, b),
        (mistakes.LOG_NOT_UNDONE, log10_a, b),
        (mistakes.LOG_BASES_MIXED, math.exp(log10_a), b),
        (mistakes.LOG_BASES_MIXED, a ** math.log(10), b),
        (mistakes.A_B_SWAPPED, b, a),
        (mistakes.ONLY_Y_LOGGED, math.exp(semilog.a), semilog.b),
        (mistakes.ONLY_Y_LOGGED, math.exp(semilog.a), math.exp(semilog.b)),
        (mistakes.X_Y_SWAPPED, math.exp(line.swapped.a), line.swapped.b),
        (mistakes.FITTED_DIRECTLY, *_power_law_directly(x, y, near=float(b))),
        within=ONE_PERCENT,
    )


def _power_law_directly(x: Column, y: Column, near: float) -> tuple[float, float]:
    """The best a follows from b, so a search along b is enough."""
    points = list(zip(x, y, strict=True))
    low, high = near - 1, near + 1
    for _ in range(30):
        b = (low + high) / 2
        a = sum(v * u**b for u, v in points) / sum(u ** (2 * b) for u, _ in points)
        rising = sum((v - a * u**b) * u**b * math.log(u) for u, v in points) < 0
        low, high = (low, b) if rising else (b, high)
    return a, b
