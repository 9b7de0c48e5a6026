"""The class report: how the class did, what to teach again, and who needs attention."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..model import Assignment, Cell, Grade, Standing, Status, number
from .rendering import render
from .similarity import Lookalike

_MOST_BARS = 16
_MOST_MISTAKES = 10


@dataclass(frozen=True)
class Success:
    """How many students had each outcome on one part."""

    cell: Cell
    right: int
    lost: int
    blank: int
    waiting: int


@dataclass(frozen=True)
class CommonMistake:
    name: str
    lesson: str
    students: int
    problems: list[str]


def class_report(
    assignment: Assignment,
    standings: Sequence[Standing],
    lookalikes: Iterable[Lookalike],
    link: Callable[[Standing], str],
) -> str:
    """`link` gives the address of a student's feedback."""
    graded = [(standing, standing.grade) for standing in standings if standing.grade]
    grades = [grade for _, grade in graded]
    totals = [grade.total for grade in grades if grade.total is not None]
    is_final = len(totals) == len(grades)
    most = assignment.total_max if is_final else assignment.auto_max
    scores = totals if is_final else [grade.auto_score for grade in grades]
    low = [(s, score) for (s, _), score in zip(graded, scores, strict=True) if score < most / 2]
    return render(
        "report.html.j2",
        assignment=assignment,
        counts=Counter(standing.status for standing in standings),
        is_final=is_final,
        most=most,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bars=_histogram(scores, most),
        successes=[_success(cell, grades) for cell in assignment.parts.values() if cell.points],
        mistakes=common_mistakes(assignment, standings)[:_MOST_MISTAKES],
        held=[standing for standing in standings if standing.status == Status.HELD],
        missing=[standing for standing in standings if standing.status == Status.MISSING],
        low=sorted(low, key=lambda pair: pair[1]),
        late=[standing for standing, grade in graded if grade.late_penalty],
        noted=[standing for standing, _ in graded if standing.notes],
        lookalikes=list(lookalikes),
        by_id={standing.student.id: standing for standing in standings},
        link=link,
    )


def common_mistakes(assignment: Assignment, standings: Iterable[Standing]) -> list[CommonMistake]:
    """Commonest first. A student who repeats a mistake counts once."""
    students, places = defaultdict(set), defaultdict(set)
    for standing in standings:
        for name, part in standing.grade.parts.items() if standing.grade else ():
            for mistake in part.verdict.mistakes:
                key = mistake.name, assignment.lessons.get(mistake.topic, mistake.topic)
                students[key].add(standing.student.id)
                places[key].add(name)
    return [
        CommonMistake(
            *key,
            len(students[key]),
            [c.title.partition(":")[0] for c in assignment.parts.values() if c.name in places[key]],
        )
        for key in sorted(students, key=lambda key: (-len(students[key]), key))
    ]


def _histogram(scores: list[float], most: float) -> list[tuple[str, int]]:
    """Each bar is labelled with the lowest score that it takes."""
    top = max([most, *scores])
    width = math.ceil((top + 1) / _MOST_BARS)
    counts = Counter(int(score // width) for score in scores)
    return [(number(bar * width), counts[bar]) for bar in range(int(top // width) + 1)]


def _success(cell: Cell, grades: list[Grade]) -> Success:
    parts = [grade.parts[cell.name] for grade in grades]
    short = [part for part in parts if part.score is not None and part.score < cell.points]
    blank = sum(part.verdict.unanswered for part in short)
    waiting = sum(part.score is None for part in parts)
    return Success(cell, len(parts) - len(short) - waiting, len(short) - blank, blank, waiting)
