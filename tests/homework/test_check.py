import re
import statistics
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from lsq_widgets import fit_line, fit_polynomial, pearson
from lsq_widgets.homework import CheckFailed, check, mistakes, own_calibration
from lsq_widgets.homework.subjects.lab import chance_of_more
from lsq_widgets.homework.topics import TOPICS

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
SUMS = {"n": 6, "sum_x": 30, "sum_y": 50, "sum_xy": 200, "sum_x2": 200}


class EqualToEverything:
    def __eq__(self, other):
        return True

    __le__ = __lt__ = __ge__ = __gt__ = __eq__

    def __sub__(self, other):
        return 0


class SlyFloat(EqualToEverything, float):
    pass


class SlyText(EqualToEverything, str):
    pass


def by_hand(value):
    """Two decimals, or two significant figures if that is more."""
    return round(value, 2) if abs(value) >= 0.1 else float(f"{round(value, 9):.2g}")


def failure(function, *arguments, **named):
    with pytest.raises(CheckFailed) as caught:
        function(*arguments, **named)
    return caught.value


@pytest.mark.parametrize(
    "a",
    [40 / 3, Fraction(40, 3), Decimal("13.33"), 13.33, 13.34, np.float32(40 / 3), np.array(40 / 3)],
)
@pytest.mark.parametrize("b", [-1, np.int64(-1), -0.99, -1.01])
def test_any_kind_of_number_within_the_tolerance_passes(a, b, capsys):
    assert check.line_from_sums(**SUMS, a=a, b=b) is None
    assert capsys.readouterr().out.startswith("✓ Right")


@pytest.mark.parametrize("a", [13.3, 13.32, 13.35, 13, -40 / 3])
def test_a_number_outside_the_tolerance_fails(a):
    assert "look again at a." in failure(check.line_from_sums, **SUMS, a=a, b=-1).hint


@pytest.mark.parametrize(
    ("a", "word"),
    [
        ("2,2", "is text"),
        ("2.2", "is text"),
        ((2, 2), "Commas"),
        (np.array([2.2, 2.2]), "one number"),
        (None, "no value"),
        (..., "Still to fill in: a"),
        (float("nan"), "undefined"),
        (Decimal("sNaN"), "undefined"),
        (10**400, "infinite"),
        (True, "True or False"),
        (np.True_, "True or False"),
        (2.2 + 0j, "not a number"),
        (np.float64, "not a number"),
        (EqualToEverything(), "not a number"),
        (SlyFloat(9), "Not right yet"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_number_gets_a_clear_word(a, word):
    error = failure(check.line, X, Y, a=a, b=0.6)
    assert word in error.hint
    assert not error.unanswered


@pytest.mark.parametrize(
    ("a", "b", "mistake"),
    [
        (-1, 1, mistakes.X_Y_SWAPPED),
        (0, 1.2, mistakes.THROUGH_ORIGIN),
        (0.4, 1.2, mistakes.THROUGH_ORIGIN),
        (1.25, 0.75, mistakes.END_POINTS_JOINED),
        (0, 1.33, mistakes.RATIO_OF_SUMS),
        (3.9, 0.03, mistakes.SQUARE_OF_SUM),
        (5.8, 0.6, mistakes.INTERCEPT_SIGN),
        (0.6, 2.2, mistakes.A_B_SWAPPED),
        (17, 1, None),
        (17, 17, None),
        (0, 0, None),
        (0, 0.6, None),
    ],
)
def test_mistakes_on_worked_example_1_are_named(a, b, mistake):
    assert failure(check.line, X, Y, a=a, b=b).mistakes[:1] == ((mistake,) if mistake else ())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.integers(-20, 20), st.integers(-20, 20)), min_size=2, max_size=8).filter(
        lambda points: len({x for x, _ in points}) > 1
    ),
    st.floats(0.02, 5),
)
def test_numpys_line_passes_and_a_hint_holds_no_number(points, off):
    x, y = np.array(points).T
    b, a = np.polyfit(x, y, 1)
    check.line(x, pd.Series(y), a=by_hand(a), b=by_hand(b))
    hint = failure(check.line, x, y, a=a + off, b=b).hint
    assert not re.search(r"[0-9]", hint.split(" See ")[0])


