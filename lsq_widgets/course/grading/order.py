"""Find work that is not where it is needed: under its check, or above a blank that wipes it out."""

from .assignment import Cell
from .names import names_in
from .rebuild import is_untouched
from .results import Placed

_MOST_RUNS = 60


def out_of_place(spine: list[Cell], cells: list[Placed]) -> dict[int, list[str]]:
    """By index of cell, the code from elsewhere that sets the names for which it has no value."""
    reads: dict[int, frozenset[str]] = {}
    sets: dict[int, frozenset[str]] = {}
    blanks: dict[int, frozenset[str]] = {}
    movable = []
    for index, cell in enumerate(cells):
        ours = None if cell.slot is None else spine[cell.slot]
        if cell.type != "code" or (ours and not ours.is_run):
            continue
        names = names_in(cell.text)
        reads[index] = names.read - names.bound
        blanks[index] = frozenset(n for n, v in names.constants.items() if v in (..., "..."))
        if ours and ours.is_answer and is_untouched(ours, cell.text):
            reads[index], blanks[index] = frozenset(), names.assigned
        sets[index] = names.bound - blanks[index]
        movable += [] if ours and ours.is_test else [index]

    known: set[str] = set()
    runs: list[tuple[int, int]] = []

    def supply(reader: int, place: int) -> list[str]:
        code = []
        above = (i for i in reversed(movable) if i < place and cells[i].slot is None)
        for other in (*above, *(i for i in movable if i > place)):
            is_free = (other, place) not in runs and len(runs) < _MOST_RUNS
            if is_free and sets[other] & (reads[reader] - known):
                runs.append((other, place))
                code += [*supply(other, place), cells[other].text]
        known.update(sets[reader])
        known.difference_update(blanks[reader])
        return code

    return {index: code for index in reads if (code := supply(index, index))}
