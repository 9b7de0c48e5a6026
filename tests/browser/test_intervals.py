"""IntervalBench in JupyterLab, by keyboard and by finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, settled
from tests.browser.lab import Notebook

pytestmark = pytest.mark.slow


def drawn(bench, kind):
    return bench.locator(f".lsq-{kind}").get_attribute("d").count("M")


def test_a_student_counts_the_hits_on_a_laptop_and_then_on_a_phone(new_page, server):
    page = new_page(has_touch=True)
    path = server.write("bench = IntervalBench()\nbench", "print(f'{bench.hit_rate:.1%}')")
    notebook = Notebook(page, server, path)
    (bench,) = notebook.run_all(1)
    bench.get_by_role("button", name="Repeat once").focus()
    for key in ["Enter", "Tab", "Space"]:
        page.keyboard.press(key)
    hits = drawn(settled(bench), "hits")
    assert hits + drawn(bench, "misses") == 22 > hits
    expect(bench.locator(".lsq-tally")).to_contain_text(f"{hits} of 22 hit")

    box(bench, "2 standard errors").press("ArrowRight")
    box(bench, "Readings").press("ArrowLeft")
    by_t = settled(bench).locator(".lsq-tally").last
    expect(by_t).to_contain_text("± 4.303 standard errors")
    tally = by_t.locator("b").inner_text()
    expect(notebook.run("hit_rate")).to_contain_text(tally.split()[-1])
    (bench,) = notebook.run_all(1)
    expect(bench.locator(".lsq-tally b").last).to_have_text(tally)

    page.set_viewport_size({"width": 390, "height": 844})
    repeat = bench.get_by_role("button", name="Repeat 1,000 times")
    repeat.tap()
    expect(bench.locator(".lsq-tally b")).to_contain_text(["of 1,022 hit"] * 2)
    plot = bench.locator("[data-plot=intervals]").bounding_box()
    assert plot["x"] + plot["width"] <= 390
    assert plot["y"] + plot["height"] - repeat.bounding_box()["y"] < 700
    for _ in range(9):
        repeat.tap()
    expect(bench.locator(".lsq-tally b")).to_contain_text(["of 10,000 hit"] * 2)
    expect(repeat).to_be_disabled()
