"""How the grading commands print."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from lsq_widgets.lms import SheetError

from ..model import GradingError, Standing, some

MOST_LISTED = 12


def say(text: str = "", style: str | None = None) -> None:
    """A file's name can hold markup or a terminal's control codes. Neither takes effect."""
    printable = "".join(sign if sign.isprintable() or sign == "\n" else "?" for sign in text)
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    encoded = printable.encode(console.encoding, errors="replace")
    console.print(encoded.decode(console.encoding), style=style)


@contextmanager
def plain_sheet_errors() -> Iterator[None]:
    try:
        yield
    except SheetError as error:
        raise GradingError(str(error)) from None


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd().parent) else str(path)


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def listed(standings: Iterable[Standing]) -> str:
    return some([standing.student.label for standing in standings], MOST_LISTED)


def say_of(what: str, standings: list[Standing]) -> None:
    if standings:
        say(f"{what}: {listed(standings)}.")
