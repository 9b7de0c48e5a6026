"""The lessons as stored. nbval checks their printed numbers; this checks their shape."""

import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

import lsq_widgets

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
START, *LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
WIDGETS = [name for name, home in lsq_widgets._HOMES.items() if home.startswith("widgets.")]
WIDGET = re.compile(rf"({'|'.join(WIDGETS)})\(")


def cells(path):
    return nbformat.read(path, 4).cells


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
def test_the_timings_add_up_to_what_the_start_page_promises(path):
    opening, *rest = (part[0].source for part in sections(path))
    minutes = sum(int(re.search(r"\*(\d+) minutes?\*", heading)[1]) for heading in rest)
    assert f"{minutes} minutes" in opening
    assert re.search(rf"\({path.name}\).*\| {minutes} \|", "".join(c.source for c in cells(START)))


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
    known = {each.name for each in LESSONS} | {f"../homework/{each.name}" for each in homework}
    links = re.findall(r"\]\((.*?)\)", "".join(cell.source for cell in cells(path)))
    assert links and set(links) <= known


@each_lesson
def test_an_answer_stays_folded_until_its_cell_is_run_but_a_widget_never_does(path):
    for before, cell in pairwise(cells(path)):
        folded = cell.metadata.get("jupyter", {}).get("outputs_hidden", False)
        if cell.cell_type == "code" and WIDGET.search(cell.source):
            assert not folded, cell.id
        elif cell.cell_type == "code" and "**Predict:**" in before.source:
            assert folded, cell.id


@each_lesson
def test_the_reader_is_told_to_run_a_cell_whose_answer_is_folded(path):
    for cell in cells(path):
        if cell.cell_type == "markdown":
            words = cell.source
        elif cell.metadata.get("jupyter", {}).get("outputs_hidden"):
            assert re.search(r"\b[Rr]un\b", words), cell.id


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
