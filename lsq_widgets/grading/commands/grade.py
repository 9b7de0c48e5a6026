"""`lsq grade` and `lsq settle`: take in what is new, run what has changed, and write it all up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from lsq_widgets import lms

from ..autograde import Autograder, has_other_packages, is_worth_rerunning
from ..model import Attempt, GradingError, Inbox, Result, Student
from ..reports.tables import grades_table
from ..submissions import Settlement, receive, refuse_no_work, refuse_other_homework, settle
from .ledger import Homework, Ledger
from .publish import publish, refuse_lost_marks, take_in_formgrader
from .summary import say_changes, summarise
from .terminal import counted, plain_sheet_errors, progress_bar, say, shown


@dataclass(frozen=True)
class Options:
    """What `lsq grade` remembers for the homework."""

    roster: Path | None = None
    due: datetime | None = None
    limits: Mapping[str, int | float] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)


def grade_class(
    homework: Homework,
    source: Path | None,
    options: Options,
    sandbox: bool,
    jobs: int | None = None,
    rerun: bool = False,
) -> None:
    with homework.course.locked(), plain_sheet_errors():
        ledger = Ledger(homework)
        if source:
            inbox = _with_options(homework, ledger.records.inbox, options)
            refuse_no_work(source, homework.assignment.name, inbox)
        before = totals_so_far(ledger)
        inbox = _with_download(
            ledger, _with_options(homework, ledger.records.inbox, options), source
        )
        ledger.save(replace(inbox, after_roster=()) if options.roster else inbox)

        def is_run_again(student: Student, result: Result) -> bool:
            is_accepted = result.hold and not ledger.with_hold_of(result, student).hold
            return rerun or (is_worth_rerunning(result, ledger.limits) and not is_accepted)

        _grade(ledger, before, sandbox, jobs, [source] if source else [], is_run_again)


def settle_work(homework: Homework, names: list[str], wish: Settlement, sandbox: bool) -> None:
    if len(names) > 1 and wish not in (Settlement(accept=True), Settlement(ignore=True)):
        raise GradingError("Only --accept or --ignore, alone, takes several students.")
    with homework.course.locked():
        ledger = Ledger(homework)
        before, inbox = totals_so_far(ledger), ledger.records.inbox

        def read(path: Path) -> list[Attempt]:
            return receive(path, ledger.assignment, inbox, ledger.records.keep, ledger.survey)

        settled, students = inbox, [standing.student for standing in ledger.standings()]
        for who in names:
            settled = settle(settled, students, who, wish, ledger.survey, read)
        dropped = {a.content: a for a in inbox.attempts if settled.decision(a).ignored}
        for added in settled.attempts[len(inbox.attempts) :]:
            if added.content in dropped:
                ledger.records.carry_marks(dropped[added.content], added)
        ledger.save(settled)
        _grade(ledger, before, sandbox, None, private=[])


def totals_so_far(ledger: Ledger) -> dict[str, float]:
    """Stored, so that a change is still listed if this command stops before it can be."""
    take_in_formgrader(ledger)
    if totals := ledger.last_totals():
        ledger.records.save_published(replace(ledger.records.published, totals=totals))
    return totals


def _with_options(homework: Homework, inbox: Inbox, options: Options) -> Inbox:
    if options.due and homework.policy.due not in (None, options.due):
        raise GradingError(
            "course.toml sets another deadline. Change it there, and leave out --due."
        )
    names = {cell.name for cell in homework.assignment.cells if cell.name}
    for old, new in options.renamed.items():
        if old in names or new not in {*names, ""}:
            fault = f"still has {old}" if old in names else f"has no {new}"
            raise GradingError(f"{homework.assignment.name} {fault}. Nothing was changed.")
    return replace(
        inbox,
        roster=lms.read_class_list(options.roster).sheet.rows if options.roster else inbox.roster,
        due=options.due or inbox.due,
        limits={**inbox.limits, **options.limits},
        renamed={**inbox.renamed, **options.renamed},
    )


def _with_download(ledger: Ledger, inbox: Inbox, source: Path | None) -> Inbox:
    name, submitted = ledger.assignment.name, ledger.course.submitted
    arrived: list[Attempt] = []
    if folder := source or (submitted if submitted.is_dir() else None):
        is_collected = folder.resolve() == submitted.resolve()
        keep = ledger.records.keep
        arrived = receive(folder, ledger.assignment, inbox, keep, ledger.survey, is_collected)
        refuse_other_homework(folder, name, map(ledger.survey, arrived))
    if source and not arrived:
        raise GradingError(f"{source} holds no work for {name}.")
    attempts = {attempt.id: attempt for attempt in (*inbox.attempts, *arrived)}
    if not attempts:
        raise GradingError(
            f"Nothing has been handed in for {name}. Name the download or a folder: "
            f"lsq grade {name} submissions.zip"
        )
    came = f"in {(folder or submitted).name} on {datetime.now():%Y-%m-%d at %H:%M}"
    received = {attempt.id: came for attempt in arrived} | dict(inbox.received)
    since = (*inbox.after_roster, *sorted(received.keys() - inbox.received.keys()))
    return replace(inbox, attempts=tuple(attempts.values()), received=received, after_roster=since)


def _grade(
    ledger: Ledger,
    before: dict[str, float],
    sandbox: bool,
    jobs: int | None,
    private: list[Path],
    is_run_again: Callable[[Student, Result], bool] = lambda *_: False,
) -> None:
    course, assignment = ledger.course, ledger.assignment
    refuse_lost_marks(ledger)
    gradable = {student.result_key: student for student in ledger.students if student.is_gradable}
    works, from_other_packages = {}, 0
    for key, student in gradable.items():
        stored = ledger.current_result(student)
        if stored is None or is_run_again(student, stored):
            works[key] = ledger.work(student)
        elif has_other_packages(stored):
            from_other_packages += 1
    keys = {id(work): key for key, work in works.items()}
    private = [course.root.parent, *(path.resolve() for path in private)]
    with Autograder(
        assignment, ledger.limits, sandboxed=sandbox, private=private, jobs=jobs
    ) as grader:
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
            with progress_bar() as progress:
                for work, result in progress.track(grader.grade_all(works.values()), len(works)):
                    ledger.records.save_result(keys[id(work)], result)
    standings = publish(ledger)
    say_changes(before, standings)
    exported = course.exports(assignment.name) / f"{assignment.name}-final.csv"
    if exported.exists() and exported.read_bytes() != grades_table(assignment, standings):
        say(f"{shown(exported)} is now out of date. Export again.", "yellow")
    summarise(ledger, standings)
