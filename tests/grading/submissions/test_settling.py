"""The command that a hold prints settles it, settles no more than was shown, and stays settled."""

from contextlib import chdir
from datetime import datetime

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lsq_widgets.grading.model import Extension, GradingError, Inbox
from lsq_widgets.grading.submissions import extended_deadlines
from tests.course.scratch import put
from tests.grading.classes import as_bytes, work
from tests.grading.submissions.desk import Desk

A, B = work("R1"), work("R2")
OTHER_ANSWER = work("R1", p2_line_answer="a2 = 1")
MOODLE = "Made Up_7_assignsubmission_file{}hw1.ipynb".format
UNTIL = datetime(2027, 1, 18, 17)


def counted(desk, student):
    assert student.is_gradable, student.hold
    return desk.copies[student.counted["hw1"].content]


@pytest.mark.parametrize(
    ("first", "second", "again"),
    [
        ("up_7_501_a.ipynb", "up_7_502_b.ipynb", "submissions/up_7_502_b.ipynb"),
        (MOODLE("/old/"), MOODLE("/"), MOODLE("_")),
        ("7/a.ipynb", "7/b.ipynb", "class/7/b.ipynb"),
    ],
)
def test_a_choice_stands_when_the_download_comes_again_in_another_shape(
    tmp_path, first, second, again
):
    desk = Desk(tmp_path)
    desk.take({first: A, second: OTHER_ANSWER})
    desk.settle("7", file=first)
    student = desk.take({again: OTHER_ANSWER})["7"]
    assert counted(desk, student) == as_bytes(A) and len(student.attempts) == 2


def test_a_file_here_is_not_mistaken_for_the_students_own_of_that_name(tmp_path):
    desk = Desk(tmp_path)
    desk.take({MOODLE("/"): A})
    put(tmp_path / "hw1.ipynb", as_bytes(OTHER_ANSWER))
    with chdir(tmp_path):
        with pytest.raises(GradingError, match=r"--file \./hw1.ipynb"):
            desk.settle("7", file="hw1.ipynb")
        assert counted(desk, desk.settle("7", file="./hw1.ipynb")["7"]) == as_bytes(OTHER_ANSWER)


@pytest.mark.parametrize("name", ["up_7_501_hw1.zip", "7/hw1.zip"])
def test_a_damaged_zip_is_settled_by_sending_the_notebook(tmp_path, name):
    desk = Desk(tmp_path)
    assert "--file PATH" in desk.take({name: b"PK"})["7"].remedy
    sent = put(tmp_path / "sent.ipynb", as_bytes(A))
    assert counted(desk, desk.settle("7", file=str(sent))["7"]) == as_bytes(A)


@pytest.mark.parametrize(("roll", "who"), [("R1", "R1"), ("...", "R5")])
def test_a_loose_students_other_files_stay_with_the_one_that_is_added(tmp_path, roll, who):
    desk = Desk(tmp_path)
    desk.take({"mine.ipynb": b"{", "mine.jpg": b"\xff"})
    sent = put(tmp_path / "sent.ipynb", as_bytes(work(roll)))
    if roll == "...":
        with pytest.raises(GradingError, match="Add --roll-number"):
            desk.settle("mine", file=str(sent))
    students = desk.settle("mine", file=str(sent), roll_number=who if roll == "..." else "")
    assert students.keys() == {who} and counted(desk, students[who]) == sent.read_bytes()
    assert [file.name for file in students[who].enclosures] == ["mine.jpg"]
    (student,) = desk.settle(who, undo=True).values()
    assert [file.name for file in student.attempts] == ["mine.ipynb", "mine.jpg"] and student.hold


def test_accepting_does_not_cover_a_damaged_file_that_comes_later(tmp_path):
    desk = Desk(tmp_path, "Canvas ID,Roll no\n7,R9\n")
    desk.take({"up_7_501_hw1.ipynb": A})
    assert desk.settle("7", accept=True)["7"].is_gradable
    assert "the latest file" in desk.take({"up_7_502_hw1.ipynb": as_bytes(A)[:900]})["7"].hold
    assert desk.settle("7", accept=True)["7"].is_gradable


