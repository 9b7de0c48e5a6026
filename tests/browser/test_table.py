"""DataTable in JupyterLab: typing, pasting, uploading and downloading."""

import io
import re
from xml.etree import ElementTree

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.browser.gestures import box, paste, press, settled

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=window.ran=1>"
CELLS = {
    "typed": "table = DataTable()\ntable",
    "pasted": "DataTable([9, 8, 7, 6, 5, 4], [1, 1, 2, 2, 3, 3])",
    "uploaded": "DataTable()",
    "parabola": "DataTable([-2, -1, 0, 1, 2], [5, 2, 1, 2, 5], y_label='Cost (₹)')",
    "report": "DataTable()",
    "columns": "DataTable()",
    "first lesson": "DataTable([17, 19, 22], [155, 162, 178], curves=False)",
    "largest": "long = DataTable([1, 2], [3, 5])\nlong",
}
READERS = [
    "print(table.y.tolist())",
    "print(len(long.x), long.y[-1])",
    "print(DataTable.shown(4).fit.summary())",
]
X, Y = [0.2, 0.4, 0.6, 0.8, 1, 1.2], [0.82, 1.58, 2.45, 3.19, 4.05, 4.80]
SIGMA = [0.02, 0.02, 0.05, 0.05, 0.1, 0.1]


def equation(widget):
    return widget.locator("[data-curve=fit] .lsq-equation")


def upload(widget, name, content):
    with widget.page.expect_file_chooser() as chooser:
        widget.get_by_role("button", name="Upload").click()
    chooser.value.set_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def downloaded(widget, button="Download CSV"):
    with widget.page.expect_download() as download:
        widget.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def from_excel(*columns):
    return "".join("\t".join(map(str, row)) + "\r\n" for row in zip(*columns, strict=True))


def barriers(page):
    # axe takes the working's headings, which are MathML, for empty ones.
    found = Axe().run(page, context={"include": [".lsq-table"], "exclude": [".lsq-working"]})
    return [(each["id"], each["nodes"][0]["html"]) for each in found.response["violations"]]


def result(widget):
    return widget.locator(".lsq-report .lsq-scroll")


def test_typing_marks_a_bad_cell_and_keeps_the_rest(notebook, widgets):
    widget = widgets["typed"]
    box(widget, "x in row 1").focus()
    for place, text in enumerate(["2", "3", "4", "7", "6", "5", "8", "1l", "10", "9"]):
        notebook.page.keyboard.type(text)
        notebook.page.keyboard.press("Tab" if place % 3 else "Enter")
    expect(box(widget, "y in row 4")).to_have_attribute("aria-invalid", "true")
    expect(widget.locator(".lsq-editor .lsq-warning")).to_contain_text("correct: row 4")
    press(widget, "Save result as text")
    expect(widget.locator(".lsq-saving")).to_contain_text("Row 4 of the table is marked")
    expect(notebook.run("print(table")).to_contain_text("Row 4 of the table is marked")

    box(widget, "y in row 4").fill("11")
    box(widget, "Predict at x =").fill("7")
    expect(equation(widget)).to_have_text("ŷ = 2.2 + 0.8x")
    expect(widget.locator(".lsq-prediction").first).to_contain_text("7.8 ± 1.0: interpolation")
    expect(widget).not_to_contain_text(re.compile("correct: row|is marked"))
    expect(widget.locator(".lsq-working")).to_contain_text("242")
    expect(widget.locator(".lsq-working mfrac").first).to_be_visible()

    press(widget, "Delete row 1")
    expect(notebook.run("print(table")).to_have_text("[7.0, 5.0, 11.0, 9.0]")
    press(widget, "Undo")
    expect(equation(widget)).to_have_text("ŷ = 2.2 + 0.8x")

    box(widget, "x in row 1").click()
    notebook.run("table = DataTable()")
    expect(equation(widget)).to_have_text("ŷ = 2.2 + 0.8x")


