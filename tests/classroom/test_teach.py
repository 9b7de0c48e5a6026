"""`lsq teach` in Chromium, with a projector and phones. LSQ_SCREENSHOTS keeps a picture."""

import csv
import os
import random
import re
import signal
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import numpy as np
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.conftest import browser, new_page  # noqa: F401
from tests.browser.gestures import drag, press, settled
from tests.browser.lab import PATIENCE_MS
from tests.classroom.hall import ROOT, Teaching, click, open_projector

pytestmark = pytest.mark.slow

LESSONS = sorted(path.name for path in (ROOT / "notebooks").glob("0[2-9]*.ipynb"))
HOURS, MARKS = np.arange(1, 9), np.array([7, 6, 8, 9, 15, 13, 14, 18])
PHONE = {"viewport": {"width": 360, "height": 740}}

# What is wrong with the step on show, once it has been laid out and scaled.
FAULTS = """async () => {
    const slide = document.querySelector("main > section");
    for (let frames = slide.matches(".text") ? 0 : 2; frames; frames--) {
        await new Promise(requestAnimationFrame);
    }
    const edge = slide.getBoundingClientRect();
    const faults = [];
    const isOff = edge.left < -1 || edge.top < -1 || edge.right > 1281 || edge.bottom > 720;
    if (isOff) faults.push("the slide is off the screen");
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (scrollWidth > 1280 || scrollHeight > 720) faults.push("the page scrolls");
    for (const element of slide.querySelectorAll("p, li, td, pre, img, math, svg[role], button")) {
        for (const part of element.getClientRects()) {
            if (part.right <= edge.left || part.left >= edge.right || !part.width) continue;
            const isCut = part.bottom > edge.bottom + 1 || part.right > edge.right + 1;
            const isFormula = element.matches("math[display=block]");
            const scrolls = isFormula && element.scrollWidth > element.clientWidth + 1;
            if (isCut || scrolls) faults.push(`cut off: ${element.textContent}`);
        }
    }
    const content = slide.firstChild;
    const size = parseFloat(getComputedStyle(content.querySelector(".lsq") ?? content).fontSize);
    const pixels = size * 1.5 * (content.style.scale || 1);
    if (pixels < (slide.matches(".widget") ? 15 : 24)) faults.push(pixels + slide.innerText);
    return faults;
}"""
# Presses the clicker until a widget or an activity is on show. Gives null at the lesson's end.
ONWARD = f"""async () => {{
    const main = document.querySelector("main");
    const place = () => [
        main.querySelector("footer [role=status]").textContent,
        main.firstChild.scrollLeft,
        main.querySelectorAll(".waiting").length,
        main.querySelector(".activity")?.className,
    ].join();
    const faults = [];
    do {{
        const before = place();
        document.body.dispatchEvent(new KeyboardEvent("keydown", {{key: "PageDown"}}));
        while (!main.firstChild.matches(".text") && main.ariaBusy === "true") {{
            await new Promise(requestAnimationFrame);
        }}
        if (place() === before) return faults.length ? faults : null;
        faults.push(...(await ({FAULTS})()));
    }} while (main.firstChild.matches(".text"));
    return faults;
}}"""
# The data values of each path, from the plot's own tick labels.
DRAWN = """(area, selector) => {
    const [x, y] = ["middle", "end"].map((anchor, axis) => {
        const ticks = [...area.querySelectorAll(`.lsq-axes > text[text-anchor=${anchor}]`)];
        const [[v0, p0], [v1, p1]] = [ticks[0], ticks.at(-1)].map((tick) => [
            Number(tick.textContent.replace("−", "-")),
            axis ? tick.getAttribute("y") - 5 : Number(tick.getAttribute("x")),
        ]);
        return (pixel) => v0 + ((pixel - p0) * (v1 - v0)) / (p1 - p0);
    });
    return [...area.querySelectorAll(selector)].map((path) =>
        [...path.getAttribute("d").matchAll(/[ML](\\S+) ([-\\d.]+)/g)]
            .map(([, px, py]) => [x(px), y(py)]),
    );
}"""


@pytest.fixture
def teach(tmp_path):
    started = []

    def start(*arguments, **options):
        started.append(Teaching(tmp_path, *arguments, **options))
        return started[-1]

    expect.set_options(timeout=PATIENCE_MS)
    yield start
    for teaching in started:
        assert "Traceback" not in teaching.stop()


def walk(projector):
    """Click through the lesson, checking that each step fits. Yields at each that is not text."""
    faults = projector.evaluate(FAULTS)
    while faults is not None:
        assert faults == []
        yield
        faults = projector.evaluate(ONWARD)
    slide, slides = projector.inner_text("footer [role=status]").split(" / ")
    assert slide == slides


