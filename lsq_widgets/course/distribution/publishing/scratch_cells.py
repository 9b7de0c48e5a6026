"""Finds the cells of a homework's source that nbgrader would release with an answer in them."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nbformat import NotebookNode

from lsq_widgets.course.content.code_uses import statements

ANSWER_MARK = re.compile(r"\s*(#|<!--) answer: ")


@dataclass(frozen=True)
class ScratchCell:
    """`number` counts the source's cells from 1, and `line` is what gives the answer away."""

    number: int
    text: str
    line: str


def scratch_cells(source: NotebookNode, blank: NotebookNode) -> Iterator[ScratchCell]:
    """Unmarked cells that set an answer, test its value, or repeat a hidden line about it.

    Whatever the instructor has marked for nbgrader, if only as read-only, is meant to go out.
    """
    hidden = _parsed(cell.source for cell in source.cells if _role(cell))
    shown = set(map(ast.dump, _parsed(cell.source for cell in blank.cells if _role(cell))))
    hidden = [statement for statement in hidden if ast.dump(statement) not in shown]
    solutions = _parsed(cell.source for cell in source.cells if _role(cell) == "solution")
    tests = _parsed(cell.source for cell in source.cells if _role(cell) == "grade")
    answers = {
        name for each in solutions if ast.dump(each) not in shown for name in _names_set(each)
    } & {name for each in tests for name in _names_read(each)}
    secrets = {
        ast.dump(each) for each in hidden if answers & (_names_set(each) | _names_read(each))
    }
    for number, cell in enumerate(source.cells, 1):
        grading = cell.metadata.get("nbgrader", {})
        if ANSWER_MARK.match(cell.source) and not grading.get("solution"):
            yield ScratchCell(number, cell.source, cell.source.strip().splitlines()[0])
        elif not any(map(grading.get, ("grade", "solution", "locked", "task"))) and (
            line := _telling_line(cell, answers, secrets)
        ):
            yield ScratchCell(number, cell.source, line)


def _role(cell: NotebookNode) -> str:
    grading = cell.metadata.get("nbgrader", {}) if cell.cell_type == "code" else {}
    return next(filter(grading.get, ("solution", "grade")), "")


def _parsed(cells: Iterable[str]) -> list[ast.stmt]:
    return [statement for cell in cells for statement in statements(cell)]


def _telling_line(cell: NotebookNode, answers: set[str], secrets: set[str]) -> str:
    for statement in statements(cell.source) if cell.cell_type == "code" else []:
        if answers & (_names_set(statement) | _names_judged(statement)):
            return ast.unparse(statement).splitlines()[0]
    # In a comment or in prose, only a hidden statement itself is evidence.
    for line in cell.source.splitlines():
        for words in (line, line.partition("#")[2], *re.findall("`([^`]+)`", line)):
            if secrets & set(map(ast.dump, statements(words.strip()))):
                return line.strip()
    return ""


def _names_read(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def _names_set(node: ast.AST) -> set[str]:
    """The notebook's names that get a value. A blank, an import or a loop's counter is none."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Assign(value=ast.Constant(value)) if value in (..., None, "..."):
            return set()
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.For(body=children):
            pass
        case ast.comprehension():
            return set()
        case _:
            children = list(ast.iter_child_nodes(node))  # type: ignore[arg-type]
    return {name for child in children for name in _names_set(child)}


def _names_judged(statement: ast.stmt) -> set[str]:
    """The names held against a value, as in `choice == "B"` or `check.key(choice, "B")`."""
    judged: list[ast.AST] = []
    for node in ast.walk(statement):
        match node:
            case ast.Compare(left, [ast.Eq()], [right]):
                judged += [left, right]
            case ast.Compare(ast.Call(ast.Name("abs"), [ast.BinOp(left, ast.Sub(), right)])):
                judged += [left, right]
            case ast.Call(function, args) if re.search(
                r"check\.(key|value)$|close$|equal$", ast.unparse(function)
            ):
                judged += args
    return {node.id for node in judged if isinstance(node, ast.Name)}
