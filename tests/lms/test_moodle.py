"""A download and a grading worksheet that Moodle 4.4 wrote, for a made-up class.

The deadline was 20 December 2026 at 17:00 in India. Every notebook earns all 26 automatic marks.
"""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from tests.course.scratch import put
from tests.grading.classes import Classroom, read_table, unwritten, write_zip

pytestmark = pytest.mark.slow
DOWNLOAD = Path(__file__).with_name("moodle") / "download.zip"
WORKSHEET = DOWNLOAD.with_name("worksheet.csv")
RULE = "[homework.hw1]\ndue = 2026-12-20T{}\nlate = {{ percent_per_day = 10 }}\n".format
IN_INDIA, IN_UTC = RULE("17:00:00+05:30"), RULE("11:30:00Z")

# With 4 for Problem 5, each has earned 30. Participant 4 was 30 hours late. 5 and 8 had until the
# 23rd: 5 was in time, and 8 was 28 hours late. So 4 and 8 had begun a second day, and lose 20%.
IN_TIME, TWO_DAYS = ("graded", "", "0", "30"), ("graded", "yes", "6", "24")
EXPECTED = {
    **dict.fromkeys(["1", "2", "3", "5", "9", "10"], IN_TIME),
    **dict.fromkeys(["4", "8"], TWO_DAYS),
    "6": ("held", "", "", ""),
    "7": ("missing", "", "", ""),
}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    put(room.folder / "course.toml", IN_INDIA)
    return room


def state(room):
    columns = ("status", "late", "late_penalty", "total")
    return {who: tuple(row[name] for name in columns) for who, row in room.rows().items()}


def mark_all(room):
    for who, row in room.rows().items():
        if row["status"] == "needs_marking":
            room.mark(who, p5=4, p7=0)


def save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_each_student_gets_the_right_status_and_penalty(room):
    assert "give that as --roster" in room.lsq("grade", "hw1", DOWNLOAD)
    mark_all(room)
    room.lsq("grade", "hw1")
    assert set(state(room).values()) == {("graded", "unknown", "0", "30")}
    output = room.lsq("export", "hw1", "--into", WORKSHEET)
    assert "lateness (to settle it, download a fresh" in output and "Filled in 6 rows" in output
    for rule in (IN_INDIA, IN_UTC):
        put(room.folder / "course.toml", rule)
        output = room.lsq("grade", "hw1", DOWNLOAD, "--roster", WORKSHEET)
        assert state(room) == EXPECTED and "--roster" not in output
        assert "has a note" not in output
        assert "draft" in room.rows()["6"]["note"] and "20% of your 30" in room.feedback("8")
    assert "24 -> 30" in room.lsq("extend", "hw1", "4", "--until", "2026-12-21 23:30+05:30")
    room.lsq("settle", "hw1", "2", "--handed-in", "2026-12-25 10:00")
    assert state(room)["2"] == IN_TIME and "LMS's own deadline" in room.rows()["2"]["note"]
    for typed, change in (("2026-12-22 10:00", "24 -> 30"), ("2026-12-24 10:00", "30 -> 27")):
        assert change in room.lsq("settle", "hw1", "8", "--handed-in", typed)


