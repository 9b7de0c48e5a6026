"""A student's grade, and where they stand."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from .marks import Marks
from .policy import Policy
from .results import Verdict
from .students import Student


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs_marking"
    HELD = "held"
    MISSING = "missing"

    def among(self, standings: list["Standing"]) -> list["Standing"]:
        return [standing for standing in standings if standing.status == self]


@dataclass(frozen=True)
class PartGrade:
    """`mark` is the instructor's, or else the machine's. It is None while the part waits.

    `recheck` says why a mark that was given no longer stands.
    """

    verdict: Verdict
    mark: float | None
    recheck: str = ""
    extra_credit: float = 0

    @property
    def score(self) -> float | None:
        """What the part adds to the total."""
        return None if self.mark is None else self.mark + self.extra_credit

    @property
    def is_adjusted(self) -> bool:
        """Whether the instructor changed an automatic mark."""
        return self.verdict.is_test and self.mark not in (None, self.verdict.score)

    @property
    def is_blank(self) -> bool:
        """Whether the answer's own box is empty."""
        return self.verdict.unanswered or self.verdict.maybe_elsewhere


@dataclass(frozen=True)
class Grade:
    """`total` is `auto_score` + `manual_score` − `late_penalty`, or None while anything waits.

    `late` is a few words for the tables, and `late_reason` explains the penalty to the student.
    """

    parts: Mapping[str, PartGrade]
    auto_score: float
    manual_score: float | None
    late_penalty: float | None
    total: float | None
    late: str = ""
    late_reason: str = ""


@dataclass(frozen=True)
class Standing:
    """All that the tables say of a student. Held and missing students have no grade.

    `policy` has the facts of their own hand-in.
    """

    student: Student
    status: Status
    notes: tuple[str, ...] = ()
    grade: Grade | None = None
    marks: Marks = Marks()
    policy: Policy = Policy()

    @property
    def late(self) -> str:
        """For the tables: "yes", "unknown" or nothing."""
        policy = self.policy
        if policy.lateness is None and not policy.labelled_late:
            return "unknown" if policy.due else ""
        return "" if policy.lateness == timedelta() else "yes"

    @property
    def total(self) -> float | None:
        return self.grade.total if self.grade else None


def number(score: float | None) -> str:
    """A score as every table and page writes it."""
    return "" if score is None else f"{round(score, 4) + 0:.10g}"
