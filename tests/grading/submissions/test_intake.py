"""From a download to who handed in what. No notebook is run here."""

import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lsq_widgets import lms
from lsq_widgets.grading.model import GradingError
from lsq_widgets.grading.submissions import take_roster
from lsq_widgets.grading.submissions.students import gather_students, student_key
from tests.course.scratch import put, snapshot
from tests.grading.classes import as_bytes, blank, unwritten, work, write_folder, write_zip
from tests.grading.submissions.desk import Desk, homework
from tests.homework.notebooks import append

A, B, C = work("R1"), work("R2"), work("R3")
OTHER_ANSWER = work("R1", p2_line_answer="a2 = 1")
BLACKBOARD = "Home_work 1_{}_attempt_2026-03-0{}-10-00-00{}"


MOODLE = "Made Up_{}_assignsubmission_file_/{}.ipynb".format


@pytest.fixture
def take_in(tmp_path):
    return lambda *downloads, **options: Desk(tmp_path, **options).take(*downloads)


def graded_file(student):
    assert student.is_gradable, student.hold
    return student.counted["hw1"].name


LAYOUTS = {
    "Canvas": ("11", "22", "one_11_501_hw1.ipynb", "two_LATE_22_502_my_hw 1-1.ipynb"),
    "Canvas, anonymous": ("a1B", "c2D", "anon_a1B_501_hw1.ipynb", "LATE_anon_c2D_502_hw1.ipynb"),
    "Moodle": (
        *("11", "22", "Made Up_11_assignsubmission_file_/hw1.ipynb"),
        "Mädé Üp_22_assignsubmission_file/work/hw1.ipynb",
    ),
    "Moodle, flat": (
        *("11", "22", "Made Up_11_assignsubmission_file_hw1.ipynb"),
        "Made_Up_22_assignsubmission_file_hw1.ipynb",
    ),
    "Blackboard": (
        *("m_up", "two", BLACKBOARD.format("m_up", 1, "_hw1.ipynb")),
        BLACKBOARD.format("two", 2, "_hw1.ipynb"),
    ),
    "Brightspace": (
        *("11-900", "22-900", "11-900 - Made Up - Jan 15, 2027 504 PM/hw1.ipynb"),
        "22-900 - Made-Up Two - Jan 5, 2027 1104 AM - my - hw1.ipynb",
    ),
    "Canvas, with _ in names": ("11", "22", "made_up_11_501_hw1.ipynb", "a_b_LATE_22_5_1_2.ipynb"),
    "loose": ("R1", "R2", "hw1 (1).ipynb", "FINAL.IPYNB"),
    "loose, misnamed": ("R1", "R2", "hw1.ipynb.json", "hw1.txt"),
    "loose, in a wrapper": ("R1", "R2", "class/a.ipynb", "class/b.ipynb"),
    "sub-folders": ("one", "two", "one/hw1.ipynb", "two/deep/x.ipynb"),
    "sub-folders, in a wrapper": ("one", "two", "class/one/hw1.ipynb", "class/two/hw1.ipynb"),
    "nbgrader": ("one", "two", "submitted/one/hw1/hw1.ipynb", "submitted/two/hw1/hw1.ipynb"),
}


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_known_without_being_named(take_in, tmp_path, layout, as_folder):
    first, second, *paths = LAYOUTS[layout]
    files = dict(zip(paths, (A, B), strict=True))
    files |= {"__MACOSX/._hw1.ipynb": b"\0", ".ipynb_checkpoints/hw1-checkpoint.ipynb": C}
    students = take_in(write_folder(tmp_path / "in", files) if as_folder else files)
    found = {who: (student.roll_number, student.hold) for who, student in students.items()}
    assert found == {first: ("R1", ""), second: ("R2", "")}


def test_a_students_own_zip_is_opened(take_in, tmp_path):
    inner = write_zip(tmp_path / "inner.zip", {"hw/hw1.ipynb": A}).read_bytes()
    assert take_in({"one_11_501_hw1.zip": inner})["11"].is_gradable


@pytest.mark.parametrize(("name", "who"), [("one_11_501_hw1.zip", "11"), ("mine.zip", "R1")])
def test_a_photograph_in_a_students_own_zip_stays_with_them(take_in, tmp_path, name, who):
    inner = write_zip(tmp_path / "inner.zip", {"hw1.ipynb": A, "proof.jpg": b"\xff"}).read_bytes()
    students = take_in({name: inner})
    assert students.keys() == {who} and len(students[who].enclosures) == 1


