"""Homework 3 for a class of 200, against numpy and SciPy."""

import hashlib
from functools import cache

import numpy as np
import pytest
from scipy import stats

from lsq_widgets.homework import CheckFailed, check, own_calibration, own_scores
from lsq_widgets.homework.findings import Marker
from tests.homework.notebooks import automatic_points, released, role, source
from tests.homework.slips import SLIPS

CLASS = [f"24DS{number:03}" for number in range(1, 201)]
compiled = cache(lambda text: compile(text, "cell", "exec"))


def code_of(notebook):
    return {
        role(each)["grade_id"]: each.source
        for each in notebook.cells
        if each.cell_type == "code" and role(each)["grade_id"] not in ("roll_number", "hand_in")
    }


def findings(test, names):
    with Marker() as marker:
        exec(compiled(test), names)
        return marker.findings()


def test_the_numbers_are_frozen():
    """If this fails, handed-in homework would be marked wrongly: mend the code, not the test."""
    assert own_scores("SAMPLE-001", "hw3") == ((1, 5, 2, 4, 8, 3), (16, 12, 19, 19, 10, 15))
    assert own_calibration("SAMPLE-001", "hw3") == (
        (2, 4, 6, 8, 10),
        (19.4, 28.7, 41.5, 55.7, 63.0),
        54.6,
    )
    drawn = [(*own_scores(roll, "hw3"), *own_calibration(roll, "hw3")) for roll in CLASS]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "421c55430a0b7556"
    assert len({each[:2] for each in drawn}) == len({each[2:] for each in drawn}) == 200


@pytest.mark.slow
def test_the_solution_earns_all_a_blank_nothing_and_each_mistake_is_named():
    solved, blank = code_of(source("hw3")), code_of(released("hw3"))
    tests = automatic_points(source("hw3"))
    assert sum(tests.values()) == 21
    named = dict.fromkeys(SLIPS["hw3"], 0)
    for roll in CLASS[:50]:
        names = {"ROLL_NUMBER": roll}
        for grade_id, text in solved.items():
            assert findings(text, names).share == (grade_id in tests), roll
        for slip in SLIPS["hw3"]:
            slipped = dict(names)
            exec(compiled(slip.lines), slipped)
            found = findings(solved[slip.test], slipped)
            # Where two mistakes give the same rounded value, neither is named.
            assert {mistake.name for mistake in found.mistakes} <= {slip.mistake}, roll
            assert found.share < 1
            named[slip] += len(found.mistakes)

        names = {"ROLL_NUMBER": roll}
        for grade_id, text in blank.items():
            if grade_id in tests:
                assert findings(solved[grade_id], names).unanswered
            else:
                exec(compiled(text), names)
    assert min(named.values()) >= 40, named


@pytest.mark.slow
def test_scipys_correlations_pass_as_a_student_would_round_them():
    rhos = set()
    for roll in CLASS:
        x, y = own_scores(roll, "hw3")
        assert len(set(x)) == 6 and len(set(y)) == 5 and max(y) <= 20
        check.pearson_r(x, y, answer=round(stats.pearsonr(x, y).statistic, 2))
        u, v = stats.rankdata(x), stats.rankdata(y)
        check.ranks(x, y, of_x=u, of_y=v)
        check.ranks(x, y, of_x=list(7 - u), of_y=tuple(7 - v))
        squares, exact = sum((u - v) ** 2), np.corrcoef(u, v)[0, 1]
        for rho in (exact, 1 - squares / 35, 1 - (squares + 0.5) / 35):
            check.spearman_rho(x, y, answer=round(rho, 2))
        rhos.add(round(exact, 2))
    assert len(rhos) >= 10


@pytest.mark.slow
def test_scipys_results_pass_to_three_figures():
    for roll in CLASS:
        x, y, reading = own_calibration(roll, "hw3")
        fit = stats.linregress(x, y)
        b, error, unknown = (
            float(f"{value:.3g}")
            for value in (fit.slope, fit.stderr, (reading - fit.intercept) / fit.slope)
        )
        assert 2 < unknown < 10
        check.slope_and_error(x, y, slope=b, error=error)
        low, high = (float(f"{end:.3g}") for end in (b - 3.182 * error, b + 3.182 * error))
        check.slope_interval(x, y, low=low, high=high)
        check.calibration(x, y, reading=reading, answer=unknown)


def test_the_checks_give_the_published_figures():
    x, y, tight = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5], check.Tolerance(absolute=1e-6)
    check.pearson_r(x, y, answer=0.774597, within=tight)
    for rho in (0.737865, 0.75, 0.7):
        check.spearman_rho(x, y, answer=rho, within=tight)
    with pytest.raises(CheckFailed):
        check.spearman_rho(x, y, answer=0.72)
    check.slope_and_error(x, y, slope=0.6, error=0.282843, within=tight)
    check.slope_interval(x, y, low=-0.300132, high=1.500132, within=tight)
    x, y = [0, 2, 4, 6, 8, 10], [2.1, 5, 9, 12.6, 17.3, 21]
    check.calibration(x, y, reading=13.5, answer=6.209877, within=tight)
    check.calibration_error(x, y, reading=13.5, answer=0.273368, within=tight)


@pytest.mark.parametrize(
    ("of_y", "words"),
    [
        (..., "Still to fill in: the ranks of y"),
        ([1, 2], "3 numbers are needed"),
        ("1 2 3", "square brackets"),
        ([1, "2", 3], "place 2 in the ranks of y is text"),
        ([1, 2, 3], "put the ranks in order"),
        ([3, 2, 1], "look again at the ranks of y."),
    ],
)
def test_a_wrong_list_of_ranks_gets_a_clear_word(of_y, words):
    with pytest.raises(CheckFailed, match=words):
        check.ranks([4, 5, 6], [20, 10, 30], of_x=[1, 2, 3], of_y=of_y)
