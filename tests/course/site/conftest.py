import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import find_chromium


@pytest.fixture(scope="session")
def pyodide():
    if not os.environ.get("LSQ_PYODIDE"):
        pytest.skip("LSQ_PYODIDE does not name a folder that holds Pyodide")
    return Path(os.environ["LSQ_PYODIDE"]).resolve()


# Not for the whole session: while Playwright runs, its event loop keeps nbval's from starting.
@pytest.fixture(scope="module")
def playwright():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("LSQ_REQUIRE_BROWSER") else pytest.skip
        stop("Chromium is not on PATH: install it, or name it in LSQ_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright
