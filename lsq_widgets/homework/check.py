"""The checks that homework cells call. Each prints a line, or raises CheckFailed with a hint.

A check is given the data and works out the right value, so that its arguments give nothing away.
Only `key`, `verdict_key` and `value` are told the answer: they belong among the hidden tests.
Those can use `check.Mistake` and `check.mistakes` with no import that a student would see.
"""

import math
from collections.abc import Callable, Hashable, Mapping

from . import mistakes
from .answers import listed, read_letter, read_lists, read_numbers, readable, require_roll_number
from .expected import correlation, lab, result
from .expected import line as straight
from .expected.line import Sums, exact
from .failure import CheckFailed
from .follow_through import Earlier, honest_slip, is_their_own, judge, mark, memory, note_followed
from .functions import mark_function
from .marking import (
    HAND_ROUNDED,
    ONE_PERCENT,
    Column,
    Expected,
    Tolerance,
    Values,
    expect,
    praise,
    written,
)
from .mistakes import Mistake
from .ready_made import CORRELATIONS, FITS

_NOT_ASKED = object()
_LATER = "It is marked after you hand in."


def _step(name: str, *columns: Column) -> Hashable:
    """Checks that are given the same data are steps of one problem."""
    return name, *(tuple(exact(column)) for column in columns)


# The straight line, as it is worked by hand


def sums(
    x: Column,
    y: Column,
    *,
    sum_x: object,
    sum_y: object,
    sum_xy: object,
    sum_x2: object,
    sum_y2: object = _NOT_ASKED,
    within: Tolerance = HAND_ROUNDED,
) -> None:
    four, step = (sum_x, sum_y, sum_xy, sum_x2), _step("sums", x, y)
    if sum_y2 is _NOT_ASKED:
        mark(straight.line_sums(x, y), within, *four, step=step)
    else:
        mark(straight.sums(x, y), within, *four, sum_y2, step=step)


def line(x: Column, y: Column, *, a: object, b: object, within: Tolerance = HAND_ROUNDED) -> None:
    def of_their_sums(sums: Values) -> Expected | None:
        s = Sums.given(len(x), *sums.values())
        # Nothing follows from sums that spare the student the work.
        return straight.line_from_sums(s) if s.denominator and s.numerator and s.xx else None

    earlier = Earlier(_step("sums", x, y), "your sums", of_their_sums)
    mark(straight.line(x, y), within, a, b, step=_step("line", x, y), earlier=earlier)


def line_from_sums(
    *,
    n: int,
    sum_x: float,
    sum_y: float,
    sum_xy: float,
    sum_x2: float,
    a: object,
    b: object,
    within: Tolerance = HAND_ROUNDED,
) -> None:
    mark(straight.line_from_sums(Sums.given(n, sum_x, sum_y, sum_xy, sum_x2)), within, a, b)


def denominator(*, n: int, sum_x: float, sum_x2: float, answer: object) -> None:
    """nΣx² − (Σx)²."""
    mark(straight.denominator(Sums.given(n, sum_x, 0, 0, sum_x2)), HAND_ROUNDED, answer)


def prediction(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = HAND_ROUNDED
) -> None:
    expected = straight.prediction(x, y, at)
    earlier = Earlier(
        _step("line", x, y), "your line", lambda fit: expected.but(fit["a"] + fit["b"] * at)
    )
    mark(expected, within, answer, earlier=earlier)


def residual(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = HAND_ROUNDED
) -> None:
    """The residual of the first point whose x is `at`."""
    (where,) = exact([at])
    observed = exact(y)[exact(x).index(where)]
    expected = straight.residual(x, y, where, observed)
    earlier = Earlier(
        _step("line", x, y),
        "your line",
        lambda fit: expected.but(observed - (fit["a"] + fit["b"] * at)),
    )
    mark(expected, within, answer, earlier=earlier)


def through_means(
    x: Column, y: Column, *, a: object, b: object, x_mean: object, y_mean: object, height: object
) -> None:
    """The means, and the height at x̄ of the student's line. A slip in that costs nothing here."""
    fit, means, label = straight.line(x, y), straight.means(x, y), "ŷ at x̄"
    given = read_numbers({"a": a, "b": b, "x̄": x_mean, "ȳ": y_mean, label: height})
    values = means.mark({"x̄": x_mean, "ȳ": y_mean}, HAND_ROUNDED)
    theirs = {name: given[name] for name in "ab"}
    is_right = not fit.off(theirs, HAND_ROUNDED)
    if not (is_right or is_their_own(fit, theirs, HAND_ROUNDED, _step("line", x, y))):
        raise CheckFailed(
            "Not right yet: look again at a and b.\nUse the line that you fitted to these points.",
            feedback=f"You used {written(theirs)}, which is not a line fitted to these points.",
        )
    on_their_line, at_the_mean = (
        HAND_ROUNDED.allows(given[label], target, means.size("ȳ"))
        for target in (given["a"] + given["b"] * given["x̄"], means.right["ȳ"])
    )
    if not (on_their_line or at_the_mean):
        wrong_height = expect({label: means.right["ȳ"]}, "It is a + b·x̄.")
        raise wrong_height.failure({label: given[label]}, HAND_ROUNDED)
    praise({**values, label: given[label]})
    if not is_right:
        note_followed("your line")
    if not (on_their_line and at_the_mean):
        print("That earns these marks. But your line misses (x̄, ȳ), so look again at a and b.")


