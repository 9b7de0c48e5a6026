"""DataTable as Python sees it."""

import base64
import json
import re
import shutil
import uuid
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from IPython.core.interactiveshell import InteractiveShell

from lsq_widgets import DataError, DataTable
from lsq_widgets.data import DataWarning
from lsq_widgets.fitting import MENU
from tests.widgets.messages import change

SAVED = Path(__file__).with_name("saved_table")


def test_a_bad_cell_is_marked_and_python_refuses_to_skip_its_row():
    table = DataTable()
    result = change(table, rows=[["1", "3"], ["", ""], ["2", "S"], ["3", "7"], ["4", ""]])
    assert [(each["row"], each["column"]) for each in result["problems"]] == [(2, 1), (4, 1)]
    assert "until complete and correct: rows 3 and 5" in result["summary"]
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


def upload(table, content, **answers):
    return table.reply("upload", {"file": base64.b64encode(content), "answers": answers})


def paste(table, text, row=0, column=0, **answers):
    return table.reply("paste", {"text": text, "row": row, "column": column, "answers": answers})


def test_an_upload_and_a_paste_read_alike():
    text = "Trial of 3 May\n\nt;v\n1,5;2\n2,5;−4\n"
    for read in (paste(DataTable(), text), upload(DataTable(), text.encode("utf-16"))):
        table = DataTable()
        change(table, headers=read["headers"], rows=read["rows"])
        assert (table.x.tolist(), table.y.tolist()) == ([1.5, 2.5], [2, -4])


@pytest.mark.parametrize(
    ("text", "headers", "cells"),
    [
        *(
            (f"{name}\r\n0.82\r\n1.58\r\n", [name], ["0.82", "1.58"])
            for name in ["T^2 (s^2)", "V1", "Time, s", "Trial 1", "1/T", "温度"]
        ),
        ("n/a\n1.58\n2.45", [], ["n/a", "1.58", "2.45"]),
        ("\n1.58\n\n2.45", [], ["", "1.58", "", "2.45"]),
        ("y\n\n1.58\noops\n2.45", ["y"], ["", "1.58", "oops", "2.45"]),
        ("Load\n(N)\n1,5\n2,5", ["Load (N)"], ["1.5", "2.5"]),
        ("0,8\n1\n1,2", [], ["0.8", "1", "1.2"]),
        ("Error\n±0.1\n±0.2", ["Error"], ["±0.1", "±0.2"]),
        ("20 mV\n5%", [], ["20 mV", "5%"]),
        ('"Time\n(s)"\r\n 1,234.50 \r\n(20)\r\n', ["Time (s)"], ["1234.50", "-20"]),
        ("North\n\nEast Side", [], ["North", "", "East Side"]),
    ],
)
def test_a_pasted_column_keeps_each_value_in_its_row(text, headers, cells):
    read = paste(DataTable(), text, column=1)
    assert (read["headers"], read["rows"]) == (headers, [[cell] for cell in cells])


@pytest.mark.parametrize(
    ("text", "headers", "rows"),
    [
        ("1\t2\t3\t4\t5\r\n", [], [list("12345")]),
        ("1, 2, 3, 4, 5", [], [list("12345")]),
        ("(1, 2), (3, 4)", [], [["1", "2"], ["3", "4"]]),
        ("1,5", [], [["1,5"]]),
        ("Load\tLength", ["Load", "Length"], []),
        ("1\t2\n\t\n3\t", [], [["1", "2"], ["", ""], ["3", ""]]),
        ("x,y\n1,2\n3,4", ["x", "y"], [["1", "2"], ["3", "4"]]),
        ("1.5 2\n3.5 4", [], [["1.5", "2"], ["3.5", "4"]]),
        ("t\t1\t2\t3\nv\t5\t7\t8", ["t", "v"], [["1", "5"], ["2", "7"], ["3", "8"]]),
    ],
)
def test_other_pastes(text, headers, rows):
    read = paste(DataTable(), text)
    assert (read["headers"], read["rows"]) == (headers, rows)


