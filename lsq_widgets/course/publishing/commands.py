"""`lsq publish`. It imports its machinery only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that you will push.")],
    repo: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="Its GitHub repository, for the Binder link."),
    ] = None,
    homework: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="The homework that is out, such as hw1 or hw1,hw2 or none.",
            show_default="as last time; at first, all",
        ),
    ] = None,
) -> None:
    """Write the student edition, with no solutions in it, ready to push and launch on Binder."""
    from lsq_widgets.course.publishing import publish as publishing

    names = None
    if homework:
        typed = (name.strip() for name in ",".join(homework).split(","))
        names = [name for name in typed if name not in ("", "none")]
    typer.echo(publishing.publish(Path.cwd(), folder, repo, names).summary())
