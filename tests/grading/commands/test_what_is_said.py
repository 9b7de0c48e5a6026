"""What the instructor is told to do next, and what a student reads of their own answers."""

import pytest

from tests.grading.classes import Classroom, blank, read_table, unwritten, work
from tests.grading.reports.test_feedback import text_of
from tests.homework.notebooks import cell

pytestmark = pytest.mark.slow
ROSTER = "roll number,name\nR101,Made Up\nR106,Also Invented\n"


def test_feedback_shows_boxes_as_boxes_and_code_as_code_and_no_instructions(tmp_path):
    room, notebook = Classroom(tmp_path), blank()
    typed = {
        "roll_number": ['"R101"'],
        "p1_sums_answer": ["30", "-3.5e1", "4/5", '"<b>2*3*4"'],
        "p1_line_answer": ["sum_x / 7", "2"],
        "p1_prediction_answer": ["7.8\n# My own note."],
    }
    choice = next(c for c in notebook.cells if "one letter" in c.source)
    (box,) = choice.metadata.lsq.boxes
    typed[choice.metadata.nbgrader.grade_id] = ['"B"']
    for name, entries in typed.items():
        answer = cell(notebook, name)
        answer.source = answer.source.replace('= "..."', "= ...")
        for entry in entries:
            answer.source = answer.source.replace("= ...", f"= {entry}", 1)
    room.grade({"hw1.ipynb": notebook})
    said = text_of(room.feedback("R101"))
    assert "You wrote: Roll number R101" in said
    assert "You wrote: Σx 30 Σy -3.5e1 Σxy 4/5 Σx² <b>2*3*4" in said
    assert f"You wrote: {box.label} A. " in said and "one letter" not in said
    assert "b1 = sum_x / 7" in said and "# My own note." in said
    for instruction in ("Before you start", "Begin with your roll", "Press Hand in", "# answer:"):
        assert instruction not in said
    assert "Replace each" not in said.partition("b1 = sum_x")[0]


def test_after_packs_are_written_the_next_step_is_to_take_the_marks_in(tmp_path):
    room = Classroom(tmp_path)
    assert "lsq mark hw1\n" in room.grade({"hw1.ipynb": work("R101")})
    steps = room.lsq("mark", "hw1", "--pack", "packs").partition("Next")[2]
    assert "lsq mark hw1 --take FILE..." in steps and "lsq mark hw1\n" not in steps


@pytest.mark.parametrize(
    ("name", "who"),
    [("R106-roster.ipynb", "R106-roster"), ("R106-x.pdf", "R106-x"), ("R106/roster.csv", "R106")],
)
def test_a_file_that_is_no_homework_is_settled_in_one_step_and_can_count_as_0(tmp_path, name, who):
    room = Classroom(tmp_path)
    (room.folder / "class.csv").write_text(ROSTER)
    other = "R101/hw1.ipynb" if "/" in name else "hw1.ipynb"
    said = room.grade({other: unwritten("R101"), name: ROSTER}, "--roster", "class.csv")
    assert "--ignore, to count it as not handed in" in said
    room.lsq("settle", "hw1", who, "--ignore")
    assert {s: row["status"] for s, row in room.rows().items()} == {
        "R101": "graded",
        "R106": "missing",
    }
    room.lsq("totals", "--missing-as-zero")
    assert read_table(room.root / "grades/totals.csv")[1]["total"] == "0"
