"""The answer-box extension on a phone, in a small homework that has every kind of box."""

import uuid

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.homework import (
    PHONE,
    answer,
    cell_of,
    download,
    form_with,
    hand_in,
    reply_to,
    tap,
    type_in,
)
from tests.browser.lab import Notebook, new_context
from tests.course.scratch import put

pytestmark = pytest.mark.slow


SET_UP = """
import pathlib, time
pathlib.Path("ran").touch()
while pathlib.Path("hold").exists():
    time.sleep(0.05)
unit = "m/s"
"""


def cell(name, source, role, new=new_code_cell, **lsq):
    nbgrader = {"grade_id": name, role: True, "checksum": "released"}
    return new(source, id=name, metadata={"nbgrader": nbgrader, "lsq": lsq})


def asked(name, blanks, *boxes):
    return cell(name, f"# answer: {name}\n{blanks}", "solution", boxes=list(boxes))


def small_homework():
    roll_number = {"name": "ROLL_NUMBER", "label": "Roll number", "text": True}
    speed = {"name": "speed", "label": "Speed", "unit": "m/s"}
    ranks = {"name": "ranks", "label": "Ranks", "items": ["First", "Second", "Third"]}
    choice = {"name": "choice", "label": "Choose one", "options": {"A": "$b<0$", "B": "<b>up</b>"}}
    cells = [
        cell("setup", SET_UP, "locked", hidden=True),
        asked("roll_number", 'ROLL_NUMBER = "..."', roll_number),
        asked("p1_answer", "speed = ...  # in m/s", speed),
        cell("p1", "print('Got', repr(speed), unit)", "grade", hidden=True),
        cell("p2_data", "print('Your number is', len(ROLL_NUMBER))", "locked", hidden=True),
        asked("p2_answer", "ranks = ...", ranks),
        cell("p2", "print('Got', ranks, 'after', speed)", "grade", hidden=True),
        asked("p3_answer", 'choice = "..."', choice),
        cell("p3", "print('Got', choice)", "grade", hidden=True),
        cell("p4", "<!-- answer: p4 -->\n\nYOUR ANSWER HERE", "solution", new_markdown_cell),
        cell("hand_in", "from lsq_widgets import HandIn\n\nHandIn()", "locked"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write(server, notebook):
    path = f"{uuid.uuid4().hex[:8]}/small.ipynb"
    (server.folder / path).parent.mkdir()
    nbformat.write(notebook, server.folder / path)
    return path


# Chromium on Linux cannot share. This records what a phone is given, or refuses as Chrome does.
SHARING = """
navigator.canShare = () => true;
navigator.share = async ({files}) => {
    if (window.refuses) throw new DOMException("Permission denied", "NotAllowedError");
    window.shared = [files[0].name, await files[0].text()];
};
"""


@pytest.fixture(scope="module")
def homework(browser, server):
    """One open homework. Each test types all the answers that it depends on."""
    themes = ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
    put(server.folder / themes, '{"adaptive-theme": true}')
    context = new_context(browser, [], **PHONE)
    context.add_init_script(SHARING)
    notebook = Notebook(context.new_page(), server, write(server, small_homework()), "notebooks")
    expect(notebook.page.get_by_role("button", name="Hand in")).to_be_attached()
    assert not (server.folder / notebook.path).with_name("ran").exists(), "opening it ran code"
    yield notebook
    context.close()


@pytest.fixture
def page(homework):
    return homework.page


def test_no_code_is_on_show_and_hand_in_lists_every_gap(page):
    expect(page.locator(".jp-Notebook .cm-content:visible")).to_have_count(0)
    type_in(page.get_by_label("Second"), "1,234")
    report = hand_in(page)
    for gap in (
        "roll number is missing",
        "“Second” holds “1,234”",
        "Problem 1, Problem 2, Problem 3, Problem 4",
    ):
        expect(report).to_contain_text(gap)
    expect(report).to_be_in_viewport()


def test_a_box_takes_numbers_and_keeps_anything_else_as_marked_text(page):
    box = page.get_by_label("Speed")
    for typed, value in [("0,8", "0.8"), ("4/5", "0.8"), ("−3", "-3")]:
        expect(answer(page, speed=typed)).to_have_text(f"Got {value} m/s")
        expect(box).to_have_value(typed)
        expect(box).to_have_attribute("aria-invalid", "false")
    form = form_with(page, "speed")
    type_in(box, "2*3")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(form).to_contain_text("Type one number")
    expect(reply_to(form)).to_have_text("")  # it was about −3
    page.keyboard.press("Enter")
    expect(reply_to(form)).to_have_text("Got '2*3' m/s")


def test_a_box_follows_the_code_and_leaves_a_formula_alone(page):
    form, box = form_with(page, "speed"), page.get_by_label("Speed")
    tap(form, "Show code")
    editor = cell_of(form).locator(".cm-content")
    type_in(editor, "speed = 2 * 3")
    expect(box).to_be_disabled()
    expect(form).to_contain_text("holds a formula")
    tap(form, "Check")
    expect(reply_to(form)).to_have_text("Got 6 m/s")
    type_in(editor, "# answer: p1_answer\nspeed = 7  # mine")
    expect(box).to_have_value("7")
    type_in(box, "8")
    expect(editor).to_contain_text("speed = 8  # mine")
    tap(form, "Hide code")
    expect(editor).to_be_hidden()


def test_the_keyboard_reaches_every_box_and_sets_off_no_shortcut(page):
    type_in(page.get_by_label("Speed"), "5")
    type_in(page.get_by_label("First"), "")
    for key in ["1", "Tab", "2", ",", "5", "Tab", "3", "Enter"]:
        page.keyboard.press(key)
    expect(reply_to(form_with(page, "ranks"))).to_have_text("Got [1, 2.5, 3] after 5")
    radio = page.get_by_label("B. <b>up</b>")
    page.get_by_role("radio").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.type("ddxam")
    expect(radio).to_be_checked()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(reply_to(form_with(page, "choice"))).to_have_text("Got B")
    expect(page.locator(".jp-Cell")).to_have_count(len(small_homework().cells))


def test_personal_numbers_follow_the_roll_number_and_check_needs_no_set_up(homework, page):
    numbers = page.get_by_text("Your number is").locator("visible=true")
    for roll_number in ("AB12", 'A"B 123'):
        type_in(page.get_by_label("Roll number"), roll_number)
        expect(numbers).to_have_count(0)
        page.get_by_label("Speed").tap()
        expect(numbers).to_have_text(f"Your number is {len(roll_number)}")

    type_in(page.get_by_label("Third"), "1 1/2")
    with page.expect_response(lambda reply: "1 1/2" in (reply.request.post_data or "")):
        answer(page, speed="1")  # which saves
    homework.server.end_kernels()
    homework.reload()
    expect(page.get_by_label("Third")).to_have_value("1 1/2")
    expect(page.get_by_label("Third")).to_have_attribute("aria-invalid", "true")
    expect(numbers).to_have_text("Your number is 7")
    expect(answer(page, speed="2")).to_have_text("Got 2 m/s")


def test_a_slow_reply_about_an_older_answer_is_never_shown(homework, page):
    form = form_with(page, "speed")
    hold = (homework.server.folder / homework.path).with_name("hold")
    hold.touch()
    answer(page, speed="1")
    expect(reply_to(form).locator("xpath=../..")).to_contain_text("[*]")
    type_in(page.get_by_label("Speed"), "2")
    hold.unlink()
    expect(answer(page, choice="A")).to_have_text("Got A")
    expect(reply_to(form)).to_have_text("")


def test_the_file_has_the_latest_words_whether_shared_or_downloaded(page):
    hand_in(page)
    page.get_by_label("Your answer").tap()
    page.keyboard.type("Because\n<!-- a < b")
    name, notebook = download(page)
    written = "<!-- answer: p4 -->\n\nBecause\n&lt;!-- a < b"
    assert (name, notebook["cells"][9]["source"]) == ("small.ipynb", written)
    nbformat.validate(notebook)
    tap(page, "Share")
    name, text = page.wait_for_function("window.shared").json_value()
    assert (name, nbformat.reads(text, 4).cells[9].source) == ("small.ipynb", written)
    page.evaluate("window.refuses = true")
    with page.expect_download():
        tap(page, "Share")


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_the_forms_pass_axe_and_suit_a_finger(page, scheme):
    page.emulate_media(color_scheme=scheme)
    theme = f"JupyterLab {scheme.title()}"
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    type_in(page.get_by_label("Speed"), "fast")
    found = Axe().run(page, context=".lsq-answer").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    for control in page.locator(".lsq-answer :is(label, button):visible").all():
        place = control.bounding_box()
        assert place["height"] >= 44 and place["x"] + place["width"] <= 390


def test_an_instructors_source_is_left_as_it_is(new_page, server):
    source = small_homework()
    for each in source.cells:
        del each.metadata.nbgrader["checksum"]
    page = new_page()
    Notebook(page, server, write(server, source), "notebooks")
    expect(page.locator(".cm-content", has_text="speed = ...")).to_be_visible()
    expect(page.locator(".lsq-answer, .lsq-code-hidden")).to_have_count(0)


def test_a_homework_that_declares_no_boxes_is_done_in_code(new_page, server):
    """Such as one that a student downloaded from version 0.3."""
    older = small_homework()
    for each in older.cells:
        del each.metadata["lsq"]
    page = new_page(**PHONE)
    Notebook(page, server, write(server, older), "notebooks")
    answer_cell = page.locator(".jp-CodeCell", has_text="# answer: p1_answer")
    type_in(answer_cell.locator(".cm-content"), "# answer: p1_answer\nspeed = 3")
    tap(answer_cell, "Check")
    expect(reply_to(answer_cell.locator("form"))).to_have_text("Got 3 m/s")
    expect(hand_in(page)).to_contain_text("Not answered yet: Problem 2, Problem 3, Problem 4.")
