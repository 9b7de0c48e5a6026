"""Rebuild a submission on the released notebook: its answers and the student's own cells."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import from_dict
from nbgrader.utils import compute_checksum, is_locked

from lsq_widgets.homework import normalise_roll_number

from .assignment import Assignment, Cell
from .documents import HandedCell, squeezed, without_marker
from .names import names_in
from .results import ROLL_NUMBER, Placed

ROLL_NUMBER_CELL = "roll_number"
_SENTENCE = re.compile(r"(?:\b[^\W\d_]+[,.;:]? +){5}[^\W\d_]")


@dataclass
class Rebuilt:
    """`maybe_elsewhere` are blank written answers that may have been typed in another cell."""

    cells: list[Placed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    maybe_elsewhere: set[int] = field(default_factory=set)


def rebuild(assignment: Assignment, handed: list[HandedCell]) -> Rebuilt:
    return _Builder(assignment, handed).build()


def is_untouched(cell: Cell, text: str) -> bool:
    return squeezed(without_marker(text)) in ("", squeezed(without_marker(cell.text)))


def typed_roll_number(assignment: Assignment, cells: list[Placed]) -> str:
    """The roll number as it stands at the first test after it is set, read without running."""
    roll_number = ""
    for cell in cells:
        if cell.type == "code" and cell.by_student and ROLL_NUMBER in cell.text:
            typed = names_in(cell.text).constants.get(ROLL_NUMBER)
            roll_number = normalise_roll_number(typed)[:100] or roll_number
        elif roll_number and cell.slot is not None and assignment.cells[cell.slot].is_graded:
            break
    return roll_number


class _Builder:
    def __init__(self, assignment: Assignment, handed: list[HandedCell]) -> None:
        self.spine = assignment.cells
        self.handed = [cell for cell in handed if cell.text.strip() or cell.grade_id]
        self.repairs: dict[str, list[str]] = defaultdict(list)
        # The student's versions of each released cell, and their own cells that follow it.
        self.versions: dict[int, list[HandedCell]] = defaultdict(list)
        self.following: dict[int, list[HandedCell]] = defaultdict(list)

    def build(self) -> Rebuilt:
        self._sort_cells()
        rebuilt = Rebuilt()
        written = {
            slot: self._written_answer(slot)
            for slot, cell in enumerate(self.spine)
            if cell.is_answer and cell.type != "code"
        }
        rebuilt.cells += map(_own, self.following[-1])
        for slot, cell in enumerate(self.spine):
            if slot in written:
                rebuilt.cells.append(written[slot])
            else:
                rebuilt.cells += self._answer(slot) if cell.is_answer else self._fixed(slot)
            rebuilt.cells += map(_own, self.following[slot])
        stray_text = any(cell.slot is None and self._is_prose(cell) for cell in rebuilt.cells)
        for slot, answer in written.items():
            stray = stray_text or any(self.following[near] for near in self._around(slot))
            if stray and is_untouched(self.spine[slot], answer.text):
                rebuilt.maybe_elsewhere.add(slot)
                self._note("blank, but perhaps answered in another cell", slot)
        rebuilt.notes = [f"{what}: {some(names)}" for what, names in self.repairs.items()]
        if not any(cell.grade_id for cell in self.handed) and self.versions:
            rebuilt.notes.insert(0, "cell metadata was missing; cells found by id, marker or text")
        return rebuilt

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
        for cell, slot in zip(self.handed, slots, strict=True):
            if slot is not None:
                self.versions[anchor := slot].append(cell)
            elif not any(ours.is_test and _same(ours, cell) for ours in self.spine):
                # Restored set-up cells go before the student's own cells, which may need them.
                while anchor + 1 not in claims and self._is_given(anchor + 1):
                    anchor += 1
                self.following[anchor].append(cell)

    def _match(self) -> list[int | None]:
        numbered = list(enumerate(self.spine))
        by_grade_id = {cell.grade_id: slot for slot, cell in numbered if cell.grade_id}
        by_id = {cell.released.get("id"): slot for slot, cell in numbered}
        markers = ((HandedCell("", cell.text).marker, slot) for slot, cell in numbered)
        by_marker = by_grade_id | {marker: slot for marker, slot in markers if marker}
        by_text = defaultdict(list)
        for slot, ours in numbered:
            by_text[squeezed(ours.text)].append(slot)
        slots: list[int | None] = []
        for cell in self.handed:
            found = (by_grade_id.get(cell.grade_id), by_id.get(cell.id), by_marker.get(cell.marker))
            alike = [slot for slot in by_text.get(squeezed(cell.text), []) if slot not in slots]
            slots.append(next((slot for slot in (*found, *alike) if slot is not None), None))
        return slots

    def _belonging(self, slot: int, places: list[int], slots: list[int | None]) -> list[int]:
        """Of several cells that claim one slot, those that fill it. The rest are own cells."""
        ours, handed = self.spine[slot], self.handed
        if not ours.is_answer:
            if ours.type == "code":
                self._note("copied cell", slot)
            return [next((place for place in places if _same(ours, handed[place])), places[0])]
        self._note("copied or split answer cell, graded as it was run", slot)
        filled = [place for place in places if not is_untouched(ours, handed[place].text)]
        if ours.type != "code" or len(filled) < 2:
            return places
        # A copy below the test is work on something else, unless the test was last run on it.
        test = next((n for n in range(slot, len(self.spine)) if self.spine[n].is_graded), None)
        if test is None or test not in slots or (border := slots.index(test)) < filled[0]:
            return places
        first_run, tested = handed[filled[0]].run_order, handed[border].run_order
        return [p for p in places if p < border or first_run < handed[p].run_order < tested]

    def _answer(self, slot: int) -> list[Placed]:
        ours, versions = self.spine[slot], self.versions[slot]
        if not versions:
            self._note("answer cell missing", slot)
            return [Placed(slot, "code", "")]
        if any(cell.type != "code" for cell in versions):
            self._note("cell type restored", slot)
        parts = [cell for cell in versions if not is_untouched(ours, cell.text)] or versions[:1]
        if len(parts) > 1 and len({names_in(cell.text).assigned for cell in parts}) == 1:
            # Rival copies, not the halves of one answer: the one that was run last stands.
            parts.sort(key=lambda cell: cell.run_order)
        return [Placed(slot, "code", cell.text) for cell in parts]

    def _written_answer(self, slot: int) -> Placed:
        ours, parts = self.spine[slot], []
        if not self.versions[slot]:
            self._note("answer cell missing", slot)
        elif any(cell.type == "code" for cell in self.versions[slot]):
            self._note("cell type restored", slot)
        for near in self._around(slot):
            if near == slot:
                parts += [c for c in self.versions[slot] if not is_untouched(ours, c.text)]
            elif near >= 0 and not self.spine[near].is_answer:
                parts += _typed_into(self.spine[near], self.versions[near])
            parts += [cell for cell in self.following[near] if cell.type != "code"]
            self.following[near] = [cell for cell in self.following[near] if cell.type == "code"]
        for near in [] if parts else self._around(slot):
            if near >= 0 and not self.spine[near].is_answer:
                parts += [c for c in self.versions[near] if _is_typed_over(self.spine[near], c)]
        text = "\n\n".join(without_marker(cell.text) for cell in parts)
        return Placed(slot, "markdown", text, outputs=[p for cell in parts for p in cell.pictures])

    def _around(self, slot: int) -> range:
        """A written answer's slot, with the question before it and any rubric after it."""
        before, after = self.spine[slot - 1 : slot], self.spine[slot + 1 : slot + 2]
        has_question = any(cell.type != "code" and not cell.is_answer for cell in before)
        has_rubric = any(cell.type != "code" and is_locked(cell.released) for cell in after)
        return range(slot - has_question, slot + 1 + has_rubric)

    def _fixed(self, slot: int) -> list[Placed]:
        ours, versions = self.spine[slot], self.versions[slot]
        released = Placed(slot, ours.type, ours.text, by_student=False)
        if not ours.is_run:
            return [released]
        if not versions:
            self._note("deleted cell restored", slot)
            return [released]
        (theirs,) = versions
        if theirs.type != "code":
            self._note("cell type restored", slot)
        if _same(ours, theirs) or _is_as_released(theirs):
            return [released]
        if not is_locked(ours.released):
            return [released, _own(theirs)]
        # Their version still runs first, as it may hold an import that their answers need.
        self._note("edited cell restored", slot)
        return [_own(theirs), released]

    def _is_prose(self, cell: Placed) -> bool:
        """Students also write sentences in code cells: bare, as comments, or to be printed."""
        sentences = filter(_SENTENCE.search, cell.text.splitlines())
        return cell.type != "code" or any(
            all(line not in ours.text for ours in self.spine) for line in sentences
        )

    def _is_given(self, slot: int) -> bool:
        return any(not (cell.is_answer or cell.is_graded) for cell in self.spine[slot : slot + 1])

    def _note(self, what: str, slot: int) -> None:
        self.repairs[what].append(self.spine[slot].grade_id or f"cell {slot + 1}")


