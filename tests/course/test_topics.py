"""Hints follow the instructor's own titles and sections."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from lsq_widgets.course.content import topics
from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.errors import CourseError
from lsq_widgets.homework import CheckFailed, check
from lsq_widgets.homework.practice import check_boxes
from lsq_widgets.homework.subjects.drills import DRILLS
from lsq_widgets.homework.topics import TOPICS
from tests.homework.notebooks import HOMEWORKS, source

LECTURE = "notebooks/01_least_squares_line.ipynb"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course/notebooks").mkdir(parents=True)
    shutil.copy(edition_root() / LECTURE, tmp_path / "course" / LECTURE)
    return tmp_path / "course"


def rewrite(course, **sources):
    """Give cells, named by id, new text; None deletes one."""
    notebook = nbformat.read(course / LECTURE, 4)
    for cell in notebook.cells:
        cell.source = sources.get(cell.id.replace("-", "_"), cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.source is not None]
    nbformat.write(notebook, course / LECTURE)


def hints_in_students_hands(course, folder, monkeypatch):
    (folder / "homework").mkdir(parents=True)
    for name, content in topics.topic_files(course).items():
        (folder / name).write_bytes(content)
    monkeypatch.chdir(folder / "homework")
    x, y = (1, 2, 3, 4, 5), (2, 4, 5, 4, 5)
    with pytest.raises(CheckFailed) as caught:
        check.line(x, y, a=5.8, b=0.6)
    return caught.value.hint, check_boxes(DRILLS["line"], {"x": x, "y": y}, {"a": "5.8"})["a"].hint


def test_the_shipped_course_cites_its_own_sections():
    cited = topics.lessons(edition_root())
    assert cited["normal equations"] == "Lecture 24, section 5"
    assert cited["no intercept"] == "Notebook 2, section 4"
    assert cited["fitting by logarithms"] == "Notebook 3, section 4"
    assert cited["weights"] == "Notebook 4, section 2"


def test_every_topic_of_the_library_and_the_homework_has_a_place():
    places = tomllib.loads(Path(topics.__file__).with_suffix(".toml").read_text("utf-8"))
    used = set(TOPICS)
    for cell in (cell for name in HOMEWORKS for cell in source(name).cells):
        used |= {cell.metadata.lsq.lesson} if "lesson" in cell.metadata.get("lsq", {}) else set()
    for path in (edition_root() / "assignments/questions").glob("*.py"):
        used |= set(re.findall(r'Mistake\(\s*"[^"]*",\s*"([^"]*)"', path.read_text("utf-8")))
    assert used == places.keys()


@pytest.mark.parametrize(
    ("title", "heading", "citation"),
    [
        ("# Week 3: Regression", "## 2. Formulas", "Week 3, section 2"),
        ("# सप्ताह ३", "## 4.1 Formulas ##", "सप्ताह ३, section 4.1"),
        ("# Lines", "```\n## a comment\n```\n## 3 ways to b", "Lines, “3 ways to b”"),
        ("No title", "## 1) Formulas", "week_3, section 1"),
    ],
)
def test_hints_follow_a_renamed_lesson(course, tmp_path, monkeypatch, title, heading, citation):
    rewrite(course, n1_1=title, n1_40=heading)
    (course / LECTURE).rename(course / "notebooks/week_3.ipynb")
    for hint in hints_in_students_hands(course, tmp_path / "student", monkeypatch):
        assert hint.endswith(f" See {citation}.")


@pytest.mark.parametrize("dropped", ["section", "lesson"])
def test_what_was_dropped_is_not_cited(course, tmp_path, monkeypatch, dropped):
    rewrite(course, n1_40=None)
    if dropped == "lesson":
        (course / LECTURE).unlink()
    for hint in hints_in_students_hands(course, tmp_path / "student", monkeypatch):
        assert hint.endswith("Take care if b is negative.")


def write_own_lesson(course, claimed):
    heading = new_markdown_cell("## 7. Slopes", metadata={"lsq": {"topics": claimed}})
    lesson = new_notebook(cells=[new_markdown_cell("# Lab 9: ours"), heading])
    nbformat.write(lesson, course / "notebooks/09_ours.ipynb")


def test_an_instructors_lesson_can_take_a_topic_over_or_add_one(course):
    write_own_lesson(course, ["line formulas", "pendulums"])
    cited = topics.lessons(course)
    assert cited["line formulas"] == cited["pendulums"] == "Lab 9, section 7"
    write_own_lesson(course, [3])
    with pytest.raises(CourseError, match="09_ours.ipynb"):
        topics.lessons(course)


@pytest.mark.parametrize("content", [None, "{", "[1]", json.dumps({"weights": "Week 9"})])
def test_a_lesson_that_is_written_out_is_cited_as_it_is(tmp_path, monkeypatch, content):
    monkeypatch.chdir(tmp_path)
    if content:
        (tmp_path / "topics.json").write_text(content)
    mistake = check.Mistake("counted twice", "Lecture 24, section 6")
    assert mistake.explain() == "It looks as if you counted twice. See Lecture 24, section 6."
    assert "See" not in check.mistakes.X_Y_SWAPPED.explain()


def test_the_shipped_lessons_teach_every_topic():
    cited = topics.lessons(edition_root())
    assert all(cited.values())
    assert cited["tied ranks"] == "Lecture 27, section 4"


@pytest.mark.parametrize(
    ("mistake", "taught"),
    [
        (check.mistakes.RESIDUAL_SIGN, r"e = y - \hat y"),
        (check.mistakes.FITTED_FOR_RESIDUAL, r"e = y - \hat y"),
        (check.mistakes.D_NOT_SQUARED, "d = R_x - R_y"),
        (check.mistakes.NOT_TAKEN_FROM_ONE, "d = R_x - R_y"),
    ],
)
def test_a_hint_cites_the_section_that_defines_its_term(mistake, taught):
    places = tomllib.loads(Path(topics.__file__).with_suffix(".toml").read_text("utf-8"))
    lessons = (
        nbformat.read(path, 4) for path in (edition_root() / "notebooks").glob("0[17]*.ipynb")
    )
    cells = {cell.id: cell.source for lesson in lessons for cell in lesson.cells}
    assert taught in cells[places[mistake.topic]]
