"""A plain file server, and a student's browser that can reach nothing else."""

import os
import re
import threading
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.lab import QUIET, find_chromium
from tests.course.scratch import lsq

# Not localhost, so the page is no secure context, as on a classroom's own network.
HOST = "classroom.test"
PATIENCE_MS = 180_000
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


class Plain(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, handler=Plain):
    """Gives the address at which `folder` is served."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def browsing(playwright, profile, device=LAPTOP, outside=()):
    """A page in a browser that keeps its data in `profile`. Only `outside` may be asked for."""
    # Routing by Playwright would turn the cache off, so every other name just fails to resolve.
    names = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
    context = playwright.chromium.launch_persistent_context(
        profile,
        executable_path=find_chromium(),
        args=[*QUIET, "--no-proxy-server", names],
        **device,
    )
    context.set_default_timeout(PATIENCE_MS)
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    try:
        yield context.pages[0]
    finally:
        context.close()
    assert [url for url in requests if re.match(rf"https?://(?!{HOST}:)", url)] == list(outside)


def bar(page):
    return page.locator("#lsq-site")


def wait_until(page, state):
    expect(bar(page)).to_have_attribute("data-state", state, timeout=PATIENCE_MS)


def open_from_front(page, site, title):
    page.goto(site)
    page.get_by_role("link", name=re.compile(f"^{title}")).click()


def open_notebook(page, site, path, **more):
    page.goto(f"{site}app/notebooks/index.html?{urlencode({'path': path, **more})}")


def run(page, site, path, **more):
    """Opens a notebook, and waits until it has run itself."""
    open_notebook(page, site, path, **more)
    wait_until(page, "ready")


def saved(page):
    expect(bar(page)).to_have_attribute("data-saved", "true", timeout=PATIENCE_MS)


def cell(page, text):
    """The first code cell whose source holds `text`."""
    editor = page.locator(".cm-content", has_text=text)
    return page.locator(".jp-CodeCell").filter(has=editor).first


def output(cell):
    return cell.locator(".jp-OutputArea")


def write(cell, source):
    cell.locator(".cm-content").focus()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(source)


def press_run(cell):
    prompt = cell.locator(".jp-InputPrompt")
    before = prompt.text_content()
    cell.get_by_role("button", name="Run", exact=False).last.click()
    expect(prompt).to_have_text(
        re.compile(rf"^(?!{re.escape(before)})\[\d+\]"), timeout=PATIENCE_MS
    )


def assert_no_errors(page):
    failures = "[data-mime-type$=stderr], [data-mime-type$=error], .jp-Dialog, .lsq-site-warning"
    texts = page.locator(failures).all_text_contents()
    assert not texts, texts


def screenshot(page, name):
    if folder := os.environ.get("LSQ_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"site-{name}.png"))


def build(course, folder, *options):
    with chdir(course):
        result = lsq("site", folder, *options)
    assert result.exit_code == 0, result.output
    return result.output
