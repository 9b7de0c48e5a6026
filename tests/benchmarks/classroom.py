"""A class answers at once: python -m tests.benchmarks.classroom

Simulated phones wait on `lsq teach`, over loopback, and each sends a line within two seconds. When
the projector's count is complete, the page presses the clicker. The time runs from the sending of
the last answer until Chromium has painted every line. Each figure is the median of five votes.
"""

import asyncio
import json
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import sync_playwright

from tests.browser.lab import launch_chromium
from tests.classroom.hall import READY, Teaching, click, open_projector, request

LESSON = """from lsq_widgets import FitExplorer
FitExplorer(range(1, 9), [7, 6, 8, 9, 15, 13, 14, 18], show=["guess", "fit"])"""
REVEAL = """async (size) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (document.querySelector("aside").lastChild.data !== `${size} answered`) await frame();
    const pressed = Date.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown"}));
    while (document.querySelectorAll(".lsq-class").length < 2 * size) await frame();
    await frame();
    await frame();
    return [pressed / 1000, Date.now() / 1000];
}"""


async def answer_at_once(teaching, size):
    """When the last answer was sent, and the server's memory with every phone waiting."""
    view = teaching.post(phone=f"first {random.random()}")
    sent, memory = [], []

    async def post(**message):
        return await request(teaching.port, json.dumps(message).encode())

    async def phone(number):
        name, slope = f"phone {number}", random.gauss(1.6, 0.3)
        waiting = asyncio.create_task(post(phone=name, seen=view["version"]))
        await asyncio.sleep(1 + random.uniform(0, 2))
        sent.append(time.time())
        line = [random.gauss(11, 0.7) - 4.5 * slope, slope]
        assert (await post(phone=name, poll=view["poll"], answer=line))[0] == 200
        await waiting

    async def watch_memory():
        await asyncio.sleep(2.9)
        memory.append(psutil.Process(teaching.process.pid).memory_info().rss)

    await asyncio.gather(watch_memory(), *map(phone, range(size)))
    return max(sent), memory[0]


def measure(browser, size):
    """The seconds from the last answer, and from the click, to the picture; and the memory."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        nbformat.write(new_notebook(cells=[new_code_cell(LESSON)]), Path(folder, "line.ipynb"))
        teaching = Teaching(folder, "line.ipynb", "--host", "127.0.0.1")
        try:
            projector, votes = open_projector(browser.new_page(), teaching), []
            click(projector)
            for _ in range(5):
                phones = pool.submit(asyncio.run, answer_at_once(teaching, size))
                pressed, painted = projector.evaluate(REVEAL, size)
                last, memory = phones.result()
                votes.append([painted - last, painted - pressed, memory])
                projector.get_by_role("button", name="Second vote").click()
                projector.wait_for_function(READY)
            projector.close()
        finally:
            teaching.stop()
    whole, drawing, memory = map(statistics.median, zip(*votes, strict=True))
    print(f"{size:6} {1000 * whole:13.0f} ms {1000 * drawing:8.0f} ms {memory / 1e6:8.1f} MB")
    return whole, memory


def main():
    print("phones from last answer  from click      memory")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        (few, base), (_, half), (many, full) = (measure(browser, size) for size in (5, 250, 500))
    each = [(memory - base) / (size - 5) / 1000 for size, memory in [(250, half), (500, full)]]
    print(f"500 phones take {many / few:.1f} times as long as 5 (at most 3)")
    print(f"Each further phone takes {each[0]:.0f} kB up to 250, and {each[1]:.0f} kB up to 500")


if __name__ == "__main__":
    main()
