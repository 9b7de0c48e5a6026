"""What a marker needs at hand for one part: its question, its rubric and its model answer."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import takewhile

from ...model import Assignment, Cell
from ...reports.problems import ShownCell, problem_starts

_DELIMITER = re.compile(r"^.*(BEGIN|END) (MARK SCHEME|SOLUTION).*\n?", re.MULTILINE)


def rubric_for(assignment: Assignment, part: Cell) -> tuple[list[Cell], list[Cell], list[Cell]]:
    """The question runs from the problem's heading, since earlier parts may hold its data."""
    before, after = _around(assignment, part)
    question = list(filter(_is_given, before))
    rubric = [cell for cell in takewhile(_is_given, after) if cell.complete != cell.text]
    if part.is_answer:
        return question, rubric, [part]
    tested = takewhile(lambda cell: not cell.is_graded, reversed(before))
    return (
        question,
        [] if part.is_hidden else [part, *rubric],
        [cell for cell in tested if cell.is_answer][::-1],
    )


def leading_up_to(assignment: Assignment, part: Cell, notebook: list[ShownCell]) -> list[ShownCell]:
    """A student's own numbers and earlier answers in the part's problem, but not who they are."""
    names = [
        cell.name
        for cell in _around(assignment, part)[0]
        if (cell.is_hidden and not cell.is_test or "boxes" in cell.about)
        and not cell.name.startswith(("setup", "roll_number"))
    ]
    return [shown for shown in notebook if shown.name in names]


def _around(assignment: Assignment, part: Cell) -> tuple[Sequence[Cell], Sequence[Cell]]:
    """The cells of the part's problem that come before it, and those after it."""
    cells, starts = assignment.cells, [*problem_starts(assignment), len(assignment.cells)]
    slot = cells.index(part)
    following = bisect(starts, slot)
    return cells[starts[following - 1] : slot], cells[slot + 1 : starts[following]]


def without_delimiters(text: str) -> str:
    return _DELIMITER.sub("\n", text)


def _is_given(cell: Cell) -> bool:
    return not (cell.is_answer or cell.is_graded)
