"""One homework's records. Each fact is kept once, under the attempt that it belongs to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from msgspec import Struct, structs

from lsq_widgets.notebook.saving import write_atomically

from ..model import Assignment, Attempt, GradingError, Inbox, Mark, Marks, Result, Student, digest
from .course import Course
from .files import FORMAT, LastWritten, MarkHistory, MarkingPlan, read_record, write_record
from .format_1 import upgrade


class MarkConflict(Exception):
    """Someone else has changed the mark since it was shown."""


class _Version(Struct):
    format: int


class Records:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        course.refuse_unfinished_term()
        self.course, self.assignment = course, assignment
        self._folder = course.records(assignment.name)
        self._lock = FileLock(self._folder / ".marks.lock")
        self._notebooks = {cell.name: cell.notebook for cell in assignment.cells if cell.name}
        self._inbox_file = path = self._folder / "inbox.json"
        version = read_record(path, _Version).format if path.exists() else FORMAT
        if version > FORMAT:
            raise GradingError(f"{self._folder} was written by a later lsq. Upgrade the package.")
        if version == 1:
            upgrade(self._folder, assignment, course.grades(assignment.name))
        self.inbox = read_record(path, Inbox)

    def save(self) -> bool:
        """Store the inbox. Gives False if it has not changed."""
        if has_changed := self.inbox != read_record(self._inbox_file, Inbox):
            write_record(self._inbox_file, self.inbox, format=FORMAT)
        return has_changed

    @property
    def last_written(self) -> LastWritten:
        return read_record(self._folder / "published.json", LastWritten)

    def save_last_written(self, **changes: Any) -> None:
        write_record(self._folder / "published.json", structs.replace(self.last_written, **changes))

    @contextmanager
    def marking_plan(self) -> Iterator[MarkingPlan]:
        """What is changed in it is saved."""
        plan = read_record(self._folder / "marking.json", MarkingPlan)
        yield plan
        if plan.turns:
            write_record(self._folder / "marking.json", plan)

    def version(self) -> list[int]:
        """Changes whenever a command changes who counts, or with what."""
        return [path.stat().st_mtime_ns for path in self._folder.glob("inbox.json")]

    def keep(self, content: bytes) -> str:
        write_atomically(self._folder / "files" / (name := digest(content)), content)
        return name

    def file(self, attempt: Attempt) -> Path:
        """There is no such file if the attempt has a fault."""
        return self._folder / "files" / (attempt.content or attempt.id)

    def result_file(self, attempt: str) -> Path:
        return self._folder / "results" / f"{attempt}.json"

    def result(self, attempt: str) -> Result | None:
        # A result can always be worked out again.
        with suppress(GradingError):
            if (path := self.result_file(attempt)).exists():
                return read_record(path, Result)
        return None

    def save_result(self, attempt: str, result: Result) -> None:
        write_record(self.result_file(attempt), result)

    def marks(self, student: Student) -> Marks:
        """The latest mark for each cell, to whichever of the student's attempts it was given."""
        counted = [attempt.id for attempt in student.counted.values()]
        parts: dict[str, Mark] = {}
        answers = cache(self.answers)
        for attempt, name, [*_, mark] in self._given(student):
            if mark.revision >= parts.get(name, mark).revision:
                # The same files hold the same answer, however the homework was edited since.
                if mark.files == student.files_digest or not mark.answer:
                    graded = counted[0] if attempt in counted else attempt
                    mark = replace(mark, answer=answers(graded).get(name, mark.answer))
                parts[name] = mark
        penalties = (self._history(attempt).late_penalty for attempt in counted)
        return Marks(parts, next(filter(None, penalties), None))

    def history(self, student: Student, name: str) -> list[Mark]:
        """Every mark that the cell has had, from none at all to the one that stands."""
        earlier = [
            mark for _, cell, marks in self._given(student) if cell == name for mark in marks
        ]
        current = self.marks(student).of(name)
        return [mark for mark in (Mark(), *earlier) if mark.revision < current.revision] + [current]

    def answers(self, attempt: str) -> dict[str, str]:
        """The digest of each answer in the attempt, as it was last graded."""
        result = self.result(attempt)
        return {name: each.answer for name, each in result.verdicts.items()} if result else {}

    def give(self, student: Student, name: str, mark: Mark, seen: int) -> None:
        """Nothing is replaced: the new mark goes after the old, if that is what was seen."""
        counted = student.counted.get(self._notebooks.get(name, ""))
        attempt = counted or next(iter([*student.counted.values(), *student.attempts]))
        with self._lock:
            current = self.marks(student).of(name)
            if current.revision != seen:
                raise MarkConflict(f"{current.marker or 'Someone'} has changed this mark.")
            history = self._history(attempt.id)
            answers = self.answers(student.result_key) if student.counted else {}
            files = student.files_digest if answers.get(name) == mark.answer else ""
            history.parts.setdefault(name, []).append(replace(mark, files=files, revision=seen + 1))
            write_record(self._marks_file(attempt.id), history)

    def carry_marks(self, old: Attempt, new: Attempt) -> None:
        """For a file that is moved to another student, and so becomes a new attempt."""
        with self._lock:
            if self._marks_file(old.id).exists() and not self._marks_file(new.id).exists():
                write_record(self._marks_file(new.id), self._history(old.id))

    def set_late_penalty(self, attempt: str, penalty: float | None) -> None:
        with self._lock:
            history = MarkHistory(self._history(attempt).parts, penalty)
            write_record(self._marks_file(attempt), history)

    def marked_but_gone(self, students: Collection[Student]) -> set[str]:
        """The cells that have marks or comments, but are no longer in the homework."""
        return {
            name
            for student in students
            for _, name, [*_, mark] in self._given(student)
            if name not in self._notebooks
            and (mark.score is not None or mark.extra_credit or mark.comment)
        }

    def current_name(self, name: str) -> str:
        """After any renaming. It is "" for a cell whose marks were dropped."""
        for _ in self.inbox.renamed:
            name = name if name in self._notebooks else self.inbox.renamed.get(name, name)
        return name

    def _given(self, student: Student) -> Iterator[tuple[str, str, list[Mark]]]:
        """An attempt's id, a cell's current name, and its marks. Attempts that count come last."""
        for attempt in sorted(student.attempts, key=lambda each: each in student.counted.values()):
            for name, marks in self._history(attempt.id).parts.items():
                if current := self.current_name(name):
                    yield attempt.id, current, marks

    def _history(self, attempt: str) -> MarkHistory:
        return read_record(self._marks_file(attempt), MarkHistory)

    def _marks_file(self, attempt: str) -> Path:
        return self._folder / "marks" / f"{attempt}.json"
