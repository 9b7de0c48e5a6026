import shutil
import sys

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.distribution import start
from tests.course.scratch import (
    SECRETS,
    edit_notebook,
    git,
    lsq,
    put,
    run,
    snapshot,
    write_homework,
)


@pytest.fixture(autouse=True)
def no_server(monkeypatch):
    """The server itself is tested in tests/browser/test_student_view.py."""
    monkeypatch.setattr(start, "open_lab", lambda *arguments, **options: None)


def test_the_copy_holds_lectures_what_they_name_and_blank_homework(tiny_course):
    assert lsq("start").exit_code == 0
    files = snapshot(tiny_course / "student-copy")
    assert set(files) == {
        ".gitignore",
        ".jupyter/.lsq-origin.json",
        "homework/hw1.ipynb",
        "homework/hw2.ipynb",
        "notebooks/00_start_here.ipynb",
        "notebooks/01_line.ipynb",
        "notebooks/data/ramp.csv",
        "notebooks/quizzes/line.toml",
        "topics.json",
    }
    blank = nbformat.reads(files["homework/hw1.ipynb"].decode(), as_version=4)
    assert blank.cells[1].source.startswith("# answer: total\n")
    assert not any(secret in str(blank) for secret in (*SECRETS, "[5417", "5417\\n"))


def test_the_course_is_untouched_and_git_ignores_the_copy(tiny_course):
    git(tiny_course, "init", "-q")
    status = git(tiny_course, "status", "--porcelain", "--untracked-files=all")
    lsq("start")
    assert git(tiny_course, "status", "--porcelain", "--untracked-files=all") == status


def test_work_is_never_overwritten_and_missing_files_come_back(tiny_course, tmp_path):
    copy = tmp_path / "my copy"
    lsq("start", copy)
    put(copy / "homework/hw1.ipynb", "my answers")
    (copy / "homework/hw2.ipynb").unlink()
    result = lsq("start", copy)
    assert (copy / "homework/hw1.ipynb").read_text() == "my answers"
    assert (copy / "homework/hw2.ipynb").exists()
    assert "Kept your own version of homework/hw1.ipynb." in result.output


def as_jupyter_saves_it(notebook):
    notebook.metadata.language_info = {"name": "python"}
    notebook.cells[-1].metadata.trusted = True


def test_unedited_files_are_brought_up_to_date_and_edited_ones_never(tiny_course):
    def retitle(title):
        return lambda notebook: notebook.cells[0].update(source=title)

    copy = tiny_course / "student-copy"
    lsq("start")
    edit_notebook(copy / "notebooks/00_start_here.ipynb", as_jupyter_saves_it)
    edit_notebook(copy / "homework/hw1.ipynb", retitle("# Mine"))
    mine = (copy / "homework/hw1.ipynb").read_bytes()
    edit_notebook(tiny_course / "assignments/source/hw1/hw1.ipynb", retitle("# Newer"))
    put(tiny_course / "notebooks/data/ramp.csv", "newer")
    for name in ("hw4", "hw5"):
        write_homework(tiny_course, name)
        assert "Kept your own version of homework/hw1.ipynb. " in lsq("start").output
        assert f"Homework {name}" in (copy / "notebooks/00_start_here.ipynb").read_text()
        assert (copy / "homework/hw1.ipynb").read_bytes() == mine
    assert (copy / "notebooks/data/ramp.csv").read_text() == "newer"


@pytest.mark.parametrize("has_record", [True, False])
def test_a_notebook_that_was_only_run_stays_and_is_not_called_yours(tiny_course, has_record):
    lsq("start")
    if not has_record:
        shutil.rmtree(tiny_course / "student-copy/.jupyter")
    edit_notebook(
        lecture := tiny_course / "student-copy/notebooks/01_line.ipynb", as_jupyter_saves_it
    )
    saved = lecture.read_bytes()
    assert "Kept" not in lsq("start").output
    assert lecture.read_bytes() == saved


def test_a_copy_with_no_record_keeps_every_file_that_differs(tiny_course):
    mine = put(tiny_course / "student-copy/notebooks/data/ramp.csv", "my readings")
    for _ in range(2):
        assert "Kept your own version of notebooks/data/ramp.csv. " in lsq("start").output
    assert mine.read_text() == "my readings"


def test_fresh_notebooks_are_trusted_but_a_changed_one_is_not(tiny_course):
    def trusted():
        with NotebookNotary() as notary:
            return notary.check_signature(nbformat.read(lecture, as_version=4))

    lecture = tiny_course / "student-copy/notebooks/01_line.ipynb"
    lsq("start")
    assert trusted()
    edit_notebook(lecture, lambda notebook: notebook.cells.pop())
    lsq("start")
    assert not trusted()


@pytest.mark.parametrize("folder", [".", "..", "assignments", "assignments/source/x", "notebooks"])
def test_a_folder_that_would_show_the_solutions_is_refused(tiny_course, folder):
    before = snapshot(tiny_course.parent)
    result = lsq("start", folder)
    assert result.exit_code == 1
    assert "Name a" in result.output
    assert snapshot(tiny_course.parent) == before


def test_pasted_pictures_and_widget_state_of_a_solution_stay_behind(tiny_course):
    def paste(notebook):
        notebook.metadata.widgets = {"state": "WIDGET-SECRET"}
        notebook.cells[3].attachments = {"proof.png": {"image/png": "PICTURESECRET"}}
        notebook.cells[0].attachments = {"given.png": {"image/png": "GIVENPICTURE"}}
        notebook.cells[0].source += "\n![](attachment:given.png)"

    edit_notebook(tiny_course / "assignments/source/hw1/hw1.ipynb", paste)
    lsq("start")
    blank = (tiny_course / "student-copy/homework/hw1.ipynb").read_text()
    assert "SECRET" not in blank
    assert "GIVENPICTURE" in blank


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "is not a readable notebook"),
        (lambda text: text.replace("### END SOLUTION", ""), '"END SOLUTION" is missing'),
        (lambda text: text.replace('"why"', '"total"'), "hw2.ipynb"),
    ],
)
def test_a_damaged_homework_gets_a_message_and_nothing_is_written(tiny_course, damage, message):
    source = tiny_course / "assignments/source/hw2/hw2.ipynb"
    source.write_text(damage(source.read_text()))
    result = lsq("start")
    assert result.exit_code == 1
    assert message in result.output
    assert not (tiny_course / "student-copy").exists()


def test_a_file_in_place_of_the_folder_gets_a_message(tiny_course):
    result = lsq("start", put(tiny_course / "taken", "text"))
    assert result.exit_code == 1
    assert result.output.startswith("Cannot use")


def test_outside_a_course_the_shipped_homework_is_laid_out_as_nbgrader_releases_it(
    tiny_course, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert lsq("start").exit_code == 0
    shipped = edition_root() / "assignments"
    plain = tmp_path / "plain"
    shutil.copytree(shipped / "source", plain / "source")
    shutil.copy(shipped / "nbgrader_config.py", plain)
    run(sys.executable, "-m", "nbgrader", "generate_assignment", "hw1", cwd=plain)
    ours = nbformat.read(tmp_path / "student-copy/homework/hw1.ipynb", as_version=4)
    assert ours.cells == nbformat.read(plain / "release/hw1/hw1.ipynb", as_version=4).cells
