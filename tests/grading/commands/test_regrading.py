"""A term's worth of running `lsq grade` again: late work, settling, corrections and crashes."""

import os
import re
import signal
import subprocess
import time
import zipfile

import nbformat
import psutil
import pytest

from lsq_widgets.course.term import open_homework
from lsq_widgets.grading.commands.ledger import Ledger
from lsq_widgets.grading.model import Mark
from lsq_widgets.grading.store import MarkConflict, Records
from tests.course.scratch import edit_notebook, git, put, snapshot
from tests.grading.classes import (
    LSQ,
    as_bytes,
    read_table,
    unwritten,
    work,
    write_folder,
    write_zip,
)
from tests.homework.notebooks import cell, set_points

pytestmark = pytest.mark.slow


@pytest.fixture
def runs(monkeypatch):
    """The roll number of each student's notebook that is executed."""
    seen, save = [], Records.save_result

    def counting(self, attempt, result):
        seen.append(result.roll_number)
        save(self, attempt, result)

    monkeypatch.setattr(Records, "save_result", counting)
    return seen


def state(room):
    return {who: (row["status"], row["total"]) for who, row in room.rows().items()}


def test_from_download_through_late_work_to_export(room, runs, tmp_path):
    files = {"one_11_501_hw1.ipynb": work("R1"), "two_22_502_hw1.ipynb": work("R2")}
    sheet = "Student,ID,Homework 1 (4001)\n=1+1,11,\n<b>Two</b>,22,\nThree,33,\nFour,44,\n"
    roster, first = put(tmp_path / "class.csv", sheet), write_zip(tmp_path / "1.zip", files)
    before = first.read_bytes()
    assert "lsq mark hw1" in room.lsq("grade", "hw1", first, "--roster", roster)
    assert first.read_bytes() == before and sorted(runs) == ["R1", "R2"]
    assert room.rows()["11"]["name"] == "'=1+1"
    assert (room.rows()["33"]["status"], room.rows()["33"]["auto_score"]) == ("missing", "")
    assert "<b>Two" not in room.feedback("22") + (room.root / "grades/hw1-report.html").read_text()

    assert "2 to be marked" in room.lsq("export", "hw1", fails=True)
    assert not list(room.root.glob("export/hw1/*"))
    room.mark("11", "Well *argued*.", p5=3, p7=2)
    assert "NOT FINAL" in room.lsq("export", "hw1", "--partial")
    partial = read_table(room.root / "export/hw1/hw1-partial.csv")
    assert [row["total"] for row in partial] == ["31", "", "", ""]
    room.mark("22", p5=1.5, p7=0)

    runs.clear()
    room.lsq("grade", "hw1", first)
    assert runs == [] and state(room)["22"] == ("graded", "27.5")

    del files["two_22_502_hw1.ipynb"]
    files["two_LATE_22_600_hw1-1.ipynb"] = work("R2", p5="And one more reason.")
    files["three_LATE_33_601_hw1.ipynb"] = unwritten("R3", p2_line_answer="a2 = 1")
    room.lsq("grade", "hw1", write_zip(tmp_path / "2.zip", files))
    assert sorted(runs) == ["R2", "R3"]
    for _ in range(2):  # The flag outlives the run that raised it.
        assert state(room) == {
            "11": ("graded", "31"),
            "22": ("needs_marking", ""),
            "33": ("graded", "24"),
            "44": ("missing", ""),
        }
        assert "changed since you marked it: p5;" in room.rows()["22"]["note"]
        room.lsq("export", "hw1", fails=True)
    assert [row["late"] for row in room.rows().values()] == ["", "yes", "yes", ""]
    with room.gradebook() as book:
        assert book.find_grade("p5", "hw1", "hw1", "22").manual_score == 1.5

    room.mark("22", p5=4)
    room.lsq("export", "hw1", "--into", roster)
    exports = room.root / "export/hw1"
    names = {path.name for path in exports.iterdir()}
    assert names == {"hw1-final.csv", "hw1-final-feedback.zip", "hw1-final-lms.csv"}
    entered = [row["Homework 1 (4001)"] for row in read_table(exports / "hw1-final-lms.csv")]
    assert entered == ["31", "30", "24", ""] and roster.read_text() == sheet
    with zipfile.ZipFile(exports / "hw1-final-feedback.zip") as archive:
        assert len(archive.namelist()) == 3
        returned = archive.read("one_11_501_hw1.ipynb").decode()
    nbformat.validate(nbformat.reads(returned, 4))
    page = room.feedback("11")
    assert "31 out of 30" in returned and "argued" in returned
    assert "31 out of 30" in page and "Well <em>argued</em>." in page
    assert not re.search(r'(src|href)="(?!#|data:)', page)
    assert "Removed hw1-final-lms.csv" in room.lsq("export", "hw1")

    room.mark("11", p9=0)
    output = room.lsq("grade", "hw1")
    assert "out of date" in output and "11 (=1+1): 31 -> 28" in output
    listing = room.lsq("attempts", "hw1", "22")
    assert re.search(r"600_hw1-1.ipynb\s+COUNTS", listing) and "two_22_502_hw1.ipynb" in listing
    row = room.rows()["11"]
    assert (row["auto_score"], row["manual_score"], row["total"]) == ("26", "2", "28")


