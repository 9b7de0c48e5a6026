"""The grader's frozen records, and the one function that adds up a grade. It touches nothing."""

from .assignment import Assignment, Cell
from .digests import digest
from .errors import GradingError
from .grades import Grade, PartGrade, Standing, Status, number
from .limits import MB, Limits
from .marks import Mark, Marks
from .results import NamedMistake, Result, Survey, Verdict, Work, WorkCell
from .students import Attempt, Student, StudentId

__all__ = [
    "MB",
    "Assignment",
    "Attempt",
    "Cell",
    "Grade",
    "GradingError",
    "Limits",
    "Mark",
    "Marks",
    "NamedMistake",
    "PartGrade",
    "Result",
    "Standing",
    "Status",
    "Student",
    "StudentId",
    "Survey",
    "Verdict",
    "Work",
    "WorkCell",
    "digest",
    "number",
]
