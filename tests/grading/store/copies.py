"""Marking on one copy of a course, and carrying its records to another."""

import shutil

from lsq_widgets.course.term import open_homework
from lsq_widgets.grading.commands.ledger import Ledger
from lsq_widgets.grading.model import Mark
from tests.grading.classes import Classroom


def give(room, who, score, part="p5"):
    """As `lsq mark` saves it."""
    ledger = Ledger(open_homework(room.folder, "hw1"))
    student = next(student for student in ledger.students if student.id == who)
    verdict = ledger.result(student).verdicts[part]
    mark = Mark(score, answer=verdict.answer, points=verdict.points)
    ledger.records.give(student, part, mark, ledger.records.marks(student).of(part).revision)


def totals(room):
    room.lsq("export", "hw1", "--partial")
    return {who: row["total"] for who, row in room.rows().items()}


def copy_of(room, folder):
    copy = Classroom(folder)
    shutil.copytree(room.folder, copy.folder, dirs_exist_ok=True)
    return copy


def put_records(source, target):
    shutil.rmtree(target.root / "records")
    shutil.copytree(source.root / "records", target.root / "records")
