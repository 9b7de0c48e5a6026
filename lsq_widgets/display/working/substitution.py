"""A curve worked as a straight line, by the substitution that its family states."""

import numpy as np

from ...data import DataError, Pairs, listed
from ...fitting import Fit
from .equations import normal_equations, solved
from .markup import answer, displayed, in_math, step
from .residuals import residuals
from .sheet import Sheet


def steps_by_substitution(fit: Fit) -> list[str]:
    family = fit.family
    of_x = family.of_x
    # A capital stands for a function of its small letter.
    meanings = {"X": in_math(of_x.text)} if family.x_substitution else {}
    if family.log_y:
        meanings |= {"Y": r"\ln y", "A": r"\ln a"}
    if family.log_b:
        meanings["B"] = r"\ln b"
    x, y, a, b = letters = [k if k in meanings else k.lower() for k in "XYAB"]
    straight = Pairs(of_x.function(fit.x), np.log(fit.y) if family.log_y else fit.y)
    if x == "X" and np.ptp(straight.x) <= 1e-10 * np.abs(straight.x).max():
        raise DataError(
            f"The x values are so close that their values of {of_x.text} are equal: fit a line."
        )
    substitution = listed([f"${letter} = {meaning}$" for letter, meaning in meanings.items()])
    opening = f"Put {substitution}, and the curve becomes the line ${y} = {a} + {b}{x}$."
    if family.log_y:
        term = rf"{of_x.text} \ln b" if family.log_b else in_math(f"b{of_x.term}")
        opening = rf"Taking logarithms gives $\ln y = \ln a + {term}$. {opening}"
    sheet = Sheet(straight, letters="".join(letters))
    steps = [step("Make it straight", opening), sheet.table(meanings, fit)]
    steps += [normal_equations(sheet), solved(sheet)]
    undone = [
        rf"{name.lower()} = \exp({name}) = {sheet.answers.exponential(value)}"
        for name, value in zip((a, b), sheet.coefficients, strict=True)
        if name in meanings
    ]
    if undone:
        steps.append(step("Undo the logarithms", "", displayed(*undone)))
    return [*steps, answer(fit), residuals(sheet, fit)]
