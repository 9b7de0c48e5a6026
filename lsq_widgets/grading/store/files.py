"""Records as JSON files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, Mark

FORMAT = 2
Record = TypeVar("Record")


@dataclass(frozen=True)
class MarkHistory:
    """Every mark that was ever given to one attempt, oldest first, by cell name."""

    parts: dict[str, list[Mark]] = field(default_factory=dict)
    late_penalty: float | None = None


@dataclass(frozen=True)
class GradebookMark:
    """What the gradebook holds for one cell. `waits` if that is a mark to be given again.

    `revision` is that of the mark in the records that it was copied from.
    """

    score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    waits: bool = False
    revision: int = 0


@dataclass(frozen=True)
class Submission:
    """One student in the gradebook. `row` is nbgrader's id for it, and `entries` are by cell name.

    `attempts` are the ids of the work that Formgrader shows, by notebook.
    """

    attempts: Mapping[str, str] = field(default_factory=dict)
    entries: dict[str, GradebookMark] = field(default_factory=dict)
    row: str = ""
    late_penalty: float | None = None
    extension_seconds: float = 0
    time: datetime | None = None


@dataclass(frozen=True)
class Snapshot:
    """One homework in the gradebook, at one moment. `copies` are by student key."""

    copies: dict[str, Submission] = field(default_factory=dict)
    due: datetime | None = None


@dataclass(frozen=True)
class LastWritten(Snapshot):
    """The final marks that were last reported, and the keys of the students who got feedback.

    Earlier releases kept their snapshot here, and not in the gradebook. It is never changed, as
    it is still the only description of a gradebook that such a release wrote.
    """

    totals: Mapping[str, float] = field(default_factory=dict)
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class MarkingPlan:
    """What markers rely on to stay the same.

    `turns` are by attempt id, and decide whose share the work is in. `comments` has the text for
    each letter, by cell name.
    """

    turns: dict[str, int] = field(default_factory=dict)
    comments: dict[str, dict[str, str]] = field(default_factory=dict)


def write_record(path: Path, record: object, **more: Any) -> None:
    write_atomically(path, json.dumps(more | msgspec.to_builtins(record)))


def read_record(path: Path, kind: type[Record]) -> Record:
    """An empty record if there is no such file."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    except FileNotFoundError:
        return kind()
    except (ValueError, msgspec.ValidationError) as error:
        raise GradingError(f"{path} is damaged ({error}). Put back your copy of it.") from None
