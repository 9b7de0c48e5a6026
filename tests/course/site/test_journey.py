"""The shipped course as a site, in WebAssembly, from our own server under a sub-path."""

import csv
import json
import re
from contextlib import chdir

import nbformat
import numpy as np
import openpyxl
import pytest
import scipy.stats
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

import lsq_widgets
from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.distribution.site.server import SiteHandler
from lsq_widgets.homework import own_points
from tests.browser import homework
from tests.browser.gestures import box, drag, numbers, on_screen, paste, press, readout, settled
from tests.course.scratch import lsq, put, write_notebook
from tests.course.site.visiting import (
    PATIENCE_MS,
    PHONE,
    assert_no_errors,
    bar,
    browsing,
    build,
    cell,
    open_from_front,
    open_notebook,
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
ROLL_NUMBER = "AB123"
ESSAY = "Squares are smooth, so calculus finds their minimum: Σe² ≥ 0."
OVERFLOW_IN_THE_LIBRARY = """from lsq_widgets import spearman
x = np.array([10000, 20000, 30000, 40000, 50000])
ties, stamps = np.arange(2600), x * 40_000
rho = spearman(ties // 1300, ties % 7).r
print(f"{fit_line(x, y).b:.9f} {rho:.12f} {fit_line(stamps, y).b:.15f}")"""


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


class Counting(SiteHandler):
    sent = []

    def copyfile(self, source, output):
        self.sent.append(output.write(source.read()))


@pytest.fixture(scope="module")
def site(www):
    with serving(www, Counting) as host:
        yield f"{host}/maths/first-year/"


def test_no_notebook_or_page_has_advice_for_another_route(www):
    folder = www / "maths/first-year"
    texts = {"index.html": (folder / "index.html").read_text(encoding="utf-8")}
    for path in folder.glob("app/files/**/*.ipynb"):
        cells = nbformat.read(path, 4).cells
        texts[path.name] = " ".join(each.source for each in cells if each.cell_type == "markdown")
    assert {"00_start_here.ipynb", "hw1.ipynb", "hw3.ipynb"} <= texts.keys()
    advice = re.compile("binder|nbgrader|jupyterhub|kernel >|run >|file >", re.IGNORECASE)
    assert {name: advice.findall(text) for name, text in texts.items() if advice.search(text)} == {}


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


def large_numbers_give_the_right_slope(page):
    data, formula = cell(page, "x = np.array("), cell(page, "b = (n * sum(")
    source = "\n".join(data.locator(".cm-line").all_text_contents())
    larger = source.replace("[1, 2, 3, 4, 5]", "[10000, 20000, 30000, 40000, 50000]", 1)
    write(data, larger)
    press_run(data)
    press_run(formula)
    # x is 10,000 times as large, so the slope of 0.6 is that many times as small.
    expect(output(formula)).to_contain_text("b = 0.000060")
    expect(output(data)).not_to_contain_text("Take care")
    write(data, larger.replace(", dtype=float", ""))
    press_run(data)
    expect(output(data)).to_contain_text("Take care: x holds large whole numbers")

    # The library is right even so, also on timestamps and on thousands of tied ranks.
    write(data, OVERFLOW_IN_THE_LIBRARY)
    press_run(data)
    ties = np.arange(2600)
    rho = scipy.stats.spearmanr(ties // 1300, ties % 7).statistic
    assert numbers(output(data).locator("pre"))[-3:] == pytest.approx(
        [0.00006, rho, 1.5e-9], rel=1e-4
    )


def test_from_the_front_page_to_a_notebook(playwright, site, tmp_path):
    with browsing(playwright, tmp_path / "profile") as page:
        fetched = []
        page.context.on("request", lambda request: fetched.append(request.url))
        page.goto(site)
        front = page.locator("main").text_content()
        page_size = float(re.search(r"Lecture 24.*?([\d.]+)\sMB", front)[1])
        notebook_size = float(re.search(r"about (\d+)\sMB", front)[1])
        Counting.sent.clear()
        open_from_front(page, site, "Lecture 24")
        expect(page.get_by_role("button", name="Fit Line").first).to_be_attached()
        assert sum(Counting.sent) / 1e6 == pytest.approx(page_size - 0.05, abs=0.06)

        open_notebook(page, site, "notebooks/01_least_squares_line.ipynb", cell="n1-46")
        page.wait_for_function("document.querySelector('#lsq-site progress')?.value > 0")
        expect(output(cell(page, "FitExplorer(")).locator("img")).to_be_attached()
        wait_until(page, "ready")
        expect(page.get_by_role("heading", name="Worked example 1")).to_be_in_viewport()
        assert sum(Counting.sent) / 1e6 == pytest.approx(notebook_size, rel=0.1)
        assert not re.search("scipy|matplotlib-|calamine", " ".join(fetched))
        page.keyboard.press("Shift")  # any key ends the hold on that cell
        work_through_lecture_24(page, tmp_path)
        large_numbers_give_the_right_slope(page)
        assert_no_errors(page)

        page.get_by_role("link", name="Homework 1").last.click()
        expect(page).to_have_url(re.compile("hw1.ipynb$"))
        page.get_by_role("link", name="Lecture 24").first.click()
        expect(page).to_have_url(f"{site}offline/01_least_squares_line.html")


@pytest.fixture(scope="module")
def phone(playwright, tmp_path_factory):
    with browsing(playwright, tmp_path_factory.mktemp("phone"), PHONE) as page:
        yield page


def assert_within_the_screen(locator):
    edges = locator.evaluate_all(
        "all => all.map(each => each.getBoundingClientRect()).flatMap(box => [box.left, box.right])"
    )
    assert edges and min(edges) >= 0 and max(edges) <= 390


def fill_in_homework_1(page):
    """Types the instructor's own solutions, as numbers into boxes and as code where it is asked."""
    values = dict(zip(["my_x", "my_y", "my_new_x"], own_points(ROLL_NUMBER, "hw1"), strict=True))
    for each in nbformat.read(edition_root() / "assignments/source/hw1/hw1.ipynb", 4).cells:
        if each.id == "p2_data":
            exec(each.source, values)
        if each.cell_type != "code" or not each.metadata.nbgrader.solution:
            continue
        exec(each.source.replace("SAMPLE-001", ROLL_NUMBER), values)
        for box_ in each.metadata.lsq.boxes:
            inputs, value = page.locator(f"[name={box_.name}]"), values[box_.name]
            if "options" in box_:
                inputs.and_(page.locator(f"[value={value}]")).dispatch_event("click")
            else:
                inputs.fill(value if "text" in box_ else f"{value:.6g}")
        if not each.metadata.lsq.boxes:
            first_line = each.source.partition("\n")[0]
            solution = re.search("BEGIN SOLUTION(.*)### END", each.source, re.DOTALL)[1]
            write(cell(page, first_line), first_line + solution)
    page.locator("form.lsq-answer textarea").first.fill(ESSAY)


def test_homework_1_goes_from_a_phone_to_full_marks(phone, site, tmp_path):
    open_from_front(phone, site, "Homework 1")
    wait_until(phone, "ready")
    assert_no_errors(phone)
    assert_within_the_screen(phone.locator("#lsq-site button:visible, form button:visible"))
    expect(phone.get_by_role("menubar")).to_be_hidden()
    expect(phone.get_by_role("button", name="Restart the kernel", exact=True)).to_be_visible()
    reply = homework.answer(phone, sum_x="30", sum_y="35", sum_xy="242", sum_x2="220")
    expect(reply).to_contain_text("✓", timeout=PATIENCE_MS)
    screenshot(phone, "phone-homework")
    fill_in_homework_1(phone)
    saved(phone)

    # A file from an editor that keeps no outputs is uploaded, after more has been typed.
    work = nbformat.read(download_from_bar(phone, tmp_path / "work.ipynb"), 4)
    for each in work.cells:
        if each.cell_type == "code":
            each.update(outputs=[], execution_count=None)
    nbformat.write(work, tmp_path / "work.ipynb")
    phone.locator("[name=sum_x]").fill("31")
    bar(phone).locator("input[type=file]").set_input_files(tmp_path / "work.ipynb")
    expect(phone.locator("[name=sum_x]")).to_have_value("30", timeout=PATIENCE_MS)
    wait_until(phone, "ready")
    # Nobody has pressed Check. A student who works by hand sees the numbers that the grader draws.
    theirs = phone.locator(".jp-OutputArea", has_text="you will predict")
    expect(theirs).to_be_attached(timeout=PATIENCE_MS)
    x, y, _ = own_points(ROLL_NUMBER, "hw1")
    shown = re.findall(r"[\d.]+", " ".join(theirs.locator("th, td").all_text_contents()))
    assert sorted(map(float, shown)) == sorted([*x, *y])
    wait_until(phone, "ready")

    homework.tap(phone, "Hand in")
    report = phone.locator(".lsq-hand-in [role=status]").first
    expect(report).to_contain_text(re.compile("[✓⚠]"), timeout=PATIENCE_MS)
    screenshot(phone, "phone-hand-in")
    assert_no_errors(phone)
    name, handed_in = homework.download(phone)
    nbformat.validate(handed_in)
    assert name == "hw1.ipynb" and ESSAY in json.dumps(handed_in, ensure_ascii=False)

    put(tmp_path / "handed-in/made-up-1/hw1.ipynb", json.dumps(handed_in))
    lsq("init", tmp_path / "course")
    with chdir(tmp_path / "course"):
        result = lsq("grade", "hw1", tmp_path / "handed-in")
    assert result.exit_code == 0, result.output
    with (tmp_path / "course/assignments/grades/hw1.csv").open(encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    assert float(row["auto_score"]) == float(row["auto_max"]) > 0


def download_from_bar(page, path):
    with page.expect_download() as download:
        bar(page).get_by_role("button", name="Download").tap()
    download.value.save_as(path)
    return path


def makes_a_widget(stored):
    called = set(re.findall(r"(\w+)\(", stored.source)).intersection(lsq_widgets.__all__)
    return any(".widgets." in getattr(lsq_widgets, name).__module__ for name in called)


def test_every_lessons_cells_run_and_their_widgets_fit_a_phone(phone, site):
    run(phone, site, "notebooks/99_all.ipynb")
    shown = phone.locator(".jp-CodeCell")
    expect(shown.filter(has=phone.locator(".cm-content"))).to_have_count(len(CODE), timeout=120_000)
    assert_no_errors(phone)
    live = set()
    for index, (lesson, stored) in enumerate(CODE):
        outputs = output(shown.nth(index))
        if notice := outputs.locator(".lsq-site-skipped").all_text_contents():
            print(lesson, stored.id, notice)
            pictures = sum("image/png" in each.get("data", {}) for each in stored.outputs)
            assert outputs.locator("img").count() == pictures or outputs.locator(".lsq").count()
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
