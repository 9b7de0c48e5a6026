"""What `lsq grade` runs again, and what its workers load."""

import sys

import pytest

from lsq_widgets.grading.autograde import fingerprint
from tests.course.scratch import put, run
from tests.grading.autograde.work import answer, answered, grade, graded, hand_in, own_homework
from tests.grading.classes import write_folder

pytestmark = pytest.mark.slow


def test_a_stall_is_held_and_run_again_but_accepted_and_final_work_only_on_request(
    room, tmp_path, monkeypatch
):
    """With no sandbox, a notebook can count its own runs, and is slow while `busy` is there."""
    cells = [answer("code", "n = 1"), graded("one", 1, "assert n == 1")]
    blank = own_homework(room.folder, {"own.ipynb": cells})[1]["own.ipynb"]
    runs, busy = tmp_path / "runs", put(tmp_path / "busy", "")
    stall = f"import os, time\nif os.path.exists({str(busy)!r}): time.sleep(60)\nn = 1"
    answers = {"stalled": stall, "accepted": stall, "wrong": "n = 2"}
    for who, code in answers.items():
        counted = f"with open({str(runs)!r}, 'a') as runs: runs.write('{who} ')\n{code}"
        write_folder(room.inbox, {f"{who}/own.ipynb": answered(blank, code=counted)})

    def lsq(*arguments):
        """Who was run, each student's total, and what was said."""
        put(runs, "")
        said = room.lsq(*arguments, "--no-sandbox")
        totals = {who: row["total"] for who, row in room.rows("own").items() if row["total"]}
        return set(runs.read_text().split()), totals, said

    assert lsq("grade", "own", room.inbox, "--cell-timeout", 3)[:2] == ({*answers}, {"wrong": "0"})
    final = {"wrong": "0", "accepted": "0"}
    assert lsq("settle", "own", "accepted", "--accept")[:2] == (set(), final)
    busy.unlink()
    final["stalled"] = "1"
    ran, totals, said = lsq("grade", "own")
    assert (ran, totals) == ({"stalled"}, final) and "--rerun" not in said

    monkeypatch.setattr(fingerprint, "installed_packages", lambda: "upgraded")
    ran, totals, said = lsq("grade", "own")
    assert (ran, totals) == (set(), final) and "lsq grade own --rerun" in said
    assert lsq("grade", "own", "--rerun")[:2] == ({*answers}, final | {"accepted": "1"})


def test_a_worker_that_dies_holds_that_student_alone(tmp_path):
    test = graded("one", 1, "import os\nif n == 2: os._exit(1)")
    test.metadata.tags = ["outside-sandbox"]
    assignment, blanks = own_homework(tmp_path, {"own.ipynb": [answer("code", "n = 1"), test]})
    notebooks = {n: answered(blanks["own.ipynb"], code=f"n = {n}") for n in (2, 1)}
    works = {n: hand_in(tmp_path, {"own.ipynb": each}) for n, each in notebooks.items()}
    found = grade(assignment, works, jobs=1)
    assert "was ended" in found[2].hold and found[2].was_interrupted
    assert (found[2].verdicts["one"].score, found[1].verdicts["one"].score) == (0, 1)


def test_a_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    """An instructor may run lsq in a folder of students' files."""
    cells = [answer("code", "n = 1"), graded("one", 1, "assert n == 1")]
    assignment, blanks = own_homework(tmp_path, {"own.ipynb": cells})
    work = hand_in(tmp_path, {"own.ipynb": answered(blanks["own.ipynb"], code="n = 1")})
    monkeypatch.chdir(put(tmp_path / "unzipped/pickle.py", "raise ImportError").parent)
    assert grade(assignment, {1: work}, jobs=1)[1].verdicts["one"].score == 1


def test_a_worker_loads_no_slow_notebook_library():
    code = "import sys, lsq_widgets.grading.autograde.worker, lsq_widgets.homework.check"
    loaded = run(sys.executable, "-c", f"{code}; print(*sys.modules)").split()
    assert not {"nbgrader", "nbformat", "jsonschema", "sqlalchemy"}.intersection(loaded)
