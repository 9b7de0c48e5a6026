"""A student's notebook divided into problems, so that a mark can be shown with its question."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ..model import Assignment, Cell, Result, WorkCell
from .prose import PICTURE_TYPES, Attachments

_HEADING = re.compile(r"^(#{1,6}) +\S", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """`released` is None for a cell that the student added. One piece `ends` a split cell."""

    work: WorkCell
    released: Cell | None
    ends: bool

    @property
    def text(self) -> str:
        return self.released.text if self.released and not self.work.by_student else self.work.text

    @property
    def part(self) -> Cell | None:
        """The part whose mark belongs under this entry."""
        return self.released if self.ends and self.released and self.released.is_graded else None


@dataclass
class Problem:
    """A heading of the homework and all that stands under it."""

    entries: list[Entry] = field(default_factory=list)

    @property
    def parts(self) -> list[Cell]:
        return [entry.part for entry in self.entries if entry.part]

    @property
    def first_line(self) -> str:
        return self.entries[0].text.strip("# \n").partition("\n")[0]


def entries(assignment: Assignment, result: Result) -> Iterator[Entry]:
    last = {cell.slot: place for place, cell in enumerate(result.cells)}
    for place, cell in enumerate(result.cells):
        released = None if cell.slot is None else assignment.cells[cell.slot]
        yield Entry(cell, released, ends=released is not None and last[cell.slot] == place)


def notebook_entries(assignment: Assignment, result: Result, notebook: str) -> list[Entry]:
    """A cell that the student added is in the notebook of the released cell before it."""
    current, found = assignment.cells[0].notebook, []
    for entry in entries(assignment, result):
        current = entry.released.notebook if entry.released else current
        if current == notebook:
            found.append(entry)
    return found


def problems(assignment: Assignment, result: Result) -> list[Problem]:
    """Every cell, in order. What opens or closes the homework is a problem with no parts."""
    starts, found = set(problem_starts(assignment)), [Problem()]
    for entry in entries(assignment, result):
        if entry.work.slot in starts:
            starts.remove(entry.work.slot)
            found.append(Problem())
        found[-1].entries.append(entry)
    return [problem for problem in found if problem.entries]


@lru_cache(maxsize=4)
def problem_starts(assignment: Assignment) -> list[int]:
    """The slots of the largest headings that divide the parts. Smaller ones share their data."""
    cells = assignment.cells
    graded = {slot for slot, cell in enumerate(cells) if cell.is_graded}
    starts: set[int] = set()
    for notebook in assignment.notebooks:
        slots = [slot for slot, cell in enumerate(cells) if cell.notebook == notebook]
        sizes = {slot: _heading_size(cells[slot]) for slot in slots}
        starts.update(slots[:1])
        for size in range(1, 7):
            headings = sorted({*slots[:1], *(slot for slot in slots if 0 < sizes[slot] <= size)})
            spans = pairwise([*headings, max(slots, default=0) + 1])
            if sum(not graded.isdisjoint(range(*span)) for span in spans) > 1:
                starts.update(headings)
                break
    return sorted(starts)


@lru_cache(maxsize=512)
def pictures(assignment: Assignment, cell: Cell) -> Attachments:
    """A released cell's attachments, and the picture files that it names."""
    found = dict(cell.attachments)
    for name, content in assignment.files.items():
        kind = mimetypes.guess_type(name)[0]
        if kind in PICTURE_TYPES and re.search(rf"""[("'](\./)?{re.escape(name)}""", cell.text):
            found[name] = {kind: base64.b64encode(content).decode()}
    return found


def _heading_size(cell: Cell) -> int:
    is_question = cell.type == "markdown" and not cell.is_answer
    marks = _HEADING.findall(_FENCED.sub("", cell.text)) if is_question else []
    return min(map(len, marks), default=0)
