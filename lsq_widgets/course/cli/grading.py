"""The grading commands of `lsq`. Each imports its machinery only when it runs."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from lsq_widgets.course.errors import CourseError
from lsq_widgets.grading.model import Limits

if TYPE_CHECKING:
    from lsq_widgets.grading.commands.ledger import Homework

app = typer.Typer()

Name = Annotated[str, Argument(help="The homework: a folder in assignments/source/, such as hw1.")]
Who = Annotated[str, Argument(help="The student, as the grades table names them.")]
NoSandbox = Annotated[
    bool, Option("--no-sandbox", help="Run students' code with all of your own rights.")
]


def _limit(field: str, what: str) -> Any:
    return Option(
        help=what,
        min=0.001 if isinstance(getattr(Limits, field), float) else 1,
        show_default=f"{getattr(Limits, field):g}",
        rich_help_panel="Limits (remembered for this homework)",
    )


def _time(text: str) -> datetime:
    try:
        if ":" in text:
            return datetime.fromisoformat(text.strip())
    except ValueError:
        pass
    raise typer.BadParameter(
        "Give the date and time, as '2027-01-15 17:00' or '2027-01-15 17:00+05:30'."
    )


def _time_option(what: str) -> Any:
    return Option(parser=_time, metavar="'YYYY-MM-DD HH:MM'", help=what)


def _homework(name: str) -> "Homework":
    from lsq_widgets.course.term import course_here, open_homework

    return open_homework(course_here(), name)


@app.command()
def grade(
    name: Name,
    source: Annotated[
        Path | None,
        Argument(
            help="An LMS zip, a folder or one notebook. Without it: assignments/submitted/ "
            "and whatever was graded before."
        ),
    ] = None,
    roster: Annotated[
        Path | None, Option(help="The class list (CSV, xlsx or ods), to name who is missing.")
    ] = None,
    due: Annotated[
        datetime | None,
        _time_option("A deadline that course.toml does not set, in this computer's time zone."),
    ] = None,
    renamed: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Carry your marks over to a part's new id."),
    ] = None,
    dropped: Annotated[
        list[str] | None, Option(metavar="ID", help="Stop counting your marks for a removed part.")
    ] = None,
    rerun: Annotated[
        bool, Option("--rerun", help="Run every notebook again, even if nothing has changed.")
    ] = False,
    no_sandbox: NoSandbox = False,
    jobs: Annotated[
        int | None, Option(min=1, help="Notebooks to run at once.", show_default="one a core")
    ] = None,
    cell_timeout: Annotated[float | None, _limit("cell_timeout", "Seconds a cell.")] = None,
    memory_mb: Annotated[int | None, _limit("memory_mb", "Memory of a running notebook.")] = None,
    output_mb: Annotated[float | None, _limit("output_mb", "Output kept of a cell.")] = None,
    disk_mb: Annotated[int | None, _limit("disk_mb", "Files that a notebook writes.")] = None,
    processes: Annotated[int | None, _limit("processes", "Processes and threads.")] = None,
    notebook_mb: Annotated[float | None, _limit("notebook_mb", "Size of a notebook.")] = None,
    zip_mb: Annotated[float | None, _limit("zip_mb", "Size of a zip, unpacked.")] = None,
    zip_entries: Annotated[int | None, _limit("zip_entries", "Entries in a zip.")] = None,
) -> None:
    """Grade a homework: from the download to grades, feedback and a class report."""
    limits = {k: v for k, v in locals().items() if hasattr(Limits, k) and v is not None}
    from lsq_widgets.grading.commands.grade import Options, grade_class

    changes = dict(change.partition("=")[::2] for change in renamed or [])
    if not all(changes.values()):
        raise CourseError("--renamed takes the old id and the new, as in --renamed p5=p5_why.")
    changes |= dict.fromkeys(dropped or [], "")
    if due and due.tzinfo is None:
        due = due.astimezone()
    options = Options(roster, due, limits, changes)
    grade_class(_homework(name), source, options, sandbox=not no_sandbox, jobs=jobs, rerun=rerun)


@app.command()
def attempts(name: Name, student: Who) -> None:
    """List all that a student has handed in, and show which counts."""
    from lsq_widgets.grading.commands.attempts import list_attempts

    list_attempts(_homework(name), student)


@app.command()
def settle(
    name: Name,
    students: Annotated[
        list[str],
        Argument(help="As the grades table names them. --accept and --ignore take several."),
    ],
    file: Annotated[
        str | None,
        Option(help="Grade this file: the name or id of one that was handed in, or a path."),
    ] = None,
    roll_number: Annotated[str | None, Option(help="Their true roll number.")] = None,
    accept: Annotated[bool, Option("--accept", help="Grade the work as it stands.")] = False,
    members: Annotated[
        str, Option(metavar="ID,ID", help="It is a group's work: its students on the roster.")
    ] = "",
    handed_in: Annotated[
        datetime | None, _time_option("When it came, in the deadline's time zone.")
    ] = None,
    ignore: Annotated[
        bool, Option("--ignore", help="Count these files as never handed in.")
    ] = False,
    separate: Annotated[
        bool, Option("--separate", help="These files are several students' work.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take back what was settled.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Decide about held work, and grade it."""
    from lsq_widgets.grading.commands.grade import settle_work
    from lsq_widgets.grading.submissions import Settlement

    group = tuple(filter(None, map(str.strip, members.split(","))))
    wish = Settlement(file, roll_number, accept, group, handed_in, ignore, separate, undo)
    settle_work(_homework(name), students, wish, sandbox=not no_sandbox)