@pytest.mark.parametrize(
    ("text", "first_rows"),
    [
        ("1,5\n2,5", [["1", "5"], ["1.5"]]),
        ("1 200\n2 450", [["1", "200"], ["1200"]]),
        ("2O\n30\n40", [["30"], ["2O"]]),
        ("1\t1,250\n2\t2,500", [["1", "1.250"], ["1", "1250"]]),
    ],
)
def test_a_doubtful_paste_is_asked_about_in_words(text, first_rows):
    asked = paste(DataTable(), text)
    assert "=" not in asked["question"]
    read = [paste(DataTable(), text, **answers) for _, answers in asked["choices"]]
    assert [each["rows"][0] for each in read] == first_rows


def test_a_pasted_table_keeps_the_columns_parts_only_under_the_same_headings():
    table = DataTable([1, 2], [3, 4], sigma=1, x_label="I", y_label="V")
    for text in ("1\t5\t0.1\n2\t7\t0.2", "I\tV\tσ\n4\t5\t0.1\n6\t7\t0.2"):
        assert paste(table, text)["settings"] == {}
    other = paste(table, "I\tV\tRoom\n4\t5\t21\n6\t7\t22")
    assert other["settings"] == {"xColumn": 0, "yColumn": 1, "sigmaColumn": None}
    assert other["spare"] == [{"name": "“Room”", "column": 2}]
    assert "number the rows" in paste(table, "Run\tI\tV\n1\t5\t3\n2\t7\t4")["question"]


def test_an_upload_asks_nothing_about_a_column_that_is_not_used():
    content = (Path(__file__).parents[1] / "data/tables/points-and-commas.csv").read_bytes()
    assert upload(DataTable(), content)["rows"][0] == ["1.5", "2.125", "3,250", "1.5"]


def test_sums_that_are_labelled_in_a_column_of_row_numbers_can_be_taken_back():
    text = "No.,x,y\n1,5,2\n2,7,4\n3,8,5\nΣ,20,11"
    for block in (paste(DataTable(), text), upload(DataTable(), text.encode())):
        assert (block["rows"][-1], block["leftOut"]) == (["Σ", "20", "11"], [3])


def saved(table, ending):
    return base64.b64decode(table.reply("save", {"ending": ending})["file"]).decode()


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


X, Y = [0.2, 0.4, 0.6, 0.8, 1, 1.2], [0.82, 1.58, 2.45, 3.19, 4.05, 4.80]


def test_one_percentage_for_all_rows_gives_the_result_that_summary_gives():
    table = DataTable(X, Y, sigma=1, x_label="L (m)", y_label="T² (s²)")
    shown = change(table, sigmaForAll="5%")["report"]
    assert "b slope 3.99 ± 0.14 s²/m" in words(shown)
    assert table.sigma == pytest.approx(np.multiply(Y, 0.05))
    assert saved(table, "tex") == table.fit.summary().latex


def test_a_row_that_is_left_out_is_not_fitted_and_the_report_names_it():
    table = DataTable(X, Y)
    shown = change(table, leftOut=[4, 1])["report"]
    assert table.fit.params == pytest.approx(np.polyfit(*np.delete([X, Y], [1, 4], 1), 1)[::-1])
    for report in (words(shown), saved(table, "txt"), table.fit.summary().text):
        assert (
            "Left out of the fit: x = 0.4, y = 1.58 (row 2 of the data table) and x = 1" in report
        )
    assert "numbered again" in table.result["working"]
    assert "numbered again" not in change(table, leftOut=[])["working"]


def test_a_heading_or_cell_in_the_report_stays_text():
    markup = "<img src=x onerror=f()> [a](b) *c*"
    rows = [["1", "2"], ["2", "5"], ["4", "6"], [markup, "1"]]
    shown = change(DataTable(), headers=[markup, ""], rows=rows, leftOut=[3])["report"]
    assert shown.count("&lt;img src=x onerror=f()&gt; [a](b) *c*") == 2


STANDARDS = [0, 2, 4, 6, 8, 10], [0.004, 0.162, 0.309, 0.481, 0.622, 0.795]


