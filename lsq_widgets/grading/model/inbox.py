"""All that was received and decided for one homework."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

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


@dataclass(frozen=True)
class Inbox:
    """Attempts only ever add up, so the order of downloads cannot matter.

    `decisions` are by attempt id, and so is `received`: when and in what each first came. `roster`
    is the class list's cells. `renamed` says where the marks of a part that is gone belong now;
    "" is nowhere. `after_roster` are the attempts that came since the roster was given. `exported`
    has a digest of the mark that each row of a Moodle worksheet was given, by a digest of the row.
    `outdated` has the `zip_time` of each attempt after which a worksheet showed another upload.
    """

    attempts: tuple[Attempt, ...] = ()
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    received: Mapping[str, str] = field(default_factory=dict)
    roster: list[list[str]] = field(default_factory=list)
    limits: Mapping[str, Any] = field(default_factory=dict)
    due: datetime | None = None
    extensions: tuple[Extension, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    after_roster: tuple[str, ...] = ()
    exported: Mapping[str, str] = field(default_factory=dict)
    outdated: Mapping[str, str] = field(default_factory=dict)

    def with_attempts(self, arrived: list[Attempt]) -> "Inbox":
        attempts = {attempt.id: attempt for attempt in (*self.attempts, *arrived)}
        return replace(self, attempts=tuple(attempts.values()))

    def decision(self, attempt: Attempt) -> Decision:
        return self.decisions.get(attempt.id, Decision())
