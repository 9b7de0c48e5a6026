"""No stale gradebook, setting, server or half-finished command writes over the records."""

import errno
import itertools
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import requests

from tests.course.scratch import edit_notebook, put, run, snapshot
from tests.grading.classes import Classroom, read_table, work, write_zip
from tests.grading.marking_server import MarkingServer
from tests.grading.store.copies import copy_of, give, put_records, totals
from tests.homework.notebooks import set_points

pytestmark = pytest.mark.slow
UPLOAD = "hw1_{}_attempt_2027-01-16-09-00-00_hw1.ipynb".format
LATE_RULE = "[homework.hw1]\ndue = 2027-01-15T17:00:00Z\nlate = { percent_per_day = 10 }\n"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """26 automatic marks each. One has 1 for Problem 5, and two waits for it."""
    room = Classroom(folder := tmp_path_factory.mktemp("marked"))
    files = {UPLOAD("one"): work("R1"), UPLOAD("two"): work("R2")}
    room.lsq("grade", "hw1", write_zip(folder / "download.zip", files))
    for who in ("one", "two"):
        give(room, who, 0, "p7")
    give(room, "one", 1)
    assert totals(room) == {"one": "27", "two": ""}
    return room


@pytest.fixture
def room(marked, tmp_path):
    return copy_of(marked, tmp_path / "room")


@pytest.fixture
def newer(marked, tmp_path):
    """A copy of the course on which marking went on."""
    copy = copy_of(marked, tmp_path / "newer")
    give(copy, "one", 4)
    give(copy, "two", 2)
    assert totals(copy) == {"one": "30", "two": "28"}
    return copy


def test_records_win_over_an_older_gradebook_but_its_real_edits_count(room, newer):
    room.mark("two", p9=0)
    put_records(newer, room)
    assert totals(room) == {"one": "30", "two": "25"}
    with room.gradebook() as book:
        assert book.find_grade("p5", "hw1", "hw1", "one").manual_score == 4


def test_an_edit_that_the_records_have_taken_in_is_not_taken_in_again(room, tmp_path):
    room.mark("one", p5=2)
    copy = copy_of(room, tmp_path / "copy")
    assert totals(copy)["one"] == "28"
    give(copy, "one", 3)
    put_records(copy, room)
    assert totals(room)["one"] == "29"


def test_restored_records_win_over_a_newer_gradebook_and_need_none(room, newer):
    put_records(room, newer)
    assert totals(newer) == {"one": "27", "two": ""}
    (newer.root / "gradebook.db").unlink()
    assert totals(newer) == {"one": "27", "two": ""}
    newer.mark("two", p5=3)
    assert totals(newer) == {"one": "27", "two": "29"}


def test_formgrader_can_change_a_mark_back_and_erase_it(room):
    for score, total in ((2, "28"), (1, "27"), (None, "needs_marking")):
        room.mark("one", p5=score)
        room.lsq("totals")
        assert read_table(room.root / "grades/totals.csv")[0]["hw1"] == total


def test_the_gradebook_of_another_term_gives_no_mark_and_no_deadline(room):
    put(room.folder / "course.toml", LATE_RULE)
    assert totals(room)["one"] == "24.3"
    room.mark("two", "Last term's.", p5=4)
    room.lsq("new-term", "old")
    (room.folder / "course.toml").unlink()
    shutil.copy(room.root / "terms/old/assignments/gradebook.db", room.root)
    for who in ("one", "two"):
        room.grade({f"{who}/hw1.ipynb": work(f"N-{who}")})
    assert totals(room) == {"one": "", "two": ""}
    assert "Last term" not in room.feedback("two")
    with room.gradebook() as book:
        assert book.find_assignment("hw1").duedate is None
        assert book.find_grade("p5", "hw1", "hw1", "one").manual_score is None


def post_mark(server, marker, page, who, score, comment=""):
    """As the one form for that student's Problem 5 on the `page` sends it."""
    form = page.partition(f'action="/mark/{who}/p5"')[2].partition("</form>")[0]
    hidden = dict(re.findall(r'name="(seen|work)" value="([^"]*)"', form))
    hidden["_xsrf"] = re.search('data-xsrf="([^"]*)"', page)[1]
    typed = {"score": score, "extra": "", "comment": comment}
    return marker.post(f"{server.origin}/mark/{who}/p5", hidden | typed)


def test_an_open_page_does_not_overwrite_a_copied_mark_of_the_same_revision(room, newer):
    give(room, "one", 2)
    server = MarkingServer(room.folder)
    server.start()
    try:
        marker = requests.Session()
        marker.get(server.address)
        page = marker.get(f"{server.origin}/student/one").text
        put_records(newer, room)
        refused = post_mark(server, marker, page, "one", "2", "Only a comment.")
        assert (refused.status_code, refused.json()["score"]) == (409, "4")
        assert totals(room)["one"] == "30"
        # "Save mine instead" sends the version that came with the refusal.
        page = re.sub(r'(name="seen" value=")\w*', rf"\g<1>{refused.json()['seen']}", page)
        assert post_mark(server, marker, page, "one", "2").ok
    finally:
        server.stop()
    assert totals(room)["one"] == "28"


