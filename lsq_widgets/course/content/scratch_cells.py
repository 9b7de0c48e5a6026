"""Finds the cells of a homework's source that nbgrader would release with an answer in them."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from lsq_widgets.notebook.names import Names, names_in

from .notebooks import grading_of

ANSWER_MARK = re.compile(r"\s*(#|<!--) answer: ")
_CURE = (
    "Delete that cell. If students are meant to have it, mark it for nbgrader as read-only or as "
    "an answer."
)
# As in `choice == "B"`, `abs(total - 5) < 1` or `np.isclose(total, 5)`.
_COMPARED = r"\bNAME\s*==|==\s*NAME\b(?!\()|\babs\(NAME\s*-|(close|equal)\([^()]*\bNAME\b(?!\()"


def scratch_cells(source: NotebookNode, blank: NotebookNode) -> Iterator[tuple[int, str]]:
    """The index of each unmarked cell that gives an answer away, and a message about it.

    Such a cell sets an answer, tests its value, or quotes a hidden line that has it.
    Whatever the instructor has marked for nbgrader, if only as read-only, is meant to go out.
    """
    answers = {name for names in _names(source, "solution") for name in names.assigned}
    answers &= {name for names in _names(source, "grade") for name in names.needed}
    for given in _names(blank, "solution"):  # Data that students are given is no answer.
        answers -= given.assigned.difference(given.blank, given.constants, given.calls)
    hidden = {
        line
        for line in _marked_lines(source) - _marked_lines(blank)
        if answers.intersection(re.findall(r"\w+", line))
    }
    for index, cell in enumerate(source.cells):
        grading, text = grading_of(cell), cell.source
        found = []
        if ANSWER_MARK.match(text) and not grading.get("solution"):
            found = text.strip().splitlines()[:1]
        elif not _is_marked(cell):
            found = _answers_in(text, answers) if cell.cell_type == "code" else []
            # In a comment or in prose, only a hidden line itself is evidence.
            found += [piece for piece in re.split("[#`\n]", text) if _squeezed(piece) in hidden]
        if found:
            yield index, f"it gives an answer away: {', '.join(found)}. {_CURE}"


def _answers_in(code: str, answers: set[str]) -> list[str]:
    """The answers that the code gives a value, or compares with one."""
    found = {name for name in answers if re.search(_COMPARED.replace("NAME", name), code)}
    # A cell that Python cannot read as a whole may still have whole lines.
    for part in [code] if names_in(code).is_readable else code.splitlines():
        names = names_in(part)
        unset = {name for name, value in names.constants.items() if value is None}
        found |= answers & (names.assigned - names.blank - unset)
    return sorted(found)


def _is_marked(cell: NotebookNode) -> bool:
    return any(map(grading_of(cell).get, ("grade", "solution", "locked", "task")))


def _names(notebook: NotebookNode, role: str) -> Iterator[Names]:
    for cell in notebook.cells:
        if cell.cell_type == "code" and grading_of(cell).get(role):
            yield names_in(cell.source)


def _marked_lines(notebook: NotebookNode) -> set[str]:
    marked = filter(_is_marked, notebook.cells)
    return {
        _squeezed(line.partition("#")[0]) for cell in marked for line in cell.source.split("\n")
    }


def _squeezed(code: str) -> str:
    """The same however the code is spaced and whichever quotes it has."""
    return " ".join(re.findall(r"""\w+|[^\s"']""", code))
