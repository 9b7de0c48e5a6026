"""Follow-through marks, with the shipped homework run as the grader runs it."""

import numpy as np
import pytest
from scipy import stats

from lsq_widgets.homework import CheckFailed, check, mistakes, own_measurements
from lsq_widgets.homework.findings import Marker
from tests.homework.notebooks import append, lost, marked, self_checks, source

X, Y = [2, 4, 6, 8, 10], [3, 7, 5, 11, 9]
LINE = "b1 = (5*sum_xy - sum_x*sum_y) / (5*sum_x2 - sum_x**2); a1 = sum_y/5 - b1*sum_x/5"
ROUNDED = "; exact = a1, b1; a1, b1 = round(a1, 2), round(b1, 2)"
COPIED = "a4, b4 = a1, b1; height = a4 + b4 * x_mean"
PROBLEM_1 = {"p1_sums", "p1_line", "p1_prediction", "p1_residual"}


def carried_on(sums="", line=LINE, follow_through=True, **others):
    edits = {"p1_sums_answer": sums, "p1_line_answer": line, "p4_answer": COPIED, **others}
    return marked("hw1", edits, follow_through)


@pytest.mark.parametrize(
    "sums",
    [
        "sum_xy = 232",
        "sum_xy = 422",
        "sum_xy = 999",
        "sum_xy = sum_x2 = 200",
        "sum_xy = 30 * 35",
        "sum_x2 = 900",
        "sum_x = 28",
        "sum_y = 36",
        "sum_xy, sum_x2 = 240, 216",
        "sum_y, sum_xy = 25, 162  # 11 was copied as 1",
        "sum_x, sum_y, sum_xy, sum_x2 = 20, 26, 152, 120  # the last row was left out",
    ],
)
@pytest.mark.parametrize("line", [LINE, LINE + ROUNDED])
def test_a_slip_in_the_sums_costs_only_the_sums(sums, line):
    found = carried_on(sums, line)
    assert lost(found) == {"p1_sums"}
    assert found["p1_line"].followed_through
    assert "right given your sums, so it earns its marks" in found["p1_line"].feedback
    assert not found["p2_line"].followed_through and not found["p2_line"].feedback


def test_a_prediction_may_use_the_digits_that_were_not_written_down():
    found = carried_on(
        "sum_x2 = 222", LINE + ROUNDED, p1_prediction_answer="prediction1 = exact[0] + 7 * exact[1]"
    )
    assert lost(found) == {"p1_sums"}


@pytest.mark.parametrize(
    "line",
    [
        "a1 = 11.8",
        "a1 = 3.2",
        "b1 = 0.9; a1 = 7 - 6 * b1",
        "b1 = 1.1; a1 = 0",
        "b1 = 0.08",
        "a1 = 999",
        "a1, b1 = 3, 1",
        "a1 = 0",
    ],
)
def test_a_slip_in_the_line_costs_only_the_line(line):
    found = carried_on(line=line)
    assert lost(found) == {"p1_line"}
    assert "right given your line" in found["p1_prediction"].feedback


def test_a_second_slip_is_named_and_followed_too():
    found = carried_on("sum_xy = 232", LINE + "; a1 = 7 + 6 * b1")
    assert lost(found) == {"p1_sums", "p1_line"}
    assert found["p1_line"].mistakes == (mistakes.INTERCEPT_SIGN,)


def test_the_right_answer_still_passes_after_a_slip_and_another_does_not():
    found = carried_on("sum_xy = 232", "")
    assert lost(found) == {"p1_sums"} and not found["p1_line"].followed_through
    assert "p1_line" in lost(carried_on("sum_xy = 232", "a1, b1 = 3.7, 0.65"))


@pytest.mark.parametrize(
    ("sums", "line"),
    [
        ("sum_x = sum_y = sum_xy = sum_x2 = 1", LINE),
        ("sum_x, sum_y, sum_xy, sum_x2 = 0, 0, 1, 1", LINE),
        ("sum_xy = 210  # which makes the slope 0", LINE),
        ("sum_x = sum_y = sum_xy = sum_x2 = ...", "a1 = b1 = 1"),
        ("", "a1 = b1 = 0"),
        ("", "a1, b1 = 7, 0"),
    ],
)
def test_nothing_follows_from_a_blank_or_a_trivial_value(sums, line):
    found = carried_on(sums, line)
    assert lost(found) >= {"p1_line", "p1_prediction"}
    assert not any(found[part].followed_through for part in PROBLEM_1)


@pytest.mark.parametrize("slope", ["0.53", "160 / 300"])
@pytest.mark.parametrize("written", ["0.53", "160 / 300"])
def test_a_rounded_slip_costs_no_more_than_an_unrounded_one(written, slope):
    later = {
        "p1_prediction_answer": f"prediction1 = round(3.8 + {slope} * 7, 2)",
        "p1_residual_answer": f"residual1 = round(5 - 3.8 - {slope} * 6, 2)",
    }
    assert lost(carried_on(line=f"b1, a1 = {written}, 3.8", **later)) == {"p1_line"}


@pytest.mark.parametrize("line", ["a4 = 999", "a4, b4 = 7, 0", "a4 = b4 = 1", "a4, b4 = -53, 10"])
@pytest.mark.parametrize("height", ["a4 + b4 * 6", "7"])
def test_problem_4_needs_the_students_own_line(line, height):
    assert lost(marked("hw1", {"p4_answer": f"{line}; height = {height}"})) == {"p4"}


def test_a_course_can_turn_it_off_but_problem_4_keeps_its_promise():
    found = carried_on("sum_xy = 232", follow_through=False)
    assert lost(found) == {"p1_sums", "p1_line", "p1_prediction"}


