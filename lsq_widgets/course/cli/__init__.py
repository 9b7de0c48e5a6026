"""The `lsq` command. Each command imports what it needs, so that `lsq --help` is quick."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lsq_widgets.course.cli import grading as grading
from lsq_widgets.course.cli import publishing as publishing
from lsq_widgets.course.content.edition import course_root, homework_sources, refuse_overlap
from lsq_widgets.course.errors import CourseError
from lsq_widgets.grading.model import GradingError

# What `lsq --help` lists, in the order in which an instructor needs it.
_HELP = {
    "The first ten minutes": ("init", "start", "demo", "publish", "site"),
    "Make the course your own": ("refresh", "check", "update"),
    "Grade a homework": ("grade", "mark", "export"),
    "Settle one student's case": ("attempts", "settle", "extend"),
    "End the term": ("totals", "new-term"),
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        headings = {name: heading for heading, names in _HELP.items() for name in names}
        for name, command in self.commands.items():
            command.rich_help_panel = headings.get(name, "More")  # type: ignore[attr-defined]
        return [name for name in {**headings, **self.commands} if name in self.commands]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, GradingError) as error:
            message = str(error)
        except OSError as error:
            if error.filename is None:
                raise
            message = f"Cannot use {error.filename}: {error.strerror}."
        typer.echo(message, err=True)
        raise typer.Exit(1)


app = typer.Typer(
    cls=_Commands,
    help="Teach least squares: open the course, publish it for students and grade their homework.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def start(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where the student's copy is kept.")
    ] = Path("student-copy"),
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve on this port, not the first free.")
    ] = None,
) -> None:
    """Open the course in JupyterLab as a student sees it. Never overwrites a file."""
    from lsq_widgets.course.content.handout import hand_out
    from lsq_widgets.course.distribution.start import lay_out, open_lab

    course = course_root()
    refuse_overlap(folder, course)
    handout = hand_out(course, homework_sources(course))
    kept = lay_out(handout.files, folder)
    typer.echo("\n".join([f"Your copy of the course is in {folder.resolve()}.", *handout.notes()]))
    if kept:
        typer.echo(
            f"Kept your own version of {', '.join(kept)}. "
            "For a fresh one, rename yours and start again."
        )
    typer.echo("Starting JupyterLab. To stop it, press Ctrl+C here twice.")
    open_lab(course, folder, browser=browser, port=port)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where your course will live.")],
) -> None:
    """Copy the instructor's edition, solutions included, into DIR. Never overwrites a file."""
    from lsq_widgets.course.update.init import copy_edition

    typer.echo("\n".join(copy_edition(folder)))


@app.command()
def check(
    run: Annotated[bool, typer.Option(help="Also run every lesson and homework.")] = True,
) -> None:
    """Find dead links, missing files, stale outputs, wrong marks and leaks before students do."""
    from lsq_widgets.course.check import check_course

    report = check_course(Path.cwd(), run=run)
    typer.echo(report.summary())
    raise typer.Exit(1 if report.faults else 0)


@app.command()
def update(
    homework: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Also replace this homework, such as hw2 or hw1,hw2."),
    ] = None,
) -> None:
    """Bring in this release's lessons. Your edits, renames and deletions stay."""
    from lsq_widgets.course.update.update import update_course

    names = ",".join(homework or []).replace(",", " ").split()
    typer.echo("\n".join(update_course(Path.cwd(), names)))


@app.command()
def refresh(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, dir_okay=False, help="Every lesson, unless you name some."),
    ] = None,
) -> None:
    """Run lessons again and store their outputs, after you have edited them."""
    from lsq_widgets.course.content.refresh import refresh_notebooks
    from lsq_widgets.course.content.selection import lesson_paths

    if not notebooks and not Path("notebooks").is_dir():
        raise CourseError("There are no lessons here. Run this in the folder holding notebooks/.")
    refresh_notebooks(notebooks or lesson_paths(Path.cwd()))


app.add_typer(publishing.app)
app.add_typer(grading.app)


def main() -> None:
    # Nearly all that a command makes lives until it ends. Searching it for garbage, as it grows
    # and again on the way out, would take a third of the time that grading a class does.
    gc.set_threshold(50_000)
    try:
        app()
    finally:
        gc.freeze()
