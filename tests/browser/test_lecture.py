"""Lecture 24 in JupyterLab, from the first cell to the last. LSQ_SCREENSHOTS keeps pictures."""

import os
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, drag, numbers, press, readout, settled
from tests.browser.lab import ROOT, Notebook

pytestmark = pytest.mark.slow

LECTURE = "notebooks/01_least_squares_line.ipynb"
HOURS, MARKS = range(1, 9), [7, 6, 8, 9, 15, 13, 14, 18]
OTHER_MARKS = [4, 3, 8, 7, 13, 12, 15, 18]
QUESTIONS = tomllib.loads((ROOT / "notebooks/quizzes/least_squares_line.toml").read_text("utf-8"))


@pytest.fixture
def lecture(new_page, server):
    page = new_page(viewport={"width": 1280, "height": 800})
    yield Notebook(page, server, LECTURE)
    server.forget()


def screenshot(widget, name):
    if folder := os.environ.get("LSQ_SCREENSHOTS"):
        widget.page.mouse.move(0, 0)
        widget.evaluate("element => element.scrollIntoView({block: 'center'})")
        widget.page.wait_for_timeout(500)
        widget.screenshot(path=Path(folder, f"{name}.png"))


def exact_answers(practice):
    """Each box of the practice sheet, worked here from the x and y on the screen."""
    rows = practice.locator(".lsq-cells tr").all()[1:-1]
    x, y = np.array([numbers(row) for row in rows], dtype=int).T
    answers = {}
    for row, (u, v) in enumerate(zip(x, y, strict=True), 1):
        answers |= {f"xy in row {row}": u * v, f"x² in row {row}": u * u}
    b, a = (Fraction(each).limit_denominator(1000) for each in np.polyfit(x, y, 1))
    sums = {"Σx": x.sum(), "Σy": y.sum(), "Σxy": x @ y, "Σx²": x @ x}
    return {**answers, **sums, "The slope b": b, "The intercept a": a}


def test_the_lecture_by_mouse(lecture):
    page = lecture.page
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(12)
    bad_line, criteria, demo, _, surface, means, sales, table, quiz, practice = lecture.run_all(10)
    expect(page.locator("[data-mime-type$=stderr], [data-mime-type$=error]")).to_have_count(0)
    expect(readout(bad_line, "guess")).to_contain_text("Σe = 0")

    def slopes():
        lines = criteria.locator("tr td:first-of-type").all()
        return np.array([numbers(line)[-1] for line in lines[:3]])

    before = slopes()
    drag(criteria, (8, 18), (8, 2))
    squares, absolute, minimax = np.abs(slopes() - before)
    assert absolute < squares < minimax

    drag(demo, (0.3, 11), (0.3, 7))
    drag(demo, (8.7, 11), (8.7, 15))
    press(demo, "Fit Line")
    b, a = np.polyfit(HOURS, MARKS, 1)
    expect(readout(demo, "fit")).to_contain_text(f"ŷ = {a:.3f} + {b:.3f}x")
    expect(demo).to_contain_text(re.compile(r"Your S is 2\.\d+ times the smallest"))
    screenshot(demo, "fit-line")
    drag(demo, (5, 15), (5, 5))
    moved = np.polyfit(HOURS, [*MARKS[:4], 5, *MARKS[5:]], 1)[::-1]
    assert numbers(lecture.run("print(demo.fit)")) == pytest.approx(moved, abs=0.03)

    drag(surface, (11, 0), (7, 0.7), "surface")
    assert numbers(readout(surface, "guess"))[:2] == pytest.approx([7, 0.7], abs=0.1)
    press(surface, "Fit Line")
    screenshot(surface, "surface")

    drag(means, (1, 2), (3.025, 2))
    drag(means, (5, 4), (3, 4))
    expect(means.locator(".lsq-problem")).to_contain_text("x")
    expect(readout(means, "fit")).to_have_count(0)

    box(sales, "Predict at x =").fill("7")
    expect(sales).to_contain_text("ŷ = 33.4: extrapolation")

    press(table, "Clear")
    box(table, "x in row 1").click()
    page.keyboard.type("1\n2\n2\n4\n3\n5\n4\n4\n5\n5")
    expect(readout(table, "fit")).to_contain_text("ŷ = 2.2 + 0.6x")

    quiz.get_by_label("perpendicular").check()
    press(quiz, "Check")
    expect(quiz.locator("[data-state=wrong]")).to_contain_text("That is a different method")
    expect(quiz.locator(".lsq-reason")).to_have_count(1)
    quiz.get_by_label("squared vertical").check()
    press(quiz, "Check")
    expect(quiz.locator(".lsq-reason")).to_have_count(4)
    expect(quiz.locator("[data-state=right] math").first).to_be_visible()
    press(quiz, "Next question")
    for _ in range(3):
        press(quiz, "Skip")
    quiz.get_by_label("Legendre").check()
    press(quiz, "Check")
    expect(quiz).to_contain_text("Score: 1 of 8 right first time")

    first = practice.locator(".lsq-cells").inner_text()
    press(practice, "New problem")
    expect(practice.locator(".lsq-cells")).not_to_have_text(first, use_inner_text=True)
    answers = exact_answers(settled(practice))
    box(practice, "Σx²").fill(str(answers["Σx"] ** 2))
    page.keyboard.press("Enter")
    expect(practice.locator(".lsq-hints")).to_contain_text("(Σx)² for Σx²")
    expect(practice.locator(".lsq-working")).to_be_hidden()
    press(practice, "Show the working")
    expect(practice.locator(".lsq-working")).to_contain_text(str(answers["Σxy"]))


