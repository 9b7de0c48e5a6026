"""`lsq mark`: serve the marking pages, and write everything up when they close."""

from ..model import Status
from .ledger import Homework, Ledger
from .marking import serve
from .publish import open_graded, publish
from .summary import say_held, say_next
from .terminal import counted, say


def mark_class(homework: Homework, port: int, host: str, open_browser: bool) -> None:
    with homework.course.locked():
        publish(ledger := open_graded(homework))
    serve(ledger, port=port, open_browser=open_browser, host=host)
    with homework.course.locked():
        standings = publish(Ledger(homework))
    if left := sum(standing.status == Status.NEEDS_MARKING for standing in standings):
        say(f"\n{counted(left, 'student')} still to mark.")
    elif all(standing.status != Status.HELD for standing in standings):
        say("\nEverything is marked.")
    say_held(standings)
    say_next(homework.assignment.name, standings)
