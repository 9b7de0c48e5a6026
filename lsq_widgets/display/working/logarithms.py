"""A curve worked as a straight line through its logarithms."""

import numpy as np

from ...data import DataError, Pairs
from ...fitting import FAMILIES, Fit
from .equations import normal_equations, solved
from .markup import Step, answer, displayed
from .residuals import curve_residuals
from .sheet import Sheet


def steps_by_logarithms(fit: Fit) -> list[Step]:
    family = FAMILIES[fit.model]
    # A capital stands for the logarithm of its letter.
    taken = (family.log_x, family.log_y, family.log_y, family.log_y and not family.log_x)
    x, y, a, b = letters = [k.upper() if log else k for k, log in zip("xyab", taken, strict=True)]
    *others, last = (rf"${k} = \ln {k.lower()}$" for k in letters if k.isupper())
    substitution = f"{', '.join(others)} and {last}" if others else last
    logged = r"\ln y = \ln a + " + (r"b \ln x" if family.log_x else r"x \ln b")
    original = {name: getattr(fit, name) for name in "xy" if name not in letters}
    straight = Pairs(np.log(fit.x) if x == "X" else fit.x, np.log(fit.y) if y == "Y" else fit.y)
    if np.ptp(straight.x) <= 1e-10 * np.abs(straight.x).max() and x == "X":
        raise DataError("The x values are so close that their logarithms are equal: fit a line.")
    sheet = Sheet(straight, range(2), "".join(letters))
    opening = f"Taking logarithms gives ${logged}$. " if family.log_y else ""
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
