"""The shipped course as a site, in WebAssembly, from a plain file server under a sub-path."""

import csv
import re
from contextlib import chdir

import nbformat
import numpy as np
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

import lsq_widgets
from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.homework import own_points
from tests.browser.gestures import box, drag, numbers, on_screen, paste, press, readout, settled
from tests.course.scratch import lsq, write_notebook
from tests.course.site.visiting import (
    PHONE,
    assert_no_errors,
    bar,
    browsing,
    build,
    cell,
    open_from_front,
    output,
    press_run,
    run,
    saved,
    screenshot,
    serving,
    wait_until,
    write,
)

pytestmark = pytest.mark.slow

HOURS, MARKS = range(1, 9), [7, 6, 8, 9, 15, 13, 14, 18]
# Every lesson's code, for one notebook: each start of Python takes many seconds.
CODE = [
    (path.stem, each)
    for path in sorted(edition_root().glob("notebooks/*.ipynb"))
    for each in nbformat.read(path, 4).cells
    if each.cell_type == "code"
]
ESSAY = "Squares are smooth, so calculus finds their minimum: Σe² ≥ 0."


@pytest.fixture(scope="module")
def www(pyodide, playwright, tmp_path_factory):
    www = tmp_path_factory.mktemp("www")
    course = tmp_path_factory.mktemp("course")
    lsq("init", course)
    unfolded = [new_code_cell(each.source, id=each.id, outputs=each.outputs) for _, each in CODE]
    write_notebook(
        course / "notebooks/99_all.ipynb", new_markdown_cell("# All the code"), *unfolded
    )
    build(course, www / "maths/first-year", "--pyodide", pyodide)
    return www


@pytest.fixture(scope="module")
def site(www):
    with serving(www) as host:
        yield f"{host}/maths/first-year/"


def widget_of(page, source):
    widget = cell(page, source).locator(".lsq")
    # Cells are laid out as they come into sight, which moves them. A hover waits for that to end.
    widget.evaluate("element => element.scrollIntoView({block: 'center'})")
    widget.get_by_role("button").first.hover()
    return settled(widget)


