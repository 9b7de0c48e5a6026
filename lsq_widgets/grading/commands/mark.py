"""`lsq mark`: bring the tables and feedback up to date, before and after marks are given."""

from collections.abc import Callable

from ..model import Status
from .ledger import Homework
from .marking.state import Marking
from .outputs import open_graded, write_outputs
from .summary import say_held, say_next
from .terminal import counted, say


def mark_class(
    reopen: Callable[[], Homework], give_marks: Callable[[Marking], None], packed: bool
) -> None:
    """`reopen` gives the homework as it is now. It and its settings can change while we serve."""
    course = reopen().course
    with course.locked():
        write_outputs(ledger := open_graded(reopen()))
    give_marks(Marking(ledger, reopen))
    with course.locked():
        standings = write_outputs(open_graded(reopen()))
    if left := len(Status.NEEDS_MARKING.among(standings)):
        say(f"\n{counted(left, 'student')} still to mark.")
    elif not Status.HELD.among(standings):
        say("\nEverything is marked.")
    say_held(standings)
    say_next(ledger.assignment.name, standings, packed)
