"""Curves that a substitution makes straight, fitted with no starting values.

Each is fitted against t, which is X measured from its smallest value in the data. So predictions
never pass through a, the value far away at X = 0, which may be too small or large to hold.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats
from .exact import to_float
from .family import LOGARITHM, UNCHANGED, Family, Parameter
from .fit import Fit
from .notation import Form, format_number, in_full, written_sum
from .polynomial import Solution, require_distinct_x
from .roots import lowest_dip
from .spread import Spread, length, line_shares, relative_weights


@dataclass(frozen=True)
class Curve(Family):
    """A family with the parameters a and b that is the line Y = A + BX."""

    # Writes the equation from the figures of a and b and the term in x. Without this, it is
    # written as a + bX, or as a × exp(bX).
    write: Callable[[str, str, str], str] | None = None

    @np.errstate(all="ignore")
    def fit(self, pairs: Pairs, degree: int = 2, linearize: bool = False) -> Fit:
        """The fit to `pairs`, with their error bars and their labels."""
        substitution = self.x_substitution or UNCHANGED
        require_distinct_x(pairs, 2, "A curve")
        advice = "Leave that point out, or choose another family."
        substitution.require_values(pairs.x, "x", f"The {self.title}", advice)
        origin = float(pairs.x[substitution.difference(pairs.x, pairs.x[0]).argmin()])
        t, t_of_a = substitution.difference(pairs.x, origin), -substitution.function(origin)
        if not 0 < t.max() < math.inf:
            raise DataError(
                f"The values of {substitution.text} are all equal, or too large to compute with. "
                "Measure over another range of x."
            )

        linearized = self.log_y and bool(linearize)
        direct = self.log_y and not linearize
        data = Pairs(t, pairs.y, pairs.sigma)
        if linearized:
            advice = "Fit the curve directly instead (in code, linearize=False)."
            LOGARITHM.require_values(data.y, "y", "Fitting by logarithms", advice)
            data = Pairs(t, np.log(data.y), None if data.sigma is None else data.sigma / data.y)
        if direct:
            sign, height, slope = _direct_fit(data, self.title)
        else:
            line = Solution(data)
            sign, height, slope = 1.0, *map(to_float, line.coefficients)

        def value(at: Floats) -> Floats:
            if not self.log_y:
                return np.where(np.isfinite(at), height + slope * at, np.nan)
            # x⁰ is 1 even where ln x has no value.
            return sign * np.exp(height + np.where(slope, slope * at, 0))

        def curve(x: Floats) -> Floats:
            values = value(substitution.difference(x, origin))
            return np.where(np.isin(x, self.poles), np.nan, values)

        def read_back(y: float) -> tuple[float, float]:
            if self.log_y and y * sign <= 0:
                side = "above" if sign > 0 else "below"
                raise DataError(
                    f"The curve does not reach y = {in_full(y)}: it is always {side} 0."
                )
            at = ((np.log(y * sign) if self.log_y else y) - height) / slope - t_of_a
            x = substitution.inverse(np.float64(at))
            if not math.isclose(substitution.function(x), at, abs_tol=1e-12):
                raise DataError(f"The curve does not reach y = {in_full(y)}.")
            above, below = x + np.array([1e-6, -1e-6]) * (abs(x) or 1)
            steepness = substitution.difference(above, below) / (above - below)
            return float(x), float(slope * steepness * (y if self.log_y else 1))

        fitted = value(t)
        residuals = pairs.y - fitted if self.log_y else line.residuals
        a, size = value(np.array([t_of_a, 0])).tolist()
        b = float(np.exp(slope)) if self.log_b else slope

        # A small change in ln ŷ moves ŷ in proportion to its size, so a direct fit has the errors
        # of a line in ln ŷ whose points are weighted by ŷ.
        weights = relative_weights(data.sigma, len(t)) * (np.abs(fitted) if direct else 1)
        straight_shares, line_rows = line_shares(t, weights, t_of_a)

        def shares(x: Floats) -> Floats:
            stretch = curve(x)[:, None] if self.log_y else 1
            return np.where(
                stretch, stretch * straight_shares(substitution.difference(x, origin)), 0
            )

        factors = np.where([self.log_y, self.log_b], [a, b], 1)
        # A parameter that has underflowed or overflowed has no error to carry.
        factors = np.where((factors == 0) | np.isinf(factors), np.nan, factors)
        misses = line.residuals if linearized else residuals
        spread = Spread(line_rows * factors[:, None], shares, misses, data.sigma)
        error_of_a, error_of_slope = map(spread.error, line_rows)
        far = self.log_y and max(-t_of_a, t_of_a - t.max()) > t.max()
        a_is_remote = far and (error_of_a > 0.3 or not 1e-100 < abs(a / size) < 1e100)
        forms = self._forms(a, b, size, slope, origin)

        # The summary gives the value at the first point in place of an a that says little.
        family = replace(self, formula=f"{self.formula} = a exp(kx)") if self.log_b else self
        reported = list(zip(self.parameters, (a, b), map(spread.error, spread.rows), strict=True))
        if a_is_remote:
            letters = forms[-1].write(["A", "k" if self.log_b else "b"])
            family = replace(self, formula=letters.replace(" × ", " "))
            first = Parameter("A", f"value at x = {in_full(origin)}")
            reported[0] = first, size, spread.error(shares(np.array([origin]))[0])
        if self.log_b:
            if a_is_remote or not 0 < b < math.inf:
                del reported[1]
            reported.append((Parameter("k", "rate", 0, -1), slope, error_of_slope))
            if slope and not error_of_slope >= abs(slope):
                time = math.log(2) / abs(slope)
                name = ("T₂", "doubling time") if slope > 0 else ("T½", "half-life")
                reported.append((Parameter(*name, 0, 1), time, time * error_of_slope / abs(slope)))

        return Fit(
            family=family,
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
            _forms=forms,
            _spread=spread,
            _read_back=read_back,
            _reported=reported,
            _rate=(slope, line_rows[1]) if self.log_b else None,
            _log_intervals=(linearized or a_is_remote, linearized and self.log_b),
        )

    def _forms(self, a: float, b: float, size: float, slope: float, origin: float) -> list[Form]:
        """The ways to write the fit, from the plainest to the one that always has the figures."""
        substitution = self.x_substitution or UNCHANGED

        def form(first: float, shifted: bool, usual: bool, most_digits: int) -> Form:
            """The `usual` form has b and the family's own wording, and the other has B."""
            term = substitution.written_difference(origin) if shifted else substitution.term

            def write(figures: list[str]) -> str:
                one, two = figures
                if usual and self.write:
                    return self.write(one, two, term)
                if self.log_y:
                    return f"{one} × exp({written_sum([(two, term)])})"
                return written_sum([(one, ""), (two, term)])

            def compute(constants: Floats, x: Floats) -> Floats:
                one, two = constants
                t = substitution.difference(x, origin) if shifted else substitution.function(x)
                change = t * (np.log(two) if usual and self.log_b else two)
                return one * np.exp(change) if self.log_y else one + change

            return Form([first, b if usual else slope], write, compute, most_digits)

        exponent_of_a = abs(slope * substitution.function(origin)) if self.log_y else 0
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
