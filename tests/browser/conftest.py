import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import Notebook, Server, find_chromium, launch_chromium, new_context
from tests.browser.tabs import ChromiumTab, Firefox, FirefoxTab, find_firefox


def missing(reason):
    (pytest.fail if os.environ.get("LSQ_REQUIRE_BROWSER") else pytest.skip)(reason)


# Not for the whole session: while Playwright runs, its event loop keeps nbval's from starting.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        missing("Chromium is not on PATH: install it, or name it in LSQ_CHROMIUM")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def new_page(browser):
    """Opens pages in fresh profiles, and fails the test if one calls on another machine."""
    outside, contexts = [], []

    def open_page(**options):
        contexts.append(new_context(browser, outside, **options))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not find_firefox():
        missing("Firefox is not on PATH: install firefox-esr, or name it in LSQ_FIREFOX")
    firefox = Firefox(tmp_path_factory.mktemp("firefox"))
    yield firefox
    firefox.stop()


@pytest.fixture(params=["chromium", "firefox"])
def tabs(request, server):
    """Runs the test in each browser. `tabs(path)` opens that notebook in one more tab of it."""
    if request.param == "chromium":
        context = request.getfixturevalue("page").context
        yield lambda path: ChromiumTab(context).open_notebook(server, path)
    else:
        firefox = request.getfixturevalue("firefox")
        yield lambda path: FirefoxTab(firefox).open_notebook(server, path)
        firefox.close_tabs()
    server.forget()


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lab") / "student")
    yield server
    server.stop()


@pytest.fixture(scope="module")
def module_notebook(browser, server, request):
    """One run of the module's CELLS, for tests that each keep to a widget of their own."""
    outside, cells = [], request.module.CELLS
    page = new_context(browser, outside).new_page()
    notebook = Notebook(page, server, server.write(*cells.values(), *request.module.READERS))
    yield notebook, dict(zip(cells, notebook.run_all(len(cells)), strict=True))
    assert outside == []


@pytest.fixture
def notebook(module_notebook):
    return module_notebook[0]


@pytest.fixture
def widgets(module_notebook):
    return module_notebook[1]


@pytest.fixture
def open_cells(page, server):
    """Opens a new notebook of the given code cells."""
    yield lambda *sources: Notebook(page, server, server.write(*sources))
    server.end_kernels()
