"""Decide where each test runs.

A trusted test runs outside the sandbox, on copies of the answers, where no student can patch or
read it. Those are the tests that use `check`, or a file that students do not get. Any other test
runs in the student's own interpreter, as it does in nbgrader.
"""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

from lsq_widgets.grading.model import Assignment, Cell, GradingError
from lsq_widgets.notebook.names import Names, names_in, parse, with_calls
from lsq_widgets.notebook.order import ROLL_NUMBER

OUTSIDE_TAG = "outside-sandbox"
_CHECKS = re.compile(r"lsq_widgets\.homework(\.(check|expected|CheckFailed|\*)(\..*)?)?")
_CALLS_CHECK = re.compile(r"^[^#\n]*\bcheck\.\w+\(", re.MULTILINE)
# With these, a test means to change or watch the interpreter that the student's code runs in.
_PATCHES = {
    *("patch", "MonkeyPatch", "setattr", "delattr", "modules", "settrace", "setprofile"),
    *("redirect_stdout", "redirect_stderr", "capture_output"),
}


@dataclass(frozen=True)
class Trusted:
    """Code to run outside. First the `answers` are fetched, and any `unbound` names it lacks."""

    code: str
    answers: frozenset[str] = frozenset()
    unbound: frozenset[str] = frozenset()


@dataclass
class Plan:
    """What runs outside at each released cell, and the tests that depend on the roll number."""

    trusted: dict[Cell, Trusted] = field(default_factory=dict)
    trusted_tests: set[Cell] = field(default_factory=set)
    personal: set[str] = field(default_factory=set)


def source_files(assignment: Assignment) -> dict[str, Path]:
    """All that lies beside the homework's notebooks."""
    return {
        name.as_posix(): path
        for path in assignment.folder.rglob("*")
        if not {".ipynb_checkpoints", "__pycache__", ".git", ".lsq_saved"}
        & set((name := path.relative_to(assignment.folder)).parts)
        and path.is_file()
        and name.as_posix().removesuffix(".ipynb") not in assignment.notebooks
    }


def plan_tests(assignment: Assignment) -> Plan:
    """Raises GradingError for a test that neither side could judge faithfully."""
    plan, files = Plan(), source_files(assignment)
    for notebook in assignment.notebooks:
        cells = [cell for cell in assignment.cells_of(notebook) if cell.is_run]
        tests = _trusted_tests(assignment, cells, files)
        plan.trusted_tests.update(tests)
        plan.trusted |= _trusted_code(cells[: cells.index(tests[-1]) + 1] if tests else [], tests)
        personal = {ROLL_NUMBER}
        for cell in cells:
            names = _source_names(cell)
            if names.read & personal:
                personal |= names.assigned
                plan.personal |= {cell.name} if cell.is_test else set()
    return plan


def _source_names(cell: Cell) -> Names:
    return names_in(cell.solution if cell.is_answer else cell.complete)


def _trusted_tests(assignment: Assignment, cells: list[Cell], files: dict[str, Path]) -> list[Cell]:
    tests: list[Cell] = []
    imports: dict[str, str] = {}
    calls: dict[str, set[str]] = {}
    defined_in: dict[str, str] = {}
    answers: set[str] = set()
    for cell in cells:
        names = _source_names(cell)
        imports |= names.imports
        if cell.is_answer:
            answers |= names.assigned
            continue
        calls |= names.calls
        defined_in |= dict.fromkeys(names.calls, cell.complete)
        if not cell.is_test:
            continue
        # The test, with the set-up cells' functions and the homework's modules that it uses.
        read = with_calls(names.read, calls)
        used = {imports[name] for name in (read | {"*"}) & imports.keys()}
        modules = {
            f: p.read_text(errors="replace") for f, p in files.items() if _is_module(f, used)
        }
        used |= {name for text in modules.values() for name in names_in(text).imports.values()}
        texts = {cell.complete, *(defined_in[n] for n in read & calls.keys()), *modules.values()}
        nodes = [node for text in sorted(texts) if (tree := parse(text)) for node in ast.walk(tree)]
        withheld = sorted({*modules, *_named_files(files, nodes)} - assignment.files.keys())
        if any(map(_CHECKS.fullmatch, used)) or (
            any(map(_CALLS_CHECK.search, texts))
            and any(name.startswith("lsq_widgets") for name in imports.values())
        ):
            reason = "uses check"
        elif withheld:
            reason = f"reads {withheld[0]}, which students do not get"
        else:
            continue
        if patch := _patch_in(nodes, imports, answers):
            raise GradingError(
                f"Nothing was graded. The test {cell.name} {reason}, so it runs apart from "
                f"students' code, where its `{patch}` would not work. "
                "Move that part to a test cell of its own (docs/writing-tests.md)."
            )
        tests.append(cell)
    return tests


def _is_module(file: str, imported: set[str]) -> bool:
    dotted = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return file.endswith(".py") and any(f"{name}.".startswith(f"{dotted}.") for name in imported)


def _named_files(files: dict[str, Path], nodes: list[ast.AST]) -> list[str]:
    strings = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    named = {text.removeprefix("./") for text in strings}
    return [name for name, path in files.items() if named & {name, path.name}]


def _patch_in(nodes: list[ast.AST], imports: dict[str, str], answers: set[str]) -> str:
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Del()) if name in answers:
                return f"del {name}"
            case ast.Name(id=name) if imports.get(name, name).rpartition(".")[2] in _PATCHES:
                return name
            case ast.Call(func=ast.Attribute(attr="run_line_magic" | "run_cell_magic")):
                if (magic := ast.literal_eval(node.args[0])) != "matplotlib":
                    return f"%{magic}"
            case ast.Attribute(attr=name) if name in _PATCHES:
                return name
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                if ast.unparse(node).partition(".")[0] in imports:
                    return f"{ast.unparse(node)} ="
    return ""


def _trusted_code(cells: list[Cell], tests: list[Cell]) -> dict[Cell, Trusted]:
    """A name is the student's if a cell in the sandbox was the last to set it in the source."""
    steps: dict[Cell, Trusted] = {}
    answers: set[str] = set()
    ours: set[str] = set()
    imported: set[str] = set()
    calls: dict[str, set[str]] = {}
    for cell in cells:
        names = _source_names(cell)
        imported |= names.imports.keys()
        if cell.is_answer or (cell.is_test and cell not in tests):
            # A module cannot be sent over, so a test that needs it gets its own.
            code = "\n".join(line for line in names.import_lines if line.startswith("import "))
            modules = names_in(code).bound
            answers |= names.assigned | (names.changed - imported)
            answers |= names.imports.keys() - modules - ours
            ours |= modules
            steps |= {cell: Trusted(code)} if code else {}
            continue
        ours |= names.bound
        calls |= names.calls
        read = with_calls(names.read, calls)
        wanted = answers if names.is_opaque else answers & read
        steps[cell] = Trusted(cell.complete, frozenset(wanted), frozenset(read - ours - answers))
        answers -= names.imports.keys() if cell.is_test else names.bound
    return steps
