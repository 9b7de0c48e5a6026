"""The grading commands of `lsq`. Each imports its machinery only when it runs."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from lsq_widgets.grading.model.limits import Limits

app = typer.Typer()

Name = Annotated[str, Argument(help="The homework: a folder in assignments/source/, such as hw1.")]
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


def _import_nbgrader_quickly() -> None:
    # jsonschema spends half of nbgrader's start-up on an optional grammar for web addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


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
        Option(
            formats=["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"],
            metavar="'YYYY-MM-DD HH:MM'",
            help="The deadline in this computer's time zone, to flag late work.",
        ),
    ] = None,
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
    _import_nbgrader_quickly()
    from .course import Course
    from .grade import grade_class

    grade_class(
        Course.find(),
        name,
        source,
        roster=roster,
        due=due,
        limits=limits,
        sandbox=not no_sandbox,
        jobs=jobs,
    )


@app.command()
def settle(
    name: Name,
    student: Annotated[str, Argument(help="The student, as the grades table names them.")],
    file: Annotated[
        str | None,
        Option(help="Grade this file: one that they handed in, or the path of a new one."),
    ] = None,
    roll_number: Annotated[str | None, Option(help="Their true roll number.")] = None,
    accept: Annotated[bool, Option("--accept", help="Grade the work as it stands.")] = False,
    ignore: Annotated[
        bool, Option("--ignore", help="Count these files as never handed in.")
    ] = False,
    separate: Annotated[
        bool, Option("--separate", help="This folder holds several students' work.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take back what was settled.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Decide about held work, and grade it."""
    _import_nbgrader_quickly()
    from .course import Course
    from .grade import grade_class
    from .settle import settle_work

    course = Course.find()
    settle_work(
        course,
        name,
        student,
        file=file,
        roll_number=roll_number,
        accept=accept,
        ignore=ignore,
        separate=separate,
        undo=undo,
    )
    grade_class(course, name, sandbox=not no_sandbox)


@app.command()
def mark(
    name: Annotated[
        str | None, Argument(help="The homework.", show_default="the one graded last")
    ] = None,
    port: Annotated[int, Option(help="The port to serve on.")] = 8888,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Mark the written answers in nbgrader's Formgrader."""
    _import_nbgrader_quickly()
    from .course import Course
    from .formgrader import serve_formgrader

    serve_formgrader(Course.find(), name, port=port, open_browser=not no_browser)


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
    partial: Annotated[
        bool, Option("--partial", help="Export what is finished and leave the rest empty.")
    ] = False,
) -> None:
    """Write the final grades and zip the feedback."""
    _import_nbgrader_quickly()
    from .course import Course
    from .export import export_grades

    export_grades(Course.find(), name, into=into, column=column, scale=scale, partial=partial)


@app.command()
def demo(
    folder: Annotated[Path, Argument(help="Where to put the made-up course.")] = Path("lsq-demo"),
    students: Annotated[int, Option(min=1, max=999, help="The size of the class.")] = 16,
) -> None:
    """Make up a small class and grade it, in a folder of its own."""
    _import_nbgrader_quickly()
    from .demo import run_demo

    run_demo(folder, students)
