"""The lessons' pages, opened from files as on a phone with no network and no Python."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from lsq_widgets.course.content.edition import edition_root, write_missing
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution.lesson_page.page import lesson_pages
from tests.browser.gestures import centre, drag, numbers, readout
from tests.browser.lab import Notebook
from tests.course.scratch import write_notebook

pytestmark = pytest.mark.slow
LESSONS = sorted((edition_root() / "notebooks").glob("*.ipynb"))
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
CUT_OFF = """() => {
  document.querySelectorAll("details:not(.lsq *)").forEach((answer) => (answer.open = true));
  return [...document.querySelectorAll("html, pre, math[display=block]")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.textContent.slice(0, 40));
}"""
LONG_SUM = " + ".join(f"a_{n} x^{n}" for n in range(10))
OWN_LESSON = {
    "set-up": "from lsq_widgets import *\nx, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]",
    "usual": "FitExplorer(x, y)",
    "two-points": "FitExplorer([1, 2], [1, 3], show=['edit'])",
    "family": "FitExplorer(x, y, show=['family'])",
    "parts": "CorrelationExplorer(x, y, show=['guess', 'products', 'lines'])",
    "slider": "import ipywidgets\nipywidgets.IntSlider()",
    "long-name": "name" * 30 + " = 1",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The folder of the shipped lessons' pages, and of an instructor's that was never run."""
    course = tmp_path_factory.mktemp("course")
    write_notebook(
        course / "notebooks/own.ipynb",
        new_markdown_cell(f"# Own\n\n$${LONG_SUM}$$\n\nSo ${LONG_SUM}$, {'wide' * 30}"),
        *(new_code_cell(source, id=name) for name, source in OWN_LESSON.items()),
    )
    files = lesson_pages(hand_out(course, [])) | lesson_pages(hand_out(edition_root(), []))
    write_missing(course, files)
    return course / "offline"


@pytest.fixture
def visit(new_page, pages):
    """Opens the page whose name begins so, and waits for its widgets. No script may fail."""
    errors = []

    def open_page(start, before="", **options):
        page = new_page(**PHONE, **options)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script(before)
        page.goto(next(pages.glob(f"{start}*.html")).as_uri())
        expect(page.locator("lsq-widget:not(:has(.lsq))")).to_have_count(0)
        return page

    yield open_page
    assert errors == []


def tap(widget, name):
    widget.get_by_role("button", name=name, exact=True).tap()


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("outputs_hidden")


@pytest.mark.parametrize("name", [*(path.stem for path in LESSONS), "own"])
def test_no_answer_shows_unasked_and_nothing_is_cut_off_on_a_phone(visit, name):
    page = visit(name)
    path = edition_root() / f"notebooks/{name}.ipynb"
    cells = nbformat.read(path, 4).cells if path.exists() else []
    for cell in filter(is_folded, cells):
        assert page.locator(f"#{cell.id} .output").count()
        assert not page.locator(f"#{cell.id} .output:visible").count()
    assert not page.locator("details[open]:not(.lsq *), .printed-quiz:visible").count()
    # The next result after a Predict waits for a tap, or is a widget to try the prediction on.
    for index, cell in enumerate(cells):
        if "**Predict" in cell.source and "<details>" not in cell.source:
            result = next(each for each in cells[index:] if each.get("outputs"))
            assert is_folded(result) or page.locator(f"#{result.id} .lsq").count(), cell.id
    assert page.evaluate(CUT_OFF) == []


def test_no_folded_result_of_any_lesson_shows_in_the_notebook(new_page, server):
    cells = [cell for path in LESSONS for cell in nbformat.read(path, 4).cells if is_folded(cell)]
    write_notebook(server.folder / "notebooks/folded.ipynb", *cells)
    page = new_page(viewport={"width": 1000, "height": 200 * len(cells)})
    Notebook(page, server, "notebooks/folded.ipynb")
    # Jupyter's own bar for a folded output begins with the output's first line.
    expect(page.locator(".jp-OutputPlaceholder")).to_have_count(len(cells))
    assert {text.strip() for text in page.locator(".jp-OutputPlaceholder").all_inner_texts()} == {
        ""
    }
    assert not page.locator(".jp-OutputArea-output:visible").count()
    page.locator(".jp-OutputPlaceholder .jp-Placeholder-content").first.click()
    expect(page.locator(".jp-OutputArea-output:visible")).to_have_count(len(cells[0].outputs))
    server.end_kernels()


