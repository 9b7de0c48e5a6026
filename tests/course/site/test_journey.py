"""The shipped course as a site, in WebAssembly, from a plain file server under a sub-path."""

import csv
import json
import re
from contextlib import chdir

import nbformat
import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from lsq_widgets.course.edition import edition_root
from tests.browser.gestures import box, drag, numbers, paste, press, readout, settled
from tests.course.scratch import lsq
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
LESSONS = sorted(edition_root().glob("notebooks/*.ipynb"))
ESSAY = "Squares are smooth, so calculus finds their minimum: Σe² ≥ 0."


@pytest.fixture(scope="module")
def www(pyodide, playwright, tmp_path_factory):
    www = tmp_path_factory.mktemp("www")
    build(edition_root(), www / "maths/first-year", "--pyodide", pyodide)
    return www


@pytest.fixture(scope="module")
def site(www):
    with serving(www) as host:
        yield f"{host}/maths/first-year/"


def widget(page, source):
    return settled(cell(page, source).locator(".lsq"))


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
    demo = widget(page, "demo = FitExplorer")
    drag(demo, (0.3, 11), (0.3, 7))
    press(demo, "Fit Line")
    b, a = np.polyfit(HOURS, MARKS, 1)
    expect(readout(demo, "fit")).to_contain_text(f"ŷ = {a:.3f} + {b:.3f}x")
    screenshot(page, "laptop")
    drag(demo, (5, 15), (5, 5))
    printed = cell(page, "print(demo.fit)")
    press_run(printed)
    moved = np.polyfit(HOURS, [*MARKS[:4], 5, *MARKS[5:]], 1)[::-1]
    assert numbers(output(printed).locator("pre")) == pytest.approx(moved, abs=0.05)

    table = widget(page, "= DataTable(")
    book = openpyxl.Workbook()
    for row in [("Load", "Stretch"), (1, 3), (2, 5), (3, 7)]:
        book.active.append(row)
    book.save(tmp_path / "spring.xlsx")
    table.locator("input[type=file]").set_input_files(tmp_path / "spring.xlsx")
    expect(readout(table, "fit")).to_contain_text("ŷ = 1 + 2x")
    press(table, "Clear")
    paste(box(table, "x in row 1"), "1\t2\n2\t4\n3\t5\n4\t4\n5\t5\n")
    expect(readout(table, "fit")).to_contain_text("ŷ = 2.2 + 0.6x")

    quiz = widget(page, "Quiz(")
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
        for first_line, source in answers().items():
            write(cell(page, re.compile(f"^{first_line}(?![a-z]*_answer)")), source)
        write_essay(page)
        bar(page).get_by_role("button", name="Run all").click()
        expect(output(cell(page, "check.line_function("))).to_contain_text("✓")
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


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_each_lesson_runs_itself_on_a_phone(phone, www, site, lesson):
    title = json.loads((www / "maths/first-year/course.json").read_bytes())["lessons"]
    run(phone, site, re.escape(title[f"notebooks/{lesson.name}"]))
    assert_no_errors(phone)
    cells = [each for each in nbformat.read(lesson, 4).cells if each.cell_type == "code"]
    shown = phone.locator(".jp-CodeCell")
    expect(shown.filter(has=phone.locator(".cm-content"))).to_have_count(len(cells))
    states = []
    for index, stored in enumerate(cells):
        outputs = shown.nth(index).locator(".jp-OutputArea")
        if outputs.locator(".lsq-site-skipped").count():
            states.append(outputs.locator(".lsq-site-skipped").text_content())
            pictures = sum("image/png" in each.get("data", {}) for each in stored.outputs)
            assert outputs.locator("img").count() == pictures
        elif outputs.locator(".jupyter-widgets").count():
            outputs.scroll_into_view_if_needed()
            live = settled(outputs.locator(".lsq"))
            assert_within_the_screen(live.locator("button:visible").or_(live))
            states.append("live")
            screenshot(phone, f"phone-{lesson.stem}-{index}")
    print(states)
    assert "SciPy" not in " ".join(states[: states.index("live")])
