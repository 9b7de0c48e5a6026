"""What a marker needs at hand for one part: its question, its rubric and its model answer."""

import re
from dataclasses import dataclass
from itertools import takewhile

from ...model import Assignment, Cell
from ...reports.outline import problem_starts

_DELIMITER = re.compile(r"^.*(BEGIN|END) (MARK SCHEME|SOLUTION).*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Guide:
    """`question` runs from the problem's heading, since earlier parts may hold its data."""

    question: list[Cell]
    rubric: list[Cell]
    answers: list[Cell]


def guide(assignment: Assignment, part: Cell) -> Guide:
    cells, starts = assignment.cells, problem_starts(assignment)
    slot = cells.index(part)
    before = cells[max(start for start in starts if start <= slot) : slot]
    after = cells[slot + 1 : min((start for start in starts if start > slot), default=len(cells))]
    own = [*reversed([*takewhile(lambda cell: not cell.is_graded, reversed(before))]), part]
    return Guide(
        question=[cell for cell in before if _is_given(cell)],
        rubric=[
            *([] if part.is_answer else [part]),
            *(cell for cell in takewhile(_is_given, after) if cell.complete != cell.text),
        ],
        answers=[part] if part.is_answer else [cell for cell in own if cell.is_answer],
    )


def without_delimiters(text: str) -> str:
    return _DELIMITER.sub("\n", text)


def _is_given(cell: Cell) -> bool:
    return not (cell.is_answer or cell.is_graded)
