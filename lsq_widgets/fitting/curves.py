"""Exponential, power and logarithmic curves, with no starting values asked for.

Each is fitted against t, which is x or ln x measured from a point among the data. So predictions
never pass through a, the value far away at x = 0 or 1, which may be too small or large to hold.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Floats, Numbers
from .exact import to_float
from .fit import Fit, error_unit, length, relative_weights
from .notation import Form, format_number, in_full, shifted_x, written_sum
from .polynomial import require_distinct_x, solve

FAMILIES = ("exponential", "power", "logarithmic")


@dataclass(frozen=True)
class _Growth:
    """ŷ = sign × exp(log_size + rate × t), with the errors of ln|ŷ| at any t and of the rate."""

    sign: float
    log_size: float
    rate: float
    log_error: Callable[[float], float]
    rate_error: float

    def __call__(self, t: Floats) -> Floats:
        return self.sign * np.exp(self.log_size + self.rate * t)


def fit_curve(
    x: Numbers,
    y: Numbers,
    family: str,
    *,
    sigma: Numbers | float | None = None,
    linearize: bool = False,
) -> Fit:
    """Fit an "exponential" abˣ, a "power" axᵇ or a "logarithmic" a + b ln x.

    The fit makes Σ(y − ŷ)² smallest. With `linearize=True` it is the textbook's straight line
    through ln y instead, which makes Σ(ln y − ln ŷ)² smallest and gives a different curve.
    """
    family = str(family).strip().lower()
    if family not in FAMILIES:
        raise DataError(
            'The family must be "exponential", "power" or "logarithmic", '
            f"but it is {quoted(family)}. For others, use fit_polynomial or fit_model."
        )
    pairs = Pairs(x, y, sigma)
    require_distinct_x(pairs, 2, "A curve")
    if family != "exponential":
        advice = "Leave that point out, or choose another family."
        _require_positive(pairs.x, "x", f"A {family} curve", advice)
    with np.errstate(all="ignore"):
        if family == "logarithmic":
            return _fit_logarithmic(pairs)
        return _fit_growth(pairs, family, linearize)


def _require_positive(values: Floats, name: str, subject: str, advice: str) -> None:
    for index in np.flatnonzero(values <= 0)[:1]:
        raise DataError(
            f"{subject} needs the logarithm of every {name}, but {name} in row {index + 1} is "
            f"{in_full(values[index])}, and only positive numbers have logarithms. {advice}"
        )


def _log_ratio(x: Floats, origin: float) -> Floats:
    """ln(x/origin), keeping its figures when x is close to the origin."""
    near = np.abs(x - origin) < origin / 2
    return np.where(near, np.log1p((x - origin) / origin), np.log(x) - np.log(origin))


def _fit_logarithmic(pairs: Pairs) -> Fit:
    origin = float(pairs.x.min())
    solution = solve(Pairs(_log_ratio(pairs.x, origin), pairs.y, pairs.sigma), range(2))
    line, t_at_one = solution.polynomial, Fraction(-math.log(origin))
    height, b = map(to_float, line.coefficients)
    a = to_float(line.about(t_at_one).coefficients[0])

    def form(constant: float, unit: float, symbol: str, most_digits: int) -> Form:
        return Form(
            [constant, b],
            lambda written: written_sum(zip(written, ["", symbol], strict=True)),
            lambda c, x: c[0] + c[1] * _log_ratio(x, unit),
            most_digits,
        )

    return Fit(
        model="logarithmic",
        names=("a", "b"),
        params=(a, b),
        stderr=(solution.standard_error([1, t_at_one]), solution.standard_error([0, 1])),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=line.offsets(solution.x),
        residuals=0.0 - line.offsets(solution.x, solution.y),
        _curve=lambda x: np.where(x > 0, height + b * _log_ratio(x, origin), np.nan),
        _forms=[form(a, 1, " ln x", 10), form(height, origin, f" ln(x/{_divisor(origin)})", 17)],
    )


def _fit_growth(pairs: Pairs, family: str, linearize: bool) -> Fit:
    origin = float(pairs.x.min())
    exponential = family == "exponential"

    def to_t(x: Floats) -> Floats:
        return x - origin if exponential else _log_ratio(x, origin)

    t = to_t(pairs.x)
    growth = _by_logarithms(t, pairs) if linearize else _directly(t, pairs, family)
    t_of_a = -origin if exponential else -math.log(origin)
    a, size = growth(np.array([t_of_a, 0])).tolist()
    b = float(np.exp(growth.rate)) if exponential else growth.rate
    forms = _exponential_forms if exponential else _power_forms

    def curve(x: Floats) -> Floats:
        if not exponential and growth.rate == 0:  # x⁰ is 1 even where ln x has no value
            return np.full(len(x), size)
        return growth(to_t(x))

    fitted = curve(pairs.x)
    return Fit(
        model=family,
        names=("a", "b"),
        params=(a, b),
        stderr=(abs(a) * growth.log_error(t_of_a), growth.rate_error * (b if exponential else 1)),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=fitted,
        residuals=pairs.y - fitted,
        linearized=bool(linearize),
        _curve=curve,
        _forms=forms(a, size, growth.rate, origin),
    )


def _by_logarithms(t: Floats, pairs: Pairs) -> _Growth:
    advice = "Fit the curve directly instead (in code, linearize=False)."
    _require_positive(pairs.y, "y", "Fitting by logarithms", advice)
    log_sigma = None if pairs.sigma is None else pairs.sigma / pairs.y
    solution = solve(Pairs(t, np.log(pairs.y), log_sigma), range(2))
    log_size, rate = map(to_float, solution.polynomial.coefficients)
    return _Growth(
        1.0,
        log_size,
        rate,
        lambda at: solution.standard_error([1, Fraction(at)]),
        solution.standard_error([0, 1]),
    )


def _directly(t: Floats, pairs: Pairs, family: str) -> _Growth:
    """For any rate, the best size has a formula. So try every rate, and refine each dip in S."""
    from scipy.optimize import brentq

    weights = relative_weights(pairs.sigma, len(pairs))
    width, height = float(t.max()), float(np.abs(pairs.y).max()) or 1.0
    u, target = t / width, weights * pairs.y / height

    def trial(rate: float) -> tuple[float, Floats, Floats]:
        """The best size, the weighted curve, and each u measured from the curve's bulk."""
        from_peak = u - (rate > 0)
        shape = weights * np.exp(rate * from_peak)
        size = float((shape @ target) / (shape @ shape))
        return size, size * shape, from_peak - np.average(from_peak, weights=shape**2)

    def descent(rate: float) -> float:
        _, curve, lever = trial(rate)
        return float((target - curve) @ (curve * lever))

    def misfit(rate: float) -> float:
        return length(target - trial(rate)[1])

    # Past the steepest rate, the curve touches one end of the data and is zero at every other x.
    distinct = np.unique(u)
    steepest = 100 / max(min(distinct[1], 1 - distinct[-2]), 1e-12)
    rising = np.geomspace(0.05, steepest, int(10 * math.log(steepest / 0.05)))
    rates = np.concatenate([-rising[::-1], [0], rising])
    descents = np.array([descent(rate) for rate in rates])
    dips = np.flatnonzero((descents[:-1] > 0) & (descents[1:] <= 0))
    found = [brentq(descent, rates[i], rates[i + 1], xtol=1e-16, maxiter=500) for i in dips]
    rate = min(found, key=misfit, default=steepest)
    if misfit(rate) >= min(misfit(steepest), misfit(-steepest)) * (1 - 1e-12):
        raise DataError(
            f"These data cannot determine the {family} curve: making it ever steeper fits as well "
            "or better. That happens when y is mostly zero or changes sign. Plot the data, and "
            "try a line or a polynomial."
        )
    rate = 0.0 if np.ptp(pairs.y) == 0 else rate
    size, curve, lever = trial(rate)
    unit = error_unit((target - curve) * height, pairs.sigma, 2) / height
    rate_error = unit / length(curve * lever) / width
    bulk = -lever[u.argmin()] * width
    return _Growth(
        math.copysign(1, size),
        math.log(abs(size)) + math.log(height) - max(rate, 0),
        rate / width,
        lambda at: math.hypot(unit / length(curve), (at - bulk) * rate_error),
        rate_error,
    )


