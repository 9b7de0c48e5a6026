"""`lsq site` and `lsq publish`. Each imports its machinery only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Homework = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES",
        help="The homework that is out, such as hw1 or hw1,hw2 or none.",
        show_default="as last time; at first, all",
    ),
]


@app.command()
def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that you will serve.")],
    pyodide: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Carry this copy of Pyodide, so that the site needs no internet.",
            show_default="Pyodide's own CDN",
        ),
    ] = None,
    homework: Homework = None,
) -> None:
    """Write the student edition as a static site, which runs in each student's browser."""
    from lsq_widgets.course.distribution.site.site import write_site

    write_site(Path.cwd(), folder, pyodide, _names(homework), typer.echo)


@app.command()
def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that you will push.")],
    repo: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="Its GitHub repository, for the students' links."),
    ] = None,
    homework: Homework = None,
) -> None:
    """Write the student edition, with no solutions in it. One push gives the site and Binder."""
    from lsq_widgets.course.distribution.publishing import publish as publishing

    typer.echo(publishing.publish(Path.cwd(), folder, repo, _names(homework)))


def _names(homework: list[str] | None) -> list[str] | None:
    if not homework:
        return None
    typed = (name.strip() for name in ",".join(homework).split(","))
    return [name for name in typed if name not in ("", "none")]
