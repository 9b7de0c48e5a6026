"""The class report: how the class did, what to teach again, and who needs attention."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..model import Assignment, Standing
from .part_feedback import outcome
from .rendering import render
from .similarity import Lookalike

_MOST_BARS = 16


@dataclass(frozen=True)
class CommonMistake:
    """`parts` are the names of the parts in which it was made."""

    name: str
    lesson: str
    students: int
    parts: list[str]


def class_report(
    assignment: Assignment,
    standings: Sequence[Standing],
    lookalikes: list[Lookalike],
    link: Callable[[Standing], str],
) -> str:
    """`link` gives the address of a student's feedback."""
    grades = [standing.grade for standing in standings if standing.grade]
    is_final = all(grade.total is not None for grade in grades)
    score = "total" if is_final else "auto_score"
    most = assignment.total_max if is_final else assignment.auto_max
    scores = [getattr(grade, score) for grade in grades]
    return render(
        "report.html.j2",
        assignment=assignment,
        standings=standings,
        is_final=is_final,
        score=score,
        most=most,
        scores=scores,
        median=statistics.median(scores or [0]),
        bars=_histogram(scores, most),
        outcomes=Counter((name, outcome(p)) for g in grades for name, p in g.parts.items()),
        mistakes=common_mistakes(assignment, standings),
        lookalikes=lookalikes,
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
        CommonMistake(*key, len(students[key]), [n for n in assignment.parts if n in places[key]])
        for key in sorted(students, key=lambda key: (-len(students[key]), key))
    ]


def _histogram(scores: list[float], most: float) -> dict[int, int]:
    """The height of each bar, by the lowest score that it takes."""
    top = max([most, *scores])
    width = math.ceil((top + 1) / _MOST_BARS)
    counts = Counter(score // width * width for score in scores)
    return {start: counts[start] for start in range(0, int(top) + 1, width)}
