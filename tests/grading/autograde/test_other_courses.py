"""Small courses that stock nbgrader released. The scores are those of `nbgrader autograde`."""

import shutil
import tarfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ARCHIVE = Path(__file__).with_name("other_courses.tar.xz")
STOCK_SCORES = {
    "handed-in-subfolder": {"flat": 1, "sub_by_glob": 1, "sub_by_name": 1},
    "released-files-handed-back": {"blank": 0, "perfect": 1},
    "released-folder": {"notebook_only": 1, "opens_by_name": 1, "whole_folder": 1},
    "runs-its-sibling": {"perfect": 3, "wrong": 0},
}
TRUE_NOTES = {
    "flat": "also handed in: mine.txt",
    "sub_by_glob": "also handed in: data/mine.txt",
    "sub_by_name": "also handed in: data/mine.txt",
    "blank": "nothing is answered: perhaps a copy from before they saved",
}


@pytest.mark.parametrize("course", STOCK_SCORES)
def test_a_course_gets_stock_nbgraders_scores_with_no_false_note(room, course, tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path / "all", filter="data")
    shutil.rmtree(room.folder)
    shutil.copytree(tmp_path / "all" / course, room.folder)
    room.lsq("grade", "hw", "--jobs", 1)
    rows = room.rows("hw")
    assert {who: float(row["auto_score"]) for who, row in rows.items()} == STOCK_SCORES[course]
    for who, row in rows.items():
        is_written = (course, who) == ("released-files-handed-back", "perfect")
        assert row["status"] == ("needs_marking" if is_written else "graded")
        assert row["note"] in ("", TRUE_NOTES.get(who))
