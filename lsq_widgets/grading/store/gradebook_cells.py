"""Tell the gradebook a homework's cells. generate_assignment cannot, once work is in."""

import json
from dataclasses import dataclass
from typing import Any

from nbformat import from_dict
from nbgrader import api
from nbgrader.utils import compute_checksum
from sqlalchemy.orm import Session

from ..model import Assignment, Cell

_TABLES = (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)


@dataclass(frozen=True)
class NotebookRows:
    """The gradebook's ids for a notebook, and by name for its cells that take a mark or comment."""

    id: str
    marked: dict[str, str]
    commented: dict[str, str]


def register_cells(db: Session, homework: Any, assignment: Assignment) -> list[NotebookRows]:
    notebooks = {notebook.name: notebook for notebook in homework.notebooks}
    for name in notebooks.keys() - assignment.notebooks.keys():
        for submission in notebooks[name].submissions:
            db.delete(submission)
        db.delete(notebooks[name])
    rows = []
    for name, metadata in assignment.notebooks.items():
        notebook = notebooks.get(name) or api.Notebook(name=name, assignment=homework)
        notebook.kernelspec = json.dumps(metadata.get("kernelspec", {}))
        db.add(notebook)
        db.flush()
        cells = [cell for cell in assignment.cells if cell.notebook == name]
        graded, tasks, answers, _ = (_make_cells(db, t, notebook.id, cells) for t in _TABLES)
        rows.append(NotebookRows(notebook.id, graded | tasks, answers | tasks))
    return rows


def _make_cells(db: Session, table: Any, notebook: str, cells: list[Cell]) -> dict[str, str]:
    wanted = {cell: values for cell in cells if (values := _columns(table, cell)) is not None}
    rows = {row.name: row for row in db.query(table).filter_by(notebook_id=notebook)}
    for name in rows.keys() - {cell.grade_id for cell in wanted}:
        for child in (api.Grade, api.Comment):
            db.query(child).filter_by(cell_id=rows[name].id).delete()
        db.delete(rows.pop(name))
    db.flush()
    for cell, values in wanted.items():
        if cell.grade_id not in rows:
            rows[cell.grade_id] = table(name=cell.grade_id, notebook_id=notebook, **values)
            db.add(rows[cell.grade_id])
        for column, value in values.items():
            setattr(rows[cell.grade_id], column, value)
    db.flush()
    return {cell.name: rows[cell.grade_id].id for cell in wanted}


def _columns(table: Any, cell: Cell) -> dict[str, Any] | None:
    """The cell's row in that table, if it has one."""
    if table is api.SolutionCell:
        return {} if cell.is_answer else None
    if table is not api.SourceCell:
        belongs = cell.is_graded and cell.is_task == (table is api.TaskCell)
        return {"max_score": cell.points, "cell_type": cell.type} if belongs else None
    if not (cell.is_graded or cell.is_answer or cell.is_locked):
        return None
    source = {"cell_type": cell.type, "source": cell.complete, "metadata": cell.metadata}
    checksum = compute_checksum(from_dict(source))
    return {
        "cell_type": cell.type,
        "locked": cell.is_locked,
        "source": cell.complete,
        "checksum": checksum,
    }
