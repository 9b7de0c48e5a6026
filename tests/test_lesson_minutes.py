"""The count of a lesson's minutes, and the report of a lesson that overruns."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.check.lesson_minutes import core_minutes, overrunning_lessons
from lsq_widgets.course.content.handout import hand_out
from tests.course.scratch import write_notebook
from tests.test_lessons import NOTEBOOKS

FURTHER = {"tags": ["further-reading"]}


@pytest.mark.parametrize(
    ("cell", "minutes"),
    [
        (new_markdown_cell("word " * 240), 2),
        (new_markdown_cell("**Predict:** **Your turn.** **What did you see?** " + "w " * 113), 4),
        (new_code_cell("print('word ' * 240)"), 0.25),
        (new_code_cell(""), 0),
        (new_code_cell("Quiz('quizzes/least_squares_line.toml')"), 0.25 + 8 * 0.5),
        (new_code_cell('Quiz("quizzes/missing.toml")'), 0.25),
        (new_markdown_cell("**Predict:** " + "word " * 240, metadata=FURTHER), 0),
    ],
)
def test_what_each_cell_adds(cell, minutes):
    assert core_minutes([cell], NOTEBOOKS) == pytest.approx(minutes)


@pytest.mark.parametrize(
    ("opening", "metadata", "is_reported"),
    [
        ("*5 minutes*", {}, True),
        ("This takes 9 minutes.", {}, True),
        ("*10 minutes*", {}, False),
        ("*5 minutes*", FURTHER, False),
        ("It states no time.", {}, False),
    ],
)
def test_a_lesson_that_overruns_its_stated_time(tmp_path, opening, metadata, is_reported):
    ten_minutes = new_markdown_cell("word " * 1200, metadata=metadata)
    first = new_markdown_cell(f"# Mine\n\n{opening}")
    write_notebook(tmp_path / "notebooks/mine.ipynb", first, ten_minutes)
    (tmp_path / "assignments/source").mkdir(parents=True)
    found = list(overrunning_lessons(tmp_path, hand_out(tmp_path, [])))
    assert len(found) == is_reported
    assert all(each.startswith("notebooks/mine.ipynb takes about 10 minutes") for each in found)
