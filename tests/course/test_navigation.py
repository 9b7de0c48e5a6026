"""The start page and the lessons' links, as students get them from a changed course."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.content.origin import Version, write_origin
from lsq_widgets.course.distribution.lesson_page.page import lesson_pages
from lsq_widgets.display.typeset import typeset
from tests.course.scratch import edit_notebook, put, write_homework, write_notebook

START = "notebooks/00_start_here.ipynb"
HEAD = "# Welcome\n\n| Lesson | You will | Minutes |\n|:--|:--|--:|\n"
LINE = "| [The line](01_line.ipynb) | fit | 50 |\n"
CURVES = "| [Curves](02_curves.ipynb) | bend | 30 |\n"
HOMEWORK = "\n- [One](../homework/hw1.ipynb)\n- [Two](../homework/hw2.ipynb)"


@pytest.fixture
def lessons(tiny_course):
    folder = tiny_course / "notebooks"
    write_notebook(tiny_course / START, new_markdown_cell(HEAD + LINE + CURVES + HOMEWORK))
    text = "# Curves\nRecall [lines](01_line.ipynb#The-line), not `[code](01_line.ipynb)`."
    write_notebook(folder / "02_curves.ipynb", new_markdown_cell(text))
    shipped = {
        f"notebooks/{p.name}": Version.of(p.name, p.read_bytes()) for p in folder.glob("*.ipynb")
    }
    write_origin(tiny_course, shipped)
    return folder


def given(lessons, name=START, homework=("hw1", "hw2")):
    notebook = nbformat.reads(hand_out(lessons.parent, homework).files[name].decode(), 4)
    nbformat.validate(notebook)
    return "\n".join(cell.source for cell in notebook.cells)


def test_an_unchanged_course_keeps_its_start_page(lessons):
    assert given(lessons) == HEAD + LINE + CURVES + HOMEWORK


def test_a_renamed_retitled_and_reordered_lesson_is_followed(lessons):
    renamed = (lessons / "01_line.ipynb").rename(lessons / "03 lines.ipynb")
    edit_notebook(renamed, lambda notebook: notebook.cells[0].update(source="# Week 3 | lines"))
    row = "| [Week 3 \\| lines](03%20lines.ipynb) | fit | 50 |\n"
    assert given(lessons) == HEAD + CURVES + row + HOMEWORK
    text = given(lessons, "notebooks/02_curves.ipynb")
    assert "[lines](03%20lines.ipynb#The-line), not `[code](01_line.ipynb)`" in text
    pages = lesson_pages(hand_out(lessons.parent, []))
    assert b'href="03%20lines.html"' in pages["offline/02_curves.html"]
    assert "offline/03 lines.html" in pages


def test_a_dropped_lesson_loses_its_row_and_an_added_one_gains_one(lessons):
    (lessons / "01_line.ipynb").unlink()
    (lessons / "data/ramp.csv").unlink()
    write_notebook(lessons / "01_mine.ipynb", new_markdown_cell("# Pendulums\n*25 minutes*"))
    assert given(lessons) == HEAD + "| [Pendulums](01_mine.ipynb) |  | 25 |\n" + CURVES + HOMEWORK
    assert "Recall lines, not" in given(lessons, "notebooks/02_curves.ipynb")


def test_a_lessons_list_item_goes_with_the_lesson_that_it_begins_with(lessons):
    items = "- [The line](01_line.ipynb) teaches this.\n- [One](../homework/hw1.ipynb)"
    write_notebook(lessons / "03_mine.ipynb", new_markdown_cell(f"# Mine\n{items}"))
    assert given(lessons, "notebooks/03_mine.ipynb") == f"# Mine\n{items}"
    (lessons / "01_line.ipynb").unlink()
    (lessons / "data/ramp.csv").unlink()
    assert given(lessons, "notebooks/03_mine.ipynb", []) == "# Mine\n- One (handed out separately)"


def test_rows_put_in_another_order_by_hand_stay_so(lessons):
    write_notebook(lessons.parent / START, new_markdown_cell(HEAD + CURVES + LINE + HOMEWORK))
    assert given(lessons) == HEAD + CURVES + LINE + HOMEWORK


def test_only_homework_that_is_out_is_linked(lessons):
    write_homework(lessons.parent, "hw3")
    write_homework(lessons.parent, "hw4")
    (lessons.parent / "assignments/source/hw1/hw1.ipynb").unlink()
    assert given(lessons, homework=["hw3"]).endswith(
        "|\n\n- Two (handed out separately)\n- [Homework hw3](../homework/hw3.ipynb)"
    )


def test_a_course_without_a_start_page_gets_a_plain_one(lessons):
    (lessons.parent / START).unlink()
    assert given(lessons, homework=[]).endswith(
        "- [The line](01_line.ipynb)\n- [Curves](02_curves.ipynb)"
    )
    assert hand_out(lessons.parent, ["hw1"]).files == hand_out(lessons.parent, ["hw1"]).files


def test_the_courses_title_heads_the_pages_as_text(lessons):
    put(lessons.parent / "course.toml", 'title = "Stats <b> *101* for $5 or $6"')
    heading = "Stats &lt;b&gt; *101* for $5 or $6"
    assert f"<h1>{heading}: start here</h1>" in typeset(given(lessons))
    page = lesson_pages(hand_out(lessons.parent, []))["offline/01_line.html"].decode()
    assert f"<title>{heading} · The line</title>" in page
    write_notebook(lessons.parent / START, new_markdown_cell("# My own heading"))
    assert f"<strong>{heading}</strong></p>\n<h1>My own heading" in typeset(given(lessons))


def test_a_blanks_links_follow_too_and_keep_their_words(lessons):
    text = "[The line](../notebooks/01_line.ipynb), [Curves](../notebooks/02_curves.ipynb), "
    source = lessons.parent / "assignments/source/hw1/hw1.ipynb"
    edit_notebook(source, lambda nb: nb.cells[0].update(source=text + "[next](hw2.ipynb)."))
    renamed = (lessons / "01_line.ipynb").rename(lessons / "03.ipynb")
    edit_notebook(renamed, lambda notebook: notebook.cells[0].update(source="# Week 3"))
    (lessons / "02_curves.ipynb").unlink()
    blank = given(lessons, "homework/hw1.ipynb", ["hw1"])
    assert blank.startswith("[The line](../notebooks/03.ipynb), Curves, next.")