def _own(cell: HandedCell) -> Placed:
    return Placed(None, cell.type, cell.text, outputs=list(cell.pictures))


def _same(ours: Cell, theirs: HandedCell) -> bool:
    return squeezed(theirs.text) in (squeezed(ours.text), squeezed(ours.complete.source))


def _is_as_released(cell: HandedCell) -> bool:
    """True for a cell that differs only because the source was corrected after it went out."""
    node = {"source": cell.text, "cell_type": cell.type, "metadata": {"nbgrader": cell.nbgrader}}
    try:
        return compute_checksum(from_dict(node)) == cell.nbgrader["checksum"]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        return False


def _typed_into(question: Cell, versions: list[HandedCell]) -> list[HandedCell]:
    """Whatever was added to a question's own cell, if all of the question is still there."""
    typed, lines = [], list(filter(None, map(str.strip, question.text.splitlines())))
    for cell in versions:
        added, rest, is_whole = "", cell.text, True
        for line in lines:
            before, found, rest = rest.partition(line)
            added, is_whole = added + before, is_whole and bool(found)
        if is_whole and not _same(question, cell) and (text := (added + rest).strip()):
            typed.append(HandedCell("markdown", text, pictures=cell.pictures))
    return typed


def _is_typed_over(question: Cell, theirs: HandedCell) -> bool:
    """A question that was only reworded since its release keeps most of its words."""
    words, ours = set(theirs.text.split()), set(question.complete.source.split())
    return 2 * len(words & ours) < len(words) and not _is_as_released(theirs)


def some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