def test_one_students_slip_is_not_followed_for_the_next_or_in_another_problem():
    carried_on("sum_xy = 232")
    with Marker(), pytest.raises(CheckFailed):
        check.line(X, Y, a=3.7, b=0.55)
    found = carried_on("sum_xy = 232", p2_line_answer="a2, b2 = a1, b1")
    assert lost(found) == {"p1_sums", "p2_line"}


def test_personal_numbers_are_followed():
    assert lost(marked("hw1", {"p8_sums_answer": "my_sum_xy += 10"})) == {"p8_sums"}


P = "from scipy import stats; p_value = stats.chi2.sf(chi2, dof)"
REFIT = (
    "fit1 = fit_line(current, voltage, {}); resistance, resistance_error = fit1.b, fit1.stderr[-1]"
)


@pytest.mark.parametrize("roll", ["A1", "A2", "A3", "A4"])
@pytest.mark.parametrize(
    ("edits", "slipped"),
    [
        ({"p2_chi_squared_answer": "chi2 /= dof", "p2_p_value_answer": P}, "p2_chi_squared"),
        ({"p2_chi_squared_answer": "dof = 8", "p2_p_value_answer": P}, "p2_chi_squared"),
        (
            {
                "p1_resistance_answer": REFIT.format("sigma=sigma"),
                "p2_chi_squared_answer": "chi2, dof = fit1.chi_squared, fit1.dof",
                "p2_p_value_answer": P,
            },
            "p1_resistance",
        ),
        (
            {
                "p1_resistance_answer": REFIT.format("through_origin=True"),
                "p2_chi_squared_answer": "chi2 = sum((fit1.residuals / sigma) ** 2)",
                "p2_p_value_answer": P,
            },
            "p1_resistance",
        ),
    ],
)
def test_homework_2_follows_the_fit_to_the_verdict(roll, edits, slipped):
    assert lost(marked("hw2", {"roll_number": f"ROLL_NUMBER = {roll!r}", **edits})) == {slipped}


@pytest.mark.parametrize("roll", ["A1", "A2", "A3", "A4", "A5", "A6"])
@pytest.mark.parametrize(("p", "letter"), [(1, "B"), (0.5, "A"), (0, "C")])
def test_a_p_value_that_earns_nothing_earns_no_verdict(roll, p, letter):
    x, y, sigma, _ = map(np.array, own_measurements(roll, "hw2"))
    _, (chi2,), *_ = np.linalg.lstsq((x / sigma)[:, None], y / sigma)
    true_p = stats.chi2.sf(chi2, 7)
    edits = {
        "roll_number": f"ROLL_NUMBER = {roll!r}",
        "p2_chi_squared_answer": "chi2 = dof = ...",
        "p2_p_value_answer": f"p_value = {p}",
        "p2_verdict_answer": f"verdict = {letter!r}",
    }
    right = "C" if true_p < 0.05 else "B" if true_p > 0.95 else "A"
    assert ("p2_verdict" in lost(marked("hw2", edits))) == (letter != right)


OF_RANKS = "import numpy; rho = round(numpy.corrcoef(hour_ranks, mark_ranks)[0, 1], 2)"


@pytest.mark.parametrize(
    "edits",
    [
        {"p1_sums_answer": "sum_y2 += 10"},
        {"p1_sums_answer": "sum_y2 = sum_y**2"},
        {"p2_ranks_answer": "mark_ranks = [7 - r for r in mark_ranks]", "p2_rho_answer": OF_RANKS},
        {
            "p2_ranks_answer": "hour_ranks = [{1: 2, 2: 1}.get(r, r) for r in hour_ranks]",
            "p2_rho_answer": OF_RANKS,
        },
        {"p3_slope_answer": "slope_error *= 0.6**0.5"},
        {
            "p3_slope_answer": "slope *= 1.2",
            "p4_nitrate_answer": "well_nitrate = 6 + (well_reading - sum(millivolts) / 5) / slope",
        },
        {
            "p3_slope_answer": "slope = 5.17  # for 5.71",
            "p4_nitrate_answer": "well_nitrate = (well_reading - fit.a) / slope",
        },
    ],
)
def test_homework_3_charges_a_slip_once(edits):
    assert lost(marked("hw3", edits)) == {next(iter(edits)).removesuffix("_answer")}


def test_two_lists_of_ranks_that_are_the_same_are_not_followed():
    edits = {"p2_ranks_answer": "hour_ranks = mark_ranks = [2, 1, 3, 4, 6, 5]"}
    assert lost(marked("hw3", edits)) == {"p2_ranks", "p2_rho"}


@pytest.mark.parametrize(
    ("radius", "is_followed"), [(4, True), (30, True), (99, True), (0, False), (1, False)]
)
def test_an_instructors_own_value_can_follow_another(radius, is_followed):
    def area():
        follows = ("the radius", lambda r: np.pi * r**2)
        check.value("the area", np.pi * radius**2, np.pi * 9, follows=follows)

    with Marker() as marker:
        with pytest.raises(CheckFailed):
            check.value("the radius", radius, 3)
        marker.findings()
        if is_followed:
            area()
        else:
            pytest.raises(CheckFailed, area)
        assert marker.findings().followed_through == is_followed


def test_the_self_check_sends_the_student_back_to_the_slip():
    edits = {"p1_sums_answer": "sum_xy = 232", "p1_line_answer": LINE}
    said = self_checks(append(source("hw1"), edits))["p1_line"]
    assert "given your sums, you should get" in said and "= 3.7" in said and "= 0.55" in said
    assert "But there is a mistake in your sums" in said and "✓" not in said
