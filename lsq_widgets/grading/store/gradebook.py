"""The copy of one homework in nbgrader's gradebook, which Formgrader reads and may change.

Importing this takes over a second, so only formgrader.py does, and only when it must.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from nbformat import from_dict
from nbgrader import api, dbutil
from nbgrader.utils import compute_checksum
from sqlalchemy import JSON, Column, String, create_engine, select
from sqlalchemy.exc import DatabaseError

from ..model import Assignment, Cell, GradingError, Standing
from .course import Course
from .files import GradebookMark, Snapshot, Submission


class _StoredSnapshot(api.Base):
    """It travels with the gradebook, so an old gradebook never looks like an edited one.

    Opening a gradebook makes the table, and nbgrader itself leaves it alone.
    """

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
        # By table: the rows to update, and those to insert.
        self._waiting: dict[Any, Any] = defaultdict(lambda: ([], []))
        self._stored_ids = cache(self._read_ids)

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
        assignment, homework = self._assignment, self._homework
        for key in withdrawn & self.read().copies.keys():
            self._book.remove_submission(assignment.name, key)
        for name in {n.name for n in homework.notebooks} - {*assignment.notebooks}:
            self._book.remove_notebook(name, assignment.name)
        homework.duedate = _in_utc(due)
        notebooks = {
            name: self._put(
                api.Notebook,
                assignment_id=homework.id,
                name=name,
                kernelspec=json.dumps(metadata.get("kernelspec", {})),
            )
            for name, metadata in assignment.notebooks.items()
        }
        cells = self._write_cells(notebooks)
        known = set(self._db.scalars(select(api.Student.id)))
        for standing in graded:
            student, policy, grade = standing.student, standing.policy, standing.grade
            assert grade
            if student.key not in known:
                self._db.add(api.Student(id=student.key, first_name=student.name, last_name=""))
            submission = self._put(
                api.SubmittedAssignment,
                assignment_id=homework.id,
                student_id=student.key,
                timestamp=_in_utc(policy.handed_in and policy.zoned(policy.handed_in)),
                extension=(policy.due - due or None) if policy.due and due else None,
            )
            handed_in, penalty = {}, grade.late_penalty or None
            for name, notebook in notebooks.items():
                handed_in[name] = self._put(
                    api.SubmittedNotebook,
                    notebook_id=notebook,
                    assignment_id=submission,
                    late_submission_penalty=penalty,
                )
                # nbgrader adds up the notebooks' penalties, so the first one carries all of it.
                penalty = None
            for cell in assignment.cells:
                part, mark = grade.parts.get(cell.name), standing.marks.of(cell.name)
                task = cells.get((api.TaskCell, cell))
                if part:
                    self._put(
                        api.Grade,
                        cell_id=task or cells[api.GradeCell, cell],
                        notebook_id=handed_in[cell.notebook],
                        auto_score=part.verdict.score,
                        manual_score=mark.score,
                        extra_credit=mark.extra_credit or None,
                        needs_manual_grade=part.score is None,
                    )
                if task or cell.is_answer:
                    self._put(
                        api.Comment,
                        cell_id=task or cells[api.SolutionCell, cell],
                        notebook_id=handed_in[cell.notebook],
                        manual_comment=mark.comment or None,
                        auto_comment="No response." if part and part.verdict.unanswered else None,
                    )
        self._db.flush()
        for table, (old, new) in self._waiting.items():
            self._db.bulk_update_mappings(table, old)
            self._db.bulk_insert_mappings(table, new, render_nulls=True)

    def _write_cells(self, notebooks: dict[str, str]) -> dict[tuple[Any, Cell], str]:
        """`nbgrader generate_assignment` refuses to do this once work has been handed in."""
        ids = {
            (table, cell): self._put(
                table, notebook_id=notebooks[cell.notebook], name=cell.grade_id, **row
            )
            for cell in self._assignment.cells
            for table, row in _cell_rows(cell).items()
        }
        for table in (api.BaseCell, api.SourceCell):
            is_gone = table.notebook_id.in_(notebooks.values()) & table.id.not_in(ids.values())
            for cell in self._db.scalars(select(table).where(is_gone)).all():
                for stale in (*getattr(cell, "grades", ()), *getattr(cell, "comments", ()), cell):
                    self._db.delete(stale)
        return ids

    def _put(self, table: Any, **row: Any) -> str:
        """Note a row for `write` to store, and give its id.

        Its first two columns tell which stored row is meant. Each value of the first costs a query.
        """
        (parent, parent_id), (child, name), *_ = row.items()
        known = self._stored_ids(table, child, **{parent: parent_id}).get(name)
        row["id"] = known or api.new_uuid()
        old, new = self._waiting[table]
        (old if known else new).append(row)
        return row["id"]

    def _read_ids(self, table: Any, column: str, **where: str) -> dict[str, str]:
        return dict(self._db.query(getattr(table, column), table.id).filter_by(**where).all())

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