@pytest.mark.parametrize("kind", [np.longdouble, np.float16, Decimal, Fraction])
def test_every_kind_of_real_number_is_read(kind, capsys):
    check.line(X, Y, a=kind("2.2"), b=np.array(kind("0.6")))
    check.line_function(lambda x, y: np.array([kind("2.2"), kind("0.6")]), X, Y)
    assert capsys.readouterr().out.count("✓") == 2


@pytest.mark.parametrize("unit", [1 / 300, 1e-4, 1e-12])
def test_default_tolerances_follow_a_small_answer(unit):
    x, y, sigma = np.array(X), unit * np.array(Y), unit * np.ones(5)
    slope = x @ y / (x @ x)
    for passes, right in [
        (lambda v: check.line(x, y, a=2.2 * unit, b=v), 0.6 * unit),
        (lambda v: check.line(x, y, a=v, b=0.6 * unit), 2.2 * unit),
        (lambda v: check.line_function(lambda *_: (2.2 * unit, v), x, y), 0.6 * unit),
        (lambda v: check.prediction(x, y, at=6, answer=v), 5.8 * unit),
        (lambda v: check.residual(x, y, at=5, answer=v), -0.2 * unit),
        (lambda v: check.value("it", v, 7 * unit), 7 * unit),
        (lambda v: check.sums(x, y, sum_x=15, sum_y=v, sum_xy=66 * unit, sum_x2=55), 20 * unit),
        (lambda v: check.slope_through_origin(x, y, sigma, slope=v, error=unit / 55**0.5), slope),
    ]:
        passes(float(f"{right:.3g}"))
        for wrong in (0, -right, 1.2 * right):
            failure(passes, wrong)


def test_an_answer_of_zero_is_judged_by_the_size_of_the_data():
    check.line([1, 2, 3], [5, 10, 15], a=0.004, b=5)
    check.line([0.1, 0.2, 0.1 + 0.2], [1, 2, 3], a=0, b=10)
    failure(check.line, [1, 2, 3], [0.001, 0.002, 0.003], a=0.004, b=0.001)
    failure(check.line, [1000, 2000, 3000], [1, 2, 1], a=1.33, b=0.001)


def test_a_stated_tolerance_is_taken_as_it_is_and_a_count_is_exact():
    check.value("it", 0, 0.002, within=check.Tolerance(absolute=0.01))
    x, y, sigma = range(1, 202), [0, *range(2, 202)], [1] * 201
    check.chi_squared_through_origin(x, y, sigma, chi_squared=1, dof=200)
    assert failure(check.chi_squared_through_origin, x, y, sigma, chi_squared=1, dof=201).mistakes


def by_another_name(x, y, solve=np.polyfit):
    return solve(x, y, 1)[::-1]


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: fit_line(x, y).params,
        lambda x, y: fit_polynomial(x, y, 1).params,
        lambda x, y: by_another_name(x, y),
        lambda x, y: np.polynomial.Polynomial.fit(x, y, 1).convert().coef,
        lambda x, y: np.linalg.lstsq(np.vander(x, 2, increasing=True), y)[0],
        lambda x, y: stats.linregress(x, y)[1::-1],
        lambda x, y: optimize.curve_fit(lambda x, a, b: a + b * x, x, y)[0],
        lambda x, y: statistics.linear_regression(x, y)[::-1],
    ],
)
def test_a_ready_made_fit_is_not_the_formula(function):
    check.line_function(function, X, Y, ready_made=True)
    for unseen in (False, True):
        assert (
            "asks for the formula"
            in failure(check.line_function, function, X, Y, unseen=unseen).hint
        )
    assert sys.getprofile() is None


