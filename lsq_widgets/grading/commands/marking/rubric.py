"""What a marker needs at hand for one part: its question, its rubric and its model answer."""

import re
from itertools import takewhile

from ...model import Assignment, Cell
from ...reports.problems import problem_starts

_DELIMITER = re.compile(r"^.*(BEGIN|END) (MARK SCHEME|SOLUTION).*\n?", re.MULTILINE)


def rubric_for(assignment: Assignment, part: Cell) -> tuple[list[Cell], list[Cell], list[Cell]]:
    """The question runs from the problem's heading, since earlier parts may hold its data."""
    cells, starts = assignment.cells, problem_starts(assignment)
    slot = cells.index(part)
    before = cells[max(start for start in starts if start <= slot) : slot]
    after = cells[slot + 1 : min((start for start in starts if start > slot), default=None)]
    question = list(filter(_is_given, before))
    rubric = [cell for cell in takewhile(_is_given, after) if cell.complete != cell.text]
    if part.is_answer:
        return question, rubric, [part]
    tested = takewhile(lambda cell: not cell.is_graded, reversed(before))
    return question, [part, *rubric], [cell for cell in tested if cell.is_answer][::-1]


def without_delimiters(text: str) -> str:
    return _DELIMITER.sub("\n", text)


def _is_given(cell: Cell) -> bool:
    return not (cell.is_answer or cell.is_graded)
