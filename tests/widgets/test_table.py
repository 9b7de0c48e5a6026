"""DataTable as Python sees it."""

import base64

import numpy as np
import pytest

from lsq_widgets import DataError, DataTable
from tests.widgets.messages import change


def test_a_bad_cell_is_marked_and_python_refuses_to_skip_its_row():
    table = DataTable()
    result = change(table, rows=[["1", "3"], ["", ""], ["2", "S"], ["3", "7"], ["4", ""]])
    assert [(each["row"], each["column"]) for each in result["problems"]] == [(2, 1), (4, 1)]
    assert "Rows 3, 5 are left out" in result["summary"]
    assert result["fit"]["equation"] == "ŷ = 1 + 2x"
    with pytest.raises(DataError, match="Row 3"):
        _ = table.fit


def test_a_unit_in_every_cell_joins_the_label_and_a_second_unit_is_refused():
    result = change(DataTable(), headers=["Span", ""], rows=[["18cm", "3"], ["19 cm", "5"]])
    assert (result["labels"]["xLabel"], result["fit"]["equation"]) == ("Span (cm)", "ŷ = −33 + 2x")
    assert len(change(DataTable(), rows=[["18 cm", "3"], ["2 m", "5"]])["problems"]) == 2


def test_a_fits_complaint_names_the_row_of_the_table():
    rows = [["", ""], ["1", "2"], ["", ""], ["0", "3"], ["3", "4"]]
    assert "row 4" in change(DataTable(), rows=rows, family="logarithmic")["error"]


def test_numbers_from_python_come_back_exactly():
    x, y = [1e-300, 0.1 + 0.2, 1_700_000_000.125], [1e22, -1234.567, 5]
    table = DataTable(x, y, sigma=[1, 2, 3])
    assert (table.x.tolist(), table.y.tolist(), table.sigma.tolist()) == (x, y, [1, 2, 3])


def test_a_long_table_is_fitted_whole_and_drawn_with_its_outlier():
    x = np.arange(20_000)
    y = np.where(x == 777, 1e5, 2 * x)
    table = DataTable(x, y)
    assert [777, 1e5] in table.result["points"]
    assert len(table.result["points"]) < 2000
    assert table.fit.params == pytest.approx(np.polyfit(x, y, 1)[::-1])


def test_an_upload_and_a_paste_read_alike():
    text = "Trial of 3 May\n\nt;v\n1,5;2\n2,5;−4\n"
    sources = [{"text": text}, {"file": base64.b64encode(text.encode("utf-16"))}]
    for source in sources:
        table = DataTable()
        read = table.reply("read", {**source, "decimal": None})
        change(table, headers=read["headers"], rows=read["rows"])
        assert (table.x.tolist(), table.y.tolist()) == ([1.5, 2.5], [2, -4])


def test_an_empty_table_has_a_picture_and_asks_for_pairs():
    table = DataTable()
    assert "at least two pairs" in repr(table)
    assert table.picture().startswith(b"\x89PNG")
