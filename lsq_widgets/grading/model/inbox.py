"""All that was received and decided for one homework."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from msgspec import Struct

from .students import Attempt, Decision, Student, StudentId


@dataclass(frozen=True)
class Extension:
    """`student` is what they were called. It has `ids` if they were known by then."""

    student: str
    until: datetime
    ids: tuple[StudentId, ...] = ()

    @classmethod
    def of(cls, student: Student, until: datetime, everyone: list[Student]) -> "Extension":
        """Their name in the table may later be another's. An id that only they have will not."""
        shared = (other.ids for other in everyone if other is not student)
        return cls(student.id, until, tuple(sorted(student.ids.difference(*shared))))


class Inbox(Struct):
    """Attempts only ever add up, so the order of downloads cannot matter.

    A command changes it in place and then saves it whole, so one that is refused stores nothing.

    `decisions` are by attempt id, and so is `received`: when and in what each first came. `roster`
    is the class list's cells. `renamed` says where the marks of a part that is gone belong now;
    "" is nowhere. `after_roster` are the attempts that came since the roster was given. `exported`
    has a digest of the mark that each row of a Moodle worksheet was given, by a digest of the row.
    `outdated` has the `zip_time` of each attempt after which a worksheet showed another upload.
    """

    attempts: list[Attempt] = []
    decisions: dict[str, Decision] = {}
    received: dict[str, str] = {}
    roster: list[list[str]] = []
    limits: dict[str, Any] = {}
    due: datetime | None = None
    extensions: list[Extension] = []
    renamed: dict[str, str] = {}
    after_roster: list[str] = []
    exported: dict[str, str] = {}
    outdated: dict[str, str] = {}

    def add(self, arrived: list[Attempt]) -> None:
        attempts = {attempt.id: attempt for attempt in (*self.attempts, *arrived)}
        self.attempts = list(attempts.values())

    def decision(self, attempt: Attempt) -> Decision:
        return self.decisions.get(attempt.id, Decision())
