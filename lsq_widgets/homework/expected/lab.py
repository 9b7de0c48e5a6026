"""Weighted fits, χ² and curves, worked rightly and with each named mistake.

Plain Python throughout: students' own numbers are chosen with these functions, so they must not
move with a library's version, and grading must not wait for SciPy to load.
"""

import math
from fractions import Fraction

from .. import mistakes
from ..marking import Column, Expected, Values
from .line import Sums, exact

DOF = "the degrees of freedom"


class _WeightedFit:
    """y as a sum of the given powers of x, with weights 1/σ**exponent."""

    def __init__(
        self, x: Column, y: Column, sigma: Column, powers: tuple[int, ...], exponent: int = 2
    ) -> None:
        weights = [s**-exponent for s in exact(sigma)]
        points = list(zip(exact(x), exact(y), weights, strict=True))
        size = len(powers)
        # The normal equations beside the identity, so that elimination gives the variances too.
        rows = [
            [Fraction(sum(w * u ** (p + q) for u, _, w in points)) for q in powers]
            + [Fraction(p == q) for q in powers]
            + [Fraction(sum(w * u**p * v for u, v, w in points))]
            for p in powers
        ]
        for i in range(size):
            pivot = [entry / rows[i][i] for entry in rows[i]]
            rows = [[e - row[i] * p for e, p in zip(row, pivot, strict=True)] for row in rows]
            rows[i] = pivot
        self.params = [row[-1] for row in rows]
        self.last_variance = rows[-1][-2]
        self.dof = len(points) - size
        terms = list(zip(self.params, powers, strict=True))
        self.fitted = [Fraction(sum(c * u**p for c, p in terms)) for u, _, _ in points]
        self.chi_squared = sum(
            w * (v - fitted) ** 2 for (_, v, w), fitted in zip(points, self.fitted, strict=True)
        )


def slope_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    slope, error = "the slope", "the standard error"
    fit = _WeightedFit(x, y, sigma, (1,))
    plain = _WeightedFit(x, y, sigma, (1,), exponent=0)

    def report(fit: _WeightedFit, rescale: bool = False) -> Values:
        scale = fit.chi_squared / fit.dof if rescale else 1
        return {slope: fit.params[-1], error: math.sqrt(fit.last_variance * scale)}

    return Expected(
        report(fit),
        [
            (mistakes.ERROR_BARS_IGNORED, report(plain, rescale=True)),
            (mistakes.INTERCEPT_FITTED, report(_WeightedFit(x, y, sigma, (0, 1)))),
            (mistakes.SIGMA_NOT_SQUARED, report(_WeightedFit(x, y, sigma, (1,), exponent=1))),
            (mistakes.X_Y_SWAPPED, report(_WeightedFit(y, x, sigma, (1,)))),
            (mistakes.ERROR_RESCALED, report(fit, rescale=True)),
            (mistakes.VARIANCE_FOR_ERROR, {slope: fit.params[0], error: fit.last_variance}),
        ],
        "With weights w = 1/σ², the slope is Σwxy/Σwx² and its standard error is 1/√(Σwx²).",
    )


def chi_squared(y: Column, fitted: Column, sigma: Column) -> Expected:
    rows = [(v - f, s) for v, f, s in zip(exact(y), exact(fitted), exact(sigma), strict=True)]
    right = sum((e / s) ** 2 for e, s in rows)
    return Expected(
        {"χ²": right},
        [
            (mistakes.ERROR_BARS_IGNORED, {"χ²": sum(e**2 for e, _ in rows)}),
            (mistakes.SIGMA_NOT_SQUARED, {"χ²": sum(e**2 / s for e, s in rows)}),
            (mistakes.NOT_SQUARED, {"χ²": sum(e / s for e, s in rows)}),
            (mistakes.NOT_SQUARED, {"χ²": sum(abs(e / s) for e, s in rows)}),
            *((mistakes.REDUCED_CHI_SQUARED, {"χ²": right / n}) for n in _divisors(len(rows))),
        ],
        "Divide each residual by its own σ, square the result, and add the squares.",
    )


