"""The example in docs/writing-tests.md, added to a course with nothing but its notebook."""

import csv
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.homework import review_notebook
from tests.course.scratch import lsq, put, write_notebook
from tests.homework.notebooks import ASSIGNMENTS, cell

EXAMPLE_CELL = re.compile(
    r"^\*\*([\w -]+)\*\*, ID `(\w+)`(?:, (\d+) points)?(?:, tag `([\w-]+)`)?"
    r".*?```(python|markdown)\n(.*?)\n```",
    re.DOTALL | re.MULTILINE,
)
# What nbgrader's Create Assignment panel stores for each type.
TYPES = {
    "Read-only": {"grade": False, "solution": False, "locked": True},
    "Autograded answer": {"grade": False, "solution": True, "locked": False},
    "Autograded tests": {"grade": True, "solution": False, "locked": True},
    "Manually graded answer": {"grade": True, "solution": True, "locked": False},
}


def example_cells():
    page = (ASSIGNMENTS.parent / "docs/writing-tests.md").read_text(encoding="utf-8")
    for kind, grade_id, points, tag, language, text in EXAMPLE_CELL.findall(page):
        role = TYPES[kind] | {"grade_id": grade_id, "schema_version": 3, "task": False}
        role |= {"points": int(points)} if points else {}
        new_cell = new_code_cell if language == "python" else new_markdown_cell
        yield new_cell(text, metadata={"nbgrader": role, "tags": tag.split()})


def succeed(*arguments):
    result = lsq(*arguments)
    assert result.exit_code == 0, result.output


@pytest.fixture
def course(tmp_path, monkeypatch):
    succeed("init", tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    source = tmp_path / "course/assignments/source/hw4/hw4.ipynb"
    write_notebook(source, new_markdown_cell("# Homework 4"), *example_cells())
    return tmp_path / "course"


def test_it_is_published_blank_and_graded(course, tmp_path):
    succeed("publish", tmp_path / "public", "--homework", "hw4")
    blank = (tmp_path / "public/homework/hw4.ipynb").read_text(encoding="utf-8")
    assert not re.search("SAMPLE|params|counted each|nothing shows|extrapolation", blank)
    assert review_notebook(nbformat.reads(blank, 4)).unanswered == ["Problem 1", "Problem 2"]

    answers = {
        "right": "b, a = numpy.polyfit(x, y, 1); n = 5",
        "swapped": "a, b = numpy.polyfit(x, y, 1); n = 5",
        "miscounted": "b, a = numpy.polyfit(x, y, 1); n = 10",
    }
    for student, answer in answers.items():
        work = nbformat.reads(blank, 4)
        cell(work, "roll_number").source = f"ROLL_NUMBER = 'made-up-{student}'"
        cell(work, "p1_answer").source = f"import numpy\n{answer}"
        put(tmp_path / "handed-in" / student / "hw4.ipynb", nbformat.writes(work))
    succeed("grade", "hw4", tmp_path / "handed-in", "--no-sandbox")

    with (course / "assignments/grades/hw4.csv").open(encoding="utf-8-sig") as table:
        scores = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(table)}
    assert scores == {"right": 3, "swapped": 1.5, "miscounted": 1.5}
    for student, mistake in (("swapped", "swapped a and b"), ("miscounted", "counted each x")):
        page = course / "assignments/feedback" / student / "hw4/hw4.html"
        assert mistake in page.read_text(encoding="utf-8")
