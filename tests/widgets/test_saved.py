"""Saved work. The files below are in format 1, as released: every later release must open them."""

import json
from types import SimpleNamespace

import pytest

from lsq_widgets import DataTable, FitExplorer, Practice, Quiz, ResistorBench
from lsq_widgets.widgets import saved
from lsq_widgets.widgets.reopening import KERNEL_PID, WIDGET_VIEW, drop_dead_views
from tests.widgets.messages import change

QUIZ = """
[[question]]
text = 'Who published first?'
option = [
    {text = 'Legendre', reason = '1805', right = true},
    {text = 'Gauss', reason = '1809'},
]
"""


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    """Makes a widget as a run of the named cell would."""
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "lecture.ipynb"))

    def run(make, cell_id="cell"):
        request = {"metadata": {"cellId": cell_id}, "header": {"msg_id": object()}}
        kernel = SimpleNamespace(get_parent=lambda: request)
        monkeypatch.setattr(saved, "get_ipython", lambda: SimpleNamespace(kernel=kernel))
        return make()

    return run


def test_work_returns_to_the_same_cell_with_the_same_data_only(run_cell):
    change(run_cell(lambda: DataTable([1, 2], [3, 4])), rows=[["7", "8"]])
    assert run_cell(lambda: DataTable([1, 2], [3, 4], y_label="Mass")).x.tolist() == [7]
    assert run_cell(lambda: DataTable([1, 2], [3, 4]), "another").x.tolist() == [1, 2]
    assert run_cell(lambda: DataTable([1, 5], [3, 4])).x.tolist() == [1, 5]


def test_two_like_tables_in_one_cell_keep_their_own_work(run_cell):
    change(run_cell(lambda: [DataTable(), DataTable()])[1], rows=[["7", "8"]])
    assert [len(table.x) for table in run_cell(lambda: [DataTable(), DataTable()])] == [0, 1]


def test_format_1_opens(run_cell, tmp_path):
    (tmp_path / "quiz.toml").write_text(QUIZ)
    (tmp_path / ".lsq_saved").mkdir()
    table = {"rows": [["a", "1", "2"]], "headers": ["", "", ""], "xColumn": 2, "yColumn": 1}
    files = {
        "a139a5a7a7e9d315d404": table,
        "906a9b472baaab373f37": {"points": [[1, 5], [2, 9]], "guess": [3, 2]},
        "c345ecf9d02756b5f682": {"tries": {"881679122bc8": ["80ec994c2b31"]}},
        "cb49d067591ca6c2b049": {"seed": 1, "entries": {"sum_x": "36"}},
        "c86f2bab29801f59a294": {"seed": 5, "noise": 2, "readings": 7, "count": 3},
    }
    for key, work in files.items():
        content = {"format": 1, "work": {**work, "stamp": 1}}
        (tmp_path / ".lsq_saved" / f"{key}-1.json").write_text(json.dumps(content))
    assert run_cell(DataTable).x.tolist() == [2]
    explorer = run_cell(lambda: FitExplorer([1, 3], [3, 4]))
    assert (explorer.y.tolist(), explorer.guess) == ([5, 9], (-1, 2))
    assert run_cell(lambda: Quiz(tmp_path / "quiz.toml")).score == 1
    assert run_cell(Practice).result["checks"]["sum_x"]["right"]
    assert len(run_cell(ResistorBench).resistances) == 3


def test_only_views_of_a_dead_kernel_are_dropped():
    def output(metadata):
        return {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": metadata}

    outputs = [output({KERNEL_PID: 5}), output({KERNEL_PID: 6}), output({})]
    drop_dead_views({"cells": [{"outputs": outputs}]}, live_pid=6)
    assert [WIDGET_VIEW in each["data"] for each in outputs] == [False, True, True]
    assert all("image/png" in each["data"] for each in outputs)
