"""`lsq grade`: take in a download, run what is new or changed, and write everything up."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from lsq_widgets.grading.model.limits import MB

from ..errors import CourseError
from .assignment import Assignment
from .child import ChildStopped
from .course import Course
from .inbox import Inbox
from .layouts import in_utc
from .ledger import Ledger, open_ledger
from .marking import Marker
from .pool import CELLS_OF_TIME, Judges
from .results import Result
from .roll_call import Student, settle_command
from .roster import read_roster
from .sandbox import PROTECTIONS, Sandbox, choose_protection
from .standing import grades_table
from .terminal import counted, progress_bar, say, shown, summarise


def grade_class(
    course: Course,
    name: str,
    source: Path | None = None,
    *,
    roster: Path | None = None,
    due: datetime | None = None,
    limits: dict[str, Any] | None = None,
    sandbox: bool = True,
    jobs: int | None = None,
) -> None:
    assignment = Assignment(course, name)
    protection = choose_protection(sandbox)
    with course.locked():
        inbox = Inbox(assignment)
        inbox.limits = replace(inbox.limits, **limits or {})
        if roster:
            inbox.roster = read_roster(roster)
        _take_in(inbox, source)
        inbox.save()
        with open_ledger(inbox) as ledger:
            if due:
                ledger.book.set_due(in_utc(due))
            say(
                f"Sandbox: {PROTECTIONS[protection]}.", "bold red" if protection == "none" else None
            )
            ungraded = ledger.ungraded()
            unchanged = sum(student.is_gradable for student in ledger.students) - len(ungraded)
            same = f"; {unchanged} unchanged since the last run" if unchanged else ""
            say(f"Running {counted(len(ungraded), 'notebook')}{same}.")
            if ungraded:
                _run(ledger, ungraded, protection, jobs or _usual_jobs(inbox))
            standings = ledger.close_up()
        if due and (
            undated := sum(bool(s.file and not s.file.owner.time) for s in ledger.students)
        ):
            say(f"--due cannot be applied to {counted(undated, 'file')} with no time of hand-in.")
        exported = course.final_grades(name)
        if exported.exists() and exported.read_bytes() != grades_table(assignment, standings):
            say(f"{shown(exported)} is now out of date. Export again.", "yellow")
    summarise(assignment, standings)


def _take_in(inbox: Inbox, source: Path | None) -> None:
    name, submitted = inbox.assignment.name, inbox.assignment.course.submitted
    if source and not inbox.receive(source):
        raise CourseError(f"{source} holds no work for {name}.")
    if not source and submitted.is_dir():
        inbox.receive(submitted)
    if not inbox.files:
        raise CourseError(
            f"Nothing has been handed in for {name}. Name the download or a folder: "
            f"lsq grade {name} submissions.zip"
        )


def _usual_jobs(inbox: Inbox) -> int:
    """One a core, if the memory would hold that many notebooks at their limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (inbox.limits.memory_mb * MB)))


def _run(ledger: Ledger, students: list[Student], protection: str, jobs: int) -> None:
    assignment, limits = ledger.assignment, ledger.inbox.limits
    private = [assignment.course.folder, *{Path(file.source) for file in ledger.inbox.files}]
    with tempfile.TemporaryDirectory(prefix="lsq-", ignore_cleanup_errors=True) as scratch:
        sandbox = Sandbox.prepare(protection, Path(scratch), private)
        judges = Judges(sandbox, limits, assignment.path.parent, assignment.student_files)
        marker = Marker(assignment, judges, limits)
        with ThreadPoolExecutor(jobs) as threads, closing(judges), progress_bar() as progress:
            bar = progress.add_task("", total=len(students))
            solution_check = threads.submit(marker.check_solution)
            for student, marked in _as_marked(threads, marker, ledger.inbox, students, 2 * jobs):
                solution_check.result()
                try:
                    ledger.record(student, marked.result())
                except ChildStopped as stop:
                    _hold_unfinished(student, stop, assignment.name)
                progress.advance(bar)


def _as_marked(
    threads: ThreadPoolExecutor, marker: Marker, inbox: Inbox, students: list[Student], most: int
) -> Iterator[tuple[Student, Future[Result]]]:
    """At `most` so many at a time, so that memory does not grow with the class."""

    def mark(student: Student) -> Result:
        assert student.file
        return marker.mark(inbox.cells(student.file), student.file.true_roll_number)

    waiting = iter(students)
    running: dict[Future[Result], Student] = {}
    while True:
        for student in islice(waiting, most - len(running)):
            running[threads.submit(mark, student)] = student
        if not running:
            return
        for done in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(done), done


def _hold_unfinished(student: Student, stop: ChildStopped, homework: str) -> None:
    student.held = "the process that tested it was ended"
    if stop.limit:
        student.held = (
            f"it ran for over {CELLS_OF_TIME} times the limit of one cell (--cell-timeout)"
        )
    student.remedy = (
        f"Try again with: lsq grade {homework}. If it recurs, grade a mended copy: "
        f"{settle_command(homework, student.id)} --file PATH"
    )