@app.command()
def mark(
    name: Annotated[
        str | None, Argument(help="The homework.", show_default="the one graded last")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port to serve on.")] = 8765,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Mark the written answers, in your browser."""
    from lsq_widgets.course.term import course_here, open_course
    from lsq_widgets.grading.commands.mark import mark_class

    if name is None:
        name = open_course(course_here()).graded_homework()[-1]
    mark_class(_homework(name), port, host, open_browser=not no_browser)


@app.command()
def export(
    name: Name,
    into: Annotated[
        Path | None, Option(help="A grade sheet exported from your LMS, to fill in a copy of.")
    ] = None,
    column: Annotated[str | None, Option(help="The heading of the column to fill in.")] = None,
    scale: Annotated[
        bool | None,
        Option(help="Whether to rescale marks when the sheet's maximum is not the homework's."),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace marks that the sheet already holds.")
    ] = False,
    partial: Annotated[
        bool, Option("--partial", help="Export what is finished and leave the rest empty.")
    ] = False,
    not_uploaded: Annotated[
        bool, Option("--not-uploaded", help="Moodle never got the last export of this worksheet.")
    ] = False,
) -> None:
    """Write the final grades and zip the feedback."""
    from lsq_widgets.grading.commands.export import export_grades

    export_grades(_homework(name), into, column, scale, replace, partial, not_uploaded)


@app.command()
def extend(
    name: Name,
    student: Who,
    until: Annotated[datetime, _time_option("Their own deadline, in the homework's time zone.")],
) -> None:
    """Move one student's deadline."""
    from lsq_widgets.grading.commands.term import extend_deadline

    extend_deadline(_homework(name), student, until)


@app.command()
def totals(
    missing_as_zero: Annotated[
        bool, Option("--missing-as-zero", help="Count work that was never handed in as 0.")
    ] = False,
) -> None:
    """Write the term's table: each student's marks and their total."""
    from lsq_widgets.course.term import course_here, open_course
    from lsq_widgets.grading.commands.term import write_totals

    course = open_course(course_here())
    write_totals(course, map(_homework, sorted(course.graded_homework())), missing_as_zero)


@app.command()
def new_term(
    label: Annotated[str, Argument(help="What to call the term that ends, such as 2027-spring.")],
) -> None:
    """Put this term's records away, whole, and start with none."""
    from lsq_widgets.course.content.edition import NBGRADER_CONFIG, SOURCES
    from lsq_widgets.course.content.settings import SETTINGS, read_settings
    from lsq_widgets.course.term import course_here, open_course
    from lsq_widgets.grading.commands.term import start_new_term

    folder = course_here()
    has_deadlines = any(homework.due for homework in read_settings(folder).homeworks.values())
    material = [folder / part for part in (SOURCES, NBGRADER_CONFIG, SETTINGS, "notebooks")]
    start_new_term(open_course(folder), label, material, has_deadlines)


@app.command()
def demo(
    folder: Annotated[Path, Argument(help="Where to put the made-up course.")] = Path("lsq-demo"),
    students: Annotated[int, Option(min=1, max=999, help="The size of the class.")] = 16,
) -> None:
    """Make up a small class and grade it, in a folder of its own."""
    from lsq_widgets.course.demo import run_demo

    run_demo(folder, students)
