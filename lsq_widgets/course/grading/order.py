"""Find work that stands below the cell that needs it, as when an answer is under its check."""

from .assignment import Cell
from .names import names_in
from .rebuild import is_untouched
from .results import Placed

_MOST_MOVED = 40


def needed_sooner(spine: list[Cell], cells: list[Placed]) -> dict[int, list[str]]:
    """By index of cell, the later code that sets the names which it reads and nothing has set."""
    reads: dict[int, frozenset[str]] = {}
    sets: dict[int, frozenset[str]] = {}
    movable = []
    for index, cell in enumerate(cells):
        ours = None if cell.slot is None else spine[cell.slot]
        is_blank = ours is not None and ours.is_answer and is_untouched(ours, cell.text)
        if cell.type != "code" or is_blank or (ours and not ours.is_run):
            continue
        names = names_in(cell.text)
        blanks = {name for name, value in names.constants.items() if value in (..., "...")}
        reads[index], sets[index] = names.read - names.bound, names.bound - blanks
        movable += [] if ours and ours.is_test else [index]

    known: set[str] = set()
    moved: set[int] = set()

    def suppliers(reader: int, place: int) -> list[str]:
        code = []
        for later in movable:
            is_free = later > place and later not in moved and len(moved) < _MOST_MOVED
            if is_free and sets[later] & (reads[reader] - known):
                moved.add(later)
                code += [*suppliers(later, place), cells[later].text]
        known.update(sets[reader])
        return code

    return {index: code for index in reads if (code := suppliers(index, index))}
