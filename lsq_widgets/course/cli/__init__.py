"""The `lsq` command. Each command imports what it needs, so that `lsq --help` is quick."""

import errno
import gc
import sys
import traceback
from typing import Any

from typer import Exit, Typer, echo
from typer.core import TyperGroup

from lsq_widgets.grading.model import GradingError

from . import course, grading

# Libraries wrap these errors in their own, so they are known by their words.
_DISK_FULL = (
    f"[Errno {errno.ENOSPC}]",
    f"[Errno {errno.EDQUOT}]",
    "[WinError 112]",
    "database or disk is full",  # SQLite
)


class _Commands(TyperGroup):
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
app.add_typer(course.app)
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
