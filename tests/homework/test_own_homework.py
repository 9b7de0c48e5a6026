"""The manual's two examples: a file of questions, and a notebook that is written by hand."""

import csv
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.content.questions import load_questions
from lsq_widgets.course.distribution.start import students_files
from lsq_widgets.homework import review_notebook
from tests.course.scratch import lsq, put, write_notebook
from tests.grading.classes import read_table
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


def test_it_is_given_out_blank_and_graded(course, tmp_path):
    blank = students_files(course)["homework/hw4.ipynb"].decode()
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


@pytest.mark.slow
def test_the_steps_in_the_manual_give_the_marks_worked_out_by_hand(tmp_path, monkeypatch):
    page = (ASSIGNMENTS.parent / "docs/homework.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(code.splitlines()) <= 20
    succeed("init", tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    succeed("new-homework", "hw4")
    put(Path("assignments/questions/hw4.py"), code)
    put(Path("course.toml"), re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    succeed("check", "hw4")

    blank = students_files(Path.cwd())["homework/hw4.ipynb"].decode()
    cube = load_questions(Path.cwd(), "hw4")["cube"]
    for student, power, slip in (("RIGHT", 3, 1), ("SQUARED", 2, 1), ("DOUBLED", 3, 2)):
        numbers, work = cube.numbers_for(student), nbformat.reads(blank, 4)
        volume = float(f"{numbers['side'] ** power:.3g}")
        cell(work, "roll_number").source = f"ROLL_NUMBER = {student!r}"
        cell(work, "volume_answer").source = f"volume = {volume}"
        cell(work, "density_answer").source = f"density = {slip * numbers['mass'] / volume:.3g}"
        put(Path("trial", f"{student}.ipynb"), nbformat.writes(work))
    succeed("grade", "hw4", "trial")
    scores = {r["student"]: r["total"] for r in read_table(Path("assignments/grades/hw4.csv"))}
    assert scores == {"RIGHT": "3", "SQUARED": "2", "DOUBLED": "1"}
    assert "squared the side" in Path("assignments/feedback/SQUARED/hw4/hw4.html").read_text(
        "utf-8"
    )
    succeed("settle", "hw4", "RIGHT", "--ignore")


@pytest.mark.slow
def test_feedback_and_packs_show_a_students_numbers_and_none_of_our_code(tmp_path, monkeypatch):
    succeed("init", tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    succeed("new-homework", "hw4")
    work = nbformat.reads(students_files(Path.cwd())["homework/hw4.ipynb"].decode(), 4)
    cell(work, "roll_number").source = 'ROLL_NUMBER = "ZQ901"'
    cell(work, "squared_answer").source = "squared = 123.25"
    cell(work, "pendulum_written1").source = "The error is shared."
    put(Path("trial/work.ipynb"), nbformat.writes(work))
    succeed("grade", "hw4", "trial")
    succeed("mark", "hw4", "--pack", "packs", "--markers", "1")

    numbers = load_questions(Path.cwd(), "hw4")["pendulum"].numbers_for("ZQ901")
    feedback = Path("assignments/feedback/ZQ901/hw4/hw4.html").read_text("utf-8")
    pack = Path("packs/hw4-pack-1-of-1.html").read_text("utf-8")
    for page in (feedback, pack):
        assert f"<p>A pendulum {numbers['length']:g} m long" in page
        assert "squared = 123.25" in page
        assert "_questions" not in page
    assert "ZQ901" not in pack
