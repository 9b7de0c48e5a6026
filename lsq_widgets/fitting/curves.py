"""Exponential, power and logarithmic curves, with no starting values asked for.

Each is fitted against t, which is x or ln x measured from a point among the data. So predictions
never pass through a, the value far away at x = 0 or 1, which may be too small or large to hold.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats
from .exact import to_float
from .fit import Fit
from .notation import Form, format_number, in_full, shifted_x, written_sum
from .polynomial import require_distinct_x, solve
from .spread import Spread, error_unit, length, line_shares, relative_weights, slope_shares


@dataclass(frozen=True)
class _Growth:
    """ŷ = sign × exp(log_size + rate × t), whose errors are those of a weighted line in ln|ŷ|."""

    sign: float
    log_size: float
    rate: float
    weights: Floats
    misses: Floats
    unit: float

    def __call__(self, t: Floats) -> Floats:
        return self.sign * np.exp(self.log_size + self.rate * t)


def fit_exponential(pairs: Pairs, linearize: bool) -> Fit:
    require_distinct_x(pairs, 2, "A curve")
    return _fit_growth(pairs, "exponential", linearize)


def fit_power(pairs: Pairs, linearize: bool) -> Fit:
    _require_log_x(pairs, "power")
    return _fit_growth(pairs, "power", linearize)


def _require_log_x(pairs: Pairs, family: str) -> None:
    require_distinct_x(pairs, 2, "A curve")
    advice = "Leave that point out, or choose another family."
    _require_positive(pairs.x, "x", f"A {family} curve", advice)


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


@np.errstate(all="ignore")
def fit_logarithmic(pairs: Pairs) -> Fit:
    _require_log_x(pairs, "logarithmic")
    origin = float(pairs.x.min())
    t = _log_ratio(pairs.x, origin)
    solution = solve(Pairs(t, pairs.y, pairs.sigma), range(2))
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

    def read_back(y: float) -> tuple[float, float]:
        x = origin * np.exp((y - height) / b)
        return x, b / x

    residuals, weights = 0.0 - line.offsets(solution.x, solution.y), solution.weights
    shares = line_shares(t, weights)
    spread = Spread(
        np.array([shares(np.array([float(t_at_one)]))[0], slope_shares(t, shares)]),
        lambda x: shares(_log_ratio(x, origin)),
        lambda: weights[:, None] * shares(t),
        weights * residuals,
        solution.equations.unit,
    )
    return Fit(
        model="logarithmic",
        names=("a", "b"),
        params=(a, b),
        stderr=tuple(map(spread.error, spread.parameters)),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=line.offsets(solution.x),
        residuals=residuals,
        _find_spread=lambda: spread,
        _read_back=read_back,
        _curve=lambda x: np.where(x > 0, height + b * _log_ratio(x, origin), np.nan),
        _forms=[form(a, 1, " ln x", 10), form(height, origin, f" ln(x/{_divisor(origin)})", 17)],
    )


@np.errstate(all="ignore")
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

    def read_back(y: float) -> tuple[float, float]:
        if y * growth.sign <= 0:
            side = "above" if growth.sign > 0 else "below"
            raise DataError(f"The curve does not reach y = {in_full(y)}: it is always {side} 0.")
        at = (math.log(abs(y)) - growth.log_size) / growth.rate
        x = origin + at if exponential else origin * np.exp(at)
        return x, y * growth.rate / (1 if exponential else x)

    def shares(x: Floats) -> Floats:
        heights = curve(x)[:, None]
        return np.where(heights == 0, 0, heights * log_shares(to_t(x)))

    fitted, log_shares = curve(pairs.x), line_shares(t, growth.weights)
    log_rows = np.array([log_shares(np.array([t_of_a]))[0], slope_shares(t, log_shares)])
    factors = np.array([a, b if exponential else 1])
    spread = Spread(
        # A parameter that has underflowed or overflowed has no error to carry.
        log_rows * np.where((factors == 0) | np.isinf(factors), np.nan, factors)[:, None],
        shares,
        lambda: growth.weights[:, None] * log_shares(t),
        growth.misses,
        growth.unit,
        rate=(growth.rate, log_rows[1]) if exponential else None,
    )
    log_errors = list(map(spread.error, log_rows))
    far = max(-t_of_a, t_of_a - t.max()) > t.max()
    remote = far and (log_errors[0] > 0.3 or not 1e-100 < abs(a / size) < 1e100)
    return Fit(
        model=family,
        names=("a", "b"),
        params=(a, b),
        stderr=tuple((np.abs(factors) * log_errors).tolist()),
        x=pairs.x,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=fitted,
        residuals=pairs.y - fitted,
        linearized=bool(linearize),
        _curve=curve,
        _find_spread=lambda: spread,
        _read_back=read_back,
        _log_errors=(
            log_errors[0] if linearize or remote else None,
            log_errors[1] if linearize and exponential else None,
        ),
        _a_is_remote=bool(remote),
        _forms=forms(a, size, growth.rate, origin),
    )


def _by_logarithms(t: Floats, pairs: Pairs) -> _Growth:
    advice = "Fit the curve directly instead (in code, linearize=False)."
    _require_positive(pairs.y, "y", "Fitting by logarithms", advice)
    log_sigma = None if pairs.sigma is None else pairs.sigma / pairs.y
    solution = solve(Pairs(t, np.log(pairs.y), log_sigma), range(2))
    log_size, rate = map(to_float, solution.polynomial.coefficients)
    misses = -solution.weights * solution.polynomial.offsets(solution.x, solution.y)
    return _Growth(1.0, log_size, rate, solution.weights, misses, solution.equations.unit)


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
    size, curve, _ = trial(rate)
    return _Growth(
        math.copysign(1, size),
        math.log(abs(size)) + math.log(height) - max(rate, 0),
        rate / width,
        np.abs(curve),
        target - curve,
        error_unit((target - curve) * height, pairs.sigma, 2) / height,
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
