"""From a download to who handed in what. No notebook is run here."""

import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_notebook

from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.grading.assignment import Assignment
from lsq_widgets.course.grading.course import Course, student_key
from lsq_widgets.course.grading.documents import Unreadable, read_cells
from lsq_widgets.course.grading.inbox import Inbox
from lsq_widgets.course.grading.rebuild import rebuild, typed_roll_number
from lsq_widgets.course.grading.roll_call import call_roll
from lsq_widgets.course.grading.roster import read_roster
from lsq_widgets.course.grading.settle import settle_work
from lsq_widgets.grading.model.limits import Limits
from tests.course.grading.classes import (
    Classroom,
    as_bytes,
    blank,
    unwritten,
    work,
    write_folder,
    write_zip,
)
from tests.course.scratch import put, snapshot

A, B, C = work("R1"), work("R2"), work("R3")
OTHER_ANSWER = work("R1", p2_line_answer="a2 = 1")
BLACKBOARD = "Home_work 1_{}_attempt_2026-03-0{}-10-00-00{}"


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return Assignment(Course(Classroom(tmp_path_factory.mktemp("intake")).folder), "hw1")


@pytest.fixture
def take_in(assignment, tmp_path):
    """Each download in turn, as a zip unless it is a path. Gives the students by id."""

    def take(*downloads, roster=None, **limits):
        inbox = Inbox(assignment)
        inbox.limits = Limits(**limits)
        inbox.roster = read_roster(put(tmp_path / "roster.csv", roster)) if roster else []
        for number, files in enumerate(downloads):
            is_files = isinstance(files, dict)
            inbox.receive(write_zip(tmp_path / f"{number}.zip", files) if is_files else files)
        return {student.id: student for student in call_roll(inbox)}

    return take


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
    found = {who: (student.roll_number, student.held) for who, student in students.items()}
    assert found == {first: ("R1", ""), second: ("R2", "")}


def test_a_students_own_zip_is_opened(take_in, tmp_path):
    inner = write_zip(tmp_path / "inner.zip", {"hw/hw1.ipynb": A}).read_bytes()
    assert take_in({"one_11_501_hw1.zip": inner})["11"].is_gradable


@pytest.mark.parametrize(("name", "who"), [("one_11_501_hw1.zip", "11"), ("mine.zip", "R1")])
def test_a_photograph_in_a_students_own_zip_stays_with_them(take_in, tmp_path, name, who):
    inner = write_zip(tmp_path / "inner.zip", {"hw1.ipynb": A, "proof.jpg": b"\xff"}).read_bytes()
    students = take_in({name: inner})
    assert students.keys() == {who} and len(students[who].enclosures) == 1


def test_a_zip_inside_a_students_zip_is_named_as_the_cause(take_in, tmp_path):
    inner = write_zip(tmp_path / "inner.zip", {"hw1.ipynb": A}).read_bytes()
    outer = write_zip(tmp_path / "outer.zip", {"inner.zip": inner}).read_bytes()
    assert "a zip inside a zip" in take_in({"one_11_501_hw1.zip": outer})["11"].held


def test_a_text_file_may_hold_an_answer_but_a_receipt_does_not(take_in):
    notebook, answer, receipt = (BLACKBOARD.format("one", 1, e) for e in ("_a", "_5.txt", ".txt"))
    (student,) = take_in({notebook: A, answer: "Smooth.", receipt: "Name: One"}).values()
    assert [file.name for file in student.enclosures] == [answer]


@pytest.mark.parametrize("together", [True, False])
def test_two_students_in_one_folder_are_held_and_can_be_separated(room, tmp_path, together):
    assignment = Assignment(course := Course(room.folder), "hw1")
    first, second = {"late/a.ipynb": A, "one/a.ipynb": C}, {"late/b.ipynb": B}

    def after(*downloads):
        inbox = Inbox(assignment)
        for number, files in enumerate(downloads):
            inbox.receive(write_zip(tmp_path / f"{number}.zip", files))
        inbox.save()
        return {student.id: student.remedy for student in call_roll(inbox)}

    downloads = [first | second] if together else [first, second]
    assert "late --separate" in after(*downloads)["late"]
    settle_work(course, "hw1", "late", separate=True)
    assert after() == after(*downloads) == {"R1": "", "R2": "", "one": ""}
    settle_work(course, "hw1", "late", undo=True)
    assert after().keys() == {"late", "one"}


