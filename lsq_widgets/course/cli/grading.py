"""The grading commands of `lsq`. Each imports its machinery only when it runs."""

# Typer reads each option from its default value.
# ruff: noqa: B008

from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from lsq_widgets.grading.model import Limits

from ..content.edition import course_here

if TYPE_CHECKING:
    from lsq_widgets.grading.commands.ledger import Homework

app = Typer()

# Each adds a command under one heading of `lsq --help`.
grade_a_homework = app.command(rich_help_panel="Grade a homework")
settle_a_case = app.command(rich_help_panel="Settle one student's case")
end_the_term = app.command(rich_help_panel="End the term")

Name = Annotated[str, Argument(help="The homework: a folder in assignments/source/, such as hw1.")]
Who = Annotated[str, Argument(help="The student, as the grades table names them.")]


def _option(what: str, **more: Any) -> Any:
    return Option(None, help=what, **more)


def _flag(name: str, what: str) -> Any:
    return Option(False, name, help=what)


def _limit(default: float, what: str) -> Any:
    panel = "Limits (remembered for this homework)"
    least = 1 if isinstance(default, int) else 0.001
    return _option(what, min=least, show_default=f"{default:g}", rich_help_panel=panel)


_NO_SANDBOX = _flag("--no-sandbox", "Run students' code with all of your own rights.")
PORTABLE = _flag("--portable", "Use the WebAssembly sandbox, as macOS and Windows do anyway.")
PYODIDE = _option(
    "Use the WebAssembly sandbox with this copy of Pyodide, and fetch nothing.", metavar="FOLDER"
)


def _time(text: str) -> datetime:
    with suppress(ValueError):
        if ":" in text:
            return datetime.fromisoformat(text.strip())
    raise BadParameter('Give the date and time, as "2027-01-15 17:00" or "2027-01-15 17:00+05:30".')


_TIME: Any = {"parser": _time, "metavar": '"YYYY-MM-DD HH:MM"'}


def _homework(name: str) -> "Homework":
    from ..term import open_homework

    return open_homework(course_here(), name)


@grade_a_homework
def grade(
    name: Name,
    source: Path | None = Argument(
        None,
        help="An LMS zip, a folder or one notebook. Without it: assignments/submitted/ "
        "and whatever was graded before.",
    ),
    roster: Path | None = _option("The class list (CSV, xlsx or ods), or Moodle's worksheet."),
    newest: bool = _flag("--newest", "Use this worksheet, though it looks older than the last."),
    due: datetime | None = _option(
        "A deadline that course.toml does not set, in this computer's time zone.", **_TIME
    ),
    renamed: list[str] = Option([], metavar="OLD=NEW", help="Carry marks over to a part's new id."),
    dropped: list[str] = Option([], metavar="ID", help="Stop counting marks for a removed part."),
    rerun: bool = _flag("--rerun", "Run every notebook again, even if nothing has changed."),
    portable: bool = PORTABLE,
    pyodide: Path | None = PYODIDE,
    no_sandbox: bool = _NO_SANDBOX,
    jobs: int | None = _option("Notebooks to run at once.", min=1, show_default="one a core"),
    cell_timeout: float | None = _limit(Limits.cell_timeout, "Seconds a cell."),
    memory_mb: int | None = _limit(Limits.memory_mb, "Memory of a running notebook."),
    output_mb: float | None = _limit(Limits.output_mb, "Output kept of a cell."),
    disk_mb: int | None = _limit(Limits.disk_mb, "Files that a notebook writes."),
    processes: int | None = _limit(Limits.processes, "Processes and threads."),
    notebook_mb: float | None = _limit(Limits.notebook_mb, "Size of a notebook."),
    zip_mb: float | None = _limit(Limits.zip_mb, "Size of a zip, unpacked."),
    zip_entries: int | None = _limit(Limits.zip_entries, "Entries in a zip."),
) -> None:
    """Grade a homework: from the download to grades, feedback and a class report."""
    limits = {k: v for k, v in locals().items() if hasattr(Limits, k) and v is not None}
    from lsq_widgets.grading.commands.grade import grade_class

    changes = dict(change.partition("=")[::2] for change in renamed)
    if not all(changes.values()):
        raise BadParameter("--renamed takes the old id and the new, as in --renamed p5=p5_why.")
    changes |= dict.fromkeys(dropped, "")
    if due and due.tzinfo is None:
        due = due.astimezone()
    grade_class(
        _homework(name),
        source,
        not no_sandbox,
        roster,
        due,
        limits,
        changes,
        rerun,
        newest,
        jobs=jobs,
        portable=portable,
        pyodide=pyodide,
    )


