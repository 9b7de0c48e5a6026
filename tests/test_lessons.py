"""The lessons as stored. nbval checks their printed numbers; this checks their shape."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
START, *LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
WIDGET = re.compile(r"(FitExplorer|DataTable|Quiz|Practice|ResistorBench)\(")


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


def test_nbval_fails_when_a_widgets_number_changes(tmp_path):
    altered = tmp_path / "altered.ipynb"
    altered.write_text(START.read_text("utf-8").replace("1.057x", "1.058x"), "utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", altered.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 1 and "1.058x" in run.stdout
