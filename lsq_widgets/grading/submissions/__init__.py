"""From downloads, a roster and the instructor's decisions to each student's attempts."""

from .extensions import extended_deadlines
from .intake import receive, refuse_no_work
from .settling import Settlement, attempts_of, find_student, settle
from .students import gather_students
from .wording import settle_command, some

__all__ = [
    "Settlement",
    "attempts_of",
    "extended_deadlines",
    "find_student",
    "gather_students",
    "receive",
    "refuse_no_work",
    "settle",
    "settle_command",
    "some",
]
