"""Who the students are, and what each handed in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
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
    owner: StudentId | None = None
    owner_name: str = ""
    time: datetime | None = None
    number: int = 0
    late: bool | None = None
    fault: str = ""
    receipts: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return digest(self.path, self.content)[:12]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Student:
    """`id` is what the tables and commands call them, and `key` is its form in file names.

    `counted` is the attempt to grade for each notebook, and `enclosures` came with those.
    `hold` says why nothing is graded, and `remedy` gives the command that settles it.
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

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name not in ("", self.id) else self.id
