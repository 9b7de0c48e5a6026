"""What a student is told about each mark. It draws on nothing that was hidden from them."""

from dataclasses import dataclass
from typing import Literal

from ..model import Assignment, Cell, Mark, PartGrade, Standing, number

Outcome = Literal["right", "part", "wrong", "blank", "waiting", "changed"]

_WORDS: dict[Outcome, str] = {
    "right": "✓ Right",
    "part": "Partly right",
    "wrong": "✗ Not right",
    "blank": "Not answered",
    "waiting": "Not marked yet",
    "changed": "Changed by your instructor",
}


@dataclass(frozen=True)
class Remark:
    """`reasons` are lines of plain text, and `comment` is the instructor's Markdown."""

    cell: Cell
    outcome: Outcome
    words: str
    marks: str
    reasons: tuple[str, ...]
    comment: str

    @property
    def needs_reading(self) -> bool:
        return bool(self.reasons or self.comment) or self.outcome not in ("right", "waiting")


def remarks(assignment: Assignment, standing: Standing) -> dict[str, Remark]:
    """By cell name. A part that is worth nothing is left out, unless it has a mark or a comment."""
    assert standing.grade, "held and missing students get no feedback"
    found = {}
    for name, cell in assignment.parts.items():
        part, mark = standing.grade.parts[name], standing.marks.parts.get(name, Mark())
        if cell.points or part.score or mark.comment:
            outcome = _outcome(cell, part, mark)
            is_carried = outcome == "right" and part.verdict.followed_through
            found[name] = Remark(
                cell,
                outcome,
                "✓ Follows from your answer" if is_carried else _WORDS[outcome],
                f"{number(part.score) or '–'} / {number(cell.points)}",
                _reasons(assignment, cell, part, mark, outcome),
                mark.comment,
            )
    return found


def other_comments(assignment: Assignment, standing: Standing) -> dict[str, str]:
    """Comments on cells that earn no mark themselves, where Formgrader puts them."""
    return {
        name: mark.comment
        for name, mark in standing.marks.parts.items()
        if mark.comment and name not in assignment.parts
    }


def _is_changed(part: PartGrade, mark: Mark) -> bool:
    return part.verdict.is_test and mark.score not in (None, part.verdict.score)


def _outcome(cell: Cell, part: PartGrade, mark: Mark) -> Outcome:
    if part.score is None:
        return "waiting"
    if _is_changed(part, mark):
        return "changed"
    if part.score >= cell.points:
        return "right"
    return "part" if part.score else "blank" if part.verdict.unanswered else "wrong"


def _reasons(
    assignment: Assignment, cell: Cell, part: PartGrade, mark: Mark, outcome: Outcome
) -> tuple[str, ...]:
    if part.score is None:
        return ()
    verdict, lines = part.verdict, []
    judged = verdict.score if verdict.is_test else part.score
    is_short = judged is not None and judged < cell.points
    if outcome == "changed":
        was = "" if verdict.score is None else f" from {number(verdict.score)}"
        lines.append(f"Your instructor changed this mark{was} to {number(mark.score)}.")
        lines += ["The automatic check said:"] if verdict.hint else []
    if verdict.hint:
        lines += verdict.hint.splitlines()
    elif verdict.followed_through:
        lines.append("This is right given your own earlier answer, so it earns its marks.")
    elif verdict.is_test and outcome in ("part", "wrong"):
        lines.append("Your answer did not pass all of this part's tests.")
    if is_short:
        topics = [mistake.topic for mistake in verdict.mistakes] or [cell.about.get("lesson", "")]
        lessons = dict.fromkeys(assignment.lessons.get(topic, topic) for topic in topics)
        unsaid = [lesson for lesson in lessons if lesson and lesson not in verdict.hint]
        lines += [f"See {'; '.join(unsaid)}."] if unsaid else []
    if mark.extra_credit:
        lines.append(f"This includes extra credit of {number(mark.extra_credit)}.")
    return tuple(filter(str.strip, lines))
