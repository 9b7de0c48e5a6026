"""The lectures as offline pages, and `lsq refresh`, which stores what those pages show."""

import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.content.refresh import refresh_notebooks
from lsq_widgets.course.distribution.offline import offline_pages
from lsq_widgets.course.errors import CourseError

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def written(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "lecture.ipynb")
    return folder / "lecture.ipynb"


@pytest.fixture(scope="module")
def shipped_pages():
    return offline_pages(hand_out(NOTEBOOKS.parent, []))


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("0[1-9]*.ipynb")), ids=lambda p: p.stem)
def test_a_page_holds_its_mathematics_pictures_and_quiz(path, shipped_pages):
    page, stored = (
        shipped_pages[f"offline/{path.stem}.html"].decode(),
        path.read_text(encoding="utf-8"),
    )
    assert "$" not in page and "<code>\\" not in page and "&lt;details" not in page
    assert page.count("<math") > 20
    assert not re.search(r"<script|<link|src=\"(?!data:)|https?://", page)
    # Every stored picture but the quiz's, which gives way to its questions.
    assert page.count("<img") == stored.count('"image/png": "') - 1
    quiz = NOTEBOOKS / re.search(r"quizzes/\w+\.toml", stored)[0]
    assert page.count('<ol type="A">') == len(tomllib.loads(quiz.read_text("utf-8"))["question"])


def test_markup_stays_text_and_only_the_lectures_own_pictures_are_taken(tmp_path):
    (tmp_path / "private.png").write_bytes(b"private")
    folder = tmp_path / "notebooks"
    folder.mkdir()
    (folder / "own.png").write_bytes(b"own")
    text = "<script>alert(1)</script> ![mine](own.png) ![not mine](../private.png)"
    written(folder, new_markdown_cell(text), new_code_cell("'<b>'"))
    page = offline_pages(hand_out(tmp_path, []))["offline/lecture.html"].decode()
    assert "<script>" not in page and "<b>" not in page
    assert re.findall(r'base64,(.*?)"', page) == ["b3du"]


def test_refresh_stores_a_picture_and_leaves_a_failing_notebook_alone(tmp_path):
    path = written(tmp_path, new_code_cell("from lsq_widgets import Practice\nPractice()"))
    refresh_notebooks([path])
    (output,) = nbformat.read(path, 4).cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert "widget" not in path.read_text().replace("lsq_widgets", "")

    before = written(tmp_path, new_code_cell("1 / 0")).read_bytes()
    with pytest.raises(CourseError, match="ZeroDivisionError"):
        refresh_notebooks([path])
    assert path.read_bytes() == before


def test_an_output_that_the_lesson_folds_away_stays_folded(tmp_path):
    cells = [new_code_cell("f()", outputs=[new_output("stream", text=t)]) for t in ("one", "two")]
    cells[1].metadata.jupyter = {"outputs_hidden": True}
    (tmp_path / "notebooks").mkdir()
    written(tmp_path / "notebooks", *cells)
    page = offline_pages(hand_out(tmp_path, []))["offline/lecture.html"].decode()
    (folded,) = re.findall("<details>.*?</details>", page)
    assert ">two<" in folded and ">one<" in page.replace(folded, "")