def line_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns a, b. With `unseen`, nothing about the data or result is shown.

    With `ready_made`, it may call a library's fit.
    """
    refused = () if ready_made else FITS
    mark_function(function, (x, y), straight.line(x, y), HAND_ROUNDED, unseen, refused)


# Weighted fits, χ² and curves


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
    step = _step("slope", x, y, sigma)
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
    expected, fitted = lab.chi_squared_through_origin(x, y, sigma), _step("slope", x, y, sigma)

    def of_their_fit(fit: Values) -> Expected:
        if mistakes.INTERCEPT_FITTED in memory().answers[fitted].mistakes:
            return expected.but(*dict(expected.wrong)[mistakes.INTERCEPT_FITTED].values())
        heights = [fit[result.SLOPE] * u for u in exact(x)]
        return expected.but(lab.chi_squared(y, heights, sigma).right["χ²"])

    earlier = Earlier(fitted, "your fit", of_their_fit)
    mark(expected, within, chi_squared, dof, step=_step("χ²", x, y, sigma), earlier=earlier)


def p_value_through_origin(x: Column, y: Column, sigma: Column, *, answer: object) -> None:
    def of_their_total(total: Values) -> Expected | None:
        chi_squared, dof = float(total["χ²"]), total[lab.DOF]
        if chi_squared < 0 or dof < 1 or dof % 1:
            return None
        return lab.p_value(chi_squared, int(dof))

    earlier = Earlier(_step("χ²", x, y, sigma), "your χ² and degrees of freedom", of_their_total)
    expected = lab.p_value_through_origin(x, y, sigma)
    # A p-value is read against 0.05 and 0.95, so its further decimals matter to nobody.
    mark(expected, Tolerance(absolute=0.01), answer, step=_step("p", x, y, sigma), earlier=earlier)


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
    mark_function(function, columns, lab.chi_squared(*columns), ONE_PERCENT, unseen, ())


def verdict_key(
    x: Column, y: Column, sigma: Column, *, answer: object, low: str, ordinary: str, high: str
) -> None:
    """Hidden: the letters for a p-value of y = bx below 0.05, in between, and above 0.95."""

    def verdict(values: Values) -> str:
        (p,) = values.values()
        return low if p < 0.05 else high if p > 0.95 else ordinary

    right, letters = verdict(lab.p_value_through_origin(x, y, sigma).right), {low, ordinary, high}
    theirs = set(map(verdict, honest_slip(_step("p", x, y, sigma)))) - {right}
    if memory().follow_through and read_letter(answer, sorted(letters)) in theirs:
        note_followed("your p-value")
    else:
        key(answer, right, **dict.fromkeys(letters - {right}, mistakes.P_MISREAD))


# A line's standard error, its interval, and a calibration


def slope_and_error(
    x: Column, y: Column, *, slope: object, error: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The slope of a + bx, and its standard error from the scatter."""
    mark(result.slope_and_error(x, y), within, slope, error, step=_step("slope", x, y))


def slope_interval(
    x: Column,
    y: Column,
    *,
    low: object,
    high: object,
    level: float = 0.95,
    within: Tolerance | None = None,
) -> None:
    """By default each end may be out by a twentieth of its distance from the slope."""
    expected = result.interval(result.slope_and_error(x, y).right, len(x), level)
    bottom, top = map(float, expected.right.values())
    earlier = Earlier(
        _step("slope", x, y),
        "your slope and standard error",
        lambda theirs: result.interval(theirs, len(x), level),
    )
    mark(expected, within or Tolerance(absolute=(top - bottom) / 40), low, high, earlier=earlier)