class Keyboard:
    def __init__(self, page):
        self.page, self.press, self.type = page, page.keyboard.press, page.keyboard.type

    def tab_to(self, target, key="Tab"):
        element = target.element_handle()
        for _ in range(60):
            if element.evaluate("element => element === document.activeElement"):
                return
            self.press(key)
        pytest.fail(f"{key} does not reach {target}")

    def push(self, widget, name, key="Tab"):
        self.tab_to(widget.get_by_role("button", name=name, exact=True), key)
        self.press("Enter")
        settled(widget)

    def slide(self, widget, name, *keys):
        self.tab_to(widget.get_by_role("slider", name=name))
        for key in keys:
            self.press(key)
        settled(widget)


@pytest.mark.long
def test_the_lecture_by_keyboard_alone(lecture):
    page, keys = lecture.page, Keyboard(lecture.page)
    cells = page.locator(".jp-Notebook .jp-Cell")
    stored = nbformat.read(ROOT / LECTURE, 4).cells
    ahead = iter(enumerate(stored))
    widgets = page.locator(".lsq")

    def run_to_next_widget():
        """Shift+Enter down the lecture, as a student does, then step back on to the widget."""
        shown = widgets.count()
        for place, cell in ahead:
            expect(cells.nth(place)).to_contain_class("jp-mod-active")
            makes_one = re.search(r"(FitExplorer|DataTable|Quiz|Practice)\(", cell.source)
            keys.press("Control+Enter" if makes_one else "Shift+Enter")
            if makes_one:
                break
        expect(widgets).to_have_count(shown + 1)
        return widgets.nth(shown)

    def leave(widget):
        keys.press("Escape")
        expect(widget.locator(":focus")).to_have_count(0)
        keys.press("ArrowDown")

    widget = run_to_next_widget()
    keys.slide(widget, "Right end", *["Shift+ArrowUp"] * 8)
    assert numbers(readout(widget, "guess"))[1] > 0
    # JupyterLab's own keys: delete, add, cut, change and restart.
    keys.type("ddabxm00")
    leave(widget)

    widget = run_to_next_widget()
    keys.slide(widget, "Power p", "End")
    expect(widget).to_contain_text("power p = 10")
    keys.slide(widget, "Data point", "End", "Delete")
    expect(widget.locator("tr").nth(1)).to_contain_text(
        f"{np.polyfit(HOURS[:-1], OTHER_MARKS[:-1], 1)[0]:.4g}x"
    )
    leave(widget)

    widget = run_to_next_widget()
    keys.push(widget, "Fit Line")
    keys.type("dd")
    expect(widget.locator(".lsq-voice")).to_contain_text("Least squares line: ŷ = 3.857 + 1.643x")
    keys.push(widget, "Add point")
    keys.press("ArrowUp")
    expect(widget.locator(":focus")).to_have_attribute("aria-valuetext", re.compile("Point 9 of 9"))
    leave(widget)

    widget = run_to_next_widget()
    keys.slide(widget, "Slope b", "ArrowLeft")
    assert numbers(readout(widget, "guess"))[1] < 1.6
    leave(widget)

    widget = run_to_next_widget()
    keys.slide(widget, "map of S", *["Shift+ArrowLeft"] * 2, *["Shift+ArrowUp"] * 2)
    assert numbers(readout(widget, "guess"))[-1] < 100
    leave(widget)

    widget = run_to_next_widget()
    keys.slide(widget, "Data point", "Space", "ArrowDown")
    assert numbers(readout(widget, "fit"))[0] < 2.16
    leave(widget)

    widget = run_to_next_widget()
    keys.tab_to(box(widget, "Predict at x ="))
    keys.type("3.5")
    expect(widget).to_contain_text("ŷ = 20: interpolation")
    leave(widget)

    widget = run_to_next_widget()
    keys.push(widget, "Clear")
    keys.tab_to(box(widget, "x in row 1"))
    keys.type("1\n3\n2\n5\n3\n7\n4\n9")
    expect(readout(widget, "fit")).to_contain_text("ŷ = 1 + 2x")
    leave(widget)

    widget = run_to_next_widget()
    for number, question in enumerate(QUESTIONS["question"], 1):
        expect(widget).to_contain_text(f"question {number} of 8")
        keys.tab_to(widget.get_by_role("radio").first)
        keys.type("dd")
        while not widget.locator("[data-state=right]").count():
            keys.press("Space")
            keys.press("Enter")
        expect(widget.locator(".lsq-reason")).to_have_count(len(question["option"]))
        keys.press("Enter")
    # The right option is the first in a quarter of the questions.
    expect(widget).to_contain_text("Your score: 2 of 8")
    leave(widget)

    widget = run_to_next_widget()
    keys.tab_to(box(widget, "xy in row 1"))
    keys.type("".join(f"{answer}\n" for answer in exact_answers(widget).values()))
    expect(widget).to_contain_text("All right!")
    expect(widget.locator(".lsq-working")).to_be_visible()

    expect(cells).to_have_count(len(stored))
    expect(page.locator(".jp-Dialog")).to_have_count(0)
    expect(widgets).to_have_count(10)
