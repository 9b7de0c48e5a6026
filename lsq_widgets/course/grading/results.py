"""What passes between the parts of the grader, and is stored as JSON."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

ROLL_NUMBER = "ROLL_NUMBER"


def digest(*parts: str | bytes) -> str:
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


@dataclass
class Step:
    """`trusted_code` runs beside the tests, and then `code` in the student's process.

    Before the trusted code, `answers` are fetched from the student, and so are any `unbound`
    names that the trusted side turns out not to have.
    """

    code: str = ""
    trusted_code: str = ""
    answers: list[str] = field(default_factory=list)
    unbound: list[str] = field(default_factory=list)
    test: str = ""
    points: float = 0
    cell: int | None = None


@dataclass
class Verdict:
    """The machine's word on one graded cell. A score of None waits for the instructor.

    `detail` may quote a hidden test, so only the instructor sees it. `answer` is a digest of the
    student's work on this cell, and `recheck` says that the instructor marked an earlier version.
    """

    score: float | None
    hint: str = ""
    mistake: str = ""
    lesson: str = ""
    unanswered: bool = False
    unset: str = ""
    stopped: bool = False
    limit: str | None = None
    detail: str = ""
    answer: str = ""
    recheck: bool = False


@dataclass
class Placed:
    """A cell of a rebuilt notebook: the released cell at `slot`, or else one of the student's own.

    Each output is a kind ("text", "png" or "jpeg") and its text or base64.
    """

    slot: int | None
    type: str
    text: str
    by_student: bool = True
    outputs: list[tuple[str, str]] = field(default_factory=list)
    error: str = ""


@dataclass
class Result:
    """One graded notebook. `limits` are those in force, and are kept only if one was met."""

    fingerprint: str
    file_digest: str
    roll_number: str
    cells: list[Placed]
    verdicts: dict[str, Verdict]
    notes: list[str]
    limits: dict[str, float] | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        cells = [Placed(**cell) for cell in stored["cells"]]
        verdicts = {name: Verdict(**verdict) for name, verdict in stored["verdicts"].items()}
        return cls(**{**stored, "cells": cells, "verdicts": verdicts})

    @property
    def score(self) -> float:
        return sum(verdict.score or 0 for verdict in self.verdicts.values())
