import datetime
import io

import pandas as pd
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from openpyxl import Workbook

from lsq_widgets import DataError, read_pairs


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
        (None, "x on line 5: it is missing"),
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
