"""Made-up homework and work, graded through the autograder's own interface."""

import json
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.blanks import release_homework
from lsq_widgets.course.demo import copy_homework
from lsq_widgets.grading.autograde import Autograder, can_sandbox
from lsq_widgets.grading.model import Limits, Work, digest
from tests.grading.classes import as_bytes
from tests.homework.notebooks import cell, released


def shipped(folder, name="hw1"):
    return load_assignment(copy_homework(folder), name)


def wipe(notebook, *grade_ids):
    for grade_id in grade_ids:
        cell(notebook, grade_id).source = cell(released("hw1"), grade_id).source
    return notebook


def hand_in(folder, files, true_roll_number="", listed=""):
    """`files` are notebooks and enclosures, by file name."""
    kept = {}
    for name, content in files.items():
        kept[name] = Path(folder, digest(as_bytes(content)))
        kept[name].write_bytes(as_bytes(content))
    notebooks = {n.removesuffix(".ipynb"): kept.pop(n) for n in files if n.endswith(".ipynb")}
    return Work(notebooks, kept, true_roll_number, listed)


def grade(assignment, works, jobs=2, sandboxed=None, pyodide=None, **limits):
    """Each student's result. The notebooks are harmless, so this also runs with no sandbox."""
    with Autograder(
        assignment,
        Limits(**limits),
        sandboxed=can_sandbox() if sandboxed is None else sandboxed,
        private=[assignment.folder.parents[2]],
        jobs=jobs,
        pyodide=pyodide,
    ) as grader:
        return dict(grader.grade_all(works))


def scores(result):
    return {name: verdict.score for name, verdict in result.verdicts.items() if verdict.is_test}


def lost(result):
    return {name for name, score in scores(result).items() if score != result.verdicts[name].points}


def for_student(result):
    """All of a result that feedback may show."""
    cells = [
        (c.text, c.error, () if c.is_private else c.outputs) for c in result.cells if c.by_student
    ]
    return str([cells, [verdict.hint for verdict in result.verdicts.values()]])


def marked(make, grade_id, source, **role):
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    flags |= {"grade_id": grade_id, "schema_version": 3} | role
    return make(source, metadata={"nbgrader": flags})


def given(grade_id, source):
    return marked(new_code_cell, grade_id, source, locked=True)


def answer(grade_id, solution):
    source = f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return marked(new_code_cell, grade_id, source, solution=True)


def graded(grade_id, points, source, hidden=""):
    source += f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return marked(new_code_cell, grade_id, source, grade=True, locked=True, points=points)


def outside(test):
    test.metadata.tags = ["outside-sandbox"]
    return test


def as_run(cell, order=1, error=""):
    """As Jupyter saves a cell that the student ran."""
    shown = [new_output("error", ename=error, evalue="", traceback=[])] if error else []
    cell.update(execution_count=order, outputs=shown)
    return cell


def own_homework(course, files, name="own", withheld=()):
    """Write a source, where a list is a notebook's cells. Gives it with its blank notebooks."""
    if withheld:
        paths = [f"assignments/source/{name}/{file}" for file in withheld]
        (course / "course.toml").write_text(f"files.exclude = {json.dumps(paths)}")
    folder = course / "assignments/source" / name
    for file, content in files.items():
        if isinstance(content, list):
            kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
            content = nbformat.writes(new_notebook(cells=content, metadata={"kernelspec": kernel}))
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(content, encoding="utf-8")
    blanks = {f: release_homework(course, folder / f)[0] for f in files if f.endswith(".ipynb")}
    return load_assignment(course, name), blanks


def answered(notebook, **answers):
    copy = nbformat.from_dict(json.loads(json.dumps(notebook)))
    for grade_id, text in answers.items():
        cell(copy, grade_id).source = text
    return copy
