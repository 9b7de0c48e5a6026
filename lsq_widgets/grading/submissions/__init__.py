"""From downloads, a roster and the instructor's decisions to each student's attempts."""

# Other packages import these names from here.
# ruff: noqa: F401

from .extensions import extended_deadlines
from .intake import receive, refuse_no_work
from .roster import take_roster
from .settling import attempts_of, find_student, settle
from .students import gather_students
