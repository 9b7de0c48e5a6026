"""The grades table: a row for each student."""

from lsq_widgets.lms import Sheet

from ..model import Assignment, Standing, number

_COLUMNS = (
    *("student", "name", "roll_number", "file", "status", "auto_score", "auto_max"),
    *("manual_score", "late_penalty", "total", "total_max", "late", "note"),
)


def grades_table(assignment: Assignment, standings: list[Standing]) -> bytes:
    rows = [list(_COLUMNS)]
    for standing in standings:
        student, grade = standing.student, standing.grade
        scores = (grade.manual_score, grade.late_penalty, grade.total) if grade else (None,) * 3
        auto = grade.auto_score if grade else student.provisional_score
        figures = (auto, assignment.auto_max, *scores, assignment.total_max)
        files = "; ".join(file.path for file in student.counted.values() or student.attempts)
        who = (student.id, student.name, student.roll_number, files, standing.status)
        rows.append([*who, *map(number, figures), standing.late, "; ".join(standing.notes)])
    return Sheet(rows).to_bytes()
