"""The checks that homework cells call.

`part` and `marks` are for the cells that are made from a `Question`. The others are for homework
that is written by hand. Each of those marks a ready-made part, and then prints a line or raises
CheckFailed with a hint. It is given the data and works out the right value, so that its arguments
give nothing away. Only `key`, `verdict_key` and `value` are told the answer: they belong among the
hidden tests. Those can use `check.Mistake` and `check.mistakes` with no import.
"""

import sys
from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

from . import mistakes, standard
from .answers import listed, require_roll_number
from .failure import QuestionError
from .findings import Marker, grading
from .marking import HAND_ROUNDED, Column, Tolerance, expect
from .mistakes import Mistake
from .parts import Choice, Function, Number
from .question import Question
from .short_errors import running_shell
from .stale_answers import refuse_stale_answers
from .version import Part, Version

_NOTEBOOK = Marker()


def _marker() -> Marker:
    """A notebook is one student's work. In a script, each check stands alone."""
    if grading:
        return grading[-1]
    if hasattr(shell := running_shell(), "kernel"):
        refuse_stale_answers(shell)
        return _NOTEBOOK
    return Marker()


# For the cells that are made from a Question


def part(question: Question, id: str, roll_number: object = None, /, **answers: object) -> None:
    """The self-check of one part. It gives no marks and so raises nothing: `marks` comes next."""
    if not grading:
        version, found = _find(question, id, roll_number, answers)
        outcome = version.mark(found.as_self_check())
        failure = outcome.failure
        print(f"✗ {failure.hint}\n{failure.detail}".strip() if failure else outcome.message)


def marks(question: Question, id: str, roll_number: object = None, /, **answers: object) -> float:
    """The marks that one part earns. nbgrader takes them from the last line of a test."""
    version, found = _find(question, id, roll_number, answers)
    outcome = version.mark(found)
    if grading:
        grading[-1].marked.append((found, outcome))
    # Full marks are never rounded, as nbgrader refuses more than a test's points.
    return float(found.marks if outcome.share == 1 else round(found.marks * outcome.share, 2))


def _find(question: Question, id: str, roll_number: object, answers: Any) -> tuple[Version, Part]:
    # Earlier answers are among the test cell's variables, unless their cells have failed.
    typed = sys._getframe(2).f_globals | answers
    version = question.version(roll_number, typed=typed, follow_through=_marker().follow_through)
    for found in question.parts:
        if found.id == id:
            return version, found
    raise QuestionError(f"The question has no part called {id}.")


# For homework that is written by hand


def _check(part: Part, answers: dict, problem: str = "", follows: str | None = None) -> None:
    """The checks of one `problem` follow through, unless this one `follows` another problem."""
    marker = _marker()
    parts, typed = marker.problems.get(follows or problem, ([], {}))
    version = Version([*parts, part], {}, typed | answers, marker.follow_through)
    # Only a part that later hints can speak of leads to others.
    if getattr(part, "called", ""):
        marker.problems[problem] = version.parts, version.typed
    outcome = version.mark(part)
    is_marked = part.right is not None
    if grading and is_marked:
        marker.marked.append((part, outcome))
    if outcome.failure:
        raise outcome.failure
    if outcome.message and not (part.hidden and is_marked):
        print(outcome.message)


def _problem(*data: Any) -> str:
    """Checks that are given the same columns are parts of one problem."""
    return repr([[*map(float, each)] for each in data if hasattr(each, "__len__")])


def _check_of(part: Number, **renamed: str) -> Callable[..., None]:
    """The check of a ready-made part. It takes the data as the part's `right` does, and then each
    answer by its name, or a lone one as `answer`. `renamed` has the check's own names for those.
    """
    renamed["answer"] = part.id

    def check(*data: Any, within: Tolerance | None = None, **keywords: Any) -> None:
        given = {renamed.get(name, name): value for name, value in keywords.items()}
        if missing := part.labels.keys() - given.keys():
            raise TypeError(f"This check needs the answer {listed(sorted(missing))}.")
        answers = {name: given.pop(name) for name in part.labels}
        numbers = signature(part.right).bind(*data, **given).arguments
        _check(part(within=within, numbers=numbers), answers, _problem(*numbers.values()))

    return check


