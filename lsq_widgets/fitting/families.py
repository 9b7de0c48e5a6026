"""The families of curves. Menus, summaries and worked solutions all read this one table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Floats, Numbers
from .curves import fit_exponential, fit_logarithmic, fit_power
from .fit import Fit
from .line import fit_line
from .polynomial import fit_polynomial, given_pairs


@dataclass(frozen=True)
class Family:
    """All that is known of one family. Its `name` is also the `model` of its fits."""

    name: str
    title: str
    formula: str
    latex: str
    menu: str | None  # its line in a menu, if it has one
    _fit: Callable[[Pairs, int, bool], Fit]
    # For each parameter, its meaning and the powers of y's and x's units in its own unit.
    parameters: tuple[tuple[str, int, int], ...] = ()
    powers: range | None = None  # of x, where those are fixed
    log_x: bool = False  # it is straight against ln x, so every x must be positive
    log_y: bool = False  # ln y is straight, so a fit by logarithms differs from the direct one
    has_degree: bool = False
    sketch: Callable[[Floats], Floats] | None = None  # its typical shape, for x from 0 to 4

    @property
    def straight(self) -> bool:
        return self.powers is not None and self.powers[-1] == 1

    def fit(self, pairs: Pairs, degree: int = 2, linearize: bool = False) -> Fit:
        """The fit to `pairs`, with their error bars and their labels."""
        return self._fit(pairs, degree, linearize).labelled(pairs.x_label, pairs.y_label)

    def worked_as(self, degree: int = 2) -> str | None:
        """The model that `show_working` takes for it, or None if it is not worked by hand."""
        return {1: "line", 2: "parabola"}.get(degree) if self.has_degree else self.name


FAMILIES = {
    family.name: family
    for family in [
        Family(
            "line",
            "straight line",
            "a + bx",
            "a + bx",
            "line, a + bx",
            lambda pairs, *_: fit_line(pairs),
            (("intercept", 1, 0), ("slope", 1, -1)),
            powers=range(2),
            sketch=lambda x: x,
        ),
        Family(
            "origin",
            "line through the origin",
            "bx",
            "bx",
            "through the origin, bx",
            lambda pairs, *_: fit_line(pairs, through_origin=True),
            (("slope", 1, -1),),
            powers=range(1, 2),
        ),
        Family(
            "parabola",
            "parabola",
            "a + bx + cx²",
            "a + bx + cx^2",
            None,
            lambda pairs, *_: fit_polynomial(pairs, degree=2),
            powers=range(3),
            sketch=lambda x: x * (5 - x),
        ),
        Family(
            "polynomial",
            "polynomial",
            "a + bx + cx² + …",
            r"a + bx + cx^2 + \dots",
            "polynomial",
            lambda pairs, degree, _: fit_polynomial(pairs, degree=degree),
            has_degree=True,
        ),
        Family(
            "exponential",
            "exponential curve",
            "abˣ",
            "ab^x",
            "exponential, abˣ",
            lambda pairs, _, linearize: fit_exponential(pairs, linearize),
            (("value at x = 0", 1, 0), ("factor for each unit of x", 0, 0)),
            log_y=True,
            sketch=lambda x: 3**x,
        ),
        Family(
            "power",
            "power curve",
            "axᵇ",
            "ax^b",
            "power, axᵇ",
            lambda pairs, _, linearize: fit_power(pairs, linearize),
            (("value at x = 1", 1, 0), ("exponent", 0, 0)),
            log_x=True,
            log_y=True,
            sketch=lambda x: x**1.8,
        ),
        Family(
            "logarithmic",
            "logarithmic curve",
            "a + b ln x",
            r"a + b \ln x",
            "logarithmic, a + b ln x",
            lambda pairs, *_: fit_logarithmic(pairs),
            (("value at x = 1", 1, 0), ("slope against ln x", 1, 0)),
            log_x=True,
            sketch=np.log,
        ),
    ]
}
MENU = {name: family.menu for name, family in FAMILIES.items() if family.menu}


def family_named(name: str) -> Family:
    if str(name).strip().lower() not in FAMILIES:
        raise DataError(f"There is no family {quoted(name)}. Choose from {', '.join(MENU)}.")
    return FAMILIES[str(name).strip().lower()]


def fit_curve(
    x: Numbers | Pairs,
    y: Numbers | None = None,
    family: str | None = None,
    *,
    sigma: Numbers | float | None = None,
    linearize: bool = False,
) -> Fit:
    """Fit an "exponential" abˣ, a "power" axᵇ or a "logarithmic" a + b ln x.

    The fit makes Σ(y − ŷ)² smallest. With `linearize=True` it is the textbook's straight line
    through ln y instead, which makes Σ(ln y − ln ŷ)² smallest and gives a different curve.
    """
    pairs = given_pairs(x, y, sigma)
    curves = {name: each for name, each in FAMILIES.items() if each.log_x or each.log_y}
    if (name := str(family).strip().lower()) not in curves:
        *others, last = (f'"{each}"' for each in curves)
        raise DataError(
            f"The family must be {', '.join(others)} or {last}, but it is {quoted(family)}. "
            "For others, use fit_polynomial or fit_model."
        )
    return curves[name].fit(pairs, linearize=linearize)
