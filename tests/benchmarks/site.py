"""The site beside a bare JupyterLite, and its dragging beside `interact` on a local server.

Run with: LSQ_PYODIDE=FOLDER python -m tests.benchmarks.site [VISITS]
"""

import gzip
import io
import json
import os
import shutil
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median

from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import sync_playwright

from lsq_widgets.course.distribution.site.builder.jupyterlite import files_in
from tests.benchmarks.dragging import DATA, INTERACT, step_the_slider
from tests.browser.gestures import centre, settled
from tests.browser.lab import Notebook, Server, launch_chromium, new_context
from tests.course.scratch import lsq, put, run, write_notebook
from tests.course.site import visiting
from tests.course.site.visiting import Plain, browsing, serving

PARABOLA = """from lsq_widgets import FitExplorer
FitExplorer(*data(30), family="polynomial", degree=2, show=["edit"])"""
# From the pointer's move to the painted frame in which the fit's equation has changed.
STOPWATCH = """(widget) => {
    window.laps = [];
    const equation = () => widget.querySelector("[data-curve=fit]")?.textContent;
    let [began, before] = [null, null];
    const start = (event) => ([began, before] = [event.timeStamp, equation()]);
    widget.addEventListener("pointermove", start, true);
    new MutationObserver(() => {
        if (began === null || !equation() || equation() === before) return;
        const [from, channel] = [began, new MessageChannel()];
        began = null;
        channel.port1.onmessage = () => laps.push(performance.now() - from);
        requestAnimationFrame(() => channel.port2.postMessage(0));
    }).observe(widget, {subtree: true, childList: true, characterData: true});
}"""


@cache
def gzipped(path):
    return gzip.compress(Path(path).read_bytes(), 6)


class Counting(Plain):
    """Sends every file gzipped, and adds up the bodies that it sends."""

    sent = []

    def send_head(self):
        path = Path(self.translate_path(self.path))
        if not path.is_file() or "If-Modified-Since" in self.headers:
            return super().send_head()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(gzipped(path))))
        self.send_header("Last-Modified", self.date_time_string(path.stat().st_mtime))
        self.end_headers()
        return io.BytesIO(gzipped(path))

    def copyfile(self, source, output):
        self.sent.append(output.write(source.read()))


def build_ours(folder, pyodide):
    lsq("init", folder / "course")
    cells = new_markdown_cell("# Parabola"), new_code_cell(DATA), new_code_cell(PARABOLA)
    write_notebook(folder / "course/notebooks/99_parabola.ipynb", *cells)
    visiting.build(folder / "course", folder / "www/course", "--pyodide", pyodide)


def build_bare(folder, pyodide):
    """JupyterLite's own notebook page, with one cell, and no extension but the kernel."""
    lite, ours = folder / "lite", folder / "www/course"
    shutil.copytree(pyodide, lite / "static/pyodide")
    write_notebook(
        lite / "files/bare.ipynb", new_code_cell("import numpy; print('Import', 'done')")
    )
    # The kernel needs comm, and would go to PyPI for it.
    shutil.copytree(Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite"), lite / "kernel")
    comm = next(ours.glob("assets-*/comm-*.whl"))
    put(lite / "pypi" / comm.name, comm.read_bytes())
    no_question = {"@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}}
    put(lite / "overrides.json", json.dumps(no_question))
    put(lite / "jupyter-lite.json", '{"jupyter-config-data": {"exposeAppInBrowser": true}}')
    run(
        *(sys.executable, "-m", "jupyterlite_core", "build", "--apps=notebooks", "--no-sourcemaps"),
        *(
            "--ignore-sys-prefix",
            "--LiteBuildConfig.federated_extensions=kernel/pyodide-kernel-extension",
        ),
        f"--output-dir={folder / 'www/bare'}",
        cwd=lite,
    )
    put(folder / "www/bare.html", '<a href="bare/notebooks/index.html?path=bare.ipynb">Bare</a>')


def seconds_to(page, link, finish):
    began = time.perf_counter()
    page.get_by_role("link", name=link).first.click()
    finish()
    return time.perf_counter() - began


def visit_bare(page, host):
    def import_numpy():
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext.session?.kernel"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_text("Import done").wait_for()

    page.goto(f"{host}/bare.html")
    return seconds_to(page, "Bare", import_numpy)


def visit_lecture(page, host):
    """Seconds to the first live widget, and megabytes sent until the whole lecture has run."""
    Counting.sent.clear()
    began = time.perf_counter()
    visiting.open_notebook(page, f"{host}/course/", "notebooks/01_least_squares_line.ipynb")
    page.locator(".lsq[data-fresh=true]").first.wait_for(state="attached")
    seconds = time.perf_counter() - began
    visiting.wait_until(page, "ready")
    visiting.saved(page)
    return seconds, sum(Counting.sent) / 1e6


def drag_under_a_parabola(page, host):
    visiting.run(page, f"{host}/course/", "notebooks/99_parabola.ipynb")
    widget = settled(page.locator(".lsq"))
    x, y = centre(widget.locator(".lsq-point-handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    widget.evaluate(STOPWATCH)
    for step in range(35):
        page.mouse.move(x, y - 5 * (step + 1))
        page.wait_for_function("count => laps.length > count", arg=step, polling=20)
    return page.evaluate("laps")[5:]


def interact_on_a_server(playwright, folder):
    browser, server = launch_chromium(playwright), Server(folder / "student")
    try:
        parabola = INTERACT.replace("polyfit(x, y, 1)", "polyfit(x, y, 2)")
        notebook = Notebook(
            new_context(browser, []).new_page(), server, server.write(DATA, parabola)
        )
        notebook.run_all(0)
        return step_the_slider(notebook.page)
    finally:
        server.stop()
        browser.close()


def main(visits=3):
    pyodide = Path(os.environ["LSQ_PYODIDE"]).resolve()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        build_ours(folder, pyodide)
        build_bare(folder, pyodide)
        for name in files_in(folder / "www"):
            gzipped(folder / "www" / name)
        bare, ours = [], []
        with serving(folder / "www", Counting) as host:
            for visit in range(visits):
                with browsing(playwright, folder / f"bare-{visit}") as page:
                    bare.append(visit_bare(page, host))
                with browsing(playwright, folder / f"ours-{visit}") as page:
                    ours.append(visit_lecture(page, host))
            with browsing(playwright, folder / "ours-0") as page:
                again = visit_lecture(page, host)
                dragging = median(drag_under_a_parabola(page, host))
        interact = median(interact_on_a_server(playwright, folder))

    start, first = (median(figures) for figures in zip(*ours, strict=True))
    print(f"Bare JupyterLite imports numpy after {median(bare):.1f} s.")
    print(f"The first widget is live after {start:.1f} s, or {again[0]:.1f} s on a second visit.")
    print(
        f"A parabola's new fit shows after {dragging:.0f} ms, and interact's after {interact:.0f}."
    )
    targets = [
        ("times as long as a bare JupyterLite", start / median(bare), 0, 1.5),
        ("MB on the first visit", first, 0, 20),
        ("MB on the second", again[1], 0, 1),
        ("times faster than interact", interact / dragging, 4, sys.maxsize),
    ]
    for name, figure, least, most in targets:
        print(f"{figure:.2f} {name}{'' if least <= figure <= most else ': MISSED'}")
    return any(not least <= figure <= most for _, figure, least, most in targets)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
