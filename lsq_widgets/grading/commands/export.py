"""`lsq export`: the final grades, the LMS's own sheet filled in, and the feedback in one zip."""

from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, Status
from ..reports.export_feedback import feedback_zip
from ..reports.export_sheet import fill_in
from ..reports.tables import grades_table
from .ledger import Homework
from .outputs import open_graded
from .summary import say_lateness, unfinished, write_and_say_changes
from .terminal import counted, plain_sheet_errors, say, say_of, shown


def export_grades(
    homework: Homework,
    into: Path | None,
    column: str | None,
    scale: bool | None,
    overwrite: bool,
    partial: bool,
    not_uploaded: bool,
) -> None:
    assignment, name = homework.assignment, homework.assignment.name
    with homework.course.locked(), plain_sheet_errors():
        ledger = open_graded(homework)
        standings = write_and_say_changes(ledger)
        if (left := unfinished(name, standings)) and not partial:
            raise GradingError(
                f"Nothing was exported, because {name} is not finished.\n{left}\n"
                "To export the finished students only, add --partial."
            )
        finished = Status.GRADED.among(standings)
        options = (column, scale, overwrite, ledger.policy.has_penalty)
        sheet = into and fill_in(into, assignment, standings, *options)
        exported, entered = ledger.inbox.exported, sheet.entered if sheet else {}
        if not not_uploaded and any(exported.get(k, v) != v for k, v in entered.items()):
            raise GradingError(
                f"Nothing was exported: {into} has already been filled in with other marks. "
                "Moodle skips every grade that has changed since a worksheet was downloaded, so it "
                "would keep the old marks. Download a fresh worksheet, and export into that with "
                "--replace. If you never uploaded the earlier export, add --not-uploaded instead."
            )
        results = ((standing, ledger.result(standing.student)) for standing in finished)
        folder, stage = homework.course.exports(name), "partial" if left else "final"
        files = {
            folder / f"{name}-{stage}.csv": grades_table(assignment, standings),
            folder / f"{name}-{stage}-feedback.zip": feedback_zip(assignment, results),
        }
        if sheet:
            files[folder / f"{name}-{stage}-lms.csv"] = sheet.content
        _write(folder, name, files, into and into.resolve())
        exported.update(entered)
        ledger.save()

    say(f"Exported {stage} grades for {counted(len(finished), 'student')}.", "bold")
    for label, path in zip(("Grades", "Feedback", "For the LMS"), files, strict=False):
        say(f"  {label:12} {shown(path)}")
    say_of("Left empty, as nothing was handed in", Status.MISSING.among(standings))
    say_lateness(ledger, finished)
    if sheet:
        say(f"Filled in {counted(sheet.rows, 'row')} of the column {sheet.heading!r}.")
        for remark, students in sheet.remarks.items():
            say(f"{remark}: {', '.join(s.student.label for s in students)}.", "yellow")
    if entered:
        say(
            "In Moodle, upload the worksheet first, and only then the feedback zip: the other way "
            "round, Moodle skips the marks. For any later export, download a fresh worksheet.",
            "bold",
        )
    if left:
        say(f"NOT FINAL. These have no total and no feedback:\n{left}", "yellow")


def _write(folder: Path, name: str, files: dict[Path, bytes], sheet: Path | None) -> None:
    if sheet in files:
        raise GradingError(f"{sheet} would be overwritten. Name the sheet from your LMS.")
    for path, content in files.items():
        write_atomically(path, content)
    # An earlier export would lie there with old marks, looking just as final.
    for stage in ("partial", "final"):
        for ending in (".csv", "-feedback.zip", "-lms.csv"):
            path = folder / f"{name}-{stage}{ending}"
            if path.exists() and path not in (*files, sheet):
                path.unlink()
                say(f"Removed {path.name} of the earlier export, as its marks may be old.")
