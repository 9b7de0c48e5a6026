"""Solved, blank and altered copies of the homework notebooks."""

import ast
import copy
import io
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import nbformat
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearOutput, ClearSolutions
from traitlets.config.loader import PyFileConfigLoader

from lsq_widgets.homework import CheckFailed
from lsq_widgets.homework.findings import Marker

ASSIGNMENTS = Path(__file__).parents[2] / "assignments"
HOMEWORKS = sorted(path.stem for path in ASSIGNMENTS.glob("source/*/*.ipynb"))


def source(name):
    return copy.deepcopy(_source(name))


@cache
def _source(name):
    return nbformat.read(ASSIGNMENTS / "source" / name / f"{name}.ipynb", 4)


def released(name):
    config = PyFileConfigLoader(str(ASSIGNMENTS / "nbgrader_config.py")).load_config()
    notebook = source(name)
    for step in (ClearSolutions, ClearOutput, ClearHiddenTests, ClearMarkScheme):
        notebook, _ = step(config=config).preprocess(notebook, {})
    return notebook


def cell(notebook, grade_id):
    (found,) = (each for each in notebook.cells if role(each).get("grade_id") == grade_id)
    return found


def role(each):
    return each.metadata.get("nbgrader", {})


def fill_in(notebook, name):
    """Copy the model answers into the notebook."""
    for model in source(name).cells:
        if role(model).get("solution"):
            cell(notebook, role(model)["grade_id"]).source = model.source
    return notebook


def append(notebook, lines_by_grade_id):
    for grade_id, lines in lines_by_grade_id.items():
        cell(notebook, grade_id).source += f"\n{lines}"
    return notebook


def set_points(notebook, grade_id, points):
    """As an edit by hand must: the test's last line gives its marks, so that is scaled too."""
    test = cell(notebook, grade_id)
    scale = f"{points} / {role(test)['points']}"
    test.source = test.source.replace("check.marks(", f"{scale} * check.marks(")
    role(test)["points"] = points


def automatic_points(notebook):
    roles = map(role, notebook.cells)
    return {r["grade_id"]: r["points"] for r in roles if r.get("grade") and not r["solution"]}


def run(notebook):
    """Grade it in this process. Gives the findings of each test that lost marks, and each error."""
    names, lost = {"__name__": "__main__"}, {}
    with Marker() as marker:
        for each in _cells_that_run(notebook):
            try:
                exec(each.source, names)
            except Exception as error:
                lost[each.id] = error
            found = marker.findings()
            if role(each)["grade"] and found.share < 1:
                lost.setdefault(each.id, found)
    return lost


def self_checks(notebook):
    """What each test says to a student, by its id."""
    names, said = {"__name__": "__main__"}, {}
    for each in _cells_that_run(notebook):
        with redirect_stdout(io.StringIO()) as printed:
            try:
                exec(each.source, names)
            except CheckFailed as failure:
                print(f"✗ {failure.hint}")
        if role(each)["grade"]:
            said[each.id] = " ".join(printed.getvalue().split())
    return said


def _cells_that_run(notebook):
    """Those below the last test earn nothing, and a plot there is slow."""
    last = max(n for n, each in enumerate(notebook.cells) if role(each).get("grade"))
    return [each for each in notebook.cells[: last + 1] if each.cell_type == "code"]


def marked(name, edits, follow_through=True):
    """The findings of each test, for the solution with `edits` added to its answer cells."""
    names, found = {"__name__": "__main__"}, {}
    with Marker(follow_through) as marker:
        for each in _cells_that_run(_source(name)):
            failures, grade_id = [], role(each)["grade_id"]
            for statement in _statements(each.source) + _statements(edits.get(grade_id, "")):
                try:
                    exec(statement, names)
                except CheckFailed as failure:
                    failures.append(failure)
                except (TypeError, NameError, AttributeError):
                    assert role(each)["solution"] or failures, "only a blank may cause this"
            if role(each)["grade"]:
                found[grade_id] = marker.findings(failures)
    return found


def lost(found):
    return {test for test, each in found.items() if each.feedback and not each.followed_through}


@cache
def _statements(text):
    return [compile(ast.Module([node], []), "cell", "exec") for node in ast.parse(text).body]
