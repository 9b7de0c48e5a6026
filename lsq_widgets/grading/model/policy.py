"""Deadlines, and what lateness costs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from .students import Student

DAY, _HOUR = timedelta(days=1), timedelta(hours=1)

# As in nbgrader: from the student, their marks and the seconds late, to the penalty.
LateRule = Callable[[str, float, float], float | None]


@dataclass(frozen=True)
class Policy:
    """A homework's late rule, and then the facts of one student's hand-in.

    `other_rule` is the one in nbgrader's settings. `labelled_late` and `late_by` are what the LMS
    says. Its deadline for the student may not be ours, and no penalty may go beyond its word.
    """

    due: datetime | None = None
    percent_per_day: float = 0
    grace_minutes: float = 0
    other_rule: LateRule | None = None
    student: str = ""
    is_extended: bool = False
    handed_in: datetime | None = None
    labelled_late: bool | None = None
    late_by: timedelta | None = None

    def for_student(self, student: Student, extension: datetime | None) -> "Policy":
        """With the facts of this student's hand-in. `extension` is the one from `lsq extend`."""
        handed_in, late_by = student.handed_in or student.listed_time, student.late_by
        # Only Moodle's status says how late the work is.
        if late_by and self.due:
            # This is when it came, unless Moodle gave the student another deadline.
            expected = self.due + late_by
            listed = self.zoned(student.listed_time or expected)
            handed_in = student.handed_in or _upload_time(listed, expected)
            # A typed time counts from their own deadline in Moodle. Under an hour is only rounding.
            own = listed - late_by if student.handed_in and listed - expected >= _HOUR else self.due
            # Moodle's "1 day late" leaves out the minutes. With any, a second day has begun.
            if listed != expected and not late_by % DAY:
                late_by += timedelta(seconds=1)
            # The instructor's own extension or time can only make the work less late.
            if extension or student.handed_in:
                late_by = min(late_by, self.zoned(handed_in) - max(own, extension or own))
        return replace(
            self,
            due=extension or self.due,
            student=student.key,
            is_extended=bool(extension),
            handed_in=handed_in,
            labelled_late=student.late,
            late_by=late_by,
        )

    @property
    def has_penalty(self) -> bool:
        return bool(self.due and (self.percent_per_day or self.other_rule))

    @property
    def lateness(self) -> timedelta | None:
        """Zero for work that is in time, or None if that is not known."""
        late = timedelta() if self.labelled_late is False else self.late_by
        if late is None and self.due and self.handed_in:
            late = self.zoned(self.handed_in) - self.due
        return timedelta() if late and late <= timedelta(minutes=self.grace_minutes) else late

    def zoned(self, time: datetime) -> datetime:
        """A time that names no zone is in the deadline's, or else in this computer's."""
        if time.tzinfo:
            return time
        return time.replace(tzinfo=self.due.tzinfo) if self.due else time.astimezone()


def _upload_time(listed: datetime, expected: datetime) -> datetime:
    """Moodle lists the time in the teacher's own zone, which it does not name.

    A gap of less than an hour is only the rounding in Moodle's status, and one of over 15 hours
    is an extension in Moodle: the listed time is right. Any other may be a difference of zones.
    """
    return expected if _HOUR <= abs(listed - expected) <= 15 * _HOUR else listed