def test_both_boxes_give_an_error_and_tell_of_an_extrapolation():
    table = DataTable(*STANDARDS)
    inside = change(table, findAt="0.400", predictAt="5")
    assert inside["found"]["text"].startswith("x = 5.06 ± 0.11: interpolation")
    line = sm.OLS(STANDARDS[1], sm.add_constant(STANDARDS[0])).fit().get_prediction([1, 5])
    expected = f"ŷ = {line.predicted_mean[0]:.4f} ± {line.se_mean[0]:.4f}: interpolation"
    assert inside["prediction"]["text"].startswith(expected)
    outside = change(table, findAt="5", predictAt="11")
    for box in ("found", "prediction"):
        assert re.match(r". = \S+ ± \S+: extrapolation", outside[box]["text"])
    assert "not a number" in change(table, findAt="O.4")["found"]["text"]
    assert "row" not in change(table, findAt="5%")["found"]["text"]


def test_with_unequal_error_bars_the_reading_brings_its_own():
    sigma = np.array([1, 1, 2, 2, 3, 3]) / 100
    table = DataTable(*STANDARDS, sigma=sigma)
    assert "0.40 +- 0.01" in change(table, findAt="0.4")["found"]["text"]
    (b, a), covariance = np.polyfit(*STANDARDS, 1, w=1 / sigma, cov="unscaled")
    at = np.array([(0.4 - a) / b, 1])
    expected = f"x = {at[0]:.2f} ± {(0.02**2 + at @ covariance @ at) ** 0.5 / b:.2f}"
    for typed in ("0.4 ± 0.02", "0,4+-0,02", "0.4 +/- 0.02"):
        assert change(table, findAt=typed)["found"]["text"].startswith(expected)


def test_two_points_give_a_prediction_without_an_error():
    result = change(DataTable([1, 2], [3, 5]), predictAt="4", findAt="4")
    assert result["prediction"]["text"].startswith("ŷ = 9: extrapolation")
    assert "no scatter" in result["found"]["text"]


@pytest.mark.parametrize("family", MENU)
def test_every_family_has_its_fit_its_boxes_and_its_sections(family):
    result = change(DataTable(X, Y, family=family), predictAt="0.5", findAt="2", byLogs=True)
    assert all("±" in result[box]["text"] for box in ("prediction", "found"))
    assert "<table>" in result["report"] and "<math" in result["working"]


def test_a_missing_value_is_skipped_aloud_and_a_mistyped_one_stops_the_report():
    table = DataTable()
    change(table, rows=[["1", "3"], ["2", "NA"], ["3", "7"], ["4", "8"]])
    with pytest.warns(DataWarning, match="Row 2 was left out"):
        assert (table.pairs.skipped, table.x.tolist()) == ([2], [1, 3, 4])
    change(table, rows=[["1", "3"], ["2", "5O"], ["3", "7"], ["4", "8"]])
    with pytest.raises(DataError, match="Row 2"):
        saved(table, "svg")


def test_dates_in_the_cells_wait_for_an_answer():
    table = DataTable()
    question = change(table, rows=[["01/02/2026", "1"], ["02/02/2026", "3"]])
    with pytest.raises(DataError, match="Answer the question"):
        _ = table.x
    result = change(table, answers=question["choices"][1][1])
    assert (table.x.tolist(), result["labels"]["xLabel"]) == ([0, 31], "x (days since 2026-01-02)")


@pytest.fixture
def in_cell(monkeypatch, tmp_path):
    """Runs as the cell with this id, beside the files that earlier releases' tables wrote."""
    shutil.copytree(SAVED, tmp_path / ".lsq_saved")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "lesson.ipynb"))

    def run_as(cell_id):
        request = {"metadata": {"cellId": cell_id}, "header": {"msg_id": uuid.uuid4().hex}}
        kernel = SimpleNamespace(get_parent=lambda: request)
        monkeypatch.setattr(InteractiveShell.instance(), "kernel", kernel, raising=False)

    yield run_as
    InteractiveShell.clear_instance()


