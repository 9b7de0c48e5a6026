"""The copy of one homework in nbgrader's gradebook, which Formgrader reads and may change.

Importing this takes over a second, so only formgrader.py does, and only when it must.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from nbformat import from_dict
from nbgrader import api, dbutil
from nbgrader.utils import compute_checksum
from sqlalchemy import JSON, Column, String, create_engine, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import DeclarativeBase

from ..model import Assignment, Cell, GradingError, Standing
from .course import Course
from .files import GradebookMark, Snapshot, Submission

_CELL_TABLES = (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)


class _OurTables(DeclarativeBase):
    """nbgrader leaves alone a table that it does not know."""


class _StoredSnapshot(_OurTables):
    """It travels with the gradebook, so an old gradebook never looks like an edited one."""

    __tablename__ = "lsq_snapshot"
    homework = Column(String(128), primary_key=True)
    snapshot = Column(JSON)


@contextmanager
def open_gradebook(course: Course, assignment: Assignment) -> Iterator["Gradebook"]:
    """What is written is committed at the end, all together."""
    try:
        if course.gradebook and not course.gradebook.exists():
            _create(course.gradebook)
        with api.Gradebook(course.gradebook_url, course.course_id) as book:
            _OurTables.metadata.create_all(book.engine)
            yield Gradebook(book, assignment)
            book.db.commit()
    except DatabaseError as error:
        raise GradingError(
            f"The gradebook, {course.gradebook_url}, cannot be used: {error.orig}. Your marks are "
            "safe in the records. If it is damaged, move it away and grade again."
        ) from None


class Gradebook:
    """Reads and writes in bulk, because nbgrader's own methods commit cell by cell."""

    def __init__(self, book: Any, assignment: Assignment) -> None:
        self._book, self._db, self._assignment = book, book.db, assignment
        self._homework = book.update_or_create_assignment(assignment.name)

    def snapshot(self) -> Snapshot | None:
        """The homework as lsq last left it in this gradebook."""
        stored = self._db.get(_StoredSnapshot, self._assignment.name)
        return stored and msgspec.convert(stored.snapshot, Snapshot)

    def save_snapshot(self, snapshot: Snapshot) -> None:
        plain = msgspec.to_builtins(snapshot)
        self._db.merge(_StoredSnapshot(homework=self._assignment.name, snapshot=plain))

    def points(self) -> dict[str, float]:
        """What each cell that takes a mark or a comment is worth here, by name."""
        return {
            self._name(notebook.name, cell.name): getattr(cell, "max_score", 0)
            for notebook in self._homework.notebooks
            for cell in (*notebook.solution_cells, *notebook.grade_cells, *notebook.task_cells)
        }

    def read(self) -> Snapshot:
        """The homework as it is now, with only the cells that have a mark or a comment."""
        whole, grade, found = api.SubmittedAssignment, api.Grade, {}
        students = select(whole.student_id).filter_by(assignment_id=self._homework.id)
        columns = (whole.id, whole.late_submission_penalty, whole.extension, whole.timestamp)
        for key, row, penalty, extension, time in self._db.execute(students.add_columns(*columns)):
            seconds = extension.total_seconds() if extension else 0
            found[key] = Submission({}, {}, row, penalty or None, seconds, _zoned(time))

        def cells(rows: Any, *columns: Any) -> Iterator[tuple[Any, ...]]:
            query = students.join(whole.notebooks).join(rows).join(api.BaseCell)
            query = query.join(api.BaseCell.notebook)
            query = query.add_columns(api.Notebook.name, api.BaseCell.name, *columns)
            for key, notebook, cell, *values in self._db.execute(query):
                yield found[key], self._name(notebook, cell), *values

        marks = (grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
        for row, name, score, extra, waits in cells(api.SubmittedNotebook.grades, *marks):
            if score is not None or extra:
                row.entries[name] = GradebookMark(score, extra or 0, waits=waits)
        for row, name, text in cells(api.SubmittedNotebook.comments, api.Comment.manual_comment):
            if text:
                row.entry(name).comment = text
        return Snapshot(found, _zoned(self._homework.duedate))

    def write(self, due: datetime | None, graded: list[Standing], withdrawn: set[str]) -> None:
        """Make the gradebook agree with the standings, and remove the `withdrawn` students."""
        name = self._assignment.name
        for key in withdrawn & self.read().copies.keys():
            self._book.remove_submission(name, key)
        for notebook in {n.name for n in self._homework.notebooks} - {*self._assignment.notebooks}:
            self._book.remove_notebook(notebook, name)
        self._homework.duedate = _in_utc(due)
        rows = {
            notebook: {
                "assignment_id": self._homework.id,
                "name": notebook,
                "kernelspec": json.dumps(metadata.get("kernelspec", {})),
            }
            for notebook, metadata in self._assignment.notebooks.items()
        }
        notebooks = self._put(api.Notebook, "assignment_id", "name", rows)
        tests, tasks, answers, _ = (self._write_cells(table, notebooks) for table in _CELL_TABLES)
        handed_in = self._write_submissions(due, graded, notebooks)
        grades, comments = {}, {}
        for standing in graded:
            assert standing.grade
            for cell in self._assignment.cells:
                notebook = handed_in[standing.student.key, cell.notebook]
                part, mark = standing.grade.parts.get(cell.name), standing.marks.of(cell.name)
                if part:
                    grades[notebook, cell] = {
                        "notebook_id": notebook,
                        "cell_id": tasks.get(cell) or tests[cell],
                        "auto_score": part.verdict.score,
                        "manual_score": mark.score,
                        "extra_credit": mark.extra_credit or None,
                        "needs_manual_grade": part.score is None,
                    }
                if cell.is_task or cell.is_answer:
                    is_blank = part and part.verdict.unanswered
                    comments[notebook, cell] = {
                        "notebook_id": notebook,
                        "cell_id": tasks.get(cell) or answers[cell],
                        "manual_comment": mark.comment or None,
                        "auto_comment": "No response." if is_blank else None,
                    }
        self._put(api.Grade, "notebook_id", "cell_id", grades)
        self._put(api.Comment, "notebook_id", "cell_id", comments)

    def _write_cells(self, table: Any, notebooks: dict[str, str]) -> dict[Cell, str]:
        """`nbgrader generate_assignment` refuses to do this once work has been handed in."""
        rows = {
            cell: {"notebook_id": notebooks[cell.notebook], "name": cell.grade_id, **row}
            for cell in self._assignment.cells
            if (row := _cell_rows(cell).get(table))
        }
        ids = self._put(table, "notebook_id", "name", rows)
        is_gone = table.notebook_id.in_(notebooks.values()) & table.id.not_in(ids.values())
        for cell in self._db.scalars(select(table).where(is_gone)).all():
            for stale in (*getattr(cell, "grades", ()), *getattr(cell, "comments", ()), cell):
                self._db.delete(stale)
        return ids

    def _write_submissions(
        self, due: datetime | None, graded: list[Standing], notebooks: dict[str, str]
    ) -> dict[tuple[str, str], str]:
        """Returns the id of each submitted notebook, by the student's key and its name."""
        known, submissions, rows = set(self._db.scalars(select(api.Student.id))), {}, {}
        for standing in graded:
            student, policy = standing.student, standing.policy
            if student.key not in known:
                self._db.add(api.Student(id=student.key, first_name=student.name, last_name=""))
            submissions[student.key] = {
                "assignment_id": self._homework.id,
                "student_id": student.key,
                "timestamp": _in_utc(policy.handed_in and policy.zoned(policy.handed_in)),
                "extension": (policy.due - due or None) if policy.due and due else None,
            }
        ids = self._put(api.SubmittedAssignment, "assignment_id", "student_id", submissions)
        for standing in graded:
            key, penalty = standing.student.key, standing.grade and standing.grade.late_penalty
            for name, notebook in notebooks.items():
                rows[key, name] = {
                    "assignment_id": ids[key],
                    "notebook_id": notebook,
                    "late_submission_penalty": penalty or None,
                }
                # nbgrader adds up the notebooks' penalties, so the first one carries all of it.
                penalty = None
        return self._put(api.SubmittedNotebook, "assignment_id", "notebook_id", rows)

    def _put(self, table: Any, parent: str, child: str, rows: dict[Any, Any]) -> dict[Any, str]:
        """Insert or update `rows`, and return their ids under the same keys.

        The columns `parent` and `child` together tell which stored row is meant.
        """
        query = select(getattr(table, parent), getattr(table, child), table.id)
        query = query.where(getattr(table, parent).in_({row[parent] for row in rows.values()}))
        stored = {(first, second): id_ for first, second, id_ in self._db.execute(query)}
        old: list[Any] = []
        new: list[Any] = []
        for row in rows.values():
            known = stored.get((row[parent], row[child]))
            row["id"] = known or api.new_uuid()
            (old if known else new).append(row)
        self._db.bulk_update_mappings(table, old)
        self._db.bulk_insert_mappings(table, new, render_nulls=True)
        return {key: row["id"] for key, row in rows.items()}

    def _name(self, notebook: str, cell: str) -> str:
        return f"{notebook}/{cell}" if len(self._assignment.notebooks) > 1 else cell


def _cell_rows(cell: Cell) -> dict[Any, Any]:
    """The cell's row in each table that has one for it."""
    rows: dict[Any, Any] = {}
    if cell.is_answer:
        rows[api.SolutionCell] = {"type": "SolutionCell"}
    if cell.is_graded:
        table = api.TaskCell if cell.is_task else api.GradeCell
        rows[table] = {"type": table.__name__, "max_score": cell.points, "cell_type": cell.type}
    if rows or cell.is_locked:
        row = {"cell_type": cell.type, "source": cell.complete}
        checksum = compute_checksum(from_dict(row | {"metadata": cell.metadata}))
        rows[api.SourceCell] = row | {"locked": cell.is_locked, "checksum": checksum}
    return rows


def _zoned(time: datetime | None) -> datetime | None:
    return time and time.replace(tzinfo=UTC)


def _in_utc(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC).replace(tzinfo=None)


def _create(path: Path) -> None:
    """nbgrader's own way needs `alembic` on the PATH, and leaves half a file if it is killed."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    draft = path.with_suffix(".draft.db")
    draft.unlink(missing_ok=True)
    engine = create_engine(f"sqlite:///{draft}")
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    draft.replace(path)