def test_marks_survive_a_corrected_source_and_a_lost_gradebook(room, runs):
    room.grade({"one/hw1.ipynb": work("R1", p2_slope_answer="choice2 = 'A'")})
    room.mark("one", "Good.", p5=4, p7=1)

    def correct(notebook):
        cell(notebook, "p2_slope").source = "assert choice2 in 'AC'"
        set_points(notebook, "p9", 5)
        notebook.cells.remove(cell(notebook, "p4"))

    edit_notebook(room.root / "source/hw1/hw1.ipynb", correct)
    assert "lsq grade hw1" in room.lsq("export", "hw1", fails=True)
    assert "one: 30 -> 31" in room.lsq("grade", "hw1")
    assert state(room) == {"one": ("graded", "31")} and runs == ["R1", "R1"]
    put(room.root / "gradebook.db", "damaged " * 100)
    assert "move it away" in room.lsq("grade", "hw1", fails=True)
    (room.root / "gradebook.db").unlink()
    room.lsq("grade", "hw1")
    assert state(room) == {"one": ("graded", "31")} and "Good." in room.feedback("one")


def test_changing_only_the_points_regrades(room):
    room.grade({"one/hw1.ipynb": unwritten("R1")})
    edit_notebook(
        room.root / "source/hw1/hw1.ipynb",
        lambda notebook: set_points(notebook, "p9", 10),
    )
    room.lsq("grade", "hw1")
    assert state(room) == {"one": ("graded", "33")}


def test_a_mark_is_given_again_when_its_points_change(room):
    room.grade({"one/hw1.ipynb": work("R1")})
    room.mark("one", p5=4, p7=0)
    source = room.root / "source/hw1/hw1.ipynb"
    edit_notebook(source, lambda notebook: cell(notebook, "p5").metadata.nbgrader.update(points=2))
    assert "one: 30 -> needs_marking" in room.lsq("grade", "hw1")
    assert "points changed since you marked it: p5" in room.rows()["one"]["note"]
    room.mark("one", p5=4)
    assert "1 to be marked" in room.lsq("export", "hw1", fails=True)
    room.mark("one", p5=2)
    room.lsq("export", "hw1")
    assert state(room) == {"one": ("graded", "28")}