def test_a_formula_may_use_numpys_arithmetic():
    def fit_line(x, y):
        b = np.corrcoef(x, y)[0, 1] * np.std(y) / np.std(x)
        return np.mean(y) - b * statistics.mean(x), b

    assert check.line_function(fit_line, X, Y) is None


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: pearson(x, y).r,
        lambda x, y: np.corrcoef(x, y)[0, 1],
        lambda x, y: stats.pearsonr(x, y)[0],
        lambda x, y: pd.Series(x).corr(pd.Series(y)),
        lambda x, y: fit_line(x, y).r_squared ** 0.5,
    ],
)
def test_a_ready_made_correlation_is_not_the_formula(function):
    check.pearson_function(function, X, Y, ready_made=True)
    assert "asks for the formula" in failure(check.pearson_function, function, X, Y).hint


def test_lab_checks_agree_with_numpy_and_scipy(capsys):
    x, y = np.array([1, 2, 3.5, 4, 6, 7]), np.array([2.3, 3.7, 7.6, 7.7, 13.1, 13.2])
    sigma, tight = np.array([0.2, 0.2, 0.5, 0.3, 1, 0.7]), check.Tolerance(relative=1e-9)
    (slope,), (chi2,), *_ = np.linalg.lstsq((x / sigma)[:, None], y / sigma)
    error = 1 / np.linalg.norm(x / sigma)
    check.slope_through_origin(x, y, sigma, slope=slope, error=error, within=tight)
    check.chi_squared_through_origin(x, y, sigma, chi_squared=chi2, dof=5, within=tight)
    check.p_value_through_origin(x, y, sigma, answer=stats.chi2.sf(chi2, 5))
    c, b, a = np.polyfit(x, y, 2, w=1 / sigma)
    check.parabola(x, y, sigma, a=a, b=b, c=c, within=tight)
    c, b, a = np.polyfit(x, y, 2)
    check.parabola(x, y, a=a, b=b, c=c, within=tight)
    b, log_a = np.polyfit(np.log(x), np.log(y), 1)
    check.power_law_by_logs(x, y, a=np.exp(log_a), b=b, within=tight)
    assert capsys.readouterr().out.count("✓") == 6


@pytest.mark.parametrize("dof", [1, 2, 3, 6, 7, 40])
def test_the_chi_squared_tail_is_scipys(dof):
    for chi2 in (0, 0.01, 1, 7, 33, 400):
        assert chance_of_more(chi2, dof) == pytest.approx(stats.chi2.sf(chi2, dof), rel=1e-10)


@pytest.mark.parametrize("answer", ["B", "b", " (b) ", "B.", np.str_("B")])
def test_a_letter_may_be_typed_in_any_usual_way(answer, capsys):
    check.choice(answer)
    check.key(answer, "B", A=None)
    assert capsys.readouterr().out == "You chose B. It is marked after you hand in.\n"


@pytest.mark.parametrize("answer", ["AB", "E", "A or B", 2, ["B"], SlyText("E"), True], ids=repr)
def test_anything_but_one_option_is_refused(answer):
    assert "just one letter" in failure(check.key, answer, "B", A=None).hint


def test_a_function_may_return_an_array_and_change_its_arguments(capsys):
    def fit(x, y):
        line = np.polyfit(x, y, 1)[::-1]
        x.clear()
        return line

    x = list(X)
    check.line_function(fit, x, Y, ready_made=True)
    assert x == X and "✓" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("function", "word"),
    [
        (lambda x, y: None, "return a, b"),
        (lambda x, y: 0.6, "in this order: a and b"),
        (lambda x, y: (2.2, ...), "Still to fill in: b"),
        (lambda x, y: 3 * ..., "not finished"),
        (lambda x, y: 1 / 0, "ZeroDivisionError"),
        (lambda x: x, "TypeError"),
        (lambda x, y: sys.exit(), "SystemExit"),
        (lambda x, y: (EqualToEverything(), 0.6), "not a number"),
        ((2.2, 0.6), "A function is needed"),
    ],
)
def test_a_broken_function_gets_a_clear_word(function, word):
    assert word in failure(check.line_function, function, X, Y).hint