def chi_squared_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    fit, free = _WeightedFit(x, y, sigma, (1,)), _WeightedFit(x, y, sigma, (0, 1))
    total = chi_squared(y, fit.fitted, sigma)
    return Expected(
        {**total.right, DOF: fit.dof},
        [
            *total.wrong,
            (mistakes.DEGREES_MISCOUNTED, {DOF: fit.dof + 1}),
            (mistakes.DEGREES_MISCOUNTED, {DOF: fit.dof - 1}),
            (mistakes.INTERCEPT_FITTED, {"χ²": free.chi_squared, DOF: free.dof}),
        ],
        f"{total.advice} The degrees of freedom are the readings less the fitted parameters.",
        counts={DOF},
    )


def p_value_through_origin(x: Column, y: Column, sigma: Column) -> Expected:
    fit = _WeightedFit(x, y, sigma, (1,))
    return p_value(float(fit.chi_squared), fit.dof)


def p_value(chi_squared: float, dof: int) -> Expected:
    p = chance_of_more(chi_squared, dof)
    return Expected(
        {"the p-value": p},
        [(mistakes.WRONG_TAIL, {"the p-value": 1 - p})],
        "p needs the right χ² and degrees of freedom, and is a number from 0 to 1, not a percent.",
    )


def chance_of_more(chi_squared: float, dof: int) -> float:
    """The upper tail of the χ² distribution, which is a finite sum for whole degrees of freedom."""
    half = chi_squared / 2
    if half == 0:
        return 1.0
    orders = (dof / 2 - k for k in range(1, dof // 2 + 1))
    tail = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in orders)
    return tail + (math.erfc(math.sqrt(half)) if dof % 2 else 0)


def parabola(x: Column, y: Column, sigma: Column) -> Expected:
    def coefficients(exponent: int) -> Values:
        return dict(zip("abc", _WeightedFit(x, y, sigma, (0, 1, 2), exponent).params, strict=True))

    right = coefficients(2)
    return Expected(
        right,
        [
            (mistakes.ORDER_REVERSED, {**right, "a": right["c"], "c": right["a"]}),
            (mistakes.ERROR_BARS_IGNORED, coefficients(0)),
            (mistakes.SIGMA_NOT_SQUARED, coefficients(1)),
        ],
        "Fit a polynomial of degree two, with x first, y second and any error bars as sigma.",
    )


def power_law_by_logs(x: Column, y: Column) -> Expected:
    x, y = [float(u) for u in x], [float(v) for v in y]
    log_x, log_y = [math.log(u) for u in x], [math.log(v) for v in y]
    line, semilog, swapped = Sums.of(log_x, log_y), Sums.of(x, log_y), Sums.of(log_y, log_x)
    a, b, log10_a = math.exp(line.a), line.b, line.a / math.log(10)
    return Expected(
        {"a": a, "b": b},
        [
            (mistakes.LOG_NOT_UNDONE, {"a": line.a, "b": b}),
            (mistakes.LOG_NOT_UNDONE, {"a": log10_a, "b": b}),
            (mistakes.LOG_BASES_MIXED, {"a": math.exp(log10_a), "b": b}),
            (mistakes.LOG_BASES_MIXED, {"a": a ** math.log(10), "b": b}),
            (mistakes.A_B_SWAPPED, {"a": b, "b": a}),
            (mistakes.ONLY_Y_LOGGED, {"a": math.exp(semilog.a), "b": semilog.b}),
            (mistakes.ONLY_Y_LOGGED, {"a": math.exp(semilog.a), "b": math.exp(semilog.b)}),
            (mistakes.X_Y_SWAPPED, {"a": math.exp(swapped.a), "b": swapped.b}),
            (mistakes.FITTED_DIRECTLY, _power_law_directly(x, y, near=float(b))),
        ],
        "Fit a straight line to ln y against ln x. Its slope is b, and its intercept is ln a.",
    )


def _power_law_directly(x: Column, y: Column, near: float) -> Values:
    """The best a follows from b, so a search along b is enough."""
    points = [(float(u), float(v)) for u, v in zip(x, y, strict=True)]

    def best_a(b: float) -> float:
        return sum(v * u**b for u, v in points) / sum(u ** (2 * b) for u, _ in points)

    low, high = near - 1, near + 1
    for _ in range(30):
        b = (low + high) / 2
        a = best_a(b)
        rising = sum((v - a * u**b) * u**b * math.log(u) for u, v in points) < 0
        low, high = (low, b) if rising else (b, high)
    return {"a": a, "b": b}


def _divisors(n: int) -> range:
    """What a student may take for the degrees of freedom of n readings."""
    return range(max(2, n - 2), n + 1)
