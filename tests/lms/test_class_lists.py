"""The class list, as instructors and LMSs really save it."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pytest

from lsq_widgets.lms import Sheet, SheetError, read_class_list
from lsq_widgets.lms.sheets import read_sheets
from tests.course.scratch import put

CLASS = [("R01", "Made Üp"), ("R02", "Second One")]
CLEAN = "Roll number,Name\nR01,Made Üp\nR02,Second One\n"
SAVED = {
    "clean": CLEAN,
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "title and empty rows": f"Physics, term 2\n,\n{CLEAN},\n\nTotal,2\n",
    "counted": "S.No,NAME OF THE STUDENT,Roll No.\n1,Made Üp,r01\n2,Second One, R 02\n",
    "split names": "Reg. No,First name,Last name\nR01,Made,Üp\nR02,Second,One\n",
    "kept as text": 'roll_number,name\n="R01",Made Üp\n\'R02,Second One\n',
    "listed twice": CLEAN + "R01,Made Üp\n",
}


def read_roster(path):
    return read_class_list(path).students


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_class(tmp_path, form):
    members = read_roster(put(tmp_path / "roster.csv", SAVED[form]))
    assert [(member.roll_number, member.name) for member in members] == CLASS


def test_a_student_with_no_roll_number_yet_is_not_dropped(tmp_path):
    members = read_roster(put(tmp_path / "roster.csv", CLEAN + ",Late Joiner\n"))
    assert [member.id for member in members] == ["R01", "R02", "Late Joiner"]


@pytest.mark.parametrize(
    ("status", "seconds"),
    [
        ("Submitted for grading", 0),
        ("Submitted for grading - 7 secs late", 7),
        ("Submitted for grading - 1 min 1 sec late", 61),
        ("Submitted for grading - 2 hours 5 mins late - Graded -  -  - ", 7500),
        ("Submitted for grading - 1 day 4 hours late - Submission changes not allowed", 100_800),
        ("Submitted for grading - 1 year 2 days late - Released", 367 * 86400),
        ("Submitted for grading - Extension granted until: Friday, 1 May 2026, 5:00 PM", 0),
        ("Submitted for grading - Graded - follow up submission received", 0),
        ("Submitted for grading - zwei Tage late", None),
        ("Draft (not submitted) - 3 hours late", 10_800),
        ("Reopened - 3 days 1 hour late", None),
        ("No submission - Assignment is overdue by: 11 days 14 hours", None),
        ("Zur Bewertung abgegeben - 2 Stunden später", None),
        ("", None),
    ],
)
def test_moodles_status_says_how_late(tmp_path, status, seconds):
    (member,) = read_roster(put(tmp_path / "r.csv", f'Identifier,Status\nParticipant 1,"{status}"'))
    assert member.late_by == (None if seconds is None else timedelta(seconds=seconds))


def facts(tmp_path, rows):
    members = read_roster(put(tmp_path / "r.csv", Sheet(rows, is_text=True).to_bytes()))
    return [(m.ids, m.name, m.time, m.late_by, m.is_draft) for m in members]


@pytest.mark.parametrize("seed", range(8))
def test_a_worksheet_is_read_in_any_order_of_columns_and_with_rows_added(tmp_path, seed):
    (sheet,) = read_sheets(Path(__file__).with_name("moodle") / "worksheet.csv")
    order = random.Random(seed).sample(range(10), 10)
    rows = [[row[place] for place in order] for row in sheet.rows]
    rows[1:1] = [["Section A"], [""] * 10, ["out of 30"] * 10]
    found = facts(tmp_path, [["Homework 1"], *rows])
    assert found == facts(tmp_path, sheet.rows) and len(found) == 10
    assert found[-1][2:4] == (datetime(2026, 12, 24, 21), timedelta(hours=28))


def test_spaces_round_a_worksheets_cells_hide_nothing(tmp_path):
    text = "Identifier; Status; Last modified (submission)\n"
    text += "Participant 1; Submitted; 15 January 2027, 5:04 PM\n"
    (member,) = read_roster(put(tmp_path / "r.csv", text))
    assert str(member.time) == "2027-01-15 17:04:00"


def test_a_workbook_with_numbers_for_roll_numbers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Class list"], [], ["Roll No", "Name"], [2026001, "One"], [2026002.0, "Two"]):
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    assert [member.id for member in read_roster(tmp_path / "class.xlsx")] == ["2026001", "2026002"]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("R01\nR02\n", ["R01", "R02"]),
        (
            'Student,ID,SIS User ID,Section\n    Points Possible,,,\n"Up, Made",11,R01,A\n'
            '"Student, Test",99,,A\n',
            ["11"],
        ),
        ('Section,Student,ID\n,Points\u00a0Possible,\nA,"Up, Made",11\n', ["11"]),
        ("Identifier,Full name,Status,Grade\nParticipant 11,Made Up,Submitted,\n", ["11"]),
        ("Last Name,First Name,Username,Student ID\nUp,Made,mup,R01\n", ["mup"]),
        ("id,first_name,last_name,email\nmup,Made,Up,mup@example.invalid\n", ["mup"]),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#R01,#mup,#\n#,#two,#\n", ["mup", "two"]),
    ],
    ids=["bare", "Canvas", "Canvas, rearranged", "Moodle", "Blackboard", "nbgrader", "Brightspace"],
)
def test_each_export_gives_the_ids_that_its_download_uses(tmp_path, text, ids):
    assert [member.id for member in read_roster(put(tmp_path / "r.csv", text))] == ids


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "Roll number"),
        ("Colour,Size\nred,3\n", "Roll number"),
        (CLEAN + "R01,Somebody Else\n", "R01 twice"),
        (b"PK\x03\x04 cut off", "not a table"),
    ],
)
def test_what_is_no_class_list_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(SheetError, match=message):
        read_roster(put(tmp_path / "roster.csv", content))
