"""Rebuild a handed-in notebook on the released one: its answers, and the student's own cells."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from lsq_widgets.grading.model import Cell
from lsq_widgets.notebook.cells import SavedCell, marker_in, without_marker
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.order import ROLL_NUMBER_CELL, Code, as_they_were_run, typed_roll_numbers

from .released import (
    added_to,
    comparable,
    is_unchanged,
    marker_of,
    typed_over,
    versions_of,
    wordings,
)


@dataclass(eq=False)
class Placed:
    """What stands in the place of a `released` cell, or else a cell of the student's own.

    An own cell that is their `edit_of` a released one is never more than a change to it.
    """

    released: Cell | None
    type: str
    text: str
    is_blank: bool = False
    run_order: int = 0
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    edit_of: Cell | None = None

    @property
    def by_student(self) -> bool:
        return self.released is None or self.released.is_answer

    @property
    def is_run(self) -> bool:
        return self.type == "code" and (self.released is None or self.released.is_run)

    @property
    def is_roll_number(self) -> bool:
        return self.released is not None and self.released.grade_id == ROLL_NUMBER_CELL

    @property
    def is_aside(self) -> bool:
        """Whether it is what the student typed into a cell that is only there to be read."""
        return self.edit_of is not None and not self.edit_of.is_run

    @property
    def code(self) -> Code:
        """What runs in its place. A test has its hidden part back."""
        ours = self.released
        if ours is None:
            return Code("own", self.text if self.is_run and not self.is_aside else "")
        if not self.is_run:
            return Code("given")
        if ours.is_answer:
            return Code("answer", self.text, names_in(ours.solution).assigned, self.is_blank)
        return Code("test", ours.complete) if ours.is_test else Code("given", ours.text)


@dataclass
class Rebuilt:
    cells: list[Placed]
    notes: list[str]

    @property
    def roll_numbers(self) -> list[str]:
        return typed_roll_numbers([cell.code for cell in self.cells])


def rebuild(released: list[Cell], handed: list[SavedCell]) -> Rebuilt:
    return _Builder(released, handed).build()


def some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


class _Builder:
    def __init__(self, released: list[Cell], handed: list[SavedCell]) -> None:
        self.released = released
        self.handed = [cell for cell in handed if cell.text.strip() or cell.grade_id]
        self.repairs: dict[str, list[str]] = defaultdict(list)
        # The student's versions of each released cell, and their own cells that follow it.
        self.versions: dict[int, list[SavedCell]] = defaultdict(list)
        self.following: dict[int, list[SavedCell]] = defaultdict(list)

    def build(self) -> Rebuilt:
        self._sort_cells()
        written = {
            slot: self._written_answer(slot)
            for slot, cell in enumerate(self.released)
            if cell.is_answer and cell.type != "code"
        }
        cells = [_own(cell) for cell in self.following[-1]]
        for slot, cell in enumerate(self.released):
            if slot in written:
                cells.append(written[slot])
            else:
                cells += self._code_answer(slot) if cell.is_answer else self._restored(slot)
            cells += map(_own, self.following[slot])
        notes = [f"{what}: {some(names)}" for what, names in self.repairs.items()]
        if self.handed and not any(cell.grade_id for cell in self.handed):
            notes.insert(0, "cell metadata was missing; cells found by id, marker or text")
        return Rebuilt(cells, notes)

    def _sort_cells(self) -> None:
        slots = self._match()
        claims: dict[int, list[int]] = defaultdict(list)
        for place, slot in enumerate(slots):
            if slot is not None:
                claims[slot].append(place)
        for slot, places in claims.items():
            if len(places) > 1:
                for place in set(places) - set(self._belonging(slot, places, slots)):
                    slots[place] = None
        anchor = -1
        tests = {text for cell in self.released if cell.is_test for text in wordings(cell)}
        for cell, slot in zip(self.handed, slots, strict=True):
            if slot is not None:
                self.versions[anchor := slot].append(cell)
            elif comparable(cell.text) not in tests:
                # Restored set-up cells go before the student's own cells, which may need them.
                while anchor + 1 not in claims and self._is_given(anchor + 1):
                    anchor += 1
                self.following[anchor].append(cell)

    def _match(self) -> list[int | None]:
        numbered = list(enumerate(self.released))
        by_grade_id = {cell.grade_id: slot for slot, cell in numbered if cell.grade_id}
        by_id = {cell.id: slot for slot, cell in numbered if cell.id}
        by_marker = by_grade_id | {marker_of(c): slot for slot, c in numbered if c.is_answer}
        by_text = defaultdict(list)
        for slot, ours in numbered:
            for text in versions_of(ours):
                by_text[comparable(text)].append(slot)
        slots: list[int | None] = []
        for cell in self.handed:
            marker = marker_in(cell.text)
            found = (by_grade_id.get(cell.grade_id), by_id.get(cell.id), by_marker.get(marker))
            alike = [slot for slot in by_text.get(comparable(cell.text), []) if slot not in slots]
            slots.append(next((slot for slot in (*found, *alike) if slot is not None), None))
        return slots

    def _belonging(self, slot: int, places: list[int], slots: list[int | None]) -> list[int]:
        """Of several cells that claim one slot, those that fill it. The rest are own cells."""
        ours, handed = self.released[slot], self.handed
        if not ours.is_answer:
            if ours.type == "code":
                self._note("copied cell", slot)
            return [next((p for p in places if is_unchanged(ours, handed[p])), places[0])]
        self._note("copied or split answer cell, graded as it was run", slot)
        filled = [place for place in places if not is_unchanged(ours, handed[place])]
        if ours.type != "code" or len(filled) < 2:
            return places
        # A copy below the test is work on something else, unless the test was last run on it.
        test = next((n for n, c in enumerate(self.released) if n >= slot and c.is_graded), None)
        if test is None or test not in slots or (border := slots.index(test)) < filled[0]:
            return places
        first_run, tested = handed[filled[0]].run_order, handed[border].run_order
        return [p for p in places if p < border or first_run < handed[p].run_order < tested]

    def _code_answer(self, slot: int) -> list[Placed]:
        ours, versions = self.released[slot], self.versions[slot]
        self._note_state(slot)
        parts = [cell for cell in versions if not is_unchanged(ours, cell)]
        if not parts:
            blank = versions[0] if versions else SavedCell("code", "")
            return [Placed(ours, "code", blank.text, is_blank=True, run_order=blank.run_order)]
        return [replace(_own(c), released=ours, type="code") for c in as_they_were_run(parts)]

    def _written_answer(self, slot: int) -> Placed:
        ours, parts = self.released[slot], []
        self._note_state(slot)
        for near in self._around(slot):
            if near == slot:
                parts += [cell for cell in self.versions[slot] if not is_unchanged(ours, cell)]
            else:
                parts += self._take_typed(near, was_whole=True)
            parts += [cell for cell in self.following[near] if cell.type != "code"]
            self.following[near] = [cell for cell in self.following[near] if cell.type == "code"]
        for near in [] if parts else self._around(slot):
            parts += [] if near == slot else self._take_typed(near, was_whole=False)
        answer = Placed(ours, "markdown", "", is_blank=not parts)
        answer.text = "\n\n".join(
            without_marker(_with_pictures(part, answer), marker_of(ours)) for part in parts
        )
        return answer

    def _around(self, slot: int) -> range:
        """A written answer's slot, with the question before it and any rubric after it."""
        before, after = self.released[max(slot - 1, 0) : slot], self.released[slot + 1 : slot + 2]
        has_question = any(cell.type != "code" and not cell.is_answer for cell in before)
        has_rubric = any(cell.type != "code" and cell.is_locked for cell in after)
        return range(slot - has_question, slot + 1 + has_rubric)

    def _take_typed(self, slot: int, was_whole: bool) -> list[SavedCell]:
        """What was added to a question that is still whole, or else typed in its place."""
        ours = self.released[slot]
        for theirs in [cell for cell in self.versions[slot] if not is_unchanged(ours, cell)]:
            text = added_to(ours, theirs.text) if was_whole else typed_over(ours, theirs.text)
            if text:
                self.versions[slot] = []
                return [replace(theirs, text=text)]
        return []

    def _restored(self, slot: int) -> list[Placed]:
        ours, versions = self.released[slot], self.versions[slot]
        order = versions[0].run_order if versions else 0
        released = Placed(ours, ours.type, ours.text, run_order=order)
        edits = [replace(_own(c), edit_of=ours) for c in versions if not is_unchanged(ours, c)]
        if not ours.is_run:
            return [released, *(replace(edit, type=ours.type) for edit in edits)]
        if not versions and ours.text.strip():
            self._note("deleted cell restored", slot)
        if any(cell.type != "code" for cell in versions):
            self._note("cell type restored", slot)
        if not ours.is_locked:
            return [released, *edits]
        if edits:
            self._note("edited cell restored", slot)
        # Their version still runs first, as it may hold an import that their answers need.
        return [*edits, released]

    def _is_given(self, slot: int) -> bool:
        return any(not (c.is_answer or c.is_graded) for c in self.released[slot : slot + 1])

    def _note_state(self, slot: int) -> None:
        if not self.versions[slot]:
            self._note("answer cell missing", slot)
        elif any(cell.type != self.released[slot].type for cell in self.versions[slot]):
            self._note("cell type restored", slot)

    def _note(self, what: str, slot: int) -> None:
        self.repairs[what].append(self.released[slot].name or f"cell {slot + 1}")


def _own(cell: SavedCell) -> Placed:
    return Placed(None, cell.type, cell.text, False, cell.run_order, cell.attachments)


def _with_pictures(part: SavedCell, answer: Placed) -> str:
    """Give the answer this part's pictures, which JupyterLab calls image.png in every cell."""
    text = part.text
    for name, picture in part.attachments.items():
        free = name
        while answer.attachments.setdefault(free, picture) != picture:
            free = f"another-{free}"
        for spell in (str, quote):
            text = text.replace(f"attachment:{spell(name)}", f"attachment:{spell(free)}")
    return text
