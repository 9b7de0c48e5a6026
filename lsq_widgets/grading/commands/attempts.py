"""`lsq attempts`: all that one student has handed in."""

from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, settle_command
from ..submissions import attempts_of, find_student
from .ledger import Homework, Ledger
from .terminal import say, shown


def list_attempts(homework: Homework, who: str) -> None:
    with homework.course.locked():
        ledger = Ledger(homework)
    name, inbox = ledger.assignment.name, ledger.inbox
    student = find_student(ledger.students, who)
    attempts = attempts_of(inbox, who, student)
    if not attempts:
        raise GradingError(f"Nothing is known to have been handed in by {who!r}.")
    for attempt in attempts:
        survey, decision = ledger.survey(attempt), inbox.decision(attempt)
        facts = {
            "COUNTS": student and attempt in student.counted.values(),
            "ignored": decision.ignored,
            "set aside": decision.set_aside,
            "added by you": decision.added,
            str(attempt.time or attempt.listed_time or attempt.zip_time): True,
            "late": attempt.late,
            survey.fault or f"{len(survey.answered)} answered": True,
            f"roll number {survey.roll_number}": survey.roll_number,
        }
        say(f"{attempt.id}  {attempt.path}", "bold")
        say("    " + "; ".join(fact for fact in facts if fact and facts[fact]))
        if attempt.id in inbox.received:
            say(f"    first seen {inbox.received[attempt.id]}")
        if not attempt.fault:
            # The records' own copy has no ending for a program to know, and must not be edited.
            ending = "".join(filter(str.isalnum, Path(attempt.name).suffix))[:10] or "txt"
            copy = ledger.course.exports(name) / "attempts" / f"{attempt.id}.{ending}"
            write_atomically(copy, ledger.file(attempt).read_bytes())
            say(f"    copy: {shown(copy)}")
    say(f"\nTo choose one: {settle_command(name, '--file ID', who)}", "cyan")
