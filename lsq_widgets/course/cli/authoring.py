"""The commands of `lsq` that write homework and paper tests."""

from typing import Annotated

from typer import Argument, Typer, echo

from ..content.edition import course_here

app = Typer()


@app.command()
def new_homework(
    name: Annotated[str, Argument(metavar="NAME", help="A short name, such as hw4.")],
) -> None:
    """Start a homework from a short example that already works."""
    from ..content.questions import start_homework

    echo(start_homework(course_here(), name))