def test_with_no_roll_number_a_students_own_zip_is_held_whole(tmp_path):
    files = {"hw1.ipynb": work("..."), "proof.jpg": b"\xff"}
    desk, inner = Desk(tmp_path), write_zip(tmp_path / "inner.zip", files).read_bytes()
    students = desk.take({"one.zip": inner, "two.zip": inner})
    assert students.keys() == {"one", "two"} and "no roll number" in students["one"].hold
    desk.settle("one", accept=True)
    students = desk.settle("two", roll_number="R2")
    found = {who: (s.hold, len(s.enclosures)) for who, s in students.items()}
    assert found == {"one": ("", 1), "R2": ("", 1)}


def test_a_zip_inside_a_students_zip_is_named_as_the_cause(take_in, tmp_path):
    inner = write_zip(tmp_path / "inner.zip", {"hw1.ipynb": A}).read_bytes()
    outer = write_zip(tmp_path / "outer.zip", {"inner.zip": inner}).read_bytes()
    assert "a zip inside a zip" in take_in({"one_11_501_hw1.zip": outer})["11"].hold


def test_a_text_file_may_hold_an_answer_but_a_receipt_does_not(take_in):
    notebook, answer, receipt = (BLACKBOARD.format("one", 1, e) for e in ("_a", "_5.txt", ".txt"))
    (student,) = take_in({notebook: A, answer: "Smooth.", receipt: "Name: One"}).values()
    assert [file.name for file in student.enclosures] == [answer]


@pytest.mark.parametrize(
    "comment", ["There are no student comments for this assignment.", "5. Smooth."]
)
def test_a_receipt_is_kept_for_the_marker_if_the_student_typed_in_it(take_in, comment):
    notebook, receipt = (BLACKBOARD.format("one", 1, ending) for ending in ("_a.ipynb", ".txt"))
    text = f"Name: Made Up (one)\n\nComments:\r\n{comment}\n\nFiles:\n"
    (student,) = take_in({notebook: A, receipt: text}).values()
    assert len(student.enclosures) == comment.startswith("5")


@pytest.mark.parametrize("together", [True, False])
def test_two_students_in_one_folder_are_held_and_can_be_separated(tmp_path, together):
    first, second = {"late/a.ipynb": A, "one/a.ipynb": C}, {"late/b.ipynb": B}
    desk, downloads = Desk(tmp_path), [first | second] if together else [first, second]
    assert "--separate" in desk.take(*downloads)["late"].remedy
    desk.settle("late", separate=True)
    assert {who: s.hold for who, s in desk.take(*downloads).items()} == {
        "R1": "",
        "R2": "",
        "one": "",
    }
    assert desk.settle("late", undo=True).keys() == {"late", "one"}


def test_a_spreadsheet_may_have_dropped_a_roll_numbers_leading_zeros(take_in):
    files = {"a.ipynb": work("007"), "b.ipynb": work("08"), "c.ipynb": work("8")}
    students = take_in(files, roster="Roll no,Name\n7,One\n8,Two\n")
    assert students.keys() == {"007", "08", "8"}
    assert students["007"].is_gradable and students["007"].name == "One"
    assert "also in the work of 8" in students["08"].hold


@pytest.mark.parametrize("count", [2, 3])
def test_names_that_only_look_like_canvas_are_loose_files(take_in, count):
    files = {f"bsc_2026_{17 + n}_hw1.ipynb": each for n, each in enumerate((A, B, C)[:count])}
    students = take_in(files)
    assert list(students) == ["R1", "R2", "R3"][:count] and all(map(graded_file, students.values()))


def test_one_such_name_beside_another_mail_is_no_canvas_download(take_in):
    assert take_in({"bsc_2026_17_hw1.ipynb": A, "mine.ipynb": B}).keys() == {"R1", "R2"}


def test_such_names_sent_one_at_a_time_are_held_and_can_be_separated(tmp_path):
    desk = Desk(tmp_path)
    students = desk.take({"bsc_2026_17_hw1.ipynb": A}, {"bsc_2026_18_hw1.ipynb": B})
    assert "different roll numbers" in students["2026"].hold
    assert desk.settle("2026", separate=True).keys() == {"R1", "R2"}


def test_a_loose_notebook_with_no_roll_number_is_held_and_joins_nobody(take_in):
    students = take_in({"hw1.ipynb": blank(), "hw1 (1).ipynb": A, "someone.ipynb": work("...")})
    assert students.keys() == {"R1", "hw1", "someone"} and students["R1"].is_gradable
    assert "lsq settle hw1 someone --roll-number NUMBER" in students["someone"].remedy
    assert students["hw1"].hold == "the file has no LMS id and no roll number"


