"""A homework's results, and all that is written from them: gradebook, pages and grades table.

A result is stored only after the gradebook has it, so a killed command repeats work and loses none.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from .course import read_json, write_file, write_json
from .feedback import feedback_page
from .gradebook import Book
from .inbox import Inbox
from .marked_copy import marked_copy
from .report import class_report
from .results import Result, Verdict, digest
from .roll_call import Student, call_roll
from .standing import Standing, grades_table


@contextmanager
def open_ledger(inbox: Inbox) -> Iterator["Ledger"]:
    with closing(Book(inbox.assignment)) as book:
        yield Ledger(inbox, book)


class Ledger:
    def __init__(self, inbox: Inbox, book: Book) -> None:
        self.inbox, self.book, self.assignment = inbox, book, inbox.assignment
        self.students = call_roll(inbox)
        self._folder = inbox.folder / "results"
        self._standings: dict[str, Standing] = {}
        self._uses_exchange = any(file.receipts for file in inbox.files)
        # Correcting a roll number can rename a student. Their marks follow the file.
        keys = {student.key for student in self.students if student.files}
        self._former_keys = {
            read_json(path)["file_digest"]: path.stem
            for path in sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
            if path.stem not in keys
        }

    def ungraded(self) -> list[Student]:
        return [s for s in self.students if s.is_gradable and self._current(s) is None]

    def record(self, student: Student, result: Result) -> None:
        assert student.file
        result.fingerprint = student.fingerprint(self.assignment.fingerprint)
        result.file_digest = student.file.digest
        key = student.key
        if not self._path(key).exists():
            key = self._former_keys.pop(result.file_digest, key)
        for cell in self.assignment.graded if student.enclosures else []:
            if not cell.is_test and result.verdicts[cell.grade_id].unanswered:
                result.verdicts[cell.grade_id] = Verdict(None)  # It may be in a photograph.
        self._enter(student, result, self._stored(key), key)
        if key != student.key:
            self._withdraw(key)
            self._path(key).unlink()

    def close_up(self) -> list[Standing]:
        """Bring every page and table up to date with the results and the instructor's marks."""
        name, course = self.assignment.name, self.assignment.course
        for student in self.students:
            if student.is_gradable and student.key not in self._standings:
                if result := self._current(student):
                    self._enter(student, result, result, student.key)
                else:
                    student.held, student.remedy = "not graded yet", f"Run: lsq grade {name}"
        for path in self._folder.glob("*.json"):
            if path.stem not in self._standings:
                self._withdraw(path.stem)
        standings = [self._standings.get(s.key) or Standing.without_score(s) for s in self.students]
        write_file(course.grades(name), grades_table(self.assignment, standings))
        write_file(course.report(name), class_report(self.assignment, standings))
        return standings

    def _enter(
        self, student: Student, result: Result, earlier: Result | None, earlier_key: str
    ) -> None:
        assert student.file
        assignment, key = self.assignment, student.key
        entry = self.book.enter(key, result, student.file.owner.time, earlier, earlier_key)
        write_json(self._path(key), result)
        student.roll_number = student.roll_number or result.roll_number
        self._standings[key] = standing = Standing.of(assignment, student, result, entry)
        copy = assignment.course.autograded(assignment.name, key) / assignment.path.name
        page = assignment.feedback_page(key)
        write_file(copy, marked_copy(assignment, result, standing.notes))
        write_file(page, feedback_page(assignment, standing, result, entry))
        for name, text in self._receipts(student).items():
            for folder in (copy.parent, page.parent):
                write_file(folder / name, text)

    def _withdraw(self, key: str) -> None:
        self.book.withdraw(key)
        for folder_of in (self.assignment.course.feedback, self.assignment.course.autograded):
            shutil.rmtree(folder_of(self.assignment.name, key), ignore_errors=True)

    def _receipts(self, student: Student) -> dict[str, str]:
        """`nbgrader release_feedback` stops at a folder without both, as for work sent by mail."""
        assert student.file
        if not self._uses_exchange:
            return {}
        made = {
            "timestamp.txt": "",
            "submission_secret.txt": digest(student.file.digest, student.id),
        }
        return made | student.file.receipts

    def _current(self, student: Student) -> Result | None:
        result = self._stored(student.key)
        if result is None or result.fingerprint != student.fingerprint(self.assignment.fingerprint):
            return None
        return result if result.limits in (None, asdict(self.inbox.limits)) else None

    def _stored(self, key: str) -> Result | None:
        stored = read_json(self._path(key))
        return Result.from_json(stored) if stored else None

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"
