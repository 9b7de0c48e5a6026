"""One homework as it stands: its students, their results and marks, and so their grades."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ..autograde import is_valid, survey, upgrade_result
from ..model import (
    Assignment,
    Attempt,
    Grade,
    GradingError,
    Limits,
    Marks,
    Policy,
    Result,
    Standing,
    Status,
    Student,
    Survey,
    Work,
    final_grade,
    number,
    settle_command,
)
from ..store import Course, Records, take_in_changes
from ..submissions import extended_deadlines, gather_students


@dataclass(frozen=True)
class Homework:
    """All that the course says of one homework."""

    course: Course
    assignment: Assignment
    policy: Policy


class Ledger:
    def __init__(self, homework: Homework) -> None:
        self.homework = homework
        self.course, self.assignment = homework.course, homework.assignment
        self._survey_file = cache(lambda path: survey(self.assignment, path.read_bytes()))
        self._load()

    def _load(self) -> None:
        self.records = Records(self.course, self.assignment)
        self.inbox, self.file = self.records.inbox, self.records.file
        self._gather()

    def refresh(self) -> None:
        """Take in what other commands have done meanwhile."""
        if self._version != self.records.version():
            self._load()

    def save(self) -> None:
        """Call this after changing the inbox."""
        if self.records.save():
            self._gather()

    def take_in_formgrader(self) -> None:
        take_in_changes(self.records, self.students, self.save)

    def _gather(self) -> None:
        inbox, self._version = self.inbox, self.records.version()
        self.students, self.test_students = gather_students(self.assignment, inbox, self.survey)
        self.deadlines, self.unused_extensions = extended_deadlines(self.students, inbox)
        self.limits, policy = Limits(**inbox.limits), self.homework.policy
        self.policy = replace(policy, due=policy.due or inbox.due)

    def survey(self, attempt: Attempt) -> Survey:
        if attempt.fault:
            return Survey(fault=attempt.fault)
        return self._survey_file(self.file(attempt))

    def work(self, student: Student) -> Work:
        first = next(iter(student.counted.values()))
        # Of two uploads of one file, the later is used.
        enclosures = sorted(student.enclosures, key=lambda attempt: attempt.order)
        return Work(
            {notebook: self.file(attempt) for notebook, attempt in student.counted.items()},
            {attempt.path_beside(first): self.file(attempt) for attempt in enclosures},
            student.true_roll_number,
            student.roll_number,
        )

    def result(self, student: Student) -> Result:
        if (result := self.current_result(student)) is None:
            raise GradingError(
                f"{student.label} is not graded. Run: lsq grade {self.assignment.name}"
            )
        return result

    def current_result(self, student: Student) -> Result | None:
        result = self.last_result(student)
        return result if result and is_valid(self.assignment, self.work(student), result) else None

    def last_result(self, student: Student) -> Result | None:
        result = self.records.result(student.result_key) if student.is_gradable else None
        if result and not result.packages:  # It was stored by lsq 0.2.
            name, key = self.assignment.name, student.result_key
            stored = self.records.result_file(key)
            copies = self.course.autograded(name, student.key)
            if kept := upgrade_result(self.assignment, self.work(student), result, stored, copies):
                self.records.save_result(key, kept)
                return kept
        return result

    def standings(self) -> list[Standing]:
        self.refresh()
        return [self._standing(student, self.current_result) for student in self.students]

    def standing(self, student: Student) -> Standing:
        """As the student stands now, which may be with another attempt."""
        self.refresh()
        for current in self.students:
            if current.id == student.id:
                return self._standing(current, self.current_result)
        raise GradingError(f"{student.label} is no longer in the class. Reload the page.")

    def note_totals(self) -> None:
        """Store the final marks as they last stood, even if the homework has changed since.

        So every change to them is listed later, even if this command stops before it can be.
        """
        self.take_in_formgrader()
        standings = (self._standing(student, self.last_result) for student in self.students)
        totals = {s.student.id: s.total for s in standings if s.total is not None}
        if totals:
            self.records.save_last_written(totals=totals | self.records.last_written.totals)

    def with_hold_of(self, result: Result, student: Student) -> Student:
        """Not held if the instructor has accepted this very reason, with this very score."""
        score = final_grade(result, Marks(), Policy()).auto_score
        out_of = f"{number(score)} of {number(self.assignment.auto_max)}"
        hold = f"{result.hold} (provisional score: {out_of})"
        if all(d.result_accepted or d.accepted_result == hold for d in student.decisions):
            return student
        accept = settle_command(self.assignment.name, "--accept", student.id)
        remedy = f"{result.remedy.rstrip('.')}. Or let the score stand: {accept}"
        return replace(student, hold=hold, remedy=remedy, provisional_score=score)

    def _standing(self, student: Student, read: Callable[[Student], Result | None]) -> Standing:
        name = self.assignment.name
        policy = self.policy.for_student(student, self.deadlines.get(student.id))
        if not (student.attempts or student.hold):
            return Standing(student, Status.MISSING, ("nothing was handed in",))
        result = read(student)
        if result is None and not student.hold:
            student = replace(student, hold="not graded yet", remedy=f"Run: lsq grade {name}")
        elif result and result.hold:
            student = self.with_hold_of(result, student)
        if student.hold or result is None:
            notes = (f"{student.hold}. {student.remedy}", *student.notes)
            return Standing(student, Status.HELD, notes, policy=policy)
        student = replace(student, roll_number=student.roll_number or result.roll_number)
        marks = self.records.marks(student)
        grade = final_grade(result, marks, policy)
        notes = (
            *_mark_notes(grade),
            *_late_notes(name, student, grade, policy),
            *student.notes,
            *result.notes,
            result.hold,
        )
        status = Status.NEEDS_MARKING if grade.total is None else Status.GRADED
        return Standing(student, status, tuple(filter(None, notes)), grade, marks, policy)


def _mark_notes(grade: Grade) -> list[str]:
    names: dict[str, list[str]] = defaultdict(list)
    for name, part in grade.parts.items():
        if part.recheck:
            names[f"{part.recheck}:"].append(name)
        elif part.is_adjusted:
            names["you changed the automatic mark of"].append(name)
    return [f"{reason} {', '.join(parts)}" for reason, parts in names.items()]


def _late_notes(name: str, student: Student, grade: Grade, policy: Policy) -> list[str]:
    notes = [grade.late]
    if policy.is_extended and policy.due:
        notes.append(f"deadline extended to {policy.due.isoformat(' ', 'minutes')}")
    # Not for a worksheet's time, which may be in another zone than the deadline.
    if student.handed_in and student.late is False and replace(policy, labelled_late=None).lateness:
        notes.append("in time by the LMS's own deadline")
    if policy.has_penalty and policy.lateness is None and not grade.late_penalty:
        notes.append("no penalty, as it is not known when it came")
        if student.late:
            notes.append(f"to say when: {settle_command(name, '--handed-in TIME', student.id)}")
    return notes
