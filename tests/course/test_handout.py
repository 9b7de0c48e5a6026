"""Which files students get, and what the instructor is told of the rest."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.content.handout import files_beside, hand_out
from lsq_widgets.course.content.material import blank_homework
from tests.course.scratch import edit_notebook, put, write_notebook

HW1 = "assignments/source/hw1"
STOCK = ["key.csv", "turkey.csv", "my data.csv", "data/key.csv", "data/run1.csv", "data/run2.csv"]
RUNS = {"data/run1.csv", "data/run2.csv"}


def beside_homework(course, *cells, solution=""):
    def add(notebook):
        notebook.cells[1].source = notebook.cells[1].source.replace(
            "### END", f"{solution}\n### END"
        )
        notebook.cells.extend(cells)

    for name in STOCK:
        put(course / HW1 / name, name)
    source = course / HW1 / "hw1.ipynb"
    edit_notebook(source, add)
    handout = hand_out(course, ["hw1"])
    given = {n.removeprefix("homework/") for n in handout.files if n.startswith("homework/")}
    sandbox = files_beside(course, "hw1", {source: blank_homework(course, source)})
    assert set(sandbox) == given - {"hw1.ipynb"}
    assert all(name in sandbox or f"{HW1}/{name}" in handout.left_out for name in STOCK)
    return set(sandbox)


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ('open("turkey.csv")  # marked against "key.csv"', {"turkey.csv"}),
        ("read('./my data.csv')", {"my data.csv"}),
        ('x = ___ ___\nwith open("turkey.csv") as file:\n    ...', {"turkey.csv"}),
        ("%%time\n!head turkey.csv", {"turkey.csv"}),
        ('Path("data") / "key.csv"', {"data/key.csv"}),
        ('os.path.join("data", "key.csv")', {"data/key.csv"}),
        (r'open("data\\run1.csv")', {"data/run1.csv"}),
        ('DATA = Path.cwd() / "data"\nopen(DATA / "run1.csv")', {"data/run1.csv"}),
        ('[read(f"data/run{n}.csv") for n in range(1, 3)]', RUNS),
        ('RUNS = ["run1", "run2"]\nfor r in RUNS:\n    open("data/" + r + ".csv")', RUNS),
        ('glob.glob("data/run*.csv")', RUNS),
        ('Path("data").glob("run?.csv")', RUNS),
        ('open(f"{input()}.csv"); open(unknown / "key.csv")', set()),
        ('glob.glob("*.csv"); os.listdir("."); Path(".").rglob("*")', set()),
        (f'print("{"long " * 2000}", "\\0")', set()),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_file_goes_only_if_code_is_known_to_use_it(tiny_course, code, needed):
    assert beside_homework(tiny_course, new_code_cell(code)) == needed


def test_a_file_that_only_the_solution_reads_goes_if_the_question_speaks_of_it(tiny_course):
    question = new_markdown_cell("Fit the weights in turkey.csv. I mark with `data/key.csv`.")
    solution = 'read("turkey.csv"), read("key.csv")'
    assert beside_homework(tiny_course, question, solution=solution) == {"turkey.csv"}


def test_modules_bring_what_they_import_and_read(tiny_course):
    modules = {
        "helper.py": "import json, lab.tools\nopen('turkey.csv')",
        "lab/__init__.py": "",
        "lab/tools.py": "from . import units\nfrom .deep.fit import line",
        "lab/units.py": "TABLE = Path(__file__).resolve().parent / 'key.csv'",
        "lab/deep/fit.py": "open(os.path.join(os.path.dirname(__file__), '..', 'b.txt'))",
        "lab/key.csv": "",
        "lab/b.txt": "",
        "lib/extra.py": "import helper",
        "script.py": "",
    }
    for name, text in (modules | {"solution.py": "", "lab/answers.py": ""}).items():
        put(tiny_course / HW1 / name, text)
    cell = new_code_cell("sys.path.insert(0, 'lib')\nfrom extra import go\n%run script")
    found = beside_homework(tiny_course, cell, solution="import solution")
    assert found == {*modules, "turkey.csv"}


def test_a_linked_notebook_beside_a_homework_stays_behind(tiny_course):
    write_notebook(tiny_course / HW1 / "old/solved.ipynb")
    assert beside_homework(tiny_course, new_markdown_cell("[last year](old/solved.ipynb)")) == set()


def test_lessons_in_sub_folders_go_once_a_lesson_links_to_them(tiny_course):
    lessons = tiny_course / "notebooks"
    text = '[more](unit%202/more.ipynb) ![a](<pictures/a b.png> "A") Upload `spans.csv`.'
    write_notebook(lessons / "05_mine.ipynb", new_markdown_cell(text))
    write_notebook(
        lessons / "unit 2/more.ipynb",
        new_markdown_cell('<img width=90 src="../pictures/c.png"> `![code](../pictures/d.png)`'),
        new_code_cell("import tools"),
    )
    write_notebook(lessons / "drafts/exam.ipynb")
    needed = ["pictures/a b.png", "pictures/c.png", "spans.csv", "unit 2/tools.py"]
    for name in [*needed, "pictures/d.png", "tools.py"]:
        put(lessons / name, "")
    handout = hand_out(tiny_course, [])
    assert {f"notebooks/{name}" for name in [*needed, "unit 2/more.ipynb"]} <= set(handout.files)
    assert handout.left_out == [
        f"notebooks/{name}"
        for name in ("drafts/exam.ipynb", "pictures/d.png", "to-do.txt", "tools.py")
    ]


def test_the_advice_given_for_a_file_left_out_works(tiny_course):
    notes = hand_out(tiny_course, []).notes()
    assert "  notebooks/to-do.txt" in notes
    put(tiny_course / "course.toml", "\n".join(notes[-2:]))
    handout = hand_out(tiny_course, [])
    assert "notebooks/to-do.txt" in handout.files and handout.notes() == []


def test_folders_and_patterns_are_included_and_excluding_wins(tiny_course):
    put(tiny_course / "notebooks/data/later.csv", "")
    put(
        tiny_course / "course.toml",
        f'files.include = ["{HW1}", "notebooks/*.txt"]\n'
        f'files.exclude = ["{HW1}/worked.txt", "notebooks/data"]',
    )
    handout = hand_out(tiny_course, ["hw1"])
    assert b"SOLUTION" not in handout.files["homework/hw1.ipynb"]
    assert [n for n in handout.files if n.endswith(("txt", "csv"))] == ["notebooks/to-do.txt"]
    (note,) = handout.notes()
    assert "01_line.ipynb uses notebooks/data/ramp.csv" in note and "excludes" in note


@pytest.mark.parametrize("path", ["../assignments/grades/hw1.csv", ".lsq_saved/01_line.json"])
def test_a_file_outside_the_lessons_or_hidden_is_named_and_never_given(tiny_course, path):
    write_notebook(tiny_course / "notebooks/05_mine.ipynb", new_code_cell(f"open({path!r})"))
    handout = hand_out(tiny_course, [])
    name = path.lstrip("./")
    assert not [each for each in handout.files if name in each]
    assert "05_mine.ipynb uses" in handout.barred[0] and name in handout.barred[0]