def test_lecture_24_by_pointer_and_keyboard_and_again_after_a_reload(visit):
    page = visit("01")
    demo = page.locator("#n1-fit-line .lsq")
    assert "3.857" not in page.locator("main").inner_text()
    drag(demo, (4.5, 11), (4.5, 13), release=False)
    page.mouse.up()
    height, own_s = numbers(readout(demo, "guess"))
    assert height == pytest.approx(13, abs=0.2)
    marks = [7, 6, 8, 9, 15, 13, 14, 18]
    assert own_s == pytest.approx(sum((mark - height) ** 2 for mark in marks), rel=1e-3)
    tap(demo, "Fit Line")
    expect(readout(demo, "fit")).to_contain_text("ŷ = 3.857 + 1.643xS = 18.14")
    expect(demo.locator(".lsq-squares")).to_be_visible()
    expect(demo.get_by_role("img", name="Residual plot: 3 above zero and 5 below")).to_be_visible()
    said = r"ŷ = 3\.857 \+ 1\.643x S = 18\.14 Your S is 8\.\d+ times the smallest"
    expect(demo.locator(".lsq-voice")).to_contain_text(re.compile(said))

    demo.locator(".lsq-point-handle").focus()
    page.keyboard.press("Delete")
    expect(readout(demo, "fit")).to_contain_text("ŷ = 2.571 + 1.857x")  # Sxy = 52, Sxx = 28
    page.reload()
    expect(readout(demo, "fit")).to_contain_text("1.857x")
    page.locator("#n1-25 summary").tap()
    expect(page.locator("#n1-25")).to_contain_text("for the starting data, not for your changes")

    surface = page.locator("#n1-surface .lsq")
    page.touchscreen.tap(*centre(surface.locator("[data-plot=surface] .lsq-area")))
    expect(readout(surface, "guess")).to_contain_text("x")
    a, b, own_s = numbers(readout(surface, "guess"))
    misses = [mark - a - b * hours for hours, mark in enumerate(marks, 1)]
    assert own_s == pytest.approx(sum(miss**2 for miss in misses), rel=1e-2)

    quiz = page.locator(".lsq-quiz")
    quiz.get_by_role("radio").first.check()
    page.keyboard.press("Enter")
    expect(quiz.locator(".lsq-reason").first).to_contain_text(re.compile("Right|Not this one"))


def test_a_screen_reader_is_told_each_figure_once(visit):
    parts = visit("own").locator("#parts .lsq")
    tap(parts, "Show r")
    expect(parts.locator(".lsq-voice")).to_have_text(
        "r = 0.77 Sum of products = 6 − 0 = 6 y on x: ŷ = 2.2 + 0.6x x on y: x̂ = −1 + y "
        "Your guess was 0.77 away."
    )


def test_guessing_r_and_sliding_ranks(visit):
    clouds = visit("06").locator("#n6-clouds .lsq")
    expect(clouds).to_contain_text("r = ?")
    clouds.get_by_role("slider", name="Your guess").fill("0.5")
    tap(clouds, "Show r")
    expect(clouds.locator(".lsq-voice")).to_contain_text("r = 0.70 Your guess was 0.20 away.")
    video = visit("07").locator("#n7-slide .lsq")
    expect(video).to_contain_text("ρ = ?")
    tap(video, "Slide into ranks")
    expect(video.locator("[data-gauge=rho]")).to_contain_text("ρ = 1.00")


def test_what_needs_python_says_so_and_no_old_number_stays(visit):
    page = visit("own")
    usual, two_points, family, parts = page.locator(".lsq").all()
    expect(usual).to_contain_text("“Predict at x” needs Python")
    expect(page.locator("#slider")).to_contain_text("This widget needs Python")
    expect(family).to_contain_text("ŷ = 2.2 + 0.6x")
    family.get_by_role("combobox").select_option("exponential")
    expect(family).to_contain_text("Any curve other than the straight line needs Python")
    expect(readout(family, "fit")).to_have_count(0)
    tap(family, "Undo")
    expect(family).to_contain_text("ŷ = 2.2 + 0.6x")

    drag(two_points, (2, 3), (1, 3), release=False)
    page.mouse.up()
    expect(two_points.locator(".lsq-verdict")).to_contain_text("All the x values are equal")
    expect(readout(two_points, "fit")).to_have_count(0)

    expect(parts).not_to_contain_text("Sum of products")
    tap(parts, "Show r")
    tap(parts, "Remove point")
    expect(parts).to_contain_text("Sum of products = 1.5 − 0.5 = 1")
    expect(parts).to_contain_text("ŷ = 3.8 + 0.2x")

    criteria = visit("01").locator("#n1-criteria .lsq")
    expect(criteria).to_contain_text("This widget needs Python")
    expect(criteria).to_contain_text("ŷ = 0.5714 + 2.095x")
    expect(criteria.get_by_role("button", name="Add point")).to_be_disabled()
    expect(criteria.locator(".lsq-handle:visible")).to_have_count(0)


def test_work_that_a_site_of_release_0_2_saved_is_shown_or_kept(visit, pages):
    saved = json.loads((Path(__file__).parent / "site_work_0.2.0.json").read_text("utf-8"))
    scope = pages.parent.as_uri().removeprefix("file://") + "/"
    saved = {key.replace(":/course/:", f":{scope}:"): text for key, text in saved.items()}
    page = visit("01", before=f"localStorage.length || Object.assign(localStorage, {saved})")
    expect(readout(page.locator("#n1-fit-line"), "fit")).to_contain_text("ŷ = 2.571 + 1.857x")
    # A quiz's answers were saved as digests, which only Python can read.
    expect(page.locator(".lsq-quiz")).to_contain_text("Your entries are kept, but")
    expect(page.locator(".lsq-quiz").get_by_role("radio").first).to_be_disabled()
    kept = page.evaluate("Object.values(localStorage)")
    assert len(kept) == len(saved) and next(t for t in saved.values() if "tries" in t) in kept


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_passes_axe(visit, scheme):
    page = visit("01", color_scheme=scheme)
    tap(page.locator("#n1-fit-line"), "Fit Line")
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def test_paper_and_a_reader_with_no_script_get_the_whole_lesson(visit, new_page, pages):
    page = visit("01", color_scheme="dark")
    page.emulate_media(media="print")
    text = page.locator("main").inner_text()
    assert "ŷ = 3.857 + 1.643x" in text and "A: " in text and "Undo" not in text
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#n1-surface [data-plot=surface]")).to_be_visible()

    page = new_page(java_script_enabled=False)
    page.goto(next(pages.glob("01*")).as_uri())
    assert page.locator("#n1-fit-line img").is_visible()
    assert page.locator(".printed-quiz").is_visible()
