"""Work is run again when its result could change, and only then."""

from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell

from lsq_widgets.grading.autograde import fingerprint, is_current
from lsq_widgets.grading.model import Limits, Result
from tests.course.scratch import put
from tests.grading.autograde.work import answer, graded, hand_in, own_homework

SOURCE = {"text": "Count.", "test": "assert n == 1", "points": 1, "key": "1", "module": "n = 1"}


def homework(folder, **changes):
    now = SOURCE | changes
    cells = [new_markdown_cell(now["text"]), answer("count", "n = 1")]
    cells.append(graded("counted", now["points"], "", hidden=now["test"]))
    files = {"own.ipynb": cells, "data/key.txt": now["key"], "keys.py": now["module"]}
    return own_homework(folder, files)[0]


def result(assignment, work, limits=None):
    return Result(fingerprint.fingerprint(assignment, work, limits), "", (), {})


@pytest.mark.parametrize(
    ("change", "stands"),
    [
        ({}, True),
        ({"text": "Count again."}, True),
        ({"test": "assert n==1  # a comment"}, True),
        ({"module": "n = 1  # a comment"}, True),
        ({"test": "assert n == 2"}, False),
        ({"points": 2}, False),
        ({"key": "2"}, False),
        ({"module": "n = 2"}, False),
    ],
    ids=str,
)
def test_changes_to_the_source(tmp_path, change, stands):
    work = hand_in(tmp_path, {"own.ipynb": "{}"})
    before = result(homework(tmp_path), work)
    assert is_current(homework(tmp_path, **change), work, Limits(), before) == stands


@pytest.mark.parametrize("installed", ["sympy-1.14.dist-info/RECORD", "mine.py"])
def test_a_change_to_the_installed_packages(tmp_path, monkeypatch, installed):
    monkeypatch.setattr(fingerprint, "package_folders", lambda: [tmp_path / "packages"])
    work = hand_in(tmp_path, {"own.ipynb": "{}"})
    before = result(homework(tmp_path), work)
    put(tmp_path / "packages" / installed, "")
    assert not is_current(homework(tmp_path), work, Limits(), before)


def test_changes_to_the_work_the_settings_and_the_limits(tmp_path):
    assignment, work = homework(tmp_path), hand_in(tmp_path, {"own.ipynb": "{}"})
    before, slow = result(assignment, work), result(assignment, work, Limits())
    for changed in (
        hand_in(tmp_path, {"own.ipynb": "{ }"}),
        hand_in(tmp_path, {"own.ipynb": "{}", "photo.jpg": ""}),
        replace(work, true_roll_number="R1"),
    ):
        assert not is_current(assignment, changed, Limits(), before)
    assert not is_current(replace(assignment, follow_through=False), work, Limits(), before)
    assert is_current(assignment, work, Limits(cell_timeout=60), before)
    assert is_current(assignment, work, Limits(cell_timeout=30, zip_mb=1), slow)
    assert not is_current(assignment, work, Limits(cell_timeout=60), slow)
