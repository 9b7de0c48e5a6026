"""Look over a homework notebook before it is handed in, without running it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .answers import is_blank
from .roll_number import normalise_roll_number

_MARKER = re.compile(r"^[ \t]*(?:#|<!--)[ \t]*answer:[ \t]*([\w-]*\w)", re.MULTILINE | re.I)
_HEADING = re.compile(r"^#+[ \t]+(Problem \d+)", re.MULTILINE)
_NOT_WRITING = re.compile(r"<!--.*?-->|YOUR ANSWER HERE|^# *answer:[^\n]*", re.DOTALL | re.M)
_ROLL_NUMBER = "roll_number"


@dataclass(frozen=True)
class Review:
    """`unanswered` names what is wholly or partly blank; `problems` are sentences to act on."""

    roll_number: str | None
    unanswered: list[str]
    problems: list[str]


@dataclass
class _Answer:
    """An answer cell's text, and that of any cells the student added straight after it."""

    name: str
    written: bool
    sources: list[str] = field(default_factory=list)


def review_notebook(notebook: dict[str, Any]) -> Review:
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    cells = [cell for cell in cells if isinstance(cell, dict)] if isinstance(cells, list) else []
    answers = _find_answers(cells)
    if not answers:
        return Review(None, [], ["This notebook has no answer cells. Is it the homework?"])

    roll_number, unanswered, problems = None, [], []
    for grade_id, answer in answers.items():
        if answer.written:
            if not any(_NOT_WRITING.sub("", source).strip() for source in answer.sources):
                unanswered.append(answer.name)
            continue
        trees = [_parse(source) for source in answer.sources]
        code = [statement for tree in trees if tree for statement in tree.body]
        if grade_id == _ROLL_NUMBER:
            value = _last_values(code).get("ROLL_NUMBER")
            if isinstance(value, ast.Constant):
                roll_number = normalise_roll_number(value.value) or None
            elif value or None in trees:
                problems.append('Put your roll number between quotes: ROLL_NUMBER = "...".')
        elif trees[0] is None:
            problems.append(f"{answer.name}: Python cannot read a cell. Run it to see why.")
        elif _uses_a_blank(code) or _is_untouched(trees[0].body, code):
            unanswered.append(answer.name)

    found = {answer.name for answer in answers.values()}
    for cell in cells:
        problems += [
            f"{name}: the answer cell is missing. Copy it back from a blank homework."
            for name in _headings(cell)
            if name not in found
        ]
    return Review(roll_number, list(dict.fromkeys(unanswered)), list(dict.fromkeys(problems)))


def _find_answers(cells: list[dict[str, Any]]) -> dict[str, _Answer]:
    answers: dict[str, _Answer] = {}
    heading, current = None, None
    for cell in cells:
        source, is_code = _source(cell), cell.get("cell_type") == "code"
        marker = _MARKER.search(source)
        if grade_id := _solution_id(cell) or (marker and marker[1]):
            numbered = re.match(r"p(\d+)", grade_id)
            name = f"Problem {numbered[1]}" if numbered else heading or grade_id.replace("_", " ")
            # The marker still tells the kind of answer after the cell's type has been changed.
            written = "<!--" in marker[0] if marker else not is_code
            current = answers.setdefault(grade_id, _Answer(name, written))
            current.sources.append(source)
        elif is_code and current and not current.written:
            current.sources.append(source)
        elif headings := _headings(cell):
            heading, current = headings[-1], None
    return answers


def _source(cell: dict[str, Any]) -> str:
    source = cell.get("source") or ""
    return "".join(map(str, source)) if isinstance(source, list) else str(source)


def _headings(cell: dict[str, Any]) -> list[str]:
    return _HEADING.findall(_source(cell)) if cell.get("cell_type") == "markdown" else []


def _solution_id(cell: dict[str, Any]) -> str | None:
    match cell:
        case {"metadata": {"nbgrader": {"solution": True, "grade_id": str(grade_id)}}}:
            return grade_id
    return None


def _parse(source: str) -> ast.Module | None:
    # A notebook takes more than plain Python does: magics, and a cell indented as a whole.
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError, RecursionError):
        return None


def _last_values(code: list[ast.stmt]) -> dict[str, ast.AST]:
    """What each name is left holding: the last expression assigned to it, or its function."""
    return dict(binding for statement in code for binding in _bindings(statement))


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.FunctionDef):
        yield node.name, node
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            names = (name.id for name in ast.walk(target) if isinstance(name, ast.Name))
            yield from ((name, node.value) for name in names)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _bindings(child)


def _uses_a_blank(code: list[ast.stmt]) -> bool:
    """Whether the code, its check included, uses a blank. One that nothing reads does no harm."""
    nodes = [node for statement in code for node in ast.walk(statement)]
    read = {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load}
    return any(_is_left_blank(value) for name, value in _last_values(code).items() if name in read)


def _is_untouched(answer_cell: list[ast.stmt], code: list[ast.stmt]) -> bool:
    """Whether the answer cell gives nothing a value, for the checks that are wholly hidden."""
    values = _last_values(code)
    return all(_is_left_blank(values[name]) for name in _last_values(answer_cell))


def _is_left_blank(node: ast.AST | None) -> bool:
    if isinstance(node, ast.FunctionDef):
        results = [result.value for result in ast.walk(node) if isinstance(result, ast.Return)]
        return not results or any(map(_is_left_blank, results)) or _uses_a_blank(node.body)
    return isinstance(node, ast.Constant) and is_blank(node.value)
