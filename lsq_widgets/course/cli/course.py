"""The commands of `lsq` that write, check, give out and teach a course."""

# Typer reads each option from its default value.
# ruff: noqa: B008

from pathlib import Path

from typer import Argument, Exit, Option, Typer, echo

from ..content.edition import course_here, course_root
from .grading import PORTABLE, PYODIDE

app = Typer()

# Each adds a command under one heading of `lsq --help`, which lists them in this file's order.
first_steps = app.command(rich_help_panel="The first ten minutes")
teach_a_lecture = app.command(rich_help_panel="Teach a lecture")
set_work = app.command(rich_help_panel="Set homework and tests")
change_the_course = app.command(rich_help_panel="Make the course your own")

_BROWSER = Option(True, help="Open a browser window.")
_HOMEWORK_OUT = Option(
    [],
    metavar="NAMES",
    help="The homework that is out, such as hw1 or hw1,hw2 or none.",
    show_default="as last time; at first, all",
)


def _names(homework: list[str]) -> list[str] | None:
    """None if the option was not given."""
    if not homework:
        return None
    return sorted({name.strip() for name in ",".join(homework).split(",")} - {"", "none"})


@first_steps
def init(folder: Path = Argument(metavar="DIR", help="Where your course will live.")) -> None:
    """Copy the instructor's edition, solutions included, into DIR. Never overwrites a file."""
    from ..update.init import copy_edition

    copy_edition(folder)


@first_steps
def start(
    folder: Path = Argument(
        "student-copy", metavar="[DIR]", help="Where the student's copy is kept."
    ),
    browser: bool = _BROWSER,
    port: int | None = Option(
        None, min=1, max=65535, help="Serve on this port, not the first free."
    ),
) -> None:
    """Open the course in JupyterLab as a student sees it. Never overwrites your work."""
    from ..distribution.start import start_course

    start_course(course_root(), folder, browser, port)


@first_steps
def demo(
    folder: Path = Argument("lsq-demo", help="Where to put the made-up course."),
    students: int = Option(16, min=1, max=999, help="The size of the class."),
    portable: bool = PORTABLE,
    pyodide: Path | None = PYODIDE,
) -> None:
    """Make up a small class and grade it, in a folder of its own."""
    from ..demo import run_demo

    run_demo(folder, students, portable=portable, pyodide=pyodide)


@first_steps
def publish(
    folder: Path = Argument(metavar="DIR", help="The folder that you will push."),
    repo: str | None = Option(
        None, metavar="OWNER/NAME", help="Its GitHub repository, for the students' links."
    ),
    homework: list[str] = _HOMEWORK_OUT,
) -> None:
    """Write the student edition, with no solutions in it. One push gives the site and Binder."""
    from ..distribution.publishing.publish import write_repository

    write_repository(course_here(), folder, repo, _names(homework))


@first_steps
def site(
    folder: Path = Argument(metavar="DIR", help="The folder that you will serve."),
    pyodide: Path | None = Option(
        None,
        metavar="FOLDER",
        help="Carry this copy of Pyodide, so that the site needs no internet.",
        show_default="Pyodide's own CDN",
    ),
    homework: list[str] = _HOMEWORK_OUT,
) -> None:
    """Write the student edition as a static site, which runs in each student's browser."""
    from ..distribution.publishing.publish import write_site

    write_site(course_here(), folder, pyodide, _names(homework))


@teach_a_lecture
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
    browser: bool = _BROWSER,
) -> None:
    """Show a lesson on the projector, and collect the class's answers from their phones."""
    from ..distribution.teaching import present

    present(lesson, host, port, url, new, browser)


@teach_a_lecture
def serve(
    folder: Path = Argument(metavar="DIR", help="The folder that `lsq site` wrote."),
    host: str = Option(
        "127.0.0.1",
        metavar="ADDRESS",
        help="For a class, this computer's address on their network.",
    ),
    port: int = Option(8000, min=1, max=65535, help="Serve on this port."),
) -> None:
    """Serve a site from this computer. Others can reach it only if you give --host."""
    from ..distribution.site.server import open_server

    with open_server(folder, host, port) as server:
        echo(f"The site is at http://{host}:{port}/ until you press Ctrl+C.")
        server.serve_forever()


@set_work
def new_homework(name: str = Argument(metavar="NAME", help="A short name, such as hw4.")) -> None:
    """Start a homework from a short example that already works."""
    from ..content.questions import start_homework

    start_homework(course_here(), name)


@set_work
def paper(
    name: str = Argument(metavar="NAME", help="A homework such as hw4, or revision."),
    only: list[str] | None = Argument(None, help="Print only these questions."),
    versions: int = Option(4, min=1, max=500, help="How many different versions."),
) -> None:
    """Write printable versions of a homework, each with its own numbers and its key."""
    from ..distribution.paper import write_papers

    echo(write_papers(course_here(), name, versions, *only or ()))


@change_the_course
def refresh(
    notebooks: list[Path] | None = Argument(
        None, exists=True, dir_okay=False, help="Every lesson, unless you name some."
    ),
) -> None:
    """Run lessons again and store their outputs, after you have edited them."""
    from ..content.refresh import refresh_notebooks

    refresh_notebooks(notebooks)


@change_the_course
def check(
    name: str = Argument("", metavar="[NAME]", help="Run only this homework, and no lesson."),
    run: bool = Option(True, help="Also run every lesson and homework."),
) -> None:
    """Find dead links, missing files, stale outputs, wrong marks and leaks before students do."""
    from ..check.course import check_course

    report = check_course(course_here(), run, name)
    echo(report)
    raise Exit(1 if report.faults else 0)


@change_the_course
def update(
    homework: list[str] = Option(
        [], metavar="NAMES", help="Also replace this homework, such as hw2 or hw1,hw2."
    ),
) -> None:
    """Bring in this release's lessons. Your edits, renames and deletions stay."""
    from ..update.update import update_course

    update_course(Path.cwd(), _names(homework) or [])
