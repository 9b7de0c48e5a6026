import datetime
import io
from pathlib import Path

import pandas as pd
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from openpyxl import Workbook

from lsq_widgets import DataError, read_pairs
from lsq_widgets.data import DataWarning

# Written with xlwt. The y cells are formatted as 0%, as 0.0% and as 0.00"%".
OLD_FORMAT = Path(__file__).with_name("workbooks")


@pytest.fixture(params=["openpyxl", "odf"])
def saved(request):
    """Saves sheets of rows as xlsx or ods, starting at cell B3."""

    def save(*sheets):
        file = io.BytesIO()
        with pd.ExcelWriter(file, engine=request.param) as writer:
            for number, rows in enumerate(sheets):
                place = {"sheet_name": f"Sheet{number}", "startrow": 2, "startcol": 1}
                pd.DataFrame(map(dict, map(enumerate, rows))).to_excel(
                    writer, header=False, index=False, **place
                )
        return file.getvalue()

    return save


def as_bytes(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def ods_of(*rows):
    """Each row is (how often it repeats, empty cells before it, its numbers)."""
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Sheet")
    book.spreadsheet.addElement(sheet)
    for repeats, indent, numbers in rows:
        sheet.addElement(row := TableRow(numberrowsrepeated=repeats))
        row.addElement(TableCell(numbercolumnsrepeated=indent))
        for number in numbers:
            row.addElement(TableCell(valuetype="float", value=number))
    return as_bytes(book)


def test_a_table_behind_a_cover_sheet_a_title_and_units(saved):
    rows = [["Spring test"], [], ["Load", "Length"], ["N", "mm"], [1.125, 1 / 8], [2.375, "1e-7"]]
    pairs = read_pairs(saved([["My report"], ["Roll", 42]], rows))
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([1.125, 2.375], [0.125, 1e-7])
    assert (pairs.x_label, pairs.y_label) == ("Load (N)", "Length (mm)")


def test_a_sheet_laid_across(saved):
    pairs = read_pairs(saved([["x", 1, 2, 3], ["y", 2, 4, 5]]))
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([1, 2, 3], [2, 4, 5])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (datetime.date(2024, 3, 1), "“2024-03-01” is a date"),
        (True, "“True” is not a number"),
    ],
)
def test_a_bad_cell_is_named_by_its_row_in_the_sheet(saved, cell, cause):
    with pytest.raises(DataError, match=cause):
        read_pairs(saved([["x", "y"], [1, 2], [cell, 4], [3, 5]]))


def test_a_damaged_workbook(saved):
    with pytest.raises(DataError, match="damaged"):
        read_pairs(saved([[1, 2], [3, 4]])[:500])


def test_a_hidden_sheet_is_passed_over():
    book = Workbook()
    for sheet, y in [(book.active, 0), (book.create_sheet(), 9)]:
        for x in range(3):
            sheet.append([x, y])
    book.active.sheet_state, book.active = "hidden", 1
    assert read_pairs(as_bytes(book)).y.tolist() == [9, 9, 9]


def test_a_million_empty_rows_are_no_obstacle():
    content = ods_of((1, 1, [1, 2]), (2, 1, [3, 5]), (1_000_000, 1000, []))
    assert read_pairs(content).y.tolist() == [2, 5, 5]


def test_too_many_rows():
    with pytest.raises(DataError, match="more than 100,000 rows"):
        read_pairs(ods_of((500_000, 1, [1, 2])))


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory():
    book = Workbook()
    book.active["A1"] = book.active["CV60000"] = 1
    for content in (as_bytes(book), ods_of((1, 1, [1]), (59_998, 1, []), (1, 99, [1]))):
        with pytest.raises(DataError, match="reaches row 60,000 and column 100"):
            read_pairs(content)


def test_columns_are_counted_as_the_sheet_shows_them_and_a_gap_by_its_row(saved):
    content = saved([["t", None, "a", "b"], [1, None, 2, 9], [2, None, None, 8], [4, None, 7, 7]])
    with pytest.warns(DataWarning, match="sheet is “Sheet0”.*x is “t”, y is “a”.*Line 5 was left"):
        pairs = read_pairs(content, 1, 3)
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.skipped) == ([1, 4], [2, 7], [5])


def test_a_second_sheet_of_data_is_named_and_can_be_chosen(saved):
    content = saved([["Notes"]], [[1, 2], [3, 4]], [[5, 6], [7, 9]])
    with pytest.warns(DataWarning, match="sheet is “Sheet1”.*on “Sheet2”, add sheet="):
        assert read_pairs(content).y.tolist() == [2, 4]
    for sheet in ("sheet2", 2):
        assert read_pairs(content, sheet=sheet).y.tolist() == [6, 9]
    with pytest.raises(DataError, match="no sheet “Run”.*“Sheet0”, “Sheet1” and “Sheet2”"):
        read_pairs(content, sheet="Run")


def test_dates_in_a_workbook(saved):
    days = [datetime.date(2024, 2, 1), datetime.date(2024, 3, 2)]
    assert read_pairs(saved([["When", "y"], [days[0], 5], [days[1], 6]])).x.tolist() == [0, 30]


@pytest.mark.filterwarnings("ignore::lsq_widgets.data.DataWarning")
def test_an_error_bar_shown_as_a_percentage_is_one():
    book = Workbook()
    for row in [["x", "y", "σ"], [1, 20, 0.05], [2, 40, 0.07], [4, 90, 0.5]]:
        book.active.append(row)
    for cell, form in {"C2": "0%", "C3": "0.0%", "C4": '0.0"%"'}.items():
        book.active[cell].number_format = form
    assert read_pairs(as_bytes(book), sigma=2).sigma == pytest.approx([1, 2.8, 0.5])

    book, sheet = OpenDocumentSpreadsheet(), Table(name="Sheet")
    book.spreadsheet.addElement(sheet)
    for x, y, share in [(1, 20, 0.05), (2, 40, 0.07), (4, 90, 0.1), (5, 100, 0.1)]:
        sheet.addElement(row := TableRow())
        for kind, value in [("float", x), ("float", y), ("percentage", share)]:
            row.addElement(TableCell(valuetype=kind, value=value))
    assert read_pairs(as_bytes(book), sigma=2).sigma == pytest.approx([1, 2.8, 9, 10])


@pytest.mark.parametrize("name", ["built-in-percent.xls", "own-percent.xls"])
def test_a_percentage_in_the_old_format_is_refused(name):
    with pytest.raises(DataError, match="percentages.*Save it as xlsx"):
        read_pairs(OLD_FORMAT / name)


def test_the_old_format_is_read_where_a_percent_sign_is_only_printed():
    assert read_pairs(OLD_FORMAT / "printed-percent.xls").y.tolist() == [0.05, 0.07, 0.5]
