import io
import zipfile

import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from lsq_widgets.course.distribution.publishing import contents
from tests.course.scratch import (
    HIDDEN_TEST,
    MODEL_ANSWER,
    RUBRIC,
    SECRETS,
    SOLUTION,
    commit_all,
    edit_notebook,
    lsq,
    put,
    snapshot,
    write_notebook,
)

SOURCE = "assignments/source/hw1/hw1.ipynb"


def assert_refused(course, culprit, *options):
    public = course.parent / "public"
    before = snapshot(public)
    result = lsq("publish", public, *options)
    assert result.exit_code == 1, result.output
    assert "Nothing was published" in result.output
    assert culprit in result.output
    assert snapshot(public) == before


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr(name, content)
    return archive.getvalue()


def class_list():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Roll No", "Marks"])
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_pasted_into_a_lecture(tiny_course, secret):
    cell = new_markdown_cell("By the way:\n" + secret.replace(" ", "\n   ", 2))
    edit_notebook(tiny_course / "notebooks/01_line.ipynb", lambda nb: nb.cells.append(cell))
    assert_refused(tiny_course, "notebooks/01_line.ipynb repeats", "--homework", "none")


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("place", [0, 99])
@pytest.mark.parametrize("new_cell", [new_markdown_cell, new_raw_cell])
def test_a_secret_pasted_into_its_own_homework(tiny_course, secret, place, new_cell):
    edit_notebook(tiny_course / SOURCE, lambda nb: nb.cells.insert(place, new_cell(secret)))
    assert_refused(tiny_course, "hw1.ipynb")


def test_a_rubric_may_quote_a_line_of_its_question(tiny_course):
    question = "Explain in your own words why the residuals are squared before they are added."

    def quote(notebook):
        notebook.cells.insert(0, new_markdown_cell(question))
        for cell in notebook.cells:
            cell.source = cell.source.replace(RUBRIC, f"{question}\n{RUBRIC}")

    edit_notebook(tiny_course / SOURCE, quote)
    assert lsq("publish", tiny_course.parent / "public").exit_code == 0


def test_a_secret_in_a_stored_output(tiny_course):
    cell = new_code_cell("show()", outputs=[new_output("stream", text=HIDDEN_TEST)])
    write_notebook(tiny_course / "notebooks/02_more.ipynb", cell)
    assert_refused(tiny_course, "notebooks/02_more.ipynb repeats")


def test_a_secret_in_a_quiz(tiny_course):
    put(tiny_course / "notebooks/quizzes/line.toml", f'reason = "{MODEL_ANSWER}"')
    assert_refused(tiny_course, "notebooks/quizzes/line.toml repeats")


def test_a_secret_highlighted_in_an_offline_page(tiny_course, monkeypatch):
    words = HIDDEN_TEST.replace('"', "&quot;").split()
    page = " ".join(f'<span class="n">{word}</span>' for word in words)
    monkeypatch.setattr(contents, "lesson_pages", lambda _: {"offline/01_line.html": page.encode()})
    assert_refused(tiny_course, "offline/01_line.html repeats")


def test_a_source_notebook_among_the_lectures(tiny_course):
    put(tiny_course / "notebooks/05_practice.ipynb", (tiny_course / SOURCE).read_bytes())
    assert_refused(tiny_course, "notebooks/05_practice.ipynb holds a solution")


@pytest.mark.parametrize(
    ("right", "mistyped"),
    [
        ("HIDDEN TESTS", "HIDDEN TEST"),
        ("HIDDEN TESTS", "hidden tests"),
        ("MARK SCHEME", "MARKING SCHEME"),
    ],
)
def test_a_mistyped_mark_that_nbgrader_would_release(tiny_course, right, mistyped):
    source = tiny_course / SOURCE
    source.write_text(source.read_text().replace(right, mistyped))
    assert_refused(tiny_course, f'Write "BEGIN {right}"')


def test_an_answer_cell_that_nbgrader_does_not_know(tiny_course):
    cell = new_code_cell("# answer: slope\nslope = 0.8")
    edit_notebook(tiny_course / SOURCE, lambda notebook: notebook.cells.append(cell))
    assert_refused(tiny_course, "# answer: slope")


def test_a_class_list_that_a_lecture_names(tiny_course):
    put(tiny_course / "notebooks/data/ramp.csv", "Student;Marks\nmade-up-2;3\n")
    assert_refused(tiny_course, "ramp.csv looks like a list of students")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.md", f"*{RUBRIC}*"),
        ("key.txt", SOLUTION.encode("utf-16")),
        ("old/gradebook.db", ""),
        ("backup.bak", b"SQLite format 3\0"),
        ("submitted/made-up-1/hw1/timestamp.txt", "2026"),
        ("notebooks/.lsq_saved/01_line.json", "{}"),
        ("page.html", "<p>3 of 3</p>"),
        ("marks.csv", "student,roll_number,total\n"),
        ("class.xlsx", class_list()),
        ("all.zip", zipped("more.zip", zipped("key.py", SOLUTION))),
        ("cut.zip", zipped("key.py", SOLUTION)[:40]),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[-6:-1] else "",
)
def test_a_secret_already_in_the_folder(tiny_course, name, content):
    put(tiny_course.parent / "public" / name, content)
    assert_refused(tiny_course, name)


