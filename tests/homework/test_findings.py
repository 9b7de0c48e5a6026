"""What the grader is told of a failed part, and what it can make of a whole class."""

import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lsq_widgets.homework import CheckFailed, check, mistakes, own_points
from lsq_widgets.homework.borrowed import Borrowed, find_borrowed
from lsq_widgets.homework.findings import Marker
from tests.homework.notebooks import HOMEWORKS, marked, released, role
from tests.homework.slips import SLIPS

NEEDS_THE_NOTEBOOK = re.compile(r"(?i)\brun\b|above|again|\byet\b|read the problem|\bSee ")


def test_every_wrong_value_is_given_with_its_reason():
    found = marked("hw1", {"p3_costs_answer": "cost_per_stool, fixed_cost = 250, 1000"})["p3_costs"]
    values, reason = found.feedback.splitlines()
    assert re.search("(?i)250 for .*cost per stool and 1000 for .*fixed cost", values)
    assert "hundreds of rupees" in reason
    assert [mistake.name for mistake in found.mistakes] == [
        "gave rupees instead of hundreds of rupees"
    ]
    found = marked("hw1", {"p3_costs_answer": "cost_per_stool, fixed_cost = 12.5, ..."})["p3_costs"]
    value, why, blank = found.feedback.splitlines()
    assert re.fullmatch("(?i)You gave 12.5 for .*cost per stool, which is not right.", value)
    assert "is the slope" in why and re.fullmatch("(?i)Left blank: .*fixed cost.", blank)
    assert not found.unanswered


def test_two_mistakes_in_one_part_are_both_named():
    found = marked("hw1", {"p1_sums_answer": "sum_xy, sum_x2 = 1050, 900"})["p1_sums"]
    assert set(found.mistakes) == {mistakes.PRODUCT_OF_SUMS, mistakes.SQUARE_OF_SUM}
    assert "1050 for Σxy and 900 for Σx²" in found.feedback


def test_a_blank_hides_neither_text_nor_a_wrong_number_beside_it():
    found = marked("hw1", {"p1_sums_answer": "sum_x, sum_y, sum_xy = ..., '35', 240"})["p1_sums"]
    for words in ("Left blank: Σx.", "Σy is text", "240 for Σxy"):
        assert words in found.feedback


def test_a_misplaced_point_is_named_for_any_value():
    with pytest.raises(CheckFailed) as caught:
        check.value("the cost", 250, 2.5)
    assert caught.value.mistakes == (mistakes.POWER_OF_TEN,)


@pytest.mark.parametrize("name", HOMEWORKS)
def test_feedback_needs_no_notebook(name):
    blanks = {
        role(each)["grade_id"]: each.source
        for each in released(name).cells
        if role(each).get("solution") and each.cell_type == "code"
    }
    del blanks["roll_number"]
    for found in marked(name, blanks).values():
        assert found.unanswered and not NEEDS_THE_NOTEBOOK.search(found.feedback)
    for slip in SLIPS[name]:
        found = marked(name, slip.edits)[slip.test]
        assert slip.mistake in found.feedback and not NEEDS_THE_NOTEBOOK.search(found.feedback)


def test_feedback_shows_nothing_that_a_function_returned_for_unseen_data():
    lines = "def least_squares_line(x, y): return (2.2, 0.6) if len(x) == 5 else (x[0], y[0])"
    feedback = marked("hw1", {"p9_answer": lines})["p9"].feedback
    assert feedback.count("other data") == 1 and not re.search("[0-9]", feedback)


def numbers_of(roll, points_of=None, sums_off=0, line_off=(0, 0)):
    """Problem 8 of Homework 1, done with numpy on the points of any roll number."""
    mine, (x, y, at) = own_points(roll, "hw1"), own_points(points_of or roll, "hw1")
    b, a = np.polyfit(x, y, 1).round(2) + line_off
    sums = {"sum_x": sum(x), "sum_y": sum(y), "sum_xy": np.dot(x, y) + sums_off}
    checks = {
        "sums": lambda: check.sums(mine.x, mine.y, **sums, sum_x2=np.dot(x, x)),
        "line": lambda: check.line(mine.x, mine.y, a=a, b=b),
        "prediction": lambda: check.prediction(mine.x, mine.y, at=mine.at, answer=a + b * at),
        "same for all": lambda: check.line([1, 2, 3], [2, 4, 6], a=sums_off, b=2),
    }
    found = {}
    with Marker() as marker:
        for part, run in checks.items():
            try:
                run()
            except CheckFailed:
                assert points_of or sums_off or any(line_off)
            found[part] = marker.findings().numbers
    return found


@pytest.mark.slow
def test_work_on_a_classmates_numbers_is_found_and_honest_slips_are_not():
    dice, rolls = random.Random(3), [f"24DS{number:03}" for number in range(1, 241)]
    numbers = {roll: numbers_of(roll) for roll in rolls[:120]}
    for roll in rolls[120:]:
        off = dice.randint(-20, 20) / 50, dice.randint(-100, 100) / 50
        numbers[roll] = numbers_of(roll, sums_off=dice.randint(-9, 9), line_off=off)
    assert find_borrowed(numbers) == []

    numbers["copier"] = numbers_of("copier", points_of="24DS200")
    numbers["mistyped"] = numbers_of("mistyped", points_of="not in the class")
    numbers["blank"] = {
        "sums": [(None, *row[1:]) for row in numbers["24DS001"]["sums"]],
        "line": (),
    }
    parts = ("sums", "line", "prediction")
    assert find_borrowed(numbers) == [Borrowed("copier", ("24DS200",), parts)]


GRADED = """
import sys
from lsq_widgets.homework.graded import stand_in
def draw(kind, roll, homework): return [[1, 2], [3, 4], f"{kind} {roll} {homework}"]
stand_in(draw, lambda *a, **k: None)
from lsq_widgets.homework import *
from lsq_widgets.homework import practice, ready_made, trial
assert own_points(" a1", "hw1") == ((1, 2), (3, 4), "points A1 hw1")
assert check.line([1, 2], [1, 2], a=5, b=5) is None
assert not [name for name in sys.modules if "subjects" in name]
question = Question("{n}", numbers={"n": 3}, parts=[standard.line("Fit it.", b="b1")])
assert question.version().text == "3"
"""


def test_the_package_works_without_what_knows_the_answers(tmp_path):
    package = Path(mistakes.__file__).parents[1]
    without = shutil.ignore_patterns("subjects", "check.py", "course", "grading", "widgets")
    shutil.copytree(package, tmp_path / package.name, ignore=without)
    result = subprocess.run([sys.executable, "-c", GRADED], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stderr