def test_a_worksheet_takes_marks_and_comments_once(room, tmp_path):
    room.lsq("grade", "hw1", DOWNLOAD, "--roster", WORKSHEET)
    mark_all(room)
    export = ("export", "hw1", "--into", WORKSHEET)
    room.lsq(*export, "--partial")
    room.lsq("settle", "hw1", "6", "--accept")
    mark_all(room)
    assert "upload the worksheet first" in room.lsq(*export)
    filled = room.root / "export/hw1/hw1-final-lms.csv"
    rows = read_table(filled)
    assert [r["Grade"] for r in rows] == ["30", "24", "30", "30", "30", "30", "30", "30", "", "24"]
    comment = rows[-1]["Feedback comments"]
    assert "Problem 1(a): the four sums = 2/2; " in comment and "Late penalty: -6." in comment
    assert comment.endswith("Total: 24 out of 30.") and rows[-2]["Feedback comments"] == ""
    with zipfile.ZipFile(filled.with_name("hw1-final-feedback.zip")) as archive:
        assert "Ten Made-up_8_assignsubmission_file_hw1-feedback.html" in archive.namelist()

    room.mark("2", p5=3)
    for stale in (WORKSHEET, save(tmp_path / "uploaded.csv", rows)):
        output = room.lsq("export", "hw1", "--into", stale, "--replace", fails=True)
        assert "fresh worksheet" in output and read_table(filled) == rows
    rows[0]["Last modified (grade)"] = "Saturday, 2 January 2027, 9:00 AM"
    room.lsq("export", "hw1", "--into", save(tmp_path / "fresh.csv", rows), "--replace")
    first = read_table(filled)[0]
    assert first["Grade"] == "29" and first["Feedback comments"].count("Total:") == 1
    room.lsq(*export, "--not-uploaded")
    assert read_table(filled)[0]["Grade"] == "29"

    # Participant 4 has since been given an extension in Moodle.
    rows = read_table(WORKSHEET)
    rows[1]["Status"] = rows[2]["Status"]
    output = room.lsq("export", "hw1", "--into", save(tmp_path / "extended.csv", rows))
    assert "of their lateness" in output and read_table(filled)[1]["Grade"] == ""
    assert "24 -> 30" in room.lsq("grade", "hw1", "--roster", tmp_path / "extended.csv")
    assert "is older" in room.lsq("grade", "hw1", "--roster", WORKSHEET, fails=True)
    assert "30 -> 24" in room.lsq("grade", "hw1", "--roster", WORKSHEET, "--newest")


def upload(tmp_path, clock, content, status="Submitted for grading", day=20, is_dated=True):
    """The arguments of `lsq grade` for a class of one, who handed in at this time."""
    time = (2026, 12, day, *clock, 0) if is_dated else (2027, 1, 1, 0, 0, 0)
    files = {"One Made-up_2_assignsubmission_file/hw1.ipynb": content}
    row = read_table(WORKSHEET)[0] | {"Status": status}
    row["Last modified (submission)"] = f"{day} December 2026, {clock[0] - 12}:{clock[1]} PM"
    download = write_zip(tmp_path / f"{clock[0]}.zip", files, time)
    return download, "--roster", save(download.with_suffix(".csv"), [row])


@pytest.mark.parametrize(("order", "told_by"), [(1, "worksheet"), (1, "zip"), (-1, "zip")])
def test_of_two_uploads_the_later_counts(room, tmp_path, order, told_by):
    is_dated = told_by == "zip"
    first = upload(tmp_path, (15, 10), unwritten("R1"), is_dated=is_dated)
    slip = unwritten("R1", p2_line_answer="a2 = 1")
    for arguments in [first, upload(tmp_path, (16, 40), slip, is_dated=is_dated)][::order]:
        room.lsq("grade", "hw1", *arguments[: 1 if is_dated else 3])
    assert room.rows()["2"]["total"] == "24" and "later than" in room.rows()["2"]["note"]


def test_an_old_worksheet_says_nothing_of_a_newer_upload(room, tmp_path):
    room.lsq("grade", "hw1", *upload(tmp_path, (15, 10), unwritten("R1", p2_line_answer="a2 = 1")))
    status = "Submitted for grading - 23 hours 40 mins late"
    download, *fresh = upload(tmp_path, (16, 40), unwritten("R1"), status, day=21)
    assert "no older than the download" in room.lsq("grade", "hw1", download)
    assert state(room)["2"] == ("graded", "unknown", "0", "26")
    room.lsq("grade", "hw1", *fresh)
    assert state(room)["2"] == ("graded", "yes", "2.6", "23.4")


@pytest.mark.parametrize("status", ["Submitted for grading", "Submitted for grading - 1 hour late"])
def test_work_is_held_until_the_upload_that_the_worksheet_shows_is_there(room, tmp_path, status):
    first = upload(tmp_path, (15, 10), unwritten("R1", p2_line_answer="a2 = 1"))
    download, _, fresh = upload(tmp_path, (18, 10), unwritten("R1"), status)
    room.lsq("grade", "hw1", *first)
    output = room.lsq("export", "hw1", "--into", fresh)
    assert "later upload" in output and "Filled in 0 rows" in output
    for old_download in ([], first[:1]):
        assert "later upload" in room.lsq("grade", "hw1", *old_download, "--roster", fresh)
        assert state(room)["2"][0] == "held"
    room.lsq("grade", "hw1", download, "--roster", fresh)
    right = state(room)
    assert right["2"][3] == ("23.4" if "late" in status else "26")
    assert "is older" in room.lsq("grade", "hw1", *first, fails=True)
    room.lsq("grade", "hw1", first[0])
    assert state(room) == right


