"""Markers work from packs in Chromium, and `lsq mark --take` takes their files in."""

import base64
import json
import re
import shutil
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import find_chromium
from tests.browser.test_marking import SCRIPT, Room, answer, box, work
from tests.course.scratch import put
from tests.grading.classes import read_table

pytestmark = pytest.mark.slow

# A made-up class. Each answer says which mark it should get.
WORTH = {"kestrel": 1, "heron": 2, "ibis": 3, "plover": 4, "egret": 0.5, "myna": 2.5}
AUTOMATIC = 26


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    files = {
        f"{name}/{name}_hw1.ipynb": work(f"ZQ90{place}", p5=f"Worth {worth}. {SCRIPT}")
        for place, (name, worth) in enumerate(WORTH.items())
    }
    files["heron/heron_hw1.ipynb"].cells.insert(-2, new_markdown_cell("The proof is on paper."))
    Image.new("RGB", (4000, 1000), "white").save(photo := BytesIO(), "JPEG")
    files |= {
        "heron/heron.jpg": photo.getvalue(),
        "heron/heron.pdf": b"%PDF-",
        "heron/heron.doc": "?",
    }
    room = Room(tmp_path_factory.mktemp("packs"))
    room.grade(files)
    return room


@pytest.fixture
def room(graded, tmp_path):
    return Room(tmp_path, like=graded)


def packs(room, markers, *options):
    room.lsq("mark", "hw1", "--pack", "packs", "--markers", str(markers), *options)
    return sorted((room.folder / "packs").glob(f"*-of-{markers}.html"))


def mark(article, typed=None):
    worth = re.search(r"Worth ([\d.]+)\. ", article.inner_text())
    article.get_by_label("Mark of").fill(typed or (worth[1] if worth else "2"))
    article.get_by_label("Mark of").press("Enter")
    expect(article).to_contain_text("✓ Saved")


def worth(page, marks):
    return page.locator("article", has_text=f"Worth {marks}. ")


def download(page, path, marker="Marker A"):
    page.get_by_label("Your name").fill(marker)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download marks").first.click()
    started.value.save_as(path)
    return path


def stored_marks(room):
    return {path: path.read_bytes() for path in room.root.glob("records/hw1/marks/*")}


def test_three_markers_work_from_files_and_one_clash_is_settled(browser, new_page, room, tmp_path):
    first, *others = packs(room, 3)

    def launch():
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=find_chromium(), offline=True
        )

    with launch() as context:
        page = context.new_page()
        page.goto(first.as_uri())
        page.locator("article").first.get_by_label("Comment").fill("Say why $e^2$ helps. नमस्ते 🙂")
        mark(page.locator("article").first)
    with launch() as context:
        page = context.new_page()
        page.goto(first.as_uri())
        expect(page.get_by_text(re.compile(r"1 of \d marked"))).to_be_visible()
        expect(page.locator("article").nth(1).get_by_label("Mark of")).to_be_focused()
        page.keyboard.press("a")
        for article in page.locator("article").all()[1:]:
            mark(article)
        returned = [download(page, tmp_path / "0.json")]
    for place, pack in enumerate(others, 1):
        page = new_page(offline=True)
        page.goto(pack.as_uri())
        for article in page.locator("article").all():
            mark(article)
        returned.append(download(page, tmp_path / f"{place}.json", f"Marker {place}"))
        assert page.evaluate("window.ran") is None

    room.mark("ibis", p5=1)
    said = room.lsq("mark", "hw1", "--take", *returned)
    assert re.search(r"To settle: ibis, p5: .*gave 3.*, but Formgrader had given 1", said)
    assert said.count("To settle") == 1
    assert "ibis" in room.lsq("export", "hw1", fails=True)
    room.start()
    page = room.open(new_page(), "/question/p5")
    expect(answer(page, "ibis")).to_contain_text("but Formgrader had given 1")
    box(page, "ibis").fill("2")
    box(page, "ibis").press("Enter")
    expect(answer(page, "ibis")).to_contain_text("✓ Saved")
    room.stop()

    before = stored_marks(room)
    assert "To settle" not in room.lsq("mark", "hw1", "--take", *returned)
    assert stored_marks(room) == before
    room.lsq("export", "hw1")
    # Only Heron's proof waited for a mark, and it got 2.
    written = WORTH | {"ibis": 2, "heron": 2 + 2}
    totals = {
        row["student"]: float(row["total"])
        for row in read_table(room.root / "export/hw1/hw1-final.csv")
    }
    assert totals == {name: AUTOMATIC + marks for name, marks in written.items()}
    assert sum("नमस्ते 🙂" in room.feedback(name) for name in WORTH) == 2


