"""Who the students are, and what each handed in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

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

    @cached_property
    def id(self) -> str:
        whose = (self.owner.system, self.owner.value) if self.owner else ()
        return digest(self.path, self.content or str(self.size), *whose, str(self.time))[:12]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def original_name(self) -> str:
        """What the student called it, before an LMS or their own zip added to the name."""
        return (self.original or self.name).rpartition(":")[2]


@dataclass(frozen=True)
class Decision:
    """What the instructor settled about one attempt, when its student was called `student`.

    `accepted` overrules a doubt about whose it is, and `result_accepted` one about its score.
    `members` are the students of a group, as the roster calls them.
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


@dataclass(frozen=True)
class Student:
    """`id` is what the tables and commands call them, and `key` is its form in file names.

    `counted` is the attempt to grade for each notebook, and `enclosures` came with those.
    `hold` says why nothing is graded, and `remedy` gives the command that settles it.
    `true_roll_number` is set where the instructor corrected the typed one. `late` is the LMS's
    label, or None if it gives none; `unknown` is what the roster should have told, but did not.
    """

    id: str
    key: str
    name: str = ""
    roll_number: str = ""
    ids: frozenset[StudentId] = frozenset()
    attempts: tuple[Attempt, ...] = ()
    counted: Mapping[str, Attempt] = field(default_factory=dict)
    enclosures: tuple[Attempt, ...] = ()
    notes: tuple[str, ...] = ()
    hold: str = ""
    remedy: str = ""
    true_roll_number: str = ""
    is_settled: bool = False
    result_accepted: bool = False
    handed_in: datetime | None = None
    late: bool | None = None
    unknown: str = ""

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