def drawn(projector, plot, selector):
    return np.array(projector.locator(".lsq-area").nth(plot).evaluate(DRAWN, selector))


def says(projector, text):
    expect(projector.locator("main")).to_contain_text(text, use_inner_text=True)


def join(page, teaching):
    """The page keeps, as `sent`, the last answer that it posted."""

    def note(request):
        page.sent = (request.post_data_json or {}).get("answer", page.sent)

    page.sent = None
    page.on("request", note)
    page.goto(teaching.address)
    return page


def is_counted(phone):
    expect(phone.get_by_role("status").first).to_contain_text("Counted")


def vote(projector, phones, choices):
    for phone, choice in zip(phones, choices, strict=True):
        expect(phone.get_by_role("status")).to_have_text("You have not answered.")
        phone.get_by_role("radio").nth(choice).check()
        is_counted(phone)
    says(projector, f"{len(phones)} answered")
    expect(projector.locator(".bar")).to_have_count(0)
    click(projector)


def bars(projector):
    return [int(text.split()[0]) for text in projector.locator(".bar").all_inner_texts()]


def draw_lines(projector, phones):
    for phone, (left, right) in zip(phones, [(4, 19), (6, 16), (9, 20)], strict=True):
        widget = phone.locator(".lsq-explorer")
        expect(widget).to_be_visible()
        assert "Fit Line" not in widget.inner_text()
        for x, y in [(0.3, left), (8.7, right)]:
            drag(widget, (x, 11), (x, y), release=False)
            with phone.expect_response(lambda reply: "answer" in (reply.request.post_data or "")):
                phone.mouse.up()
        is_counted(phone)
    says(projector, "3 answered")
    expect(projector.locator(".lsq-class")).to_have_count(0)
    click(projector)

    lines = np.array([phone.sent for phone in phones])
    assert lines[0] @ [1, 8.7] == pytest.approx(19, abs=0.2)
    smallest = min(sum((MARKS - a - b * HOURS) ** 2) for a, b in lines)
    says(projector, f"The smallest S in the class is {smallest:.4g}.")
    for (a, b), ends in zip(lines, drawn(projector, 0, ".lsq-class"), strict=True):
        assert ends[:, 1] == pytest.approx(a + b * ends[:, 0], abs=0.02)
    assert drawn(projector, 1, ".lsq-class")[:, 0] == pytest.approx(lines, abs=0.01)
    assert "Fit Line finds" not in projector.inner_text("main")
    expect(projector.locator(".lsq-fit").first).to_be_hidden()

    click(projector)
    (b, a), [sse], *_ = np.polyfit(HOURS, MARKS, 1, full=True)
    says(projector, f"ŷ = {a:.4g} + {b:.4g}x, with S = {sse:.4g}")
    assert drawn(projector, 1, ".lsq-fit")[0, 0] == pytest.approx([a, b], abs=0.01)


def give_pairs(projector, phones, teaching):
    pairs = [(17.5, 160), (21, 181), (19, 168.5)]
    for phone, (span, height) in zip(phones, pairs, strict=True):
        phone.get_by_label("Hand span (cm)").fill(str(span))
        phone.get_by_label("Height (cm)").fill(str(height))
        phone.get_by_role("button", name="Send").click()
        is_counted(phone)
    teaching.post(phone="joker", poll=teaching.post(phone="joker")["poll"], answer=[90, 3])
    says(projector, "4 answered")
    click(projector)
    projector.locator(".lsq-class").last.click()
    expect(projector.locator(".lsq-class")).to_have_count(3)
    assert drawn(projector, 0, ".lsq-class")[:, 0] == pytest.approx(np.array(pairs), abs=0.02)

    click(projector)
    b, a = np.polyfit(*np.transpose(pairs), 1)
    says(projector, f"ŷ = {a:.4g} + {b:.4g}x")
    with projector.expect_download() as download:
        projector.get_by_role("button", name="Download CSV").click()
    assert "21,181" in Path(download.value.path()).read_text()


