"""Made-up courses as release 0.1.0 graded and marked them. Never write those files again."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from lsq_widgets.course.term import open_homework
from lsq_widgets.grading.commands.ledger import Ledger
from lsq_widgets.grading.model import Mark
from tests.course.scratch import put

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent


def test_a_graded_and_marked_course_opens_whole(room):
    shutil.rmtree(room.root)
    with tarfile.open(HERE / "made_up_course_0.1.0.tar.xz") as archive:
        archive.extractall(room.folder, filter="data")
    # Its last marks for 11 and 55 were given in Formgrader, after the last lsq command.
    assert "Your marks are kept" in room.lsq("export", "hw1", fails=True)
    assert "11 (Made-up one): 31 -> 29" in room.lsq("grade", "hw1")
    for _ in range(2):
        rows = room.rows()
        assert {who: (r["roll_number"], r["status"], r["total"]) for who, r in rows.items()} == {
            "11": ("R1", "graded", "29"),
            "22": ("R2", "needs_marking", ""),
            "33": ("R3", "graded", "26"),
            "44": ("R4", "graded", "26"),
            "55": ("R5", "graded", "31"),
            "66": ("R6", "held", ""),
            "77": ("R7", "missing", ""),
        }
        assert [who for who, row in rows.items() if row["late"] == "yes"] == ["22", "33"]
        assert "changed since you marked it: p5" in rows["22"]["note"]
        assert rows["44"]["file"] == "mended.ipynb" and "proof.jpg" in rows["55"]["note"]
        for who, comment in [("11", "Well argued."), ("55", "From the photograph.")]:
            assert comment in room.feedback(who)
        with room.gradebook() as book:
            assert book.find_comment("p5", "hw1", "hw1", "22").manual_comment == "Say why."
            assert book.find_assignment("hw1").duedate
        room.lsq("grade", "hw1")
    assert room.lsq("attempts", "hw1", "22").count("madeuptwo") == 2
    room.lsq("settle", "hw1", "33", "--undo")
    assert "the list gives R3" in room.rows()["33"]["note"]

    # Of two Moodle downloads, the later one counted.
    assert "changed" not in room.lsq("grade", "hw2")
    row = room.rows("hw2")["1"]
    assert row["total"] == "23.5" and row["file"].endswith("again.ipynb")


@pytest.mark.parametrize(("own_cell", "score"), [(False, 0), (True, None)])
def test_a_blank_bonus_keeps_its_zero_unless_the_student_added_a_cell(room, own_cell, score):
    shutil.rmtree(room.root)
    with tarfile.open(HERE / "made_up_course_0.1.0.tar.xz") as archive:
        archive.extractall(room.folder, filter="data")
    path = room.root / "records/hw1/results/11.json"
    result = json.loads(path.read_bytes())
    result["verdicts"]["p7"] |= {"score": 0, "unanswered": True}
    result["cells"] += [{"slot": None, "type": "markdown", "text": "7. See here."}] * own_cell
    put(path, json.dumps(result))
    (room.root / "records/hw1/marks.json").unlink()
    ledger = Ledger(open_homework(room.folder, "hw1"))
    student = next(student for student in ledger.students if student.id == "11")
    assert ledger.records.marks(student).parts.get("p7", Mark()).score == score


def test_records_open_without_their_gradebook(room):
    for name, text in json.loads((HERE / "format_1.json").read_bytes()).items():
        put(room.root / name, text)
    room.lsq("grade", "tiny")
    rows = room.rows("tiny")
    assert {who: (row["roll_number"], row["total"]) for who, row in rows.items()} == {
        "one": ("R1", "3.5"),
        "two": ("R2", "0"),
        "R3": ("R3", ""),
    }
    assert "Nearly." in room.feedback("one", "tiny")


def test_records_of_a_later_release_are_left_alone(room):
    put(room.root / "records/hw1/inbox.json", '{"format": 99}')
    assert "later lsq" in room.lsq("grade", "hw1", fails=True)
