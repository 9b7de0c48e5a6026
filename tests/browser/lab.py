"""A real `lsq start` server, and a notebook open on it in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import nbformat
import requests
from playwright.sync_api import expect

import lsq_widgets

ROOT = Path(__file__).parents[2]
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 60_000
ANOTHER_MACHINE = re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])")

expect.set_options(timeout=PATIENCE_MS / 2)


def find_chromium():
    return os.environ.get("LSQ_CHROMIUM") or next(
        filter(None, map(shutil.which, BROWSER_NAMES)), None
    )


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def new_context(browser, outside, **options):
    """A fresh profile that adds to `outside` every request meant for another machine."""

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}, **options})
    context.set_default_timeout(PATIENCE_MS)
    context.route(ANOTHER_MACHINE, refuse)
    return context


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, port=None, **environment):
        self.folder, self.port, self.token = folder, port or free_port(), uuid.uuid4().hex
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder.with_suffix(".log")
        private = {
            name: str(folder.with_suffix(".home")) for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR")
        }
        lsq = Path(sys.executable).with_name("lsq")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [lsq, "start", folder, "--no-browser", "--port", str(self.port)],
                cwd=ROOT,
                env={**os.environ, **private, **environment, "JUPYTER_TOKEN": self.token},
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 90
        while not self._answers():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.2)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def api(self, method, path):
        reply = requests.request(method, f"{self.url}/api/{path}", params={"token": self.token})
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def end_kernels(self):
        for kernel in self.api("GET", "kernels"):
            self.api("DELETE", f"kernels/{kernel['id']}")

    def forget(self):
        """Leave nothing of one test's work for the next."""
        self.end_kernels()
        shutil.rmtree(self.folder / "notebooks/.lsq_saved", ignore_errors=True)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def write(self, *sources):
        """A new notebook of these code cells, after one that imports the names they use."""
        path = f"notebooks/{uuid.uuid4().hex[:8]}.ipynb"
        used = sorted(set(lsq_widgets.__all__) & set(re.findall(r"\w+", " ".join(sources))))
        set_up = f"from lsq_widgets import {', '.join(used or ['Pairs'])}"
        cells = [nbformat.v4.new_code_cell(source) for source in (set_up, *sources)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}),
            self.folder / path,
        )
        return path


class Notebook:
    """One open notebook, worked through its menus as a student would."""

    def __init__(self, page, server, path, app="lab"):
        self.page, self.server, self.path = page, server, path
        where = f"lab/workspaces/{uuid.uuid4().hex}/tree" if app == "lab" else "notebooks"
        page.goto(f"{server.url}/{where}/{path}?token={server.token}")
        self.wait_until_idle()
        self.show_files(False)

    def _connected(self):
        sessions = [
            each for each in self.server.api("GET", "sessions") if each["path"] == self.path
        ]
        return any(each["kernel"]["connections"] for each in sessions)

    def wait_until_idle(self):
        expect(self.page.locator(".jp-Notebook .jp-Cell").first).to_be_attached()
        # The indicator also reads "idle" before there is a kernel to run a cell.
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self._connected():
            assert time.monotonic() < deadline, "the notebook got no kernel"
            self.page.wait_for_timeout(100)
        self.page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(
            state="attached"
        )
        expect(self.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(
            0, timeout=PATIENCE_MS
        )

    def menu(self, title, *items):
        self.page.locator(".lm-MenuBar-item", has_text=title).click()
        for item in items:
            self.page.locator(".lm-Menu").last.get_by_text(item, exact=True).click()

    def run_all(self, widgets):
        for old in self.page.locator(".lsq").all():
            old.evaluate("element => element.dataset.old = true")
        self.menu("Run", "Run All Cells")
        expect(self.page.locator(".lsq:not([data-old])")).to_have_count(
            widgets, timeout=PATIENCE_MS
        )
        self.wait_until_idle()
        return self.page.locator(".lsq").all()

    def cell(self, text):
        return self.page.locator(".jp-CodeCell").filter(
            has=self.page.locator(".cm-content", has_text=text)
        )

    def run(self, text):
        """Run the cell whose code holds `text`, and return its output area."""
        cell = self.cell(text).last
        prompt = cell.locator(".jp-InputPrompt")
        prompt.scroll_into_view_if_needed()
        before = prompt.inner_text()
        prompt.click()
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        self.wait_until_idle()
        return cell.locator(".jp-OutputArea")

    def save(self):
        with self.page.expect_response(
            lambda r: r.request.method == "PUT" and "/contents/" in r.url
        ):
            self.menu("File", "Save Notebook")

    def restart_kernel(self):
        self.menu("Kernel", "Restart Kernel…")
        with self.page.expect_response(lambda response: "/restart" in response.url):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.wait_until_idle()

    def dismiss_dialogs(self):
        """From now on, close JupyterLab's complaints about the server as they appear."""
        dialog = self.page.locator(".jp-Dialog")
        self.page.add_locator_handler(dialog, lambda: self.page.keyboard.press("Escape"))

    def show_files(self, shown):
        if self.page.locator("#filebrowser").is_visible() != shown:
            self.page.get_by_role("tab", name="File Browser").click()

    def upload(self, file):
        self.show_files(True)
        with self.page.expect_response(lambda response: file["name"] in response.url):
            with self.page.expect_file_chooser() as chooser:
                self.page.get_by_title("Upload Files").click()
            chooser.value.set_files(file)

    def reload(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.page.reload()
        self.wait_until_idle()
