"""The command of `lsq` that presents a lesson."""

from typer import Argument, Option, Typer

app = Typer()


@app.command()
def teach(
    lesson: str = Argument(help="Its file, or a part of its name or title, such as 01."),
    host: str = Option(
        "",
        metavar="ADDRESS",
        help="Let phones join at this address of your computer. 0.0.0.0 finds it for you.",
    ),
    port: int = Option(8024, min=1, max=65535, help="The port that phones use."),
    url: str = Option("", help="A public address that leads to that port."),
    new: bool = Option(False, help="Start afresh, for another class."),
    browser: bool = Option(True, help="Open a browser window."),
) -> None:
    """Show a lesson on the projector, and collect the class's answers from their phones."""
    from ..distribution.teaching import present

    present(lesson, host, port, url, new, browser)
