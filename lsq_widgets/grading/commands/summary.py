"""What the commands tell the instructor about the class, and what to do next."""

from collections import defaultdict
from statistics import fmean

from lsq_widgets import lms

from ..model import Standing, Status, number, settle_command
from ..reports.class_report import common_mistakes
from .ledger import Ledger
from .outputs import write_outputs
from .terminal import MOST_LISTED, counted, listed, say, say_of, shown

_STEPS = {
    Status.HELD: "Settle the held work, as lsq grade {} shows.",
    Status.NEEDS_MARKING: "Mark the written answers: lsq mark {}",
}
_WITH_PACKS = _STEPS | {
    Status.NEEDS_MARKING: "Send each marker their file. When their marks come back, "
    "take those in: lsq mark {} --take FILE..."
}
_EXPORT = """Write the final grades and zip the feedback: lsq export {}
     To fill in the grade sheet from your LMS too, add --into and that sheet's file name."""


def summarise(ledger: Ledger, standings: list[Standing]) -> None:
    course, name = ledger.course, ledger.assignment.name
    say(f"\n{name}: {counted(len(standings), 'student')}", "bold")
    for status, meaning, style in (
        (Status.GRADED, "graded and finished", "green"),
        (Status.NEEDS_MARKING, "autograded, with answers for you to mark", None),
        (Status.HELD, "held for you to decide", "yellow"),
        (Status.MISSING, "missing", None),
    ):
        if group := status.among(standings):
            say(f"{len(group):5} {meaning}", style)
    grades = [(standing, standing.grade) for standing in standings if standing.grade]
    if grades:
        mean = round(fmean(grade.auto_score for _, grade in grades), 1)
        say(f"Mean automatic score: {number(mean)} of {number(ledger.assignment.auto_max)}.")
    for mistake in common_mistakes(ledger.assignment, standings)[:1]:
        say(f"Commonest mistake: {mistake.name} ({counted(mistake.students, 'student')}).")
    say_of("Missing", Status.MISSING.among(standings))
    if ledger.test_students:
        say(f"Left out, as the LMS's Test Student: {', '.join(ledger.test_students)}.")
    say_lateness(ledger, standings)
    say_of("To mark again", [s for s, g in grades if any(p.recheck for p in g.parts.values())])
    blank = [s for s, g in grades if all(part.verdict.unanswered for part in g.parts.values())]
    say_of("No answers, so perhaps they sent the file before they saved it", blank)
    if noted := [standing for standing, grade in grades if {*standing.notes} - {grade.late}]:
        say(f"The class report has a note, such as a repair, on {counted(len(noted), 'student')}.")
    say_held(standings)
    scored = [s.student.id for s in standings if s.student.provisional_score is not None]
    if len(scored) > 1:
        say(f"  To let all provisional scores stand: {settle_command(name, '--accept', *scored)}")

    say(f"\nGrades        {shown(course.grades(name))}")
    say(f"Class report  {shown(course.report(name))}")
    say(f"Feedback      {shown(course.feedback(name, 'STUDENT'))}")
    say_next(name, standings)


def say_next(name: str, standings: list[Standing], packed: bool = False) -> None:
    say("\nNext", "bold")
    steps = [(_WITH_PACKS if packed else _STEPS)[s] for s in _STEPS if s.among(standings)]
    steps.append(_EXPORT)
    for place, step in enumerate(steps, 1):
        say(f"  {place}. {step.format(name)}")


def write_and_say_changes(ledger: Ledger) -> list[Standing]:
    """Lists every final mark that has changed, however many: each may have been given out."""
    before = ledger.records.last_written.totals
    standings = write_outputs(ledger)
    now = {standing.student.id: standing for standing in standings}
    lines = []
    for who, total in before.items():
        if (standing := now.get(who)) is None:
            lines.append(f"  {who}: {number(total)} -> no longer listed")
        elif standing.total != total:
            after = number(standing.total) or standing.status
            lines.append(f"  {standing.student.label}: {number(total)} -> {after}")
    if lines:
        say(f"\n{counted(len(lines), 'final mark')} changed", "bold yellow")
        say("\n".join(lines))
    return standings


def say_lateness(ledger: Ledger, standings: list[Standing]) -> None:
    has_penalty, late = ledger.policy.has_penalty, defaultdict(list)
    for standing in standings:
        if (has_penalty and standing.policy.lateness) or (
            standing.grade and standing.grade.late_penalty
        ):
            late["Late, with a penalty"].append(standing)
        elif standing.late == "yes":
            why = "it is not known when it came" if has_penalty else "no penalty is set"
            late[f"Late, with no marks taken off, as {why}"].append(standing)
        elif standing.late and standing.grade:
            late["Not counted as late, since their work has no time of hand-in"].append(standing)
    for what, students in late.items():
        say_of(what, students)
    untimed = (s.student for s in standings if s.grade and s.student.late is None)
    for caveat in {lms.system(s.attempts[0].system).caveat for s in untimed} - {""}:
        say(caveat, "yellow")
    if unused := ledger.unused_extensions:
        say(f"An extension fits no one student, and is not applied: {', '.join(unused)}.", "yellow")


def say_held(standings: list[Standing]) -> None:
    held = [standing.student for standing in Status.HELD.among(standings)]
    if held:
        say("\nHeld", "bold yellow")
    for student in held[:MOST_LISTED]:
        say(f"  {student.label}: {student.hold}.")
        say(f"      {student.remedy}", "cyan")
    if len(held) > MOST_LISTED:
        say(f"  The other {len(held) - MOST_LISTED} are in the class report.")


def unfinished(name: str, standings: list[Standing]) -> str:
    lines = []
    for status, what in ((Status.NEEDS_MARKING, "to be marked"), (Status.HELD, "held")):
        if group := status.among(standings):
            lines.append(f"  {len(group)} {what}: {listed(group)}")
            lines.append(f"      {_STEPS[status].format(name)}")
    return "\n".join(lines)
