"""The checks that homework cells call. Each prints a line, or raises CheckFailed with a hint.

A check is given the data and works out the right value, so that its arguments give nothing away.
Only `key`, `verdict_key` and `value` are told the answer: they belong among the hidden tests.
Those can use `check.Mistake` and `check.mistakes` with no import that a student would see.
"""

from collections.abc import Mapping

from . import expected_lab, expected_line, mistakes
from .answers import read_letter, read_numbers
from .expected_line import Column, Sums, exact
from .failure import CheckFailed
from .functions import mark_function
from .marking import ONE_PERCENT, TWO_DECIMALS, Expected, Tolerance
from .mistakes import Mistake
from .roll_number import require_roll_number

_LATER = "It is marked after you hand in."


def roll_number(value: object) -> None:
    print(f"Your roll number is {require_roll_number(value)}. If that is wrong, correct it now.")


def sums(
    x: Column, y: Column, *, sum_x: object, sum_y: object, sum_xy: object, sum_x2: object
) -> None:
    _mark(expected_line.sums(x, y), TWO_DECIMALS, sum_x, sum_y, sum_xy, sum_x2)


def line(x: Column, y: Column, *, a: object, b: object, within: Tolerance = TWO_DECIMALS) -> None:
    _mark(expected_line.line(x, y), within, a, b)


def line_from_sums(
    *,
    n: int,
    sum_x: float,
    sum_y: float,
    sum_xy: float,
    sum_x2: float,
    a: object,
    b: object,
    within: Tolerance = TWO_DECIMALS,
) -> None:
    _mark(
        expected_line.line_from_sums(Sums(*exact([n, sum_x, sum_y, sum_xy, sum_x2]))), within, a, b
    )


def denominator(*, n: int, sum_x: float, sum_x2: float, answer: object) -> None:
    """nΣx² − (Σx)²."""
    _mark(expected_line.denominator(Sums(*exact([n, sum_x, 0, 0, sum_x2]))), TWO_DECIMALS, answer)


def prediction(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = TWO_DECIMALS
) -> None:
    _mark(expected_line.prediction(x, y, at), within, answer)


def residual(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = TWO_DECIMALS
) -> None:
    """The residual of the first point whose x is `at`."""
    _mark(expected_line.residual(x, y, at), within, answer)


def through_means(
    x: Column, y: Column, *, a: object, b: object, x_mean: object, y_mean: object, height: object
) -> None:
    """The means, and the height at x̄ of the student's line. A wrong line costs nothing here."""
    means, label = expected_line.means(x, y), "ŷ at x̄"
    given = read_numbers({"a": a, "b": b, "x̄": x_mean, "ȳ": y_mean, label: height})
    values = means.mark({"x̄": x_mean, "ȳ": y_mean}, TWO_DECIMALS)
    on_their_line = TWO_DECIMALS.allows(given[label], given["a"] + given["b"] * given["x̄"])
    at_the_mean = TWO_DECIMALS.allows(given[label], means.right["ȳ"])
    if not (on_their_line or at_the_mean):
        raise CheckFailed(f"Not right yet: look again at {label}.\nPut x̄ into ŷ = a + bx.")
    _praise({**values, label: given[label]})
    if not (on_their_line and at_the_mean):
        print("That earns these marks. But your line misses (x̄, ȳ), so look again at a and b.")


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
    _mark(expected_lab.slope_through_origin(x, y, sigma), within, slope, error)


def chi_squared_through_origin(
    x: Column,
    y: Column,
    sigma: Column,
    *,
    chi_squared: object,
    dof: object,
    within: Tolerance = ONE_PERCENT,
) -> None:
    _mark(expected_lab.chi_squared_through_origin(x, y, sigma), within, chi_squared, dof)


def p_value_through_origin(x: Column, y: Column, sigma: Column, *, answer: object) -> None:
    _mark(expected_lab.p_value_through_origin(x, y, sigma), TWO_DECIMALS, answer)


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
    _mark(expected_lab.parabola(x, y, [1 for _ in x] if sigma is None else sigma), within, a, b, c)


def power_law_by_logs(
    x: Column, y: Column, *, a: object, b: object, within: Tolerance = ONE_PERCENT
) -> None:
    """y = axᵇ, from the unweighted line through (ln x, ln y)."""
    _mark(expected_lab.power_law_by_logs(x, y), within, a, b)


def line_function(function: object, x: Column, y: Column, *, unseen: bool = False) -> None:
    """function(x, y) returns a, b. With `unseen`, nothing about the data or result is shown."""
    values = mark_function(function, (x, y), expected_line.line(x, y), TWO_DECIMALS, unseen)
    if not unseen:
        _praise(values)


def chi_squared_function(
    function: object, y: Column, fitted: Column, sigma: Column, *, unseen: bool = False
) -> None:
    """function(y, fitted, sigma) returns χ²."""
    columns = y, fitted, sigma
    values = mark_function(
        function, columns, expected_lab.chi_squared(*columns), ONE_PERCENT, unseen
    )
    if not unseen:
        _praise(values)


def choice(answer: object, options: str = "ABCD") -> None:
    """Say only that the answer is one of the options."""
    print(f"You chose {read_letter(answer, options)}. {_LATER}")


def entered(**answers: object) -> None:
    """Say only that each answer is a number."""
    print(f"You entered {_written(read_numbers(answers))}. {_LATER}")


def key(answer: object, right: str, **wrong: Mistake | None) -> None:
    """Hidden: the right letter, and each other letter with the mistake behind it."""
    letter = read_letter(answer, sorted([right, *wrong]))
    if letter != right:
        mistake = wrong[letter]
        hint = f"{letter} is not the right choice."
        raise CheckFailed(f"{hint}\n{mistake.explain()}" if mistake else hint, mistake)


def verdict_key(
    x: Column, y: Column, sigma: Column, *, answer: object, low: str, ordinary: str, high: str
) -> None:
    """Hidden: the letters for a p-value of y = bx below 0.05, in between, and above 0.95."""
    (p,) = expected_lab.p_value_through_origin(x, y, sigma).right.values()
    right = low if p < 0.05 else high if p > 0.95 else ordinary
    key(answer, right, **dict.fromkeys({low, ordinary, high} - {right}, mistakes.P_MISREAD))


def value(
    label: str,
    answer: object,
    right: float,
    wrong: Mapping[float, Mistake] | None = None,
    *,
    within: Tolerance = TWO_DECIMALS,
) -> None:
    """Hidden: any number, with the wrong values that named mistakes give."""
    slips = [(mistake, {label: number}) for number, mistake in (wrong or {}).items()]
    Expected({label: right}, slips, "Read the problem once more.").mark({label: answer}, within)


def _mark(expected: Expected, within: Tolerance, *answers: object) -> None:
    _praise(expected.mark(dict(zip(expected.right, answers, strict=True)), within))


def _praise(values: Mapping[str, float]) -> None:
    print(f"✓ Right: {_written(values)}.")


def _written(values: Mapping[str, float]) -> str:
    return ", ".join(f"{label} = {number + 0:.6g}" for label, number in values.items())
