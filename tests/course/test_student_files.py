"""Which files students get, and how a command stops where nobody has said."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution import start
from tests.course.scratch import edit_notebook, lsq, put, snapshot, write_notebook

HW1 = "assignments/source/hw1"
RUNS = {"data/run1.csv", "data/run2.csv"}
STOCK = {"turkey.csv", "my data.csv", "data.csv", "run1.csv", "total", "test/cases.json", *RUNS}


def undeclared(handout):
    lines = "\n".join(handout.faults).splitlines()
    return {line.strip() for line in lines if line.startswith("  ")}


def beside_homework(
    course, *cells, files=STOCK, solution="", hidden_test="", rubric="", sandbox_only=()
):
    """The files that go out with the blank, and into the sandbox. All the rest are undeclared."""

    def add(notebook):
        for index, line in ((1, solution), (2, hidden_test), (4, rubric)):
            lines = notebook.cells[index].source.split("\n")
            notebook.cells[index].source = "\n".join([*lines[:-1], line, lines[-1]])
        notebook.cells.extend(cells)

    for name in files:
        put(course / HW1 / name, files[name] if isinstance(files, dict) else name)
    edit_notebook(course / HW1 / "hw1.ipynb", add)
    handout, assignment = hand_out(course, ["hw1"], checking=True), load_assignment(course, "hw1")
    given = {n.removeprefix("homework/") for n in handout.files if n.startswith("homework/")}
    assert set(assignment.files) == given - {"hw1.ipynb"} | set(sandbox_only)
    assert undeclared(handout) == {f"{HW1}/{name}" for name in set(files) - given}
    assert all(name in assignment.refusal for name in set(files) - set(assignment.files))
    return given - {"hw1.ipynb"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('open("turkey.csv")', {"turkey.csv"}),
        ("Fit the weights in turkey.csv.", {"turkey.csv"}),
        ("read('./my data.csv')", {"my data.csv"}),
        ("[the table](my%20data.csv)", {"my data.csv"}),
        ("%%time\n!head turkey.csv", {"turkey.csv"}),
        ('open("data/run1.csv")', {"data/run1.csv"}),
        (r'open("data\\run1.csv")', {"data/run1.csv"}),
        ('Path("data") / "run1.csv"', {"data/run1.csv"}),
        ('os.path.join("data", "run2.csv")', {"data/run2.csv"}),
        ('[read(f"data/run{n}.csv") for n in range(1, 3)]', RUNS),
        ('open("data/" + name)', RUNS),
        ('glob.glob("data/run*.csv")', RUNS),
        ('Path("data").glob("run?.csv")', RUNS),
        ("Use the files in `data/`.", RUNS),
        ("Add up the files of the data folder.", RUNS),
        ("Look in the folder `data`.", RUNS),
        # A word, a variable, a longer name or another place is not the file or the folder.
        ("Test the data, and find the total.", set()),
        ('table["data"], split("test"), `data`, train/test', set()),
        ("wild_turkey.csv, turkey.csv.gz, old/turkey.csv, https://a.invalid/data.csv", set()),
        ('save("data/mine.csv")', set()),
        ('glob.glob("*.csv"); os.listdir("."); Path(".").rglob("*")', set()),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_file_goes_if_students_text_names_it_or_its_folder(tiny_course, text, named):
    assert beside_homework(tiny_course, new_code_cell(text)) == named


@pytest.mark.parametrize("place", ["solution", "hidden_test", "rubric"])
def test_a_name_that_students_cannot_see_gives_nothing(tiny_course, place):
    assert beside_homework(tiny_course, **{place: 'open("turkey.csv"), glob("data/*")'}) == set()


def test_what_may_be_a_key_does_not_go_with_its_folder_or_by_its_name(tiny_course):
    keys = ["data/Answer_Key.csv", "data/slopes.csv", "data/private/b.csv", "solution.py"]
    question = new_markdown_cell("Fit the files in data/. Save your code as solution.py.")
    found = beside_homework(
        tiny_course,
        question,
        files={*RUNS, *keys},
        solution='read("data/run1.csv")',
        hidden_test='read("data/slopes.csv")',
    )
    assert found == RUNS


@pytest.mark.parametrize(
    ("question", "solution"),
    [
        ("Save your table as `out.csv`.", "write(table)"),
        ("Hand in out.csv.", 'table.to_csv("out.csv")'),
        ("Hand in out.csv.", 'np.savetxt("out.csv", read("turkey.csv"))'),
        ("Hand in out.csv.", 'open("out.csv", "w")'),
        ("Hand in out.csv.", 'Path("out.csv").write_text(table)'),
    ],
)
def test_what_a_run_of_the_solution_left_behind_is_asked_about(tiny_course, question, solution):
    put(tiny_course / "assignments/release/hw1/out.csv", "out.csv")
    cell = new_markdown_cell(f"{question} Start from turkey.csv.")
    files = {"out.csv", "turkey.csv"}
    found = beside_homework(
        tiny_course, cell, files=files, solution=solution, sandbox_only={"out.csv"}
    )
    assert found == {"turkey.csv"}


def test_modules_that_are_imported_go_with_what_they_name(tiny_course):
    used = {
        "helper.py": "import json, lab.tools\nopen('turkey.csv')",
        "lab/__init__.py": "",
        "lab/tools.py": "from . import units",
        "lab/units.py": "",
        "lab/deep/fit.py": "",
        "lib/extra.py": "",
        "script.py": "",
        "turkey.csv": "",
    }
    others = dict.fromkeys(["check.py", "worked.py", "plot.py", "lab/marks.py", "json/a.csv"], "")
    code = (
        "from lsq_widgets.homework import check\nfrom helper import go\nimport json\n%run script\n"
        "sys.path.insert(0, 'lib')\nimport extra\nplot(x)"
    )
    found = beside_homework(
        tiny_course,
        new_code_cell(code),
        files=used | others,
        solution="import worked",
        hidden_test="from lab import marks",
    )
    assert found == set(used)


@pytest.mark.parametrize("release", ["release", "out"])
def test_what_nbgrader_released_goes_unless_it_differs_or_is_named_like_a_key(tiny_course, release):
    assignments = tiny_course / "assignments"
    put(assignments / "nbgrader_config.py", f"c.CourseDirectory.release_directory = {release!r}")
    for name in (*RUNS, "key.csv", "withdrawn.csv"):
        put(assignments / release / "hw1" / name, name)
    put(assignments / release / "hw1/tools.py", "# with the working cut out")
    files = {*RUNS, "key.csv", "tools.py", "later.csv"}
    assert beside_homework(tiny_course, files=files, sandbox_only={"key.csv"}) == RUNS


@pytest.mark.parametrize("name", ["expected_output.txt", "data/answers.csv", "old/notes.ipynb"])
def test_grading_takes_a_released_file_whatever_it_is_called_and_publishing_asks(tiny_course, name):
    content = write_notebook(tiny_course / HW1 / name).read_bytes()
    copy = put(tiny_course / "assignments/release/hw1" / name, content)
    assignment = load_assignment(tiny_course, "hw1")
    assert (assignment.files, assignment.refusal) == ({name: content}, "")
    result = lsq("publish", tiny_course.parent / "out")
    assert result.exit_code == 1 and f'include = ["{HW1}/{name}"]' in result.output

    put(copy, "not the file that the source has")
    assignment = load_assignment(tiny_course, "hw1")
    assert not assignment.files and name in assignment.refusal


def test_a_notebook_that_nbgrader_would_not_blank_goes_only_if_someone_says_so(tiny_course):
    folder = tiny_course / HW1
    for name in ("working.ipynb", "reading.ipynb", "lib.ipynb", "old/last_year.ipynb"):
        write_notebook(folder / name, new_code_cell("1 + 1"))
    put(tiny_course / "assignments/release/hw1/reading.ipynb", "{}")
    cell = new_code_cell("%run lib.ipynb\n# see old/last_year.ipynb, in old/")
    edit_notebook(folder / "hw1.ipynb", lambda notebook: notebook.cells.append(cell))
    found = undeclared(hand_out(tiny_course, ["hw1"], checking=True))
    assert found == {f"{HW1}/old/last_year.ipynb", f"{HW1}/working.ipynb"}

    put(tiny_course / "course.toml", f'files.exclude = ["{HW1}/old", "{HW1}/working.ipynb"]')
    given = hand_out(tiny_course, ["hw1"]).homework
    assert list(given) == [f"homework/{name}.ipynb" for name in ("hw1", "lib", "reading")]
    assignment = load_assignment(tiny_course, "hw1")
    assert list(assignment.notebooks) == ["hw1", "lib", "reading"]
    assert (assignment.files, assignment.refusal) == ({}, "")


def test_what_computers_leave_in_a_folder_is_neither_given_nor_asked_about(tiny_course):
    plain = hand_out(tiny_course, ["hw1"]).files
    junk = [".DS_Store", "._a.csv", "Thumbs.db", "data/desktop.ini", "~$a.xlsx", "a.py~", "a.pyc"]
    for name in (*junk, "__pycache__/a.txt", "__MACOSX/a.csv", ".ipynb_checkpoints/a.csv"):
        put(tiny_course / HW1 / name, "")
        put(tiny_course / "notebooks" / name, "")
    put(tiny_course / HW1 / "autotests.yml", "")
    assert hand_out(tiny_course, ["hw1"]).files == plain


def test_lessons_in_sub_folders_go_once_a_lesson_links_to_them(tiny_course):
    lessons = tiny_course / "notebooks"
    text = '[more](unit%202/more.ipynb) ![a](<pictures/a b.png> "A") Upload `spans.csv`. drafts/'
    write_notebook(lessons / "05_mine.ipynb", new_markdown_cell(text))
    write_notebook(
        lessons / "unit 2/more.ipynb",
        new_markdown_cell('<img width=90 src="../pictures/c.png">'),
        new_code_cell("import tools"),
    )
    write_notebook(lessons / "drafts/exam.ipynb")
    needed = ["pictures/a b.png", "pictures/c.png", "spans.csv", "unit 2/tools.py"]
    for name in [*needed, "pictures/d.png", "tools.py"]:
        put(lessons / name, "")
    handout = hand_out(tiny_course, [], checking=True)
    assert {f"notebooks/{name}" for name in [*needed, "unit 2/more.ipynb"]} <= set(handout.files)
    left = ("drafts/exam.ipynb", "pictures/d.png", "tools.py")
    assert undeclared(handout) == {f"notebooks/{name}" for name in left}


@pytest.mark.parametrize("command", ["start", "publish", "site", "check"])
def test_an_undeclared_file_stops_every_route(tiny_course, command, monkeypatch):
    monkeypatch.setattr(start, "open_lab", lambda *arguments, **options: None)
    put(tiny_course / HW1 / "worked.txt", "5417")
    before = snapshot(tiny_course.parent)
    result = lsq(command, "--no-run" if command == "check" else tiny_course.parent / "out")
    assert result.exit_code == 1
    assert f'\ninclude = ["{HW1}/worked.txt"]' in result.output
    assert f'\nexclude = ["{HW1}/worked.txt"]' in result.output
    assert snapshot(tiny_course.parent) == before


@pytest.mark.parametrize(("key", "goes"), [("include", True), ("exclude", False)])
def test_either_printed_line_can_be_pasted_and_keeps_what_was_there(tiny_course, key, goes):
    odd, public = "notebooks/नोट्स [1].txt", tiny_course.parent / "public"
    for name in (odd, "notebooks/to-do.txt"):
        put(tiny_course / name, "")
    put(tiny_course / "course.toml", f'[files]\n{key} = ["notebooks/to-do.txt"]')
    lines = lsq("publish", public).output.splitlines()
    (line,) = [line for line in lines if line.startswith(f"{key} = ")]
    put(tiny_course / "course.toml", f"[files]\n{line}")
    result = lsq("publish", public)
    assert result.exit_code == 0, result.output
    assert (public / odd).exists() == (public / "notebooks/to-do.txt").exists() == goes
    assert (odd in result.output) == goes


def test_homework_that_is_not_out_is_not_asked_about(tiny_course):
    put(tiny_course / HW1 / "worked.txt", "5417")
    assert "homework/hw2.ipynb" in hand_out(tiny_course, ["hw2"]).files


def test_folders_and_patterns_are_included_and_excluding_wins(tiny_course):
    for name in ("notebooks/data/later.csv", "notebooks/to-do.txt", f"{HW1}/worked.txt"):
        put(tiny_course / name, "")
    shutil.copytree(tiny_course / HW1, tiny_course / "assignments/release/hw1")
    put(
        tiny_course / "course.toml",
        f'files.include = ["{HW1}", "notebooks/*.txt"]\n'
        f'files.exclude = ["{HW1}/worked.txt", "notebooks/data", "assignments/source/hw2"]',
    )
    files = hand_out(tiny_course, ["hw1", "hw2"]).files
    assert b"SOLUTION" not in files["homework/hw1.ipynb"] and "homework/hw2.ipynb" not in files
    assert [name for name in files if name.endswith(("txt", "csv"))] == ["notebooks/to-do.txt"]


@pytest.mark.parametrize("path", ["../assignments/grades/hw1.csv", ".lsq_saved/01_line.json"])
def test_a_file_outside_the_lessons_or_hidden_is_never_given(tiny_course, path):
    write_notebook(tiny_course / "notebooks/05_mine.ipynb", new_code_cell(f"open({path!r})"))
    assert not [name for name in hand_out(tiny_course, []).files if path.lstrip("./") in name]


@pytest.mark.slow
def test_autotest_templates_are_found_from_the_courses_folder(tiny_course):
    put(
        tiny_course / "assignments/autotests.yml",
        "python3:\n"
        '  dispatch: "type({{snippet}})"\n'
        '  normalize: "str({{snippet}})"\n'
        "  check: 'assert {{snippet}} == \"{{value}}\"'\n"
        '  templates: {default: [{test: "{{snippet}}", fail: wrong}]}\n',
    )

    def use_autotest(notebook):
        notebook.cells[1].source = "### BEGIN SOLUTION\ntotal = 6 * 7\n### END SOLUTION"
        notebook.cells[2].source = "### AUTOTEST total"

    edit_notebook(tiny_course / HW1 / "hw1.ipynb", use_autotest)
    test = load_assignment(tiny_course, "hw1").parts["p1"]
    assert test.complete.strip() == 'assert str(total) == "42"'