def test_what_students_hand_back_can_be_published_again(tiny_course):
    public = tiny_course.parent / "public"
    lsq("publish", public)
    commit_all(public)
    for number, name in enumerate(["homework/hw1.ipynb", "notebooks/data/ramp.csv", "README.md"]):
        put(tiny_course / f"assignments/records/hw1/{number}", (public / name).read_bytes())
    result = lsq("publish", public)
    assert result.exit_code == 0, result.output


def test_a_students_own_file_or_feedback_is_known_under_another_name(tiny_course):
    put(tiny_course / "assignments/submitted/made-up-1/hw1/scan.pdf", "my working")
    stray = put(tiny_course.parent / "public/example.pdf", "my working")
    assert_refused(tiny_course, "example.pdf is a copy")
    stray.unlink()
    put(tiny_course / "notebooks/data/ramp.csv", "<p>3 of 3</p>")
    assert_refused(tiny_course, "ramp.csv is a copy")


def test_homework_tried_out_in_the_published_folder(tiny_course):
    def answer(notebook):
        notebook.cells[1].source = "# answer: total\ntotal = 5417"

    public = tiny_course.parent / "public"
    lsq("publish", public)
    edit_notebook(public / "homework/hw1.ipynb", answer)
    assert_refused(tiny_course, "homework/hw1.ipynb is homework with answers filled in")


def test_a_solution_deleted_but_still_in_the_history(tiny_course):
    public = tiny_course.parent / "public"
    key = put(public / "my key.ipynb", (tiny_course / SOURCE).read_bytes())
    commit_all(public)
    key.unlink()
    commit_all(public)
    assert_refused(tiny_course, "my key.ipynb holds a solution")


def test_innocent_files_and_earlier_blanks_pass(tiny_course):
    public = tiny_course.parent / "public"
    lsq("publish", public)
    commit_all(public)
    put(public / "advice.md", "To begin solution of any problem, add up. total = sum(weights)")
    put(public / "heights.csv", "age,height\n18,170\n")
    put(public / ".venv/pyvenv.cfg", "")
    put(public / ".venv/lib/feedback/__init__.py", "")
    source = tiny_course / SOURCE
    source.write_text(source.read_text().replace("# answer: total", "# answer: total (in cm)"))
    result = lsq("publish", public)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("total = 5417"),
        new_code_cell("%%time\nif True:\n    mean, total = 1, 5400 + 17"),
        new_code_cell("print(total == 5417)"),
        new_code_cell("abs(total - 5417) < 1"),
        new_code_cell("np.isclose(total, 5417)"),
        new_code_cell("def slope(x): return 2 * x"),
        new_code_cell("print(1)  # choice3='B'"),
        new_markdown_cell('Note to self: `choice3 = "B"`'),
        new_raw_cell('choice3 = "B"'),
    ],
    ids=lambda cell: cell.source[:20],
)
def test_a_scratch_cell_stops_its_homework_and_is_named(homework_with_a_choice, cell):
    edit_notebook(homework_with_a_choice / SOURCE, lambda notebook: notebook.cells.insert(2, cell))
    assert_refused(homework_with_a_choice, f"{SOURCE}, cell 3 (")


def test_unmarked_cells_that_give_nothing_away_go_out(homework_with_a_choice):
    given = new_code_cell("total = 0  # a start")
    given.metadata.nbgrader = {"grade_id": "given", "locked": True, "schema_version": 3}
    given.metadata.nbgrader |= {"grade": False, "solution": False}
    cells = [
        given,
        new_code_cell("import numpy as np\nweights = [1, 2]\nprint(total, slope(2) == 4)"),
        new_code_cell('choice3 = "..."\nscratch = 1\n[total for total in weights]'),
        new_markdown_cell('Answer with a letter, as in `choice3 = "Z"`.'),
    ]
    edit_notebook(homework_with_a_choice / SOURCE, lambda notebook: notebook.cells.extend(cells))
    result = lsq("publish", homework_with_a_choice.parent / "public")
    assert result.exit_code == 0, result.output


@pytest.fixture
def homework_with_a_choice(tiny_course):
    def add(notebook):
        more = 'choice3 = "B"\nscratch = 1\ndef slope(x):\n    return x + x\n### END'
        notebook.cells[1].source = notebook.cells[1].source.replace("### END", more)
        notebook.cells[2].source += "\nchoice3, slope"

    edit_notebook(tiny_course / SOURCE, add)
    return tiny_course