def test_marks_are_carried_over_to_a_renamed_part_only_on_the_instructors_word(room):
    room.grade({"one/hw1.ipynb": work("R1")})
    room.mark("one", "Good.", p5=3, p7=1)

    def rename(notebook):
        cell(notebook, "p5").metadata.nbgrader.grade_id = "why_squares"
        notebook.cells.remove(cell(notebook, "p7"))

    edit_notebook(room.root / "source/hw1/hw1.ipynb", rename)
    assert "--renamed p5=NEW_ID" in room.lsq("grade", "hw1", fails=True)
    assert "has no why" in room.lsq("grade", "hw1", "--renamed", "p5=why", fails=True)
    assert "--dropped p7" in room.lsq("grade", "hw1", "--renamed", "p5=why_squares", fails=True)
    assert "one: 30 -> 29" in room.lsq("grade", "hw1", "--dropped", "p7")
    assert "Good." in room.feedback("one")


def test_a_mark_given_in_both_places_waits_for_a_decision(room):
    room.grade({"one/hw1.ipynb": work("R1")})
    room.mark("one", p7=0)
    ledger = Ledger(open_homework(room.folder, "hw1"))
    (student,) = ledger.students
    verdict = ledger.result(student).verdicts["p5"]

    def give(score, seen):
        mark = Mark(score, 0, "Here.", verdict.answer, verdict.points, "First")
        ledger.records.give(student, "p5", mark, seen)

    give(2, seen=0)
    with pytest.raises(MarkConflict, match="First"):
        give(1, seen=0)
    room.mark("one", p5=3)
    room.lsq("export", "hw1", fails=True)
    assert "in Formgrader and in lsq mark (2, 'Here.')" in room.rows()["one"]["note"]
    give(4, seen=2)
    room.lsq("export", "hw1")
    with room.gradebook() as book:
        assert book.find_submission("hw1", "one").score == 30 == float(room.rows()["one"]["total"])


def test_scores_that_cannot_be_trusted_are_shown_and_held_until_they_are_accepted(room):
    lacking = "a2 = 0\nimport not_a_module\na2 = 40"
    output = room.grade(
        {f"{n}/hw1.ipynb": unwritten(f"R{n}", p2_line_answer=lacking) for n in (1, 2)}
    )
    assert "provisional score: 24 of 26" in output and "lsq settle hw1 1 2 --accept" in output
    row = room.rows()["1"]
    assert (row["status"], row["auto_score"], row["total"]) == ("held", "24", "")
    assert "not_a_module" in row["note"] and "2 held" in room.lsq("export", "hw1", fails=True)
    assert "no student" in room.lsq("settle", "hw1", "1", "3", "--accept", fails=True)
    assert "several" in room.lsq("settle", "hw1", "1", "2", "--roll-number", "R7", fails=True)
    room.lsq("settle", "hw1", "1", "2", "--accept")
    assert state(room) == {"1": ("graded", "24"), "2": ("graded", "24")}

    # The same fault now costs more, which nobody has accepted.
    edit_notebook(
        room.root / "source/hw1/hw1.ipynb",
        lambda notebook: set_points(notebook, "p2_line", 10),
    )
    assert "provisional score: 24 of 34" in room.lsq("grade", "hw1")
    assert set(state(room).values()) == {("held", "")}


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx", "notes.txt", "scans/one/page.pdf"])
def test_a_file_with_no_work_in_it_changes_nothing(room, tmp_path, name):
    put(tmp_path / name, "Roll number,Marks\nR1,20\n")
    with open_homework(room.folder, "hw1").course.locked():
        before = snapshot(room.folder)
    source = tmp_path / name.partition("/")[0]
    assert "holds no work for hw1" in room.lsq("grade", "hw1", source, fails=True)
    assert snapshot(room.folder).keys() - {"assignments/records/.lock"} <= before.keys()
    assert "Nothing has been graded" in room.lsq("totals", fails=True)


def test_a_source_that_fails_its_own_tests_grades_nobody(room):
    def spoil(notebook):
        cell(notebook, "p4").source += "\nassert hieght == 7"

    edit_notebook(room.root / "source/hw1/hw1.ipynb", spoil)
    write_folder(room.inbox, {"a.ipynb": work("R1")})
    assert "p4: NameError" in room.lsq("grade", "hw1", room.inbox, fails=True)
    assert not (room.root / "grades/hw1.csv").exists()


