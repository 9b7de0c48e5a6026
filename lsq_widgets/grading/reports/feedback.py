"""A student's feedback, as a page and as a notebook.

Both show the questions and the student's own work, and never a hidden test, a rubric or a model
answer. Both take their words from the macros in feedback_parts.html.j2.
"""

from collections.abc import Iterator

from ..model import Assignment, Result, Standing
from .notebook_json import Json, code_cell, html_cell, markdown_cell, notebook_json
from .part_feedback import part_feedback
from .problems import ShownCell, problems, shown_cells
from .rendering import macros, render

_INSTRUCTIONS = ("start", "roll_number_text", "hand_in_text")


def feedback_page(assignment: Assignment, standing: Standing, result: Result) -> str:
    parts = part_feedback(assignment, standing)
    found = [
        [cell for cell in problem if cell.name not in _INSTRUCTIONS]
        for problem in problems(assignment, result)
    ]
    noted = {n for n, p in parts.items() if p.reasons or p.outcome not in ("right", "waiting")}
    noted |= {name for name, mark in standing.marks.parts.items() if mark.comment}
    again = [problem for problem in found if any(cell.name in noted for cell in problem)]
    return render(
        "feedback.html.j2",
        assignment=assignment,
        standing=standing,
        parts=parts,
        again=again,
        rest=[problem for problem in found if problem not in again],
    )


def feedback_notebook(
    assignment: Assignment, standing: Standing, result: Result, notebook: str
) -> bytes:
    """The student's notebook with a cell of feedback under each part."""
    parts, say = part_feedback(assignment, standing), macros("feedback_parts.html.j2")
    cells = [html_cell(say.summary(assignment, standing, parts))]
    for shown in shown_cells(assignment, result):
        if shown.notebook != notebook:
            continue
        cells += _as_students_saw_it(shown)
        if shown.name in parts:
            cells.append(html_cell(say.explained(parts[shown.name])))
        if comment := standing.marks.of(shown.name).comment:
            # This stays Markdown, so that Jupyter typesets its mathematics.
            cells.append(markdown_cell(f"**Your instructor writes:**\n\n{comment}"))
    return notebook_json(cells, assignment.notebooks[notebook]).encode()


def _as_students_saw_it(shown: ShownCell) -> Iterator[Json]:
    work, released = shown.work, shown.released
    seen = released if released and not work.by_student else work
    folded = {"source_hidden": bool(released and released.is_hidden)}
    metadata = {"tags": released.tags if released else [], "jupyter": folded}
    if getattr(seen, "is_secret", False):
        return
    if work.type == "code":
        yield code_cell(seen.text, work, work.error, metadata=metadata)
    else:
        yield markdown_cell(seen.text, metadata=metadata, attachments=seen.attachments)
    if work.is_private and work.outputs:
        yield html_cell(macros("cells.html.j2").withheld())
