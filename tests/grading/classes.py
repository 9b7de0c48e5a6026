"""Made-up work, and a scratch course to grade it in."""

import csv
import json
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from lsq_widgets.course.demo import copy_homework
from lsq_widgets.grading.autograde import can_sandbox
from tests.course.scratch import lsq, put
from tests.homework.notebooks import append, automatic_points, cell, fill_in, released, source

LSQ = Path(sys.executable).with_name("lsq")
POINTS = automatic_points(source("hw1"))
FULL = 26


def work(roll, name="hw1", **lines):
    """A solved notebook, with `lines` added to the answer cells that they name."""
    notebook = fill_in(released(name), name)
    cell(notebook, "roll_number").source = f"# answer: roll_number\nROLL_NUMBER = {roll!r}"
    return append(notebook, lines)


def blank(roll=None):
    notebook = released("hw1")
    if roll:
        cell(notebook, "roll_number").source = f"# answer: roll_number\nROLL_NUMBER = {roll!r}"
    return notebook


def unwritten(roll, **lines):
    """Solved but for the written answers, so that nothing waits for the instructor."""
    notebook = work(roll, **lines)
    for grade_id in ("p5", "p7"):
        cell(notebook, grade_id).source = cell(released("hw1"), grade_id).source
    return notebook


def place(notebook, grade_id):
    return notebook.cells.index(cell(notebook, grade_id))


def insert_after(notebook, grade_id, *cells):
    at = place(notebook, grade_id) + 1
    notebook.cells[at:at] = [new_code_cell(c) if isinstance(c, str) else c for c in cells]
    return notebook


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1)
    return content if isinstance(content, bytes) else content.encode()


def write_folder(folder, files):
    for name, content in files.items():
        put(folder / name, as_bytes(content))
    return folder


def write_zip(path, files, time=(2027, 1, 1, 0, 0, 0)):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, time), as_bytes(content), zipfile.ZIP_DEFLATED)
    return path


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


class Classroom:
    def __init__(self, folder):
        self.folder = copy_homework(folder / "course")
        self.root = self.folder / "assignments"
        self.inbox = folder / "handed-in"

    def lsq(self, *arguments, fails=False):
        # The made-up notebooks are harmless, so the tests also run where there is no sandbox.
        unconfined = ["--no-sandbox"] * (arguments[0] in ("grade", "settle") and not can_sandbox())
        with chdir(self.folder):
            done = lsq(*arguments, *unconfined)
        if done.exception and not isinstance(done.exception, SystemExit):
            raise done.exception
        assert done.exit_code == int(fails), done.output
        return done.output

    def grade(self, files, *options, name="hw1"):
        return self.lsq("grade", name, write_folder(self.inbox, files), *options)

    def rows(self, name="hw1"):
        return {row["student"]: row for row in read_table(self.root / f"grades/{name}.csv")}

    def feedback(self, student, name="hw1"):
        return (self.root / f"feedback/{student}/{name}/{name}.html").read_text(encoding="utf-8")

    def marked_copy(self, student, name="hw1"):
        return json.loads((self.root / f"autograded/{student}/{name}/{name}.ipynb").read_bytes())

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "least-squares")

    def scores(self, student, name="hw1"):
        with self.gradebook() as book:
            grades = book.find_submission_notebook(name, name, student).grades
            return {grade.name: grade.auto_score for grade in grades}

    def lost(self, student):
        scores = self.scores(student)
        return {name for name, points in POINTS.items() if scores[name] != points}

    def mark(self, student, comment=None, **scores):
        """As Formgrader saves them."""
        with self.gradebook() as book:
            for name, score in scores.items():
                grade = book.find_grade(name, "hw1", "hw1", student)
                grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment("p5", "hw1", "hw1", student).manual_comment = comment
            book.db.commit()
