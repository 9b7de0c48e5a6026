"""Every widget in both themes, on a narrow screen, under zoom, by touch and in Notebook 7."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.gestures import box, numbers, on_screen, press, readout, settled
from tests.browser.lab import Notebook

pytestmark = pytest.mark.slow

DATA = "load_dataset('advertising')"
EVERY_WIDGET = [
    f"FitExplorer({DATA})",
    f"FitExplorer({DATA}, show=['surface', 'sliders', 'totals'])",
    f"FitExplorer({DATA}, show=['criteria', 'edit'])",
    f"FitExplorer({DATA}, family='power', show=['family', 'log_axes', 'linearize'])",
    f"FitExplorer({DATA}, show=['degree', 'held_back'])",
    f"FitExplorer({DATA}, sigma=1)",
    "ResistorBench()",
    "IntervalBench()",
    "Practice('pearson')",
    f"DataTable({DATA})",
    "Quiz('quizzes/least_squares_line.toml')",
    "Practice()",
]


def open_every_widget(page, server, app):
    """All the widgets, with their error messages showing."""
    notebook = Notebook(page, server, server.write(*EVERY_WIDGET), app)
    widgets = notebook.run_all(len(EVERY_WIDGET))
    explorer, *_, table, quiz, practice = widgets
    press(explorer, "Fit Line")
    box(table, "y in row 2").fill("fifteen")
    settled(table)
    for words in ("perpendicular", "squared vertical"):
        quiz.get_by_label(words).check()
        press(quiz, "Check")
    box(practice, "Σx").fill("1000")
    press(practice, "Show the working")
    return notebook, widgets


def serious_findings(page):
    page.mouse.move(0, 0)
    found = Axe().run(page, context=".lsq").response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


def sticking_out(widget):
    """The controls and plots that reach past the widget's edge, and cannot be scrolled to."""
    widget.scroll_into_view_if_needed()
    return widget.evaluate(
        """(root) => {
            const edge = Math.min(root.getBoundingClientRect().right, innerWidth);
            const kinds = "button, input, select, label, p, td, math, svg[role]";
            return [...root.querySelectorAll(kinds)]
                .filter((part) => !part.closest(".lsq-scroll") || part.closest(".lsq-criteria"))
                .filter((part) => part.getBoundingClientRect().right > edge + 1)
                .map((part) => part.outerHTML.slice(0, 80));
        }"""
    )


@pytest.mark.parametrize("app", ["lab", pytest.param("notebook", marks=pytest.mark.long)])
def test_both_themes_pass_axe_and_everything_fits_a_small_screen(page, server, app):
    notebook, widgets = open_every_widget(page, server, app)
    for theme, light in [("Dark", "false"), ("Light", "true")]:
        notebook.menu("Settings", "Theme", f"JupyterLab {theme}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", light)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert serious_findings(page) == []
    # The second size is a 1366 by 768 laptop at 200% zoom.
    for width, height in [(390, 800), (683, 384)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(700)
        assert [part for widget in widgets for part in sticking_out(widget)] == []
        assert widgets[0].locator(".lsq-area").first.bounding_box()["width"] > 240
    server.forget()


@pytest.mark.parametrize("app", ["lab", pytest.param("notebook", marks=pytest.mark.long)])
def test_a_finger_drags_a_point_and_answers_the_quiz_on_a_phone(new_page, server, app):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    path = server.write(
        "FitExplorer([1, 2, 3], [1, 2, 3], show='edit')", "Quiz('quizzes/least_squares_line.toml')"
    )
    widget, quiz = Notebook(page, server, path, app).run_all(2)
    touch = page.context.new_cdp_session(page)
    places = [on_screen(widget, 3, y) for y in (3, 2.5, 2, 1)]
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * 3], places, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(widget.get_by_role("button", name="Undo")).to_be_enabled()
    assert numbers(readout(settled(widget), "fit"))[-1] == pytest.approx(2 / 3, abs=0.05)
    page.touchscreen.tap(*on_screen(widget, 3, 1))
    widget.get_by_role("button", name="Remove point").tap()
    expect(readout(widget, "fit")).to_contain_text("ŷ = x")

    quiz.get_by_label("squared vertical").tap()
    quiz.get_by_role("button", name="Check").tap()
    expect(quiz.get_by_text("✓ Right.", exact=True)).to_be_in_viewport(ratio=1)
    server.forget()
