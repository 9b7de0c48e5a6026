"""`lsq mark` in Chromium, and the pages that grading writes."""

import os
import re
import signal
import subprocess
from contextlib import suppress

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lsq_widgets.course.grading.sandbox import available_protections
from tests.browser.lab import free_port
from tests.course.grading.classes import LSQ, Classroom, insert_after, read_table, unwritten, work
from tests.homework.notebooks import cell

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


@pytest.fixture(scope="module")
def room(browser, tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("marking"))
    scripts = work("R1", p5=f"\n{SCRIPT}\n\nSmooth: $e^2$", p2_line_answer="a2, b2 = b2, a2")
    cell(scripts, "p7").attachments = {"proof.png": {"image/png": PIXEL}}
    shown = (
        f"from IPython.display import *\ndisplay(HTML({SCRIPT!r}), Javascript('window.ran = 1'))"
    )
    insert_after(scripts, "p4", f"print('Printed', {SCRIPT!r})\n{shown}\nraise OSError({SCRIPT!r})")
    files = {"one/hw1.ipynb": scripts, "two/hw1.ipynb": work("R2"), "done/a.ipynb": unwritten("R3")}
    room.grade(files, *[] if available_protections() else ["--no-sandbox"])
    return room


@pytest.fixture(scope="module")
def address(room):
    with subprocess.Popen(
        [LSQ, "mark", "--no-browser", "--port", str(free_port())],
        cwd=room.folder,
        env={**os.environ, "JUPYTER_DATA_DIR": str(room.folder.parent), "PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert "2 students to mark" in server.stdout.readline()
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(30)
            server.kill()
            assert server.returncode == 0


def open_submission(page, address, room, student):
    page.goto(address)
    with room.gradebook() as book:
        submission = book.find_submission_notebook("hw1", "hw1", student).id
    page.goto(re.sub(r"submissions/.*", f"submissions/{submission}/", address))
    page.wait_for_function("formgrader.grades?.loaded && formgrader.comments.loaded")


def test_the_marker_sees_the_answer_and_rubric_and_scripts_stay_text(page, address, room):
    open_submission(page, address, room, "one")
    answer = page.locator(".nbgrader_cell", has=page.locator("#p5"))
    expect(answer).to_contain_text(SCRIPT)
    expect(answer.locator("math").last).to_be_visible()
    expect(page.get_by_text("Rubric").first).to_be_visible()
    expect(page.get_by_alt_text("A pasted picture")).to_have_js_property("naturalWidth", 1)
    expect(page.locator("#p1_line")).to_be_hidden()
    page.get_by_label("Show the whole notebook").check()
    expect(page.locator(".output_text", has_text=f"Printed {SCRIPT}")).to_be_visible()
    expect(page.get_by_text(f"OSError: {SCRIPT}")).to_be_visible()
    expect(page.get_by_text("It looks as if you swapped a and b")).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_the_server_runs_no_students_code_and_needs_its_token(page, address):
    origin = address.partition("/formgrader")[0]
    assert "/login" in page.request.get(f"{origin}/formgrader/api/assignments").url
    page.goto(address)
    for path in ("formgrader/api/submission/hw1/one/autograde", "api/kernels"):
        reply = page.request.post(f"{origin}/{path}?{address.partition('?')[2]}")
        assert reply.status == 403 and "lsq grade" in reply.text()


def test_a_mark_above_the_maximum_is_refused_and_not_made_full_marks(page, address, room):
    open_submission(page, address, room, "two")
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    page.locator("#p5").press_sequentially("22")
    with page.expect_response(re.compile("/api/grade/")) as saved:
        page.keyboard.press("Tab")
    assert said == ["22 was not saved. Give a mark from 0 to 4."]
    assert saved.value.json()["manual_score"] is None


def test_marks_given_by_keyboard_reach_the_export(page, address, room):
    page.goto(address)
    for _ in range(2):
        expect(page.locator("#p5")).to_be_focused()
        here = page.url.partition("?")[0]
        for keys in ("3", "Say why it helps.", "1,5", ""):
            page.keyboard.type(keys)
            page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Next to mark")).to_be_focused()
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url, here=here: not url.startswith(here))
    expect(page).to_have_url(re.compile("/gradebook/hw1/hw1"))

    room.lsq("export", "hw1")
    rows = read_table(room.root / "export/hw1/hw1-final.csv")
    assert {row["student"]: row["total"] for row in rows} == {
        "done": "26",
        "one": "28.5",
        "two": "30.5",
    }
    assert "Say why it helps." in room.feedback("one")


@pytest.mark.parametrize("name", ["feedback/one/hw1/hw1.html", "grades/hw1-report.html"])
def test_the_pages_read_offline_on_a_phone(new_page, room, name):
    page = new_page(viewport={"width": 400, "height": 800})
    page.goto((room.root / name).as_uri())
    expect(page.get_by_text("swapped a and b")).to_be_visible()
    assert page.evaluate("window.ran") is None
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
