"""Where each student stands, and the grades table that says so."""

from dataclasses import dataclass, field

from .assignment import Assignment
from .gradebook import Entry
from .results import Result
from .roll_call import Student
from .sheets import Sheet

GRADED, NEEDS_MARKING, HELD, MISSING = "graded", "needs_marking", "held", "missing"
_COLUMNS = (
    *("student", "name", "roll_number", "file", "status", "auto_score", "auto_max"),
    *("manual_score", "total", "total_max", "late", "note"),
)


@dataclass
class Standing:
    """`scores` has the problems that need no more marking. `mistakes` are names and lessons."""

    student: Student
    status: str
    notes: list[str]
    late: str = ""
    auto_score: float | None = None
    total: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    unanswered: tuple[str, ...] = ()
    rechecks: tuple[str, ...] = ()
    mistakes: tuple[tuple[str, str, str], ...] = ()
    address: str = ""

    @classmethod
    def without_score(cls, student: Student) -> "Standing":
        if not student.files:
            return cls(student, MISSING, ["nothing was handed in"])
        notes = [f"{student.held}. {student.remedy}", *student.notes]
        return cls(student, HELD, notes, _lateness(student, 0))

    @classmethod
    def of(
        cls, assignment: Assignment, student: Student, result: Result, entry: Entry
    ) -> "Standing":
        verdicts, late = result.verdicts, _lateness(student, entry.seconds_late)
        tests = [cell.grade_id for cell in assignment.graded if cell.is_test]
        scores = {name: mark.score for name, mark in entry.marks.items() if not mark.waits}
        rechecks = tuple(name for name, verdict in verdicts.items() if verdict.recheck)
        adjusted = [name for name in tests if entry.marks[name].score != verdicts[name].score]
        notes = [late, *student.notes, *result.notes]
        if rechecks:
            notes.insert(0, f"answer changed since you marked it: {', '.join(rechecks)}")
        if adjusted:
            notes.append(f"you changed the automatic mark of {', '.join(adjusted)}")
        if assignment.asks_roll_number and not result.roll_number:
            notes.append("no roll number in the notebook")
        is_final = len(scores) == len(entry.marks)
        return cls(
            student,
            GRADED if is_final else NEEDS_MARKING,
            list(filter(None, notes)),
            late,
            auto_score=sum(verdicts[name].score or 0 for name in tests),
            total=sum(scores.values()) if is_final else None,
            scores=scores,
            unanswered=tuple(name for name, verdict in verdicts.items() if verdict.unanswered),
            rechecks=rechecks,
            mistakes=tuple((v.mistake, v.lesson, n) for n, v in verdicts.items() if v.mistake),
            address=entry.address,
        )

    @property
    def manual_score(self) -> float | None:
        """All that the instructor gave or took away, so that the two parts add up to the total."""
        return None if self.total is None else self.total - (self.auto_score or 0)


def grades_table(assignment: Assignment, standings: list[Standing]) -> bytes:
    rows = [list(_COLUMNS)]
    for standing in standings:
        student = standing.student
        files = [student.file] if student.file else student.files
        figures = (
            *(standing.auto_score, assignment.auto_max, standing.manual_score),
            *(standing.total, assignment.total_max),
        )
        rows.append(
            [
                *(student.id, student.name, student.roll_number),
                "; ".join(file.path for file in files),
                standing.status,
                *map(number, figures),
                "yes" if standing.late else "",
                "; ".join(standing.notes),
            ]
        )
    return Sheet(rows).to_bytes()


def number(score: float | None) -> str:
    return "" if score is None else f"{round(score, 4) + 0:.10g}"


def _lateness(student: Student, seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"late by {seconds // length:.0f} {unit}"
    files = [student.file] if student.file else student.files
    is_flagged = any(file.owner.late for file in files) or (student.member and student.member.late)
    return "late" if seconds or is_flagged else ""
