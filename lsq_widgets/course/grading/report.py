"""The class report: how the class did, what to teach again, and who needs attention."""

import math
import os
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .assignment import Assignment, Cell
from .pages import render
from .standing import HELD, MISSING, NEEDS_MARKING, Standing, number

_MOST_BARS = 16
_MOST_MISTAKES = 10


@dataclass
class Success:
    """How many students had each outcome on one problem."""

    cell: Cell
    right: int
    lost: int
    blank: int
    waiting: int


@dataclass
class CommonMistake:
    name: str
    lesson: str
    students: int
    problems: list[str]


def class_report(assignment: Assignment, standings: list[Standing]) -> str:
    scored = [standing for standing in standings if standing.auto_score is not None]
    is_final = all(standing.status != NEEDS_MARKING for standing in scored)
    most = assignment.total_max if is_final else assignment.auto_max
    scores = [(standing.total if is_final else standing.auto_score) or 0 for standing in scored]
    low = [(s, score) for s, score in zip(scored, scores, strict=True) if score < most / 2]
    folder = assignment.course.report(assignment.name).parent

    def link(standing: Standing) -> str:
        page = assignment.feedback_page(standing.student.key)
        return quote(Path(os.path.relpath(page, folder)).as_posix())

    return render(
        "report.html.j2",
        assignment=assignment,
        counts=Counter(standing.status for standing in standings),
        is_final=is_final,
        most=most,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bars=_histogram(scores, most),
        successes=[_success(cell, scored) for cell in assignment.graded if cell.points],
        mistakes=common_mistakes(assignment, scored)[:_MOST_MISTAKES],
        held=[standing for standing in standings if standing.status == HELD],
        missing=[standing for standing in standings if standing.status == MISSING],
        low=sorted(low, key=lambda pair: pair[1]),
        noted=[standing for standing in scored if standing.notes],
        link=link,
    )


def common_mistakes(assignment: Assignment, standings: list[Standing]) -> list[CommonMistake]:
    """Commonest first. A student who repeats a mistake counts once."""
    students: Counter[tuple[str, str]] = Counter()
    places = defaultdict(set)
    for standing in standings:
        students.update({(name, lesson) for name, lesson, _ in standing.mistakes})
        for name, lesson, grade_id in standing.mistakes:
            places[name, lesson].add(grade_id)
    return [
        CommonMistake(
            *mistake,
            count,
            [c.title.partition(":")[0] for c in assignment.graded if c.grade_id in places[mistake]],
        )
        for mistake, count in sorted(students.items(), key=lambda item: (-item[1], item[0]))
    ]


def _histogram(scores: list[float], most: float) -> list[tuple[str, int]]:
    """Each bar is labelled with the lowest score that it takes."""
    top = max([most, *scores])
    width = math.ceil((top + 1) / _MOST_BARS)
    counts = Counter(int(score // width) for score in scores)
    return [(number(bar * width), counts[bar]) for bar in range(int(top // width) + 1)]


def _success(cell: Cell, scored: list[Standing]) -> Success:
    name = cell.grade_id
    marked = [standing for standing in scored if name in standing.scores]
    right = sum(standing.scores[name] >= cell.points for standing in marked)
    blank = sum(name in s.unanswered and s.scores[name] < cell.points for s in marked)
    return Success(cell, right, len(marked) - right - blank, blank, len(scored) - len(marked))
