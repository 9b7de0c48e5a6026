"""The two correlation widgets in JupyterLab. Expected values come from SciPy."""

import ast

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from tests.browser.gestures import box, drag, numbers, on_screen, press, settled
from tests.browser.lab import Notebook
from tests.browser.test_access import serious_findings, sticking_out

pytestmark = pytest.mark.slow

HOURS, MARKS = [1, 2, 3, 4, 5, 6, 7, 8], [7, 6, 8, 9, 15, 13, 14, 18]
EXAMPLE = "[1, 2, 3, 4, 5], [2, 4, 5, 4, 5]"
CELLS = {
    "clouds": "clouds = CorrelationExplorer()\nclouds",
    "parts": f"CorrelationExplorer({EXAMPLE}, show=['products', 'lines'])",
    "slide": f"RankExplorer({HOURS}, {MARKS}, room=1.5)",
    "ties": f"RankExplorer({EXAMPLE}, show=['table', 'shortcuts'], room=0.7)",
    "practice": "Practice('ties')",
}
READERS = ["print(clouds.x.tolist(), clouds.y.tolist(), sep='|')"]


def figure(widget, name):
    return widget.locator(f"[data-gauge={name}] b")


def plotted(widget, plot="data"):
    listed = widget.locator(f"[data-plot={plot}] svg[role=img]").get_attribute("aria-label")
    return np.array(ast.literal_eval(f"[{listed.split('Points: ')[1][:-1].replace('−', '-')}]")).T


def test_r_is_hidden_until_guessed_and_then_follows_a_dragged_point(notebook, widgets):
    widget = widgets["clouds"]
    x, y = plotted(widget)
    drag(widget, (x[0], y[0]), (95, 5))
    widget.page.mouse.dblclick(*on_screen(widget, 10, 90))
    assert np.array_equal(plotted(widget), [x, y])
    expect(figure(widget, "r")).to_have_text("r = ?")

    box(widget, "Your guess").fill("0.5")
    press(widget, "Show r")
    expect(figure(widget, "r")).to_have_text(f"r = {stats.pearsonr(x, y).statistic:.2f}")
    expect(widget.locator(".lsq-verdict")).to_have_text("Your guess was 0.20 away.")

    drag(widget, (x[0], y[0]), (95, 5), release=False)
    expect(widget).to_have_attribute("data-fresh", "false")
    preview = figure(widget, "r").inner_text()
    widget.page.mouse.up()
    expect(figure(settled(widget), "r")).to_have_text(preview)
    read = notebook.run("clouds.x").inner_text().split("|")
    moved = stats.pearsonr(*map(ast.literal_eval, read)).statistic
    assert moved < 0.5 and numbers(figure(widget, "r")) == [round(moved, 2)]

    press(widget, "Next cloud")
    expect(figure(widget, "r")).to_have_text("r = ?")
    press(widget, "Undo")
    expect(figure(widget, "r")).to_have_text(preview)
    notebook.run("clouds = ")
    expect(figure(widget, "r")).to_have_text(preview)


def test_the_keyboard_moves_a_point_under_the_products_and_both_lines(widgets):
    widget = widgets["parts"]
    expect(widget).to_contain_text("x̂ = −1 + y")
    widget.get_by_role("slider", name="Data point").focus()
    for key in ["End", *["Shift+ArrowDown"] * 10]:
        widget.page.keyboard.press(key)
    x, y = plotted(settled(widget))
    assert y[-1] < 3
    assert numbers(figure(widget, "r")) == [round(stats.pearsonr(x, y).statistic, 2)]
    assert numbers(widget.locator(".lsq-sum"))[-1] == pytest.approx(4 * np.cov(x, y)[0, 1])


def test_values_slide_into_ranks_and_r_parts_from_rho(widgets):
    widget = widgets["slide"]
    expect(figure(widget, "rho")).to_have_text("ρ = ?")
    slide = "it => (it.click(), it.closest('.lsq').getAnimations({subtree: true}).length)"
    for motion, moving in [("reduce", 0), ("no-preference", len(HOURS))]:
        widget.page.emulate_media(reduced_motion=motion)
        assert widget.get_by_role("button", name="Slide into ranks").evaluate(slide) == moving
        press(widget, "Hide the ranks")
    press(widget, "Slide into ranks")

    for start, end in [((8, 18), (18, 18)), ((18, 18), (18, 0)), ((18, 0), (5, 9))]:
        drag(widget, start, end, release=False)
        expect(widget).to_have_attribute("data-fresh", "false")
        preview = widget.locator(".lsq-sides").text_content()
        widget.page.mouse.up()
        assert settled(widget).locator(".lsq-sides").text_content() == preview
        x, y = [*HOURS[:-1], end[0]], [*MARKS[:-1], end[1]]
        assert plotted(widget, "ranks").tolist() == stats.rankdata([x, y], axis=1).tolist()
        assert numbers(figure(widget, "r")) == [round(stats.pearsonr(x, y).statistic, 2)]
        assert numbers(figure(widget, "rho")) == [round(stats.spearmanr(x, y).statistic, 2)]


def test_ties_are_made_by_keyboard_or_mouse_and_a_constant_is_explained(widgets):
    widget = widgets["ties"]
    widget.get_by_role("slider", name="Data point").focus()
    for key in ["ArrowUp", "ArrowUp", "Space", "Space", "ArrowDown"]:
        widget.page.keyboard.press(key)
    expect(settled(widget).locator("mark")).to_have_text(["2.5"] * 4)
    expect(widget.locator(".lsq-shortcuts b")).to_have_text(["0.75", "0.50"])
    for key in ["End", "ArrowDown"]:
        widget.page.keyboard.press(key)
    expect(figure(widget, "rho")).to_have_text("ρ is undefined")
    expect(widget.locator(".lsq-problem")).to_contain_text("All the y values are equal")
    widget.page.keyboard.press("Control+z")
    expect(figure(widget, "rho")).to_have_text("ρ = 0.71")

    press(widget, "Reset")
    drag(widget, (1, 2), (1, 4))
    drag(widget, (3, 5), (3, 4))
    expect(widget.locator("mark")).to_have_text(["2.5"] * 4)


def test_on_a_phone_in_both_themes(new_page, server):
    server.forget()
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    notebook = Notebook(page, server, server.write(*CELLS.values()))
    clouds, _, slide, *_, practice = every = notebook.run_all(len(CELLS))
    press(slide, "Slide into ranks")
    box(practice, "The correction T").fill("1000")
    press(practice, "Show the working")

    touch = page.context.new_cdp_session(page)
    places = [on_screen(slide, 8, y) for y in (18, 12, 6, 0)]
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * 3], places, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    rho = stats.spearmanr(HOURS, [*MARKS[:-1], 0]).statistic
    expect(figure(slide, "rho")).to_have_text(f"ρ = {rho:.2f}")
    top, bottom = (
        slide.locator(part).first.bounding_box() for part in ["button", "[data-plot=ranks]"]
    )
    assert bottom["y"] + bottom["height"] - top["y"] < 700
    assert [part for widget in every for part in sticking_out(widget)] == []
    assert serious_findings(page) == []

    press(clouds, "Show r")
    page.set_viewport_size({"width": 1366, "height": 900})
    notebook.menu("Settings", "Theme", "JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert serious_findings(page) == []
