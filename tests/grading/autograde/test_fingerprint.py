"""A result stands until the work or the homework changes."""

from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell

from lsq_widgets.grading.autograde import (
    fingerprint,
    has_other_packages,
    is_valid,
    is_worth_rerunning,
)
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


def result(assignment, work, **more):
    more = {"packages": fingerprint.installed_packages()} | more
    return Result(fingerprint.fingerprint(assignment, work), "", (), {}, **more)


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
    assert is_valid(homework(tmp_path, **change), work, before) == stands


def test_an_installed_package_is_noticed_but_changes_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint, "package_folders", lambda: [tmp_path / "packages"])
    uncached = fingerprint.installed_packages.__wrapped__
    monkeypatch.setattr(fingerprint, "installed_packages", uncached)
    work = hand_in(tmp_path, {"own.ipynb": "{}"})
    final = result(homework(tmp_path), work)
    held = replace(final, hold="it imports sympy")
    assert not has_other_packages(final) and not is_worth_rerunning(held, Limits())
    put(tmp_path / "packages/sympy-1.14.dist-info/RECORD", "")
    assert is_valid(homework(tmp_path), work, final) and has_other_packages(final)
    assert is_worth_rerunning(held, Limits()) and not is_worth_rerunning(final, Limits())


def test_changes_to_the_work_and_the_settings(tmp_path):
    assignment, work = homework(tmp_path), hand_in(tmp_path, {"own.ipynb": "{}"})
    before = result(assignment, work)
    for changed in (
        hand_in(tmp_path, {"own.ipynb": "{ }"}),
        hand_in(tmp_path, {"own.ipynb": "{}", "photo.jpg": ""}),
        replace(work, true_roll_number="R1"),
    ):
        assert not is_valid(assignment, changed, before)
    assert not is_valid(replace(assignment, follow_through=False), work, before)


def test_a_new_roster_matters_only_to_work_that_gave_no_roll_number(tmp_path):
    assignment, work = homework(tmp_path), hand_in(tmp_path, {"own.ipynb": "{}"})
    listed = replace(work, listed_roll_number="R1")
    assert is_valid(assignment, listed, result(assignment, work))
    assert not is_valid(assignment, listed, result(assignment, work, listed_roll_number=""))


def test_work_is_run_again_for_a_raised_limit_or_a_possible_stall(tmp_path):
    final = result(homework(tmp_path), hand_in(tmp_path, {"own.ipynb": "{}"}))
    large = replace(final, limits=fingerprint.limits_digest(Limits()), hold="memory")
    assert not is_worth_rerunning(final, Limits(memory_mb=4096))
    assert not is_worth_rerunning(large, Limits(cell_timeout=30, zip_mb=1))
    assert is_worth_rerunning(large, Limits(memory_mb=4096))
    assert is_worth_rerunning(replace(large, was_interrupted=True), Limits())


def test_code_means_the_same_to_every_version_of_python():
    outline = (
        "Module(body[FunctionDef(name'f',argsarguments(),body[Return(valueConstant(value0))])])"
    )
    assert fingerprint.meaning("def f():\n    return 0  # none") == outline