def _exponential_forms(a: float, size: float, rate: float, origin: float) -> list[Form]:
    x = shifted_x(origin)
    b = float(np.exp(rate))
    forms = [
        Form([a, b], lambda w: f"{w[0]} × {w[1]}ˣ", lambda c, at: c[0] * c[1] ** at, 8),
        Form(
            [size, b],
            lambda w: f"{w[0]} × {w[1]}^{x}",
            lambda c, at: c[0] * c[1] ** (at - origin),
            8,
        ),
        Form(
            [size, rate],
            lambda w: f"{w[0]} × exp({written_sum([(w[1], x)])})",
            lambda c, at: c[0] * np.exp(c[1] * (at - origin)),
        ),
    ]
    if "×" in format_number(b):
        return forms[2:]
    return forms[1:] if abs(rate * origin) > 20 else forms


def _power_forms(a: float, size: float, b: float, origin: float) -> list[Form]:
    def form(constant: float, unit: float, base: str, most_digits: int) -> Form:
        return Form(
            [constant, b],
            lambda w: f"{w[0]} × {base}^" + (f"({w[1]})" if {"−", "×"} & set(w[1]) else w[1]),
            lambda c, x: c[0] * (x / unit) ** c[1],
            most_digits,
        )

    forms = [form(a, 1, "x", 10), form(size, origin, f"(x/{_divisor(origin)})", 17)]
    return forms[1:] if abs(b * math.log(origin)) > 100 else forms


def _divisor(number: float) -> str:
    written = in_full(number)
    return f"({written})" if "×" in written else written
