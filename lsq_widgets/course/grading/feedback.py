"""A student's feedback page. It shows their own work, and never a test or what a test printed."""

from dataclasses import dataclass, replace

from .assignment import Assignment, Cell
from .documents import without_marker
from .gradebook import Entry, Mark
from .marking import work_by_problem
from .pages import render
from .results import Placed, Result, Verdict
from .standing import Standing


@dataclass
class Problem:
    """`outcome` is "right", "part", "wrong", "blank" or "waiting"."""

    cell: Cell
    score: float
    outcome: str
    advice: str
    comments: list[str]
    work: list[Placed]

    @property
    def needs_reading(self) -> bool:
        return bool(self.comments) or self.outcome not in ("right", "waiting")


def feedback_page(assignment: Assignment, standing: Standing, result: Result, entry: Entry) -> str:
    problems, unclaimed = [], dict(entry.comments)
    for cell, work in work_by_problem(assignment.cells, result.cells):
        mark, verdict = entry.marks[cell.grade_id], result.verdicts[cell.grade_id]
        names = [assignment.cells[part.slot].grade_id for part in work if part.slot is not None]
        comments = [unclaimed.pop(name) for name in (*names, cell.grade_id) if name in unclaimed]
        if not (cell.points or mark.score or comments):
            continue
        outcome = _outcome(cell, mark, verdict)
        advice = _advice(cell, verdict) if outcome in ("part", "wrong", "blank") else ""
        shown = [replace(part, text=without_marker(part.text)) for part in work]
        shown = [] if verdict.unanswered and not any(part.error for part in work) else shown
        problems.append(Problem(cell, mark.score, outcome, advice, comments, shown))
    return render(
        "feedback.html.j2",
        assignment=assignment,
        standing=standing,
        student=standing.student,
        problems=problems,
        comments=list(unclaimed.values()),
    )


def _outcome(cell: Cell, mark: Mark, verdict: Verdict) -> str:
    if mark.waits:
        return "waiting"
    if mark.score >= cell.points:
        return "right"
    return "part" if mark.score else "blank" if verdict.unanswered else "wrong"


def _advice(cell: Cell, verdict: Verdict) -> str:
    lesson = cell.about.get("lesson", "")
    reading = f" See {lesson}." if lesson and not verdict.lesson else ""
    if verdict.unanswered or not cell.is_test:
        return reading.strip()
    if verdict.stopped:
        what = "took too long or used too much" if verdict.limit else "ended Python"
        return f"Your code {what} when it was tested. Look for a loop that never ends, or exit()."
    if verdict.unset:
        return (
            f"{verdict.unset} had no value when your notebook was run from the top, "
            f"so it could not be marked.{reading}"
        )
    hint = verdict.hint.replace("Not right yet: look", "Look") or "This is not the right answer."
    return hint + reading
