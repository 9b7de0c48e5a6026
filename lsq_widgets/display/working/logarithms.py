"""A curve worked as a straight line through its logarithms."""

import numpy as np

from ...data import DataError, Pairs
from ...fitting import Fit
from .equations import normal_equations, solved
from .markup import Step, answer, displayed
from .residuals import curve_residuals
from .sheet import Sheet

# The curve's logarithm, the substitution, and the letters that then stand for x, y, a and b.
_SUBSTITUTIONS = {
    "exponential": (
        r"\ln y = \ln a + x \ln b",
        r"$Y = \ln y$, $A = \ln a$ and $B = \ln b$",
        "xYAB",
    ),
    "power": (r"\ln y = \ln a + b \ln x", r"$X = \ln x$, $Y = \ln y$ and $A = \ln a$", "XYAb"),
    "logarithmic": ("", r"$X = \ln x$", "Xyab"),
}


def steps_by_logarithms(fit: Fit) -> list[Step]:
    logged, substitution, letters = _SUBSTITUTIONS[fit.model]
    x, y, a, b = tuple(letters)
    original = {name: getattr(fit, name) for name in "xy" if name not in letters}
    straight = Pairs(np.log(fit.x) if x == "X" else fit.x, np.log(fit.y) if y == "Y" else fit.y)
    if np.ptp(straight.x) <= 1e-10 * np.abs(straight.x).max() and x == "X":
        raise DataError("The x values are so close that their logarithms are equal: fit a line.")
    sheet = Sheet(straight, range(2), letters)
    opening = f"Taking logarithms gives ${logged}$. " if logged else ""
    opening += f"Put {substitution}, and the curve becomes the line ${y} = {a} + {b}{x}$."
    steps = [Step("Make it straight", opening, []), sheet.table(original)]
    steps += [normal_equations(sheet), solved(sheet)]
    undone = [
        rf"{name.lower()} = \exp({name}) = {sheet.answers.exponential(value)}"
        for name, value in zip((a, b), sheet.coefficients, strict=True)
        if name.isupper()
    ]
    if undone:
        steps.append(Step("Undo the logarithms", "", displayed(*undone)))
    return [*steps, answer(fit), curve_residuals(fit)]
