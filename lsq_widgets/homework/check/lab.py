"""Checks of weighted fits, χ² and curves."""

from .. import mistakes
from ..answers import read_letter
from ..expected import lab
from ..expected.line import exact
from ..follow_through import Earlier, memory, note_followed
from ..functions import mark_function
from ..marking import ONE_PERCENT, Column, Expected, Tolerance, Values
from .given import key
from .report import mark, praise, step_of

# A p-value is read against 0.05 and 0.95, so its further decimals matter to nobody.
_P_VALUE = Tolerance(absolute=0.01)


def slope_through_origin(
    x: Column,
    y: Column,
    sigma: Column,
    *,
    slope: object,
    error: object,
    within: Tolerance = ONE_PERCENT,
) -> None:
    """The weighted slope of y = bx, and its standard error."""
    step = step_of("slope", x, y, sigma)
    mark(lab.slope_through_origin(x, y, sigma), within, slope, error, step=step)


def chi_squared_through_origin(
    x: Column,
    y: Column,
    sigma: Column,
    *,
    chi_squared: object,
    dof: object,
    within: Tolerance = ONE_PERCENT,
) -> None:
    expected, fitted = lab.chi_squared_through_origin(x, y, sigma), step_of("slope", x, y, sigma)

    def of_their_fit(fit: Values) -> Expected:
        if mistakes.INTERCEPT_FITTED in memory().answers[fitted].mistakes:
            return expected.but(dict(expected.wrong)[mistakes.INTERCEPT_FITTED])
        heights = [fit["the slope"] * u for u in exact(x)]
        return expected.but(lab.chi_squared(y, heights, sigma).right)

    earlier = Earlier(fitted, "your fit", of_their_fit)
    mark(expected, within, chi_squared, dof, step=step_of("χ²", x, y, sigma), earlier=earlier)


def p_value_through_origin(x: Column, y: Column, sigma: Column, *, answer: object) -> None:
    def of_their_total(total: Values) -> Expected | None:
        chi_squared, dof = float(total["χ²"]), total[lab.DOF]
        if chi_squared < 0 or dof < 1 or dof % 1:
            return None
        return lab.p_value(chi_squared, int(dof))

    earlier = Earlier(step_of("χ²", x, y, sigma), "your χ² and degrees of freedom", of_their_total)
    expected = lab.p_value_through_origin(x, y, sigma)
    mark(expected, _P_VALUE, answer, step=step_of("p", x, y, sigma), earlier=earlier)


def parabola(
    x: Column,
    y: Column,
    sigma: Column | None = None,
    *,
    a: object,
    b: object,
    c: object,
    within: Tolerance = ONE_PERCENT,
) -> None:
    """y = a + bx + cx²."""
    mark(lab.parabola(x, y, [1 for _ in x] if sigma is None else sigma), within, a, b, c)


def power_law_by_logs(
    x: Column, y: Column, *, a: object, b: object, within: Tolerance = ONE_PERCENT
) -> None:
    """y = axᵇ, from the unweighted line through (ln x, ln y)."""
    mark(lab.power_law_by_logs(x, y), within, a, b)


def chi_squared_function(
    function: object, y: Column, fitted: Column, sigma: Column, *, unseen: bool = False
) -> None:
    """function(y, fitted, sigma) returns χ²."""
    columns = y, fitted, sigma
    values = mark_function(function, columns, lab.chi_squared(*columns), ONE_PERCENT, unseen, ())
    if not unseen:
        praise(values)


def verdict_key(
    x: Column, y: Column, sigma: Column, *, answer: object, low: str, ordinary: str, high: str
) -> None:
    """Hidden: the letters for a p-value of y = bx below 0.05, in between, and above 0.95."""

    def verdict(expected: Expected) -> str:
        (p,) = expected.right.values()
        return low if p < 0.05 else high if p > 0.95 else ordinary

    expected, letters = lab.p_value_through_origin(x, y, sigma), {low, ordinary, high}
    right = verdict(expected)
    their_p = Earlier(step_of("p", x, y, sigma), "your p-value", expected.but)
    theirs = set(map(verdict, their_p.due())) - {right}
    if memory().follow_through and read_letter(answer, sorted(letters)) in theirs:
        note_followed(their_p.name)
    else:
        key(answer, right, **dict.fromkeys(letters - {right}, mistakes.P_MISREAD))
