"""The checks that homework cells call.

`part` and `marks` are for the cells that are made from a `Question`. The others are for homework
that is written by hand. Each of those marks a ready-made part, and then prints a line or raises
CheckFailed with a hint. It is given the data and works out the right value, so that its arguments
give nothing away. Only `key`, `verdict_key` and `value` are told the answer: they belong among the
hidden tests. Those can use `check.Mistake` and `check.mistakes` with no import.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from . import mistakes, standard
from .answers import require_roll_number
from .failure import QuestionError, short_lines
from .findings import Marker, grading
from .marking import HAND_ROUNDED, Column, Tolerance, expect
from .mistakes import Mistake
from .parts import Choice, Function, Number
from .question import Question
from .short_errors import running_shell
from .stale_answers import refuse_stale_answers
from .subjects.lab import p_value_through_origin as _right_p_value
from .version import Outcome, Part, Version

Within = Tolerance | None
_NOT_ASKED = object()
_NOTEBOOK = Marker()


def _marker() -> Marker:
    """A notebook is one student's work. In a script, each check stands alone."""
    if grading:
        return grading[-1]
    if hasattr(shell := running_shell(), "kernel"):
        refuse_stale_answers(shell)
        return _NOTEBOOK
    return Marker()


def _say(text: str) -> None:
    for line in short_lines(text):
        print(line)


def _marked(version: Version, part: Part) -> Outcome:
    outcome = version.mark(part)
    if grading and part.right is not None:
        grading[-1].marked.append((part, outcome))
    return outcome


# For the cells that are made from a Question


def part(question: Question, id: str, roll_number: object = None, /, **answers: object) -> None:
    """The self-check of one part. It gives no marks and so raises nothing: `marks` comes next."""
    if not grading:
        version, found = _find(question, id, roll_number, answers)
        outcome = version.mark(found.as_self_check())
        failure = outcome.failure
        _say(f"✗ {failure.hint}\n{failure.detail}" if failure else outcome.message)


def marks(question: Question, id: str, roll_number: object = None, /, **answers: object) -> float:
    """The marks that one part earns. nbgrader takes them from the last line of a test."""
    version, found = _find(question, id, roll_number, answers)
    return float(round(found.marks * _marked(version, found).share, 2))


def _find(question: Question, id: str, roll_number: object, answers: Any) -> tuple[Version, Part]:
    # Earlier answers are among the test cell's variables, unless their cells have failed.
    typed = sys._getframe(2).f_globals | answers
    version = question.version(roll_number, typed=typed, follow_through=_marker().follow_through)
    for found in question.parts:
        if found.id == id:
            return version, found
    raise QuestionError(f"The question has no part called {id}.")


# For homework that is written by hand


def _check(part: Part, *answers: object, **data: Any) -> None:
    """Checks that are given the same data are parts of one problem, so marks follow through."""
    marker = _marker()
    key = repr({name: [*map(float, column)] for name, column in data.items()})
    parts, typed = marker.problems.setdefault(key, ({}, {}))
    parts[part.id] = part
    typed.update(zip(map(part.variables.get, part.labels), answers, strict=True))
    _report(Version([*parts.values()], data, typed, marker.follow_through), part)


def _report(version: Version, part: Part) -> None:
    outcome = _marked(version, part)
    if outcome.failure:
        raise outcome.failure
    if not part.hidden or part.right is None:
        _say(outcome.message)


def _check_alone(part: Part, *answers: object) -> None:
    _marker()  # In a notebook, this refuses an old value.
    _report(Version([part], {}, dict(zip(part.labels, answers, strict=True))), part)


def _check_function(
    part: Function, function: object, unseen: bool, ready_made: bool, *columns: Column
) -> None:
    tries: Any = {"unseen" if unseen else "tries": [tuple(map(list, columns))]}
    _check_alone(part(refused=() if ready_made else part.refused, **tries), function)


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
    within: Within = None,
) -> None:
    four = sum_x, sum_y, sum_xy, sum_x2
    if sum_y2 is _NOT_ASKED:
        _check(standard.sums(within=within), *four, x=x, y=y)
    else:
        _check(standard.five_sums(within=within), *four, sum_y2, x=x, y=y)


def line(x: Column, y: Column, *, a: object, b: object, within: Within = None) -> None:
    _check(standard.line(within=within), a, b, x=x, y=y)


def line_from_sums(*, a: object, b: object, within: Within = None, **totals: float) -> None:
    """The totals are n, sum_x, sum_y, sum_xy and sum_x2."""
    _check_alone(standard.line_from_sums(within=within, numbers=totals), a, b)


def denominator(*, answer: object, **totals: float) -> None:
    """nΣx² − (Σx)², from the totals n, sum_x and sum_x2."""
    _check_alone(standard.denominator(numbers=totals), answer)


def prediction(x: Column, y: Column, *, at: float, answer: object, within: Within = None) -> None:
    _check(standard.prediction(within=within, numbers={"at": at}), answer, x=x, y=y)


def residual(x: Column, y: Column, *, at: float, answer: object, within: Within = None) -> None:
    """The residual of the first point whose x is `at`."""
    _check(standard.residual(within=within, numbers={"point": at}), answer, x=x, y=y)


def through_means(
    x: Column, y: Column, *, a: object, b: object, x_mean: object, y_mean: object, height: object
) -> None:
    """The means, and the height at x̄ of the student's line. A slip in that costs nothing here."""
    _check(standard.through_means, a, b, x_mean, y_mean, height, x=x, y=y)


