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
class Entry:
    """What the gradebook holds for one cell. `waits` if that is a mark to be given again."""

    score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    waits: bool = False
    revision: int = 0


@dataclass(frozen=True)
class Copy:
    """One student in the gradebook. `attempts` are by notebook, and `row` is nbgrader's id."""

    attempts: Mapping[str, str]
    entries: Mapping[str, Entry] = field(default_factory=dict)
    row: str = ""
    late_penalty: float | None = None
    extension_seconds: float = 0


@dataclass(frozen=True)
class Published:
    """What was last written out, to tell what has changed since: here, or in Formgrader."""

    copies: Mapping[str, Copy] = field(default_factory=dict)
    totals: Mapping[str, float] = field(default_factory=dict)
    due: datetime | None = None


def write_record(path: Path, record: object, **more: Any) -> None:
    write_atomically(path, json.dumps(more | msgspec.to_builtins(record)))


def read_record(path: Path, kind: type[Record]) -> Record | None:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    except FileNotFoundError:
        return None
    except (ValueError, msgspec.ValidationError) as error:
        raise GradingError(f"{path} is damaged ({error}). Put back your copy of it.") from None
