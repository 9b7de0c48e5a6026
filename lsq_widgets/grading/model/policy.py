"""Deadlines, and what lateness costs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

# As in nbgrader: from the student, their marks and the seconds late, to the penalty.
LateRule = Callable[[str, float, float], float | None]


@dataclass(frozen=True)
class Policy:
    """A homework's late rule, and then the facts of one student's hand-in.

    `other_rule` is the one in nbgrader's settings. `labelled_late` is by the LMS's own deadline.
    """

    due: datetime | None = None
    percent_per_day: float = 0
    grace_minutes: float = 0
    other_rule: LateRule | None = None
    student: str = ""
    is_extended: bool = False
    handed_in: datetime | None = None
    labelled_late: bool | None = None

    @property
    def has_penalty(self) -> bool:
        return bool(self.due and (self.percent_per_day or self.other_rule))

    @property
    def lateness(self) -> timedelta | None:
        """Zero for work that is in time, or None if that is not known."""
        if self.due is None or self.handed_in is None:
            return None
        late = self.zoned(self.handed_in) - self.due
        return late if late > timedelta(minutes=self.grace_minutes) else timedelta()

    def zoned(self, time: datetime) -> datetime:
        """A time that names no zone is in the deadline's, or else in this computer's."""
        if time.tzinfo:
            return time
        return time.replace(tzinfo=self.due.tzinfo) if self.due else time.astimezone()