def test_a_pack_names_nobody_and_carries_photographs(new_page, room):
    fifth, proof = packs(room, 2, "--by-question")
    for pack in (fifth, proof):
        text = re.sub(r"base64,[^\"]*", "", pack.read_text(encoding="utf-8"))
        assert not re.search("|".join([*WORTH, "ZQ90"]), text, re.IGNORECASE)
    page = new_page(viewport={"width": 400, "height": 800})
    page.goto(fifth.as_uri())
    expect(page.locator("article")).to_have_count(len(WORTH))
    expect(page.get_by_text("Credit any two of these")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
    page.goto(proof.as_uri())
    expect(page.locator("article")).to_contain_text("The proof is on paper.")
    expect(page.get_by_role("img", name="file")).to_have_js_property("naturalWidth", 2000)
    expect(page.get_by_text("only the instructor can open")).to_have_count(1)
    address = page.get_by_role("link", name="file").get_attribute("href")
    assert base64.b64decode(address.partition(",")[2]) == b"%PDF-"
    said = room.lsq("mark", "hw1", "--pack", "packs", "--markers", "3", "--by-question", fails=True)
    assert "more markers than questions" in said


def test_a_markers_latest_mark_counts_unless_the_answer_has_changed(page, room, tmp_path):
    page.goto(packs(room, 1)[0].as_uri())
    mark(worth(page, 4))
    files = []
    for place, typed in enumerate(("1", "1,5", "1")):
        mark(worth(page, 1), typed)
        files.append(download(page, tmp_path / f"{place}.json"))
    put(better := tmp_path / "better.ipynb", json.dumps(work("ZQ903", p5="A better answer.")))
    room.lsq("settle", "hw1", "plover", "--file", better)
    for file, total in [(0, "27"), (1, "27.5"), (0, "27.5"), (2, "27"), (1, "27")]:
        room.lsq("mark", "hw1", "--take", files[file])
        assert (room.totals()["kestrel"], room.totals()["plover"]) == (total, "")
    assert "Marker A marked this before the answer" in room.rows()["plover"]["note"]


def test_a_bad_file_is_refused_with_all_the_others(new_page, room, tmp_path):
    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    page.goto((pack := packs(room, 1)[0]).as_uri())
    expect(page.get_by_text("This browser is not keeping your marks")).to_be_visible()
    mark(worth(page, 1))
    good = download(page, tmp_path / "good.json")
    text = good.read_text(encoding="utf-8")
    for bad in (
        text[:-40],
        text.replace('"score": "1"', '"score": "4"'),
        "",
        "[]",
        pack.read_text(),
    ):
        put(tmp_path / "bad.json", bad)
        said = room.lsq("mark", "hw1", "--take", good, tmp_path / "bad.json", fails=True)
        assert "No marks were taken, because bad.json is damaged" in said
    assert stored_marks(room) == {}

    other = Room(tmp_path / "other")
    other.grade({"stork/hw1.ipynb": work("ZQ999", p5="Smooth.")})
    assert "hw1 of another class" in other.lsq("mark", "hw1", "--take", good, fails=True)
    shutil.copytree(other.root / "source/hw1", other.root / "source/hw9")
    other.grade({"stork/hw1.ipynb": work("ZQ999", p5="Smooth.")}, name="hw9")
    assert "is for hw1, not hw9" in other.lsq("mark", "hw9", "--take", good, fails=True)

    # As a mail program or an editor on Windows may save it.
    good.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "took 1 of 1 mark" in room.lsq("mark", "hw1", "--take", good)
    assert room.totals()["kestrel"] == "27"
