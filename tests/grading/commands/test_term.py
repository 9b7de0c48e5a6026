"""Deadlines, extensions, totals and a new term, with a made-up class."""

from contextlib import chdir

import pytest

from tests.course.scratch import lsq, put, snapshot
from tests.grading.classes import read_table, unwritten, write_zip

pytestmark = pytest.mark.slow
RULE = """\
[homework.hw1]
due = 2027-01-15T17:00:00+05:30
late = { percent_per_day = 10, grace_minutes = 15 }
"""


def scores(room):
    return {who: (r["late"], r["late_penalty"], r["total"]) for who, r in room.rows().items()}


def test_a_term_with_late_work_and_extensions(room, tmp_path):
    assert "no deadline" in room.lsq(
        "extend", "hw1", "c", "--until", "2027-01-18 17:00", fails=True
    )
    put(room.folder / "course.toml", RULE)
    assert "once they do" in room.lsq("extend", "hw1", "R3", "--until", "2027-01-17 09:00")
    times = {"a": "15-17-10", "b": "17-09-00", "c": "17-09-00"}
    files = {
        f"hw1_{who}_attempt_2027-01-{time}-00_hw1.ipynb": unwritten(f"R{n}")
        for n, (who, time) in enumerate(times.items(), 1)
    }
    room.lsq("grade", "hw1", write_zip(tmp_path / "1.zip", files))
    output = room.lsq(
        "grade", "hw1", write_zip(tmp_path / "2.zip", {"d_LATE_4_9_a.ipynb": unwritten("R4")})
    )
    assert "not known when it came: 4" in output
    assert scores(room) == {
        "4": ("yes", "0", "26"),
        "a": ("", "0", "26"),
        "b": ("yes", "5.2", "20.8"),
        "c": ("", "0", "26"),
    }
    assert "20% of your 26" in room.feedback("b") and "20.8 out of 30" in room.feedback("b")
    with room.gradebook() as book:
        submission = book.find_submission("hw1", "b")
        assert submission.score - submission.late_submission_penalty == pytest.approx(20.8)

    assert "b: 20.8 -> 23.4" in room.lsq("extend", "hw1", "b", "--until", "2027-01-16 11:30Z")
    assert "26 -> 18.2" in room.lsq("settle", "hw1", "4", "--handed-in", "2027-01-18 16:00")
    assert "before the deadline" in room.lsq(
        "extend", "hw1", "a", "--until", "2027-01-01 10:00", fails=True
    )
    assert "course.toml" in room.lsq("grade", "hw1", "--due", "2027-02-01 10:00", fails=True)

    before = snapshot(room.root)
    put(room.folder / "course.toml", RULE.replace("= 10", '= "ten"'))
    assert "percent_per_day" in room.lsq("totals", fails=True) and snapshot(room.root) == before
    put(room.folder / "course.toml", RULE)
    room.lsq("totals")
    totals = read_table(room.root / "grades/totals.csv")
    assert [row["total"] for row in totals] == ["26", "23.4", "26", "18.2"]

    assert "cannot name a folder" in room.lsq("new-term", "../x", fails=True)
    assert "last term's deadlines" in room.lsq("new-term", "2027 spring")
    assert "Nothing has been graded" in room.lsq("totals", fails=True)
    room.grade({"a/hw1.ipynb": unwritten("R9")})
    assert room.rows().keys() == {"a"}
    assert "already a term" in room.lsq("new-term", "2027 spring", fails=True)
    term = room.root / "terms/2027 spring"
    (term / "assignments/grades/totals.csv").unlink()
    with chdir(term):
        assert lsq("totals").exit_code == 0
    assert read_table(term / "assignments/grades/totals.csv") == totals
