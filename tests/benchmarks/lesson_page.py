"""From the site's address to a working Fit Line in Lecture 24, on a slow phone link.

Run with: LSQ_PYODIDE=FOLDER python -m tests.benchmarks.lesson_page
"""

import asyncio
import os
import re
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import sync_playwright

from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.distribution.site.server import SiteHandler
from tests.browser.lab import free_port
from tests.course.site.visiting import HOST, PHONE, browsing, build, open_notebook, serving

BYTES_A_SECOND, ROUND_TRIP = 1_600_000 / 8, 0.15
LECTURE = "notebooks/01_least_squares_line.ipynb"


class PhoneLink:
    """A relay whose connections share one slow line. Chromium's own throttle can miss a worker."""

    def __init__(self, far_port):
        self.far_port, self.port = far_port, free_port()
        self.received, self._free_at = 0, 0
        listening = threading.Event()
        threading.Thread(target=asyncio.run, args=[self._serve(listening)], daemon=True).start()
        listening.wait()

    async def _serve(self, listening):
        server = await asyncio.start_server(self._relay, "127.0.0.1", self.port)
        listening.set()
        await server.serve_forever()

    async def _relay(self, reader, writer):
        await asyncio.sleep(ROUND_TRIP)  # TCP's handshake
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.far_port)
        await asyncio.gather(
            self._carry(reader, far_writer), self._carry(far_reader, writer, is_download=True)
        )

    async def _carry(self, reader, writer, is_download=False):
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(8192):
                if is_download:
                    self._free_at = max(self._free_at, loop.time()) + len(data) / BYTES_A_SECOND
                    await asyncio.sleep(self._free_at - loop.time())
                    self.received += len(data)
                loop.call_later(ROUND_TRIP / 2, writer.write, data)
        loop.call_later(ROUND_TRIP, writer.close)


def press_fit_line(page):
    """Lecture 24's first Fit Line, until it shows the line."""
    page.get_by_role("button", name="Fit Line").first.click()
    page.locator("[data-curve=fit]", has_text="ŷ = 3.857 + 1.643x").first.wait_for()


def by_the_page(page, site):
    page.goto(site)
    page.get_by_role("link", name=re.compile("^Lecture 24")).first.click()
    press_fit_line(page)


def by_the_notebook(page, site):
    page.goto(site)
    open_notebook(page, site, LECTURE, cell="n1-fit-line")
    press_fit_line(page)


def first_widget_of(name):
    def visit(page, site):
        page.goto(f"{site}offline/{name}")
        page.locator(".lsq").first.wait_for()

    return visit


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        www = Path(scratch, "www")
        build(edition_root(), www, "--pyodide", Path(os.environ["LSQ_PYODIDE"]).resolve())
        with serving(www, SiteHandler) as host:

            def measure(visit):
                """Seconds and megabytes, in a fresh profile."""
                link = PhoneLink(int(host.rpartition(":")[2]))
                with browsing(playwright, tempfile.mkdtemp(dir=scratch), PHONE) as page:
                    began = time.perf_counter()
                    visit(page, f"http://{HOST}:{link.port}/")
                    return time.perf_counter() - began, link.received / 1e6

            page = measure(by_the_page)
            print("The page: {:.1f} s, {:.2f} MB.".format(*page), flush=True)
            notebook = measure(by_the_notebook)
            print("The notebook: {:.1f} s, {:.1f} MB.".format(*notebook), flush=True)
            lessons = [path.name for path in sorted(www.glob("offline/0*.html"))]
            largest = max(measure(first_widget_of(name))[1] for name in lessons)
    targets = [
        ("MB to a working Fit Line", page[1], 0, 0.6),
        ("times as fast as the notebook", notebook[0] / page[0], 20, sys.maxsize),
        ("MB before the largest lesson's first widget", largest, 0, 1),
    ]
    for name, figure, least, most in targets:
        print(f"{figure:.2f} {name}{'' if least <= figure <= most else ': MISSED'}")
    return any(not least <= figure <= most for _, figure, least, most in targets)


if __name__ == "__main__":
    sys.exit(main())
