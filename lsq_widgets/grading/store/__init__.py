"""What is kept on disk: attempts, decisions, results and marks. nbgrader gets a copy."""

# Other packages import these names from here.
# ruff: noqa: F401
from .course import Course, keep_from_git
from .formgrader import take_in_changes, update_gradebook
from .records import MarkConflict, Records
from .terms import put_term_away
