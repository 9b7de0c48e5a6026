"""FitExplorer in JupyterLab. Expected values come from NumPy, SciPy or the syllabus."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from tests.browser.gestures import box, centre, drag, numbers, on_screen, press, readout, settled

pytestmark = pytest.mark.slow

EXAMPLE = "[1, 2, 3, 4, 5], [2, 4, 5, 4, 5]"
SALES = "load_dataset('advertising')"
OFFSETS = [0, 1_700_000_000]
WOBBLY = [1.2, 1.9, 3.4, 3.7, 5.3, 5.8, 7.4, 7.7, 9.3, 9.9]
CELLS = {
    "usual": f"w = FitExplorer({EXAMPLE})\nw",
    **{at: f"FitExplorer(range({at + 1}, {at + 6}), [2, 4, 5, 4, 5])" for at in OFFSETS},
    "surface": f"FitExplorer({EXAMPLE}, show=['surface', 'fit'])",
    "criteria": "FitExplorer(load_dataset('boscovich'), show='criteria')",
    "families": f"FitExplorer({SALES}, show=['family', 'log_axes', 'linearize'])",
    "held back": f"FitExplorer(range(1, 11), {WOBBLY}, show=['degree', 'held_back'], degree=1)",
    "bars": f"FitExplorer({EXAMPLE}, sigma=0.5)",
    "undo": f"FitExplorer({EXAMPLE}, show=['surface', 'edit'])",
    "table": f"DataTable({EXAMPLE})",
    "bench": "bench = ResistorBench()\nbench",
}
READERS = ["print(w.x, w.y, w.fit, w.guess)", "print(len(set(bench.resistances)) > 900)"]


def test_a_guess_then_fit_line_then_moving_adding_and_removing_points(notebook, widgets):
    widget = widgets["usual"]
    guess, fit = readout(widget, "guess"), readout(widget, "fit")
    expect(guess).to_contain_text("S = 6")
    expect(fit).to_have_count(0)

    drag(widget, (0.6, 4), (0.6, 2.55))
    drag(widget, (5.4, 4), (5.4, 4.95))
    assert numbers(guess) == pytest.approx([2.25, 0.5, 2.8125], abs=0.06)
    press(widget, "Fit Line")
    expect(fit).to_contain_text("ŷ = 2.2 + 0.6x")
    expect(fit).to_contain_text("S = 2.4")
    expect(widget).to_contain_text(re.compile(r"Your S is 1\d% above"))
    expect(widget.locator("[data-plot=residuals] svg[role=img]")).to_have_attribute(
        "aria-label", re.compile("2 above zero and 3 below")
    )
    sides = re.findall(r"h-?([\d.]+)v-?([\d.]+)", widget.locator(".lsq-squares").get_attribute("d"))
    one_unit = on_screen(widget, 3, 4)[1] - on_screen(widget, 3, 5)[1]
    assert all(width == height for width, height in sides)
    assert [float(side) / one_unit for side, _ in sides] == pytest.approx(
        [0.8, 0.6, 1, 0.6, 0.2], abs=0.01
    )

    for x, expected in [("2.5", "ŷ = 3.7: interpolation"), ("6", "ŷ = 5.8: extrapolation")]:
        widget.get_by_label("Predict at x").fill(x)
        expect(widget.locator(".lsq-prediction")).to_contain_text(expected)

    notebook.page.mouse.dblclick(*on_screen(widget, 1, 2))
    expect(fit).to_contain_text("ŷ = 3.8 + 0.2x")
    expect(notebook.run("print(w.x")).to_contain_text("[2. 3. 4. 5.] [4. 5. 4. 5.] ŷ = 3.8 + 0.2x")
    notebook.page.mouse.dblclick(*on_screen(widget, 3, 2))
    assert numbers(readout(settled(widget), "fit"))[:2] == pytest.approx(
        np.polyfit([2, 3, 4, 5, 3], [4, 5, 4, 5, 2], 1)[::-1], abs=0.05
    )
    press(widget, "Undo")
    expect(fit).to_contain_text("ŷ = 3.8 + 0.2x")
    press(widget, "Reset")
    expect(guess).to_contain_text("S = 6")
    expect(fit).to_have_count(0)


@pytest.mark.parametrize("offset", OFFSETS)
def test_the_preview_during_a_drag_is_what_python_then_reports(widgets, offset):
    widget = widgets[offset]
    press(widget, "Fit Line")
    for start, end in [((3, 5), (2.4, 2.3)), ((5, 5), (4.7, 1.7)), ((0.6, 4), (0.6, 3.1))]:
        drag(widget, (offset + start[0], start[1]), (offset + end[0], end[1]), release=False)
        expect(widget).to_have_attribute("data-fresh", "false")
        figures = widget.locator(".lsq-figure, .lsq-equation" if offset == 0 else ".lsq-figure")
        preview = [numbers(each) for each in figures.all()]
        widget.page.mouse.up()
        settled(widget)
        for seen, reported in zip(preview, figures.all(), strict=True):
            assert seen == pytest.approx(numbers(reported), rel=6e-4)


def test_the_surface_and_the_data_are_linked_both_ways(widgets):
    widget = widgets["surface"]
    drag(widget, (4, 0), (2.2, 0.6), "surface")
    assert numbers(readout(widget, "guess")) == pytest.approx([2.2, 0.6, 2.4], abs=0.06)
    drag(widget, (5.4, 5.44), (5.4, 1.6))
    a, b, _ = numbers(readout(widget, "guess"))
    expected = on_screen(widget, a, b, "surface")
    assert (a, b) == pytest.approx((2.68, -0.2), abs=0.1)
    assert centre(widget.locator("[data-plot=surface] .lsq-handle")) == pytest.approx(
        expected, abs=2
    )


def test_undo_acts_where_the_student_is_and_a_drag_is_one_step(widgets):
    widget, table = widgets["undo"], widgets["table"]
    keyboard, typed = widget.page.keyboard, box(table, "y in row 1")
    typed.fill("")
    keyboard.type("27")
    for start, end, plot in [((3, 0.3), (2.2, 0.6), "surface"), ((2.5, 4), (2.5, 3), "data")]:
        drag(widget, start, end, plot)
        expect(readout(widget, "guess")).not_to_contain_text("ŷ = 4S")
        keyboard.press("Control+z")
        expect(readout(widget, "guess")).to_contain_text("ŷ = 4S = 6")
        expect(widget.get_by_role("button", name="Undo")).to_be_disabled()
    keyboard.press("Escape")
    keyboard.press("Control+z")
    expect(typed).to_have_value("27")
    typed.press("Control+z")
    expect(typed).to_have_value("2")
    typed.press("Control+Shift+z")
    expect(typed).to_have_value("27")


def test_a_double_click_on_a_label_or_a_handle_adds_no_point(widgets):
    widget = widgets["undo"]
    plot = widget.locator("[data-plot=data]")
    for target in [*plot.locator(".lsq-axis-label").all(), plot.locator(".lsq-line-handle").first]:
        widget.page.mouse.dblclick(*centre(target))
    expect(plot.locator(".lsq-point-handle")).to_have_attribute(
        "aria-valuetext", re.compile("of 5,")
    )


def test_criteria_on_boscovichs_arcs(widgets):
    widget = widgets["criteria"]
    rows = widget.locator("tr")
    for row, slope in enumerate([723.44, 800.14, 713.10], 1):
        assert numbers(rows.nth(row).locator("td").first)[1] == pytest.approx(slope, abs=0.06)
        expect(rows.nth(row).locator("td").nth(row)).to_contain_text("✓")
    widget.get_by_role("slider", name="Power p").fill("1")
    assert numbers(settled(widget).locator("tr").nth(4).locator("td").first)[1] == pytest.approx(
        800.14, abs=0.06
    )


def test_families_log_axes_and_the_linearised_fit(widgets):
    widget = widgets["families"]
    widget.get_by_role("combobox", name="Curve").select_option("exponential")
    widget.get_by_label("Compare with the fit by logarithms").check()
    settled(widget)
    assert numbers(readout(widget, "fit"))[:2] == pytest.approx([9.840, 1.2075], abs=6e-4)
    assert numbers(readout(widget, "logs"))[:2] == pytest.approx([9.141, 1.2293], abs=6e-4)
    expect(widget.locator("[data-plot=linearised]")).to_be_visible()

    widget.get_by_label("Log y axis").check()
    path = settled(widget).locator("[data-plot=data] .lsq-curve.lsq-fit").get_attribute("d")
    px, py = np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path), dtype=float).T
    assert np.abs(np.polyval(np.polyfit(px, py, 1), px) - py).max() < 0.2

    widget.get_by_role("combobox", name="Curve").select_option("polynomial")
    widget.get_by_role("slider", name="Degree").fill("9")
    expect(widget.locator(".lsq-verdict.lsq-problem")).to_contain_text("degree")
    expect(readout(widget, "fit")).to_have_count(0)


def test_overfitting_shows_on_the_points_held_back(widgets):
    widget = widgets["held back"]
    x, y = np.arange(1, 11), np.array(WOBBLY)
    held = np.isin(x, [2, 5, 8])
    for degree in (1, 5):
        widget.get_by_role("slider", name="Degree").fill(str(degree))
        misses = y - np.polyval(np.polyfit(x[~held], y[~held], degree), x)
        expected = [np.sqrt(np.mean(misses[rows] ** 2)) for rows in (~held, held)]
        assert numbers(settled(widget).locator(".lsq-verdict"))[:2] == pytest.approx(
            expected, rel=0.01
        )


def test_dragging_an_error_bar_moves_chi_squared_on_its_distribution(widgets):
    widget = widgets["bars"]
    verdict = widget.locator(".lsq-verdict")
    expect(verdict).to_contain_text(
        f"χ² = 9.6 with 3 degrees of freedom; p = {stats.chi2.sf(9.6, 3):.2g}"
    )
    expect(verdict).to_contain_text("too large")
    drag(widget, (3, 4.5), (3, 3))
    x, y, sigma = np.arange(1, 6), np.array([2, 4, 5, 4, 5]), np.array([0.5, 0.5, 2, 0.5, 0.5])
    chi_squared = np.polyfit(x, y, 1, w=1 / sigma, full=True)[1][0]
    assert numbers(verdict)[0] == pytest.approx(chi_squared, abs=0.03)
    press(widget, "Double all bars")
    assert numbers(verdict)[0] == pytest.approx(chi_squared / 4, abs=0.02)
    expect(widget.locator("[data-plot=chi-squared] .lsq-label")).to_have_text(
        f"χ² = {numbers(verdict)[0]}"
    )


def test_the_bench_piles_a_thousand_resistances_under_the_predicted_curve(notebook, widgets):
    widget = widgets["bench"]
    widget.get_by_role("slider", name="Noise σ").fill("2")
    widget.get_by_role("slider", name="Readings").fill("21")
    press(widget, "A friend repeats it")
    expect(readout(widget, "guess")).to_contain_text("Friend 1")
    press(widget, "Repeat to 1,000")
    expect(widget.get_by_role("img", name="Histogram of 1,000 fitted")).to_be_visible()
    _, _, spread, predicted, within, _ = numbers(widget.locator(".lsq-verdict"))
    assert predicted == pytest.approx(2 / np.linalg.norm(np.linspace(0, 5, 21)), abs=6e-4)
    assert spread == pytest.approx(predicted, rel=0.08)
    assert 63 <= within <= 73
    expect(notebook.run("print(len")).to_have_text("True")
    press(widget, "Measure")
    expect(widget).to_contain_text("One experiment so far")
