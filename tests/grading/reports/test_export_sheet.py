"""Filling in the sheet that each LMS exports."""

import csv
import dataclasses
import io
from types import SimpleNamespace

import openpyxl
import pytest

from lsq_widgets.grading.model import (
    Attempt,
    Grade,
    GradingError,
    PartGrade,
    Standing,
    Student,
    Verdict,
)
from lsq_widgets.grading.reports.export_sheet import fill_in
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


BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator
#R1,Up,Made,{},#
#R2,Two,Other,{},#
"""


def graded(who, total, roll_number="", system="canvas", name=""):
    ids = {system: who, "roll": roll_number}
    ids = {kind: text for kind, text in ids.items() if kind and text}
    student = Student(who, who, name, roll_number, ids, (Attempt("hw1.ipynb", ""),))
    return Standing(student, "graded", grade=Grade({}, total, 0, 0, total))


def made_up(system):
    return [
        graded("11", 27.5, "R1", system, "Made Up"),
        graded("22", 32, "R2", system, "Other Two"),
    ]


def rows(text):
    delimiter = next((mark for mark in "\t;" if mark in text), ",")
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


@pytest.fixture
def fill(tmp_path):
    def filled(text, students=None, encoding="utf-8", column=None, **options):
        path = put(tmp_path / "sheet.csv", text.format("", "").encode(encoding))
        systems = {MOODLE: "moodle", GERMAN_MOODLE: "moodle", BLACKBOARD: "username"}
        students = students or made_up(systems.get(text, "canvas"))
        sheet = fill_in(path, HOMEWORK, students, column, **options)
        remarks = (f"{what}: {s.student.id}." for what, who in sheet.remarks.items() for s in who)
        return rows(sheet.content.decode(encoding)), " ".join(remarks)

    return filled


@pytest.mark.parametrize(
    ("sheet", "encoding", "marks"),
    [
        (CANVAS, "utf-8", ("27.5", "32")),
        (MOODLE, "utf-8-sig", ("27.5", "30")),
        (GERMAN_MOODLE, "utf-8-sig", ('"27,5"', "30")),
        (BLACKBOARD, "utf-16", ("27.5", "32")),
        (BRIGHTSPACE, "utf-8", ("27.5", "32")),
        ("Roll no;Name;Marks\nR1;Made Up;{}\nR2;Two;{}\n", "cp1252", ("27,5", "32")),
    ],
    ids=["Canvas", "Moodle", "German Moodle", "Blackboard", "Brightspace", "own sheet"],
)
def test_only_the_homeworks_column_changes(fill, sheet, encoding, marks):
    assert fill(sheet, encoding=encoding)[0] == rows(sheet.format(*marks))


def test_a_bonus_that_moodle_would_refuse_is_reported(fill):
    assert "refuses more: 22" in fill(MOODLE)[1]


def test_emailed_work_is_entered_by_roll_number_and_a_stranger_is_reported(fill):
    students = [graded("R2", 20, "R2", system=""), graded("R9", 5, "R9", system="")]
    filled, remarks = fill(CANVAS, students)
    assert filled == rows(CANVAS.format("", "20"))
    assert "NOT ENTERED" in remarks and "R9" in remarks


def test_a_plain_class_list_gets_a_new_column_and_no_other_cell_changes(fill):
    sheet = 'Roll number,Name,Phone,Note\nR1,Made Up,+91 98765 43210,-\nR2,Two,@two,"=A1\r\nb"\n'
    filled, _ = fill(sheet)
    assert [row[:-1] for row in filled] == rows(sheet)
    assert [row[-1] for row in filled] == ["hw1", "27.5", "32"]


def test_text_from_a_workbook_does_not_become_a_formula(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Roll number", "Name", "Phone"], ["R1", "=1+1", "+91 98765"]):
        book.active.append(row)
    book.active["B2"].data_type = "s"
    book.save(tmp_path / "class.xlsx")
    content = fill_in(tmp_path / "class.xlsx", HOMEWORK, made_up("canvas")[:1]).content
    assert rows(content.decode("utf-8-sig"))[1] == ["R1", "'=1+1", "+91 98765", "27.5"]


@pytest.mark.parametrize("ending", ["", " (4001)"])
def test_a_column_that_only_begins_like_the_homework_is_not_its_own(fill, ending):
    sheet = f"Student,ID,Roll no,HW1 late days{ending},Line fitting{ending}\nMade Up,11,R1,2,\n"
    with pytest.raises(GradingError, match="--column.*HW1 late days.*Line fitting"):
        fill(sheet)
    assert fill(sheet, column="Line fitting")[0][1] == ["Made Up", "11", "R1", "2", "27.5"]


def test_a_namesake_with_another_id_gets_nothing(fill):
    students = [graded("1001", 20, "R1", name="upmade"), graded("22", 32, "R2")]
    filled, remarks = fill(CANVAS, students)
    assert (
        filled == rows(CANVAS.format("", "32")) and "NOT ENTERED" in remarks and "1001" in remarks
    )


@pytest.mark.parametrize(
    ("ours", "theirs"), [("राम", "रीमा"), ("มานี", "มานะ"), ("Made Up", "Made Up")]
)
def test_a_name_is_never_enough_in_any_script(fill, ours, theirs):
    students = [graded("1-9", 20, "", "brightspace", ours), graded("R2", 32, "R2", system="")]
    filled, remarks = fill(f"Roll no,Name,Marks\nR1,{theirs},\nR2,Two,\n", students)
    assert [row[2] for row in filled] == ["Marks", "", "32"] and "NOT ENTERED" in remarks
    assert ("only the name matches" in remarks) == (ours == theirs)


@pytest.mark.parametrize("heading", ["Roll number", "ID", "Student ID"])
@pytest.mark.parametrize("system", ["moodle", "canvas", "username"])
def test_crossed_ids_each_get_their_own(fill, system, heading):
    students = [graded("11", 5, "12", system, "Made Up"), graded("12", 9, "11", system, "Two")]
    filled, _ = fill(f"{heading},Name\n11,Two\n12,Made Up\n", students)
    assert [row[2] for row in filled] == ["hw1", "9", "5"]


def test_a_groups_number_is_not_a_participants(fill):
    sheet = MOODLE.replace("Status,", "Status,Group,").replace("grading,", "grading,Kestrels,")
    group = [graded("11", 20, "R1", "moodle", "Kestrels")]
    assert fill(sheet, group)[0] == rows(sheet.format("20", "20"))
    with pytest.raises(GradingError, match="may be a group's"):
        fill(MOODLE, group)


def test_another_maximum_needs_a_decision(fill):
    sheet = CANVAS.replace("30.00", "60.00")
    with pytest.raises(GradingError, match="out of 60.*--scale"):
        fill(sheet)
    assert fill(sheet, scale=True)[0] == rows(sheet.format("55", "64"))
    assert fill(sheet, scale=False)[0] == rows(sheet.format("27.5", "32"))


def test_another_homeworks_column_is_never_guessed(fill):
    sheet = CANVAS.replace("Homework 1 (", "Line fitting (")
    with pytest.raises(GradingError, match="--column.*Line fitting"):
        fill(sheet)
    assert fill(sheet, column="line fitting")[0] == rows(sheet.format("27.5", "32"))


@pytest.mark.parametrize("cell", ["12", "EX"])
def test_a_filled_cell_is_replaced_only_on_the_instructors_word(fill, cell):
    sheet = CANVAS.format("27.50", cell)
    filled, remarks = fill(sheet)
    assert filled == rows(CANVAS.format("27.5", cell)) and "--replace): 22." in remarks
    filled, remarks = fill(sheet, replace=True)
    assert filled == rows(CANVAS.format("27.5", "32")) and "replaced: 22." in remarks


@pytest.mark.parametrize(
    ("students", "message"),
    [
        ([graded("77", 1, "R7")], "no row"),
        ([graded("11", 1), graded("R1", 2, "R1", system="")], "both match"),
    ],
)
def test_a_sheet_that_does_not_fit_the_class_is_refused(fill, students, message):
    with pytest.raises(GradingError, match=message):
        fill(CANVAS, students)


def test_canvas_may_number_an_assignment_in_few_digits(fill):
    sheet = CANVAS.replace("(4001)", "(7)")
    assert fill(sheet)[0] == rows(sheet.format("27.5", "32"))


def test_a_draft_that_only_the_sheet_shows_is_not_entered(fill):
    sheet = MOODLE.replace("Up,Submitted for grading", "Up,Draft (not submitted)")
    filled, remarks = fill(sheet, made_up("moodle"))
    assert filled == rows(sheet.format("", "30")) and "draft" in remarks


def test_roll_numbers_in_small_letters_do_not_make_a_moodle_worksheet(fill):
    sheet = "Roll no,Name,hw1,Quiz,Year,Room\nr1,Made Up,{},,1,A\nr2,Other Two,{},,1,B\n"
    assert fill(sheet)[0] == rows(sheet.format("27.5", "32"))


@pytest.mark.parametrize("display", ["Percentage", "Letter", "Complete/Incomplete", "7-point"])
@pytest.mark.parametrize("scale", [None, True, False])
def test_a_blackboard_column_that_does_not_show_points_is_refused(fill, display, scale):
    with pytest.raises(GradingError, match="Primary Display to Score"):
        fill(BLACKBOARD.replace("30 Score", f"40 {display}"), made_up("username"), scale=scale)


@pytest.mark.parametrize("replace", [False, True])
def test_canvas_takes_no_mark_where_it_shows_none(fill, replace):
    hidden = CANVAS.format("N/A", "N/A").replace("R3,A,,,", "R3,A,,N/A,")
    with pytest.raises(GradingError, match="Post the grades first"):
        fill(hidden, replace=replace)
    filled, remarks = fill(CANVAS.format("", "N/A"), replace=replace)
    assert filled == rows(CANVAS.format("27.5", "N/A")) and "no mark for them: 22" in remarks


def test_a_grade_that_moodle_has_locked_is_reported(fill):
    sheet = MOODLE.replace("Yes", "No", 1)
    filled, remarks = fill(sheet, made_up("moodle"))
    assert filled == rows(sheet.format("", "30")) and "no mark for them: 11" in remarks


def test_moodles_comment_is_plain_text_and_keeps_the_teachers_own(tmp_path):
    homework = SimpleNamespace(**vars(HOMEWORK), parts={"p": SimpleNamespace(title="a < b & <i>")})
    standing = made_up("moodle")[0]

    def comment(before, score):
        grade = Grade({"p": PartGrade(Verdict(30, True, score), score)}, score, 0, 0, score)
        sheet = "Identifier,Grade,Maximum Grade,Feedback comments\n"
        path = put(tmp_path / "sheet.csv", f"{sheet}Participant 11,,30,{before}\n")
        filled = fill_in(path, homework, [dataclasses.replace(standing, grade=grade)])
        return list(csv.reader(io.StringIO(filled.content.decode())))[1][3], list(filled.remarks)

    ours = "Your marks: a &lt; b &amp; &lt;i&gt; = {0}/30. Total: {0} out of 30.".format
    assert comment("", 20) == (ours(20), [])
    assert comment("See me.", 20) == (f"See me. {ours(20)}", [])
    assert comment(f"{ours(20)} See me.", 20) == (f"{ours(20)} See me.", [])
    text, (remark,) = comment(f"{ours(20)} See me.", 25)
    assert text == f"See me. {ours(25)}" and "renewed" in remark
