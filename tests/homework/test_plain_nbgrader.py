"""Each homework through nbgrader's own commands, with real kernels."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.homework.notebooks import (
    ASSIGNMENTS,
    append,
    automatic_points,
    cell,
    fill_in,
    role,
    source,
)
from tests.homework.slips import LISTED, SLIPS

pytestmark = pytest.mark.slow
NAMES = ["hw1", "hw2", "hw3"]
# A sample, as each costs a kernel. test_homeworks.py runs them all.
MISTAKES = {"hw1": LISTED[::4], "hw2": SLIPS["hw2"][3:4], "hw3": SLIPS["hw3"][:1]}
WARNS = """
def least_squares_line(x, y, fit=least_squares_line):
    import sys, warnings
    warnings.warn("divide by zero", RuntimeWarning)
    print("working", file=sys.stderr)
    return fit(x, y)
"""
STUMBLES = {
    "p1_line_answer": "b1 = ...\na1 = 7 - b1 * 6",
    "p2_line_answer": "b2 = 5 marks",
    "p3_meaning_answer": "choice3 = B",
    "p9_answer": "def least_squares_line(x, y):\n    return sum(x * y), 1",
}


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    result = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def read(course, *folders):
    return nbformat.read(course.joinpath(*folders, f"{folders[-1]}.ipynb"), 4)


def said(notebook, grade_id):
    outputs = cell(notebook, grade_id).outputs
    text = " ".join(out.get("text") or " ".join(out.get("traceback", [])) for out in outputs)
    return " ".join(text.split())


def submissions(course, name):
    def solved(edits):
        return append(fill_in(read(course, "release", name), name), edits)

    yield "solution", solved({})
    yield "blank", read(course, "release", name)
    for number, slip in enumerate(MISTAKES[name]):
        yield f"slip{number}", solved(slip.edits)
    if name == "hw1":
        yield "warns", solved({"p9_answer": WARNS})
        yield "stumbles", solved(STUMBLES)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("assignments")
    shutil.copy(ASSIGNMENTS / "nbgrader_config.py", course)
    for name in NAMES:
        shutil.copytree(ASSIGNMENTS / "source" / name, course / "source" / name)
        nbgrader(course, "generate_assignment", name)
        for student, notebook in submissions(course, name):
            folder = course / "submitted" / student / name
            folder.mkdir(parents=True)
            nbformat.write(notebook, folder / f"{name}.ipynb")
        nbgrader(course, "autograde", name)
    return course


def scores(course, name, student):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "least-squares") as book:
        grades = book.find_submission_notebook(name, name, student).grades
        return {grade.name: grade.auto_score for grade in grades if grade.auto_score is not None}


@pytest.mark.parametrize(("name", "total"), [("hw1", 26), ("hw2", 21), ("hw3", 21)])
def test_the_solution_gets_every_automatic_point(course, name, total):
    assert scores(course, name, "solution") == automatic_points(source(name))
    assert sum(scores(course, name, "solution").values()) == total


@pytest.mark.parametrize("name", NAMES)
def test_the_blank_notebook_gets_none(course, name):
    graded = [each.id for each in source(name).cells if role(each).get("grade")]
    assert scores(course, name, "blank") == dict.fromkeys(graded, 0)


@pytest.mark.parametrize("name", NAMES)
def test_each_listed_mistake_loses_just_its_problems_points(course, name):
    full = automatic_points(source(name))
    for number, slip in enumerate(MISTAKES[name]):
        given = scores(course, name, f"slip{number}")
        lost = {test for test in full if given[test] != full[test]}
        assert slip.test in lost
        assert {test.split("_")[0] for test in lost} == {slip.problem}
        assert slip.mistake in said(read(course, "autograded", f"slip{number}", name), slip.test)


def test_work_that_follows_from_a_slip_earns_its_marks(course):
    assert scores(course, "hw3", "slip0") == automatic_points(source("hw3")) | {"p1_sums": 0}
    assert "Your method is right" in said(read(course, "autograded", "slip0", "hw3"), "p1_r")


def test_each_number_has_its_own_marks(course):
    assert scores(course, "hw2", "slip0") == automatic_points(source("hw2")) | {
        "p1_resistance": 1.5
    }


def test_a_right_answer_that_warns_keeps_its_marks(course):
    assert scores(course, "hw1", "warns") == automatic_points(source("hw1"))


@pytest.mark.parametrize("student", ["blank", "stumbles"])
def test_no_error_is_a_wall_of_traceback(course, student):
    cells = read(course, "autograded", student, "hw1").cells
    errors = [out for each in cells for out in each.get("outputs", []) if "traceback" in out]
    assert errors
    for error in errors:
        text = "\n".join(error.traceback)
        assert len(text.splitlines()) <= 6 and "Traceback" not in text and ".py" not in text


def test_a_stumble_shows_its_line_and_what_to_try(course):
    notebook = read(course, "autograded", "stumbles", "hw1")
    for grade_id, line, advice in [
        ("p1_line_answer", "a1 = 7 - b1 * 6", "still ..."),
        ("p2_line_answer", "b2 = 5 marks", "a unit after a number"),
        ("p3_meaning_answer", "choice3 = B", "needs quotes"),
        ("p9", "return sum(x * y), 1", "not on a whole list"),
    ]:
        text = said(notebook, grade_id)
        assert line in text and advice in text
    assert scores(course, "hw1", "stumbles")["p2_line"] == 0


@pytest.mark.parametrize("name", NAMES)
def test_the_released_file_holds_nothing_private(course, name):
    text = (course / "release" / name / f"{name}.ipynb").read_text(encoding="utf-8")
    for word in ("BEGIN", "Rubric", "check.marks", "right=", "unseen", "Mistake", "SAMPLE", "✓"):
        assert word not in text
    public = "\n".join(each.source for each in read(course, "release", name).cells).splitlines()
    private, inside = [], False
    for line in "\n".join(each.source for each in source(name).cells).splitlines():
        inside = (inside or " BEGIN " in line) and " END " not in line
        private += [line] if inside and len(line) > 12 else []
    # A function's solution repeats the lines that students start from.
    assert private and all(line.startswith((" ", "def ")) for line in set(private) & set(public))


def test_the_rubric_is_there_for_marking_but_not_in_feedback(course):
    assert "Rubric" in cell(read(course, "autograded", "slip0", "hw1"), "p5_rubric").source
    nbgrader(course, "generate_feedback", "hw1", "--student", "slip0")
    page = (course / "feedback/slip0/hw1/hw1.html").read_text(encoding="utf-8")
    assert "swapped x and y" in page
    assert "Rubric" not in page and "HIDDEN" not in page and "unseen" not in page