def test_a_later_time_with_the_same_files_is_settled(room, tmp_path):
    work = unwritten("R1")
    room.lsq("grade", "hw1", *upload(tmp_path, (13, 10), work))
    room.lsq("grade", "hw1", *upload(tmp_path, (14, 10), work, "Reopened")[1:])
    assert state(room)["2"][0] == "graded"
    assert "later upload" in room.lsq("grade", "hw1", *upload(tmp_path, (15, 10), work)[1:])
    room.lsq("settle", "hw1", "2", "--accept")
    assert state(room)["2"][0] == "graded"
    download, *fresh = upload(tmp_path, (16, 10), work)
    assert "later upload" in room.lsq("grade", "hw1", *fresh)
    room.lsq("grade", "hw1", download, *fresh)
    assert state(room)["2"] == ("graded", "", "0", "26")


REOPENED = "Reopened - 8 days 3 hours late"


def test_reopening_the_attempts_changes_no_penalty(room, tmp_path):
    room.lsq("grade", "hw1", DOWNLOAD, "--roster", WORKSHEET)
    mark_all(room)
    rows = read_table(WORKSHEET)
    for row in rows:
        if row["Status"].startswith("Submitted"):
            row["Status"] = "".join([REOPENED, *row["Status"].partition(" - Extension")[1:]])
            row["Last modified (submission)"] = "Monday, 28 December 2026, 8:10 PM"
    reordered = [dict(sorted(row.items())) for row in rows]
    for fresh in (save(tmp_path / "fresh.csv", rows), save(tmp_path / "other.csv", reordered)):
        room.lsq("grade", "hw1", "--roster", fresh)
        assert state(room) == EXPECTED
    room.lsq("export", "hw1", "--into", tmp_path / "fresh.csv", "--partial")
    (filled,) = (room.folder / "assignments/export/hw1").glob("*-lms.csv")
    assert sorted(row["Grade"] for row in read_table(filled)) == ["", "", "24", "24", *["30"] * 6]


@pytest.mark.parametrize("since", ["an override", "an extension", "another upload"])
def test_reopened_work_loses_nothing_if_its_last_status_may_no_longer_hold(room, tmp_path, since):
    late, slip = "Submitted for grading - 1 hour late", unwritten("R1", p2_line_answer="a2 = 1")
    room.lsq("grade", "hw1", *upload(tmp_path, (18, 10), slip, late))
    assert state(room)["2"] == ("graded", "yes", "2.4", "21.6")
    status = {
        "an override": "Reopened",
        "an extension": f"{REOPENED} - Extension granted until: 21 December 2026, 5:00 PM",
        "another upload": REOPENED,
    }[since]
    download, *fresh = upload(tmp_path, (19, 10), unwritten("R1"), status, day=29)
    if since == "another upload":
        room.lsq("grade", "hw1", download)
    room.lsq("grade", "hw1", *fresh)
    assert state(room)["2"][1:3] == ("unknown", "0")


def test_a_submission_that_is_in_no_download_is_held(room, tmp_path):
    download, *_ = upload(tmp_path, (16, 10), unwritten("R1"))
    assert "in no download" in room.lsq("grade", "hw1", download, "--roster", WORKSHEET)
    missing = {who for who, row in room.rows().items() if row["status"] == "missing"}
    assert missing == {"6", "7"}  # A draft, and no submission.
    room.lsq("settle", "hw1", "1", "2", "--ignore")
    room.lsq(
        "settle", "hw1", "3", "--file", put(tmp_path / "sent.ipynb", json.dumps(unwritten("R3")))
    )
    room.lsq("totals", "--missing-as-zero")
    totals = {r["student"]: r["total"] for r in read_table(room.root / "grades/totals.csv")}
    assert [totals[who] for who in "1234"] == ["0", "0", "26", ""]
    room.lsq("settle", "hw1", "1", "--undo")
    assert state(room)["1"][0] == "held"
