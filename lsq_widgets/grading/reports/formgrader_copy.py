"""The notebook in autograded/ that nbgrader reads: rebuilt, with outputs, tests and rubrics.

Formgrader passes Markdown's HTML straight to the browser, so a student's text is made inert here.
"""

from ..model import Assignment, Result
from .notebook_json import Json, cell_json, notebook_json, outputs_json
from .outline import Entry, notebook_entries
from .prose import prose

# One line with no sign of mathematics is one block of HTML to any Markdown reader.
_INERT = str.maketrans({"\n": "&#10;", "\r": "", "$": "&#36;", "\\": "&#92;"})


def formgrader_copy(assignment: Assignment, result: Result, notebook: str) -> str:
    cells = [_cell(entry, result) for entry in notebook_entries(assignment, result, notebook)]
    return notebook_json(cells, assignment.notebooks[notebook])


def _cell(entry: Entry, result: Result) -> Json:
    work, released = entry.work, entry.released
    # The gradebook knows one cell of each name: of a split answer, the last piece.
    metadata = released.metadata if released and entry.ends else {}
    source = released.complete if released and not work.by_student else work.text
    if work.type == "code":
        error = work.error
        if entry.part and entry.part.is_test:
            verdict = result.verdicts[entry.part.name]
            if verdict.score != verdict.points:
                error = verdict.hint or "This test did not give full marks."
        outputs = outputs_json(() if work.is_private else work.outputs, error)
        return cell_json("code", source, metadata=metadata, outputs=outputs)
    if released and not work.by_student:
        return cell_json(work.type, source, metadata=metadata, attachments=released.attachments)
    html = str(prose(source, work.attachments)).translate(_INERT)
    return cell_json("markdown", f'<div class="tex2jax_ignore">{html}</div>', metadata=metadata)
