"""A made-up course as release 0.2.0 graded and marked it. Never write that archive again.

hw1 came from Moodle with its worksheet, and hw2 as loose files. In hw1, 1 has extra credit, 2 is
late and has a changed automatic mark, 3 has an extension, 4 enclosed a photograph, 5 was held and
accepted, 6 had a wrong roll number, 7 met the time limit, 8 and 9 are a group, 10 handed in nothing
and 11 mailed their work. The group's last mark was given in Formgrader, after the last command.
`exported/` has what that release exported next.
"""

import shutil
import tarfile
from pathlib import Path

import pytest

from tests.grading.classes import read_table
from tests.grading.store.copies import copy_of, give, put_records, totals

pytestmark = pytest.mark.slow
ARCHIVE = Path(__file__).with_name("made_up_course_0.2.0.tar.xz")
MARKS = ("student", "name", "roll_number", "file", "status", "auto_score", "manual_score")
MARKS += ("late_penalty", "total", "late")
COMMENTS = {
    "1": "Well <em>argued</em>",
    "2": "Only swapped.",
    "4": "From the photograph.",
    "8": "Changed in Formgrader.",
    "9": "Changed in Formgrader.",
}


@pytest.fixture
def exported(room, tmp_path):
    """Puts the old course in the room's place, and gives the folder of what it exported."""
    shutil.rmtree(room.folder)
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "exported"


def columns(path, names=MARKS):
    return [[row[name] for name in names] for row in read_table(path)]


def assert_exports_the_same(room, exported):
    room.lsq("export", "hw1", "--into", "worksheet.csv")
    room.lsq("export", "hw2")
    room.lsq("totals")
    for name in ("hw1", "hw2"):
        table = f"{name}-final.csv"
        assert columns(room.root / "export" / name / table) == columns(exported / table)
    sheet, entered = "hw1-final-lms.csv", ("Identifier", "Grade")
    assert columns(room.root / "export/hw1" / sheet, entered) == columns(exported / sheet, entered)
    assert read_table(room.root / "grades/totals.csv") == read_table(exported / "totals.csv")
    for who, comment in COMMENTS.items():
        assert comment in room.feedback(who)
    assert "Half of it." in room.feedback("R2", "hw2")
    with room.gradebook() as book:
        assert book.find_grade("p5", "hw1", "hw1", "1").extra_credit == 1
        assert book.find_grade("p5", "hw1", "hw1", "9").manual_score == 2.5


def test_a_graded_and_marked_course_exports_the_same_marks(room, exported):
    assert_exports_the_same(room, exported)
    for name in ("hw1", "hw2"):
        assert "final mark" not in room.lsq("grade", name)
    assert_exports_the_same(room, exported)
    assert "proof.jpg" in room.lsq("attempts", "hw1", "4")
    assert room.lsq("attempts", "hw1", "11").count(".ipynb\n") >= 2


def test_its_gradebook_undoes_no_mark_that_was_given_on_a_copy(room, exported, tmp_path):
    copy = copy_of(room, tmp_path / "copy")
    copy.lsq("export", "hw1")
    give(copy, "8", 4)
    give(copy, "4", 1)
    copy.lsq("extend", "hw1", "2", "--until", "2026-12-21 17:00")
    put_records(copy, room)
    now = totals(room)
    assert [now[who] for who in ("1", "2", "4", "8")] == ["32.5", "25.2", "27", "31"]


def test_a_gradebook_that_may_be_older_than_its_records_is_asked_about(room, exported):
    """That release left no snapshot in the gradebook, so this could be an edit or an old copy."""
    room.mark("1", "First thought.", p5=2)
    with room.gradebook() as book:
        book.find_grade("p5", "hw1", "hw1", "1").extra_credit = None
        book.db.commit()
    assert totals(room)["1"] == "" and "Well <em>argued</em>" in room.feedback("1")
    assert "gradebook.db has an earlier mark than the records: p5" in room.rows()["1"]["note"]


def test_its_archived_term_exports_the_same_marks(room, exported):
    room.folder = room.root / "terms/2026-autumn"
    room.root = room.folder / "assignments"
    room.lsq("export", "hw1")
    before = columns(exported / "2026-autumn-hw1-final.csv")
    assert columns(room.root / "export/hw1/hw1-final.csv") == before
    assert "Last term's comment." in room.feedback("old")
