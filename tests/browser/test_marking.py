"""`lsq mark` in Chromium, and the pages that grading writes."""

import base64
import json
import re
import shutil
import unicodedata

import nbformat
import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser.lab import Notebook, new_context
from tests.course.scratch import put
from tests.grading.classes import Classroom, unwritten
from tests.grading.marking_server import MarkingServer
from tests.homework.notebooks import append, cell

pytestmark = pytest.mark.slow

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PROOF = r"""Start from $ a = c - b d $, with e<sup>2</sup> least.<br>Then

$$\begin{aligned} y &= a + b d \\ &= c - b d + b d \\[4pt] &= c \end{aligned}$$

\begin{align} p &= \frac{q}{r} \\ s &= t_1 \end{align}

Also $$u = v \\ w = z$$ and \\(k*l*m\\), but `$n$` and 2*3*4.

| $|e|$ | ~~no~~ |
|---|---|
| 1 | 2 |

Here: """
# What a reader sees: the text, with a sign for each formula, line, raised text and picture.
READING = """root => {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.localName === "mjx-math") return "";
    const inside = [...node.childNodes].map(read).join("");
    const name = node.localName;
    if (name === "br" || node.getAttribute("linebreak") === "newline") return "↵";
    if (name === "mtr") return (node.previousElementSibling ? "↵" : "") + inside;
    if (name === "img") return `[picture ${node.naturalWidth}]`;
    if (name === "del") return `s(${inside})`;
    const named = ["math", "mfrac", "msub", "sup", "em", "s", "code", "th", "td"];
    return named.includes(name) ? `${name}(${inside})` : inside;
  };
  return read(root);
}"""
PASTE = """(editor, data) => {
  const clipboardData = new DataTransfer();
  const bytes = Uint8Array.from(atob(data), (each) => each.charCodeAt(0));
  clipboardData.items.add(new File([bytes], "image.png", { type: "image/png" }));
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def reading(element):
    text = unicodedata.normalize("NFKC", element.evaluate(READING))
    return re.sub(r"\s", "", text).replace("∗", "*")


def work(roll, **written):
    notebook = unwritten(roll)
    for name, text in written.items():
        cell(notebook, name).source = text
    return notebook


class Room(Classroom, MarkingServer):
    """A course with a made-up class, and `lsq mark` on it."""

    def __init__(self, folder, like=None):
        Classroom.__init__(self, folder)
        MarkingServer.__init__(self, self.folder)
        if like:
            shutil.copytree(like.folder, self.folder, dirs_exist_ok=True)

    def open(self, page, path):
        page.goto(self.address)
        page.goto(self.origin + path)
        return page

    def totals(self):
        return {student: row["total"] for student, row in self.rows().items()}

    def page(self, student):
        return self.folder / f"assignments/feedback/{student}/hw1/hw1.html"


@pytest.fixture(scope="module")
def proof(browser, server):
    """The cell that JupyterLab saves for a typed proof and a pasted picture, and how it read."""
    path, page = "notebooks/proof.ipynb", new_context(browser, []).new_page()
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = nbformat.v4.new_notebook(
        cells=[new_markdown_cell("HERE")], metadata={"kernelspec": kernel}
    )
    nbformat.write(empty, server.folder / path)
    notebook = Notebook(page, server, path)
    shown = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
    shown.dblclick()
    editor = page.locator(".jp-MarkdownCell .cm-content")
    editor.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(PROOF)
    editor.evaluate(PASTE, PIXEL)
    expect(editor).to_contain_text("attachment:")
    page.keyboard.press("Control+Enter")
    expect(shown.locator("math")).to_have_count(6)
    expect(shown.locator("img")).to_have_js_property("naturalWidth", 1)
    notebook.save()
    read = reading(shown)
    page.context.close()
    server.end_kernels()
    return nbformat.read(server.folder / path, 4).cells[0], read


@pytest.fixture(scope="module")
def graded(proof, tmp_path_factory):
    one = append(work("R1", p5=f"{SCRIPT}\n\nSmooth."), {"p2_line_answer": "a2, b2 = b2, a2"})
    one.cells.insert(
        9, new_code_cell(f"print('Printed', {SCRIPT!r})\nraise ValueError({SCRIPT!r})")
    )
    two = work("R2", p5="It has no corner.", p7=proof[0].source)
    cell(two, "p7").attachments = proof[0].attachments
    stray = work("R3")
    stray.cells.insert(-2, new_markdown_cell("My answer to five: squares are smooth."))
    notebooks = {"one": one, "two": two, "three": stray, "four": work("R4", p5="A formula.")}
    files = {f"{student}/hw1.ipynb": notebook for student, notebook in notebooks.items()}
    room = Room(tmp_path_factory.mktemp("marking"))
    room.grade(
        files
        | {
            "three/photo.png": base64.b64decode(PIXEL),
            "three/page.html": SCRIPT,
            "three/hw1.pdf": b"%PDF-",
        }
    )
    for student in ("one", "four"):
        room.mark(student, p7=0)
    return room


@pytest.fixture
def room(graded, tmp_path):
    room = Room(tmp_path, like=graded)
    room.start()
    yield room
    if room.process.poll() is None:
        room.stop()


@pytest.fixture(scope="module")
def unmarked(graded):
    """One server for the tests that give no mark."""
    graded.start()
    yield graded
    graded.stop()


def answer(page, student):
    return page.locator(
        "article", has=page.locator(".whose", has_text=re.compile(rf"\s{student} "))
    )


def box(page, student, label="Mark of"):
    return answer(page, student).get_by_label(label)


def give(page, student, mark):
    box(page, student).fill(mark)
    box(page, student).press("Enter")


def test_a_proof_reads_the_same_in_jupyterlab_in_marking_and_in_feedback(page, proof, unmarked):
    _, in_jupyterlab = proof
    assert "math(y=a+bd↵=c−bd+bd↵=c)" in in_jupyterlab and "Here:[picture1]" in in_jupyterlab
    unmarked.open(page, "/question/p7")
    assert reading(answer(page, "two").locator(".own .prose")) == in_jupyterlab
    expect(answer(page, "two").locator(".source")).to_contain_text("2*3*4")
    first, second = (row.bounding_box() for row in answer(page, "two").locator("mtr").all()[:2])
    assert second["y"] >= first["y"] + first["height"] - 1
    page.goto(unmarked.page("two").as_uri())
    assert reading(page.locator(".own .prose", has_text="Start from")) == in_jupyterlab


def test_the_marker_sees_rubric_stray_text_and_photographs_and_scripts_stay_text(page, unmarked):
    unmarked.open(page, "/question/p5")
    expect(page.get_by_text("Credit any two of these")).to_be_visible()
    expect(answer(page, "one").locator(".source")).to_contain_text(SCRIPT)
    expect(answer(page, "three")).to_contain_text("My answer to five")
    expect(page.get_by_role("img", name="file")).to_have_js_property("naturalWidth", 1)
    assert not re.search(
        r"\b(one|three|four|R\d|photo)\b", " ".join(page.locator("article").all_inner_texts())
    )
    answer(page, "three").get_by_text("Whose is it?").click()
    expect(answer(page, "three").get_by_text("three", exact=True)).to_be_visible()
    answer(page, "three").get_by_text("Whole notebook").click()
    enclosed = page.get_by_role("link", name="page.html").first.get_attribute("href")
    assert (
        "attachment" in page.request.get(unmarked.origin + enclosed).headers["content-disposition"]
    )
    handwritten = page.get_by_role("link", name="hw1.pdf").first.get_attribute("href")
    served = page.request.get(unmarked.origin + handwritten)
    assert (served.body(), served.headers["content-type"]) == (b"%PDF-", "application/pdf")
    unmarked.open(page, "/student/one")
    for words in (f"Printed {SCRIPT}", f"ValueError: {SCRIPT}", "swapped a and b"):
        expect(page.get_by_text(words).first).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_nothing_is_served_without_the_token_or_changed_from_another_site(unmarked):
    paths = ("/", "/?token=é", "/question/p5", "/student/one", "/file/a")
    assert {requests.get(unmarked.origin + path).status_code for path in paths} == {403}
    with requests.Session() as marker:
        assert "token" not in marker.get(unmarked.address).url
        assert marker.get(f"{unmarked.origin}/student/one").ok
        assert marker.post(f"{unmarked.origin}/mark/one/p5", {"score": "4"}).status_code == 403


def test_the_pages_read_on_a_phone(new_page, unmarked):
    page = unmarked.open(new_page(viewport={"width": 400, "height": 800}), "/")
    files = (unmarked.page("one"), unmarked.folder / "assignments/grades/hw1-report.html")
    served = (unmarked.origin + path for path in ("/", "/question/p7", "/student/two"))
    for address in (*served, *(file.as_uri() for file in files)):
        page.goto(address)
        assert page.evaluate("window.ran") is None
        assert page.evaluate("document.documentElement.scrollWidth") <= 400, address
        found = Axe().run(page).response["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
    expect(page.get_by_text("swapped a and b")).to_be_visible()


def test_a_class_is_marked_by_keyboard_alone(page, room):
    page.goto(room.address)
    expect(page.get_by_role("link", name="Problem 5")).to_be_focused()
    page.keyboard.press("Enter")
    expect(box(page, "four")).to_be_focused()
    page.keyboard.type("22\n")
    expect(answer(page, "four")).to_contain_text("Not saved: 22 is not a mark from 0 to 4")
    page.keyboard.type("1,5")
    page.keyboard.press("Tab")
    page.keyboard.type("Say why $e^2$ helps.")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_role("button", name="Say why")).to_be_visible()
    page.keyboard.type("3a\n2\n4\n")
    # Three's blank box now has a mark, which this button must leave alone.
    expect(page.get_by_role("button", name="Give 0")).to_be_focused()
    page.keyboard.type("\n\n")
    expect(page.get_by_role("link", name="Problem 7")).to_be_focused()
    page.keyboard.press("Enter")
    expect(box(page, "two")).to_be_focused()
    page.keyboard.type("2")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("50\n")
    expect(answer(page, "two")).to_contain_text("Not saved: extra credit of 50 is more than")
    box(page, "two", "Extra credit").fill("0.5")
    page.keyboard.type("\n\n\n\n")
    expect(page.get_by_role("heading", name="Nothing is left to mark")).to_be_visible()

    page.get_by_role("link", name="four").click()
    automatic = page.locator("form[data-part=p9]")
    automatic.get_by_label("Mark of 3").fill("1")
    automatic.get_by_label("Extra credit").fill("4")
    page.keyboard.press("Enter")
    automatic.get_by_role("button", name="Give it all the same").click()
    expect(automatic).to_contain_text("✓ Saved")

    assert "Everything is marked" in room.stop()
    assert room.totals() == {"four": "29.5", "one": "27", "three": "30", "two": "30.5"}
    assert "Your instructor changed this mark from 3 to 1." in room.feedback("four")
    assert "Say why <math" in room.feedback("one")
    assert "<b>0 / 2</b> Not answered" in room.feedback("three")


def test_no_mark_can_be_typed_before_the_page_can_save_it(page, room):
    room.open(page, "/question/p5")
    waiting = []
    page.route("**/mark_form.js*", lambda route: waiting.append(route))
    with page.expect_request("**/mark_form.js*"):
        page.reload(wait_until="commit")
    box(page, "four").press("3")
    expect(box(page, "four")).to_have_value("")
    waiting[0].continue_()
    box(page, "four").fill("2")
    page.keyboard.press("Enter")
    expect(answer(page, "four")).to_contain_text("✓ Saved")


def test_a_mark_typed_with_the_server_down_is_shown_as_not_saved_and_kept(page, room):
    page.on("dialog", lambda dialog: dialog.accept())
    room.open(page, "/question/p5")
    box(page, "four", "Comment").press_sequentially("Half a thou")
    page.reload()
    expect(box(page, "four", "Comment")).to_have_value("Half a thou")
    give(page, "four", "1")
    expect(answer(page, "four")).to_contain_text("✓ Saved")

    left_open = room.open(page.context.new_page(), "/question/p7")
    room.process.kill()
    room.process.communicate()
    give(page, "one", "3")
    expect(answer(page, "one")).to_contain_text("Not saved: lsq mark does not answer")
    expect(page.get_by_role("alert")).to_contain_text("1 mark is not saved")
    page.close()
    give(left_open, "two", "1.5")
    expect(answer(left_open, "two")).to_contain_text("Not saved")

    room.start()
    page = page.context.new_page()
    page.goto(room.address)
    expect(answer(left_open, "two")).to_contain_text("✓ Saved")
    page.get_by_role("alert").get_by_role("link", name="Problem 5").click()
    expect(page.locator("form[data-part=p5]")).to_contain_text("✓ Saved")
    expect(page.get_by_role("alert")).to_be_hidden()
    room.stop()
    assert (room.totals()["four"], room.totals()["one"]) == ("27", "27")
    assert "Half a thou" in room.feedback("four") and "1.5 / 2" in room.feedback("two")


def test_two_markers_work_at_once_and_no_mark_is_lost(new_page, room):
    first, second, dealt = new_page(), new_page(), []
    for place, page in enumerate((first, second), start=1):
        page.goto(room.address)
        page.get_by_label("Your name").fill(f"Marker {place}")
        page.get_by_label("Your students").select_option(f"{place}-2")
        page.get_by_role("button", name="Use these").click()
        page.get_by_role("link", name="Problem 5").click()
        expect(page.locator("article")).to_have_count(2)
        dealt.append([text.split()[0] for text in page.locator(".whose b").all_text_contents()])
    assert dealt == [["four", "three"], ["one", "two"]]
    for page, student, mark in [(first, "four", "1"), (second, "one", "2"), (first, "three", "3")]:
        give(page, student, mark)
    expect(first.get_by_text("✓ Saved")).to_have_count(2)

    # The first marker strays into the second's share, and gets there first.
    first.goto(f"{room.origin}/student/two")
    for part, mark in (("p5", "4"), ("p7", "2")):
        form = first.locator(f"form[data-part={part}]")
        form.get_by_label("Mark of").fill(mark)
        form.get_by_label("Mark of").press("Enter")
        expect(form).to_contain_text("✓ Saved")
    give(second, "two", "0")
    expect(answer(second, "two")).to_contain_text("Marker 1 changed this after you opened the page")
    second.get_by_role("button", name="Keep theirs").click()
    expect(box(second, "two")).to_have_value("4")

    give(second, "two", "3")
    expect(answer(second, "two")).to_contain_text("✓ Saved")
    form = first.locator("form[data-part=p5]")
    form.get_by_label("Mark of").fill("3.5")
    form.get_by_label("Mark of").press("Enter")
    expect(form).to_contain_text(re.compile(r"Marker 2 changed this.*Mark: 3", re.DOTALL))
    form.get_by_role("button", name="Save mine instead").click()
    expect(form).to_contain_text("✓ Saved")
    room.stop()
    assert room.totals() == {"four": "27", "one": "26", "three": "", "two": "31.5"}


def test_a_mark_never_lands_on_an_answer_that_the_marker_has_not_seen(page, room, tmp_path):
    page.on("dialog", lambda dialog: dialog.accept())
    room.open(page, "/question/p5")
    give(page, "four", "1")
    expect(answer(page, "four")).to_contain_text("✓ Saved")
    put(better := tmp_path / "better.ipynb", json.dumps(work("R4", p5="A better answer.")))
    room.lsq("settle", "hw1", "four", "--file", better)
    give(page, "four", "2")
    expect(answer(page, "four")).to_contain_text(re.compile("Not saved.*Reload"))
    page.reload()
    expect(answer(page, "four")).to_contain_text("A better answer.")
    page.get_by_role("button", name="Discard it").click()
    expect(answer(page, "four")).to_contain_text("answer changed since you marked it")
    page.keyboard.press("Enter")
    expect(answer(page, "four")).to_contain_text("✓ Saved")
    room.stop()
    assert "1 / 4" in room.feedback("four")
