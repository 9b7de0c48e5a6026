"""`lsq grade` beside plain nbgrader, on any homework."""

import shutil
import sys
from datetime import datetime

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import notebook_hash

from tests.course.scratch import put, run, write_notebook
from tests.grading.classes import Classroom, blank, unwritten, work, write_folder
from tests.homework.notebooks import append, cell, fill_in
from tests.homework.slips import LISTED, SLIPS

pytestmark = pytest.mark.slow
STAMP = "2026-03-01 10:00:00.000000 UTC"


def nbgrader(room, *arguments):
    return run(sys.executable, "-m", "nbgrader", *arguments, cwd=room.root)


def released(room, name):
    return nbformat.read(room.root / f"release/{name}/{name}.ipynb", 4)


def with_slips(notebook, slips):
    for slip in slips:
        append(notebook, slip.edits)
    return notebook


def hand_in(room, name, notebooks):
    for student, notebook in notebooks.items():
        cell(notebook, "roll_number").source = f"ROLL_NUMBER = {student!r}"
        files = {f"{name}.ipynb": notebook, "timestamp.txt": STAMP}
        files["submission_secret.txt"] = f"made up for {student}"
        write_folder(room.root / "submitted" / student / name, files)


@pytest.mark.parametrize(
    ("name", "full"), [("hw1", 26), pytest.param("hw2", 21, marks=pytest.mark.long)]
)
def test_both_routes_give_clean_work_the_same_scores(tmp_path, name, full):
    plain, ours = Classroom(tmp_path / "plain"), Classroom(tmp_path / "ours")
    nbgrader(plain, "generate_assignment", name)
    notebooks = {
        "solved": fill_in(released(plain, name), name),
        "blank": released(plain, name),
        "slips": with_slips(fill_in(released(plain, name), name), SLIPS[name][::3]),
    }
    hand_in(plain, name, notebooks)
    shutil.copytree(plain.root / "submitted", ours.root / "submitted")
    nbgrader(plain, "autograde", name)
    expected = {student: plain.scores(student, name) for student in notebooks}

    # One course has never met nbgrader. The other has been graded by it.
    for room in (ours, plain):
        room.lsq("grade", name)
        assert {student: room.scores(student, name) for student in notebooks} == expected
    solved, empty, slips = (float(ours.rows(name)[s]["auto_score"]) for s in notebooks)
    assert full == solved > slips > empty == 0
    assert {row["note"] for row in ours.rows(name).values() if row["student"] != "blank"} == {""}


def test_nbgrader_carries_on_from_our_gradebook_and_releases_our_feedback(room, tmp_path):
    hand_in(room, "hw1", {"one": with_slips(work("-"), LISTED[:1]), "two": blank()})
    room.lsq("grade", "hw1")
    room.lsq("grade", "hw1", write_folder(room.inbox, {"by mail.ipynb": work("R3")}))
    room.mark("one", p5=4, p7=0)
    nbgrader(room, "generate_assignment", "hw1")
    nbgrader(room, "export")
    assert ",one,,,," in (room.root / "grades.csv").read_text()

    exchange = tmp_path / "exchange"
    exchange.mkdir()
    nbgrader(room, "release_feedback", "hw1", f"--Exchange.root={exchange}")
    address = notebook_hash(secret="made up for one", notebook_id="hw1")
    returned = exchange / f"least-squares/feedback/{address}.html"
    assert returned.read_text(encoding="utf-8") == room.feedback("one")
    assert "swapped x and y" in room.feedback("one")


def graded_cell(make, grade_id, source, **role):
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    flags |= {"grade_id": grade_id, "schema_version": 3} | role
    return make(source, metadata={"nbgrader": flags})


def answer(grade_id, solution):
    source = f"# answer: {grade_id}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return graded_cell(new_code_cell, grade_id, source, solution=True)


def check(grade_id, points, source):
    return graded_cell(new_code_cell, grade_id, source, grade=True, locked=True, points=points)


def test_an_instructors_own_homework_needs_only_its_source_notebook(room):
    hidden = "### BEGIN HIDDEN TESTS\nassert centre([7, 11]) == 9, 'secret words'\n"
    refuses = "try:\n    centre([])\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError"
    centre = "def centre(v):\n    if not v: raise ValueError\n    return sum(v) / len(v)"
    line = (
        "class Line:\n    def __init__(self, b): self.b = b\n    def at(self, x): return self.b * x"
    )
    setup = "import numpy as np\nheights = np.loadtxt('heights.csv')"
    put(room.root / "source/mine/heights.csv", "1\n2\n6\n")
    source = write_notebook(
        room.root / "source/mine/mine.ipynb",
        new_markdown_cell("# Homework 3: means"),
        graded_cell(new_code_cell, "setup", setup, locked=True),
        answer("spread", "gaps = heights - heights.mean()"),
        check("gaps", 2, "np.testing.assert_allclose(gaps, [-2, -1, 3])"),
        answer("function", centre),
        check("mean", 3, f"assert centre([1, 3]) == 2\n{hidden}### END HIDDEN TESTS"),
        check("refuses", 1, refuses),
        answer("class", line),
        check("line", 4, "2 * (Line(3).b == 3) + 2 * (Line(3).at(2) == 6)"),
    )
    solved, cheat = nbformat.read(source, 4), nbformat.read(source, 4)
    cell(cheat, "spread").source = "gaps = 0"
    cell(cheat, "function").source = "def centre(v): return 2"
    cell(cheat, "class").source = line.replace("* x", "+ x")
    room.grade({"solved/mine.ipynb": solved, "cheat/mine.ipynb": cheat}, name="mine")
    assert room.scores("solved", "mine") == {"gaps": 2, "mean": 3, "refuses": 1, "line": 4}
    assert room.scores("cheat", "mine") == {"gaps": 0, "mean": 0, "refuses": 0, "line": 2}
    assert "secret words" not in room.feedback("cheat", "mine")
    assert "Exported final grades for 2 students" in room.lsq("export", "mine")


@pytest.mark.parametrize("how", ["settings", "gradebook"])
def test_nbgraders_late_penalty_is_applied(room, how):
    hand_in(room, "hw1", {"one": unwritten("-")})
    room.lsq("grade", "hw1")
    with room.gradebook() as book:
        book.find_assignment("hw1").duedate = datetime(2026, 3, 1, 9)
        if how == "gradebook":
            book.find_submission_notebook("hw1", "hw1", "one").late_submission_penalty = 5
        book.db.commit()
    if how == "settings":
        with (room.root / "nbgrader_config.py").open("a") as settings:
            settings.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    for _ in range(2):
        room.lsq("export", "hw1")
        row = room.rows()["one"]
        expected = ("5", "21") if how == "gradebook" else ("26", "0")
        assert (row["late_penalty"], row["total"], row["late"]) == (*expected, "yes")
    with room.gradebook() as book:
        book.grant_extension("hw1", "one", hours=2)
    room.lsq("export", "hw1")
    assert room.rows()["one"]["total"] == "26"