def test_a_spreadsheet_may_have_dropped_a_roll_numbers_leading_zeros(take_in):
    files = {"a.ipynb": work("007"), "b.ipynb": work("08"), "c.ipynb": work("8")}
    students = take_in(files, roster="Roll no,Name\n7,One\n8,Two\n")
    assert students.keys() == {"007", "08", "8"}
    assert students["007"].is_gradable and students["007"].name == "One"
    assert "also in the work of 8" in students["08"].held


def test_names_that_only_look_like_canvas_are_loose_files(take_in):
    files = {f"bsc_2026_{n}_hw1.ipynb": each for n, each in enumerate((A, B, C), 1)}
    assert take_in(files).keys() == {"R1", "R2", "R3"}


def test_with_no_roll_number_the_file_names_the_student(take_in):
    assert take_in({"someone.ipynb": work("...")}).keys() == {"someone"}


@pytest.mark.parametrize("folder", ["one/", ""])
def test_an_html_copy_and_a_blank_copy_do_not_matter(take_in, folder):
    files = {"hw1.ipynb": blank(), "hw1 (1).ipynb": A, "hw1 (1).html": "<html>"}
    (student,) = take_in({folder + name: content for name, content in files.items()}).values()
    assert student.is_gradable and student.file.name == "hw1 (1).ipynb"
    assert "graded hw1 (1).ipynb" in student.notes[0]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("one_11_501_hw1.ipynb", "one_11_777_hw1-1.ipynb"),
        (BLACKBOARD.format("one", 1, "_z.ipynb"), BLACKBOARD.format("one", 2, "_a.ipynb")),
    ],
)
def test_the_later_attempt_is_graded_unless_it_is_blank(take_in, earlier, later):
    (student,) = take_in({later: OTHER_ANSWER, earlier: A}).values()
    assert student.file.name == later and "later than" in student.notes[0]
    (student,) = take_in({later: blank("R1"), earlier: A}).values()
    assert student.is_gradable and student.file.name == earlier


def test_the_more_finished_attempt_is_graded(take_in):
    student = take_in({"one/a.ipynb": A, "one/b.ipynb": unwritten("R1")})["one"]
    assert student.is_gradable and student.file.name == "a.ipynb"


def test_two_attempts_that_nothing_puts_in_order_are_held(take_in):
    student = take_in({"one/a.ipynb": A, "one/b.ipynb": OTHER_ANSWER})["one"]
    assert "different answers" in student.held and "--file" in student.remedy


def test_a_later_attempt_that_answers_less_is_held_and_named(take_in):
    files = {"one_11_501_a.ipynb": A, "one_11_777_b.ipynb": unwritten("R1", p4_answer="a4 = 1")}
    assert "the latest (one_11_777_b.ipynb) answers less" in take_in(files)["11"].held


def test_a_damaged_last_attempt_is_held_not_passed_over(take_in):
    files = {"one_11_501_hw1.ipynb": A, "one_11_777_hw1.ipynb": as_bytes(A)[:900]}
    assert "the latest file" in take_in(files)["11"].held


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw1.ipynb", as_bytes(A)[:9000], "cut off"),
        ("hw1.ipynb", b"", "is empty"),
        ("hw1.pdf", b"%PDF-1.7", "a PDF"),
        ("hw1.ipynb", b"%PDF-1.7", "a PDF"),
        ("hw1.html", "<!DOCTYPE html>", "a web page"),
        ("hw1.py", "a1 = 2.2", "a Python script"),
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
    assert cause in students["one"].held and "Ask for" in students["one"].remedy
    assert students["two"].is_gradable


def test_a_whole_download_of_other_homework_is_refused(take_in):
    with pytest.raises(CourseError, match="holds hw2, not hw1"):
        take_in({f"{n}/hw.ipynb": work(f"R{n}", "hw2") for n in range(3)})


@pytest.mark.parametrize("names", [("one/a.ipynb", "two/a.ipynb"), ("one.ipynb", "two.ipynb")])
def test_two_students_with_one_roll_number_are_both_held(take_in, names):
    students = take_in(dict(zip(names, (A, work(" r1 ")), strict=True)))
    assert "also in the work of two" in students["one"].held
    assert "also in the work of one" in students["two"].held


def test_the_roster_names_the_missing_and_holds_what_it_contradicts(take_in):
    roster = "ID,Name,Roll no\n11,One,R1\n22,Two,R2\n33,Three,R3\n"
    files = {"one_11_1_a.ipynb": A, "two_22_2_a.ipynb": work("R9"), "x_44_3_a.ipynb": work("R4")}
    students = take_in(files, roster=roster)
    assert students["11"].is_gradable and students["11"].name == "One"
    assert "the roster gives R2" in students["22"].held
    assert students["33"].files == [] and "not on the roster" in students["44"].held


