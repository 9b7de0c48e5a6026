"""One student's files, read and rebuilt."""

import re
from dataclasses import dataclass, field

from lsq_widgets.grading.model import Assignment, Cell, Work
from lsq_widgets.notebook.cells import SavedCell, Unreadable

from .rebuild import Placed, Rebuilt
from .repairs import rebuild
from .survey import read_handed_in


@dataclass
class HandedIn:
    """The `absent` notebooks were not handed in, and are blank.

    `documents` has the digest of each enclosure that was neither given to them nor imported.
    """

    notebooks: dict[str, Rebuilt] = field(default_factory=dict)
    enclosures: dict[str, bytes] = field(default_factory=dict)
    documents: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    fault: str = ""

    @property
    def cells(self) -> list[Placed]:
        return [cell for notebook in self.notebooks.values() for cell in notebook.cells]

    @property
    def parts(self) -> dict[Cell, list[Placed]]:
        """Each graded cell, with the student's cells since the graded cell before it."""
        parts: dict[Cell, list[Placed]] = {}
        for notebook in self.notebooks.values():
            work = []
            for cell in notebook.cells:
                if cell.by_student and not (cell.is_roll_number or cell.is_aside):
                    work.append(cell)
                if cell.released and cell.released.is_graded:
                    parts.setdefault(cell.released, []).extend(work)
                    work = []
        return parts

    @property
    def roll_numbers(self) -> list[str]:
        return list(dict.fromkeys(n for each in self.notebooks.values() for n in each.roll_numbers))


def read_work(assignment: Assignment, work: Work) -> HandedIn:
    handed, saved = HandedIn(), {}
    for name, path in work.notebooks.items():
        try:
            saved[name] = read_handed_in(path.read_bytes())
        except (Unreadable, OSError) as error:
            handed.fault = f"{name}.ipynb {'is lost' if isinstance(error, OSError) else error}"
    for name in assignment.notebooks:
        notebook = handed.notebooks[name] = rebuild(assignment.cells_of(name), saved.get(name, []))
        handed.notes += notebook.notes if name in saved else [f"{name}.ipynb was not handed in"]
    handed.absent = assignment.notebooks.keys() - saved.keys()
    code = "\n".join(cell.code.text for cell in handed.cells)
    for name, path in work.enclosures.items():
        # An enclosure that was too large to keep has no copy, and may hold an answer all the same.
        content = path.read_bytes() if path.is_file() else None
        if content is not None:
            handed.enclosures[name] = content
        if assignment.files.get(name, content) != content:
            handed.notes.append(f"their own {name} differs from the given one, which was used")
        is_imported = re.search(rf"(import|from) {re.escape(name.removesuffix('.py'))}\b", code)
        if content not in assignment.files.values() and not is_imported:
            handed.documents.add(path.name)
    return handed


def read_source(assignment: Assignment, is_solved: bool) -> HandedIn:
    """The homework's own solution, or its blank, as if a student had handed it in."""
    handed = HandedIn()
    for name in assignment.notebooks:
        cells = assignment.cells_of(name)
        saved = [
            SavedCell(c.type, c.solution if is_solved and c.is_answer else c.text, c.id, c.nbgrader)
            for c in cells
        ]
        handed.notebooks[name] = rebuild(cells, saved)
    return handed
