"""The residuals of a worked solution, and the checks on them."""

import math
from fractions import Fraction

import numpy as np

from ...fitting import Fit, format_number
from .markup import Step, displayed, table
from .sheet import Sheet
from .writer import Writer

_BRIEF = Writer(4, 6)


def residuals(sheet: Sheet, fit: Fit) -> Step:
    digits = _digits_to_tell_apart(fit)
    long = Writer(digits, digits + 2)
    sse = sheet.solution.weighted_sse
    perfect = sse <= sheet.n * sheet.dust**2
    sse *= not perfect

    def row(index: int) -> list[str]:
        x, y = sheet.point(index)
        e = Fraction() if perfect else y - _predicted(sheet, x)
        errors = map(_BRIEF.text, (e, e * e, x * e))
        return [
            sheet.sums.text(x),
            sheet.sums.text(y),
            (long if e else sheet.sums).text(y - e),
            *errors,
        ]

    sums = (_residual_total(sheet, 0) * (not perfect), sse, _residual_total(sheet, 1))
    headers = ["x", "y", r"\hat{y}", "e", "e^2", "xe"]
    paragraphs = [
        table(headers, row, sheet.n, ["", "", "", *map(_BRIEF.text, sums)]),
        *displayed(rf"S = \Sigma e^2 {_BRIEF.equals(sse)}"),
    ]
    variation = sheet.total(0, 2) - sheet.total(0, 1) ** 2 / sheet.n
    if variation > sheet.n * sheet.dust**2:
        paragraphs += displayed(
            r"R^2 = 1 - \frac{S}{\Sigma (y - \bar{y})^2}",
            rf"R^2 = 1 - \frac{{{_BRIEF.latex(sse)}}}{{{_BRIEF.latex(variation)}}} "
            + _BRIEF.equals(1 - sse / variation),
        )
    opening = r"Each is $e = y - \hat{y}$, worked from the unrounded coefficients."
    return Step("Find the residuals", opening, paragraphs)


def checks(sheet: Sheet) -> Step:
    has_intercept = 0 in sheet.powers
    meanings = [
        "The residuals add up to zero",
        "They have no trend left in $x$" if has_intercept else "The normal equation holds",
        "Nor any in $x^2$",
    ]
    lines = [
        rf"- {meanings[k]}: $\Sigma {sheet.term(k, 0)}e = {_residual_total(sheet, k)}$ ✓"
        for k in sheet.powers
    ]
    if not has_intercept:
        lines.append(r"- With no intercept, $\Sigma e$ need not be zero.")
    elif len(sheet.powers) == 2:
        height = sheet.answers.equals(_predicted(sheet, sheet.total(1, 0) / sheet.n))
        lines.append(
            rf"- The line passes through the means: $a + b\bar{{x}} {height}$, "
            r"which is $\bar{y}$ ✓"
        )
    return Step("Check", "", ["\n".join(lines)])


def curve_residuals(fit: Fit) -> Step:
    digits = _digits_to_tell_apart(fit)
    # A perfect fit leaves only the rounding of its logarithms, which is no residual.
    sizes = fit.y if fit.linearized else np.abs(fit.y).max()
    perfect = (np.abs(fit.residuals) <= 1e-13 * sizes).all()

    def row(index: int) -> list[str]:
        given = [format_number(values[index], 15) for values in (fit.x, fit.y)]
        fitted = given[1] if perfect else format_number(fit.fitted[index], digits)
        e = 0.0 if perfect else float(fit.residuals[index])
        return [*given, fitted, format_number(e), format_number(e * e)]

    totals = ["", "", "", "", format_number(0 if perfect else fit.sse)]
    paragraphs = [table(["x", "y", r"\hat{y}", "e", "e^2"], row, len(fit.y), totals)]
    if fit.linearized:
        paragraphs.append(
            r"This method makes $\Sigma (\ln y - \ln \hat{y})^2$ smallest, not $\Sigma e^2$, so "
            "a direct fit usually gives a slightly different curve. Logarithms to base 10 "
            "lead to the same $a$ and $b$ as natural ones."
        )
    opening = r"Each is $e = y - \hat{y}$, in the original units."
    return Step("Find the residuals", opening, paragraphs)


def _predicted(sheet: Sheet, x: Fraction) -> Fraction:
    return sheet.solution.polynomial.about(x).coefficients[0]


def _residual_total(sheet: Sheet, x_power: int) -> Fraction:
    terms = enumerate(sheet.solution.polynomial.coefficients)
    return sheet.total(x_power, 1) - sum(c * sheet.total(x_power + k, 0) for k, c in terms)


def _digits_to_tell_apart(fit: Fit) -> int:
    """Enough figures of ŷ for y − ŷ to be seen in them."""
    scatter, size = np.abs(fit.residuals).max(), np.abs(fit.y).max()
    return min(17, max(5, 4 + int(math.log10(size) - math.log10(scatter)))) if scatter else 5
