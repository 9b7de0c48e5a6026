"""The notebook in autograded/ that Formgrader shows: rebuilt, with outputs and rubrics.

Formgrader passes Markdown's HTML straight to the browser, so a student's text is made inert here.
"""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from .assignment import Assignment, Cell
from .pages import prose
from .results import Placed, Result, Verdict

# One line with no sign of mathematics is one block of HTML to any Markdown reader.
_INERT = str.maketrans({"\n": "&#10;", "\r": "", "$": "&#36;", "\\": "&#92;"})


def marked_copy(assignment: Assignment, result: Result, notes: list[str]) -> str:
    by_hand = _slots_marked_by_hand(assignment.cells)
    may_be_elsewhere = any(
        cell.slot in by_hand and cell.by_student and not cell.text for cell in result.cells
    )
    cells: list[dict[str, Any]] = []
    is_in_question = False
    for slot, run in groupby(result.cells, key=lambda cell: cell.slot):
        *earlier, last = run
        is_in_question = is_in_question if slot is None else slot in by_hand
        for placed in (*earlier, last):
            # The gradebook knows one cell of each name: of a split answer, the last part.
            ours = assignment.cells[slot] if slot is not None and placed is last else None
            cell = _cell(placed, ours, result.verdicts.get(ours.grade_id) if ours else None)
            cell["id"] = f"cell-{len(cells)}"
            may_answer = slot is None and (may_be_elsewhere or placed.type != "code")
            cell["metadata"]["lsq"]["by_hand"] = is_in_question or may_answer
            cells.append(cell)
    notebook = {"cells": cells, "metadata": {**assignment.released.metadata, "lsq_notes": notes}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5})


def _inert_markdown(text: str, pictures: Iterable[tuple[str, str]]) -> str:
    return f'<div class="tex2jax_ignore">{str(prose(text, pictures)).translate(_INERT)}</div>'


def _slots_marked_by_hand(spine: list[Cell]) -> set[int]:
    """Each written answer, with the question before it and the rubric after it."""
    slots = set()
    for slot, cell in enumerate(spine):
        if cell.is_graded and not cell.is_test:
            start = slot
            while start and not (spine[start - 1].is_graded or spine[start - 1].is_answer):
                start -= 1
            has_rubric = any(c.grade_id and c.type != "code" for c in spine[slot + 1 : slot + 2])
            slots |= set(range(start, slot + 1 + has_rubric))
    return slots


def _cell(placed: Placed, ours: Cell | None, verdict: Verdict | None) -> dict[str, Any]:
    """Only `lsq mark` shows metadata, so nbgrader's own feedback cannot leak what is put there."""
    about: dict[str, Any] = {}
    metadata = {**(ours.complete.metadata if ours else {}), "lsq": about}
    source = ours.complete.source if ours and not placed.by_student else placed.text
    cell = {"cell_type": placed.type, "metadata": metadata, "source": source}
    if ours and ours.is_answer and ours.is_graded:
        about["model_answer"] = ours.model_answer
    if placed.type == "code":
        outputs = [_output(kind, content) for kind, content in placed.outputs]
        if placed.error:
            outputs.append(_error(placed.error))
        if ours and ours.is_test and verdict and verdict.score != ours.points:
            outputs.append(_error(verdict.hint or "This test did not give full marks."))
            about["detail"] = verdict.detail
        return cell | {"outputs": outputs, "execution_count": None}
    if placed.by_student:
        about["text"] = placed.text
        return cell | {"source": _inert_markdown(placed.text, placed.outputs)}
    if ours and "attachments" in ours.complete:
        cell["attachments"] = ours.complete.attachments
    return cell


def _output(kind: str, content: str) -> dict[str, Any]:
    if kind == "text":
        return {"output_type": "stream", "name": "stdout", "text": content}
    return {"output_type": "display_data", "metadata": {}, "data": {f"image/{kind}": content}}


def _error(text: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": "Error", "evalue": text, "traceback": [text]}