def test_accepting_one_doubt_does_not_cover_another_that_comes_later(tmp_path):
    desk = Desk(tmp_path, "Identifier,Status\nParticipant 7,Draft (not submitted)\n")
    desk.take({MOODLE("/"): A})
    assert desk.settle("7", accept=True)["7"].is_gradable
    assert "also in the work of R1" in desk.take({"mail.ipynb": OTHER_ANSWER})["7"].hold
    assert desk.settle("7", accept=True)["7"].is_gradable
    desk.inbox.roster = [["Roll no", "Name"], ["R1", "Other"], ["R2", "Made Up"]]
    assert desk.take()["7"].hold == "the list gives roll number R1 to Other, not Made Up"
    assert desk.settle("7", accept=True)["7"].is_gradable


def test_work_that_is_not_held_cannot_be_accepted_in_advance(tmp_path):
    desk = Desk(tmp_path)
    desk.take({MOODLE("/"): A})
    with pytest.raises(GradingError, match="is not held"):
        desk.settle("7", accept=True)


def test_accepting_does_not_make_an_enclosed_lecture_a_rival(tmp_path):
    desk = Desk(tmp_path, "Username,Roll no\none,R9\n")
    lecture = new_notebook(cells=[new_markdown_cell("# Lecture"), new_markdown_cell("My notes.")])
    desk.take({"one/hw1.ipynb": A, "one/lecture.ipynb": lecture})
    student = desk.settle("one", accept=True)["one"]
    assert counted(desk, student) == as_bytes(A) and len(student.enclosures) == 1


def test_every_doubt_that_accepting_would_overrule_is_shown(tmp_path):
    roster = (
        "Identifier,Full name,ID number,Status\n"
        "Participant 7,Made Up,R1,Draft (not submitted)\nParticipant 8,Second One,R2,\n"
    )
    student = Desk(tmp_path, roster).take({MOODLE("/"): B})["7"]
    assert "R2, which is Second One's" in student.hold and "draft" in student.hold
    assert "--roll-number R1 " in student.remedy


def test_a_shared_roll_number_is_shown_beside_another_doubt(tmp_path):
    desk = Desk(tmp_path, "Identifier,Status\nParticipant 7,Draft (not submitted)\n")
    hold = desk.take({MOODLE("/"): A}, {"mail.ipynb": OTHER_ANSWER})["7"].hold
    assert "draft" in hold and "also in the work of R1" in hold


def extended(desk, who, *downloads):
    """Who has the extension that was given before the downloads came."""
    before = desk.take()
    extension = Extension.of(before[who], UNTIL, list(before.values()))
    students = desk.take(*downloads)
    deadlines, _ = extended_deadlines(list(students.values()), Inbox(extensions=[extension]))
    return [students[who].name for who in deadlines]


def test_an_extension_does_not_pass_to_whoever_has_that_number_in_the_lms(tmp_path):
    desk = Desk(tmp_path, "Roll no,Name\n11,Made Up\n12,Second One\n")
    files = {"onesecond_11_1_a.ipynb": work("12"), "upmade_12_2_a.ipynb": work("11")}
    assert extended(desk, "11", files) == ["Made Up"]


def test_an_extension_given_before_the_work_applies_only_to_one_student(tmp_path):
    desk = Desk(tmp_path)
    students = desk.take({"one_11_1_a.ipynb": work("22"), "two_22_2_a.ipynb": B})
    extensions = (Extension("r2", UNTIL), Extension("22", UNTIL), Extension("33", UNTIL))
    found = extended_deadlines(list(students.values()), Inbox(extensions=[*extensions]))
    assert found == ({"22": UNTIL}, ["22", "33"])


def test_an_extension_stays_when_another_student_types_that_roll_number(tmp_path):
    desk = Desk(tmp_path)
    desk.take({"one_11_1_a.ipynb": A})
    assert extended(desk, "11", {"two_22_2_a.ipynb": OTHER_ANSWER}) == ["one"]
