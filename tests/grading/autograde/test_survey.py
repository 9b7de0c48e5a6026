import json
import random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lsq_widgets.grading.autograde import survey
from tests.grading.autograde.work import shipped
from tests.grading.classes import as_bytes, blank, insert_after, work


@pytest.fixture(scope="module")
def hw1(tmp_path_factory):
    return shipped(tmp_path_factory.mktemp("survey"))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF, not a notebook"),
        (b"\xef\xbb\xbf <!DOCTYPE html>", "is a web page, not a notebook"),
        (b"\x89PNG", "is not a notebook"),
        (b'{"worksheets": []}', "is not a Jupyter notebook"),
        (b'{"a":' * 100_000, "is cut off"),
        (json.dumps({"cells": [{}] * 2001}).encode(), "has more than 2,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(hw1, content, fault):
    found = survey(hw1, content)
    assert found.fault.startswith(fault) and not found.is_readable


def test_a_cut_off_notebook_still_gives_its_roll_number(hw1):
    content = as_bytes(work("ab 12"))
    assert survey(hw1, content[: len(content) // 2]).roll_number == "AB12"


def test_other_notebooks_are_named(hw1):
    other = survey(hw1, as_bytes(work("R1", "hw2")))
    assert (other.fault, other.other_homework) == ("is hw2, not hw1", "hw2") and other.is_readable
    diary = new_notebook(cells=[new_markdown_cell("# My diary"), new_code_cell("1")])
    assert survey(hw1, as_bytes(diary)).fault == "is another notebook (My diary), not hw1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_work_is_told_from_a_blank(hw1, encoding):
    empty, full, more = (
        survey(hw1, json.dumps(notebook).encode(encoding))
        for notebook in (blank("R1"), work("R2"), insert_after(work("R3"), "p4", "1 + 1"))
    )
    assert (empty.roll_number, empty.answered, empty.work, empty.fault) == ("R1", set(), set(), "")
    assert full.answered == {c.name for c in hw1.cells if c.is_answer} - {"roll_number"}
    assert full.work < more.work


def test_no_damage_makes_it_raise(hw1):
    dice = random.Random(1)
    junk = [None, 3, True, "x", "\ud800", [], [None, 2], {}, {"nbgrader": {"grade_id": []}}]
    junk += ["(" * 500, "ROLL_NUMBER = 1" + "0" * 5000, "ROLL_NUMBER = " + "-" * 9000 + "1", "\0"]
    junk += [{"nbgrader": {"grade_id": "p5", "grade": 1, "points": "x", "checksum": 2}}]
    keys = ["source", "metadata", "id", "cell_type", "attachments", "execution_count"]
    text = json.dumps(work("R1"))
    for _ in range(60):
        notebook = json.loads(text)
        for cell in dice.sample(notebook["cells"], 12):
            cell[dice.choice(keys)] = dice.choice(junk)
        assert survey(hw1, json.dumps(notebook).encode()).notebook == "hw1"
