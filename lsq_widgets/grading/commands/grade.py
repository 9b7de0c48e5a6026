"""`lsq grade` and `lsq settle`: take in what is new, run what has changed, and write it all up."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress

from lsq_widgets import lms

from ..autograde import Autograder, has_other_packages, is_worth_rerunning
from ..model import GradingError, Limits
from ..reports.tables import grades_table
from ..submissions import receive, refuse_no_work, settle, take_roster
from .ledger import Homework, Ledger
from .outputs import refuse_lost_marks
from .summary import summarise, write_and_say_changes
from .terminal import counted, plain_sheet_errors, say, shown


def grade_class(
    homework: Homework,
    source: Path | None,
    sandbox: bool,
    roster: Path | None,
    due: datetime | None = None,
    limits: Mapping[str, Any] = {},
    renamed: Mapping[str, str] = {},
    rerun: bool = False,
    newest: bool = False,
    **choice: Any,
) -> None:
    """The roster, deadline, limits and new names of parts are remembered for the homework.

    `choice` is the Autograder's `jobs`, `portable` and `pyodide`.
    """
    name = homework.assignment.name
    if due and homework.policy.due not in (None, due):
        raise GradingError(
            "course.toml sets another deadline. Change it there, and leave out --due."
        )
    parts = {cell.name for cell in homework.assignment.cells if cell.name}
    for old, new in renamed.items():
        if old in parts or new not in {*parts, ""}:
            fault = f"still has {old}" if old in parts else f"has no {new}"
            raise GradingError(f"{name} {fault}. Nothing was changed.")
    with homework.course.locked(), plain_sheet_errors():
        ledger = Ledger(homework)
        inbox = ledger.inbox
        limits = {**inbox.limits, **limits}
        if source:
            refuse_no_work(source, name, inbox, Limits(**limits))
        ledger.note_totals()
        if roster:
            take_roster(inbox, lms.read_class_list(roster), ledger.students, newest)
        inbox.due, inbox.limits = due or inbox.due, limits
        inbox.renamed |= renamed
        _take_download(ledger, source)
        if roster:
            inbox.after_roster.clear()
        ledger.save()
        _grade(ledger, sandbox, source, rerun, retry=True, **choice)


def settle_work(
    homework: Homework,
    students: list[str],
    no_sandbox: bool = False,
    portable: bool = False,
    pyodide: Path | None = None,
    **options: Any,
) -> None:
    """`options` are those of `lsq settle` that were given."""
    if not options or (len(options) > 1 and options.keys() & {"ignored", "separate", "undo"}):
        raise GradingError(
            "Say what to do: --file, --roll-number, --accept, --members or --handed-in; "
            "or else --ignore, --separate or --undo alone."
        )
    if len(students) > 1 and list(options) not in (["accept"], ["ignored"]):
        raise GradingError("Only --accept or --ignore, alone, takes several students.")
    with homework.course.locked():
        ledger = Ledger(homework)
        ledger.note_totals()
        everyone = [standing.student for standing in ledger.standings()]
        inbox, path, on_disk = ledger.inbox, Path(options.get("file", "")), []
        if path.is_file():
            on_disk = receive(path, ledger.assignment, inbox, ledger.records.keep, ledger.survey)
        known = list(inbox.attempts)
        for who in students:
            settle(inbox, everyone, who, ledger.survey, on_disk, **options)
        dropped = {a.content: a for a in known if inbox.decision(a).ignored}
        for added in inbox.attempts[len(known) :]:
            if added.content in dropped:
                ledger.records.carry_marks(dropped[added.content], added)
        ledger.save()
        _grade(ledger, not no_sandbox, portable=portable, pyodide=pyodide)


def _take_download(ledger: Ledger, source: Path | None) -> None:
    name, submitted, inbox = ledger.assignment.name, ledger.course.submitted, ledger.inbox
    folder, arrived = source or submitted, []
    if folder.exists():
        is_collected = folder.resolve() == submitted.resolve()
        keep = ledger.records.keep
        arrived = receive(folder, ledger.assignment, inbox, keep, ledger.survey, is_collected)
    if not arrived and (source or not inbox.attempts):
        raise GradingError(
            f"Nothing has been handed in for {name} in {shown(folder)}. Name the download or a "
            f"folder: lsq grade {name} submissions.zip"
        )
    came = f"in {folder.name} on {datetime.now():%Y-%m-%d at %H:%M}"
    new = {attempt.id: came for attempt in arrived if attempt.id not in inbox.received}
    inbox.add(arrived)
    inbox.received |= new
    inbox.after_roster += new


def _grade(
    ledger: Ledger,
    sandbox: bool,
    download: Path | None = None,
    rerun: bool = False,
    retry: bool = False,
    **choice: Any,
) -> None:
    """`rerun` runs all of the work again, and `retry` that which another run could mend."""
    course, assignment = ledger.course, ledger.assignment
    refuse_lost_marks(ledger)
    private = [course.root.parent, (download or course.root).resolve()]
    grader = Autograder(assignment, ledger.limits, sandboxed=sandbox, private=private, **choice)
    gradable = {student.result_key: student for student in ledger.students if student.is_gradable}
    works, from_other_packages = {}, 0
    for key, student in gradable.items():
        stored = ledger.current_result(student)
        is_accepted = stored and stored.hold and not ledger.with_hold_of(stored, student).hold
        may_differ = stored and (
            is_worth_rerunning(stored, ledger.limits)
            or (stored.hold and stored.sandbox != grader.sandbox)
        )
        if stored is None or rerun or (retry and may_differ and not is_accepted):
            works[key] = ledger.work(student)
        elif has_other_packages(stored):
            from_other_packages += 1
    say(f"Sandbox: {grader.protection}.", None if sandbox else "bold red")
    unchanged = len(gradable) - len(works)
    same = f"; {unchanged} unchanged since the last run" if unchanged else ""
    say(f"Running {counted(len(works), 'notebook')}{same}.")
    if from_other_packages:
        say(
            f"Python, lsq or a package has changed since {from_other_packages} of them ran. "
            f"Their marks stand. To run them again: lsq grade {assignment.name} --rerun"
        )
    if works:
        bar = Progress("Grading", *Progress.get_default_columns()[1:], MofNCompleteColumn())
        with grader, bar:
            for key, result in bar.track(grader.grade_all(works), len(works)):
                ledger.records.save_result(key, result)
    standings = write_and_say_changes(ledger)
    exported = course.exports(assignment.name) / f"{assignment.name}-final.csv"
    if exported.exists() and exported.read_bytes() != grades_table(assignment, standings):
        say(f"{shown(exported)} is now out of date. Export again.", "yellow")
    summarise(ledger, standings)
