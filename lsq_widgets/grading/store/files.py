"""Records as JSON files."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, ValidationError, convert, to_builtins

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, Mark

FORMAT = 2
Record = TypeVar("Record")


class MarkHistory(Struct):
    """Every mark that was ever given to one attempt, oldest first, by cell name."""

    parts: dict[str, list[Mark]] = {}
    late_penalty: float | None = None


class GradebookMark(Struct):
    """What the gradebook holds for one cell. `waits` if that is a mark to be given again.

    `revision` is that of the mark in the records that it was copied from.
    """

    score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    waits: bool = False
    revision: int = 0


class Submission(Struct):
    """One student in the gradebook. `row` is nbgrader's id for it, and `entries` are by cell name.

    `attempts` are the ids of the work that Formgrader shows, by notebook.
    """

    attempts: dict[str, str] = {}
    entries: dict[str, GradebookMark] = {}
    row: str = ""
    late_penalty: float | None = None
    extension_seconds: float = 0
    time: datetime | None = None

    def entry(self, name: str) -> GradebookMark:
        """An empty one is added if the cell has none."""
        return self.entries.setdefault(name, GradebookMark())


class Snapshot(Struct):
    """One homework in the gradebook, at one moment. `copies` are by student key."""

    copies: dict[str, Submission] = {}
    due: datetime | None = None


class LastWritten(Snapshot):
    """The final marks that were last reported, and the keys of the students who got feedback.

    Earlier releases kept their snapshot here, and not in the gradebook. It is never changed, as
    it is still the only description of a gradebook that such a release wrote.
    """

    totals: dict[str, float] = {}
    keys: list[str] = []


class MarkingPlan(Struct):
    """What markers rely on to stay the same.

    `turns` are by attempt id, and decide whose share the work is in. `comments` has the text for
    each letter, by cell name.
    """

    turns: dict[str, int] = {}
    comments: dict[str, dict[str, str]] = {}


def write_record(path: Path, record: object, **more: Any) -> None:
    write_atomically(path, json.dumps(more | to_builtins(record)))


def read_record(path: Path, kind: type[Record]) -> Record:
    """An empty record if there is no such file."""
    try:
        return convert(json.loads(path.read_bytes()), kind)
    except FileNotFoundError:
        return kind()
    except (ValueError, ValidationError) as error:
        raise GradingError(f"{path} is damaged ({error}). Put back your copy of it.") from None