def test_pasting_replaces_adds_or_asks(widgets):
    widget = widgets["pasted"]
    paste(box(widget, "x in row 1"), "Hours\tScore\r\n1\t2\r\n2\t4\r\n3\t5\r\n")
    expect(widget).to_contain_text("Pasted 3 rows")
    expect(widget).to_contain_text("older values were cleared from 3 rows")
    press(widget, "Add row")
    paste(box(widget, "x in row 4"), "4\t4\n5\t5")
    expect(equation(widget)).to_have_text("ŷ = 2.2 + 0.6x")
    expect(widget.locator("[data-plot=data] .lsq-axis-label")).to_have_text(["Hours", "Score"])

    paste(box(widget, "y in row 1"), "Test score\n45\n50,0\n55\n60\n65\n")
    expect(equation(widget)).to_have_text("ŷ = 40 + 5x")
    expect(box(widget, "Name of y")).to_have_value("Test score")

    paste(box(widget, "x in row 3"), "3\t60")
    expect(equation(widget)).to_have_text("ŷ = 41 + 5x")
    paste(box(widget, "x in row 1"), "1,5\n2,5\n3,5\n4,5\n5,5")
    press(widget, "They are one column, with commas inside the numbers")
    expect(equation(widget)).to_have_text("ŷ = 38.5 + 5x")
    paste(box(widget, "x in row 1"), "1 h\n2 h\n3 h\n4 h\n5 h")
    expect(equation(widget)).to_have_text("ŷ = 41 + 5x")

    paste(box(widget, "x in row 1"), "1\t1,250\n2\t2,500\n3\t3,750")
    expect(widget.locator(".lsq-message").first).to_contain_text("1,250")
    expect(equation(widget)).to_have_text("ŷ = 41 + 5x")
    press(widget, "The comma separates thousands")
    expect(equation(widget)).to_have_text("ŷ = 1250x")

    paste(box(widget, "x in row 1"), "x,y\n1,10\n2,\n3,30\nTotal,40")
    expect(widget.locator(".lsq-message").first).to_contain_text("is not data and was left out")
    expect(widget.locator(".lsq-cells")).to_contain_text("y is missing")
    press(widget, "Delete marked rows")
    expect(box(widget, "x in row 2")).to_have_value("3")


def test_a_workbook_with_more_columns_and_markup_for_a_header(widgets):
    widget = widgets["uploaded"]
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Plot", "Error", MARKUP, "@SUM(A1)"])
    for row in zip("abcde", [0.5] * 5, [1, 2, 3, 4, 5], [2, 4, 5, 4, 5], strict=True):
        workbook.active.append(row)
    workbook.create_sheet("Run 2").append(["t", "v"])
    for t in (1, 2, 3):
        workbook["Run 2"].append([t, 7 * t])
    workbook.save(content)
    upload(widget, "field.xlsx", content.getvalue())
    press(widget, f"x is “{MARKUP}”, y is “@SUM(A1)”")
    expect(equation(widget)).to_have_text("ŷ = 2.2 + 0.6x")
    expect(widget.locator("[data-plot=data] .lsq-axis-label").first).to_have_text(MARKUP)
    widget.get_by_label("Part of column 2").select_option(label="σ")
    expect(widget.locator("[data-curve=fit]")).to_contain_text("χ² = 9.6")
    expect(widget.locator("img")).to_have_count(0)
    assert widget.page.evaluate("window.ran") is None
    lines = downloaded(widget).decode("utf-8-sig").splitlines()
    assert lines[:2] == [f"Plot,σ: Error,x: {MARKUP},y: @SUM(A1)", "a,0.5,1,2"]

    upload(widget, "field.xlsx", content.getvalue())
    press(widget, f"x is “{MARKUP}”, y is “@SUM(A1)”")
    expect(widget.locator(".lsq-message").first).to_contain_text("The sheet is “Sheet”")
    press(widget, "Use the sheet “Run 2”")
    expect(equation(widget)).to_have_text("ŷ = 7x")


