"""Reloads and second tabs, in Chromium and in Firefox. LSQ_RELOADS sets the number of reloads."""

import os
import shutil
import uuid

import pytest

pytestmark = pytest.mark.slow

RELOADS = int(os.environ.get("LSQ_RELOADS", "2"))
LIVE = ".lsq[data-fresh=true]"


def answer(tab, words):
    tab.click_until(".lsq-option:has(:checked)", ".lsq-option label", words)
    tab.js("find('.lsq-quiz button', 'Check')[0].focus()")
    tab.type("\n")
    tab.expect(".lsq-option[data-state=right]", words)


def save(tab):
    tab.menu("File", "Save Notebook")
    tab.wait("!find('.jp-mod-dirty').length")


def type_into(tab, label, text):
    css = f"[aria-label='{label}']"
    tab.click_until(f"{css}:focus", css)
    tab.js("find(args[0])[0].select()", css)
    tab.type(text)


@pytest.mark.long
def test_all_of_lecture_24_is_live_after_each_reload(tabs, server):
    path = f"notebooks/{uuid.uuid4().hex}.ipynb"
    shutil.copy(server.folder / "notebooks/01_least_squares_line.ipynb", server.folder / path)
    tab = tabs(path)
    tab.run_all(10)
    answer(tab, "squared vertical")
    save(tab)
    for reload in range(RELOADS):
        tab.reload()
        tab.wait("find(args[0]).length === 10", LIVE)
        tab.expect(".lsq-quiz", "Score: 1 of 8")
        # Only Python can answer this, so it is heard as well as seen.
        type_into(tab, "Σx", f"{1000 + reload}\n")
        tab.wait("find(args[0]).length === 10 && find('.lsq-hints li').length", LIVE)
        print("reloads survived:", reload + 1, flush=True)


def test_two_tabs_agree_and_lose_nothing(tabs, server):
    path = server.write(
        "table = DataTable([1, 2, 3], [1, 2, 3], curves=False)\ntable",
        "quiz = Quiz('quizzes/least_squares_line.toml')\nquiz",
        "print('Python has', *table.y, quiz.score)",
    )
    first = tabs(path)
    first.run_all(2)
    save(first)
    second = tabs(path)
    second.wait("find(args[0]).length === 2", LIVE)

    def both_show(equation, score):
        for tab in (first, second):
            tab.expect(f"{LIVE} [data-curve=fit]", equation)
            tab.expect(".lsq-quiz", f"Score: {score} of 8")

    type_into(first, "y in row 1", "3")
    answer(first, "squared vertical")
    second.expect(f"{LIVE} [data-curve=fit]", "ŷ = 2.667")
    type_into(second, "y in row 3", "7")
    both_show("ŷ = 2x", 1)
    first.click(".lsq-table button", "Bring back the other version")
    both_show("ŷ = 2.667", 1)
    second.click(".lsq-table button", "Bring back the other version")
    both_show("ŷ = 2x", 1)

    # From here each tab has widgets of its own in Python.
    second.run_all(2)
    second.click(".lsq-quiz button", "Next question")
    for number in (3, 4, 5):
        second.click(".lsq-quiz button", "Skip")
        second.expect(".lsq-quiz", f"question {number} of 8")
    answer(second, "Legendre")
    type_into(first, "y in row 2", "5")
    both_show("ŷ = 1 + 2x", 2)
    first.run_all(2)
    first.expect(".jp-OutputArea", "Python has 3.0 5.0 7.0 2")
