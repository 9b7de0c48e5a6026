"""Results that lsq 0.2 stored stand after the upgrade, unless the homework has changed since."""

import shutil
import tarfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from lsq_widgets.course.term import open_homework
from lsq_widgets.grading.commands.ledger import Ledger
from tests.course.scratch import edit_notebook, put
from tests.homework.notebooks import cell

pytestmark = pytest.mark.slow
ARCHIVE = Path(__file__).parents[1] / "store/made_up_course_0.2.0.tar.xz"


@pytest.fixture
def course(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "course"


def standing_results(course):
    """Whether each student's stored result still counts."""
    ledger = Ledger(open_homework(course, "hw1"))
    return {bool(ledger.current_result(s)) for s in ledger.students if s.is_gradable}


def edit(course, change):
    edit_notebook(course / "assignments/source/hw1/hw1.ipynb", change)


def retype(grade_id, old, new):
    def change(notebook):
        edited = cell(notebook, grade_id)
        assert old in edited.source
        edited.source = edited.source.replace(old, new)

    return change


CHANGES = {
    "a hidden test": retype("p9", "19, 7, 22", "19, 7, 23"),
    "a visible test": retype("p1_prediction", "at=7", "at=8"),
    "the given data": retype("p2_data", "45", "46"),
    "points": lambda notebook: cell(notebook, "p5").metadata.nbgrader.update(points=3),
    "a new cell": lambda notebook: notebook.cells.append(new_code_cell("1")),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_before_the_upgrade_is_noticed(course, what):
    edit(course, CHANGES[what])
    assert standing_results(course) == {False}


def test_they_stand_through_a_new_comment_and_until_a_later_change(course):
    edit(course, retype("p2_data", "hours =", "# In hours.\nhours ="))
    assert standing_results(course) == {True}
    shutil.rmtree(course / "assignments/autograded")
    assert standing_results(course) == {True}
    edit(course, CHANGES["a hidden test"])
    assert standing_results(course) == {False}


@pytest.mark.parametrize("is_edited", [False, True])
def test_without_formgraders_copies_the_sources_time_tells(course, is_edited):
    shutil.rmtree(course / "assignments/autograded")
    if is_edited:
        edit(course, CHANGES["a hidden test"])
    assert standing_results(course) == {not is_edited}


def test_a_file_that_changed_beside_the_source_is_noticed(course):
    put(course / "assignments/source/hw1/key.csv", "2")
    assert standing_results(course) == {False}