def test_one_students_lms_id_may_be_anothers_roll_number(take_in):
    files = {"one_11_1_a.ipynb": work("22"), "two_22_2_a.ipynb": work("11")}
    students = take_in(files, roster="ID,Name,Roll no\n11,One,22\n22,Two,11\n")
    assert [(s.name, s.held) for s in students.values()] == [("One", ""), ("Two", "")]


def test_a_later_download_adds_to_the_earlier_one(take_in):
    moodle = "Made Up_{}_assignsubmission_file_/{}.ipynb".format
    first = {moodle(1, "hw1"): A, moodle(2, "hw1"): B}
    students = take_in(first, {moodle(1, "again"): OTHER_ANSWER, moodle(3, "hw1"): C})
    assert [s.file.stem for s in students.values()] == ["again", "hw1", "hw1"]


def test_no_zip_entry_lands_outside_its_folder(take_in, assignment, tmp_path):
    names = ("../../escaped.ipynb", f"{tmp_path}/absolute.ipynb", "..\\..\\back.ipynb")
    students = take_in(dict(zip(names, (A, B, C), strict=True)))
    assert {student.roll_number for student in students.values()} == {"R1", "R2", "R3"}
    written = [*snapshot(tmp_path), *snapshot(assignment.course.folder.parent)]
    assert not [name for name in written if name.endswith(("escaped.ipynb", "absolute.ipynb"))]


def test_a_link_to_the_solutions_is_not_followed(take_in, assignment, tmp_path):
    (tmp_path / "in/one").mkdir(parents=True)
    (tmp_path / "in/one/hw1.ipynb").symlink_to(assignment.path)
    assert "is a link" in take_in(tmp_path / "in")["one"].held


def test_limits_are_refused_by_name(take_in):
    assert "--notebook-mb" in take_in({"one/hw1.ipynb": A}, notebook_mb=0.01)["one"].held
    with pytest.raises(CourseError, match="--zip-entries"):
        take_in({"a.ipynb": A, "b.ipynb": B}, zip_entries=1)
    with pytest.raises(CourseError, match="--zip-mb"):
        take_in({"a.ipynb": b" " * 2**21}, zip_mb=1)


def test_a_bad_download_gets_a_plain_message(take_in, assignment, tmp_path):
    whole = write_zip(tmp_path / "whole.zip", {"a.ipynb": A}).read_bytes()
    for source, message in [
        (put(tmp_path / "cut.zip", whole[:-40]), "Download it again"),
        (tmp_path / "nothing.zip", "There is no file or folder"),
        (assignment.course.folder, "the course's own solutions"),
    ]:
        with pytest.raises(CourseError, match=message):
            take_in(source)


def test_one_damaged_entry_holds_only_its_student(take_in, tmp_path):
    path = write_zip(tmp_path / "class.zip", {"one/a.ipynb": A, "two/a.ipynb": B})
    data = bytearray(path.read_bytes())
    data[200:220] = bytes(20)
    assert zipfile.is_zipfile(put(path, bytes(data)))
    students = take_in(path)
    assert "damaged" in students["one"].held and students["two"].is_gradable


@pytest.mark.parametrize("who", ["..", "a/b", "CON", "<b>", "x" * 300, "=1+1", "a*", " "])
def test_any_name_gives_a_safe_folder_of_its_own(who):
    key = student_key(who)
    assert key.replace("_", "").isalnum() and len(key) < 64 and key != student_key(f"{who}!")


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "checksum", "id"]), inner)
    ),
    max_leaves=5,
)
FIELDS = st.sampled_from(
    ["source", "metadata", "cell_type", "id", "execution_count", "attachments"]
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, len(A.cells) - 1), FIELDS, JUNK), max_size=30), st.randoms()
)
def test_any_mangling_still_rebuilds_on_the_released_tests(assignment, changes, dice):
    notebook = json.loads(as_bytes(A))
    for index, field, junk in changes:
        notebook["cells"][index][field] = junk
    notebook["cells"] = dice.choices(notebook["cells"], k=dice.randrange(80))
    with suppress(Unreadable):
        cells = rebuild(assignment, read_cells(as_bytes(notebook))).cells
        assert typed_roll_number(assignment, cells) in ("R1", "")
        tests = [c.text for c in cells if c.slot is not None and assignment.cells[c.slot].is_test]
        assert tests == [each.text for each in assignment.cells if each.is_test]
