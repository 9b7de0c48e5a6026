"""Curves that a substitution makes straight, fitted with no starting values.

Each is fitted against t, which is X measured from its smallest value in the data. So predictions
never pass through a, the value far away at X = 0, which may be too small or large to hold.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..data import DataError, Floats, Pairs
from .exact import to_float
from .family import LOGARITHM, Family, Parameter
from .fit import Fit
from .notation import Form, format_number, in_full, written_sum
from .polynomial import Solution, require_distinct_x
from .roots import lowest_dip
from .spread import Spread, length, line_shares, relative_weights, without_warnings


@dataclass(frozen=True)
class Curve(Family):
    """A family with the parameters a and b that is the line Y = A + BX."""

    # Writes the equation from the figures of a and b and the term in x. Without this, it is
    # written as a + bX, or as a × exp(bX).
    write: Callable[[str, str, str], str] | None = None

    @without_warnings
    def fit(self, pairs: Pairs, degree: int = 2, linearize: bool = False) -> Fit:
        """The fit to `pairs`, with their error bars and their labels."""
        linearized = self.log_y and bool(linearize)
        direct = self.log_y and not linearize
        origin, data = self._straightened(pairs, linearized)
        if direct:
            sign, height, slope = _direct_fit(data, self.title)
        else:
            line = Solution(data)
            sign, height, slope = 1.0, *map(to_float, line.coefficients)
        t_of_a = -self.of_x.function(origin)

        def value(t: Floats) -> Floats:
            if self.log_y:  # x⁰ is 1 even where ln x has no value
                return sign * np.exp(height + np.where(slope, slope * t, 0))
            return np.where(np.isfinite(t), height + slope * t, np.nan)

        def curve(x: Floats) -> Floats:
            return np.where(np.isin(x, self.poles), np.nan, value(self.of_x.difference(x, origin)))

        fitted = value(data.x)
        residuals = pairs.y - fitted if self.log_y else line.residuals()
        a, size = value(np.array([t_of_a, 0])).tolist()
        b = float(np.exp(slope)) if self.log_b else slope

        # A small change in ln ŷ moves ŷ in proportion to its size, so a direct fit has the errors
        # of a line in ln ŷ whose points are weighted by ŷ.
        weights = relative_weights(data.sigma, len(data)) * (np.abs(fitted) if direct else 1)
        straight_shares, line_rows = line_shares(data.x, weights, t_of_a)

        def shares(x: Floats) -> Floats:
            stretch = curve(x)[:, None] if self.log_y else 1
            return np.where(stretch, stretch * straight_shares(self.of_x.difference(x, origin)), 0)

        factors = np.where([self.log_y, self.log_b], [a, b], 1)
        # A parameter that has underflowed or overflowed has no error to carry.
        factors[(factors == 0) | np.isinf(factors)] = np.nan
        misses = line.residuals() if linearized else residuals
        spread = Spread(line_rows * factors[:, None], shares, misses, data.sigma)

        fit = Fit(
            family=replace(self, formula=f"{self.formula} = a exp(kx)") if self.log_b else self,
            params=(a, b),
            x=pairs.x,
            y=pairs.y,
            sigma=pairs.sigma,
            fitted=fitted,
            residuals=residuals,
            linearized=linearized,
            x_label=pairs.x_label,
            y_label=pairs.y_label,
            _curve=curve,
            _forms=self._forms(a, b, size, slope, origin),
            _spread=spread,
            _read_back=partial(self._read_back, sign, height, slope, t_of_a),
            _rate=(slope, line_rows[1]) if self.log_b else None,
        )
        far = self.log_y and max(-t_of_a, t_of_a - data.x.max()) > data.x.max()
        if far and (spread.error(line_rows[0]) > 0.3 or not 1e-100 < abs(a / size) < 1e100):
            return self._reported_from(origin, fit)
        return fit

    def _straightened(self, pairs: Pairs, linearized: bool) -> tuple[float, Pairs]:
        """The x at which t is 0, and the data as t and y, or as t and ln y if `linearized`."""
        require_distinct_x(pairs, 2, "A curve")
        advice = "Leave that point out, or choose another family."
        self.of_x.require_values(pairs.x, "x", f"The {self.title}", advice)
        origin = float(pairs.x[self.of_x.difference(pairs.x, pairs.x[0]).argmin()])
        t, y, sigma = self.of_x.difference(pairs.x, origin), pairs.y, pairs.sigma
        if not 0 < t.max() < math.inf:
            raise DataError(
                f"The values of {self.of_x.text} are all equal, or too large to compute with. "
                "Measure over another range of x."
            )
        if not linearized:
            return origin, Pairs(t, y, sigma)
        advice = "Fit the curve directly instead (in code, linearize=False)."
        LOGARITHM.require_values(y, "y", "Fitting by logarithms", advice)
        return origin, Pairs(t, np.log(y), None if sigma is None else sigma / y)

    def _read_back(
        self, sign: float, height: float, slope: float, t_of_a: float, y: float
    ) -> tuple[float, float]:
        """The x at which the fitted curve reaches y, and its slope there."""
        if self.log_y and y * sign <= 0:
            side = "above" if sign > 0 else "below"
            raise DataError(f"The curve does not reach y = {in_full(y)}: it is always {side} 0.")
        at = ((np.log(y * sign) if self.log_y else y) - height) / slope - t_of_a
        x = self.of_x.inverse(at)
        if not math.isclose(self.of_x.function(x), at, abs_tol=1e-12):
            raise DataError(f"The curve does not reach y = {in_full(y)}.")
        step = 1e-6 * (abs(x) or 1)
        above, below = x + step, x - step
        steepness = self.of_x.difference(above, below) / (above - below)
        return float(x), float(slope * steepness * (y if self.log_y else 1))

    def _reported_from(self, origin: float, fit: Fit) -> Fit:
        """For an a that lies so far from the data that it says little.

        The summary gives the value at the first point in its place, and its interval is even on
        a logarithmic scale.
        """
        letters = fit._forms[-1].write(["A", "k" if self.log_b else "b"])
        first = Parameter("A", f"value at x = {in_full(origin)}")
        error = fit._squares.error(fit._squares.curve(np.array([origin])))
        return replace(
            fit,
            family=replace(self, formula=letters.replace(" × ", " ")),
            _in_place_of_a=(first, fit.predict(origin), error),
        )

    def _forms(self, a: float, b: float, size: float, slope: float, origin: float) -> list[Form]:
        """The ways to write the fit, from the plainest to the one that always has the figures."""

        def form(first: float, shifted: bool, usual: bool, most_digits: int) -> Form:
            """The `usual` form has b and the family's own wording, and the other has B."""
            term = self.of_x.written_difference(origin) if shifted else self.of_x.term

            def write(figures: list[str]) -> str:
                one, two = figures
                if usual and self.write:
                    return self.write(one, two, term)
                if self.log_y:
                    return f"{one} × exp({written_sum([(two, term)])})"
                return written_sum([(one, ""), (two, term)])

            def compute(constants: Floats, x: Floats) -> Floats:
                one, two = constants
                t = self.of_x.difference(x, origin) if shifted else self.of_x.function(x)
                change = t * (np.log(two) if usual and self.log_b else two)
                return one * np.exp(change) if self.log_y else one + change

            return Form([first, b if usual else slope], write, compute, most_digits)

        exponent_of_a = abs(slope * self.of_x.function(origin)) if self.log_y else 0
        if not self.log_b:
            forms = [form(a, False, True, 10), form(size, True, True, 17)]
            return forms[1:] if exponent_of_a > 100 else forms
        forms = [form(a, False, True, 8), form(size, True, True, 8), form(size, True, False, 17)]
        if "×" in format_number(b):
            return forms[2:]
        return forms[1:] if exponent_of_a > 20 else forms


