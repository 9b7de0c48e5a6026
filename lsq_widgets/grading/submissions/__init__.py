"""From downloads, a roster and the instructor's decisions to each student's attempts."""

from .extensions import extended_deadlines
from .intake import receive, refuse_other_homework
from .roster import stored_roster
from .settling import Settlement, find_student, settle
from .students import gather_students
from .wording import settle_command

__all__ = [
    "Settlement",
    "extended_deadlines",
    "find_student",
    "gather_students",
    "receive",
    "refuse_other_homework",
    "settle",
    "settle_command",
    "stored_roster",
]