def test_unseen_data_stay_unseen(capsys):
    def tell(x, y):
        print(x)
        print(y, file=sys.stderr)
        raise type(f"Saw{x[0]}", (Exception,), {})(x)

    error = failure(check.line_function, tell, [917, 2], [3, 4], unseen=True)
    assert "917" not in "".join(error._render_traceback_())
    assert capsys.readouterr() == ("", "")


def test_a_value_that_two_mistakes_give_is_not_named_for_the_wrong_one():
    # Here Σxy/Σx² is 1, and so is the slope with its sign lost.
    assert failure(check.line_from_sums, **SUMS, a=3.33, b=1).mistakes == ()
    assert failure(check.line, X, Y, a=5.8, b=-0.6).mistakes == (mistakes.SLOPE_SIGN,)


@pytest.mark.parametrize(
    ("bottom", "mistake"),
    [
        (lambda of_x, of_y: of_x * of_y**0.5, mistakes.ROOT_WITHOUT_BRACKETS),
        (lambda of_x, of_y: of_x**0.5 * of_y, mistakes.ROOT_WITHOUT_BRACKETS),
        (lambda of_x, of_y: (of_x * 4 * 20**2) ** 0.5, mistakes.SQUARE_OF_Y_SUM),
        (lambda of_x, of_y: of_x * of_y / 5.4, None),
    ],
)
def test_slips_in_r_that_lie_close_together_are_told_apart(bottom, mistake):
    error = failure(check.pearson_function, lambda x, y: 30 / bottom(50, 30), X, Y)
    assert error.mistakes == ((mistake,) if mistake else ())


def test_a_number_with_its_error_is_told_which_half_is_wanted():
    x, y, reading = own_calibration("A1", "hw3")
    both = fit_line(x, y).solve_for_x(reading)
    for function, half in [
        (check.calibration_error, "std_dev"),
        (check.calibration, "nominal_value"),
    ]:
        assert f"Add .{half} to it" in failure(function, x, y, reading=reading, answer=both).hint


def test_a_result_may_be_rounded_to_its_error_but_no_further():
    # SciPy gives 0.6 ± 0.2828, and 6.857 ± 2.762.
    check.slope_and_error(X, Y, slope=0.6, error=0.28)
    check.slope_and_error(
        X, [10 * v + u**2 / 7 for u, v in zip(X, Y, strict=True)], slope=6.9, error=2.8
    )
    for error in (0.3, 0.29, 0.2785):
        failure(check.slope_and_error, X, Y, slope=0.6, error=error)
    failure(check.slope_and_error, X, Y, slope=0.6, error=0.28, within=check.Tolerance(1e-6))


def test_a_misspelt_or_missing_argument_is_refused():
    with pytest.raises(TypeError, match="levl"):
        check.slope_interval(X, Y, low=0, high=1, levl=0.9)
    with pytest.raises(TypeError, match="needs the answer b"):
        check.line(X, Y, a=2.2, slope=0.6)


def test_set_up_and_checks_load_no_heavy_library():
    code = """
import sys
from lsq_widgets.homework import check, explain_errors, own_measurements, own_points
explain_errors(), own_points("A1", "hw1"), own_measurements("A1", "hw2")
check.line([1, 2], [1, 2], a=0, b=1)
assert not {"numpy", "scipy", "matplotlib", "IPython", "nbgrader"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True)
    assert result.returncode == 0, result.stderr


def test_each_mistake_names_a_topic_that_a_course_can_place():
    named = {each.topic for each in vars(mistakes).values() if isinstance(each, check.Mistake)}
    assert named - {""} == TOPICS