def _direct_fit(data: Pairs, title: str) -> tuple[float, float, float]:
    """The sign, height and slope of the least squares ŷ = sign × exp(height + slope × t).

    For any slope, the best size has a formula. So try every slope, and refine each dip in S.
    """
    weights = relative_weights(data.sigma, len(data))
    width, tallest = float(data.x.max()), float(np.abs(data.y).max()) or 1.0
    u, target = data.x / width, weights * data.y / tallest

    def trial(rate: float) -> tuple[float, float, float]:
        """The misfit, how fast it falls as the rate grows, and the best size."""
        from_peak = u - (rate > 0)
        shape = weights * np.exp(rate * from_peak)
        size = float((shape @ target) / (shape @ shape))
        misses, lever = target - size * shape, from_peak - np.average(from_peak, weights=shape**2)
        return length(misses), float(misses @ (size * shape * lever)), size

    # Past the steepest rate, the curve touches one end of the data and is zero at every other x.
    distinct = np.unique(u)
    steepest = 100 / max(min(distinct[1], 1 - distinct[-2]), 1e-12)
    rate = lowest_dip(trial, np.geomspace(0.05, steepest, int(10 * math.log(steepest / 0.05))))
    if rate is None:
        raise DataError(
            f"These data cannot determine the {title}: making it ever steeper fits as well "
            "or better. That happens when y is mostly zero or changes sign. Plot the data, and "
            "try a line or a polynomial."
        )
    rate = rate if np.ptp(data.y) else 0.0
    size = trial(rate)[2]
    height = math.log(abs(size)) + math.log(tallest) - max(rate, 0)
    return math.copysign(1, size), height, rate / width
