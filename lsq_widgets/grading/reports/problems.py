"""A student's notebook divided into problems, so that a mark can be shown with its question."""

import base64
import mimetypes
import re
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache

from ..model import Assignment, Cell, Result, WorkCell
from .prose import PICTURE_TYPES, Attachments

_HEADING = re.compile(r"^(#{1,6}) +\S", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_BOX = re.compile(r'^(\w+) = ("[^"\\\n]*"|[-+./\de\[\], ]+?)(?=  #|$)', re.MULTILINE)


@dataclass(frozen=True)
class ShownCell:
    """A cell of the student's notebook. `released` is None for one that they added.

    `name` is the released cell's, and its mark or comment belongs under this cell. If the student
    split the cell, only the last piece has the name.
    """

    work: WorkCell
    released: Cell | None
    notebook: str
    name: str

    @property
    def boxes(self) -> list[dict[str, object]]:
        """The answer boxes with their entries. Empty if the student wrote anything else here."""
        text, blank = self.work.text, self.released
        if not blank or _BOX.sub(r"\1", text) != _BOX.sub(r"\1", blank.text):
            return []
        entries, boxes = dict(_BOX.findall(text)), blank.about.get("boxes", [])
        return [box | {"entry": entries[box["name"]]} for box in boxes if box["name"] in entries]


def shown_cells(assignment: Assignment, result: Result) -> list[ShownCell]:
    """A cell that the student added is in the notebook of the released cell before it."""
    last_pieces = {cell.slot: cell for cell in result.cells}
    notebook, found = assignment.cells[0].notebook, []
    for work in result.cells:
        released = None if work.slot is None else assignment.cells[work.slot]
        notebook = released.notebook if released else notebook
        name = released.name if released and last_pieces[work.slot] is work else ""
        found.append(ShownCell(work, released, notebook, name))
    return found


def problems(assignment: Assignment, result: Result) -> list[list[ShownCell]]:
    """Every cell, under its heading. What opens or closes the homework counts as a problem too."""
    starts = set(problem_starts(assignment))
    found: list[list[ShownCell]] = []
    for cell in shown_cells(assignment, result):
        if cell.work.slot in starts or not found:
            starts.discard(cell.work.slot)
            found.append([])
        found[-1].append(cell)
    return found


@lru_cache(maxsize=4)
def problem_starts(assignment: Assignment) -> list[int]:
    """The slots of the largest headings that divide the parts. Smaller ones share their data."""
    cells = assignment.cells
    firsts = {cells.index(assignment.cells_of(name)[0]) for name in {c.notebook for c in cells}}
    sizes = [_heading_size(cell) for cell in cells]
    for largest in range(1, 7):
        starts = sorted({*firsts, *(slot for slot, n in enumerate(sizes) if 0 < n <= largest)})
        if len({bisect(starts, slot) for slot, c in enumerate(cells) if c.is_graded}) > len(firsts):
            return starts
    return sorted(firsts)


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
