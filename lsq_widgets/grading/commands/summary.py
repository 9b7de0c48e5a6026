"""What the commands tell the instructor about the class, and what to do next."""

from collections import Counter

from lsq_widgets import lms

from ..model import Standing, Status, number
from ..reports.class_report import common_mistakes
from .ledger import Ledger
from .terminal import MOST_LISTED, counted, listed, say, say_of, shown


def summarise(ledger: Ledger, standings: list[Standing]) -> None:
    course, assignment, name = ledger.course, ledger.assignment, ledger.assignment.name
    counts = Counter(standing.status for standing in standings)
    say(f"\n{name}: {counted(len(standings), 'student')}", "bold")
    for status, meaning, style in (
        (Status.GRADED, "graded and finished", "green"),
        (Status.NEEDS_MARKING, "autograded, with answers for you to mark", None),
        (Status.HELD, "held for you to decide", "yellow"),
        (Status.MISSING, "missing", None),
    ):
        if counts[status]:
            say(f"{counts[status]:5} {meaning}", style)
    grades = [(standing, standing.grade) for standing in standings if standing.grade]
    if grades:
        mean = round(sum(grade.auto_score for _, grade in grades) / len(grades), 1)
        say(f"Mean automatic score: {number(mean)} of {number(assignment.auto_max)}.")
    for mistake in common_mistakes(assignment, standings)[:1]:
        facts = "; ".join(filter(None, [counted(mistake.students, "student"), mistake.lesson]))
        say(f"Commonest mistake: {mistake.name} ({facts}).")
    say_of("Missing", [s for s in standings if s.status == Status.MISSING])
    if ledger.test_students:
        say(f"Left out, as the LMS's Test Student: {', '.join(ledger.test_students)}.")
    say_lateness(ledger, standings)
    say_of("To mark again", [s for s, g in grades if any(p.recheck for p in g.parts.values())])
    if noted := [standing for standing, grade in grades if {*standing.notes} - {grade.late}]:
        say(f"Graded with a note, such as a repair: {len(noted)}. The class report has them.")
    say_held(standings)

    say(f"\nGrades        {shown(course.grades(name))}")
    say(f"Class report  {shown(course.report(name))}")
    say(f"Feedback      {shown(course.feedback(name, 'STUDENT'))}")
    say_next(name, standings)


def say_changes(before: dict[str, float], standings: list[Standing]) -> None:
    """Every one of them, however many: each may have been given out already."""
    now = {standing.student.id: standing for standing in standings}
    lines = []
    for who, total in before.items():
        standing = now.get(who)
        new = standing.total if standing else None
        if new != total:
            after = number(new) or (standing.status if standing else "no longer listed")
            lines.append(
                f"  {standing.student.label if standing else who}: {number(total)} -> {after}"
            )
    if lines:
        say(f"\n{counted(len(lines), 'final mark')} changed", "bold yellow")
        say("\n".join(lines))


def say_lateness(ledger: Ledger, standings: list[Standing]) -> None:
    has_penalty = ledger.policy.has_penalty
    late = [standing for standing in standings if standing.late == "yes"]
    timed = [s for s in late if s.student.handed_in or (s.grade and s.grade.late_penalty)]
    penalised = [s for s in timed if has_penalty or (s.grade and s.grade.late_penalty)]
    say_of("Late, with a penalty", penalised)
    why = "as it is not known when it came" if has_penalty else "as no penalty is set"
    say_of(f"Late, with no marks taken off, {why}", [s for s in late if s not in penalised])
    students = [standing.student for standing in standings if standing.grade]
    if ledger.policy.due and (undated := sum(not student.handed_in for student in students)):
        say(f"The deadline cannot be applied to {counted(undated, 'student')}: no time is known.")
    systems = {known.system for student in students for known in student.ids}
    told = {k.system for s in standings if s.student.late is not None for k in s.student.ids}
    for caveat in filter(None, (lms.system(name).caveat for name in sorted(systems - told))):
        say(caveat)
    if unused := ledger.unused_extensions:
        say(f"An extension fits no one student, and is not applied: {', '.join(unused)}.", "yellow")


def say_held(standings: list[Standing]) -> None:
    held = [standing.student for standing in standings if standing.status == Status.HELD]
    if held:
        say("\nHeld", "bold yellow")
    for student in held[:MOST_LISTED]:
        say(f"  {student.label}: {student.hold}.")
        say(f"      {student.remedy}", "cyan")
    if len(held) > MOST_LISTED:
        say(f"  The other {len(held) - MOST_LISTED} are in the class report.")


def say_next(name: str, standings: list[Standing]) -> None:
    statuses = {standing.status for standing in standings}
    steps = ["Settle the held work, as shown above."] * (Status.HELD in statuses)
    steps += [f"Mark the written answers: lsq mark {name}"] * (Status.NEEDS_MARKING in statuses)
    steps.append(f"Write the final grades and zip the feedback: lsq export {name}")
    say("\nNext", "bold")
    for place, step in enumerate(steps, 1):
        say(f"  {place}. {step}")


def unfinished(name: str, standings: list[Standing]) -> str:
    lines = []
    for status, what, command in (
        (Status.NEEDS_MARKING, "to be marked", f"Run: lsq mark {name}"),
        (Status.HELD, "held", f"To see why, run: lsq grade {name}"),
    ):
        if group := [standing for standing in standings if standing.status == status]:
            lines += [f"  {len(group)} {what}: {listed(group)}", f"      {command}"]
    return "\n".join(lines)