def line_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns a, b. With `unseen`, nothing about the data or result is shown.

    With `ready_made`, it may call a library's fit.
    """
    _check_function(standard.line_function, function, unseen, ready_made, x, y)


# Weighted fits, χ² and curves


def slope_through_origin(
    x: Column, y: Column, sigma: Column, *, slope: object, error: object, within: Within = None
) -> None:
    """The weighted slope of y = bx, and its standard error."""
    _check(standard.slope_through_origin(within=within), slope, error, x=x, y=y, sigma=sigma)


def chi_squared_through_origin(
    x: Column, y: Column, sigma: Column, *, chi_squared: object, dof: object, within: Within = None
) -> None:
    _check(standard.chi_squared(within=within), chi_squared, dof, x=x, y=y, sigma=sigma)


def p_value_through_origin(x: Column, y: Column, sigma: Column, *, answer: object) -> None:
    _check(standard.p_value, answer, x=x, y=y, sigma=sigma)


def parabola(
    x: Column,
    y: Column,
    sigma: Column | None = None,
    *,
    a: object,
    b: object,
    c: object,
    within: Within = None,
) -> None:
    """y = a + bx + cx²."""
    _check_alone(
        standard.parabola(within=within, numbers={"x": x, "y": y, "sigma": sigma}), a, b, c
    )


def power_law_by_logs(x: Column, y: Column, *, a: object, b: object, within: Within = None) -> None:
    """y = axᵇ, from the unweighted line through (ln x, ln y)."""
    _check_alone(standard.power_law(within=within, numbers={"x": x, "y": y}), a, b)


def chi_squared_function(
    function: object, y: Column, fitted: Column, sigma: Column, *, unseen: bool = False
) -> None:
    """function(y, fitted, sigma) returns χ²."""
    _check_function(standard.chi_squared_function, function, unseen, True, y, fitted, sigma)


def verdict_key(
    x: Column, y: Column, sigma: Column, *, answer: object, low: str, ordinary: str, high: str
) -> None:
    """Hidden: the letters for a p-value of y = bx below 0.05, in between, and above 0.95."""

    def verdict(p_value: Any) -> str:
        return low if p_value < 0.05 else high if p_value > 0.95 else ordinary

    right = verdict(*_right_p_value(x, y, sigma).right.values())
    wrong = dict.fromkeys(sorted({low, ordinary, high}), mistakes.P_MISREAD)
    choice = Choice("verdict", letters=[*wrong], right=right, follows=verdict, mistakes=wrong)
    _check(choice, answer, x=x, y=y, sigma=sigma)


# A line's standard error, its interval, and a calibration


def slope_and_error(
    x: Column, y: Column, *, slope: object, error: object, within: Within = None
) -> None:
    """The slope of a + bx, and its standard error from the scatter."""
    _check(standard.slope_and_error(within=within), slope, error, x=x, y=y)


def slope_interval(
    x: Column, y: Column, *, low: object, high: object, level: float = 0.95, within: Within = None
) -> None:
    """By default each end may be out by a twentieth of its distance from the slope."""
    _check(standard.interval(within=within, numbers={"level": level}), low, high, x=x, y=y)


def calibration(
    x: Column, y: Column, *, reading: float, answer: object, within: Within = None
) -> None:
    """The x at which the line gives `reading`."""
    _check(standard.calibration(within=within, numbers={"reading": reading}), answer, x=x, y=y)


def calibration_error(
    x: Column, y: Column, *, reading: float, answer: object, within: Within = None
) -> None:
    """The standard error of that x, for one new reading."""
    _check(
        standard.calibration_error(within=within, numbers={"reading": reading}), answer, x=x, y=y
    )


# Pearson's r, ranks and Spearman's ρ


def pearson_r(x: Column, y: Column, *, answer: object, within: Within = None) -> None:
    _check(standard.pearson(within=within), answer, x=x, y=y)


def pearson_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns r. `unseen` and `ready_made` are as for `line_function`."""
    _check_function(standard.pearson_function, function, unseen, ready_made, x, y)


def ranks(x: Column, y: Column, *, of_x: object, of_y: object) -> None:
    """Two lists. They may count from the smallest or from the largest, if both do the same."""
    _check(standard.ranks, of_x, of_y, x=x, y=y)


def spearman_rho(x: Column, y: Column, *, answer: object, within: Within = None) -> None:
    """With ties, the shortcut passes too, with or without the textbooks' correction."""
    _check(standard.spearman(within=within), answer, x=x, y=y)


# Checks that work nothing out: they only read an answer, or are told it


def roll_number(value: object) -> None:
    _marker()  # In a notebook, this refuses an old value.
    print(f"Your roll number is {require_roll_number(value)}. If that is wrong, correct it now.")


def choice(answer: object, options: str = "ABCD") -> None:
    """Say only that the answer is one of the options."""
    _check_alone(Choice("choice", letters=options), answer)


def entered(**answers: object) -> None:
    """Say only that each answer is a number."""
    _check_alone(Number({name: name for name in answers}), *answers.values())


def key(answer: object, right: str, **wrong: Mistake | None) -> None:
    """Hidden: the right letter, and each other letter with the mistake behind it."""
    letters = sorted([right, *wrong])
    _check_alone(Choice("choice", letters=letters, right=right, mistakes=wrong), answer)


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
    expected = expect({label: right}, why, *slips)
    part = Number({"value": label}, right=expected, within=within, hidden=True)
    part.variables = {"value": label}
    marker = _marker()
    # Each value keeps the chain of those that lead to it.
    parts, typed = marker.problems.get(follows and follows[0], ({}, {}))
    if follows and parts and label not in parts:
        part.follows = lambda value: expected.but(follows[1](value))
    parts, typed = marker.problems[label] = parts | {label: part}, typed | {label: answer}
    _report(Version([*parts.values()], {}, typed, marker.follow_through), part)
