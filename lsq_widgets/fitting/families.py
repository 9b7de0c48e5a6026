"""The families of curves. Fits, menus, summaries and worked solutions all read this one table.

To add a curve that a substitution makes straight, add one `Curve` to it.
"""

import numpy as np

from ..data import DataError, Numbers, Pairs, quoted
from .curves import Curve
from .family import LOGARITHM, Parameter, Substitution
from .fit import Fit
from .polynomial import LINE, ORIGIN, PolynomialFamily, given_pairs, of_degree

_RECORDS: list[PolynomialFamily | Curve] = [
    LINE,
    ORIGIN,
    of_degree(2),
    PolynomialFamily(
        "polynomial", "polynomial", "a + bx + cx² + …", menu="polynomial", has_degree=True
    ),
    Curve(
        "exponential",
        "exponential curve",
        "abˣ",
        [Parameter("a", "value at x = 0"), Parameter("b", "factor for each unit of x", y_power=0)],
        menu="exponential, abˣ",
        log_y=True,
        log_b=True,
        write=lambda a, b, term: f"{a} × {b}ˣ" if term == "x" else f"{a} × {b}^{term}",
    ),
    Curve(
        "power",
        "power curve",
        "axᵇ",
        [Parameter("a", "value at x = 1"), Parameter("b", "exponent", y_power=0)],
        menu="power, axᵇ",
        x_substitution=LOGARITHM,
        log_y=True,
        write=lambda a, b, term: (
            f"{a} × {term.removeprefix(' ln').strip()}^" + (f"({b})" if {"−", "×"} & set(b) else b)
        ),
    ),
    Curve(
        "logarithmic",
        "logarithmic curve",
        "a + b ln x",
        [Parameter("a", "value at x = 1"), Parameter("b", "slope against ln x")],
        menu="logarithmic, a + b ln x",
        x_substitution=LOGARITHM,
    ),
    Curve(
        "reciprocal",
        "reciprocal curve",
        "a + b/x",
        [Parameter("a", "value for very large x"), Parameter("b", "slope against 1/x", x_power=1)],
        menu="reciprocal, a + b/x",
        poles=[0],
        x_substitution=Substitution(
            "1/x",
            "/x",
            function=np.reciprocal,
            inverse=np.reciprocal,
            limit="nothing can be divided by 0",
        ),
    ),
]
FAMILIES = {family.name: family for family in _RECORDS}
MENU = {name: family.menu for name, family in FAMILIES.items() if family.menu}


def family_named(name: str) -> PolynomialFamily | Curve:
    if family := FAMILIES.get(str(name).strip().lower()):
        return family
    raise DataError(f"There is no family {quoted(name)}. Choose from {', '.join(MENU)}.")


def fit_curve(
    x: Numbers | Pairs,
    y: Numbers | None = None,
    family: str | None = None,
    *,
    sigma: Numbers | float | None = None,
    linearize: bool = False,
) -> Fit:
    """Fit "exponential" abˣ, "power" axᵇ, "logarithmic" a + b ln x or "reciprocal" a + b/x.

    The fit makes Σ(y − ŷ)² smallest. With `linearize=True`, the first two are the textbook's
    straight line through ln y instead, which makes Σ(ln y − ln ŷ)² smallest and is another curve.
    """
    pairs = given_pairs(x, y, sigma)
    curve = FAMILIES.get(str(family).strip().lower())
    if not isinstance(curve, Curve):
        names = [f'"{name}"' for name, each in FAMILIES.items() if isinstance(each, Curve)]
        raise DataError(
            f"The family must be one of {', '.join(names)}, but it is {quoted(family)}. "
            "For others, use fit_polynomial or fit_model."
        )
    return curve.fit(pairs, linearize=linearize)
