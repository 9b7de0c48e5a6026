"""`lsq mark`: serve the marking pages, and write everything up when they close."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from ..model import Status
from .ledger import Homework
from .marking.server import serve
from .marking.state import Marking
from .outputs import open_graded, write_outputs
from .summary import say_held, say_next
from .terminal import counted, say


def mark_class(reopen: Callable[[], Homework], port: int, host: str, open_browser: bool) -> None:
    """`reopen` gives the homework as it is now. It and its settings can change while we serve."""
    course = reopen().course
    with course.locked():
        write_outputs(ledger := open_graded(reopen()))
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(Marking(ledger, reopen), host, port, open_browser))
    with course.locked():
        standings = write_outputs(open_graded(reopen()))
    if left := sum(standing.status == Status.NEEDS_MARKING for standing in standings):
        say(f"\n{counted(left, 'student')} still to mark.")
    elif all(standing.status != Status.HELD for standing in standings):
        say("\nEverything is marked.")
    say_held(standings)
    say_next(ledger.assignment.name, standings)
