"""A tiny course's site in Chromium: what it keeps, and what it says when something is lacking."""

import base64
import hashlib
import json
import os
import shutil
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from lsq_widgets.course.distribution.site.builder.runtime import CDN
from tests.browser.gestures import box, readout, settled
from tests.browser.tabs import Firefox, FirefoxTab, find_firefox
from tests.course.scratch import edit_notebook, put, write_course, write_notebook
from tests.course.site.visiting import (
    HOST,
    PATIENCE_MS,
    assert_no_errors,
    bar,
    browsing,
    build,
    cell,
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

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
LESSON = "notebooks/01_line.ipynb"
CELLS = {
    "table": "from lsq_widgets import DataTable\ntable = DataTable([1, 2, 3], [3, 5, 7])\ntable",
    "reader": "print('y is', table.y.tolist())",
    "data": 'print(open("data/ramp.csv").read())',
    "stale": "p = 0.5\ndef tail():\n    import scipy.special\n\ndef draw():\n    import matplotlib",
    "lacks": "p = tail()\nprint('still run')",
    "follows": "print('p is', p)",
    "figure": "draw()",
    "imports": "import matplotlib.pyplot as plt\nplt.NAME",
    "late": "from lsq_widgets import fit_line\nprint(fit_line([1, 2, 3], [2, 4, 5]).estimates[1])",
    "mine": "scratch = 1",
    "both": "slope = 2",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("course"))
    cells = [new_code_cell(source, id=name) for name, source in CELLS.items()]
    for each in cells:
        if each.id in ("table", "figure"):
            each.outputs = [new_output("display_data", {"image/png": DOT})]
    heading = new_markdown_cell("# The line\n![a dot](dot.png)", id="title")
    write_notebook(course / LESSON, heading, *cells)
    put(course / "notebooks/dot.png", base64.b64decode(DOT))
    return course


@pytest.fixture(scope="module")
def runtime(pyodide, tmp_path_factory):
    """It has no SciPy. Its made-up Matplotlib needs a second package, as the real one does."""
    folder = shutil.copytree(pyodide, tmp_path_factory.mktemp("runtime"), dirs_exist_ok=True)
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    lock["packages"].pop("scipy", None)
    for name, depends in {"matplotlib": ["cycler"], "cycler": []}.items():
        wheel = folder / f"{name}-1-py3-none-any.whl"
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr(f"{name}/__init__.py", "\n".join(f"import {each}" for each in depends))
            archive.writestr(f"{name}/pyplot.py", "NAME = 'made up'")
            archive.writestr(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        lock["packages"][name] = lock["packages"]["six"] | {
            "name": name,
            "imports": [name],
            "depends": depends,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        }
    put(folder / "pyodide-lock.json", json.dumps(lock))
    return folder


@pytest.fixture(scope="module")
def www(course, runtime, playwright, tmp_path_factory):
    www = tmp_path_factory.mktemp("www")
    build(course, www / "physics", "--pyodide", runtime)
    shutil.copytree(www / "physics", www / "chemistry")
    return www


@pytest.fixture(scope="module")
def host(www):
    with serving(www) as host:
        yield host


def run_instead(page, source):
    """Runs `source` in the student's scratch cell."""
    scratch = page.locator(".jp-CodeCell").nth(list(CELLS).index("mine"))
    write(scratch, source)
    press_run(scratch)
    return output(scratch)


def lacking_packages_stop_nothing(page, fetched):
    lacks = "This cell needs SciPy (14 MB), which this site does not have."
    expect(output(cell(page, "p = tail()"))).to_have_text(f"still run\n{lacks}")
    expect(output(cell(page, "'p is'"))).to_have_text(lacks)
    expect(output(cell(page, "estimates"))).to_contain_text("1.50+/-0.29")
    figure = page.locator(".jp-CodeCell").nth(list(CELLS).index("figure"))
    offer = "needs Matplotlib (10 MB). Press Run to download it."
    expect(figure).to_contain_text(f"{offer} The picture is a stored one.")
    expect(figure.locator(".jp-OutputArea img")).to_have_count(1)
    expect(cell(page, "plt.NAME")).to_contain_text(offer)
    assert not [url for url in fetched if "/matplotlib-" in url]
    assert_no_errors(page)


def a_failed_download_can_be_tried_again(page):
    figure = page.locator(".jp-CodeCell").nth(list(CELLS).index("figure"))
    page.context.route("**/cycler-*.whl", lambda route: route.fulfill(body="cut short"))
    press_run(figure)
    wait_until(page, "failed")
    screenshot(page, "package-failed")
    page.context.unroute("**/cycler-*.whl")
    bar(page).get_by_role("button", name="Try again").click()
    expect(output(cell(page, "plt.NAME"))).to_contain_text("'made up'", timeout=PATIENCE_MS)
    wait_until(page, "ready")
    expect(output(figure)).to_be_empty()
    expect(output(cell(page, "'y is'"))).to_contain_text("10.0")
    assert_no_errors(page)


def saving_goes_on_after_a_failed_upload(page, notebook):
    """The browser's store fills up between the copy of the old notebook and the new one."""
    page.evaluate("""() => {
        const put = IDBObjectStore.prototype.put;
        window.makeRoom = () => (IDBObjectStore.prototype.put = put);
        IDBObjectStore.prototype.put = function (value, key) {
            if (key.endsWith("01_line.ipynb")) throw new DOMException("Full", "QuotaExceededError");
            return put.call(this, value, key);
        };
    }""")
    bar(page).locator("input[type=file]").set_input_files(notebook)
    expect(bar(page)).to_contain_text("could not save your latest work", timeout=PATIENCE_MS)
    page.evaluate("void makeRoom()")
    # Jupyter reports each failed save too.
    page.add_locator_handler(page.locator(".jp-Dialog"), lambda: page.keyboard.press("Escape"))
    bar(page).get_by_role("button", name="OK").last.click()


def test_work_outlives_the_browser_and_a_new_edition(
    playwright, course, runtime, www, host, tmp_path
):
    site, profile = f"{host}/physics/", tmp_path / "profile"
    with browsing(playwright, profile) as page:
        fetched = []
        page.context.on("request", lambda request: fetched.append(request.url))
        run(page, site, LESSON)
        assert page.get_by_alt_text("a dot").evaluate("picture => picture.naturalWidth") == 1
        lacking_packages_stop_nothing(page, fetched)
        table = settled(page.locator(".lsq"))
        box(table, "y in row 3").fill("10")
        expect(readout(table, "fit")).to_contain_text("3.5x")
        a_failed_download_can_be_tried_again(page)

        bar(page).locator("input[type=file]").set_input_files(put(tmp_path / "my.csv", "é,1"))
        expect(bar(page)).to_contain_text('Python can read it as "my.csv"')
        copy = "from pathlib import Path\nPath('made.txt').write_text(open('my.csv').read() * 2)"
        expect(run_instead(page, copy)).to_contain_text("6")

        # Nothing but a restart ends this, and the restart must not run it again.
        write(cell(page, "slope = 2"), "while True: pass")
        cell(page, "while True").get_by_role("button", name="Run").click()
        bar(page).get_by_role("button", name="Stop").click()
        expect(bar(page)).to_contain_text("You can read on.", timeout=PATIENCE_MS)
        expect(output(cell(page, "'y is'"))).to_contain_text("10.0", timeout=PATIENCE_MS)
        wait_until(page, "ready")
        write(cell(page, "while True"), "slope = 3  # mine")
        expect(run_instead(page, "print(open('made.txt').read())")).to_have_text("é,1é,1")
        saved(page)

    def revise(notebook):
        notebook.cells[0].source = "# The line\nNow with a better opening. ![a dot](dot.png)"
        notebook.cells[-1].source = "slope = 4  # revised"

    edit_notebook(course / LESSON, revise)
    put(course / "notebooks/data/ramp.csv", "height,distance\n200,337\n")
    build(course, www / "physics", "--pyodide", runtime)
    with browsing(playwright, profile) as page:
        open_notebook(page, site, LESSON)
        expect(cell(page, "DataTable").locator(".jp-OutputArea img")).to_have_count(
            1, timeout=PATIENCE_MS
        )
        wait_until(page, "ready")
        expect(bar(page)).to_contain_text("Your instructor has updated this.")
        screenshot(page, "updated")
        for text in ["a better opening", "slope = 4  # revised", "slope = 3  # mine", "200,337"]:
            expect(page.locator(".jp-Notebook")).to_contain_text(text)
        expect(output(cell(page, "'y is'"))).to_have_text("y is [3.0, 5.0, 10.0]")
        expect(output(cell(page, "made.txt"))).to_have_text("é,1é,1")

        other = page.context.new_page()
        run(other, f"{host}/chemistry/", LESSON)
        expect(readout(settled(other.locator(".lsq")), "fit")).to_contain_text("ŷ = 1 + 2x")
        expect(other.locator(".jp-Notebook")).not_to_contain_text("# mine")
        assert bar(page).get_attribute("data-state") == "ready"

        # A second tab takes the notebook over, and a download takes its place again.
        with page.expect_download() as download:
            bar(page).get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / "01_line (1).ipynb")
        write(cell(page, "# mine"), "slope = 5  # latest")
        open_notebook(other, site, LESSON)
        expect(bar(page)).to_contain_text("now open in another tab", timeout=PATIENCE_MS)
        expect(other.locator(".jp-Notebook")).to_contain_text("# latest", timeout=PATIENCE_MS)
        wait_until(other, "ready")
        saving_goes_on_after_a_failed_upload(other, tmp_path / "01_line (1).ipynb")
        write(cell(other, "# mine"), "slope = 6  # typed after the upload")
        saved(other)
        open_notebook(page, site, LESSON)
        expect(page.locator(".jp-Notebook")).to_contain_text("the upload", timeout=PATIENCE_MS)

        other.goto(f"{site}app/tree/index.html")
        other.get_by_text("notebooks", exact=True).click()
        expect(other.locator(".jp-DirListing-item", has_text="01_line before")).to_have_count(2)
        screenshot(other, "files")
        other.goto(site)
        other.on("dialog", lambda dialog: dialog.accept())
        write(cell(page, "the upload"), "slope = 7  # not yet saved")
        other.get_by_role("button", name="Erase my work").click()
        expect(other.get_by_role("status")).to_have_text(
            "Your work is erased from this browser.", timeout=PATIENCE_MS
        )
        expect(page).to_have_url(site, timeout=PATIENCE_MS)
        page.close()
        left = other.evaluate(
            "async () => [await indexedDB.databases(), Object.keys(localStorage)]"
        )
        assert "lsq-site /chemistry/" in str(left)
        assert "lsq-site /physics/" not in str(left) and "lsq_widgets:/physics/" not in str(left)


def test_a_tab_leaves_as_soon_as_its_database_is_erased(playwright, host, tmp_path):
    """Word through localStorage can come later, when the tab has stored the work again."""
    site = f"{host}/chemistry/"
    with browsing(playwright, tmp_path) as page:
        open_notebook(page, site, LESSON)
        saved(page)
        front = page.context.new_page()
        front.goto(site)
        write(cell(page, "scratch = 1"), "scratch = 2")
        front.evaluate("void indexedDB.deleteDatabase('lsq-site /chemistry/')")
        expect(page).to_have_url(site, timeout=PATIENCE_MS)
        assert "lsq-site /chemistry/" not in str(front.evaluate("indexedDB.databases()"))


def test_a_browser_that_keeps_nothing_and_a_python_that_never_comes(
    playwright, course, www, host, tmp_path
):
    build(course, www / "online")
    no_site_data = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    put(tmp_path / "profile/Default/Preferences", json.dumps(no_site_data))
    with browsing(playwright, tmp_path / "profile", outside=[f"{CDN}pyodide.mjs"] * 2) as page:
        page.goto(f"{host}/online/")
        expect(page.get_by_role("alert")).to_contain_text("will not keep your work")
        page.route("**/course.json", lambda route: route.abort())
        with page.expect_event("requestfailed"):
            open_notebook(page, f"{host}/online/", LESSON)
        page.unroute("**/course.json")
        screenshot(page, "splash")
        page.get_by_role("link", name="try again").click()
        wait_until(page, "failed")
        screenshot(page, "failed")
        expect(bar(page)).to_contain_text("will not keep your work")
        expect(bar(page)).to_contain_text("Check your connection.")
        expect(page.get_by_role("heading", name="The line")).to_be_visible()
        expect(page.locator(".jp-OutputArea img")).to_have_count(2)

        # This time the download neither comes nor fails. Trying again must not reload the page.
        write(cell(page, "scratch = 1"), "scratch = 2")
        page.clock.install()
        page.context.route(f"{CDN}*", lambda route: None)
        with page.context.expect_event("request", lambda request: request.url.startswith(CDN)):
            bar(page).get_by_role("button", name="Try again").click()
        wait_until(page, "fetching")
        page.clock.fast_forward(31_000)
        wait_until(page, "failed")
        expect(cell(page, "scratch = 2")).to_be_attached()


def test_firefox_with_cookies_blocked_runs_a_notebook_and_says_that_nothing_is_kept(host, tmp_path):
    if not find_firefox():
        (pytest.fail if os.environ.get("LSQ_REQUIRE_BROWSER") else pytest.skip)("No Firefox")
    firefox = Firefox(tmp_path)
    try:
        firefox.driver.set_pref("network.cookie.cookieBehavior", 2)
        tab = FirefoxTab(firefox)
        open_notebook(tab, f"{host.replace(HOST, '127.0.0.1')}/chemistry/", LESSON)
        tab.expect("#lsq-site", "will not keep your work")
        tab.expect("#lsq-site[data-state=running], #lsq-site[data-state=ready]")
        tab.expect(".lsq[data-fresh=true]", "ŷ = 1 + 2x")
    finally:
        firefox.stop()
