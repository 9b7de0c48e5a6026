"""A handed-in notebook while it is rebuilt on the released one. `repairs.py` has the steps."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct, field

from lsq_widgets.homework.findings import Findings
from lsq_widgets.notebook.cells import SavedCell
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.order import ROLL_NUMBER_CELL, Code, Needs, typed_roll_numbers

from ..model import Cell, some
from ..sandbox.session import CellRun


class Outcome(Struct):
    """How one cell went. `failures` also has those of the cells and functions that it had run.

    `findings` are those of a test outside the sandbox, and `unset` is an answer that it lacked.
    `restored` are the given data that were put back for it. A cell `is_private` if a hidden test
    had been in the student's process by its end. A test that `was_cut_short` did not make all of
    its checks.
    """

    was_run: bool = False
    run: CellRun = field(default_factory=CellRun)
    failures: list[CellRun] = []
    restored: list[str] = []
    findings: Findings | None = None
    unset: str = ""
    is_private: bool = False
    was_cut_short: bool = False


@dataclass(eq=False)
class Placed:
    """What stands in the place of a `released` cell, or else a cell of the student's own.

    `saved` is the student's version, which tells how it ran for them. An own cell that is their
    `edit_of` a released one is never more than a change to it. Before the cell runs, the cells
    that it `needs` are run, and the given data that it `restores` are put back. `outcome` tells
    how its latest run went. A cell `is_aside` if it is what the student typed into one that is
    only there to be read.
    """

    released: Cell | None
    type: str
    text: str
    saved: SavedCell
    is_blank: bool = False
    edit_of: Cell | None = None

    def __post_init__(self) -> None:
        ours = self.released
        self.name = (ours and ours.name) or "a cell of their own"
        self.by_student = not ours or ours.is_answer
        self.is_test = bool(ours and ours.is_test)
        self.is_roll_number = bool(ours and ours.grade_id == ROLL_NUMBER_CELL)
        self.is_aside = bool(self.edit_of and not self.edit_of.is_run)
        self.attachments = dict(self.saved.attachments) if self.by_student else {}
        self.needs, self.outcome = Needs(), Outcome()
        self.restores: list[str] = []

    @cached_property
    def code(self) -> Code:
        """What runs in its place. A test has its hidden part back."""
        ours = self.released
        if ours is None:
            return Code("own", self.text if self.type == "code" and not self.is_aside else "")
        if not ours.is_run:
            return Code("given")
        if ours.is_answer:
            return Code("answer", self.text, names_in(ours.solution).assigned, self.is_blank)
        return Code("test", ours.complete) if ours.is_test else Code("given", ours.text)


class Rebuilt:
    """A slot is a released cell's place. The steps fill these in, in this order:

    - `slots`: the slot of each cell that was `handed` in, or None for a cell of the student's own;
    - `versions`: the student's versions of each slot's cell, and the `own_cells` that follow it;
    - `answers`: what stands in each answer's slot;
    - `cells`: the whole notebook, to be run and shown.
    """

    def __init__(self, released: list[Cell], handed: list[SavedCell]) -> None:
        self.released = released
        self.handed = [cell for cell in handed if cell.text.strip() or cell.grade_id]
        self.slots: list[int | None] = []
        self.versions: dict[int, list[SavedCell]] = defaultdict(list)
        self.own_cells: dict[int, list[SavedCell]] = defaultdict(list)
        self.answers: dict[int, list[Placed]] = {}
        self.cells: list[Placed] = []
        self.repaired: dict[str, list[str]] = defaultdict(list)

    def note(self, what: str, *slots: int) -> None:
        self.repaired[what] += [self.released[slot].name or f"cell {slot + 1}" for slot in slots]

    @property
    def notes(self) -> list[str]:
        return [
            f"{what}: {some(names)}" if names else what for what, names in self.repaired.items()
        ]

    @property
    def roll_numbers(self) -> list[str]:
        return typed_roll_numbers([cell.code for cell in self.cells])
