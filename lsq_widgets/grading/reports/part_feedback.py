"""What a student is told about each mark. It draws on nothing that was hidden from them."""

from dataclasses import dataclass

from ..model import Assignment, Cell, PartGrade, Standing, number

_WORDS = {
    "right": "✓ Right",
    "part": "Partly right",
    "wrong": "✗ Not right",
    "blank": "Not answered",
    "waiting": "Not marked yet",
    "changed": "Changed by your instructor",
}


@dataclass(frozen=True)
class PartFeedback:
    """`outcome` is a key of _WORDS, and `reasons` are lines of plain text."""

    cell: Cell
    outcome: str
    words: str
    marks: str
    reasons: list[str]


def part_feedback(assignment: Assignment, standing: Standing) -> dict[str, PartFeedback]:
    """By cell name. A part that is worth nothing is left out, unless it earned something."""
    assert standing.grade, "held and missing students get no feedback"
    found = {}
    for name, cell in assignment.parts.items():
        part = standing.grade.parts[name]
        if cell.points or part.score:
            kind = "changed" if part.is_adjusted else outcome(part)
            is_carried = kind == "right" and part.verdict.followed_through
            found[name] = PartFeedback(
                cell,
                kind,
                "✓ Follows from your answer" if is_carried else _WORDS[kind],
                f"{number(part.mark) or '–'} / {number(cell.points)}",
                _reasons(assignment, cell, part, kind),
            )
    return found


def outcome(part: PartGrade) -> str:
    """Extra credit does not make an answer right."""
    if part.mark is None:
        return "waiting"
    if part.mark >= part.verdict.points:
        return "right"
    return "part" if part.mark else "blank" if part.is_blank else "wrong"


def _reasons(assignment: Assignment, cell: Cell, part: PartGrade, kind: str) -> list[str]:
    if part.mark is None:
        return []
    verdict, lines = part.verdict, []
    if kind == "changed":
        was, now = number(verdict.score), number(part.mark)
        lines.append(f"Your instructor changed this mark from {was} to {now}.")
        lines += ["The automatic check said:"] if verdict.hint else []
    if verdict.hint:
        lines += verdict.hint.splitlines()
    elif verdict.followed_through:
        lines.append("This is right given your own earlier answer, so it earns its marks.")
    elif verdict.is_test and kind in ("part", "wrong"):
        lines.append("Your answer did not pass all of this part's tests.")
    judged = verdict.score if verdict.is_test else part.mark
    if judged is not None and judged < cell.points:
        topics = [mistake.topic for mistake in verdict.mistakes] or [cell.about.get("lesson", "")]
        lessons = dict.fromkeys(assignment.lessons.get(topic, topic) for topic in topics)
        # A lesson that was dropped is "", which every hint contains.
        if unsaid := [lesson for lesson in lessons if lesson not in verdict.hint]:
            lines.append(f"See {'; '.join(unsaid)}.")
    if part.extra_credit:
        lines.append(f"Your instructor adds extra credit of {number(part.extra_credit)}.")
    return list(filter(str.strip, lines))
