"""The `lsq` command. Each command imports what it needs, so that `lsq --help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lsq_widgets.course.edition import course_root, homework_sources, refuse_overlap
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.grading import commands as grading
from lsq_widgets.course.publishing import commands as publishing
from lsq_widgets.grading.model import GradingError


class _PlainErrors(TyperGroup):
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
    cls=_PlainErrors,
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
    from lsq_widgets.course.handout import hand_out
    from lsq_widgets.course.start import lay_out, open_lab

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
    from lsq_widgets.course.init import copy_edition

    kept = copy_edition(folder)
    typer.echo(f"The instructor's edition is in {folder.resolve()}.")
    if kept:
        typer.echo(f"Kept your own version of {', '.join(kept)}.")
    if ".gitignore" in kept:
        typer.echo("Check that your .gitignore keeps students' records in assignments/ out of git.")
    typer.echo(
        "It holds the solutions, so keep it private. In that folder, `lsq start` shows what "
        "students see and `lsq publish` writes their edition."
    )


@app.command()
def refresh(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, dir_okay=False, help="Every lecture, unless you name some."),
    ] = None,
) -> None:
    """Run lectures again and store their outputs, after you have edited them."""
    from lsq_widgets.course.refresh import refresh_notebooks

    paths = notebooks or sorted(Path("notebooks").glob("[!.]*.ipynb"))
    if not paths:
        raise CourseError("There are no lectures here. Run this in the folder holding notebooks/.")
    refresh_notebooks(paths)


app.add_typer(publishing.app)
app.add_typer(grading.app)
