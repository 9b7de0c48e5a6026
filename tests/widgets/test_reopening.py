"""What the server does as a notebook opens, and how HandIn finds its notebook."""

import copy
import os
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from lsq_widgets import HandIn
from lsq_widgets.widgets.core import saved_work
from lsq_widgets.widgets.reopening import (
    KERNEL_FILE,
    KERNEL_PID,
    WIDGET_VIEW,
    drop_dead_views,
    pids_under,
)
from lsq_widgets.widgets.uploads import take_up_upload


def test_only_views_of_a_dead_kernel_are_dropped():
    marks = [
        {KERNEL_PID: 5, KERNEL_FILE: "this"},
        {KERNEL_PID: 6, KERNEL_FILE: "another server's"},
        {KERNEL_PID: 6},
        {KERNEL_PID: 6, KERNEL_FILE: "this"},
        {},
    ]
    outputs = [{"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": mark} for mark in marks]
    drop_dead_views({"cells": [{"outputs": outputs}]}, [6], "this")
    assert [WIDGET_VIEW in each["data"] for each in outputs] == [False, False, False, True, True]
    assert all("image/png" in each["data"] for each in outputs)


def test_a_kernel_behind_a_launcher_is_found():
    kernel = "import os; print(os.getpid(), flush=True); input()"
    launch = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {kernel!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen([sys.executable, "-c", launch], **pipes) as launcher:
        pid, found = int(launcher.stdout.readline()), pids_under(launcher.pid)
        launcher.communicate(b"\n")
    assert pid != launcher.pid and pid in found and os.getpid() not in found


def blank(*names):
    cells = [new_markdown_cell("## Problem 1", metadata={"deletable": False})]
    for name in names:
        written = name == "essay"
        role = {"grade_id": name, "solution": True, "grade": written, "locked": False, "points": 2}
        cell = (new_markdown_cell if written else new_code_cell)("a = ...")
        cell.metadata.update(deletable=False, nbgrader=nbformat.from_dict(role))
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
        cells.append(cell)
    return new_notebook(cells=cells)


def worked(notebook, answer):
    notebook = copy.deepcopy(notebook)
    notebook.cells[1].source = answer
    return notebook


@pytest.fixture
def put(tmp_path):
    def write(name, notebook, age=0):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)
        os.utime(path, (1e9 - age, 1e9 - age))
        return path

    return write


HOMEWORK = blank("p1", "essay")


@pytest.mark.parametrize("name", ["notebooks/hw1.ipynb", "hw1 (1).ipynb", "homework/mine.ipynb"])
def test_the_newest_upload_of_that_homework_takes_the_blank_ones_place(put, tmp_path, name):
    linked = put("homework/hw1.ipynb", HOMEWORK, age=20)
    put("notebooks/older.ipynb", worked(HOMEWORK, "a = 1"), age=9)
    upload = put(name, worked(HOMEWORK, "a = 2"), age=5)
    put("notebooks/hw2.ipynb", worked(blank("p1", "p2"), "a = 3"))
    (tmp_path / "broken.ipynb").write_text("[")
    assert take_up_upload(tmp_path, "homework/hw1.ipynb")
    assert nbformat.read(linked, 4).cells[1].source == "a = 2"
    # Jupyter saves into the file that is there.
    nbformat.write(worked(HOMEWORK, "a = 4"), linked)
    assert nbformat.read(upload, 4).cells[1].source == "a = 2"


def test_a_fresh_blank_that_came_after_the_students_work_stays_blank(put, tmp_path):
    put("homework/first try.ipynb", worked(HOMEWORK, "a = 2"), age=5)
    fresh = put("homework/hw1.ipynb", HOMEWORK)
    assert not take_up_upload(tmp_path, "homework/hw1.ipynb")
    assert nbformat.read(fresh, 4).cells[1].source == "a = ..."


def test_an_upload_never_replaces_work(put, tmp_path):
    put("notebooks/hw1.ipynb", worked(HOMEWORK, "a = 2"))
    with_notes = copy.deepcopy(HOMEWORK)
    with_notes.cells.append(new_code_cell("# my notes"))
    for notebook in (worked(HOMEWORK, "a = 1"), with_notes):
        before = put("homework/hw1.ipynb", notebook, age=5).read_bytes()
        assert not take_up_upload(tmp_path, "homework/hw1.ipynb")
        assert (tmp_path / "homework/hw1.ipynb").read_bytes() == before


def test_in_vs_code_hand_in_checks_the_file_or_says_what_to_do(put, monkeypatch, capsys):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    HandIn()
    assert "hand in the saved .ipynb" in capsys.readouterr().out
    names = {"__vsc_ipynb_file__": str(put("hw1.ipynb", HOMEWORK))}
    monkeypatch.setattr(saved_work, "get_ipython", lambda: SimpleNamespace(user_ns=names))
    HandIn()
    report = capsys.readouterr().out
    assert "hw1.ipynb as you last saved it" in report and "roll number is missing" in report