@grade_a_homework
def mark(
    name: str | None = Argument(None, help="The homework.", show_default="the one graded last"),
    files: list[Path] | None = Argument(None, help="Files of marks, for --take."),
    port: int = Option(8765, min=0, max=65535, help="The port to serve on."),
    host: str = Option("127.0.0.1", help="The address to listen on."),
    no_browser: bool = _flag("--no-browser", "Only print the address."),
    pack: Path | None = _option("Write a page for each marker in this folder.", metavar="DIR"),
    markers: int = Option(1, min=1, max=50, help="How many pages --pack writes."),
    by_question: bool = _flag("--by-question", "With --pack: share out questions, not students."),
    take: bool = _flag("--take", "Take in the FILES that markers sent back."),
) -> None:
    """Mark the written answers in your browser, or send them to markers as files."""
    from lsq_widgets.grading.commands.mark import mark_class
    from lsq_widgets.grading.commands.marking import packs, returned_marks, server

    from ..term import open_course, open_homework

    if take != bool(files) or (take and pack) or (not pack and (by_question or markers > 1)):
        raise BadParameter("Write NAME --pack DIR --markers N, or NAME --take FILE...")
    if files:
        give_marks = partial(returned_marks.take_marks, paths=files)
    elif pack:
        give_marks = partial(
            packs.write_packs, folder=pack, markers=markers, by_question=by_question
        )
    else:
        give_marks = partial(server.serve, host=host, port=port, open_browser=not no_browser)
    name = name or open_course(course_here()).graded_homework()[-1]
    mark_class(partial(open_homework, course_here(), name), give_marks, bool(pack))


@grade_a_homework
def export(
    name: Name,
    into: Path | None = _option("A grade sheet exported from your LMS, to fill in a copy of."),
    column: str | None = _option("The heading of the column to fill in."),
    scale: bool | None = _option("Whether to rescale marks to the sheet's own maximum."),
    replace: bool = _flag("--replace", "Replace marks that the sheet already holds."),
    partial: bool = _flag("--partial", "Export what is finished and leave the rest empty."),
    not_uploaded: bool = _flag("--not-uploaded", "Moodle never got this worksheet's last export."),
) -> None:
    """Write the final grades and zip the feedback."""
    from lsq_widgets.grading.commands.export import export_grades

    export_grades(_homework(name), into, column, scale, replace, partial, not_uploaded)


@settle_a_case
def attempts(name: Name, student: Who) -> None:
    """List all that a student has handed in, and show which counts."""
    from lsq_widgets.grading.commands.attempts import list_attempts

    list_attempts(_homework(name), student)


@settle_a_case
def settle(
    name: Name,
    students: list[str] = Argument(
        help="As the grades table names them. --accept and --ignore take several."
    ),
    file: str | None = _option("Grade this file: the name or id of one handed in, or a path."),
    roll_number: str | None = _option("Their true roll number."),
    accept: bool = _flag("--accept", "Overrule the reasons that were shown for the hold."),
    members: str = Option("", metavar="ID,ID", help="It is a group's work: its students."),
    handed_in: datetime | None = _option("When it came, in the deadline's time zone.", **_TIME),
    ignored: bool = _flag("--ignore", "Count these files as never handed in."),
    separate: bool = _flag("--separate", "These files are several students' work."),
    undo: bool = _flag("--undo", "Take back what was settled."),
    portable: bool = PORTABLE,
    pyodide: Path | None = PYODIDE,
    no_sandbox: bool = _NO_SANDBOX,
) -> None:
    """Decide about held work, and grade it."""
    given = {option: value for option, value in locals().items() if value and option != "name"}
    from lsq_widgets.grading.commands.grade import settle_work

    settle_work(_homework(name), **given)


@settle_a_case
def extend(
    name: Name,
    student: Who,
    until: datetime = Option(help="Their own deadline, in the homework's time zone.", **_TIME),
) -> None:
    """Move one student's deadline."""
    from lsq_widgets.grading.commands.term import extend_deadline

    extend_deadline(_homework(name), student, until)


@end_the_term
def totals(
    missing_as_zero: bool = _flag("--missing-as-zero", "Count work that never came as 0."),
) -> None:
    """Write the term's table: each student's marks and their total."""
    from lsq_widgets.grading.commands.term import write_totals

    from ..term import open_course

    course = open_course(course_here())
    write_totals(course, map(_homework, sorted(course.graded_homework())), missing_as_zero)


@end_the_term
def new_term(
    label: str = Argument(help="What to call the term that ends, such as 2027-spring."),
) -> None:
    """Put this term's records away, whole, and start with none."""
    from lsq_widgets.grading.commands.term import start_new_term

    from ..content.settings import course_material, read_settings
    from ..term import open_course

    folder = course_here()
    has_deadlines = any(homework.due for homework in read_settings(folder).homeworks.values())
    start_new_term(open_course(folder), label, course_material(folder), has_deadlines)
