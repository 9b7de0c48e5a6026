"""The `lsq` command. Each command imports what it needs, so that `lsq --help` is quick."""

import errno
import gc
import sys
import traceback
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer, echo
from typer.core import TyperGroup

from lsq_widgets.grading.model import GradingError

from ..content.edition import course_here, course_root
from ..errors import CourseError
from . import authoring, grading, teaching

# What `lsq --help` lists, in the order in which an instructor needs it.
_HELP = {
    "The first ten minutes": ("init", "start", "demo", "publish", "site"),
    "Teach a lecture": ("teach", "serve"),
    "Set homework and tests": ("new-homework", "paper"),
    "Make the course your own": ("refresh", "check", "update"),
    "Grade a homework": ("grade", "mark", "export"),
    "Settle one student's case": ("attempts", "settle", "extend"),
    "End the term": ("totals", "new-term"),
}
# Libraries wrap these errors in their own, so they are known by their words.
_DISK_FULL = (
    f"[Errno {errno.ENOSPC}]",
    f"[Errno {errno.EDQUOT}]",
    "[WinError 112]",
    "database or disk is full",  # SQLite
)


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        headings = {name: heading for heading, names in _HELP.items() for name in names}
        for name, command in self.commands.items():
            command.rich_help_panel = headings.get(name, "More")  # type: ignore[attr-defined]
        return list({**headings, **self.commands})

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            story = "".join(traceback.format_exception(error))
            if any(words in story for words in _DISK_FULL):
                message = (
                    "The disk is full, or your quota is used up. Free some space and try again."
                )
            elif isinstance(error, GradingError):
                message = str(error)
            elif isinstance(error, OSError) and error.filename:
                message = f"Cannot use {error.filename}: {error.strerror}."
            else:
                raise
        echo(message, err=True)
        raise Exit(1)


app = Typer(
    cls=_Commands,
    help="Teach least squares: open the course, publish it for students and grade their homework.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def start(
    folder: Annotated[
        Path, Argument(metavar="[DIR]", help="Where the student's copy is kept.")
    ] = Path("student-copy"),
    browser: Annotated[bool, Option(help="Open a browser window.")] = True,
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Serve on this port, not the first free.")
    ] = None,
) -> None:
    """Open the course in JupyterLab as a student sees it. Never overwrites a file."""
    from ..distribution.start import lay_out, open_lab

    course = course_root()
    kept = lay_out(course, folder)
    echo(f"Your copy of the course is in {folder.resolve()}.")
    if kept:
        echo(
            f"Kept your own version of {', '.join(kept)}. "
            "For a fresh one, rename yours and start again."
        )
    echo("Starting JupyterLab. To stop it, press Ctrl+C here twice.")
    open_lab(course, folder, browser=browser, port=port)


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where your course will live.")],
) -> None:
    """Copy the instructor's edition, solutions included, into DIR. Never overwrites a file."""
    from ..update.init import copy_edition

    echo("\n".join(copy_edition(folder)))


@app.command()
def check(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Run only this homework, and no lesson.")
    ] = None,
    run: Annotated[bool, Option(help="Also run every lesson and homework.")] = True,
) -> None:
    """Find dead links, missing files, stale outputs, wrong marks and leaks before students do."""
    from ..check.course import check_course

    report = check_course(course_here(), run=run, only=name)
    echo(report.summary())
    raise Exit(1 if report.faults else 0)


@app.command()
def update(
    homework: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="Also replace this homework, such as hw2 or hw1,hw2."),
    ] = None,
) -> None:
    """Bring in this release's lessons. Your edits, renames and deletions stay."""
    from ..update.update import update_course

    echo("\n".join(update_course(Path.cwd(), _names(homework) or [])))


@app.command()
def refresh(
    notebooks: Annotated[
        list[Path] | None,
        Argument(exists=True, dir_okay=False, help="Every lesson, unless you name some."),
    ] = None,
) -> None:
    """Run lessons again and store their outputs, after you have edited them."""
    from ..content.refresh import refresh_notebooks
    from ..content.student_files import lesson_paths

    if not notebooks and not Path("notebooks").is_dir():
        raise CourseError("There are no lessons here. Run this in the folder holding notebooks/.")
    refresh_notebooks(notebooks or lesson_paths(Path.cwd()))


Homework = Annotated[
    list[str] | None,
    Option(
        metavar="NAMES",
        help="The homework that is out, such as hw1 or hw1,hw2 or none.",
        show_default="as last time; at first, all",
    ),
]


@app.command()
def site(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that you will serve.")],
    pyodide: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Carry this copy of Pyodide, so that the site needs no internet.",
            show_default="Pyodide's own CDN",
        ),
    ] = None,
    homework: Homework = None,
) -> None:
    """Write the student edition as a static site, which runs in each student's browser."""
    from ..distribution.publishing.site import write_site

    write_site(course_here(), folder, pyodide, _names(homework))


@app.command()
def serve(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `lsq site` wrote.")],
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="For a class, this computer's address on their network."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="Serve on this port.")] = 8000,
) -> None:
    """Serve a site from this computer. Others can reach it only if you give --host."""
    from ..distribution.site.server import open_server

    with open_server(folder, host, port) as server:
        echo(f"The site is at http://{host}:{port}/ until you press Ctrl+C.")
        server.serve_forever()


@app.command()
def publish(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that you will push.")],
    repo: Annotated[
        str | None,
        Option(metavar="OWNER/NAME", help="Its GitHub repository, for the students' links."),
    ] = None,
    homework: Homework = None,
) -> None:
    """Write the student edition, with no solutions in it. One push gives the site and Binder."""
    from ..distribution.publishing import publish as publishing

    echo(publishing.publish(course_here(), folder, repo, _names(homework)))


def _names(homework: list[str] | None) -> list[str] | None:
    if not homework:
        return None
    return sorted({name.strip() for name in ",".join(homework).split(",")} - {"", "none"})


app.add_typer(teaching.app)
app.add_typer(authoring.app)
app.add_typer(grading.app)


def main() -> None:
    # Nearly all that a command makes lives until it ends. Searching it for garbage, as it grows
    # and again on the way out, would take a third of the time that grading a class does.
    gc.set_threshold(50_000)
    # nbformat imports jsonschema, which would spend a second on a grammar for web addresses
    # in other scripts. No notebook is checked against it, and jsonschema does without it.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        app()
    finally:
        gc.freeze()
