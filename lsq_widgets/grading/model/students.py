"""Who the students are, and what each handed in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from .digests import digest


@dataclass(frozen=True, order=True)
class StudentId:
    """An id means something only within the system that issued it."""

    system: str
    value: str


@dataclass(frozen=True)
class Attempt:
    """One file, as it was handed in. `content` is the digest under which its copy is kept.

    `owner` is None for a loose file. `time` is in the deadline's zone if it names none. `number`
    grows with each upload, where an LMS gives no time. `fault` says why there is no copy.

    Moodle's names show no order. There `zip_time` is the file's time in the download, and
    `listed_time` is the one in the worksheet that came with it. Both are ISO text in an unknown
    zone, so they only put attempts in order.

    `is_from_0_2` if lsq 0.2 or earlier took it in: their records lack this field. Such work keeps
    its marks, as it keeps those releases' rules for loose files (in submissions/files.py) and for
    enclosures (in submissions/one_student.py).
    """

    path: str
    content: str
    size: int = 0
    owner: StudentId | None = None
    owner_name: str = ""
    time: datetime | None = None
    number: int = 0
    late: bool | None = None
    fault: str = ""
    original: str = ""
    receipts: Mapping[str, str] = field(default_factory=dict)
    student_number: str = ""
    zip_time: str = ""
    listed_time: str = ""
    is_from_0_2: bool = True

    @cached_property
    def id(self) -> str:
        whose = (self.owner.system, self.owner.value) if self.owner else ()
        return digest(self.path, self.content or str(self.size), *whose, str(self.time))[:12]

    @property
    def system(self) -> str:
        return self.owner.system if self.owner else ""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def original_name(self) -> str:
        """What the student called it, before an LMS or their own zip added to the name."""
        return (self.original or self.name).rpartition(":")[2]

    @property
    def order(self) -> tuple[Any, ...]:
        """Each of these is greater for a later upload, or else is not known."""
        time = self.time.timestamp() if self.time else 0
        return time, self.number, self.zip_time, self.listed_time

    def is_later_than(self, other: "Attempt") -> bool:
        """By the LMS's word alone, as downloads come in any order. All that it says must agree."""
        pairs = zip(self.order, other.order, strict=True)
        return {a > b for a, b in pairs if a and b and a != b} == {True}

    def path_beside(self, notebook: "Attempt") -> str:
        """Where the notebook's code would find this file, such as "data/mine.txt"."""
        ours, theirs = (PurePosixPath(*a._own_parts()) for a in (self, notebook))
        is_below = ours.parent.is_relative_to(theirs.parent)
        # The files of a zip that stands beside the notebook are unpacked there.
        if is_below and (":" in self.name or ":" not in notebook.name):
            return str(ours.relative_to(theirs.parent))
        return str(ours) if ":" in self.name else ours.name

    def _own_parts(self) -> list[str]:
        """A file in a student's own zip has a name such as "mine.zip:data:mine.txt"."""
        path = self.original if self.original in self.name and self.original else self.path
        parts = re.split("[/:]", re.sub(r"(?i).*\.zip:", "", path))
        return [part for part in parts if part.strip(".")]


@dataclass(frozen=True)
class Decision:
    """What the instructor settled about one attempt, when its student was called `student`.

    `accepted` work is graded in spite of the reasons in `overruled`, and `accepted_result` is the
    reason that its score was held for. lsq 0.2 stored neither text, but only `accepted`
    and `result_accepted`. `members` are the students of a group, as the roster calls them.
    """

    student: str = ""
    added: bool = False
    set_aside: bool = False
    ignored: bool = False
    separate: bool = False
    accepted: bool = False
    result_accepted: bool = False
    roll_number: str = ""
    members: tuple[str, ...] = ()
    handed_in: datetime | None = None
    overruled: tuple[str, ...] = ()
    accepted_result: str = ""

    @property
    def is_outside_lms(self) -> bool:
        """The instructor added the file with a time of its own, so the LMS says nothing of it."""
        return self.added and bool(self.handed_in)

    def overrules(self, reason: str) -> bool:
        return reason in self.overruled if self.overruled else self.accepted


@dataclass(frozen=True)
class Student:
    """`id` is what the tables and commands call them, and `key` is its form in file names.

    `counted` is the attempt to grade for each notebook, and `enclosures` came with those.
    `decisions` are those about the counted attempts. `hold` says why there is no grade, and
    `remedy` gives the command that settles it. Work that is held only for its result has a
    `provisional_score`. `true_roll_number` is set where the instructor corrected the typed one.
    While no attempt counts, `held_roll_numbers` are those that were typed in any of them.

    `late` is the LMS's label, or None if it gives none. `late_by` and `listed_time` are from its
    sheet, where that tells of the work that counts. `last_upload` is the sheet's time in any case.
    """

    id: str
    key: str
    name: str = ""
    roll_number: str = ""
    ids_by_system: dict[str, str] = field(default_factory=dict)
    attempts: tuple[Attempt, ...] = ()
    counted: Mapping[str, Attempt] = field(default_factory=dict)
    enclosures: tuple[Attempt, ...] = ()
    notes: tuple[str, ...] = ()
    hold: str = ""
    remedy: str = ""
    true_roll_number: str = ""
    held_roll_numbers: Sequence[str] = ()
    is_settled: bool = False
    decisions: tuple[Decision, ...] = ()
    provisional_score: float | None = None
    handed_in: datetime | None = None
    late: bool | None = None
    late_by: timedelta | None = None
    listed_time: datetime | None = None
    last_upload: datetime | None = None

    def overrules(self, reason: str) -> bool:
        return any(decision.overrules(reason) for decision in self.decisions)

    @property
    def ids(self) -> set[StudentId]:
        return {StudentId(*known) for known in self.ids_by_system.items()}

    @property
    def result_key(self) -> str:
        """Results are kept under the first attempt that counts, so they follow the work."""
        return next(iter(self.counted.values())).id

    @property
    def files_digest(self) -> str:
        return digest(*(attempt.content for attempt in (*self.counted.values(), *self.enclosures)))

    @property
    def is_gradable(self) -> bool:
        return bool(self.counted) and not self.hold

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name not in ("", self.id) else self.id
