"""One student's files, read and rebuilt."""

import re

from lsq_widgets.notebook.cells import SavedCell, Unreadable, read_notebook

from ..model import Assignment, Cell, Work
from ..sandbox.session import CellRun
from .rebuild import Placed
from .repairs import rebuild


class HandedIn:
    """A notebook that is not among the `saved` ones was not handed in, and is blank.

    `parts` has each graded cell, with the student's cells since the graded cell before it.
    `documents` has the digest of each enclosure that was neither given to them nor imported.
    """

    def __init__(self, assignment: Assignment, saved: dict[str, list[SavedCell]], fault: str = ""):
        self.saved, self.fault = saved, fault
        self.notebooks: dict[str, list[Placed]] = {}
        self.cells: list[Placed] = []
        self.parts: dict[Cell, list[Placed]] = {}
        self.notes: list[str] = []
        self.roll_numbers: list[str] = []
        self.enclosures: dict[str, bytes] = {}
        self.documents: set[str] = set()
        for name in assignment.notebooks:
            notebook = rebuild(assignment.cells_of(name), saved.get(name, []))
            self.notebooks[name] = notebook.cells
            self.cells += notebook.cells
            self.notes += notebook.notes if name in saved else [f"{name}.ipynb was not handed in"]
            self.roll_numbers += [n for n in notebook.roll_numbers if n not in self.roll_numbers]
            work = []
            for cell in notebook.cells:
                if cell.by_student and not (cell.is_roll_number or cell.is_aside):
                    work.append(cell)
                if cell.released and cell.released.is_graded:
                    self.parts.setdefault(cell.released, []).extend(work)
                    work = []

    @property
    def failures(self) -> list[CellRun]:
        return [failure for cell in self.cells for failure in cell.outcome.failures]


def read_work(assignment: Assignment, work: Work) -> HandedIn:
    saved, fault = {}, ""
    for name, path in work.notebooks.items():
        try:
            saved[name] = read_notebook(path.read_bytes())
        except (Unreadable, OSError) as error:
            fault = f"{name}.ipynb {'is lost' if isinstance(error, OSError) else error}"
    handed = HandedIn(assignment, saved, fault)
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
    saved = {
        name: [
            SavedCell(c.type, c.solution if is_solved and c.is_answer else c.text, c.id, c.nbgrader)
            for c in assignment.cells_of(name)
        ]
        for name in assignment.notebooks
    }
    return HandedIn(assignment, saved)
