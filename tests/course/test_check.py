"""`lsq check` on a sound course, and on one with every kind of fault at once."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lsq_widgets.course.check.course import check_course
from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.content.origin import Version, write_origin
from tests.course.scratch import (
    HIDDEN_TEST,
    SOLUTION,
    edit_notebook,
    lsq,
    put,
    snapshot,
    write_notebook,
)

HW1, HW2 = (f"assignments/source/{name}/{name}.ipynb" for name in ("hw1", "hw2"))
MINE = "notebooks/05_mine.ipynb"


@pytest.fixture
def course(tiny_course):
    def give_data(notebook):
        notebook.cells[1].source = "weights, heights = [1], [5417]\n" + notebook.cells[1].source

    (tiny_course / "notebooks/quizzes/line.toml").unlink()
    for name in (HW1, HW2):
        edit_notebook(tiny_course / name, give_data)
    return tiny_course


def faults(course):
    return check_course(course, run=False).faults


def assert_found(found, *expected):
    """Each fault is found once, with its place and its cause, and nothing else is."""
    for place, cause in expected:
        assert sum(place in each and cause in each for each in found) == 1, (place, cause, found)
    assert len(found) == len(expected), found


def test_a_sound_course_passes(course):
    result = lsq("check", "--no-run")
    assert result.exit_code == 0, result.output
    assert "No faults" in result.output


@pytest.mark.parametrize(
    "text",
    [
        "[a](02_gone.ipynb)",
        "[a](01_Line.ipynb)",
        "[a](01_line.ipynb#Nowhere)",
        "[a](#Nowhere)",
        "![a](pictures/gone.png)",
        '<img src="gone.png">',
        "![a](attachment:gone.png)",
        "[a][1]\n\n[1]: gone.pdf",
        "[a](../homework/hw9.ipynb)",
        "[a](../assignments/source/hw1/hw1.ipynb)",
    ],
)
def test_a_dead_link(course, text):
    write_notebook(course / MINE, new_code_cell(""), new_markdown_cell(text))
    assert_found(faults(course), (f"{MINE}, cell 2", "is dead"))


def test_links_that_work_and_what_only_looks_like_one(course):
    text = (
        "## 2. *Why* χ²?\n<a id='here'></a>[a](#2.-Why-%CF%87%C2%B2?) [b](#here) "
        "[c](data/ramp.csv) "
        "[d](01_line.ipynb#The-line) [e](https://example.invalid/x) [f](mailto:a@example.invalid) "
        "$f[x](y)$ `[g](gone)` <!-- [h](gone) -->\n```\nrows[0](gone)\n```"
    )
    write_notebook(course / MINE, new_markdown_cell(text))
    assert faults(course) == []


def test_a_link_to_a_notebook_that_is_held_back_is_no_fault(course):
    write_notebook(course / MINE)
    write_notebook(course / "notebooks/06_more.ipynb", new_markdown_cell("[a](05_mine.ipynb)"))
    put(course / "course.toml", f'files.exclude = ["{MINE}", "{HW2}"]')
    assert faults(course) == []


def test_a_dropped_lesson_needs_no_edit_of_the_links_to_it(course):
    lesson = "notebooks/01_line.ipynb"
    write_origin(course, {lesson: Version.of(lesson, (course / lesson).read_bytes())})
    start = new_markdown_cell("- [Line](01_line.ipynb)\n- [Typo](5_mine.ipynb)")
    write_notebook(course / "notebooks/00_start_here.ipynb", start)
    write_notebook(course / MINE, new_markdown_cell("Next: [lines](01_line.ipynb)"))
    (course / lesson).unlink()
    (course / "notebooks/data/ramp.csv").unlink()
    assert_found(faults(course), ("00_start_here", "5_mine"))


def test_files_that_cannot_be_read_hide_no_other_fault(course):
    def cite(notebook):
        notebook.cells[2].metadata.lsq = {"lesson": "normal equations"}
        notebook.cells[2].source += '\nMistake("a", "residuls"), Mistake("b", "Week 9, section 2")'
        notebook.cells[
            2
        ].source += '\nMistake("c", "pendulums"), Mistake("d", "The line, section 1")'
        notebook.cells[2].source += '\nMistake("e", "our textbook, page 40")'
        notebook.cells.append(new_code_cell("total = 5417"))

    put(course / "course.toml", 'titel = "x"\nhomework.hw1.due = 2027-01-15T17:00:00')
    put(course / "notebooks/02_cut.ipynb", "{")
    put(course / "notebooks/to-do.txt", "")
    put(course / HW2, (course / HW2).read_text().replace("### END SOLUTION", ""))
    put(course / "notebooks/quizzes/mine.toml", "[[question]]\ntext = 'Why?'")
    edit_notebook(course / HW1, cite)
    write_notebook(
        course / MINE,
        new_markdown_cell("[a](gone.ipynb)", metadata={"lsq": {"topics": ["pendulums"]}}),
        new_code_cell(HIDDEN_TEST),
        new_code_cell(f"### BEGIN SOLUTION\n{SOLUTION}"),
    )
    before = snapshot(course)
    assert_found(
        faults(course),
        ("course.toml", "titel"),
        ("course.toml", "homework.hw1.due"),
        ("notebooks/to-do.txt", "exclude = "),
        ("notebooks/02_cut.ipynb", "not a readable"),
        (HW2, "END SOLUTION"),
        ("notebooks/quizzes/mine.toml, question 1", "options"),
        (f"{MINE}, cell 1", "gone.ipynb"),
        (f"{MINE}, cell 2", "repeats what is hidden"),
        (f"{MINE}, cell 3", "holds a solution"),
        (f"{HW1}, cell 6", "gives an answer away"),
        (f"{HW1}, cell 3", "no lesson teaches 'normal equations'"),
        (f"{HW1}, cell 3", "Is it 'residuals'?"),
        (f"{HW1}, cell 3", "no lesson is called 'Week 9'"),
    )
    assert lsq("check", "--no-run").exit_code == 1 and snapshot(course) == before


@pytest.mark.slow
def test_faults_that_only_running_shows(course):
    def printed(code, text, *tags):
        outputs = [new_output("stream", text=text)] if text else []
        return new_code_cell(code, outputs=outputs, metadata={"tags": list(tags)})

    write_notebook(
        course / MINE,
        printed("print(6 * 7, object())", "42 <object object at 0x1>\n"),
        printed("print(6 * 9)", "42\n"),
        printed("print(6 * 8)", ""),
        printed("print(id(0))", "1\n", "nbval-ignore-output"),
        printed("notes = open('txt.od-ot'[::-1])", ""),
        printed("notes", ""),
    )
    put(course / "notebooks/to-do.txt", "Set the exam.")
    put(course / "course.toml", 'files.exclude = ["notebooks/to-do.txt"]')
    write_notebook(course / "notebooks/06_dies.ipynb", new_code_cell("import os\nos._exit(1)"))
    put(course / HW1, (course / HW1).read_text().replace("total == 5417", "total == 5418"))
    put(course / HW2, (course / HW2).read_text().replace("# answer: total", "total = 5417"))
    before = snapshot(course)
    report = check_course(course)
    assert_found(
        report.faults,
        (f"{MINE}, cell 2", "'42' where a run gives '54'"),
        (f"{MINE}, cell 3", "nothing where a run gives '48'"),
        (f"{MINE}, cell 5", "to-do.txt"),
        ("06_dies.ipynb, cell 1", "ends Python"),
        (f"{HW1}, cell 3", "the solution fails this test, and earns 0 of 1"),
        (f"{HW2}, cell 3", "a blank homework earns 1 of 1"),
    )
    assert any("01_line.ipynb has no stored outputs" in note for note in report.notes)
    assert snapshot(course) == before


@pytest.mark.slow
def test_the_shipped_course_passes():
    report = check_course(edition_root())
    assert (report.faults, report.notes) == ([], [])


def test_outside_a_course_nothing_is_called_sound(course, monkeypatch):
    monkeypatch.chdir(course / "notebooks")
    result = lsq("check")
    assert result.exit_code == 1 and "is not a course" in result.output
