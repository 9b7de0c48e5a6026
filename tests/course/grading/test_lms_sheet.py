"""Filling in the sheet that each LMS exports."""

import csv
import io
from types import SimpleNamespace

import pytest

from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.grading.inbox import File
from lsq_widgets.course.grading.layouts import Owner
from lsq_widgets.course.grading.lms_sheet import fill_in
from lsq_widgets.course.grading.roll_call import Student
from lsq_widgets.course.grading.standing import Standing
from tests.course.scratch import put

HOMEWORK = SimpleNamespace(name="hw1", title="Homework 1: the line", total_max=30)
CANVAS = """\
Student,ID,SIS User ID,Section,Homework 10 (4010),Homework 1 (4001),Current Score
    Points Possible,,,,10.00,30.00,(read only)
"Up, Made",11,R1,A,7.00,{},70
"Two, Other",22,R2,A,,{},
"Absent, Third",33,R3,A,,,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)
Participant 11,Made Up,Submitted for grading,{},30.00,Yes,-
Participant 22,Other Two,Submitted for grading,{},30.00,Yes,-
"""
GERMAN_MOODLE = """\
ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)
Teilnehmer/in11,Made Up,Abgegeben,{},"30,00",-
Teilnehmer/in22,Other Two,Abgegeben,{},"30,00",-
"""
BLACKBOARD = """\
Last Name\tFirst Name\tUsername\tHW 01 [Total Pts: 30 Score] |1344236\tQuiz [Total Pts: 5 Score] |9
Up\tMade\t11\t{}\t4
Two\tOther\t22\t{}\t5
"""


def graded(who, total, roll_number="", is_owned=True):
    file = File("hw1.ipynb", "", "", 1, 0, owner=Owner(who if is_owned else ""))
    return Standing(Student(who, roll_number=roll_number, file=file), "graded", [], total=total)


CLASS = [graded("11", 27.5, "R1"), graded("22", 32, "R2")]


def rows(text):
    delimiter = next((mark for mark in "\t;" if mark in text), ",")
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


@pytest.fixture
def fill(tmp_path):
    def filled(text, students=CLASS, encoding="utf-8", column=None, scale=None):
        path = put(tmp_path / "sheet.csv", text.format("", "").encode(encoding))
        content, remarks = fill_in(path, HOMEWORK, students, column, scale)
        return rows(content.decode(encoding)), " ".join(remarks)

    return filled


@pytest.mark.parametrize(
    ("sheet", "encoding", "marks"),
    [
        (CANVAS, "utf-8", ("27.5", "32")),
        (MOODLE, "utf-8-sig", ("27.5", "30")),
        (GERMAN_MOODLE, "utf-8-sig", ('"27,5"', "30")),
        (BLACKBOARD, "utf-16", ("27.5", "32")),
        ("Roll no;Name;Marks\nR1;One;{}\nR2;Two;{}\n", "cp1252", ("27,5", "32")),
    ],
    ids=["Canvas", "Moodle", "German Moodle", "Blackboard", "own sheet"],
)
def test_only_the_homeworks_column_changes(fill, sheet, encoding, marks):
    assert fill(sheet, encoding=encoding)[0] == rows(sheet.format(*marks))


def test_a_bonus_that_moodle_would_refuse_is_reported(fill):
    assert "Moodle refuses more than the maximum: 22" in fill(MOODLE)[1]


def test_emailed_work_is_entered_by_roll_number_and_a_stranger_is_reported(fill):
    students = [graded("R2", 20, "R2", is_owned=False), graded("R9", 5, "R9", is_owned=False)]
    filled, remarks = fill(CANVAS, students)
    assert filled == rows(CANVAS.format("", "20"))
    assert "NOT ENTERED" in remarks and "R9" in remarks


def test_a_plain_class_list_gets_a_new_column_and_its_names_stay_text(fill):
    filled, _ = fill("Roll number,Name\nR1,=1+1\nR2,Two\n")
    assert filled == [["Roll number", "Name", "hw1"], ["R1", "'=1+1", "27.5"], ["R2", "Two", "32"]]


def test_another_maximum_needs_a_decision(fill):
    sheet = CANVAS.replace("30.00", "60.00")
    with pytest.raises(CourseError, match="out of 60.*--scale"):
        fill(sheet)
    assert fill(sheet, scale=True)[0] == rows(sheet.format("55", "64"))
    assert fill(sheet, scale=False)[0] == rows(sheet.format("27.5", "32"))


def test_another_homeworks_column_is_never_guessed(fill):
    sheet = CANVAS.replace("Homework 1 (", "Line fitting (")
    with pytest.raises(CourseError, match="--column.*Line fitting"):
        fill(sheet)
    assert fill(sheet, column="line fitting")[0] == rows(sheet.format("27.5", "32"))


def test_replacing_a_mark_is_reported(fill):
    assert "replaced: 22." in fill(CANVAS.format("27.50", "12"))[1]


@pytest.mark.parametrize(
    ("students", "message"),
    [
        ([graded("77", 1, "R7")], "no row"),
        ([graded("11", 1), graded("R1", 2, "R1", is_owned=False)], "both match"),
    ],
)
def test_a_sheet_that_does_not_fit_the_class_is_refused(fill, students, message):
    with pytest.raises(CourseError, match=message):
        fill(CANVAS, students)
