"""Saved work. The files below are in format 1, as released: every later release must open them."""

import json
from types import SimpleNamespace

import pytest

from lsq_widgets import DataTable, FitExplorer, Practice, Quiz, ResistorBench
from lsq_widgets.widgets.core import saved_work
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
        monkeypatch.setattr(saved_work, "get_ipython", lambda: SimpleNamespace(kernel=kernel))
        return make()

    return run


def test_work_returns_to_the_same_cell_whatever_its_code_and_not_to_a_copy(run_cell):
    change(run_cell(lambda: DataTable([1, 2], [3, 4])), rows=[["7", "8"]])
    assert run_cell(lambda: DataTable([1, 2], [3, 4], y_label="Mass")).x.tolist() == [7]
    assert run_cell(lambda: DataTable([1, 2], [3, 4]), "another").x.tolist() == [1, 2]
    assert run_cell(lambda: DataTable([1, 5], [3, 4])).x.tolist() == [7]


def test_two_like_tables_in_one_cell_keep_their_own_work(run_cell):
    change(run_cell(lambda: [DataTable(), DataTable()])[1], rows=[["7", "8"]])
    assert [len(table.x) for table in run_cell(lambda: [DataTable(), DataTable()])] == [0, 1]


@pytest.mark.parametrize("order", [[5], [5, 3], [3, 5, 9], [3, 6]])
def test_work_stays_with_its_table_when_the_cells_tables_are_moved_or_edited(run_cell, order):
    def tables(starts):
        return run_cell(lambda: [DataTable([start], [0]) for start in starts])

    change(tables([3, 5])[1], rows=[["7", "8"]])
    assert [table.x[0] for table in tables(order)] == [7 if x in (5, 6) else x for x in order]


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
    practice = run_cell(Practice)
    assert repr(practice).endswith("x = 1, 5, 6, 7, 8, 9; y = 2, 9, 8, 11, 12, 12.")
    assert practice.result["checks"]["sum_x"]["right"]
    assert len(run_cell(ResistorBench).resistances) == 3


def test_a_widget_takes_up_what_its_twin_saved_before_it_changes_anything(run_cell):
    laptop, phone = (run_cell(lambda: FitExplorer([1, 2], [3, 4])) for _ in range(2))
    change(laptop, points=[[1, 3], [2, 9]])
    sent = []
    phone.send = sent.append
    change(phone, predictAt="5")
    assert sent == [{"kind": "resend"}]
    assert phone.reply("work", {})["work"]["points"] == [[1, 3], [2, 9]]
    assert run_cell(lambda: FitExplorer([1, 2], [3, 4])).y.tolist() == [3, 9]


def test_a_late_erasing_spares_the_work_done_since(run_cell):
    old, new = (run_cell(lambda: FitExplorer([1, 2], [3, 4]), cell) for cell in ("old", "new"))
    for widget in (old, new, new):
        change(widget, points=[[1, 3], [2, 9]])

    def kept():
        return [run_cell(lambda: FitExplorer([1, 2], [3, 4]), cell).y[1] for cell in ("old", "new")]

    new.reply("erase_saved", {"until": 1})
    assert kept() == [4, 9]
    new.reply("erase_saved", {"until": None})
    assert kept() == [4, 4]


def test_a_cells_output_never_holds_the_students_work(run_cell):
    def output_after(y):
        change(run_cell(lambda: FitExplorer([1, 2], [3, 4], show="edit")), points=[[1, 3], [2, y]])
        data, about = run_cell(lambda: FitExplorer([1, 2], [3, 4], show="edit"))._repr_mimebundle_()
        return data["text/plain"], data["image/png"], about["image/png"]

    assert output_after(9) == output_after(77)
    assert (
        "ŷ = 2 + x"
        in run_cell(lambda: FitExplorer([1, 2], [3, 4], show="edit"), "new")._repr_mimebundle_()[0][
            "text/plain"
        ]
    )


def test_each_static_site_keeps_its_own_work(run_cell, monkeypatch):
    monkeypatch.setenv("LSQ_SITE", "/stats/")
    assert run_cell(Practice).setup["place"]["scope"] == "/stats/"
