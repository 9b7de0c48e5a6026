"""A student's work outlives the cell, the kernel, the page and the server."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, drag, press, readout, settled
from tests.browser.lab import ROOT, Notebook, Server

pytestmark = pytest.mark.slow

CELLS = [
    "explorer = FitExplorer([1, 2, 3], [1, 2, 3], show='edit')\nexplorer",
    "table = DataTable()\ntable",
    "quiz = Quiz('quizzes/least_squares_line.toml')\nquiz",
    "print(round(explorer.y[-1]), len(table.x), quiz.score)",
]


def do_some_work(notebook):
    explorer, table, quiz = notebook.run_all(3)
    drag(explorer, (3, 3), (3, 1))
    box(table, "x in row 1").click()
    notebook.page.keyboard.type("1\n3\n2\n5")
    settled(table)
    quiz.get_by_label("squared vertical").check()
    press(quiz, "Check")
    return readout(explorer, "fit").text_content()


def expect_the_work(notebook, fit):
    explorer, table, quiz = (notebook.page.locator(".lsq").nth(i) for i in range(3))
    expect(readout(settled(explorer), "fit")).to_have_text(fit)
    expect(readout(settled(table), "fit")).to_contain_text("ŷ = 1 + 2x")
    expect(settled(quiz)).to_contain_text("Score: 1 of 8")
    expect(notebook.run("print(round")).to_have_text("1 2 1")


def test_work_survives_rerunning_reloading_and_restarting_until_it_is_erased(open_cells):
    notebook = open_cells(*CELLS)
    page = notebook.page
    fit = do_some_work(notebook)
    notebook.run_all(3)
    expect_the_work(notebook, fit)

    notebook.save()
    notebook.reload()
    expect_the_work(notebook, fit)

    notebook.restart_kernel()
    expect(page.locator(".lsq-notice").nth(1)).to_contain_text("Run the first code cell")
    # What is typed while Python is away is kept, and no stale equation stands beside it.
    table = page.locator(".lsq-table")
    box(table, "Name of x").fill("Typed offline")
    expect(readout(table, "fit")).to_have_count(0)
    notebook.run_all(3)
    expect_the_work(notebook, fit)
    expect(box(table, "Name of x")).to_have_value("Typed offline")

    notebook.save()
    notebook.server.end_kernels()
    notebook.reload()
    expect(page.locator(".jp-OutputArea img")).to_have_count(3)
    expect(page.locator(".jp-Notebook")).not_to_contain_text("model not found")
    notebook.run_all(3)
    expect_the_work(notebook, fit)

    notebook.restart_kernel()
    expect(page.locator(".lsq-notice").nth(1)).to_contain_text("Run the first code cell")
    for name in ("Start afresh…", "Erase all"):
        table.get_by_role("button", name=name).click()
    expect(table.locator(".lsq-footer")).to_contain_text(".lsq_saved remains")
    expect(page.locator(".lsq-quiz")).to_contain_text("Score: 0 of 8")
    explorer, table, quiz = map(settled, notebook.run_all(3))
    expect(readout(explorer, "fit")).to_contain_text("ŷ = x")
    expect(box(table, "Name of x")).to_have_value("")
    expect(notebook.run("print(round")).to_have_text("3 0 0")
    kept = [path.read_text() for path in notebook.server.folder.glob("notebooks/.lsq_saved/*")]
    assert "Typed offline" not in str([kept, page.evaluate("({...localStorage})")])

    drag(explorer, (3, 3), (3, 1))
    press(table, "Start afresh…")
    press(table, "Erase all")
    expect(table.locator(".lsq-footer")).to_contain_text("The entries are erased. Still here:")
    notebook.run_all(3)
    expect(notebook.cell("print(round").locator(".jp-OutputArea")).to_have_text("3 0 0")


def test_the_student_is_told_of_each_edit_that_touches_their_work(open_cells):
    notebook = open_cells(*CELLS[1:3])
    page = notebook.page
    table, quiz = notebook.run_all(2)
    box(table, "x in row 1").click()
    page.keyboard.type("1\n3\n2\n5")
    press(table, "Clear")
    quiz.get_by_label("squared vertical").check()
    press(quiz, "Check")

    notebook.cell("DataTable(").locator(".cm-content").fill("DataTable([1, 2], [10, 20])")
    file = notebook.server.folder / "notebooks/quizzes/least_squares_line.toml"
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace("The sum of the squared vertical", "No"), encoding="utf-8")
    try:
        table, quiz = notebook.run_all(2)
    finally:
        file.write_text(text, encoding="utf-8")
    expect(quiz).to_contain_text("Question 1 was reset")
    while quiz.get_by_role("button", name="Skip").count():
        quiz.get_by_role("button", name="Skip").press("Enter")
    quiz.get_by_role("button", name="See your score").press("Enter")
    expect(quiz.locator("li").first).to_contain_text("Reset, answer it again")
    expect(quiz.locator("li").last).to_contain_text("Skipped")
    expect(readout(table, "fit")).to_contain_text("ŷ = 10x")
    press(table, "Undo")
    expect(readout(table, "fit")).to_contain_text("ŷ = 1 + 2x")
    news = table.get_by_text("The starting data or settings in this cell have changed")
    expect(news).to_be_visible()
    press(table, "Use the new starting data")
    expect(readout(table, "fit")).to_contain_text("ŷ = 10x")
    press(table, "Undo")
    press(table, "Keep my entries")
    expect(news).to_be_hidden()
    expect(readout(table, "fit")).to_contain_text("ŷ = 1 + 2x")
    notebook.server.forget()


@pytest.fixture
def launch(tmp_path):
    """Starts servers as Binder does: at one address, and each with none of the last one's files."""
    servers = []

    def start():
        port = servers[0].port if servers else None
        folder = tmp_path / f"launch{len(servers)}"
        servers.append(Server(folder, port, BINDER_REPO_URL="made-up/course"))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def type_answers(page, **typed):
    for variable, text in typed.items():
        # With the server gone, a dialog can take the focus at any moment.
        for _ in range(8):
            answer_box = page.locator(f"[name={variable}]")
            answer_box.fill(text)
            if answer_box.input_value() == text:
                break
        expect(answer_box).to_have_value(text)


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_entries_are_offered_after_their_cell_is_split(open_cells):
    notebook = open_cells("table = DataTable([1, 2], [3, 4])\ndisplay(table)\nprint(table.x)")
    (table,) = notebook.run_all(1)
    box(table, "y in row 2").fill("5")
    settled(table)
    notebook.cell("DataTable(").locator(".cm-line").last.click()
    notebook.page.keyboard.press("Home")
    notebook.page.keyboard.press("Control+Shift+Minus")
    (table,) = notebook.run_all(1)
    expect(table).to_contain_text("split, joined or copied")
    press(table, "Bring back the other version")
    expect(readout(table, "fit")).to_contain_text("ŷ = 1 + 2x")