def drag_by_touch(widget, *places):
    start, end = ([dict(zip("xy", on_screen(widget, *place), strict=True))] for place in places)
    screen = widget.page.context.new_cdp_session(widget.page)
    for kind, points in [("touchStart", start), ("touchMove", end), ("touchEnd", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def answers():
    """What each answer cell of Homework 1 holds when it is done, by the cell's first line."""
    notebook = nbformat.read(edition_root() / "assignments/source/hw1/hw1.ipynb", 4)
    return {
        each.source.partition("\n")[0]: re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", each.source)
        for each in notebook.cells
        if each.cell_type == "code" and each.metadata.get("nbgrader", {}).get("solution")
    }


def write_essay(page):
    essay = page.locator(".jp-MarkdownCell", has=page.get_by_role("button", name="Write")).first
    essay = page.locator(f".jp-Cell >> nth={essay.get_attribute('data-windowed-list-index')}")
    essay.get_by_role("button", name="Write").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(f"\n\n{ESSAY}")
    essay.get_by_role("button", name="Done").click()
    expect(essay.locator(".jp-RenderedMarkdown")).to_contain_text(ESSAY)


def hand_in(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my homework").click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def work_through_lecture_24(page, tmp_path):
    demo = widget_of(page, "demo = FitExplorer")
    drag(demo, (0.3, 11), (0.3, 7))
    expect(readout(demo, "guess")).to_contain_text(re.compile(r"ŷ = 6\.\d+ \+ 0\.4"))
    press(demo, "Fit Line")
    b, a = np.polyfit(HOURS, MARKS, 1)
    expect(readout(demo, "fit")).to_contain_text(f"ŷ = {a:.3f} + {b:.3f}x")
    screenshot(page, "laptop")
    drag(demo, (5, 15), (5, 5))
    printed = cell(page, "print(demo.fit)")
    press_run(printed)
    moved = np.polyfit(HOURS, [*MARKS[:4], 5, *MARKS[5:]], 1)[::-1]
    assert numbers(output(printed).locator("pre")) == pytest.approx(moved, abs=0.05)

    table = widget_of(page, "= DataTable(")
    book = openpyxl.Workbook()
    for row in [("Load", "Stretch"), (1, 3), (2, 5), (3, 7)]:
        book.active.append(row)
    book.save(tmp_path / "spring.xlsx")
    table.locator("input[type=file]").set_input_files(tmp_path / "spring.xlsx")
    expect(readout(table, "fit")).to_contain_text("ŷ = 1 + 2x")
    press(table, "Clear")
    paste(box(table, "x in row 1"), "1\t2\n2\t4\n3\t5\n4\t4\n5\t5\n")
    expect(readout(table, "fit")).to_contain_text("ŷ = 2.2 + 0.6x")
    table.get_by_text("The result, for a lab report").click()
    expect(table).to_contain_text("0.60 ± 0.28")

    quiz = widget_of(page, "Quiz(")
    quiz.get_by_label("squared vertical").check()
    press(quiz, "Check")
    expect(quiz).to_contain_text("Score: 1 of")


def test_from_the_front_page_to_full_marks(playwright, site, tmp_path):
    with browsing(playwright, tmp_path / "profile") as page:
        fetched = []
        page.context.on("request", lambda request: fetched.append(request.url))
        open_from_front(page, site, "Lecture 24")
        expect(bar(page)).to_contain_text("Python. You can read on.", timeout=120_000)
        assert 0 < bar(page).locator("progress").evaluate("bar => bar.value") < 1
        expect(output(cell(page, "FitExplorer(")).locator("img")).to_be_attached()
        wait_until(page, "ready")
        assert not re.search("scipy|matplotlib-|calamine", " ".join(fetched))
        work_through_lecture_24(page, tmp_path)
        assert_no_errors(page)

        page.get_by_role("link", name="Homework 1").last.click()
        expect(page).to_have_url(re.compile("hw1.ipynb$"))
        wait_until(page, "ready")
        assert_no_errors(page)
        # One blank answer must not keep Run all from the checks after it.
        bar(page).get_by_role("button", name="Run all").click()
        expect(output(cell(page, "check.line_function("))).not_to_be_empty()
        for first_line, source in answers().items():
            write(cell(page, re.compile(f"^{first_line}(?![a-z]*_answer)")), source)
        write_essay(page)
        bar(page).get_by_role("button", name="Run all").click()
        expect(output(cell(page, "check.line_function("))).to_contain_text("✓")
        # A student who works by hand must see the very numbers that the grader draws.
        theirs = output(cell(page, "print(own_points("))
        expect(theirs).to_have_text(str(own_points("SAMPLE-001", "hw1")))
        saved(page)
        assert_no_errors(page)

    with browsing(playwright, tmp_path / "profile") as page:
        run(page, site, "Homework 1")
        assert_no_errors(page)
        work = hand_in(page, tmp_path / "handed-in/made-up-1")
    assert ESSAY in work.read_text(encoding="utf-8")
    nbformat.validate(nbformat.read(work, 4))

    lsq("init", tmp_path / "course")
    with chdir(tmp_path / "course"):
        result = lsq("grade", "hw1", tmp_path / "handed-in")
    assert result.exit_code == 0, result.output
    with (tmp_path / "course/assignments/grades/hw1.csv").open(encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    assert float(row["auto_score"]) == float(row["auto_max"]) > 0


@pytest.fixture(scope="module")
def phone(playwright, tmp_path_factory):
    with browsing(playwright, tmp_path_factory.mktemp("phone"), PHONE) as page:
        yield page


def assert_within_the_screen(locator):
    edges = locator.evaluate_all(
        "all => all.map(each => each.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
    )
    assert edges and min(edges) >= 0 and max(edges) <= 390


def test_homework_is_handed_in_from_a_phone(phone, site, tmp_path):
    phone.goto(site)
    screenshot(phone, "phone-front")
    phone.get_by_role("link", name="Homework 1").tap()
    wait_until(phone, "ready")
    assert_within_the_screen(phone.locator("#lsq-site button:visible, .lsq-cell-button:visible"))
    roll_number = cell(phone, "# answer: roll_number")
    write(roll_number, '# answer: roll_number\nROLL_NUMBER = "AB123"')
    roll_number.get_by_role("button", name="Run").tap()
    check = cell(phone, "check.roll_number(")
    check.get_by_role("button", name="Run").tap()
    expect(output(check)).to_contain_text("AB123")
    screenshot(phone, "phone-homework")
    write_essay(phone)
    work = hand_in(phone, tmp_path)
    expect(cell(phone, "HandIn(")).to_contain_text("Not answered yet")
    screenshot(phone, "phone-hand-in")
    assert_within_the_screen(phone.locator(".lsq, .lsq button"))
    text = "".join(each.source for each in nbformat.read(work, 4).cells)
    assert work.name == "hw1.ipynb" and '"AB123"' in text and ESSAY in text


def makes_a_widget(stored):
    called = set(re.findall(r"(\w+)\(", stored.source)).intersection(lsq_widgets.__all__)
    return any(".widgets." in getattr(lsq_widgets, name).__module__ for name in called)


def test_every_lessons_cells_run_and_their_widgets_fit_a_phone(phone, site):
    run(phone, site, "All the code")
    shown = phone.locator(".jp-CodeCell")
    expect(shown.filter(has=phone.locator(".cm-content"))).to_have_count(len(CODE), timeout=120_000)
    assert_no_errors(phone)
    live = set()
    for index, (lesson, stored) in enumerate(CODE):
        outputs = output(shown.nth(index))
        if notice := outputs.locator(".lsq-site-skipped").all_text_contents():
            print(lesson, stored.id, notice)
            pictures = sum("image/png" in each.get("data", {}) for each in stored.outputs)
            assert outputs.locator("img").count() == pictures
            assert lesson in live or "SciPy" not in notice[0], "SciPy holds up the first widget"
        elif makes_a_widget(stored):
            outputs.evaluate("element => element.scrollIntoView()")
            widget = settled(outputs.locator(".lsq"))
            expect(widget).not_to_contain_text("could not work this out")
            assert_within_the_screen(widget.locator(".lsq-toolbar button:visible").or_(widget))
            screenshot(phone, f"phone-{stored.id}")
            live.add(lesson)
    assert live == {lesson for lesson, _ in CODE}

    demo = widget_of(phone, "demo = FitExplorer")
    demo.get_by_role("button", name="Fit Line").tap()
    expect(readout(demo, "fit")).to_contain_text("ŷ = 3.857 + 1.643x")
    drag_by_touch(demo, (5, 15), (5, 5))
    expect(readout(demo, "fit")).not_to_contain_text("3.857")
    quiz = widget_of(phone, "Quiz(")
    quiz.get_by_label("squared vertical").tap()
    quiz.get_by_role("button", name="Check").tap()
    expect(quiz).to_contain_text("Score: 1 of")
