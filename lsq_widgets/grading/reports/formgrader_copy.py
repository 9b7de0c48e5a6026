"""The notebook in autograded/ that nbgrader reads: rebuilt, with outputs, tests and rubrics.

Formgrader passes Markdown's HTML straight to the browser, so a student's text is made inert here.
"""

from ..model import Assignment, Result
from .notebook_json import Json, code_cell, html_cell, markdown_cell, notebook_json
from .problems import ShownCell, shown_cells
from .prose import prose


def formgrader_copy(assignment: Assignment, result: Result, notebook: str) -> str:
    cells = [_cell(c, result) for c in shown_cells(assignment, result) if c.notebook == notebook]
    return notebook_json(cells, assignment.notebooks[notebook])


def _cell(shown: ShownCell, result: Result) -> Json:
    work, released, verdict = shown.work, shown.released, result.verdicts.get(shown.name)
    # The gradebook knows one cell of each name: of a split answer, the last piece.
    metadata = released.metadata if released and released.name == shown.name else {}
    source = released.complete if released and not work.by_student else work.text
    if work.type == "code":
        error = work.error
        if verdict and verdict.is_test and verdict.score != verdict.points:
            error = verdict.hint or "This test did not give full marks."
        return code_cell(source, work, error, metadata=metadata)
    if released and not work.by_student:
        return markdown_cell(source, metadata=metadata, attachments=released.attachments)
    return html_cell(prose(source, work.attachments), metadata=metadata)