def test_a_parabola_and_its_download_read_back(widgets):
    widget = widgets["parabola"]
    content = downloaded(widget)
    press(widget, "Clear")
    expect(equation(widget)).to_have_count(0)
    upload(widget, "my-data.csv", content)
    widget.get_by_role("combobox", name="Curve").select_option("polynomial")
    expect(equation(widget)).to_have_text("ŷ = 1 + x²")
    expect(box(widget, "Name of y")).to_have_value("Cost (₹)")
    widget.get_by_role("combobox", name="Curve").select_option("power")
    expect(widget.locator(".lsq-outcome .lsq-problem")).to_contain_text("row 1")


def test_from_a_paste_with_error_bars_to_a_lab_report_without_code(notebook, widgets):
    widget = widgets["report"]
    paste(box(widget, "x in row 1"), from_excel(["L (m)", *X], ["T² (s²)", *Y], ["Error", *SIGMA]))
    press(widget, "Use “Error” as error bars")
    expect(result(widget)).to_contain_text(re.compile(r"3.985 ± 0.060\s*s²/m"))
    expect(result(widget)).to_contain_text("6 points, 4 degrees of freedom")

    text = downloaded(widget, "Save result as text").decode()
    assert text.split() == notebook.run("print(DataTable.shown").inner_text().split()
    assert r"\begin{tabular}" in downloaded(widget, "Save result as LaTeX").decode()
    assert Image.open(io.BytesIO(downloaded(widget, "Save figure as PNG"))).width >= 1200
    plain = downloaded(widget, "Save figure as SVG")
    assert ElementTree.fromstring(plain).tag.endswith("svg")
    assert "T² (s²)" in plain.decode() and "3.985 ± 0.060" in plain.decode()
    widget.get_by_label("with its 95% band").check()
    assert b"95%" in downloaded(widget, "Save figure as SVG")


def test_columns_are_pasted_added_removed_and_read_back(widgets):
    widget = widgets["columns"]
    box(widget, "Name of x").fill("Length")
    paste(box(widget, "x in row 1"), from_excel(X))
    expect(box(widget, "x in row 6")).to_have_value("1.2")
    paste(box(widget, "y in row 1"), from_excel(["T^2 (s^2)", *Y]))
    expect(equation(widget)).to_have_text("ŷ = 0.01 + 4.007x")
    press(widget, "Add error bars")
    box(widget, "One σ for all rows").fill("5%")
    expect(result(widget)).to_contain_text("3.99 ± 0.14")
    paste(box(widget, "y in row 1"), from_excel(Y, SIGMA))
    expect(result(widget)).to_contain_text("3.985 ± 0.060")

    press(widget, "Add column")
    widget.page.keyboard.type("=1+1")
    press(widget, "Swap x and y")
    widget.get_by_role("combobox", name="Curve").select_option("origin")
    before, content = result(settled(widget)).inner_text(), downloaded(widget)
    expect(widget).to_contain_text("set aside")
    assert "from the scatter" in before
    assert "y is Length" in before and b"'=1+1" in content
    press(widget, "Clear")
    widget.get_by_role("combobox", name="Curve").select_option("line")
    upload(widget, "my-data.csv", content)
    expect(result(widget)).to_have_text(before, use_inner_text=True)

    press(widget, "Use it as error bars")
    expect(result(widget)).to_contain_text("from the error bars")
    expect(result(widget).locator("td", has_text="±")).to_have_css("white-space", "nowrap")
    press(widget, "Delete column 3")
    expect(result(widget)).to_contain_text("from the scatter")
    paste(box(widget, "y in row 1"), "5\t6\t7\t8\t9\t10")
    press(widget, "Put them down the column")
    expect(box(widget, "y in row 6")).to_have_value("10")
    expect(box(widget, "x in row 1")).to_have_value("0.82")


