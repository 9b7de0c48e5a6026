"""What is kept on disk: attempts, decisions, results and marks. nbgrader gets a copy."""

from .course import Course, keep_from_git
from .formgrader import take_in_changes, update_gradebook
from .records import MarkConflict, Records
from .terms import put_term_away

__all__ = [
    "Course",
    "MarkConflict",
    "Records",
    "keep_from_git",
    "put_term_away",
    "take_in_changes",
    "update_gradebook",
]
