"""Decide where each test runs.

A test that names `check`, or has the tag "outside-sandbox", runs outside the sandbox on copies of
the answers. There no student can patch it or read it. Any other test runs in the student's own
interpreter, as it does in nbgrader.
"""

import ast
import re
from collections.abc import Iterator, Set
from fnmatch import fnmatch
from pathlib import Path

from msgspec import Struct

from lsq_widgets.notebook.names import names_in, parse
from lsq_widgets.notebook.order import ROLL_NUMBER

from ..model import Assignment, Cell, GradingError

OUTSIDE_TAG = "outside-sandbox"
ADD_THE_TAG = f'add this line to the metadata of the test\'s cell:  "tags": ["{OUTSIDE_TAG}"]'
_CHECK = "lsq_widgets.homework.check"
# As an attribute of the package, or after a magic such as %timeit.
_CALLS_CHECK = re.compile(r"(homework\.|^%\w+ +)check\.", re.MULTILINE)
_NOT_CONTENT = {".ipynb_checkpoints", "__pycache__", ".git", ".lsq_saved"}
# With these, a test means to change or watch the interpreter that the student's code runs in.
_PATCHES = {
    *("patch", "MonkeyPatch", "setattr", "delattr", "modules", "settrace", "setprofile"),
    *("redirect_stdout", "redirect_stderr", "capture_output"),
}


class OutsideStep(Struct):
    """Code to run outside. First the `answers` are fetched, and any `unbound` names it lacks."""

    code: str
    answers: Set[str] = set()
    unbound: Set[str] = set()


class Plan(Struct):
    """What runs outside at each released cell, and the tests that depend on the roll number."""

    steps: dict[Cell, OutsideStep] = {}
    outside_tests: set[Cell] = set()
    personal: set[str] = set()


def source_files(assignment: Assignment) -> dict[str, Path]:
    """All that lies beside the homework's notebooks."""
    return {
        name.as_posix(): path
        for path in assignment.folder.rglob("*")
        if _NOT_CONTENT.isdisjoint((name := path.relative_to(assignment.folder)).parts)
        and path.is_file()
        and name.as_posix().removesuffix(".ipynb") not in assignment.notebooks
    }


def plan_tests(assignment: Assignment) -> Plan:
    """Raises GradingError for a test that cannot work where it would run."""
    plan, withheld = Plan(), sorted(source_files(assignment).keys() - assignment.files.keys())
    for notebook in assignment.notebooks:
        _plan_notebook(plan, [c for c in assignment.cells_of(notebook) if c.is_run], withheld)
    return plan


def _plan_notebook(plan: Plan, cells: list[Cell], withheld: list[str]) -> None:
    """A name is the student's if a cell in the sandbox was the last to set it in the source."""
    steps: dict[Cell, OutsideStep] = {}
    imports: dict[str, str] = {}
    answers, ours, read_by_set_up = set[str](), set[str](), set[str]()
    personal = {ROLL_NUMBER}
    for cell in cells:
        names = names_in(cell.solution if cell.is_answer else cell.complete)
        imports |= names.imports
        if names.read & personal:
            personal |= names.assigned
            if cell.is_test:
                plan.personal.add(cell.name)
        used = {imports[name] for name in names.read & imports.keys()}
        # After `import *`, `check` is ours unless the homework has a `check` of its own.
        own = answers | ours | names.bound
        names_check = any(name.startswith(_CHECK) for name in used) or "check" in names.read - own
        is_outside = names_check or _CALLS_CHECK.search(cell.complete) or OUTSIDE_TAG in cell.tags
        if cell.is_answer or (cell.is_test and not is_outside):
            if cell.is_test:
                _refuse_withheld_files(cell, used, withheld)
            # A module cannot be sent over, so a test that needs it gets its own.
            code = "\n".join(line for line in names.import_lines if line.startswith("import "))
            modules = names_in(code).bound
            answers |= names.assigned | (names.changed - imports.keys())
            answers |= names.imports.keys() - modules - ours
            ours |= modules
            steps[cell] = OutsideStep(code)
            continue
        ours |= names.bound
        # The test may call any function of a set-up cell, so it gets the answers that those read.
        read = names.read | read_by_set_up
        wanted = set(answers) if names.is_opaque else answers & read
        steps[cell] = OutsideStep(cell.complete, wanted, read - ours - answers)
        if cell.is_test:
            _refuse_patches(cell, imports, answers)
            plan.outside_tests.add(cell)
            plan.steps |= steps  # Nothing after the last such test has to run outside.
        if names.calls or "lambda" in cell.complete:
            read_by_set_up |= names.read
        answers -= names.imports.keys() if cell.is_test else names.bound


def _refuse_withheld_files(test: Cell, imported: set[str], files: list[str]) -> None:
    """In the sandbox, a test that looks for such a file might find none, and so pass."""
    texts = (node.value for node in _nodes(test) if isinstance(node, ast.Constant))
    paths = {
        t.removeprefix("./").rstrip("/") for t in texts if isinstance(t, str) and t.strip("*?")
    }
    paths |= {name.partition(".")[0] + ending for name in imported for ending in ("", ".py")}
    for file in files:
        if any(fnmatch(file, path) or file.startswith(f"{path}/") for path in paths):
            raise GradingError(
                f"Nothing was graded. The test {test.name} reads {file}, which students do not "
                f"get. To run it where it can read that file, {ADD_THE_TAG}"
            )


def _refuse_patches(test: Cell, imports: dict[str, str], answers: set[str]) -> None:
    for node in _nodes(test):
        match node:
            case ast.Name(id=name, ctx=ast.Del()) if name in answers:
                patch = f"del {name}"
            case ast.Name(id=patch) | ast.Attribute(attr=patch) if (
                imports.get(patch, patch).rpartition(".")[2] in _PATCHES
            ):
                pass
            case ast.Call(
                func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                args=[ast.Constant(value=str(magic)), *_],
            ) if magic != "matplotlib":
                patch = f"%{magic}"
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if (
                ast.unparse(node).partition(".")[0] in imports
            ):
                patch = f"{ast.unparse(node)} ="
            case _:
                continue
        raise GradingError(
            f"Nothing was graded. The test {test.name} uses check or has the tag {OUTSIDE_TAG}, "
            f"so it runs apart from students' code, where its `{patch}` would not work. "
            "Move that part to a test cell of its own (docs/writing-tests.md)."
        )


def _nodes(test: Cell) -> Iterator[ast.AST]:
    return ast.walk(parse(test.complete) or ast.Pass())
