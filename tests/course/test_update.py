"""`lsq update`, with a tiny course standing for the release before and after."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lsq_widgets.course.content import origin
from tests.course.scratch import (
    edit_notebook,
    lsq,
    put,
    snapshot,
    write_course,
    write_homework,
    write_notebook,
)

LESSON, QUIZ = "notebooks/01_line.ipynb", "notebooks/quizzes/line.toml"
HW1 = "assignments/source/hw1/hw1.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    folder = write_course(tmp_path / "release")
    put(folder / "assignments/nbgrader_config.py", "")
    monkeypatch.setattr(origin, "edition_root", lambda: folder)
    return folder


@pytest.fixture(params=["with a record", "from the first release"])
def mine(request, release, tmp_path, monkeypatch):
    folder = tmp_path / "mine"
    assert lsq("init", folder).exit_code == 0
    if request.param == "from the first release":
        first = (folder / origin.RECORD).rename(tmp_path / "first.json")
        monkeypatch.setattr(origin, "_FIRST_RELEASE", first)
    monkeypatch.chdir(folder)
    return folder


def add_words(path, words):
    edit_notebook(path, lambda notebook: notebook.cells.append(new_markdown_cell(words)))


def update(*options):
    result = lsq("update", *options)
    assert result.exit_code == 0, result.output
    return result.output


def test_new_and_changed_files_come_in_once(release, mine):
    add_words(release / LESSON, "Better.")
    put(release / QUIZ, "# better")
    write_notebook(release / "notebooks/05_new.ipynb")
    write_homework(release, "hw3")
    output = update()
    for name in (LESSON, QUIZ, "notebooks/05_new.ipynb", "assignments/source/hw3/hw3.ipynb"):
        assert (mine / name).read_bytes() == (release / name).read_bytes() and name in output
    before = snapshot(mine)
    assert "up to date" in update() and snapshot(mine) == before


def test_running_and_saving_are_not_edits(release, mine):
    def run(notebook):
        notebook.cells[2].update(execution_count=7, outputs=[new_output("stream", text="1")])
        notebook.cells[2].metadata.update(tags=[], slideshow={"slide_type": ""}, editable=True)
        notebook.metadata.language_info = {"name": "python", "version": "3.14"}
        notebook.cells.append(new_code_cell(""))

    edit_notebook(mine / LESSON, run)
    put(mine / QUIZ, (mine / QUIZ).read_bytes().replace(b"\n", b"\r\n"))
    add_words(release / LESSON, "Better.")
    put(release / QUIZ, "# better")
    update()
    assert all((mine / n).read_bytes() == (release / n).read_bytes() for n in (LESSON, QUIZ))


@pytest.mark.parametrize(
    "edit",
    [
        lambda path: add_words(path, "Mine."),
        lambda path: edit_notebook(path, lambda notebook: notebook.cells.reverse()),
        lambda path: edit_notebook(path, lambda n: n.cells[2].metadata.update(tags=["mine"])),
        lambda path: put(path, "<<<<<<< HEAD"),
    ],
)
def test_where_both_changed_a_file_they_get_both(release, mine, edit):
    edit(mine / LESSON)
    own = (mine / LESSON).read_bytes()
    assert "up to date" in update()
    add_words(release / LESSON, "Better.")
    assert f"{LESSON}  (the new one: updates/{LESSON})" in update()
    assert (mine / "updates" / LESSON).read_bytes() == (release / LESSON).read_bytes()

    merged = put(mine / "updates" / LESSON, "half merged")
    add_words(release / LESSON, "Better still.")
    assert "updates/notebooks/01_line-2.ipynb" in update()
    assert (mine / LESSON).read_bytes() == own and merged.read_text() == "half merged"


def test_what_was_dropped_stays_out_through_init_and_update(release, mine):
    (mine / LESSON).unlink()
    shutil.rmtree(mine / "assignments/source/hw2")
    before = snapshot(mine)
    assert "lsq update" in lsq("init", ".").output and snapshot(mine) == before
    for _ in range(2):
        add_words(release / LESSON, "Better.")
        put(release / "assignments/source/hw2/new.csv", "")
        assert LESSON in update()
        assert not (mine / LESSON).exists() and not (mine / "assignments/source/hw2").exists()


def test_a_renamed_lesson_is_updated_under_its_own_name(release, mine):
    renamed = (mine / LESSON).rename(mine / "notebooks/week3.ipynb")
    for words in ("Rewritten.", "And again."):
        write_notebook(release / LESSON, new_markdown_cell(words))
        update()
        assert renamed.read_bytes() == (release / LESSON).read_bytes()
        assert not (mine / LESSON).exists()


def test_their_own_files_are_not_taken_for_new_ones_of_the_same_name(release, mine):
    write_notebook(mine / "assignments/source/hw3/mine.ipynb", new_markdown_cell("Mine."))
    write_notebook(mine / "notebooks/05_new.ipynb", new_markdown_cell("Mine."))
    write_homework(release, "hw3")
    write_notebook(release / "notebooks/05_new.ipynb")
    before = snapshot(mine / "notebooks"), snapshot(mine / "assignments")
    update("--homework", "hw3")
    assert (snapshot(mine / "notebooks"), snapshot(mine / "assignments")) == before
    assert len(snapshot(mine / "updates")) == 2


def test_homework_changes_only_on_request(release, mine):
    add_words(release / HW1, "One more question.")
    put(release / "assignments/source/hw1/new.csv", "")
    before = snapshot(mine / "assignments")
    for _ in range(2):
        assert "lsq update --homework hw1" in update()
        assert snapshot(mine / "assignments") == before
    assert lsq("update", "--homework", "hw9").exit_code == 1
    update("--homework", "hw1")
    assert snapshot(mine / "assignments/source") == snapshot(release / "assignments/source")
    assert (mine / "updates/earlier" / HW1).read_bytes() == before["source/hw1/hw1.ipynb"]


def test_changed_points_are_an_edit(release, mine):
    edit_notebook(mine / HW1, lambda notebook: notebook.cells[2].metadata.nbgrader.update(points=5))
    add_words(release / HW1, "One more question.")
    update("--homework", "hw1")
    assert nbformat.read(mine / HW1, 4).cells[2].metadata.nbgrader.points == 5


def test_of_retired_files_only_untouched_notebooks_are_removed(release, mine):
    retired = ["notebooks/00_start_here.ipynb", LESSON, QUIZ]
    add_words(mine / retired[0], "Mine.")
    for name in retired:
        (release / name).unlink()
    output = update()
    assert [(mine / name).exists() for name in retired] == [True, False, True]
    assert all(name in output for name in retired)


def test_outside_a_course_or_with_a_damaged_record_nothing_changes(release, tmp_path, monkeypatch):
    monkeypatch.chdir(put(tmp_path / "elsewhere/notes.txt", "").parent)
    assert "lsq init" in lsq("update").output
    put(tmp_path / "elsewhere" / origin.RECORD, json.dumps([1]))
    assert "damaged" in lsq("update").output
    assert len(snapshot(tmp_path / "elsewhere")) == 2


def test_the_first_releases_own_files_are_known_as_untouched():
    first = json.loads(origin._FIRST_RELEASE.read_text())
    name = "notebooks/00_start_here.ipynb"
    saved = Path(__file__).with_name("first_start_page.json").read_bytes()
    assert origin.Version.of(name, saved).writing == first[name]["writing"]
