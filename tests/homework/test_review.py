import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lsq_widgets.homework import Review, review_notebook
from tests.homework.notebooks import append, cell, fill_in, released


def solved(name="hw1"):
    return fill_in(released(name), name)


def review(notebook, metadata=True):
    saved = json.loads(nbformat.writes(notebook))
    if not metadata:
        saved = {
            "cells": [{key: c[key] for key in ("cell_type", "source")} for c in saved["cells"]]
        }
    return review_notebook(saved)


@pytest.mark.parametrize("metadata", [True, False])
@pytest.mark.parametrize(("name", "count"), [("hw1", 9), ("hw2", 6)])
def test_blank_and_solved_homework(name, count, metadata):
    everything = [f"Problem {number}" for number in range(1, count + 1)]
    assert review(released(name), metadata) == Review(None, everything, [])
    assert review(solved(name), metadata) == Review("SAMPLE-001", [], [])


@pytest.mark.parametrize(
    ("grade_id", "text", "unanswered"),
    [
        ("p1_line_answer", "b1 = 0.8\na1 = ...", ["Problem 1"]),
        ("p1_line_answer", "b1 = 0.8\na1 = [2, ..., 1]", ["Problem 1"]),
        ("p1_line_answer", "# nothing", ["Problem 1"]),
        ("p1_line_answer", "a1 = b1 = ...\na1, b1 = 0, 0.8", []),
        ("p1_line_answer", "  %time b1 = 0.8\n  a1 = 2.2", []),
        ("p1_line_answer", "scrap = ...\na1, b1 = 2.2, 0.8", []),
        ("p1_line_answer", "a1: Number = 2.2\nb1 = 0.8", []),
        ("p9_answer", "def least_squares_line(x: List[float], y) -> Pair:\n  return 1, 1", []),
        ("p3_meaning_answer", 'choice3 = ""', ["Problem 3"]),
        ("p9_answer", "def least_squares_line(x, y):\n  a = ...\n  return a, 1", ["Problem 9"]),
        ("p9_answer", "def least_squares_line(x, y):\n  t = ...\n  return 1, 1", []),
        ("p5", "<!-- answer: p5 -->\n\n", ["Problem 5"]),
        ("p5", "YOUR ANSWER HERE\nSquares are smooth.", []),
    ],
)
def test_what_counts_as_unanswered(grade_id, text, unanswered):
    notebook = solved()
    cell(notebook, grade_id).source = text
    assert review(notebook) == Review("SAMPLE-001", unanswered, [])


def test_an_answer_in_a_cell_added_below_counts():
    notebook = released("hw1")
    below = notebook.cells.index(cell(notebook, "p3_costs_answer")) + 1
    notebook.cells.insert(below, new_code_cell("fixed_cost = cost_per_stool = 1"))
    assert "Problem 3" in review(notebook).unanswered
    append(notebook, {"p3_meaning_answer": "choice3 = 'A'"})
    assert "Problem 3" not in review(notebook).unanswered


@pytest.mark.parametrize(
    ("typed", "read"), [('" 24ds 7"', "24DS7"), ("2407", "2407"), ("24DS7", None), ("24-7", None)]
)
def test_the_roll_number(typed, read):
    notebook = solved()
    cell(notebook, "roll_number").source = f"ROLL_NUMBER = {typed}"
    result = review(notebook)
    assert result.roll_number == read
    assert any("quotes" in problem for problem in result.problems) == (read is None)


def test_an_unreadable_cell_and_a_missing_one_are_reported():
    notebook = append(solved(), {"p2_line_answer": "b2 = 5 marks"})
    notebook.cells.remove(cell(notebook, "p4_answer"))
    unreadable, missing = review(notebook).problems
    assert unreadable.startswith("Problem 2: Python cannot read")
    assert missing.startswith("Problem 4: the answer cell is missing")


@pytest.mark.parametrize("metadata", [True, False])
@pytest.mark.parametrize(("part", "number"), [("p1_sums", 1), ("p1_line", 1), ("p2_line", 2)])
def test_a_deleted_answer_cell_leaves_its_own_problem_unanswered(part, number, metadata):
    notebook = solved()
    notebook.cells.remove(cell(notebook, f"{part}_answer"))
    assert review(notebook, metadata) == Review("SAMPLE-001", [f"Problem {number}"], [])


def test_another_homeworks_names_come_from_its_headings_or_grade_ids():
    cells = [
        new_code_cell("# answer: warm_up\nn = ..."),
        new_markdown_cell("## Problem 12: Galileo's ramp"),
        new_code_cell("# answer: ramp\nc = ..."),
    ]
    assert review(new_notebook(cells=cells)).unanswered == ["warm up", "Problem 12"]


@pytest.mark.parametrize("other", [{}, [], {"cells": None}, {"cells": [3, {"source": None}]}])
def test_something_else_is_not_passed_as_finished(other):
    assert "no answer cells" in review_notebook(other).problems[0]


@pytest.mark.parametrize("metadata", [True, False])
@pytest.mark.parametrize(
    ("grade_id", "text", "words"),
    [
        ("p3_meaning_answer", "choice3 = B", "Problem 3: B has no value. A letter that you choose"),
        ("p2_line_answer", "b2 = 5\na2 = 57.5 - 3.5 * slope", "Problem 2: slope has no value"),
    ],
)
def test_a_name_that_nothing_sets_is_reported(grade_id, text, words, metadata):
    notebook = solved()
    cell(notebook, grade_id).source = f"# answer: {grade_id}\n{text}"
    (problem,) = review(notebook, metadata).problems
    assert problem.startswith(words)


@pytest.mark.parametrize("beside", ["setup", "p2_data", "p2_line_answer", "p2_line", "p9"])
def test_an_answer_counts_wherever_the_grader_would_find_it(beside):
    notebook = solved()
    cell(notebook, "p2_line_answer").source = cell(released("hw1"), "p2_line_answer").source
    place = notebook.cells.index(cell(notebook, beside)) + 1
    notebook.cells.insert(place, new_code_cell("b2, a2 = 5, 40"))
    assert review(notebook) == Review("SAMPLE-001", [], [])


@pytest.mark.parametrize("under", ["p5", "p5_rubric"])
def test_a_written_answer_in_a_new_cell_under_its_box_counts(under):
    notebook = solved()
    cell(notebook, "p5").source = cell(released("hw1"), "p5").source
    place = notebook.cells.index(cell(notebook, under)) + 1
    notebook.cells.insert(place, new_markdown_cell("Squares are smooth."))
    result = review(notebook)
    assert (result.unanswered, len(result.problems)) == ([], 1)


def test_a_blank_copy_of_an_answer_does_no_harm():
    notebook = solved()
    place = notebook.cells.index(cell(notebook, "p2_line_answer")) + 1
    notebook.cells.insert(place, new_code_cell(cell(released("hw1"), "p2_line_answer").source))
    assert review(notebook) == Review("SAMPLE-001", [], [])


def test_two_roll_numbers_are_reported():
    notebook = append(solved(), {"p8_sums_answer": "ROLL_NUMBER = 'B2'"})
    (problem,) = review(notebook).problems
    assert "SAMPLE-001 and B2" in problem


def test_nbgraders_stubs_are_unanswered():
    stub = "# YOUR CODE HERE\nraise NotImplementedError()"
    cells = [
        new_code_cell(f"# answer: value\n{stub}"),
        new_code_cell("# answer: function\ndef f(x):\n    raise NotImplementedError()"),
        new_code_cell("# answer: plot\nprint(3)"),
    ]
    assert review(new_notebook(cells=cells)).unanswered == ["value", "function"]
