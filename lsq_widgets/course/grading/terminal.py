"""What the grading commands print."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from .assignment import Assignment
from .report import common_mistakes
from .standing import GRADED, HELD, MISSING, NEEDS_MARKING, Standing, number

_MOST_LISTED = 12


def say(text: str = "", style: str | None = None) -> None:
    """A file's name can hold markup or a terminal's control codes. Neither takes effect."""
    printable = "".join(sign if sign.isprintable() or sign == "\n" else "?" for sign in text)
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    encoded = printable.encode(console.encoding, errors="replace")
    console.print(encoded.decode(console.encoding), style=style)


def progress_bar() -> Progress:
    columns = (
        "Grading",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    return Progress(*columns, console=Console())


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd().parent) else str(path)


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def listed(standings: Iterable[Standing]) -> str:
    names = [standing.student.label for standing in standings]
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")


def summarise(assignment: Assignment, standings: list[Standing]) -> None:
    name, course = assignment.name, assignment.course
    counts = Counter(standing.status for standing in standings)
    say(f"\n{name}: {counted(len(standings), 'student')}", "bold")
    for status, meaning, style in (
        (GRADED, "graded and finished", "green"),
        (NEEDS_MARKING, "autograded, with answers for you to mark", None),
        (HELD, "held for you to decide", "yellow"),
        (MISSING, "missing", None),
    ):
        if counts[status]:
            say(f"{counts[status]:5} {meaning}", style)
    if scores := [s.auto_score for s in standings if s.auto_score is not None]:
        mean = round(sum(scores) / len(scores), 1)
        say(f"Mean automatic score: {number(mean)} of {number(assignment.auto_max)}.")
    for mistake in common_mistakes(assignment, standings)[:1]:
        students = counted(mistake.students, "student")
        say(f"Commonest mistake: {mistake.name} ({students}; {mistake.lesson}).")

    for heading, group in (
        ("Missing", [s for s in standings if s.status == MISSING]),
        ("Late, with no marks taken off", [s for s in standings if s.late]),
        ("Changed since you marked it", [s for s in standings if s.rechecks]),
    ):
        if group:
            say(f"{heading}: {listed(group)}.")
    if noted := [s for s in standings if s.auto_score is not None and {*s.notes} - {s.late}]:
        say(f"Graded with a note, such as a repair: {len(noted)}. The class report has them.")
    held = [standing.student for standing in standings if standing.status == HELD]
    if held:
        say("\nHeld", "bold yellow")
    for student in held[:_MOST_LISTED]:
        say(f"  {student.label}: {student.held}.")
        say(f"      {student.remedy}", "cyan")
    if len(held) > _MOST_LISTED:
        say(f"  The other {len(held) - _MOST_LISTED} are in the class report.")

    say(f"\nGrades        {shown(course.grades(name))}")
    say(f"Class report  {shown(course.report(name))}")
    say(f"Feedback      {shown(course.feedback(name, 'STUDENT'))}")
    steps = ["Settle the held work, as shown above."] if held else []
    if counts[NEEDS_MARKING]:
        steps.append(f"Mark the written answers: lsq mark {name}")
    steps.append(f"Write the final grades and zip the feedback: lsq export {name}")
    say("\nNext", "bold")
    for place, step in enumerate(steps, 1):
        say(f"  {place}. {step}")
