"""What a lesson's page holds, and `lsq refresh`. tests/browser/ uses the pages as a student."""

import json
import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.content.refresh import refresh_notebooks
from lsq_widgets.course.distribution.lesson_page.page import lesson_page, lesson_pages
from lsq_widgets.course.errors import CourseError
from tests.course.scratch import put, write_notebook

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("0[1-7]*.ipynb"))


def page_of(course, *cells, name="lecture"):
    write_notebook(course / f"notebooks/{name}.ipynb", *cells)
    return lesson_page(hand_out(course, []), f"notebooks/{name}.ipynb")


def body(page):
    """What is read: not the scripts, nor the widgets' states."""
    return re.sub(r"<script.*?</script>", "", page[page.index("<main>") :], flags=re.DOTALL)


def states(page):
    found = re.findall(r"<lsq-widget[^>]*><script[^>]*>(.*?)</script>", page)
    return [{key: json.loads(text) for key, text in json.loads(each).items()} for each in found]


def printed(text):
    return [new_output("stream", name="stdout", text=text)]


@pytest.fixture(scope="module")
def shipped_pages():
    return lesson_pages(hand_out(NOTEBOOKS.parent, []))


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_page_holds_its_mathematics_widgets_pictures_and_quiz(path, shipped_pages):
    page, stored = shipped_pages[f"offline/{path.stem}.html"].decode(), path.read_text("utf-8")
    text = body(page)
    assert "$" not in text and "<code>\\" not in text and "&lt;details" not in text
    assert text.count("<math") > 20
    assert not re.search(r"(src|<link[^>]*href)=\"(?!data:)", page)
    # Every stored picture but the quiz's, which gives way to its questions.
    assert text.count("<img") == stored.count('"image/png": "') - 1
    quiz = NOTEBOOKS / re.search(r"quizzes/\w+\.toml", stored)[0]
    assert text.count('<ol type="A">') == len(tomllib.loads(quiz.read_text("utf-8"))["question"])
    made = re.findall(r"\b(?:\w+Explorer|\w+Bench|DataTable|Quiz|Practice)\(", _code_of(path))
    assert len(states(page)) >= len(made) > 0


@pytest.mark.slow
def test_the_revision_page_holds_each_problem(shipped_pages):
    found = states(shipped_pages["offline/08_revision.html"].decode())
    assert [state["setup"]["folder"] for state in found] == ["practice"] * 20


def _code_of(path):
    cells = nbformat.read(path, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "code")


@pytest.mark.slow
def test_no_page_is_a_large_download_even_from_a_server_that_does_not_compress(shipped_pages):
    assert max(map(len, shipped_pages.values())) < 950_000
    # The rest of 0.6 MB is for the site's front page.
    assert len(shipped_pages["offline/01_least_squares_line.html"]) < 570_000


def test_markup_stays_text_and_only_the_lectures_own_pictures_are_taken(tmp_path):
    put(tmp_path / "private.png", b"private")
    put(tmp_path / "notebooks/own.png", b"own")
    text = "<script>alert(1)</script> ![mine](own.png) ![not mine](../private.png)"
    code = new_code_cell("'<b>'", metadata={"tags": ['"><b>']}, outputs=printed("<b>"))
    page = page_of(tmp_path, new_markdown_cell(text), code, new_raw_cell("<b>"))
    main = page[page.index("<main>") :]
    assert "<script>" not in main and "<b>" not in main
    assert re.findall(r'base64,(.*?)"', main) == ["b3du"]


def test_what_the_lesson_folds_away_stays_folded(tmp_path):
    cells = [new_code_cell("f()", outputs=printed(text)) for text in ("one", "two", "three")]
    cells[1].metadata.jupyter = {"outputs_hidden": True}
    cells[2].metadata.collapsed = True  # as the classic Notebook writes it
    cells.append(new_code_cell("four", metadata={"jupyter": {"source_hidden": True}}))
    open_to_view = re.sub("<details>.*?</details>", "", body(page_of(tmp_path, *cells)))
    assert re.findall(">(one|two|three|four)<", open_to_view) == ["one"]


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- The answer is 42. -->",
        "Guess. <!-- The answer\nis 42. -->",
        "<details>\n\n42\n\n</details>",
        '<details class="answer"><summary><b>Answer</b></summary>42</details>',
        "<div>\n<DETAILS><SUMMARY>Answer</SUMMARY>42</DETAILS>\n</div>",
    ],
)
def test_what_jupyter_hides_in_a_text_cell_is_hidden(hidden, tmp_path):
    page = body(page_of(tmp_path, new_markdown_cell(hidden, id="a")))
    assert "42" not in re.sub("(?s)<details>.*?</details>", "", page)
    assert ("42" in page) == ("<!--" not in hidden)


def test_a_text_cell_reads_as_in_jupyter(tmp_path):
    text = "CO<sub>2</sub><br>if x<y and y>z\n\n\\begin{align}a &= b\\end{align}"
    page = body(page_of(tmp_path, new_markdown_cell(text)))
    assert "CO<sub>2</sub><br>if x&lt;y and y&gt;z" in page
    assert "<mtable" in page and "begin{" not in page


