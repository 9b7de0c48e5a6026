"""IntervalBench in JupyterLab, by keyboard and by finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box, press, settled
from tests.browser.lab import Notebook

pytestmark = pytest.mark.slow


def drawn(bench, kind):
    return bench.locator(f".lsq-{kind}").get_attribute("d").count("M")


def test_a_student_counts_hits_by_keyboard_and_finds_them_again_after_a_restart(page, open_cells):
    notebook = open_cells("bench = IntervalBench()\nbench", "print(f'{bench.hit_rate:.1%}')")
    (bench,) = notebook.run_all(1)
    bench.get_by_role("button", name="Repeat once").focus()
    for key in ["Enter", "Tab", "Space"]:
        page.keyboard.press(key)
    hits = drawn(settled(bench), "hits")
    assert hits + drawn(bench, "misses") == 22 > hits
    expect(bench.locator(".lsq-tally")).to_contain_text(f"{hits} of 22 hit")

    press(bench, "Repeat 1,000 times")
    box(bench, "2 standard errors").press("ArrowRight")
    box(bench, "Readings").press("ArrowLeft")
    score = settled(bench).locator(".lsq-tally").last
    expect(score).to_contain_text("± 4.303 standard errors")
    tally = score.locator("b").inner_text()
    expect(notebook.run("hit_rate")).to_contain_text(tally.split()[-1])

    notebook.restart_kernel()
    (bench,) = notebook.run_all(1)
    expect(bench.locator(".lsq-tally b").last).to_have_text(tally)


def test_on_a_phone_the_tally_and_the_intervals_are_in_sight_of_the_buttons(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    (bench,) = Notebook(page, server, server.write("IntervalBench()")).run_all(1)
    repeat = bench.get_by_role("button", name="Repeat 20 times")
    repeat.tap()
    box(bench, "Student’s t").tap()
    expect(bench.locator(".lsq-tally b")).to_contain_text(["of 21 hit", "of 21 hit"])
    plot = bench.locator("[data-plot=intervals]").bounding_box()
    assert plot["x"] + plot["width"] <= 390
    assert plot["y"] + plot["height"] - repeat.bounding_box()["y"] < 700
    server.forget()
