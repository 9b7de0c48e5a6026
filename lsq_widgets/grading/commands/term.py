"""`lsq extend`, `lsq totals` and `lsq new-term`."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from ..model import Extension, GradingError, Status
from ..reports.totals import term_rows, totals_table
from ..store import Course, put_term_away
from ..submissions import find_student
from .ledger import Homework, Ledger
from .outputs import open_graded, refuse_lost_marks
from .summary import write_and_say_changes
from .terminal import counted, say, shown


def extend_deadline(homework: Homework, who: str, until: datetime) -> None:
    name = homework.assignment.name
    with homework.course.locked():
        ledger = Ledger(homework)
        ledger.note_totals()
        if ledger.policy.due is None:
            raise GradingError(f"{name} has no deadline to extend. Set its `due` in course.toml.")
        until = ledger.policy.zoned(until)
        if until < ledger.policy.due:
            due = ledger.policy.due.isoformat(" ", "minutes")
            raise GradingError(f"That is before the deadline, {due}. Nothing was changed.")
        student = find_student(ledger.students, who)
        if student is None and ledger.inbox.roster:
            raise GradingError(f"There is no student {who!r} on the roster. Nothing was changed.")
        ledger.inbox.extensions.append(
            Extension.of(student, until, ledger.students) if student else Extension(who, until)
        )
        ledger.save()
        say(f"{student.label if student else who} has until {until.isoformat(' ', 'minutes')}.")
        if student is None:
            say(
                f"Nobody with that id or roll number has handed in {name}. It applies once they do."
            )
        elif any(map(ledger.current_result, ledger.students)):
            write_and_say_changes(ledger)


def write_totals(course: Course, homeworks: Iterable[Homework], missing_as_zero: bool) -> None:
    standings = {}
    with course.locked():
        for homework in homeworks:
            ledger = open_graded(homework)
            ledger.take_in_formgrader()
            refuse_lost_marks(ledger)
            standings[homework.assignment.name] = ledger.standings()
        names, rows = list(standings), term_rows(standings)
        write_atomically(course.grades("totals"), totals_table(names, rows, missing_as_zero))
    say(f"Totals of {', '.join(names)} for {counted(len(rows), 'student')}:", "bold")
    say(f"  {shown(course.grades('totals'))}")
    missing = "No total, as {0} is missing (--missing-as-zero counts it as 0)"
    meanings = {
        Status.HELD: "No total, as {0} is held (lsq grade {0})",
        Status.NEEDS_MARKING: "No total, as {0} needs marking (lsq mark {0})",
        Status.MISSING: "{0} is missing, and counts as 0" if missing_as_zero else missing,
    }
    for name in names:
        for status, meaning in meanings.items():
            if students := [row.id for row in rows if row.status(name) == status]:
                say(f"{meaning.format(name)}: {', '.join(students)}.", "yellow")


def start_new_term(course: Course, label: str, material: list[Path], has_deadlines: bool) -> None:
    with course.locked():
        term = put_term_away(course, label, material)
    say(f"This term's records are now in {shown(term)}, and the course has none.", "bold")
    say("That folder is a course of its own: every lsq grading command works there.")
    if has_deadlines:
        say(
            "course.toml still has last term's deadlines. Set the new ones before you grade.",
            "yellow",
        )
