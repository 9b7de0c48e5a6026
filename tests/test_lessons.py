"""The lessons as stored. nbval checks their printed numbers; this checks their shape."""

import ast
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

import lsq_widgets
from lsq_widgets.course.check.lesson_minutes import core_minutes
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.content.navigation import stated_minutes
from lsq_widgets.course.content.notebooks import notebook_title
from lsq_widgets.course.content.origin import Version, write_origin
from lsq_widgets.widgets.quiz.quiz_file import read_quiz, short_digest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
START, *LESSONS = sorted(NOTEBOOKS.glob("0[0-7]_*.ipynb"))
GLOSSARY = NOTEBOOKS / "glossary.ipynb"
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
WIDGETS = [name for name, home in lsq_widgets._HOMES.items() if home.startswith("widgets.")]
WIDGET = re.compile(rf"({'|'.join(WIDGETS)})\(")


def cells(path):
    return nbformat.read(path, 4).cells


def tags(cell):
    return cell.metadata.get("tags", [])


def prose(path):
    return "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")


def sections(path):
    found = [[]]
    for cell in cells(path):
        if cell.source.startswith("## "):
            found.append([])
        found[-1].append(cell)
    return found


@each_lesson
def test_each_section_runs_after_the_set_up_cell_alone(path, monkeypatch):
    monkeypatch.chdir(NOTEBOOKS)
    opening, *rest = ([c.source for c in part if c.cell_type == "code"] for part in sections(path))
    assert len(opening) == 1
    for section in rest:
        exec("\n".join(opening + section), {})


@each_lesson
def test_the_core_fits_the_stated_minutes_with_a_fifth_to_spare(path):
    stated = stated_minutes(nbformat.read(path, 4))
    assert core_minutes(cells(path), NOTEBOOKS) <= 0.8 * stated
    assert re.search(rf"\({path.name}\).*\| {stated} \|", prose(START))
    planned = 0
    for section in sections(path)[1:]:
        minutes = re.search(r"\*(\d+) minutes?\*", section[0].source)
        allowed = int(minutes[1]) if minutes else 0
        assert core_minutes(section, NOTEBOOKS) <= allowed, section[0].id
        planned += allowed
    assert planned == stated


@each_lesson
def test_further_reading_is_announced_and_runs_to_the_end_of_its_section(path):
    for section in sections(path):
        further = [cell for cell in section if "further-reading" in tags(cell)]
        assert further == section[len(section) - len(further) :]
        assert [cell for cell in section if "Further reading" in cell.source] == further[:1]


def test_every_section_of_the_first_lecture_is_in_its_core():
    headings = [section[0] for section in sections(LESSONS[0])[1:]]
    assert len(headings) == 11 and not any("further-reading" in tags(cell) for cell in headings)


@each_lesson
def test_the_core_runs_without_the_further_reading(path):
    """A name that only further reading defines would stop the projector's cells."""
    core, further = set(), set()
    for cell in cells(path):
        if cell.cell_type == "code":
            names = [node for node in ast.walk(ast.parse(cell.source)) if type(node) is ast.Name]
            defined = {name.id for name in names if type(name.ctx) is ast.Store}
            if "further-reading" in tags(cell):
                further |= defined
            else:
                core |= defined
                assert not {name.id for name in names} & (further - core), cell.id


@pytest.mark.parametrize("path", [START, *LESSONS], ids=lambda path: path.stem)
def test_a_picture_stands_in_for_each_widget(path):
    stored = path.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in stored and 'stderr",' not in stored
    assert len(stored) < 400_000
    # nbval passes any cell that is stored without output.
    code = [cell for cell in cells(path) if cell.cell_type == "code"]
    assert [cell.id for cell in code if not cell.outputs and "set-up" not in cell.id] == []
    for cell in code:
        if WIDGET.search(cell.source):
            assert "image/png" in cell.outputs[-1].data


@pytest.mark.parametrize("path", [START, *LESSONS], ids=lambda path: path.stem)
def test_links_lead_to_a_lesson_or_a_homework(path):
    homework = NOTEBOOKS.parent.glob("assignments/source/*/*.ipynb")
    known = {each.name for each in NOTEBOOKS.glob("*.ipynb")}
    known |= {f"../homework/{each.name}" for each in homework}
    links = re.findall(r"\]\((.*?)\)", "".join(cell.source for cell in cells(path)))
    assert GLOSSARY.name in links and set(links) <= known


@each_lesson
def test_an_answer_stays_folded_until_its_cell_is_run_but_a_widget_never_does(path):
    for before, cell in pairwise(cells(path)):
        folded = cell.metadata.get("jupyter", {}).get("outputs_hidden", False)
        if cell.cell_type == "code" and WIDGET.search(cell.source):
            assert not folded, cell.id
        elif cell.cell_type == "code" and "**Predict:**" in before.source:
            assert folded, cell.id


