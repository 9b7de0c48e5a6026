"""One homework in nbgrader's gradebook, where Formgrader keeps the instructor's marks."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader import api, dbutil, utils
from sqlalchemy import create_engine, make_url
from sqlalchemy.exc import DatabaseError

from ..errors import CourseError
from .assignment import Assignment
from .course import read_json, write_json
from .results import Result

_MARK_FIELDS = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


@dataclass
class Mark:
    """What a graded cell counts for. `waits` until the instructor has marked this answer."""

    score: float
    waits: bool


@dataclass
class Entry:
    """A student's marks and the instructor's comments, by grade id."""

    marks: dict[str, Mark]
    comments: dict[str, str]
    seconds_late: float
    address: str


class Book:
    """Writes a student in one transaction. nbgrader's own methods commit cell by cell."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        directory = assignment.course.directory
        try:
            _create(directory.db_url)
            self._book = api.Gradebook(directory.db_url, directory.course_id)
        except DatabaseError as error:
            raise CourseError(
                f"The gradebook, {directory.db_url}, cannot be opened: {error.orig}. If it is "
                "damaged, move it away and grade again: your marks come back "
                "as they stood when an lsq command last ran."
            ) from None
        self._db = self._book.db()
        self._db.expire_on_commit = False
        self._homework = self._book.update_or_create_assignment(assignment.name)
        self._notebook = self._book.update_or_create_notebook(
            assignment.path.stem,
            assignment.name,
            kernelspec=json.dumps(assignment.released.metadata.get("kernelspec", {})),
        )
        self._kept = self._keep_marks()
        self._cells = self._register_cells()

    def close(self) -> None:
        self._book.close()

    @property
    def due(self) -> datetime | None:
        return self._homework.duedate

    def set_due(self, due: datetime) -> None:
        self._homework.duedate = due
        self._db.commit()

    def enter(
        self, key: str, result: Result, time: str, earlier: Result | None, earlier_key: str
    ) -> Entry:
        """Write the automatic scores, and flag each mark that was given to another answer.

        `earlier` is what the marks were given to, when the student was called `earlier_key`.
        """
        submission = self._submission(key)
        timestamp = datetime.fromisoformat(time) if time else None
        is_other_upload = submission.assignment.timestamp not in (None, timestamp)
        submission.assignment.timestamp = timestamp
        kept = self._kept.get(earlier_key, {}) if earlier else {}
        grades = self._rows(api.Grade, submission, kept)
        comments = self._rows(api.Comment, submission, kept)
        marks = {}
        for name, grade in grades.items():
            verdict, before = result.verdicts[name], earlier and earlier.verdicts.get(name)
            has_changed = before.answer != verdict.answer if before else is_other_upload
            is_pending = bool(before and before.recheck and grade.needs_manual_grade)
            is_marked = grade.manual_score is not None or bool(grade.extra_credit)
            verdict.recheck = is_marked and (has_changed or is_pending)
            score = verdict.score if grade.manual_score is None else grade.manual_score
            grade.auto_score = verdict.score
            grade.needs_manual_grade = waits = verdict.recheck or score is None
            marks[name] = Mark((score or 0) + (grade.extra_credit or 0), waits)
            if name in comments:
                comments[name].auto_comment = "No response." if verdict.unanswered else None
        self._db.commit()
        said = {name: row.manual_comment for name, row in comments.items() if row.manual_comment}
        late = submission.assignment.total_seconds_late if self.due else 0
        return Entry(marks, said, late, submission.id)

    def withdraw(self, key: str) -> None:
        """Work that is now held has no score. Its marks come back with it."""
        if self._find(key):
            self._keep_marks()
            self._book.remove_submission(self.assignment.name, key)

    def _find(self, key: str) -> Any:
        query = self._db.query(api.SubmittedAssignment)
        return query.filter_by(assignment_id=self._homework.id, student_id=key).one_or_none()

    def _submission(self, key: str) -> Any:
        if self._db.get(api.Student, key) is None:
            self._db.add(api.Student(id=key))
        whole = self._find(key)
        if whole is None:
            self._db.add(
                whole := api.SubmittedAssignment(assignment_id=self._homework.id, student_id=key)
            )
            self._db.flush()
        place = {"notebook_id": self._notebook.id, "assignment_id": whole.id}
        submission = self._db.query(api.SubmittedNotebook).filter_by(**place).one_or_none()
        if submission is None:
            self._db.add(
                submission := api.SubmittedNotebook(notebook_id=self._notebook.id, assignment=whole)
            )
            self._db.flush()
        return submission

    def _rows(self, table: Any, submission: Any, kept: dict[str, Any]) -> dict[str, Any]:
        """A grade or a comment for each cell that takes one. A new row gets any kept mark."""
        cells = self._cells[table]
        query = self._db.query(table).populate_existing()
        query = query.filter(table.cell_id.in_(cells.values()), table.notebook_id == submission.id)
        rows = {row.cell_id: row for row in query}
        for name, cell_id in cells.items():
            if cell_id not in rows:
                given = {field: kept.get(name, {}).get(field) for field in _MARK_FIELDS[table]}
                rows[cell_id] = table(cell_id=cell_id, notebook_id=submission.id, **given)
                self._db.add(rows[cell_id])
        return {name: rows[cell_id] for name, cell_id in cells.items()}

    def _keep_marks(self) -> dict[str, Any]:
        """Copy the instructor's marks to a file, before any row that holds one can be removed."""
        path = self.assignment.course.records(self.assignment.name) / "marks.json"
        kept = read_json(path, {})
        for table, fields in _MARK_FIELDS.items():
            columns = (getattr(table, field) for field in fields)
            query = (
                self._db.query(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
                .select_from(table)
                .join(api.BaseCell, api.BaseCell.id == table.cell_id)
                .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
                .join(api.SubmittedNotebook.assignment)
                .filter(api.SubmittedNotebook.notebook_id == self._notebook.id)
            )
            for key, name, *values in query:
                if name in kept.get(key, {}) or any(value is not None for value in values):
                    mark = kept.setdefault(key, {}).setdefault(name, {})
                    mark.update(zip(fields, values, strict=True))
        write_json(path, kept)
        return kept

    def _register_cells(self) -> dict[Any, dict[str, str]]:
        """As generate_assignment does, which cannot add or drop a problem once work is in."""
        wanted: dict[Any, dict[str, dict[str, Any]]] = {
            table: {} for table in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)
        }
        for cell in self.assignment.cells:
            whole, name = cell.complete, cell.grade_id
            if cell.is_graded:
                table = api.TaskCell if utils.is_task(whole) else api.GradeCell
                wanted[table][name] = {"max_score": cell.points, "cell_type": cell.type}
            if cell.is_answer:
                wanted[api.SolutionCell][name] = {}
            if cell.is_graded or cell.is_answer or utils.is_locked(whole):
                wanted[api.SourceCell][name] = {
                    "cell_type": cell.type,
                    "locked": utils.is_locked(whole),
                    "source": whole.source,
                    "checksum": whole.metadata.nbgrader.get("checksum"),
                }
        ids = {table: self._make_cells(table, cells) for table, cells in wanted.items()}
        self._db.commit()
        return {
            api.Grade: ids[api.GradeCell] | ids[api.TaskCell],
            api.Comment: ids[api.SolutionCell] | ids[api.TaskCell],
        }

    def _make_cells(self, table: Any, wanted: dict[str, dict[str, Any]]) -> dict[str, str]:
        query = self._db.query(table).filter_by(notebook_id=self._notebook.id)
        rows = {row.name: row for row in query}
        for name in rows.keys() - wanted.keys():
            for marks in _MARK_FIELDS:
                self._db.query(marks).filter_by(cell_id=rows[name].id).delete()
            self._db.delete(rows.pop(name))
        for name, values in wanted.items():
            if name not in rows:
                rows[name] = table(name=name, notebook_id=self._notebook.id, **values)
                self._db.add(rows[name])
            for field, value in values.items():
                setattr(rows[name], field, value)
        self._db.flush()
        return {name: row.id for name, row in rows.items()}


def _create(address: str) -> None:
    """nbgrader's own way needs `alembic` on the PATH, and leaves half a file if it is killed."""
    url = make_url(address)
    if url.get_backend_name() != "sqlite" or not url.database or Path(url.database).exists():
        return
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    draft = Path(url.database).with_suffix(".draft.db")
    draft.unlink(missing_ok=True)
    engine = create_engine(url.set(database=str(draft)))
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    draft.replace(url.database)
