"""The grader's records, and the one function that adds up a grade. It touches nothing."""

# Other packages import these names from here.
# ruff: noqa: F401

from .assignment import Assignment, Cell
from .digests import digest
from .errors import GradingError
from .final_grade import final_grade
from .grades import Grade, PartGrade, Standing, Status, number
from .inbox import Extension, Inbox
from .limits import MB, Limits
from .marks import Mark, Marks
from .policy import LateRule, Policy
from .results import NamedMistake, Result, Survey, Verdict, Work, WorkCell
from .students import Attempt, Decision, Student, StudentId
from .wording import quoted, settle_command, some
