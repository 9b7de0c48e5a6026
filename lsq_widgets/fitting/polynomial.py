"""Lines and polynomials by least squares."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Real
from string import ascii_lowercase

import numpy as np

from ..data import DataError, Floats, Numbers, Pairs, check_paired, quoted
from .exact import Polynomial, scaled, to_float
from .family import Family, Parameter
from .fit import Fit
from .linear import NormalEquations, as_parameters, squared_weights
from .notation import Form, counted, in_full, shifted_x, superscript, written_sum
from .roots import crossing

MAX_DEGREE = 20


class PolynomialFamily(Family):
    def fit(self, pairs: Pairs, degree: int = 2, linearize: bool = False) -> Fit:
        """The fit to `pairs`, with their error bars and their labels."""
        if self.powers is None:
            return fit_polynomial(pairs, degree=degree)
        return Solution(pairs, self).least_squares_fit()


_SLOPE = Parameter("b", "slope", x_power=-1)
LINE = PolynomialFamily(
    "line",
    "straight line",
    "a + bx",
    [Parameter("a", "intercept"), _SLOPE],
    menu="line, a + bx",
    powers=range(2),
)
ORIGIN = PolynomialFamily(
    "origin",
    "line through the origin",
    "bx",
    [_SLOPE],
    menu="through the origin, bx",
    powers=range(1, 2),
)


def of_degree(degree: int) -> PolynomialFamily:
    if degree == 1:
        return LINE
    terms = dict(zip(ascii_lowercase, _powers_of("x", degree), strict=False))
    name = "parabola" if degree == 2 else "polynomial"
    parameters = [
        Parameter(letter, f"coefficient of {term}" if term else "constant", x_power=-power)
        for power, (letter, term) in enumerate(terms.items())
    ]
    formula = written_sum(terms.items())
    return PolynomialFamily(name, name, formula, parameters, powers=range(degree + 1))


def fit_polynomial(
    x: Numbers | Pairs,
    y: Numbers | None = None,
    degree: int | None = None,
    *,
    sigma: Numbers | float | None = None,
) -> Fit:
    """The least squares polynomial ŷ = a + bx + cx² + …, up to the power `degree`."""
    pairs = given_pairs(x, y, sigma)
    if not isinstance(degree, Real) or degree < 0 or degree % 1 != 0:
        raise DataError(
            "The degree must be a whole number, such as 1 for a line or 2 for a parabola, "
            f"but it is {quoted(degree)}."
        )
    if degree > MAX_DEGREE:
        raise DataError(
            f"Degree {degree} is above the limit of {MAX_DEGREE}. A curve with so many bends "
            "follows the noise: try a much lower degree."
        )
    return of_degree(int(degree)).fit(pairs)


def given_pairs(x: Numbers | Pairs, y: Numbers | None, sigma: Numbers | float | None) -> Pairs:
    """The data, given as x and y, or as one `Pairs` with its labels and error bars."""
    if not isinstance(x, Pairs):
        if y is None:
            raise DataError("Give both x and y, such as [1, 2, 3], [2, 4, 5].")
        return Pairs(x, y, sigma)
    if y is not None:
        raise DataError(
            "These data already hold both x and y. Name whatever follows them, as in "
            'degree=2 or family="power".'
        )
    check_paired(x=x, sigma=sigma)
    return x if sigma is None else Pairs(x.x, x.y, sigma, x.x_label, x.y_label)


def require_distinct_x(pairs: Pairs, needed: int, subject: str) -> None:
    """Refuse data that too many curves would fit equally well."""
    distinct = len(np.unique(pairs.x))
    if distinct >= needed:
        return
    if len(pairs) < 2:
        found = "is only one" if len(pairs) else "are none"
        points = "two points" if needed == 2 else counted(needed, "point")
        raise DataError(f"{subject} needs at least {points}, and there {found}. Add more data.")
    if distinct == 1:
        raise DataError(
            f"All the x values are equal (every one is {in_full(pairs.x[0])}), so the data cannot "
            "show how y changes with x. Add a point at a different x."
        )
    raise DataError(
        f"{subject} is too high for these data: it needs points at {needed} different x values, "
        f"and there are only {distinct}. Use degree {distinct - 1} or lower, or add more points."
    )


class Solution(NormalEquations):
    """The least squares coefficients of some powers of x. Nothing in it is rounded."""

    def __init__(self, pairs: Pairs, family: Family = LINE) -> None:
        assert family.powers
        self.pairs, self.family, self.powers = pairs, family, family.powers
        powers, degree = self.powers, self.powers[-1]
        if 0 in powers or len(pairs) < 2:
            require_distinct_x(pairs, degree + 1, "A line" if degree == 1 else f"Degree {degree}")
        elif not pairs.x.any():
            raise DataError(
                "All the x values are 0, where every line through the origin predicts the same. "
                "Add a point at a different x."
            )
        self.x, self.y = x, y = scaled(pairs.x), scaled(pairs.y)
        weights = squared_weights(pairs.sigma, len(pairs))
        x_sums, xy_sums, column = [], [], weights.integers
        for power in range(2 * degree + 1):
            column = column * x.integers if power else column
            x_sums.append(column.sum())
            if power <= degree:
                xy_sums.append(column @ y.integers)
        rows = [[*(x_sums[j + k] for k in powers), xy_sums[j]] for j in powers]
        super().__init__(rows, [x.scale**power for power in powers], y, weights)
        self.polynomial = self._polynomial(self.coefficients)

    def residuals(self, curve: Polynomial | None = None) -> Floats:
        """Those of `curve`, or else of the least squares polynomial. None of them is −0.0."""
        return 0.0 - (curve or self.polynomial).values(self.x, self.y)

    def least_squares_fit(self) -> Fit:
        first = self.pairs.x[:1]

        def evaluate(multiples: Sequence[Fraction], x: Floats) -> Floats:
            curve = self._polynomial(multiples)
            if len(multiples) != 2:
                return curve(x)
            # Floats are quicker, and keep the figures of a line measured from a point in the data.
            return curve(first) + to_float(multiples[1]) * (x - first)

        return self.with_errors(self.fit(self.polynomial), evaluate)

    def fit(self, curve: Polynomial) -> Fit:
        """The Fit of any `curve` with these powers to these data."""
        pairs = self.pairs
        middle = int(np.abs(pairs.x - np.median(pairs.x)).argmin())
        return Fit(
            family=self.family,
            params=as_parameters(curve.coefficients[self.powers[0] :]),
            x=pairs.x,
            y=pairs.y,
            sigma=pairs.sigma,
            fitted=curve.values(self.x),
            residuals=self.residuals(curve),
            x_label=pairs.x_label,
            y_label=pairs.y_label,
            _curve=curve,
            _read_back=lambda y: _read_back(curve, pairs.x, y),
            _forms=[
                _form(curve, 0, most_digits=15),
                _form(curve.about(self.x.fraction(middle)), pairs.x[middle], most_digits=17),
            ],
        )

    def _polynomial(self, coefficients: Sequence[Fraction]) -> Polynomial:
        return Polynomial([*[Fraction()] * self.powers[0], *coefficients])


def _read_back(curve: Polynomial, x: Floats, y: float) -> tuple[float, float]:
    first, *rest = curve.coefficients
    first -= scaled(np.array([y])).fraction(0)
    if len(rest) == 1:
        return to_float(-first / rest[0]), to_float(rest[0])
    root = crossing(Polynomial([first, *rest]), x, y)
    return root, to_float(curve.about(Fraction(root)).coefficients[1])


def _powers_of(x: str, degree: int) -> list[str]:
    return ["", x, *(x + superscript(k) for k in range(2, degree + 1))][: degree + 1]


def _form(curve: Polynomial, origin: float, most_digits: int) -> Form:
    symbols = _powers_of(shifted_x(origin), len(curve.coefficients) - 1)
    return Form(
        list(map(to_float, curve.coefficients)),
        lambda written: written_sum(zip(written, symbols, strict=True)),
        lambda constants, at: np.polyval(constants[::-1], at - origin).astype(float),
        most_digits,
    )
