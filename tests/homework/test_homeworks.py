"""The homework notebooks' cells, run in this process."""

import re

import pytest

from tests.homework.notebooks import (
    HOMEWORKS,
    append,
    automatic_points,
    cell,
    released,
    role,
    run,
    self_checks,
    source,
)
from tests.homework.slips import SLIPS


@pytest.mark.parametrize("name", HOMEWORKS)
def test_the_solution_is_right_for_any_roll_number(name):
    for number in range(10):
        edits = {"roll_number": f"ROLL_NUMBER = 'BDS {number}'"}
        assert run(append(source(name), edits)) == {}


@pytest.mark.parametrize("name", HOMEWORKS)
@pytest.mark.parametrize("roll_number", ["...", "24DS007"])
def test_a_blank_homework_gets_kind_words_and_no_other_error(name, roll_number):
    said = self_checks(append(released(name), {"roll_number": f"ROLL_NUMBER = {roll_number!r}"}))
    assert said.keys() == automatic_points(source(name)).keys()
    assert all(re.search("fill in|roll number|yet|still", words, re.I) for words in said.values())


@pytest.mark.parametrize(
    ("name", "slip"), [(name, slip) for name, slips in SLIPS.items() for slip in slips]
)
def test_a_mistake_is_named_and_costs_only_its_problem(name, slip):
    errors = run(append(source(name), slip.edits))
    assert errors[slip.test].mistakes[0].name == slip.mistake
    assert {grade_id.split("_")[0] for grade_id in errors} == {slip.problem}


@pytest.mark.parametrize("name", HOMEWORKS)
def test_a_blank_answer_inherits_nothing_and_costs_only_its_problem(name):
    blank = released(name)
    for test in automatic_points(blank):
        notebook, answer = source(name), f"{test}_answer"
        cell(notebook, answer).source = cell(blank, answer).source
        errors = run(notebook)
        assert errors[test].unanswered
        assert {grade_id.split("_")[0] for grade_id in errors} == {test.split("_")[0]}


def test_a_wrong_line_carried_into_problem_4_costs_nothing_there():
    edits = {"p1_line_answer": "a1 = 11.8", "p4_answer": "a4 = a1; height = a4 + b4 * x_mean"}
    assert "p4" not in run(append(source("hw1"), edits))
    assert "Your method is right" in self_checks(append(source("hw1"), edits))["p4"]
    assert "p4" in run(append(source("hw1"), {"p4_answer": "height = 4.8"}))


@pytest.mark.parametrize(
    ("name", "test", "lines"),
    [
        ("hw1", "p9", "def least_squares_line(x, y): return 2.2, 0.6"),
        ("hw2", "p5", "def chi_squared(y, fitted, sigma): return 13.49"),
        ("hw1", "p6_meaning", "choice6 = 'B'"),
        ("hw1", "p3_costs", "fixed_cost = cost_per_stool = 2.5"),
    ],
)
def test_hidden_tests_catch_what_the_visible_check_lets_through(name, test, lines):
    edits = {f"{test}_answer": lines}
    assert "✗" not in self_checks(append(released(name), edits))[test]
    assert test in run(append(source(name), edits))


@pytest.mark.parametrize("name", HOMEWORKS)
def test_every_answer_cell_keeps_its_marker_after_release(name):
    answers = [each for each in released(name).cells if role(each).get("solution")]
    assert role(answers[0])["grade_id"] == "roll_number"
    for each in answers:
        marker = "# answer: {}\n" if each.cell_type == "code" else "<!-- answer: {} -->\n"
        assert each.source.startswith(marker.format(role(each)["grade_id"]))


@pytest.mark.parametrize("name", HOMEWORKS)
def test_the_marks_that_students_read_are_the_marks_given(name):
    notebook = source(name)
    text = "\n".join(each.source for each in notebook.cells)
    graded = [each for each in notebook.cells if role(each).get("grade")]
    given = {}
    for each in graded:
        problem = re.match(r"p(\d+)", each.id)[1]
        given[problem] = given.get(problem, 0) + role(each)["points"]
    stated = re.findall(r"## Problem (\d+):.*?(\d+) marks\)", text)
    assert {problem: int(marks) for problem, marks in stated} == given
    total = sum(role(each)["points"] for each in graded if not each.metadata.lsq.get("bonus"))
    assert f"You can earn **{total} marks**" in text


@pytest.mark.parametrize("name", HOMEWORKS)
def test_no_step_needs_a_keyboard_a_menu_one_route_or_a_section_number(name):
    text = "\n".join(each.source for each in released(name).cells)
    assert not re.search(r"Shift\+|Binder|(?i:nbgrader)|JupyterHub|Kernel >|Run >", text)
    assert not re.search(r"section \d", "\n".join(each.source for each in source(name).cells))
