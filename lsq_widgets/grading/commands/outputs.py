"""Bring all that is derived from the records up to date: gradebook, pages and tables."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, Result, Standing, Student, digest
from ..reports.class_report import class_report
from ..reports.feedback import feedback_page
from ..reports.formgrader_copy import formgrader_copy
from ..reports.similarity import find_lookalikes
from ..reports.tables import grades_table
from ..store import update_gradebook
from .ledger import Homework, Ledger


def open_graded(homework: Homework) -> Ledger:
    """For the commands that run no notebook."""
    ledger, name = Ledger(homework), homework.assignment.name
    if not ledger.inbox.attempts:
        raise GradingError(
            f"{name} has not been graded. First run: lsq grade {name} submissions.zip"
        )
    gradable = [student for student in ledger.students if student.is_gradable]
    if gradable and not any(map(ledger.current_result, gradable)):
        raise GradingError(
            f"{name} has changed since it was graded, or grading was cut short. "
            f"Your marks are kept. First run: lsq grade {name}"
        )
    return ledger


def refuse_lost_marks(ledger: Ledger) -> None:
    name = ledger.assignment.name
    if gone := sorted(ledger.records.marked_but_gone(ledger.students)):
        raise GradingError(
            f"You have marked or commented on {', '.join(gone)}, which {name} no longer has. "
            "Nothing was changed.\n"
            f"  To carry the marks to its new id:  lsq grade {name} --renamed {gone[0]}=NEW_ID\n"
            f"  If you took it out on purpose:     lsq grade {name} --dropped {gone[0]}"
        )


def write_outputs(ledger: Ledger) -> list[Standing]:
    course, assignment, name = ledger.course, ledger.assignment, ledger.assignment.name
    ledger.take_in_formgrader()
    refuse_lost_marks(ledger)
    standings = ledger.standings()
    graded = [standing for standing in standings if standing.grade]
    keys, before = [standing.student.key for standing in graded], ledger.records.last_written
    handed_in = (student.key for student in ledger.students if student.attempts)
    withdrawn = {*before.copies, *before.keys, *handed_in}.difference(keys)
    update_gradebook(ledger.records, ledger.policy.due, graded, withdrawn)
    for key in withdrawn:
        for folder in (course.feedback(name, key), course.autograded(name, key)):
            shutil.rmtree(folder, ignore_errors=True)
    totals = {s.student.id: s.total for s in graded if s.total is not None}
    ledger.records.save_last_written(totals=totals, keys=keys)

    def link(standing: Standing) -> str:
        page = (
            course.feedback(name, standing.student.key) / f"{next(iter(assignment.notebooks))}.html"
        )
        return quote(Path(os.path.relpath(page, course.report(name).parent)).as_posix())

    lookalikes = find_lookalikes(assignment, _write_pages(ledger, graded))
    write_atomically(course.grades(name), grades_table(assignment, standings))
    write_atomically(course.report(name), class_report(assignment, standings, lookalikes, link))
    return standings


def _write_pages(ledger: Ledger, graded: list[Standing]) -> Iterator[tuple[Student, Result]]:
    """Gives each result as it goes, but a group's only once, so that none is read twice."""
    course, assignment, seen = ledger.course, ledger.assignment, set()
    uses_exchange = any(attempt.receipts for attempt in ledger.inbox.attempts)
    for standing in graded:
        student, result = standing.student, ledger.result(standing.student)
        copies, pages = (
            f(assignment.name, student.key) for f in (course.autograded, course.feedback)
        )
        page = feedback_page(assignment, standing, result)
        for notebook in assignment.notebooks:
            write_atomically(
                copies / f"{notebook}.ipynb", formgrader_copy(assignment, result, notebook)
            )
            write_atomically(pages / f"{notebook}.html", page)
        for file, text in _receipts(student).items() if uses_exchange else []:
            for folder in (copies, pages):
                write_atomically(folder / file, text)
        if student.result_key not in seen:
            seen.add(student.result_key)
            yield student, result


def _receipts(student: Student) -> dict[str, str]:
    """`nbgrader release_feedback` stops at a folder without both, as for work sent by mail."""
    attempt = next(iter(student.counted.values()))
    made = {"timestamp.txt": "", "submission_secret.txt": digest(attempt.content, student.id)}
    return made | dict(attempt.receipts)
