"""What Excel and Google Sheets put on the clipboard, pasted with the real keys in each browser."""

import pytest

pytestmark = pytest.mark.slow

CONTROL = "\ue009"
# Excel ends every row, quotes a cell of two lines, and gives numbers as they are formatted.
EXCEL = 'Units\t"Cost\n(₹)"\r\n400\t 1,620.00 \r\n\t\r\n800\t 3,220.00 \r\n1,200\t 4,820.00 \r\n'
# Sheets leaves the last row open. This one is set to a language with decimal commas.
SHEETS = "Preis 2\n801,5\n\n1601,5\n2401,5"


def with_control(tab, key):
    if hasattr(tab, "page"):
        tab.page.keyboard.press(f"Control+{key}")
    else:
        keys = tab.driver.actions.sequence("key", "keyboard")
        keys.key_down(CONTROL).send_keys(key).key_up(CONTROL).perform()


def copy_and_paste(tab, text, cell):
    """Both programs offer a table in HTML beside the plain text."""
    tab.click(f"[aria-label='{cell}']")
    tab.js(
        """(window.copied = false, addEventListener("copy", (event) => {
            event.clipboardData.setData("text/plain", args[0]);
            event.clipboardData.setData("text/html", "<table><tr><td>0</td></tr></table>");
            event.preventDefault();
            window.copied = true;
        }, {once: true, capture: true}))""",
        text,
    )
    with_control(tab, "a")
    with_control(tab, "c")
    tab.wait("window.copied")
    with_control(tab, "v")


def test_cells_from_excel_and_google_sheets(tabs, server):
    tab = tabs(server.write("DataTable([1, 2], [3, 5])"))
    tab.run_all(1)
    copy_and_paste(tab, EXCEL, "x in row 1")
    tab.expect(".lsq-equation", "ŷ = 20 + 4x")
    tab.expect(".lsq-axis-label", "Cost (₹)")

    copy_and_paste(tab, SHEETS, "y in row 1")
    tab.expect(".lsq-equation", "ŷ = 1.5 + 2x")

    copy_and_paste(tab, "3601.5\r\n", "y in row 4")
    tab.expect(".lsq-equation", "ŷ = −798.5 + 3.5x")
    assert tab.js("find('.lsq-cells [aria-invalid=true]').length") == 0