def test_each_kind_of_held_work_can_be_settled(room, tmp_path):
    files = {
        "cut/hw1.ipynb": as_bytes(work("R1"))[:5000],
        "unclear/a.ipynb": unwritten("R2"),
        "unclear/b.ipynb": unwritten("R2", p2_line_answer="a2 = 1"),
        "owner/hw1.ipynb": unwritten("R3"),
        "typo/hw1.ipynb": unwritten("R3"),
        "stray/notes.pdf": b"%PDF",
    }
    output = room.grade(files)
    before = snapshot(room.inbox)
    assert set(state(room).values()) == {("held", "")} and "lsq settle hw1 cut --file" in output
    assert {row["auto_score"] for row in room.rows().values()} == {""}
    assert "5 held" in room.lsq("export", "hw1", fails=True)
    for arguments, message in [
        (["nobody", "--accept"], "no student"),
        (["cut"], "Say what to do"),
        (["cut", "--accept"], "cannot be graded"),
        (["unclear", "--file", "c.ipynb"], "unclear/a.ipynb, unclear/b.ipynb"),
        (["cut", "--file", put(tmp_path / "x.ipynb", as_bytes(work("R1", "hw2")))], "is hw2"),
    ]:
        assert message in room.lsq("settle", "hw1", *arguments, fails=True)

    room.lsq("settle", "hw1", "cut", "--file", put(tmp_path / "m.ipynb", as_bytes(unwritten("R1"))))
    room.lsq("settle", "hw1", "unclear", "--file", "b.ipynb")
    room.lsq("settle", "hw1", "typo", "--roll-number", "r 4")
    room.lsq("settle", "hw1", "stray", "--ignore")
    room.grade(files)
    totals = {"cut": "26", "owner": "26", "typo": "26", "unclear": "24"}
    assert state(room) == {who: ("graded", total) for who, total in totals.items()}
    assert room.rows()["typo"]["roll_number"] == "R4"

    room.lsq("settle", "hw1", "typo", "--undo")
    assert state(room)["typo"] == state(room)["owner"] == ("held", "")
    assert not (room.root / "feedback/typo/hw1").exists()
    with room.gradebook() as book:
        assert {s.student_id for s in book.assignment_submissions("hw1")} == {"cut", "unclear"}
    room.lsq("settle", "hw1", "owner", "--accept")
    assert (state(room)["owner"], state(room)["typo"]) == (("graded", "26"), ("held", ""))
    assert snapshot(room.inbox) == before


def test_marks_follow_work_that_is_held_and_then_renamed(room):
    room.grade({"first.ipynb": work("R1")})
    room.mark("R1", "Mine.", p5=2, p7=0)
    room.grade({"second.ipynb": work("R1", p5="Other words.")})
    assert state(room) == {"R1": ("held", "")}
    room.lsq("settle", "hw1", "R1", "--separate")
    assert state(room) == {"first": ("held", ""), "second": ("held", "")}
    room.lsq("settle", "hw1", "second", "--roll-number", "R2")
    assert state(room) == {"R1": ("graded", "28"), "R2": ("needs_marking", "")}
    room.lsq("settle", "hw1", "R1", "--roll-number", "R5")
    assert state(room)["R5"] == ("graded", "28") and "Mine." in room.feedback("R5")
    room.mark("R5", p5=3)
    room.lsq("settle", "hw1", "R5", "--roll-number", "R1")
    assert state(room)["R1"] == ("graded", "29")
    room.grade({"newcomer.ipynb": work("R5")})
    assert state(room)["R5"] == ("needs_marking", "")