def calibration(
    x: Column, y: Column, *, reading: float, answer: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The x at which the line gives `reading`."""
    earlier = Earlier(
        _step("slope", x, y),
        "your slope",
        lambda theirs: result.calibration(x, y, reading, theirs[result.SLOPE]),
    )
    mark(result.calibration(x, y, reading), within, answer, earlier=earlier)


def calibration_error(
    x: Column, y: Column, *, reading: float, answer: object, within: Tolerance = ONE_PERCENT
) -> None:
    """The standard error of that x, for one new reading."""
    mark(result.calibration_error(x, y, reading), within, answer)


# Pearson's r, ranks and Spearman's ρ


def pearson_r(x: Column, y: Column, *, answer: object, within: Tolerance = HAND_ROUNDED) -> None:
    earlier = Earlier(
        _step("sums", x, y),
        "your sums",
        lambda sums: correlation.pearson_from_sums(Sums.given(len(x), *sums.values())),
    )
    mark(correlation.pearson(x, y), within, answer, earlier=earlier)


def pearson_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns r. `unseen` and `ready_made` are as for `line_function`."""
    refused = () if ready_made else FITS | CORRELATIONS
    mark_function(function, (x, y), correlation.pearson(x, y), HAND_ROUNDED, unseen, refused)


def ranks(x: Column, y: Column, *, of_x: object, of_y: object) -> None:
    """Two lists. They may count from the smallest or from the largest, if both do the same."""
    lists = read_lists({"the ranks of x": of_x, "the ranks of y": of_y}, len(x))
    values = correlation.by_place(*lists.values())
    expected = min(
        correlation.ranks(x, y, 1),
        correlation.ranks(x, y, -1),
        key=lambda way: (
            len(way.unexplained(values, HAND_ROUNDED)),
            len(way.off(values, HAND_ROUNDED)),
        ),
    )
    try:
        judge(expected, values, HAND_ROUNDED, _step("ranks", x, y))
    except CheckFailed as failure:
        # A dozen labels would bury the advice, so speak of whole lists.
        axes = {label[0] for label in expected.off(values, HAND_ROUNDED)}
        off = {name: given for name, given in lists.items() if name[-1] in axes}
        gave = listed(f"{', '.join(f'{rank:g}' for rank in off[name])} for {name}" for name in off)
        hint, feedback = (text.partition("\n")[2] for text in (failure.hint, failure.feedback))
        raise CheckFailed(
            f"Not right yet: look again at {listed(off)}.\n{hint}",
            *failure.mistakes,
            feedback=f"You gave {gave}, which is not right.\n{feedback}",
        ) from None
    print("✓ Right: both lists of ranks.")


def spearman_rho(x: Column, y: Column, *, answer: object, within: Tolerance = HAND_ROUNDED) -> None:
    """With ties, the shortcut passes too, with or without the textbooks' correction."""
    near = readable({"ρ": answer}).get("ρ", 0)
    expected = correlation.spearman(x, y, near)

    def of_their_ranks(theirs: Values) -> Expected:
        of_x, of_y = ([theirs[f"{axis}{row}"] for row in range(len(x))] for axis in "xy")
        return expected.but(correlation.rho_of_ranks(of_x, of_y, near))

    earlier = Earlier(_step("ranks", x, y), "your ranks", of_their_ranks)
    mark(expected, within, answer, earlier=earlier)


# Checks that work nothing out: they only read an answer, or are told it


def roll_number(value: object) -> None:
    print(f"Your roll number is {require_roll_number(value)}. If that is wrong, correct it now.")


def choice(answer: object, options: str = "ABCD") -> None:
    """Say only that the answer is one of the options."""
    print(f"You chose {read_letter(answer, options)}. {_LATER}")


def entered(**answers: object) -> None:
    """Say only that each answer is a number."""
    try:
        print(f"You entered {written(read_numbers(answers))}. {_LATER}")
    except CheckFailed as failure:
        failure.minor = True
        raise


def key(answer: object, right: str, **wrong: Mistake | None) -> None:
    """Hidden: the right letter, and each other letter with the mistake behind it."""
    letter = read_letter(answer, sorted([right, *wrong]))
    if letter != right:
        opening = f"You chose {letter}, which is not the right choice."
        if mistake := wrong[letter]:
            feedback = f"{opening}\n{mistake.describe()}"
            raise CheckFailed(f"{opening}\n{mistake.explain()}", mistake, feedback=feedback)
        raise CheckFailed(opening)


def value(
    label: str,
    answer: object,
    right: float,
    wrong: Mapping[float, Mistake] | None = None,
    *,
    within: Tolerance = HAND_ROUNDED,
    why: str = "",
    follows: tuple[str, Callable[[float], float]] | None = None,
) -> None:
    """Hidden: any number, with the wrong values that named mistakes give.

    `why` is told to a student whose mistake has no name. `follows` is the label of an earlier
    value, and the function that takes it to this one.
    """
    slips = [(mistake, number) for number, mistake in (wrong or {}).items()]
    # A wide tolerance would take any value near zero for a thousandth of the right one.
    slips += [
        (mistakes.POWER_OF_TEN, given)
        for given in readable({label: answer}).values()
        for power in (-3, -2, -1, 1, 2, 3)
        if math.isclose(given, right * 10.0**power, rel_tol=0.005)
        and not any(within.allows(given, number, abs(right) or 1) for number in wrong or ())
    ]
    expected, earlier = expect({label: right}, why, *slips), None
    if follows:
        name, gives = follows
        earlier = Earlier(
            name, f"your value for {name}", lambda theirs: expected.but(gives(float(theirs[name])))
        )
    judge(expected, {label: answer}, within, label, earlier)