def test_three_phones_go_through_lecture_24(teach, new_page, tmp_path):  # noqa: F811
    teaching = teach("Lecture 24", "--host", "127.0.0.1")
    projector = open_projector(new_page(), teaching)
    assert teaching.token not in projector.url + projector.content()
    phones = [join(new_page(**PHONE), teaching) for _ in range(3)]
    says(projector, "3 joined")
    quiz = tomllib.loads((ROOT / "notebooks/quizzes/least_squares_line.toml").read_text())
    chance, done = random.Random(24), []

    for _ in walk(projector):
        if not projector.locator(".stage-0").count():
            continue
        if "Drag the line" in projector.inner_text("main"):
            draw_lines(projector, phones)
            done.append("line")
        elif "Give one pair" in projector.inner_text("main"):
            give_pairs(projector, phones, teaching)
            done.append("pair")
        else:
            options = projector.locator("tr").count()
            rounds = []
            for _ in range(1 if done else 2):
                if rounds:
                    projector.get_by_role("button", name="Second vote").click()
                rounds.append(chance.choices(range(options), k=3))
                vote(projector, phones, rounds[-1])
                expect(phones[0].locator("fieldset")).to_have_attribute("inert", "")
            assert bars(projector) == [each.count(n) for n in range(options) for each in rounds]
            done.append("vote")
        assert projector.evaluate(FAULTS) == []

    assert {"line", "pair"} < set(done)
    assert done.count("vote") > len(quiz["question"])
    projector.get_by_role("button", name="Save answers").click()
    says(projector, "class-answers")
    [saved] = tmp_path.glob("class-answers/*/*/n1-own-data*.csv")
    rows = list(csv.reader(saved.read_text("utf-8-sig").splitlines()))
    assert rows[:2] == [["Hand span (cm)", "Height (cm)"], ["17.5", "160.0"]]
    assert len(rows) == 4


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_step_fits_the_screen(teach, new_page, lesson):  # noqa: F811
    teaching = teach(lesson, "--host", "127.0.0.1")
    projector = open_projector(new_page(), teaching)
    for step, _ in enumerate(walk(projector)):
        if projector.locator(".stage-0").count():
            view = teaching.post(phone=f"looking {step}")
            boxes = view["html"].count("data-limit") or (1 if "radio" in view["html"] else 2)
            teaching.post(phone=f"phone {step}", poll=view["poll"], answer=[1] * boxes)
            says(projector, "1 answered")


def slide(cell, kind):
    cell.metadata.slideshow = {"slide_type": kind}
    return cell


