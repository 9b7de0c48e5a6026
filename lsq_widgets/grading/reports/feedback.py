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


def feedback_page(assignment: Assignment, standing: Standing, result: Result) -> str:
    parts, comments = part_feedback(assignment, standing), _comments(standing)
    noted = {n for n, p in parts.items() if p.reasons or p.outcome not in ("right", "waiting")}
    again: list[list[ShownCell]] = []
    rest: list[list[ShownCell]] = []
    for problem in problems(assignment, result):
        needs_reading = any(cell.name in noted or cell.name in comments for cell in problem)
        (again if needs_reading else rest).append(problem)
    return render(
        "feedback.html.j2",
        assignment=assignment,
        standing=standing,
        parts=parts,
        comments=comments,
        again=again,
        rest=rest,
    )


def feedback_notebook(
    assignment: Assignment, standing: Standing, result: Result, notebook: str
) -> bytes:
    """The student's notebook with a cell of feedback under each part."""
    parts, comments = part_feedback(assignment, standing), _comments(standing)
    say = macros("feedback_parts.html.j2")
    cells = [html_cell(say.summary(assignment, standing, parts))]
    for shown in shown_cells(assignment, result):
        if shown.notebook != notebook:
            continue
        cells += _as_students_saw_it(shown)
        if shown.name in parts:
            cells.append(html_cell(say.explained(parts[shown.name])))
        if shown.name in comments:
            # This stays Markdown, so that Jupyter typesets its mathematics.
            text = f"**Your instructor writes:**\n\n{comments[shown.name]}"
            cells.append(markdown_cell(text))
    return notebook_json(cells, assignment.notebooks[notebook]).encode()


def _as_students_saw_it(shown: ShownCell) -> Iterator[Json]:
    work, released = shown.work, shown.released
    seen = released if released and not work.by_student else work
    metadata = {"tags": released.tags if released else []}
    if getattr(seen, "is_secret", False):
        return
    if work.type == "code":
        yield code_cell(seen.text, work, work.error, metadata=metadata)
    else:
        yield markdown_cell(seen.text, metadata=metadata, attachments=seen.attachments)
    if work.is_private and work.outputs:
        yield html_cell(macros("cells.html.j2").withheld())


def _comments(standing: Standing) -> dict[str, str]:
    """By cell name. Formgrader also puts comments on cells that earn no mark themselves."""
    return {name: mark.comment for name, mark in standing.marks.parts.items() if mark.comment}
