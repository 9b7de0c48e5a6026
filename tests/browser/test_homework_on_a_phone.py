"""Homework 1 by touch in JupyterLab, from the blank to its marks, without touching any code."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from tests.browser.homework import (
    PHONE,
    answer,
    download,
    fill_in,
    form_with,
    hand_in,
    reply_to,
    tap,
    type_in,
)
from tests.browser.lab import ROOT, Notebook
from tests.homework.test_plain_nbgrader import nbgrader

pytestmark = pytest.mark.slow

# Each test's marks, words from its reply, and what is typed: all worked out on paper.
# PH24017 has x = 2, 8, 9, 10, 11 and y = 9, 12, 19, 19, 17, and predicts at x = 3.
WORK = {
    "p1_sums": (2, "✓", {"sum_x": "30", "sum_y": "35", "sum_xy": "242", "sum_x2": "220"}),
    "p1_line": (2, "✓", {"b1": "0,8", "a1": "11/5"}),
    "p1_prediction": (1, "✓", {"prediction1": "7,8"}),
    "p1_residual": (1, "✓", {"residual1": "−2"}),
    "p2_line": (2, "✓", {"b2": "5", "a2": "040"}),
    "p2_slope": (1, "hand in", {"choice2": "C"}),
    "p3_costs": (1, "not a number", {"cost_per_stool": "2.5", "fixed_cost": "10,000"}),
    "p3_meaning": (0, "hand in", {"choice3": "A"}),
    "p4": (2, "✓", {"a4": "2.2", "b4": "4/5", "x_mean": "6", "y_mean": "7", "height": "7"}),
    "p6_denominator": (1, "✓", {"denominator6": "0"}),
    "p6_meaning": (2, "hand in", {"choice6": "D"}),
    "p6_line": (2, "✓", {"b6": "-1", "a6": "13,33"}),
    # Σxy is 662. The slip costs this part only, as the next two follow from it.
    "p8_sums": (
        0,
        "✗",
        {"my_sum_x": "40", "my_sum_y": "76", "my_sum_xy": "672", "my_sum_x2": "370"},
    ),
    "p8_line": (2, "method is right", {"b8": "1.28", "a8": "4.96"}),
    "p8_prediction": (1, "method is right", {"prediction8": "8.8"}),
}


def test_homework_1_is_done_in_boxes_and_both_graders_give_its_marks(new_page, server, tmp_path):
    page = new_page(**PHONE)
    Notebook(page, server, "homework/hw1.ipynb")
    expect(answer(page, ROLL_NUMBER="ph24 017")).to_contain_text("PH24017")
    expect(page.locator(".jp-OutputArea td")).to_contain_text(["9", "12", "19", "19", "17"])
    for test, (_, words, typed) in WORK.items():
        form = fill_in(page, **typed)
        if test in ("p1_line", "p3_costs", "p8_line"):  # Hand in runs the other checks
            tap(form, "Check")
            expect(reply_to(form)).to_contain_text(words)
            expect(reply_to(form)).to_be_in_viewport()
    why_squares, proof = page.locator(".lsq-answer textarea").all()
    why_squares.tap()
    page.keyboard.type("Smooth.\nOne line.")
    type_in(proof, "Divide the first normal equation by n.")
    expect(page.locator(".cm-content:visible")).to_have_count(1)
    expect(page.locator(".cm-content:visible")).to_contain_text(["def least_squares_line"])

    report = hand_in(page)
    expect(report).to_contain_text("holds “10,000”, which is not a number")
    expect(report).to_contain_text("Not answered yet: Problem 9.")
    for _, words, typed in WORK.values():
        expect(reply_to(form_with(page, min(typed)))).to_contain_text(words)
    name, notebook = download(page)
    notebook = nbformat.from_dict(notebook)
    assert "<!-- answer: p5 -->\n\nSmooth.\nOne line." in [cell.source for cell in notebook.cells]

    for grader in ("lsq/assignments", "stock"):
        shutil.copytree(ROOT / "assignments/source/hw1", tmp_path / grader / "source/hw1")
        shutil.copy(ROOT / "assignments/nbgrader_config.py", tmp_path / grader)
    for folder in ("lsq/inbox", "stock/submitted/student/hw1"):
        (tmp_path / folder).mkdir(parents=True)
        nbformat.write(notebook, tmp_path / folder / name)

    lsq = Path(sys.executable).with_name("lsq")
    subprocess.run([lsq, "grade", "hw1", "inbox"], cwd=tmp_path / "lsq", check=True)
    with (tmp_path / "lsq/assignments/grades/hw1.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert float(row["auto_score"]) == 20

    nbgrader(tmp_path / "stock", "generate_assignment", "hw1")
    nbgrader(tmp_path / "stock", "autograde", "hw1")
    with Gradebook(f"sqlite:///{tmp_path}/stock/gradebook.db", "least-squares") as gradebook:
        graded = gradebook.find_submission_notebook("hw1", "hw1", "student")
        marks = {grade.name: grade.score for grade in graded.grades}
    assert marks == {test: part[0] for test, part in WORK.items()} | {"p5": 0, "p7": 0, "p9": 0}
