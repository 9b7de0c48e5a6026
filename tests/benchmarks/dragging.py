"""Input to repaint in JupyterLab, beside `interact` with Matplotlib; and the lecture's memory.

Run with: python -m tests.benchmarks.dragging
"""

import copy
import re
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.slow_link import slow_link
from tests.browser.gestures import centre, press
from tests.browser.lab import Notebook, Server, launch_chromium, new_context

DATA = """
import numpy as np
def data(n):
    x = np.linspace(0, 10, n)
    return x, 1 + 2 * x + np.random.default_rng(0).normal(0, 2, n)
"""
# The same picture as the explorer's: points, line, residuals, and a residual plot beside them.
INTERACT = """
import matplotlib.pyplot as plt
from ipywidgets import interact
@interact(height=(0, 100))
def draw(height=0):
    x, y = data(30)
    y[0] = height / 10
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    left.vlines(x, y, fitted, "grey"), left.plot(x, y, "o", x, fitted)
    right.vlines(x, 0, y - fitted, "grey"), right.plot(x, y - fitted, "o")
    plt.show()
"""
# A message posted from an animation frame arrives once that frame has been painted.
STOPWATCH = """(element, [input, change]) => {
    window.laps = [];
    let began = null;
    element.addEventListener(input, (event) => (began = event.timeStamp), true);
    function changed() {
        if (began === null) return;
        const [from, channel] = [began, new MessageChannel()];
        began = null;
        channel.port1.onmessage = () => laps.push(performance.now() - from);
        requestAnimationFrame(() => channel.port2.postMessage(0));
    }
    if (change === "load") element.addEventListener("load", changed, true);
    else new MutationObserver(changed).observe(element, {subtree: true, childList: true});
}"""


def laps(element, events, steps, act):
    """Milliseconds from each input to its painted frame, after five to warm up."""
    page = element.page
    element.evaluate(STOPWATCH, events)
    for step in range(steps + 5):
        act(step)
        page.wait_for_function("count => laps.length > count", arg=step, polling=20)
    return page.evaluate("laps")[5:]


def drag_a_point(widget):
    press(widget, "Fit Line")
    mouse = widget.page.mouse
    x, y = centre(widget.locator(".lsq-point-handle"))
    mouse.move(x, y)
    mouse.down()
    times = laps(widget, ["pointermove", "redraw"], 100, lambda i: mouse.move(x, y - 1 - i))
    mouse.up()
    return times


def step_the_slider(page):
    output = page.locator(".widget-interact")
    output.locator("img").wait_for()
    output.scroll_into_view_if_needed()
    output.locator(".noUi-handle").focus()
    return laps(output, ["keydown", "load"], 20, lambda _: page.keyboard.press("ArrowRight"))


def latencies(browser, server):
    cells = [DATA, "FitExplorer(*data(30))", "FitExplorer(*data(1000))", INTERACT]
    context = new_context(browser, [])
    notebook = Notebook(context.new_page(), server, server.write(*cells))
    few, many = notebook.run_all(2)
    slider = step_the_slider(notebook.page)
    times = {"interact": slider, "30": drag_a_point(few), "1,000": drag_a_point(many)}
    context.close()
    server.forget()
    return times


def peak_megabytes(browser, server):
    page = new_context(browser, []).new_page()
    widgets = Notebook(page, server, "notebooks/01_least_squares_line.ipynb").run_all(10)
    press(widgets[2], "Fit Line")
    children = psutil.Process(server.process.pid).children()
    (kernel,) = (each for each in children if "ipykernel_launcher" in each.cmdline())
    status = Path(f"/proc/{kernel.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, server = launch_chromium(playwright), Server(Path(folder, "student"))
        try:
            distant = copy.copy(server)
            distant.url = f"http://127.0.0.1:{slow_link(server.port, 0.1)}"
            near, far = latencies(browser, server), latencies(browser, distant)
            memory = peak_megabytes(browser, server)
        finally:
            server.stop()
    for name in near:
        figures = (
            f"{median(t):.0f} ms (95%: {quantiles(t, n=20)[-1]:.0f})"
            for t in (near[name], far[name])
        )
        print(f"{name:>9}:", " on loopback, ".join(figures), "with a 100 ms round trip")
    ours = median(near["30"])
    # Repaints come a frame apart, so a quarter's grace is noise and not a round trip.
    targets = [
        ("times faster than interact", median(near["interact"]) / ours, 8, sys.maxsize),
        ("times as long with the round trip", median(far["30"]) / ours, 0, 1.25),
        ("times as long with 1,000 points", median(near["1,000"]) / ours, 0, 2),
        ("MB at the kernel's peak", memory, 0, 300),
    ]
    for name, figure, least, most in targets:
        print(f"{figure:.2f} {name}{'' if least <= figure <= most else ': MISSED'}")
    return any(not least <= figure <= most for _, figure, least, most in targets)


if __name__ == "__main__":
    sys.exit(main())