def test_a_blank_copy_does_not_count_and_a_printed_one_goes_to_the_marker(take_in):
    files = {"hw1.ipynb": blank(), "hw1 (1).ipynb": A, "hw1 (1).pdf": "%PDF"}
    student = take_in({f"one/{name}": content for name, content in files.items()})["one"]
    assert graded_file(student) == "hw1 (1).ipynb" and "graded hw1 (1).ipynb" in student.notes[0]
    assert [file.name for file in student.enclosures] == ["hw1 (1).pdf"]


def test_work_that_lsq_0_2_took_in_stays_as_it_was_marked(tmp_path):
    desk = Desk(tmp_path)
    files = {"someone.ipynb": work("..."), "mine.ipynb": A, "mine.jpg": b"\xff", "mine.pdf": "%PDF"}
    desk.take(files)
    desk.inbox.attempts = [replace(a, is_from_0_2=True) for a in desk.inbox.attempts]
    found = {who: (s.hold, [a.name for a in s.enclosures]) for who, s in desk.take(files).items()}
    assert found == {"someone": ("", []), "R1": ("", ["mine.jpg"])}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("one_11_501_hw1.ipynb", "one_11_777_hw1-1.ipynb"),
        (BLACKBOARD.format("one", 1, "_z.ipynb"), BLACKBOARD.format("one", 2, "_a.ipynb")),
    ],
)
def test_the_later_attempt_is_graded_unless_it_is_blank(take_in, earlier, later):
    (student,) = take_in({later: OTHER_ANSWER, earlier: A}).values()
    assert graded_file(student) == later and "later than" in student.notes[0]
    (student,) = take_in({later: blank("R1"), earlier: A}).values()
    assert student.is_gradable and graded_file(student) == earlier


def test_the_more_finished_attempt_is_graded(take_in):
    student = take_in({"one/a.ipynb": A, "one/b.ipynb": unwritten("R1")})["one"]
    assert student.is_gradable and graded_file(student) == "a.ipynb"


def test_two_attempts_that_nothing_puts_in_order_are_held(take_in):
    student = take_in({"one/a.ipynb": A, "one/b.ipynb": OTHER_ANSWER})["one"]
    assert "different answers" in student.hold and "--file" in student.remedy


def test_a_later_attempt_that_answers_less_is_held_and_named(take_in):
    files = {"one_11_501_a.ipynb": A, "one_11_777_b.ipynb": unwritten("R1", p4_answer="a4 = 1")}
    assert "the latest (one_11_777_b.ipynb) answers less" in take_in(files)["11"].hold