def _function_check_of(part: Function) -> Callable[..., None]:
    """With `unseen`, nothing about the data or the result is shown. With `ready_made`, the
    student's function may call a library's fit.
    """

    def check(
        function: object,
        *data: Column,
        unseen: bool = False,
        ready_made: bool = False,
        **named: Any,
    ) -> None:
        columns = signature(part.right).bind(*data, **named).args
        tries: Any = {"unseen" if unseen else "tries": [tuple(map(list, columns))]}
        _check(part(refused=() if ready_made else part.refused, **tries), {"function": function})

    return check


# docs/questions.md lists each one's arguments. The straight line, as it is worked by hand:
line = _check_of(standard.line)
line_from_sums = _check_of(standard.line_from_sums)
denominator = _check_of(standard.denominator)
prediction = _check_of(standard.prediction)
residual = _check_of(standard.residual, at="point")
through_means = _check_of(standard.through_means, a="copied_a", b="copied_b")
line_function = _function_check_of(standard.line_function)

# Weighted fits, χ² and curves
slope_through_origin = _check_of(standard.slope_through_origin)
chi_squared_through_origin = _check_of(standard.chi_squared, chi_squared="chi2")
p_value_through_origin = _check_of(standard.p_value)
parabola = _check_of(standard.parabola)
power_law_by_logs = _check_of(standard.power_law)
chi_squared_function = _function_check_of(standard.chi_squared_function)

# A line's standard error, its interval, and a calibration
slope_and_error = _check_of(standard.slope_and_error)
slope_interval = _check_of(standard.interval)
calibration = _check_of(standard.calibration)
calibration_error = _check_of(standard.calibration_error)

# Pearson's r, ranks and Spearman's ρ
pearson_r = _check_of(standard.pearson)
ranks = _check_of(standard.ranks, of_x="x_ranks", of_y="y_ranks")
spearman_rho = _check_of(standard.spearman)
pearson_function = _function_check_of(standard.pearson_function)


def sums(*data: Column, **keywords: object) -> None:
    """The four sums of a line, or five with `sum_y2`."""
    _check_of(standard.five_sums if "sum_y2" in keywords else standard.sums)(*data, **keywords)


def verdict_key(
    x: Column, y: Column, sigma: Column, *, answer: object, low: str, ordinary: str, high: str
) -> None:
    """Hidden: the letters for a p-value of y = bx below 0.05, in between, and above 0.95."""

    def verdict(p_value: float) -> str:
        return low if p_value < 0.05 else high if p_value > 0.95 else ordinary

    right = verdict(*standard.p_value.right(x, y, sigma).right.values())
    wrong = dict.fromkeys(sorted({low, ordinary, high}), mistakes.P_MISREAD)
    choice = Choice("choice", letters=[*wrong], right=right, follows=verdict, mistakes=wrong)
    _check(choice, {"choice": answer}, _problem(x, y, sigma))


# Checks that work nothing out: they only read an answer, or are told it


def roll_number(value: object) -> None:
    _marker()  # In a notebook, this refuses an old value.
    print(f"Your roll number is {require_roll_number(value)}. If that is wrong, correct it now.")


def choice(answer: object, options: str = "ABCD") -> None:
    """Say only that the answer is one of the options."""
    _check(Choice("choice", letters=options), {"choice": answer})


def entered(**answers: object) -> None:
    """Say only that each answer is a number."""
    _check(Number(list(answers)), answers)


def key(answer: object, right: str, **wrong: Mistake | None) -> None:
    """Hidden: the right letter, and each other letter with the mistake behind it."""
    letters = sorted([right, *wrong])
    _check(Choice("choice", letters=letters, right=right, mistakes=wrong), {"choice": answer})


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
    part = Number(
        {"value": label},
        variables={"value": label},
        right=expected,
        follows=follows and (lambda value: expected.but(follows[1](value))),
        within=within,
        hidden=True,
        called=f"your value for {label}",
    )
    _check(part, {label: answer}, label, follows and follows[0])
