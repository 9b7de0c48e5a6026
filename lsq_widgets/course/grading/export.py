"""`lsq export`: the final grades, the LMS's own sheet filled in, and the feedback in one zip."""

import io
import zipfile
from pathlib import Path

from ..errors import CourseError
from .assignment import Assignment
from .course import Course, write_file
from .inbox import Inbox
from .ledger import open_ledger
from .lms_sheet import fill_in
from .standing import GRADED, HELD, MISSING, NEEDS_MARKING, Standing, grades_table
from .terminal import counted, listed, say, shown


def export_grades(
    course: Course,
    name: str,
    *,
    into: Path | None = None,
    column: str | None = None,
    scale: bool | None = None,
    partial: bool = False,
) -> None:
    assignment = Assignment(course, name)
    with course.locked():
        standings = current_standings(assignment)
        unfinished = _unfinished(name, standings)
        if unfinished and not partial:
            raise CourseError(
                f"Nothing was exported, because {name} is not finished.\n{unfinished}\n"
                "To export the finished students only, add --partial."
            )
        finished = [standing for standing in standings if standing.status == GRADED]
        folder, stage = course.exports(name), "partial" if unfinished else "final"
        files = {
            "Grades": (folder / f"{name}-{stage}.csv", grades_table(assignment, standings)),
            "Feedback": (folder / f"{name}-{stage}-feedback.zip", _zipped(assignment, finished)),
        }
        remarks: list[str] = []
        if into:
            sheet, remarks = fill_in(into, assignment, finished, column, scale)
            files["For the LMS"] = (folder / f"{name}-{stage}-lms.csv", sheet)
        written = dict(files.values())
        if into and into.resolve() in written:
            raise CourseError(f"{into} would be overwritten. Name the sheet from your LMS.")
        for path, content in written.items():
            write_file(path, content)
        # An earlier export would lie there with old marks, looking just as final.
        for old in ("partial", "final"):
            for ending in (".csv", "-feedback.zip", "-lms.csv"):
                path = folder / f"{name}-{old}{ending}"
                if path not in written and not (into and path == into.resolve()):
                    path.unlink(missing_ok=True)

    say(f"Exported {stage} grades for {counted(len(finished), 'student')}.", "bold")
    for label, (path, _) in files.items():
        say(f"  {label:12} {shown(path)}")
    if missing := [standing for standing in standings if standing.status == MISSING]:
        say(f"Left empty, as nothing was handed in: {listed(missing)}.")
    if late := [standing for standing in finished if standing.late]:
        say(f"Late, with no marks taken off: {listed(late)}.")
    for remark in remarks:
        say(remark, "yellow")
    if unfinished:
        say(f"NOT FINAL. These have no total and no feedback:\n{unfinished}", "yellow")


def current_standings(assignment: Assignment) -> list[Standing]:
    """Runs no notebook. The grades table and the pages take in the latest marks."""
    inbox, name = Inbox(assignment), assignment.name
    if not inbox.files:
        raise CourseError(
            f"{name} has not been graded. First run: lsq grade {name} submissions.zip"
        )
    with open_ledger(inbox) as ledger:
        if 0 < len(ledger.ungraded()) == sum(student.is_gradable for student in ledger.students):
            raise CourseError(
                f"{name} has changed since it was graded, or grading was cut short. "
                f"Your marks are kept. First run: lsq grade {name}"
            )
        return ledger.close_up()


def _unfinished(name: str, standings: list[Standing]) -> str:
    lines = []
    for status, what, command in (
        (NEEDS_MARKING, "to be marked", f"Run: lsq mark {name}"),
        (HELD, "held", f"To see why, run: lsq grade {name}"),
    ):
        if group := [standing for standing in standings if standing.status == status]:
            lines += [f"  {len(group)} {what}: {listed(group)}", f"      {command}"]
    return "\n".join(lines)


def _zipped(assignment: Assignment, finished: list[Standing]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for standing in finished:
            student = standing.student
            assert student.file
            prefix = student.file.owner.reply_prefix or f"{student.key}_"
            page = assignment.feedback_page(student.key)
            archive.write(page, f"{prefix}{assignment.name}-feedback.html")
    return content.getvalue()