def test_an_own_lesson_with_slide_metadata_and_no_phones(teach, new_page, tmp_path):  # noqa: F811
    rows = "".join(f"| row {n} |\n" for n in range(30))
    cells = [
        slide(new_markdown_cell("First"), "slide"),
        new_markdown_cell("## With it"),
        slide(new_markdown_cell("Later"), "fragment"),
        slide(new_markdown_cell("My own notes"), "notes"),
        new_code_cell(
            "from lsq_widgets import FitExplorer\n"
            "demo = FitExplorer([1, 2, 3, 4], [1, 4, 9, 16], show=['degree', 'edit'], degree=1)\n"
            "demo"
        ),
        slide(new_code_cell("print('Points:', len(demo.x))"), "slide"),
        new_code_cell("FitExplorer([1, 2], [3, 5], show=['guess', 'fit'])"),
        slide(new_markdown_cell(f"| Long |\n|---|\n{rows}"), "subslide"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "mine.ipynb")
    teaching = teach("mine.ipynb")
    projector = open_projector(new_page(), teaching)

    connections = psutil.Process(teaching.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}

    def shown():
        return projector.inner_text("section").split()

    assert shown() == ["First", "With", "it"]
    click(projector)
    assert shown() == ["First", "With", "it", "Later"]
    click(projector)
    widget = projector.locator(".lsq-explorer")
    widget.get_by_role("slider", name="Degree").fill("2")
    expect(settled(widget)).to_contain_text("x²")
    press(widget, "Add point")
    click(projector)
    expect(projector.locator("section")).to_have_text("Points: 5", use_inner_text=True)
    click(projector)
    expect(projector.get_by_role("button", name="Fit Line")).to_be_visible()
    click(projector)
    expect(projector.get_by_text("row 29")).not_to_be_in_viewport()
    list(walk(projector))
    expect(projector.get_by_text("row 29")).to_be_in_viewport()

    def status(path, **headers):
        connection = HTTPConnection(urlsplit(teaching.projector).netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade"}
    assert [status("/"), status("/?token=0"), status("/link", **upgrade)] == [403] * 3
    from_phone_page = {"Cookie": f"lsq-teach={teaching.token}", "Origin": teaching.address}
    assert status("/link", **upgrade, **from_phone_page) == 403


def teach_own_lesson(teach, new_page, folder, cells):  # noqa: F811
    """Gives the server, and a projector that shows the first of the cells."""
    nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
    teaching = teach("mine.ipynb", "--url", "https://class.example")
    projector = open_projector(new_page(), teaching)
    says(projector, "https://class.example")
    click(projector)
    return teaching, projector


def test_a_number_is_read_as_in_homework_or_refused(teach, new_page, tmp_path):  # noqa: F811
    cells = [
        new_markdown_cell("What is g?", metadata={"tags": ["guess=9.81"]}),
        new_code_cell("1"),
    ]
    teaching, _ = teach_own_lesson(teach, new_page, tmp_path, cells)
    phone = join(new_page(**PHONE), teaching)
    box, status = phone.get_by_label("Guess"), phone.get_by_role("status")

    def enter(typed):
        """Key by key, since that is how a browser drops a comma."""
        box.clear()
        box.press_sequentially(typed)
        box.press("Enter")

    for typed, counted in {"9,7": "9.7", "−0.5": "-0.5", "4/5": "0.8", "1e3": "1000"}.items():
        enter(typed)
        expect(status).to_have_text(f"✓ Counted: Guess = {counted}")
    refusals = dict.fromkeys(["1,234", "9 7", "9.7 m", "1/0", "0x10", " "], "Type one number")
    for typed, message in (refusals | {"1e101": "Type a number from"}).items():
        enter(typed)
        assert message in box.evaluate("box => box.validationMessage")
    assert phone.sent == [1000]
    enter("2")
    expect(status).to_have_text("✓ Counted: Guess = 2")


def test_a_dropped_connection_and_a_restart_lose_nothing(teach, new_page, tmp_path):  # noqa: F811
    cells = [
        new_markdown_cell("How many?", metadata={"tags": ["guess=12"]}),
        new_code_cell("from lsq_widgets import IntervalBench\nIntervalBench()"),
    ]
    first, projector = teach_own_lesson(teach, new_page, tmp_path, cells)
    one, two = (join(new_page(**PHONE), first) for _ in range(2))

    def guess(phone, number):
        phone.get_by_label("Guess").fill(number)
        phone.get_by_role("button", name="Send").click()

    guess(one, "5")
    is_counted(one)
    one.reload()
    expect(one.get_by_role("status")).to_contain_text("Guess = 5")
    one.context.set_offline(True)
    guess(one, "10")
    expect(one.get_by_role("status")).to_contain_text("No connection")
    one.context.set_offline(False)
    expect(one.get_by_role("status")).to_contain_text("Guess = 10")

    expect(two.get_by_label("Guess")).to_be_visible()
    first.stop(signal.SIGKILL)
    guess(two, "20")
    second = teach("mine.ipynb", "--url", "https://class.example", port=first.port)
    open_projector(projector, second)
    says(projector, "2 answered")
    click(projector)
    says(projector, "The median guess is 15.")
    assert drawn(projector, 0, ".lsq-class")[:, 0, 0] == pytest.approx([10, 20], abs=0.01)
    assert drawn(projector, 0, ".lsq-truth")[0, 0, 0] == pytest.approx(12, abs=0.01)

    click(projector)
    click(projector)
    intervals = []
    for phone in (one, two):
        phone.get_by_role("button", name="Run the experiment").click()
        expect(phone.get_by_role("status")).to_contain_text("From")
        intervals.append(re.findall(r"= (-?[\d.]+)", phone.get_by_role("status").inner_text()))
    says(projector, "2 answered")
    click(projector)
    says(
        projector,
        f"{sum(float(low) <= 2 <= float(high) for low, high in intervals)} of 2 intervals",
    )
    assert "saved in" in second.stop()
    assert len(list(tmp_path.glob("class-answers/mine/*/*.csv"))) == 2


@pytest.mark.skipif("LSQ_SCREENSHOTS" not in os.environ, reason="only takes a picture")
def test_picture_of_a_made_up_class(teach, new_page):  # noqa: F811
    teaching = teach("Lecture 24", "--host", "127.0.0.1")
    projector = open_projector(new_page(), teaching)
    while "Drag the line on" not in projector.inner_text("main"):
        click(projector)
    poll, chance = teaching.post(phone="looking")["poll"], random.Random(24)
    for student in range(180):
        slope = chance.gauss(1.65, 0.3)
        line = [chance.gauss(11.25, 0.7) - 4.5 * slope, slope]
        teaching.post(phone=str(student), poll=poll, answer=line)
    says(projector, "180 answered")
    click(projector)
    click(projector)
    assert projector.evaluate(FAULTS) == []
    projector.screenshot(path=Path(os.environ["LSQ_SCREENSHOTS"], "class-lines.png"))
