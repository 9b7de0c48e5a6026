"""The copy of one homework in nbgrader's gradebook, which Formgrader reads and may change."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader import api, dbutil
from sqlalchemy import create_engine, insert, make_url, select, update
from sqlalchemy.exc import DatabaseError

from ..model import Assignment, GradingError, Mark, PartGrade, Policy, Standing
from .course import Course
from .files import Copy, Entry
from .gradebook_cells import NotebookRows, register_cells


@dataclass
class Submission:
    """One student as the gradebook has them now. `points` are what it says each cell is worth."""

    row: str
    time: datetime | None
    extension_seconds: float
    late_penalty: float | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)


class Gradebook:
    """Reads and writes in bulk. nbgrader's own methods commit cell by cell."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._assignment = assignment
        try:
            _create(course.gradebook_url)
            self._book = api.Gradebook(course.gradebook_url, course.course_id)
        except DatabaseError as error:
            raise GradingError(
                f"The gradebook, {course.gradebook_url}, cannot be opened: {error.orig}. If it is "
                "damaged, move it away and grade again: your marks are in the records."
            ) from None
        self._db = self._book.db()
        self._db.expire_on_commit = False
        self._homework = self._book.update_or_create_assignment(assignment.name)

    def close(self) -> None:
        self._book.close()

    @property
    def due(self) -> datetime | None:
        return _zoned(self._homework.duedate)

    def read(self) -> dict[str, Submission]:
        """By student key, with only the cells that have a mark or a comment."""
        whole, part = api.SubmittedAssignment, api.SubmittedNotebook
        found = {
            key: Submission(row, _zoned(time), extension.total_seconds() if extension else 0)
            for key, row, time, extension in self._select(
                whole, whole.student_id, whole.id, whole.timestamp, whole.extension
            )
        }
        for key, penalty in self._select(part, whole.student_id, part.late_submission_penalty):
            found[key].late_penalty = (found[key].late_penalty or 0) + (penalty or 0) or None
        cells = self._cells()
        grade, comment = api.Grade, api.Comment
        values: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        columns = (grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
        for key, cell, score, extra, waits in self._select(
            grade, whole.student_id, grade.cell_id, *columns
        ):
            if cell in cells and (score is not None or extra):
                name, found[key].points[name] = cells[cell]
                values[key, name] |= {"score": score, "extra_credit": extra or 0, "waits": waits}
        for key, cell, text in self._select(
            comment, whole.student_id, comment.cell_id, comment.manual_comment
        ):
            if cell in cells and text:
                values[key, cells[cell][0]]["comment"] = text
        for (key, name), fields in values.items():
            found[key].entries[name] = Entry(**fields)
        return found

    def write(
        self,
        due: datetime | None,
        graded: Iterable[tuple[Standing, Policy]],
        withdrawn: Iterable[str],
    ) -> dict[str, Copy]:
        """Make the copy agree with the standings, in one transaction. Returns what it now holds."""
        self._homework.duedate = _in_utc(due)
        notebooks = register_cells(self._db, self._homework, self._assignment)
        query = self._db.query(api.SubmittedAssignment).filter_by(assignment_id=self._homework.id)
        submissions = {submission.student_id: submission for submission in query}
        for key in set(withdrawn) & submissions.keys():
            self._db.delete(submissions.pop(key))
        copies = {}
        for standing, policy in graded:
            key = standing.student.key
            submissions[key] = submissions.get(key) or self._new_submission(standing)
            copies[key] = self._write_student(submissions[key], standing, policy, due, notebooks)
        self._db.commit()
        return copies

    def _new_submission(self, standing: Standing) -> Any:
        student = standing.student
        if self._db.get(api.Student, student.key) is None:
            self._db.add(api.Student(id=student.key, first_name=student.name, last_name=""))
        submission = api.SubmittedAssignment(
            id=api.new_uuid(), assignment_id=self._homework.id, student_id=student.key, notebooks=[]
        )
        self._db.add(submission)
        return submission

    def _write_student(
        self,
        submission: Any,
        standing: Standing,
        policy: Policy,
        due: datetime | None,
        notebooks: list[NotebookRows],
    ) -> Copy:
        grade, marks = standing.grade, defaultdict(Mark, standing.marks.parts)
        assert grade
        penalty = grade.late_penalty or None
        extension = policy.due - due if policy.due and due else timedelta()
        submission.timestamp = _in_utc(policy.handed_in and policy.zoned(policy.handed_in))
        submission.extension = extension or None
        present = {notebook.notebook_id: notebook for notebook in submission.notebooks}
        entries = {}
        for rows in notebooks:
            if rows.id not in present:
                present[rows.id] = api.SubmittedNotebook(notebook_id=rows.id, assignment=submission)
                self._db.add(present[rows.id])
            notebook = present[rows.id]
            notebook.late_submission_penalty = penalty if rows is notebooks[0] else None
            self._db.flush()
            grades = {id_: _grade_row(grade.parts[n], marks[n]) for n, id_ in rows.marked.items()}
            comments = {
                id_: _comment_row(grade.parts.get(n), marks[n]) for n, id_ in rows.commented.items()
            }
            self._write_rows(api.Grade, notebook.id, grades)
            self._write_rows(api.Comment, notebook.id, comments)
            for name in {*rows.marked, *rows.commented} & standing.marks.parts.keys():
                mark, waits = marks[name], name in grade.parts and bool(grade.parts[name].recheck)
                comment = mark.comment if name in rows.commented else ""
                entries[name] = Entry(mark.score, mark.extra_credit, comment, waits, mark.revision)
        attempts = {name: attempt.id for name, attempt in standing.student.counted.items()}
        return Copy(attempts, entries, submission.id, penalty, extension.total_seconds())

    def _write_rows(self, table: Any, notebook: str, rows: dict[str, dict[str, Any]]) -> None:
        stored = table.__table__
        is_ours = stored.c.cell_id.in_(rows) & (stored.c.notebook_id == notebook)
        for row in self._db.execute(select(stored).where(is_ours)).mappings().all():
            values = rows.pop(row["cell_id"])
            if any(row[column] != value for column, value in values.items()):
                self._db.execute(update(stored).where(stored.c.id == row["id"]).values(values))
        if rows:
            new = [
                values | {"cell_id": cell, "notebook_id": notebook} for cell, values in rows.items()
            ]
            self._db.execute(insert(stored), new)

    def _select(self, table: Any, *columns: Any) -> Any:
        whole, part = api.SubmittedAssignment, api.SubmittedNotebook
        query = select(*columns).select_from(table)
        if table not in (whole, part):
            query = query.join(part, part.id == table.notebook_id)
        if table is not whole:
            query = query.join(whole, whole.id == part.assignment_id)
        return self._db.execute(query.where(whole.assignment_id == self._homework.id))

    def _cells(self) -> dict[str, tuple[str, float]]:
        """The name and points of each cell that the gradebook has, by its id there."""
        are_several = len(self._assignment.notebooks) > 1
        return {
            cell.id: (f"{notebook.name}/" * are_several + cell.name, getattr(cell, "max_score", 0))
            for notebook in self._homework.notebooks
            for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
        }


def _grade_row(part: PartGrade, mark: Mark) -> dict[str, Any]:
    return {
        "auto_score": part.verdict.score,
        "manual_score": mark.score,
        "extra_credit": mark.extra_credit or None,
        "needs_manual_grade": part.score is None,
    }


def _comment_row(part: PartGrade | None, mark: Mark) -> dict[str, Any]:
    is_blank = part and part.verdict.unanswered
    return {
        "manual_comment": mark.comment or None,
        "auto_comment": "No response." if is_blank else None,
    }


def _zoned(time: datetime | None) -> datetime | None:
    return time and time.replace(tzinfo=UTC)


def _in_utc(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC).replace(tzinfo=None)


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
