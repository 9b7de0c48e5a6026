"""A printed equation must give a reader with a calculator the fitted values back."""

import math
import re

import numpy as np
import pytest

from lsq_widgets import fit_curve, fit_line, fit_polynomial
from lsq_widgets.fitting import format_number

FITS = {
    "line": fit_line,
    "cubic": lambda x, y: fit_polynomial(x, y, 3),
    **{
        family: lambda x, y, family=family: fit_curve(x, y, family)
        for family in ("exponential", "power", "logarithmic")
    },
}


def calculator(equation):
    """The equation as a function, from its text alone."""
    lowered = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ˣ", "0123456789-x")
    text = equation.removeprefix("ŷ = ").replace("ln x", "ln(x)")
    text = re.sub("×10([⁰¹²³⁴-⁹⁻]+)", lambda m: "e" + m[1].translate(lowered), text)
    text = re.sub("[⁰¹²³⁴-⁹ˣ]+", lambda m: "^" + m[0].translate(lowered), text)
    text = re.sub(r"(?<=\d) ?(?=[x(]|ln)", "*", text)
    text = text.replace("−", "-").replace(" × ", "*").replace("^", "**")
    return eval(f"lambda x: {text}", {"ln": np.log, "exp": np.exp})


@pytest.mark.parametrize("kind", FITS)
@pytest.mark.parametrize(("start", "step"), [(1, 1), (2011, 1), (1.7e9, 3600), (7e-7, 3e-8)])
@pytest.mark.parametrize(("level", "unit"), [(0, 1), (56000, 1), (0, 1e-12), (1e9, 10)])
def test_the_printed_figures_give_the_fitted_values(kind, start, step, level, unit):
    x = start + step * np.arange(8.0)
    y = level + unit * np.array([2.1, 3.9, 5.2, 5.8, 8.3, 9.9, 13.4, 15.1])
    fit = FITS[kind](x, y)
    assert np.abs(calculator(str(fit))(x) - fit.fitted).max() <= np.ptp(y) / 900, fit


def test_the_computers_rounding_is_not_printed_as_a_coefficient():
    x = np.linspace(0, 1, 11)
    assert str(fit_line(x, 3 * x)) == "ŷ = 3x"
    assert str(fit_polynomial(x, x**2, 2)) == "ŷ = x²"


def test_a_small_coefficient_that_is_real_is_printed():
    assert str(fit_line([0, 1, 2], [1e-9, 1.000000001, 2.000000001])) == "ŷ = 1×10⁻⁹ + x"
    assert "x" in str(fit_line([0, 1, 2], [9e14, 9e14 + 0.5, 9e14 + 1]))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.6, "0.6"),
        (-134 / 35, "−3.829"),
        (56737.4, "56737"),
        (9.99996, "10"),
        (-3.71737e7, "−3.717×10⁷"),
        (0.00034369, "0.0003437"),
        (1.5e-5, "1.5×10⁻⁵"),
        (-0.0, "0"),
        (math.nan, "undefined"),
        (-math.inf, "−∞"),
    ],
)
def test_format_number(value, text):
    assert format_number(value) == text