@pytest.mark.parametrize(
    "picture",
    [
        "![own.png](own.png)",
        '<center><img src="own.png" alt="own.png" width=200></center>',
        "![own.png][figure]\n\n[figure]: own.png",
        "[![own.png](own.png)](own.png)",
        "![own.png](attachment:pasted.png)",
    ],
)
def test_a_picture_is_inside_the_page_however_it_is_written(picture, tmp_path):
    put(tmp_path / "notebooks/own.png", b"own")
    put(tmp_path / "course.toml", '[files]\ninclude = ["notebooks/own.png"]')
    pasted = {"pasted.png": {"image/png": "b3\ndu"}, "deleted.png": {"image/png": "QUJD"}}
    page = body(page_of(tmp_path, new_markdown_cell(picture, attachments=pasted)))
    assert re.findall("<img[^>]*>", page) == [
        '<img alt="own.png" src="data:image/png;base64,b3du">'
    ]


@pytest.mark.parametrize(
    "link", ['<a href="next.ipynb">next.ipynb</a>', "[next.ipynb][1]\n\n[1]: next.ipynb"]
)
def test_a_link_leads_to_the_page_however_it_is_written(link, tmp_path):
    write_notebook(tmp_path / "notebooks/next.ipynb", new_markdown_cell("# Next"))
    page = body(page_of(tmp_path, new_markdown_cell(link)))
    assert re.findall('<a href="(.*?)".*?>(.*?)</a>', page) == [("next.html", "next.ipynb")]


def test_links_lead_from_a_page_in_a_folder(tmp_path):
    write_notebook(tmp_path / "notebooks/next.ipynb", new_markdown_cell("# Next"))
    put(tmp_path / "notebooks/my data.csv", "1,2")
    put(tmp_path / "course.toml", '[files]\ninclude = ["notebooks/week 1/*", "notebooks/*.csv"]')
    text = "[next](../next.ipynb) [data](<../my data.csv>) [gone](gone.csv)"
    page = page_of(tmp_path, new_markdown_cell(text), name="week 1/a&b")
    assert re.findall('href="(.*?)"', body(page)) == [
        "../next.html",
        "../../app/files/notebooks/my%20data.csv",
    ]
    assert 'data-root="../../"' in page
    assert '"../../app/notebooks/index.html?path=notebooks/week%201/a%26b.ipynb"' in page


@pytest.mark.slow
def test_an_own_lesson_is_run_and_its_page_changes_only_with_the_lesson(tmp_path):
    data = put(tmp_path / "notebooks/own.csv", "</script>,y\n1,2\n2,4\n3,7")
    make = "from lsq_widgets import *\nmine = FitExplorer(read_pairs('own.csv'))\nmine"
    cells = [
        new_code_cell(make, id="make"),
        new_code_cell("print(mine.fit.b)", id="read", outputs=printed("an old result")),
        new_code_cell("1 / 0", id="meant", metadata={"tags": ["raises-exception"]}),
    ]
    page = page_of(tmp_path, *cells)
    assert states(page)[0]["work"]["points"] == [[1, 2], [2, 4], [3, 7]]
    assert states(page)[0]["setup"]["options"]["xLabel"] == "</script>"
    assert ">2.5\n<" in page and "an old result" not in page and "ZeroDivisionError" in page
    assert page.count("This result is for the starting data") == 1

    assert "New words" in page_of(tmp_path, new_markdown_cell("New words"), *cells)
    assert page_of(tmp_path, *cells) == page
    put(data, "x,y\n1,2\n2,4\n3,8")
    assert ">3.0\n<" in page_of(tmp_path, *cells)


@pytest.mark.slow
def test_a_lesson_that_fails_is_named_and_keeps_its_stored_outputs_from_there(tmp_path, capsys):
    page = page_of(
        tmp_path,
        new_code_cell("from lsq_widgets import *\nFitExplorer([1, 2], [3, 5])"),
        new_code_cell("import not_installed"),
        new_code_cell("print(not_installed.answer)", outputs=printed("stored")),
    )
    said = capsys.readouterr().out
    assert "notebooks/lecture.ipynb, cell 2 (import not_installed): it fails" in said
    assert "No module named 'not_installed'" in said and "raises-exception" in said
    assert len(states(page)) == 1 and ">stored<" in page


@pytest.mark.slow
def test_refresh_stores_a_picture_and_leaves_a_failing_notebook_alone(tmp_path):
    path = tmp_path / "lecture.ipynb"
    write_notebook(path, new_code_cell("from lsq_widgets import Practice\nPractice()"))
    refresh_notebooks([path])
    (output,) = nbformat.read(path, 4).cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert "widget" not in path.read_text().replace("lsq_widgets", "")

    before = write_notebook(path, new_code_cell("1 / 0")).read_bytes()
    with pytest.raises(CourseError, match="ZeroDivisionError"):
        refresh_notebooks([path])
    assert path.read_bytes() == before