def test_a_damaged_last_attempt_is_held_not_passed_over(take_in):
    files = {"one_11_501_hw1.ipynb": A, "one_11_777_hw1.ipynb": as_bytes(A)[:900]}
    assert "the latest file" in take_in(files)["11"].hold


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw1.ipynb", as_bytes(A)[:9000], "cut off"),
        ("hw1.ipynb", b"", "is empty"),
        ("hw1.pdf", b"%PDF-1.7", "a PDF"),
        ("hw1.ipynb", b"%PDF-1.7", "a PDF"),
        ("hw1.html", "<!DOCTYPE html>", "a web page"),
        ("hw1.py", "a1 = 2.2", "hw1.py is not a notebook"),
        ("hw1.ipynb", '{"cells": 3}', "not a Jupyter notebook"),
        ("hw1.ipynb", '{"cells":' + "[" * 100_000, "damaged"),
        ("hw1.ipynb", work("R1", "hw2"), "is hw2, not hw1"),
        ("hw1.ipynb", new_notebook(cells=[new_markdown_cell("# Lecture 24")]), "Lecture 24"),
        ("hw1.zip", b"PK", "a zip that is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_graded_is_held_with_its_cause(take_in, name, content, cause):
    students = take_in({f"one/{name}": content, "two/hw1.ipynb": B})
    assert cause in students["one"].hold and "Ask for" in students["one"].remedy
    assert students["two"].is_gradable


def test_a_whole_download_of_other_homework_is_refused(take_in):
    with pytest.raises(GradingError, match="holds hw2, not hw1"):
        take_in({f"{n}/hw.ipynb": work(f"R{n}", "hw2") for n in range(3)})


def test_two_students_with_one_roll_number_are_both_held(take_in):
    students = take_in({"one/a.ipynb": A, "two/a.ipynb": work(" r1 ")})
    assert "also in the work of two" in students["one"].hold
    assert "also in the work of one" in students["two"].hold


@pytest.mark.parametrize(
    "files",
    [
        {"two/a.ipynb": A, "two/b.ipynb": OTHER_ANSWER},
        {"two/a.ipynb": A, "two/b.ipynb": as_bytes(A)[:900]},
        {"two/a.ipynb": B, "two/b.ipynb": OTHER_ANSWER},
    ],
    ids=["two answers", "a damaged file", "two roll numbers"],
)
def test_a_roll_number_is_shared_even_with_work_that_is_held(take_in, files):
    students = take_in({"one/a.ipynb": A, "three/a.ipynb": C, **files})
    assert "roll number R1 is also in the work of two" in students["one"].hold
    assert students["two"].hold and students["three"].is_gradable


def test_two_loose_files_with_one_roll_number_are_held_together(take_in):
    (student,) = take_in({"one.ipynb": A, "two.ipynb": OTHER_ANSWER}).values()
    assert "one.ipynb and two.ipynb hold different answers" in student.hold
    assert "--separate" in student.remedy


def test_the_roster_names_the_missing_and_holds_what_it_contradicts(take_in):
    roster = "ID,Name,Roll no\n11,One,R1\n22,Two,R2\n33,Three,R3\n"
    files = {"one_11_1_a.ipynb": A, "two_22_2_a.ipynb": work("R9"), "x_44_3_a.ipynb": work("R4")}
    students = take_in(files, roster=roster)
    assert students["11"].is_gradable and students["11"].name == "One"
    assert "the list gives R2" in students["22"].hold
    assert students["33"].attempts == () and "not on the list" in students["44"].hold


def test_one_students_lms_id_may_be_anothers_roll_number(take_in):
    files = {"one_11_1_a.ipynb": work("22"), "two_22_2_a.ipynb": work("11")}
    students = take_in(files, roster="ID,Name,Roll no\n11,One,22\n22,Two,11\n")
    assert [(s.name, s.hold) for s in students.values()] == [("One", ""), ("Two", "")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("name", ["hw1", "again"])
def test_downloads_add_up_and_their_order_decides_nothing(tmp_path, order, name):
    first = {MOODLE(1, "hw1"): A, MOODLE(2, "hw1"): B}
    second = {MOODLE(1, name): OTHER_ANSWER, MOODLE(2, name): blank("R2"), MOODLE(3, "hw1"): C}
    desk = Desk(tmp_path)
    students = desk.take(*[first, second][::order])
    assert [len(student.attempts) for student in students.values()] == [2, 2, 1]
    assert desk.copies[students["2"].counted["hw1"].content] == as_bytes(B)
    assert "more finished than" in students["2"].notes[0]
    assert "nothing shows which is final" in students["1"].hold
    for attempt in students["1"].attempts:
        settled = desk.settle("1", file=attempt.id)["1"]
        assert settled.counted == {"hw1": attempt} and len(settled.attempts) == 2


def test_another_students_mail_with_the_same_name_and_roll_number_replaces_nothing(tmp_path):
    desk, other = Desk(tmp_path), append(blank("R1"), {"p2_slope_answer": "choice2 = 'A'"})
    (student,) = desk.take({"hw1.ipynb": A}, {"hw1.ipynb": other}).values()
    assert len(student.attempts) == 2 and "--separate" in student.remedy
    apart = desk.settle("R1", separate=True)
    assert len(apart) == 2 and all("also in the work of" in s.hold for s in apart.values())
    assert all(map(graded_file, desk.settle(min(apart), roll_number="R2").values()))


def test_an_id_is_never_shared_between_systems(take_in):
    students = take_in({"one_11_501_hw1.ipynb": A}, {"mail.ipynb": work("11")})
    assert sorted(student.roll_number for student in students.values()) == ["11", "R1"]
    assert len({student.key for student in students.values()}) == 2


def test_mailed_work_can_be_moved_to_the_student_whose_it_is(tmp_path):
    desk = Desk(tmp_path, "Student,ID,SIS User ID\nOne,11,R1\n")
    students = desk.take({"one_11_501_hw1.ipynb": A}, {"mail.ipynb": OTHER_ANSWER})
    assert students["11"].is_gradable and "also in the work of 11" in students["R1"].hold
    (student,) = desk.settle("11", file=students["R1"].attempts[0].id).values()
    assert graded_file(student) == "mail.ipynb" and len(student.attempts) == 2


@pytest.mark.parametrize(
    ("title", "evidence"),
    [("HW1", ""), ("Line_fitting", "receipts"), ("Line_fitting", "roster"), ("Set_1", "")],
)
def test_a_username_is_kept_whole(take_in, title, evidence):
    name = f"{title}_{{}}_attempt_2026-03-01-10-00-00{{}}".format
    files = {name("ann_lee", "_hw_1.ipynb"): A, name("ann_roy", "_hw1.ipynb"): B}
    if evidence == "receipts":
        files[name("ann_lee", ".txt")] = "Name: Made Up (ann_lee)\r\nAssignment: Line_fitting"
    roster = "Username\nann_lee\nann_roy\n" if evidence == "roster" else None
    assert take_in(files, roster=roster).keys() == {"ann_lee", "ann_roy"}


def test_a_canvas_name_may_end_in_a_number(take_in):
    roster = "Student,ID,SIS User ID\nMade Up 2,11,R1\n"
    assert take_in({"made_up_2_11_501_hw1.ipynb": A}, roster=roster)["11"].is_gradable


def test_the_test_student_is_left_out_and_named(tmp_path):
    desk = Desk(tmp_path, 'Student,ID,SIS User ID\nOne,11,R1\n"Student, Test",99,\n')
    students = desk.take({"one_11_1_a.ipynb": A, "studenttest_99_2_a.ipynb": A})
    assert students.keys() == {"11"} and students["11"].is_gradable and desk.left_out == ["99"]


WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade)
Participant 7,Made Up,{},Team B,,30.00,Yes,"Friday, 15 January 2027, 5:04 PM",-
Participant 8,Second One,Submitted for grading,Team A,,30.00,Yes,-,-
Participant 9,Third Student,Submitted for grading,Team A,,30.00,Yes,-,-
"""


def test_every_member_of_a_moodle_group_is_credited_and_nobody_else(take_in):
    students = take_in({"Team A_7_assignsubmission_file/hw1.ipynb": A}, roster=WORKSHEET)
    assert {who: s.is_gradable for who, s in students.items()} == {"7": False, "8": True, "9": True}
    assert students["8"].name == "Second One" and not students["7"].attempts


def test_a_canvas_group_is_held_until_its_members_are_named(tmp_path):
    desk = Desk(tmp_path, "Student,ID,SIS User ID\nMade Up,11,R1\nSecond One,22,R2\nThird,33,R3\n")
    assert "--members" in desk.take({"kestrels_11_501_hw1.ipynb": A})["11"].remedy
    students = desk.settle("11", members="11,22")
    assert [student.is_gradable for student in students.values()] == [True, True, False]


@pytest.mark.parametrize("name", ["Made Up", "Participant"])
def test_moodles_worksheet_tells_of_late_work_and_drafts(take_in, name):
    files = {f"{name}_7_assignsubmission_file/hw1.ipynb": A}
    late = take_in(files, roster=WORKSHEET.format("Submitted for grading - 4 mins late"))["7"]
    assert late.is_gradable and late.late and late.late_by == timedelta(minutes=4)
    assert late.listed_time == datetime(2027, 1, 15, 17, 4)
    assert "draft" in take_in(files, roster=WORKSHEET.format("Draft (not submitted)"))["7"].hold


@pytest.mark.parametrize("name", ["Made Up,", ""])
def test_a_worksheet_in_another_language_gives_no_lateness(take_in, name):
    headings = (
        f"ID,{'Vollständiger Name,' * bool(name)}Status,Bewertung,Bestwertung,Zuletzt geändert"
    )
    row = f'Teilnehmer/in{{}},{name}Abgegeben - 2 Stunden zu spät,,"30,00",-'.format
    roster = "\n".join([headings, row(7), row(8)])
    student = take_in({MOODLE(7, "hw1"): A}, roster=roster)["7"]
    assert student.is_gradable and student.late is None and student.listed_time is None


def test_brightspace_gives_times_and_needs_the_name_beside_the_roll_number(take_in):
    name = "{}-900 - {} - Jan 15, 2027 {}/hw1.ipynb".format
    files = {name(1, "Made Up", "504 PM"): A, name(1, "Made Up", "1204 AM"): OTHER_ANSWER}
    files |= {name(2, "Somebody Else", "504 PM"): B, "index.html": "<html>"}
    roster = "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#R1,Up,Made,#\n#R2,Two,A,#\n"
    students = take_in(files, roster=roster)
    assert students.keys() == {"1-900", "2-900"} and "not Somebody Else" in students["2-900"].hold
    assert students["1-900"].handed_in == datetime(2027, 1, 15, 17, 4)


def test_a_name_alone_is_no_match_and_the_remedy_gives_the_number(take_in):
    student = take_in({MOODLE(7, "hw1"): work("R9")}, roster="Roll no,Name\nR1,Made Up\n")["7"]
    assert "only the name matches" in student.hold and "--roll-number R1" in student.remedy


def test_a_file_that_was_too_large_counts_once_the_limit_is_raised(tmp_path):
    desk = Desk(tmp_path, notebook_mb=0.01)
    assert desk.take({"one/hw1.ipynb": A})["one"].hold
    desk.inbox.limits = {}
    assert desk.take({"one/hw1.ipynb": A})["one"].is_gradable


def test_no_zip_entry_lands_outside_its_folder(take_in, tmp_path):
    names = ("../../escaped.ipynb", f"{tmp_path}/absolute.ipynb", "..\\..\\back.ipynb")
    students = take_in(dict(zip(names, (A, B, C), strict=True)))
    assert {student.roll_number for student in students.values()} == {"R1", "R2", "R3"}
    written = snapshot(tmp_path.parent)
    assert not [name for name in written if name.endswith(("escaped.ipynb", "absolute.ipynb"))]


def test_a_link_to_the_solutions_is_not_followed(take_in, tmp_path):
    (tmp_path / "in/one").mkdir(parents=True)
    (tmp_path / "in/one/hw1.ipynb").symlink_to(homework().folder / "hw1.ipynb")
    assert "is a link" in take_in(tmp_path / "in")["one"].hold


def test_limits_are_refused_by_name(take_in):
    assert "--notebook-mb" in take_in({"one/hw1.ipynb": A}, notebook_mb=0.01)["one"].hold
    with pytest.raises(GradingError, match="--zip-entries"):
        take_in({"a.ipynb": A, "b.ipynb": B}, zip_entries=1)
    with pytest.raises(GradingError, match="--zip-mb"):
        take_in({"a.ipynb": b" " * 2**21}, zip_mb=1)


def test_a_bad_download_gets_a_plain_message(take_in, tmp_path):
    whole = write_zip(tmp_path / "whole.zip", {"a.ipynb": A}).read_bytes()
    for source, message in [
        (put(tmp_path / "cut.zip", whole[:-40]), "Download it again"),
        (tmp_path / "nothing.zip", "There is no file or folder"),
        (homework().folder.parent, "the course's own solutions"),
    ]:
        with pytest.raises(GradingError, match=message):
            take_in(source)


def test_one_damaged_entry_holds_only_its_student(take_in, tmp_path):
    path = write_zip(tmp_path / "class.zip", {"one/a.ipynb": A, "two/a.ipynb": B})
    data = bytearray(path.read_bytes())
    data[200:220] = bytes(20)
    assert zipfile.is_zipfile(put(path, bytes(data)))
    students = take_in(path)
    assert "damaged" in students["one"].hold and students["two"].is_gradable


@pytest.mark.parametrize("who", ["..", "a/b", "CON", "<b>", "x" * 300, "=1+1", "a*", " "])
def test_any_name_gives_a_safe_folder_of_its_own(who):
    key = student_key(who)
    assert key.replace("_", "").isalnum() and len(key) < 64 and key != student_key(f"{who}!")


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_student_whose_first_name_is_a_dot_is_no_hidden_file(take_in, tmp_path, as_folder):
    name = ". Madeup_7_assignsubmission_file_hw1.ipynb"
    files = {name: A, f"._{name}": b"\0"}
    (student,) = take_in(write_folder(tmp_path / "in", files) if as_folder else files).values()
    assert student.is_gradable and len(student.attempts) == 1


@pytest.mark.parametrize("name", ["mine.jpg", "mine.docx", "mine.csv"])
def test_a_loose_file_is_held_until_it_is_given_a_roll_number(tmp_path, name):
    desk = Desk(tmp_path)
    students = desk.take({"mine.ipynb": A, name: b"\xff", "class.csv": "Roll no"})
    assert students.keys() == {"R1", "mine"} and "--roll-number" in students["mine"].remedy
    (student,) = desk.settle("mine", roll_number="R1").values()
    assert student.is_gradable and [a.name for a in student.enclosures] == [name]


@pytest.mark.parametrize(
    ("notebook", "other", "path"),
    [
        ("one/hw1.ipynb", "one/data/mine.txt", "data/mine.txt"),
        ("one/hw1/hw1.ipynb", "one/hw1/a/b/mine.txt", "a/b/mine.txt"),
        ("one/deep/hw1.ipynb", "one/tools.py", "tools.py"),
        ("one/hw1.ipynb", "one/more.zip:data:mine.txt", "data/mine.txt"),
        ("one/all.zip:hw:hw1.ipynb", "one/all.zip:hw:data:mine.txt", "data/mine.txt"),
        ("one/all.zip:hw1.ipynb", "one/tools.py", "tools.py"),
        ("one/hw1.ipynb", "one/more.zip:..:..:mine.txt", "mine.txt"),
        ("up_7_501_hw1.ipynb", "up_7_502_tools.py", "tools.py"),
        ("up_7_501_hw1.ipynb", "up_7_502_more.zip:data:mine.txt", "data/mine.txt"),
        (MOODLE(7, "hw1"), "Made Up_7_assignsubmission_file_/data/mine.txt", "data/mine.txt"),
        ("A_7_assignsubmission_file_hw1.ipynb", "A_7_assignsubmission_file_tools.py", "tools.py"),
    ],
)
def test_a_file_keeps_its_path_beside_the_notebook(take_in, notebook, other, path):
    (student,) = take_in({notebook: A, other: "1"}).values()
    assert [file.path_beside(student.counted["hw1"]) for file in student.enclosures] == [path]


def test_files_that_are_alike_are_all_kept_but_released_ones_are_not(tmp_path):
    files = {"one/hw1.ipynb": A, "one/a/run.txt": "1", "one/b/run.txt": "1", "one/copy.png": "PNG"}
    desk, with_figure = Desk(tmp_path), replace(homework(), files={"figure.png": b"PNG"})
    desk.take(files)
    (student,), _ = gather_students(with_figure, desk.inbox, desk.survey)
    assert [file.path for file in student.enclosures] == ["one/a/run.txt", "one/b/run.txt"]


@pytest.mark.parametrize("word", ["poging", "intento", "Versuch", "deneme", "尝试"])
def test_blackboard_is_known_in_any_language(take_in, word):
    name = f"hw1_m_up_{word}_2026-03-01-10-00-00"
    student = take_in({f"{name}_my_hw1.ipynb": A, f"{name}.txt": "Naam: Made Up (m_up)"})["m_up"]
    assert graded_file(student) and student.handed_in == datetime(2026, 3, 1, 10)
    assert student.name == "Made Up"


@pytest.mark.parametrize("ending", ["/hw1.ipynb", " - hw1.ipynb"])
@pytest.mark.parametrize("number", ["N0123456", "20270017", "mup"])
def test_brightspace_may_put_a_student_number_before_the_name(take_in, number, ending):
    files = {f"123456-78901 - {number} - Full Name- 15 January 2027 2359{ending}": A}
    assert take_in(files)["123456-78901"].name == "Full Name"
    roster = f"OrgDefinedId,End-of-Line Indicator\n#{number},#\n"
    (student,) = take_in(files, roster=roster).values()
    assert graded_file(student) and student.handed_in == datetime(2027, 1, 15, 23, 59)


TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 7,Made Up,{0},Team_A: x/y,,30.00
Participant 8,Second One,{0},Team_A: x/y,,30.00
Participant 9,Third Student,Submitted for grading,Wrens,,30.00
"""


@pytest.mark.parametrize(
    "folders",
    [
        ("Team A xy_1", "Wrens_7"),
        ("Team A xy-Made Up_7", "Team A xy-Second One_8", "Wrens-Third Student_9"),
        ("Team A xy-Participant_7", "Team A xy-Participant_8", "Wrens-Participant_9"),
    ],
    ids=["new", "old", "old and blind"],
)
def test_each_of_moodles_ways_to_name_a_groups_work(tmp_path, folders):
    files = {f"{f}_assignsubmission_file/hw1.ipynb": B if "Wrens" in f else A for f in folders}
    desk = Desk(tmp_path, TEAMS.format("Submitted for grading"))
    found = {
        who: (s.hold, desk.copies[s.counted["hw1"].content]) for who, s in desk.take(files).items()
    }
    assert found == {"7": ("", as_bytes(A)), "8": ("", as_bytes(A)), "9": ("", as_bytes(B))}
    drafts = Desk(tmp_path, TEAMS.format("Draft (not submitted)")).take(files)
    assert drafts.pop("9").is_gradable and {"draft" in s.hold for s in drafts.values()} == {True}


def test_a_group_is_not_taken_for_the_member_whose_roll_number_it_typed(tmp_path):
    desk = Desk(tmp_path, "Roll no,Name\nR1,Made Up\nR2,Second One\n")
    assert "--members" in desk.take({"Wrens_7_assignsubmission_file/hw1.ipynb": A})["7"].remedy
    students = desk.settle("7", members="R1, r2,")
    assert {who: s.is_gradable for who, s in students.items()} == {"R1": True, "R2": True}


def test_a_roll_number_under_a_strangers_name_is_held(take_in):
    files = {"upmade_11_1_a.ipynb": A, "elsesomebody_22_2_a.ipynb": B}
    students = take_in(files, roster="Roll no,Name\nR1,Made Up\nR2,Third Student\n")
    assert students["11"].is_gradable and "R2 to Third Student" in students["22"].hold


@pytest.mark.parametrize("classmates", [0, 1, 2])
@pytest.mark.parametrize("listed", ["Made Up", "राम शर्मा"])
def test_a_hold_for_a_name_does_not_depend_on_who_else_handed_in(tmp_path, listed, classmates):
    roster = f"Canvas ID,Roll no,Name\n11,R1,{listed}\n22,R2,Second One\n33,R3,Third Student\n"
    others = [("onesecond_22_2_a.ipynb", B), ("studentthird_33_3_a.ipynb", C)][:classmates]
    desk = Desk(tmp_path, roster)
    students = desk.take({"kestrels_11_1_a.ipynb": A, **dict(others)})
    reason = f"the list gives this id to {listed}, and kestrels may be a group's name"
    assert {who: s.hold for who, s in students.items() if s.hold} == {"11": reason}
    student = desk.settle("11", accept=True)["11"]
    assert student.is_gradable and student.name == listed


def test_a_strange_name_does_not_hide_a_wrong_roll_number(take_in):
    roster = "Canvas ID,Roll no,Name\n11,R1,Made Up\n"
    hold = take_in({"kestrels_11_1_a.ipynb": B}, roster=roster)["11"].hold
    assert "may be a group's" in hold and "the list gives R1" in hold


def test_a_classmates_roll_number_is_held_though_they_share_a_surname(take_in):
    roster = "Roll no,Name\nR1,Made Up\nR2,Dreamt Up\n"
    student = take_in({MOODLE(7, "hw1"): B}, roster=roster)["7"]
    assert student.hold == "the list gives roll number R2 to Dreamt Up, not Made Up"


@pytest.mark.parametrize("heading", ["Canvas ID", "Room"])
def test_a_list_in_another_script_holds_nobody(take_in, heading):
    files = {"ram_11_1_a.ipynb": A, "rima_22_2_a.ipynb": B, "sita_33_3_a.ipynb": C}
    roster = f"{heading},Roll no,Name\n11,R1,राम\n22,R2,रीमा\n33,R3,सीता\n44,R4,गीता\n"
    students = take_in(files, roster=roster)
    assert [s.name for s in students.values() if s.is_gradable] == ["राम", "रीमा", "सीता"]


@pytest.mark.parametrize("ending", ["/hw1.ipynb", " - my - hw1.ipynb"])
@pytest.mark.parametrize(
    ("when", "is_read"),
    [
        ("Jan 15, 2027 504 PM", True),
        ("15 January 2027 1704", True),
        ("15 January, 2027 5_04 pm", True),
        ("2027-01-15 1704", False),
        ("01-02-2027 504 PM", False),
        ("15 janv. 2027 17 h 04", False),
        ("15 de enero de 2027 504 p. m.", False),
    ],
)
def test_brightspaces_ids_are_read_however_it_spells_the_date(take_in, when, is_read, ending):
    student = take_in({f"900-11 - Made Up - {when}{ending}": A})["900-11"]
    assert student.is_gradable and student.name == "Made Up"
    assert student.handed_in == (datetime(2027, 1, 15, 17, 4) if is_read else None)


def test_a_brightspace_sheet_without_names_is_said_to_need_them(take_in):
    files = {"1-900 - Made Up - Jan 15, 2027 504 PM/hw1.ipynb": A}
    student = take_in(files, roster="OrgDefinedId,End-of-Line Indicator\n#R1,#\n")["1-900"]
    assert "export it with last and first names" in student.hold


def test_another_homeworks_folder_is_passed_over_unless_it_holds_this_one(take_in):
    files = {"one/hw1/a.ipynb": A, "one/hw2/a.ipynb": work("R1", "hw2"), "two/hw2/a.ipynb": B}
    students = take_in(files | {"one/hw2/photo.jpg": b"\xff"})
    assert [(s.id, len(s.attempts), s.hold) for s in students.values()] == [
        ("one", 1, ""),
        ("two", 1, ""),
    ]


def test_a_groups_later_upload_holds_each_member(tmp_path):
    sheet = "Identifier,Status,Group,Last modified (submission)\n" + "".join(
        f"Participant {n},Submitted for grading,Wrens,15 January 2027 {{0}}\n" for n in (7, 8)
    )
    desk = Desk(tmp_path, sheet.format("15:10"))
    name = "Wrens_1_assignsubmission_file/hw1.ipynb"
    students = list(desk.take({name: A}).values())
    fresh = lms.read_class_list(put(tmp_path / "fresh.csv", sheet.format("16:40")))
    take_roster(desk.inbox, fresh, students, False)
    assert ["later upload" in student.hold for student in desk.take().values()] == [True, True]


def test_a_class_from_lsq_0_2_keeps_its_missing_students(tmp_path):
    desk = Desk(tmp_path, TEAMS.format("Submitted for grading"))
    assert "in no download" in desk.take({"Wrens_1_assignsubmission_file/hw1.ipynb": A})["7"].hold
    desk.inbox.add([replace(desk.inbox.attempts[0], is_from_0_2=True)])
    assert not desk.take()["7"].hold


def test_a_student_who_is_not_on_the_list_is_called_by_what_is_known(tmp_path):
    roster = lms.read_class_list(put(tmp_path / "list.csv", "Username,Name\nother,Second One\n"))
    assert "(mup) is not on" in roster.match({"blackboard": "mup"}, "", "", False).doubt
