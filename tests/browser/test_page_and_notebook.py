"""On the site, a student's work goes from a lesson's page to its notebook, and back."""

import os

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.browser.tabs import ChromiumTab, FirefoxTab
from tests.course.scratch import put, write_notebook
from tests.course.site.visiting import HOST, build, serving

pytestmark = pytest.mark.slow
QUIZ = """title = "Own quiz"
[[question]]
id = "squares"
text = "What do we make small?"
option = [
  { text = "The squares", right = true, reason = "That is the name." },
  { text = "The slope", reason = "It can be any size." },
]
"""
CELLS = {
    "set-up": "from lsq_widgets import *\nx, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]",
    "line": "line = FitExplorer(x, y, show=['guess', 'fit', 'edit'])\nline",
    "answer": "print('slope', line.fit.b)",
    "quiz": "Quiz('quizzes/own.toml')",
    "bench": "ResistorBench(pile=False)",
}
IN_VIEW = """find(...args).some((each) => {
    const {top, bottom} = each.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An instructor's own lesson, which was never run, on a site that is not at its host's root."""
    if not os.environ.get("LSQ_PYODIDE"):
        pytest.skip("LSQ_PYODIDE does not name a folder that holds Pyodide")
    folder = tmp_path_factory.mktemp("site")
    cells = [new_code_cell(source, id=name) for name, source in CELLS.items()]
    cells[2].metadata.jupyter = {"outputs_hidden": True}
    words = new_markdown_cell("# Own\n\n" + "Words.\n\n" * 60, id="words")
    write_notebook(folder / "course/notebooks/own.ipynb", words, *cells)
    put(folder / "course/notebooks/quizzes/own.toml", QUIZ)
    (folder / "course/assignments/source").mkdir(parents=True)
    said = build(folder / "course", folder / "www/maths", "--pyodide", os.environ["LSQ_PYODIDE"])
    assert "it fails" not in said, said
    with serving(folder / "www") as host:
        yield f"{host.replace(HOST, '127.0.0.1')}/maths/"


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    if request.param == "chromium":
        return ChromiumTab(request.getfixturevalue("page").context)
    return FirefoxTab(request.getfixturevalue("firefox"))


def follow(tab, css, text):
    """Unlike a click, this waits until the next page has loaded."""
    tab.goto(tab.wait("find(...args)[0]?.href", css, text))


def test_work_goes_to_the_notebook_at_the_same_place_and_comes_back(site, tab):
    tab.goto(site)
    follow(tab, "main a", "Own")
    tab.click("#quiz label", "The squares")
    tab.click("#quiz button", "Check")
    tab.click("#line button", "Fit Line")
    tab.click("#line button", "Remove point")
    tab.expect("#line [data-curve=fit]", "ŷ = 3.8 + 0.2x")
    tab.expect("#bench .lsq", "Values of R so far: 2.082")
    assert tab.js("find('#bench a')[0].search").endswith("&cell=bench")
    assert tab.js("find('#bench a')[0].textContent").endswith("MB)")

    tab.js("find('#line')[0].scrollIntoView()")
    tab.wait("find('nav a')[1].search.endsWith('&cell=line')")
    follow(tab, "nav a", "Open as a notebook")
    # In steps, since Python is slow to start on a busy computer.
    tab.expect(".jp-Cell")
    tab.expect(".lsq")
    tab.expect("#lsq-site[data-state=ready]")
    tab.wait(IN_VIEW, ".lsq[data-fresh=true] [data-curve=fit]", "ŷ = 3.8 + 0.2x")
    assert not tab.js(IN_VIEW, "h1", "Own")
    assert tab.js("find('.jp-OutputPlaceholder').map((each) => each.innerText.trim())") == [""]
    tab.expect(".lsq-quiz", "1 of 1 right first time")
    assert not tab.js("find('.lsq-warning').some((each) => each.textContent)")

    tab.click(".lsq-explorer button", "Remove point")
    tab.expect(".lsq[data-fresh=true] [data-curve=fit]", "ŷ = 4.667")
    tab.click(".lsq-bench button", "A friend repeats")
    tab.expect(".lsq-bench", "Friend 1")
    tab.goto(f"{site}offline/own.html")
    tab.expect("#line [data-curve=fit]", "ŷ = 4.667")
    # The stored result was for one experiment, and the student now has two.
    tab.expect("#bench .lsq", "Your entries are kept, but")
    assert not tab.js("find('#bench .lsq', '2.082').length")

    follow(tab, "nav a", "All lessons")
    tab.wait("find('#erase')[0]?.onclick && (window.confirm = () => true) && true")
    tab.click("#erase")
    tab.expect("#erased", "is erased")
    tab.goto(f"{site}offline/own.html")
    tab.expect("#line button", "Fit Line")