def test_a_question_and_the_columns_are_reached_by_keyboard(widgets):
    widget, keyboard = widgets["columns"], widgets["columns"].page.keyboard
    press(widget, "Clear")
    widget.get_by_role("combobox", name="Curve").select_option("line")
    paste(box(widget, "x in row 1"), "Run\tt\tv\n1\t5\t11\n2\t7\t15\n3\t8\t17")
    expect(widget.locator(".lsq-messages").first).to_be_focused()
    assert barriers(widget.page) == []
    for key in ("Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(equation(widget)).to_have_text("ŷ = 1 + 2x")
    for key in ("ArrowUp", "Shift+Tab", "Shift+Tab", "x"):
        keyboard.press(key)
    expect(equation(widget)).to_have_text("ŷ = 8.333 + 3x")
    expect(widget.get_by_label("Part of column 1")).to_be_focused()
    assert barriers(widget.page) == []


def test_a_row_is_left_out_and_taken_back_and_x_is_found_from_y(widgets):
    widget, keyboard = widgets["columns"], widgets["columns"].page.keyboard
    press(widget, "Clear")
    standards = [0, 2, 4, 5, 6, 8, 10], [0.004, 0.162, 0.309, 0.9, 0.481, 0.622, 0.795]
    paste(box(widget, "x in row 1"), from_excel(*standards))
    box(widget, "Find x from y =").fill("0.400")
    box(widget, "x in row 3").focus()
    for name in ("Use row 3", "Delete row 2"):
        keyboard.press("Shift+Tab")
        expect(widget.get_by_label(name)).to_be_focused()
    box(widget, "x in row 3").focus()
    for key in ("Shift+Tab", "ArrowDown", "Space"):
        keyboard.press(key)
    expect(widget).to_contain_text("x = 5.06 ± 0.11: interpolation")
    assert b"Left out of the fit: x = 5, y = 0.9 (row 4" in downloaded(
        widget, "Save result as text"
    )
    content = downloaded(widget)
    press(widget, "Clear")
    upload(widget, "my-data.csv", content)
    expect(widget.get_by_label("Use row 4")).not_to_be_checked()
    assert barriers(widget.page) == []
    widget.get_by_label("Use row 4").check()
    expect(result(widget)).to_contain_text("7 points")

    box(widget, "Name of x").fill("सांद्रता")
    press(widget, "Save figure as PNG")
    expect(widget.locator(".lsq-saving .lsq-problem")).to_contain_text("SVG")


def test_a_first_lessons_table_keeps_to_x_and_y(widgets):
    widget = widgets["first lesson"]
    expect(equation(widget)).to_be_visible()
    for name in ("Add error bars", "Add column", "Save figure as PNG"):
        expect(widget.get_by_role("button", name=name)).to_be_hidden()
    expect(widget.get_by_role("combobox")).to_have_count(0)


@pytest.mark.long
def test_the_largest_table_can_be_edited_and_a_larger_one_is_refused(notebook, widgets):
    widget = widgets["largest"]
    # The notes take the file, and the table sent back, past the server's 10 MB for one message.
    rows = [f"{i},{3 * i + 7},{'n' * 100}\n" for i in range(100_001)]
    upload(widget, "long.csv", "".join(["t,v,note\n", *rows]).encode())
    expect(widget.locator(".lsq-message").first).to_contain_text("100,000", timeout=90_000)
    upload(widget, "wide.csv", b"1,2\n" * 5_300_000)
    expect(widget.locator(".lsq-message").first).to_contain_text("20 MB")
    expect(equation(widget)).to_have_text("ŷ = 1 + 2x")

    upload(widget, "full.csv", "".join(["t,v,note\n", *rows[:-1]]).encode())
    expect(equation(widget)).to_have_text("ŷ = 7 + 3x", timeout=90_000)
    widget.get_by_role("spinbutton").fill("100000")
    notebook.page.keyboard.press("Enter")
    box(widget, "y in row 100000").fill("5")
    settled(widget)
    expect(notebook.run("print(len")).to_have_text("100000 5.0")


def test_a_paste_waits_for_python_after_a_restart(notebook, widgets):
    notebook.restart_kernel()
    widget = notebook.cell("table = DataTable()").locator(".lsq")
    paste(box(widget, "x in row 1"), from_excel(X, Y))
    expect(widget).to_contain_text("Your paste is kept")
    notebook.run("from lsq_widgets import")
    notebook.run("table = DataTable()")
    press(widget, "Paste it now")
    expect(equation(widget)).to_have_text("ŷ = 0.01 + 4.007x")