def test_the_server_dies_and_the_work_carries_on_in_a_new_one(page, launch, tmp_path):
    first = launch()
    path = first.write(*CELLS)
    lecture = Notebook(page, first, path)
    fit = do_some_work(lecture)
    homework = Notebook(page.context.new_page(), first, "homework/hw1.ipynb")
    homework.page.get_by_role("button", name="Hand in").click()
    report = homework.page.locator(".lsq-hand-in")
    expect(report).to_contain_text("Your roll number is missing")
    expect(report).to_contain_text("Not answered yet")
    type_answers(homework.page, b1="0,8", a1="2.2")

    first.stop()
    homework.dismiss_dialogs()
    type_answers(homework.page, ROLL_NUMBER="AB12", prediction1="7.8")
    expect(page.locator(".lsq-notice").first).to_contain_text("Download")
    toolbar = homework.page.locator(".jp-NotebookPanel-toolbar")
    name, recovered = download(homework.page, toolbar.get_by_role("button", name="Download"))
    _, from_hand_in = download(homework.page, report.get_by_role("button", name="Download"))
    sources = [[c["source"] for c in json.loads(f)["cells"]] for f in (recovered, from_hand_in)]
    assert sources[0] == sources[1]
    homework.page.close()

    second = launch()
    shutil.copy(first.folder / path, second.folder / path)
    lecture = Notebook(page.context.new_page(), second, path)
    lecture.run_all(3)
    expect_the_work(lecture, fit)

    page.close()
    upload = {"name": name, "mimeType": "application/json", "buffer": recovered}
    lecture.upload(upload)
    # The upload is in notebooks/, but this is where the start page's link leads.
    homework = Notebook(lecture.page.context.new_page(), second, "homework/hw1.ipynb")
    expect(homework.page.locator("[name=b1]")).to_have_value("0.8")
    type_answers(homework.page, residual1="-2")
    homework.page.get_by_role("button", name="Hand in").click()
    report = homework.page.locator(".lsq-hand-in")
    expect(report).to_contain_text("Not answered yet")
    expect(report).not_to_contain_text("roll number is missing")
    name, finished = download(homework.page, report.get_by_role("button", name="Download"))

    course = tmp_path / "course"
    shutil.copytree(ROOT / "assignments/source", course / "assignments/source")
    shutil.copy(ROOT / "assignments/nbgrader_config.py", course / "assignments")
    (course / "inbox").mkdir()
    (course / "inbox" / name).write_bytes(finished)
    lsq = Path(sys.executable).with_name("lsq")
    subprocess.run([lsq, "grade", "hw1", "inbox"], cwd=course, check=True)
    with (course / "assignments/grades/hw1.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert float(row["auto_score"]) == 4  # Problem 1(b), (c) and (d)


# A page so busy that a tenth of a second takes three, and so two seconds are soon over.
BUSY_PAGE = """
const later = setTimeout, timeout = AbortSignal.timeout;
const napsForAModel = () => new Error().stack.includes("get_model");
window.setTimeout = (act, ms, ...rest) => {
    if (ms === 100 && napsForAModel()) window.napUntil = Date.now() + 3000;
    const held = ms >= 100 ? Math.max(0, (window.napUntil ?? 0) - Date.now()) : 0;
    return later(act, (ms ?? 0) + held, ...rest);
};
AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms === 2000 ? 0 : ms);
new MutationObserver(() => {
    window.gaveUp ||= [...document.querySelectorAll(".jupyter-widgets")]
        .some((output) => output.textContent.includes("model not found"));
}).observe(document, {subtree: true, childList: true});
"""


def test_a_page_that_overruns_jupyters_time_limits_still_comes_alive(open_cells):
    notebook = open_cells("FitExplorer([1, 2, 3], [1, 2, 4])")
    (widget,) = notebook.run_all(1)
    notebook.save()
    notebook.page.add_init_script(BUSY_PAGE)
    notebook.reload()
    press(widget, "Fit Line")
    expect(widget).to_contain_text("the smallest possible")
    assert notebook.page.evaluate("gaveUp")