def test_formgrader_does_not_overwrite_a_copied_mark_of_the_same_revision(room, newer):
    give(room, "one", 2)
    give(room, "two", 1)
    assert totals(room) == {"one": "28", "two": "27"}
    put_records(newer, room)
    room.mark("one", p5=3)
    room.mark("two", "Only a comment.", p5=1)
    assert totals(room) == {"one": "", "two": "28"}
    assert "in Formgrader and in lsq mark (4, '')" in room.rows()["one"]["note"]
    assert "Only a comment." in room.feedback("two")


def test_lsq_mark_follows_the_settings_and_the_homework_while_it_runs(room):
    server = MarkingServer(room.folder)
    server.start()
    source = room.root / "source/hw1/hw1.ipynb"
    try:
        marker = requests.Session()
        marker.get(server.address)
        page = marker.get(f"{server.origin}/question/p5").text
        put(room.folder / "course.toml", "late = ")
        assert "course.toml" in marker.get(server.origin).text
        put(room.folder / "course.toml", LATE_RULE)
        assert "24.3" in marker.get(server.origin).text
        edit_notebook(source, lambda notebook: set_points(notebook, "p9", 5))
        refused = post_mark(server, marker, page, "two", "4")
        assert not refused.ok and "lsq grade hw1" in refused.text
        room.lsq("grade", "hw1")
        assert "from 0 to 4" in post_mark(server, marker, page, "two", "5").text
        assert post_mark(server, marker, page, "two", "2").json()["score"] == "2"
        put(room.folder / "course.toml", LATE_RULE.replace("10", "50"))
    finally:
        server.stop()
    assert {who: row["total"] for who, row in room.rows().items()} == {"one": "14.5", "two": "15"}
    assert "15 out of 32" in room.feedback("two")


def test_lsq_mark_writes_nothing_at_the_end_if_the_homework_waits_for_a_regrade(room):
    server = MarkingServer(room.folder)
    server.start()
    before = snapshot(room.root / "feedback"), room.rows()
    edit_notebook(
        room.root / "source/hw1/hw1.ipynb",
        lambda notebook: set_points(notebook, "p9", 5),
    )
    assert "Your marks are kept. First run: lsq grade hw1" in server.stop(fails=True)
    assert (snapshot(room.root / "feedback"), room.rows()) == before


class Killed(Exception):
    pass


@pytest.mark.parametrize("one_disk", [True, False])
def test_a_new_term_that_is_killed_at_every_step_can_be_finished(room, monkeypatch, one_disk):
    room.lsq("totals")
    before, rename, moves = snapshot(room.folder), os.rename, itertools.count()

    def move_once(source, target):
        """Lets one file through each time that the command is run."""
        if next(moves) % 2 == 0:
            raise Killed
        if not one_disk and Path(source).is_file():
            raise OSError(errno.EXDEV, "Another disk")
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", move_once)
        for _ in before:
            try:
                room.lsq("new-term", "old")
                break
            except Killed:
                for command in (["totals"], ["export", "hw1"], ["grade", "hw1"]):
                    assert "Finish it first: lsq new-term" in room.lsq(*command, fails=True)
                if not (room.folder / "course.toml").exists():
                    put(room.folder / "course.toml", "title = 'Next term'")
    kept = {name: content for name, content in before.items() if "/." not in name}
    after = snapshot(room.root / "terms/old")
    assert {name: content for name, content in after.items() if "/." not in name} == kept
    assert "Nothing has been graded" in room.lsq("totals", fails=True)


def test_any_label_finishes_a_new_term_that_was_stopped(room, monkeypatch):
    def killed(*_):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(os, "rename", killed)
        room.lsq("new-term", "first")
    assert "Any unused label will do" in " ".join(room.lsq("totals", fails=True).split())
    room.lsq("new-term", "second")
    assert [term.name for term in room.root.glob("terms/*/")] == ["second"]
    assert (room.root / "terms/second/assignments/records/hw1/inbox.json").exists()


def test_a_file_made_after_new_term_was_killed_replaces_nothing(room):
    old = room.root / "terms/.unfinished/assignments/records/hw1/inbox.json"
    put(old, "the only copy")
    assert "Keep assignments/terms/" in room.lsq("new-term", "old", fails=True)
    assert old.read_text() == "the only copy" and (room.root / "records/hw1/inbox.json").exists()


@pytest.mark.parametrize("free", [0, 700, 20_000])
def test_a_full_disk_leaves_the_records_whole(room, free):
    """A limit on a file's size makes the system cut writes short, as a full disk does."""
    pytest.importorskip("resource")
    room.mark("two", "From Formgrader.", p5=3)
    code = (
        "import resource; from lsq_widgets.course.cli import app; "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({free}, {free}))\n"
        "try: app(['export', 'hw1'])\nexcept BaseException as stop: print(repr(stop))"
    )
    assert "SystemExit(0)" not in run(sys.executable, "-B", "-c", code, cwd=room.folder)
    assert totals(room) == {"one": "27", "two": "29"} and "From Formgrader." in room.feedback("two")


def test_commands_with_nothing_new_to_tell_nbgrader_do_not_import_it(room):
    room.grade({"one/hw2.ipynb": work("R1", "hw2")}, name="hw2")
    room.lsq("grade", "hw1")
    commands = [["totals"], ["attempts", "hw1", "one"], ["grade", "hw2", "--no-sandbox"]]
    code = (
        "import sys; from lsq_widgets.course.cli import app\n"
        f"for command in {commands}: assert not app(command, standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    loaded = run(sys.executable, "-c", code, cwd=room.folder).split()
    assert not {"nbgrader", "nbformat", "sqlalchemy", "jsonschema"}.intersection(loaded)