def test_marks_follow_mailed_work_to_the_student_whose_it_is(room):
    room.grade({"7/hw1.ipynb": b"{", "mail.ipynb": work("R1")})
    room.mark("R1", "Good.", p5=3, p7=1)
    listing = room.lsq("attempts", "hw1", "R1")
    copy = room.folder / re.search(r"copy: (.+\.ipynb)", listing)[1]
    assert copy.read_bytes() == (room.inbox / "mail.ipynb").read_bytes()
    room.lsq("settle", "hw1", "7", "--file", copy.stem)
    assert state(room) == {"7": ("graded", "30")} and "Good." in room.feedback("7")


def test_a_blank_written_answer_waits_if_a_photograph_came_with_it(room):
    files = {"one/hw1.ipynb": unwritten("R1"), "one/proof.jpg": b"\xff\xd8"}
    files |= {"two/hw1.ipynb": unwritten("R2"), "two/hw1.pdf": b"%PDF"}
    room.grade(files | {"three/hw1.ipynb": unwritten("R3")})
    waiting = ("needs_marking", "")
    assert state(room) == {"one": waiting, "two": waiting, "three": ("graded", "26")}
    assert room.rows()["one"]["note"].startswith("also handed in: proof.jpg")


def test_a_deadline_flags_late_work_and_a_raised_limit_reruns_only_who_met_it(room, runs):
    name = "hw1_{}_attempt_2026-03-0{}-10-00-00_hw1.ipynb".format
    talkative = unwritten("R2", p4_answer="print(5000 * str(1))")
    files = {name("early", 1): unwritten("R1"), name("tardy", 5): talkative}
    room.grade(files, "--due", "2026-03-02 10:00", "--output-mb", 0.002)
    assert room.rows()["early"]["late"] == ""
    assert room.rows()["tardy"]["note"].startswith("late by 3 days; p4_answer went past")
    runs.clear()
    room.lsq("grade", "hw1", "--output-mb", 1)
    assert runs == ["R2"] and room.rows()["tardy"]["note"] == "late by 3 days"


def start(room):
    """With a PATH that lacks the environment, as when it is run as .venv/bin/lsq."""
    options = ["--no-sandbox"] if os.uname().sysname != "Linux" else []
    return subprocess.Popen(
        [LSQ, "grade", "hw1", room.inbox, "--jobs", "2", *options],
        cwd=room.folder,
        env={**os.environ, "PATH": os.defpath, "TMPDIR": str(room.inbox.parent)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_grader_then_two_at_once_end_right(room, blow):
    pause = "import time; time.sleep(0.5)"
    files = {f"{n}.ipynb": unwritten(f"R{n}", p4_answer=pause) for n in range(6)}
    write_folder(room.inbox, files)
    with start(room) as grader:
        while not list(room.root.glob("records/hw1/results/*.json")):
            assert grader.poll() is None, grader.stdout.read()
            time.sleep(0.02)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(blow)
        assert "Traceback" not in grader.communicate()[0]
    _, alive = psutil.wait_procs(family, timeout=5)
    assert all(member.status() == psutil.STATUS_ZOMBIE for member in alive)
    assert "lsq grade hw1" in room.lsq("export", "hw1", fails=True)

    pair = [start(room), start(room)]
    outputs = [grader.communicate()[0] for grader in pair]
    assert [grader.returncode for grader in pair] == [0, 0], outputs
    counts = sorted(int(re.search(r"Running (\d+)", output)[1]) for output in outputs)
    assert counts[0] == 0 and 0 < counts[1] < 6
    assert state(room) == {f"R{n}": ("graded", "26") for n in range(6)}
    assert all(room.lost(f"R{n}") == set() for n in range(6))


def test_git_sees_no_record_even_in_a_course_with_no_gitignore(room):
    git(room.folder, "init", "-q")
    git(room.folder, "add", "-A")
    room.grade({"a.ipynb": unwritten("R1")})
    room.lsq("export", "hw1")
    assert git(room.folder, "ls-files", "--others", "--exclude-standard") == ""
