"""The residuals of a worked solution, and the checks on them."""

import math
from fractions import Fraction

import numpy as np

from ...fitting import Fit, format_number
from .markup import displayed, over, step, table
from .sheet import Sheet
from .writer import Writer

_BRIEF = Writer(4, 6)
_BY_LOGARITHMS = (
    r"This method makes $\Sigma (\ln y - \ln \hat{y})^2$ smallest, not $\Sigma e^2$, so "
    "a direct fit usually gives a slightly different curve. Logarithms to base 10 "
    "lead to the same $a$ and $b$ as natural ones."
)


def residuals(sheet: Sheet, fit: Fit) -> str:
    """`sheet` holds the sums of the fit itself, or of the line that its curve was made into."""
    is_polynomial = fit.family.powers is not None
    sse = sheet.solution.weighted_sse
    # A perfect fit leaves only the computer's rounding, which is no residual.
    perfect = fit.perfect or sse <= sheet.n * sheet.dust**2
    scatter, size = np.abs(fit.residuals).max(), np.abs(fit.y).max()
    # Enough figures of ŷ for y − ŷ to be seen in them.
    digits = 5 if perfect else min(17, max(5, 4 + int(math.log10(size) - math.log10(scatter))))
    given, long = sheet.sums if is_polynomial else Writer(15, 15), Writer(digits, digits + 2)
    headers = ["x", "y", r"\hat{y}", "e", "e^2"]

    def row(index: int) -> list[str]:
        x, y, fitted, e = (
            Fraction(str(each[index])) for each in (fit.x, fit.y, fit.fitted, fit.residuals)
        )
        e *= not perfect
        cells = [given.text(x), given.text(y), long.text(fitted) if e else given.text(y)]
        return [*cells, *map(_BRIEF.text, (e, e * e, x * e))][: len(headers)]

    if is_polynomial:
        sse *= not perfect
        headers.append("xe")
        sums = (_residual_total(sheet, "") * (not perfect), sse, _residual_total(sheet, "x"))
        totals = list(map(_BRIEF.text, sums))
        opening = r"Each is $e = y - \hat{y}$, worked from the unrounded coefficients."
        after = [displayed(rf"S = \Sigma e^2 {_BRIEF.equals(sse)}")]
        variation = sheet.spread("y", "y") / sheet.n
        if variation > sheet.n * sheet.dust**2:
            ratio = over(_BRIEF.latex(sse), _BRIEF.latex(variation))
            general = r"R^2 = 1 - \frac{S}{\Sigma (y - \bar{y})^2}"
            after += [displayed(general, f"R^2 = 1 - {ratio} {_BRIEF.equals(1 - sse / variation)}")]
    else:
        totals = ["", format_number(0 if perfect else fit.sse)]
        opening = r"Each is $e = y - \hat{y}$, in the original units."
        after = [_BY_LOGARITHMS] if fit.linearized else []
    written = table(headers, row, sheet.n, ["", "", "", *totals])
    return step("Find the residuals", opening, written, *after)


def checks(sheet: Sheet) -> str:
    has_intercept = "" in sheet.terms
    meanings = [
        "The residuals add up to zero",
        "They have no trend left in $x$" if has_intercept else "The normal equation holds",
        "Nor any in $x^2$",
    ]
    lines = [
        rf"- {meanings[len(term)]}: ${sheet.sum_name(term)}e = {_residual_total(sheet, term)}$ ✓"
        for term in sheet.terms
    ]
    if not has_intercept:
        lines.append(r"- With no intercept, $\Sigma e$ need not be zero.")
    elif len(sheet.terms) == 2:
        a, b = sheet.solution.coefficients
        height = sheet.answers.equals(a + b * sheet.total("x") / sheet.n)
        lines.append(
            rf"- The line passes through the means: $a + b\bar{{x}} {height}$, "
            r"which is $\bar{y}$ ✓"
        )
    return step("Check", "", "\n".join(lines))


def _residual_total(sheet: Sheet, term: str) -> Fraction:
    """Σ term × e."""
    terms = zip(sheet.solution.coefficients, sheet.terms, strict=True)
    return sheet.total(term + "y") - sum(c * sheet.total(term + each) for c, each in terms)