@each_lesson
def test_a_vote_ends_with_its_options_and_fits_a_phone(path):
    for cell in cells(path):
        for tag in tags(cell):
            if tag.startswith(("vote=", "guess=")):
                assert cell.source.startswith("**Predict:**") and len(cell.source.split()) < 50
            if tag.startswith("vote="):
                options = cell.source.split("\n\n")[-1].splitlines()
                assert len(options) >= max(2, int(tag[5:])), cell.id
                assert all(option.startswith("- ") for option in options), cell.id


@each_lesson
def test_every_typed_array_holds_floats(path):
    """In a browser, NumPy's integers have 32 bits and overflow with no error."""
    for cell in cells(path):
        for array in re.findall(r"np\.array\(.*", cell.source):
            assert "dtype=float" in array, cell.id


def test_the_first_worked_example_gives_the_slope_for_large_x(capsys):
    code = {cell.id: cell.source for cell in cells(LESSONS[0])}
    typed = code["n1-47"].replace("1, 2, 3, 4, 5", "10000, 20000, 30000, 40000, 50000")
    exec("\n".join([code["n1-set-up"], typed, code["n1-51"]]), {})
    assert "b = 0.000060   a = 2.200000" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lesson", "term"),
    [
        (0, "scatter plot"),
        (0, "coefficient of determination"),
        (3, "null hypothesis"),
        (3, "statistically significant"),
        (4, "critical value"),
        *((5, term) for term in ("scatter plot", "weak", "moderate", "strong", "population")),
        *((5, term) for term in ("null hypothesis", "statistically significant", "confounder")),
        (5, "regression towards the mean"),
        (6, "monotonic"),
    ],
)
def test_a_standard_term_is_defined_where_it_first_appears_and_in_the_glossary(lesson, term):
    text = re.sub(r"^#.*", "", prose(LESSONS[lesson]), flags=re.MULTILINE).lower()
    assert text.index(term) == text.index(f"**{term}**") + 2
    assert f"**{term}" in prose(GLOSSARY).lower()


@each_lesson
def test_a_dropped_lesson_is_never_mentioned_by_the_others(path, tmp_path):
    """Nor is the course for which the lessons were first written, once it has its own title."""
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    shipped = {f"notebooks/{each.name}": each.read_bytes() for each in folder.glob("*.ipynb")}
    write_origin(tmp_path, {name: Version.of(name, data) for name, data in shipped.items()})
    (tmp_path / "course.toml").write_text('title = "Physics 1"')
    (folder / path.name).unlink()
    (folder / "quizzes" / f"{path.stem[3:]}.toml").unlink()
    name = notebook_title(nbformat.read(path, 4)).partition(":")[0]
    for file, content in hand_out(tmp_path, []).files.items():
        if file.startswith("notebooks/"):
            assert not re.search(f"{name}|BDS113|Unit IV|Lecture 25", content.decode()), file


def test_the_quizzes_keep_the_words_by_which_saved_answers_are_found():
    """Release 0.2.0 saved only digests of a question and its options. Reasons may change."""
    quizzes = [read_quiz(NOTEBOOKS / "quizzes" / f"{path.stem[3:]}.toml") for path in LESSONS]
    questions = [question for quiz in quizzes for question in quiz.questions]
    texts = sorted(each.text for question in questions for each in [question, *question.options])
    assert short_digest("\n".join(texts)) == "1b6920813c01"  # worked out from that release's files


@pytest.mark.slow
def test_no_set_up_cell_imports_scipy_or_matplotlib():
    set_ups = [cell.source for path in LESSONS for cell in cells(path) if "set-up" in cell.id]
    absent = "import sys; sys.modules.update(scipy=None, matplotlib=None)"
    assert len(set_ups) == len(LESSONS)
    subprocess.run([sys.executable, "-X", "utf8", "-c", "\n".join([absent, *set_ups])], check=True)


@pytest.mark.slow
def test_the_lesson_on_results_reaches_its_first_widget_on_numpy_alone():
    code = [cell.source for cell in cells(LESSONS[4]) if cell.cell_type == "code"]
    first = next(i for i, source in enumerate(code) if WIDGET.search(source))
    absent = "import sys; sys.modules.update(scipy=None, matplotlib=None)"
    script = "\n".join([absent, *code[:first], f"print({code[first]})"])
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8"
    )
    assert "1 of 1 hit" in run.stdout, run.stderr


@pytest.mark.slow
def test_nbval_fails_when_a_widgets_number_changes(tmp_path):
    altered = tmp_path / "altered.ipynb"
    altered.write_text(START.read_text("utf-8").replace("S = 26.84", "S = 26.85"), "utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", altered.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 1 and "S = 26.85" in run.stdout