def test_work_saved_by_the_first_release_opens_whole(in_cell):
    in_cell("own-data")
    table = DataTable()
    old = json.loads((SAVED / "13d47414eb8d520b961d-1.json").read_bytes())["work"]
    del old["stamp"]
    assert {key: table.work[key] for key in old} == old
    assert (table.x.tolist(), table.y.tolist()) == (X, Y)
    assert table.sigma is None  # its x and y had been chosen by hand
    assert "3.985 ± 0.060" in change(table, sigmaFor=1)["report"]


def test_format_1_with_swapped_columns_opens_with_its_error_bars_set_aside(in_cell):
    in_cell("swapped")
    table = DataTable()
    assert table.work["rows"][-1] == ["0.8", "4", ""]
    y, x, _ = np.array([*table.work["rows"][:-1], [0.8, 4, 0]], float).T
    assert (table.work["sigmaColumn"], table.sigma) == (2, None)
    assert table.fit.params == pytest.approx(np.polyfit(x, y, 1)[::-1])


@pytest.mark.parametrize(
    ("x", "y", "sigma", "owner"),
    [(0, 1, 2, 1), (1, 2, 3, 2), (1, 0, 2, None), (0, 2, 3, None), (0, 3, 2, None)],
)
def test_format_1_keeps_error_bars_in_use_only_beside_x_and_y(x, y, sigma, owner):
    old = {"headers": [""] * 4, "rows": [], "xColumn": x, "yColumn": y, "sigmaColumn": sigma}
    assert DataTable().upgrade(old)["sigmaFor"] == owner


def test_running_a_cell_again_replaces_its_table_on_show(monkeypatch, in_cell):
    monkeypatch.setattr(DataTable, "_on_show", {})
    for y in ([3, 5], [8, 9]):
        in_cell("mine")
        DataTable([1, 2], y)._repr_mimebundle_()
    assert DataTable.shown().y.tolist() == [8, 9]


def test_an_empty_table_has_a_picture_and_asks_for_pairs():
    table = DataTable()
    assert "at least two pairs" in repr(table)
    assert table._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


def test_a_table_without_a_name_is_found_and_a_second_one_is_not_guessed_at(monkeypatch):
    monkeypatch.setattr(DataTable, "_on_show", {})
    with pytest.raises(DataError, match="Run the table's cell"):
        DataTable.shown()
    DataTable([1, 2], [3, 5])._repr_mimebundle_()
    assert DataTable.shown().y.tolist() == [3, 5]
    DataTable([1, 2], [8, 9], y_label="Mass")._repr_mimebundle_()
    with pytest.raises(DataError, match=r"shown\(1\) for Mass against x"):
        DataTable.shown()
    assert DataTable.shown(1).y.tolist() == [8, 9]


@pytest.mark.parametrize("odd", ["---", "U", "# redo"])
def test_no_line_inside_a_pasted_column_is_dropped(odd):
    assert paste(DataTable(), f"U\n1\n{odd}\n3", column=1)["rows"] == [["1"], [odd], ["3"]]


def test_pasted_timestamps_do_not_swallow_the_next_column():
    rows = [["2026-03-01T10:00:00Z", "2"], ["2026-03-01T10:01:00Z", "5"]]
    assert paste(DataTable(), "\n".join(map(",".join, rows)))["rows"] == rows


@pytest.mark.parametrize(
    ("degree", "words"), [(1, "straight line"), (2, "Fitting the parabola"), (3, "goes up to")]
)
def test_a_polynomial_is_worked_by_hand_up_to_the_parabola(degree, words):
    table = DataTable([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], family="polynomial", degree=degree)
    assert words in table.result["working"]


def test_only_a_perfect_fit_has_an_r_squared_of_one():
    x, y = [1, 2, 3, 4, 5], [2, 4, 6.03, 8, 10]
    assert round(sm.OLS(y, sm.add_constant(x)).fit().rsquared, 5) == 0.99998
    assert DataTable(x, y).result["fit"]["figures"][-1] == "R² = 0.99998"
    assert DataTable(x, x).result["fit"]["figures"][-1] == "R² = 1"
