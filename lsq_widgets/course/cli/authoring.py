"""The commands of `lsq` that write homework and paper tests."""

from typing import Annotated

from typer import Argument, Option, Typer, echo

from ..content.edition import course_here

app = Typer()


@app.command()
def new_homework(
    name: Annotated[str, Argument(metavar="NAME", help="A short name, such as hw4.")],
) -> None:
    """Start a homework from a short example that already works."""
    from ..content.questions import start_homework

    echo(start_homework(course_here(), name))


@app.command()
def paper(
    name: Annotated[str, Argument(metavar="NAME", help="A homework such as hw4, or revision.")],
    only: Annotated[list[str] | None, Argument(help="Print only these questions.")] = None,
    versions: Annotated[int, Option(min=1, max=500, help="How many different versions.")] = 4,
) -> None:
    """Write printable versions of a homework, each with its own numbers and its key."""
    from ..distribution.paper import write_papers

    echo(write_papers(course_here(), name, versions, *only or ()))
