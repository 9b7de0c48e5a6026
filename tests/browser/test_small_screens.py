"""What a student with a phone must be able to see and press."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, centre, drag, press, readout, settled
from tests.browser.lab import Notebook

pytestmark = pytest.mark.slow

CELLS = [
    "Practice('pearson')",
    "FitExplorer([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], show=['surface', 'fit', 'residual_plot'])",
    "CorrelationExplorer()",
    "Quiz('quizzes/least_squares_line.toml')",
    "FitExplorer([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], show='predict')",
]


def double_tap(button):
    place = centre(button)
    for _ in range(2):
        button.page.touchscreen.tap(*place)


def test_digits_and_s_are_in_view_and_a_double_tap_presses_one_button(new_page, server):
    page = new_page(viewport={"width": 390, "height": 700}, has_touch=True)
    notebook = Notebook(page, server, server.write(*CELLS))
    practice, explorer, clouds, quiz, predictor = notebook.run_all(len(CELLS))

    for x in ["1", "2.2", "3", "9"]:
        box(predictor, "Predict at x =").fill(x)
        word = settled(predictor).locator(".lsq-label").bounding_box()
        border = predictor.locator("rect.lsq-edge").bounding_box()
        assert border["x"] <= word["x"] <= border["x"] + border["width"] - word["width"]

    typed = box(practice, "Σy²")
    typed.fill("10810")
    typed.press("Enter")
    expect(typed).to_have_attribute("aria-invalid", "true")
    assert typed.evaluate("box => box.scrollWidth <= box.clientWidth")

    for start, end, plot in [((0.6, 4), (0.6, 3), "data"), ((3, 0.3), (2.2, 0.6), "surface")]:
        drag(explorer, start, end, plot, release=False)
        figure = readout(explorer, "guess").locator(".lsq-figure")
        expect(figure).to_be_in_viewport(ratio=1)
        on_plot = explorer.locator(f"[data-plot={plot}] .lsq-label").last
        expect(on_plot).to_have_text(figure.text_content())
        page.mouse.up()

    double_tap(explorer.get_by_role("button", name="Fit Line"))
    expect(readout(settled(explorer), "fit")).to_be_visible()
    double_tap(clouds.get_by_role("button", name="Show r"))
    expect(settled(clouds).locator("[data-gauge=r] b")).to_have_text("r = 0.70")
    press(clouds, "Reset")
    clouds.get_by_role("button", name="Show r").dblclick()
    expect(settled(clouds).locator("[data-gauge=r] b")).to_have_text("r = 0.70")
    quiz.get_by_label("squared vertical").check()
    quiz.get_by_role("button", name="Check").dblclick()
    expect(settled(quiz)).to_contain_text("question 1 of 8")
    server.forget()
