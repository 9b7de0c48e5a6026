"""The steps that repair a handed-in notebook, in the list `REPAIRS` at the end.

Each looks at the cells alone, and never at what they would earn.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from lsq_widgets.notebook.cells import SavedCell, marker_in, without_marker
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.order import as_they_were_run, follow_names

from ..model import Cell
from .rebuild import Placed, Rebuilt
from .released import (
    added_to,
    comparable,
    is_unchanged,
    marker_of,
    typed_over,
    versions_of,
    wordings,
)

_NO_CELL = SavedCell("code", "")


def find_cells(notebook: Rebuilt) -> None:
    """Know each cell by nbgrader's id, or else by its cell id, its marker line or its text."""
    numbered, slots = list(enumerate(notebook.released)), notebook.slots
    by_grade_id = {cell.grade_id: slot for slot, cell in numbered if cell.grade_id}
    by_id = {cell.id: slot for slot, cell in numbered if cell.id}
    by_marker = by_grade_id | {marker_of(c): slot for slot, c in numbered if c.is_answer}
    by_text = defaultdict(list)
    for slot, ours in numbered:
        for text in versions_of(ours):
            by_text[comparable(text)].append(slot)
    for cell in notebook.handed:
        marker = marker_in(cell.text)
        found = (by_grade_id.get(cell.grade_id), by_id.get(cell.id), by_marker.get(marker))
        alike = [slot for slot in by_text.get(comparable(cell.text), []) if slot not in slots]
        slots.append(next((slot for slot in (*found, *alike) if slot is not None), None))
    if by_grade_id and notebook.handed and not any(cell.grade_id for cell in notebook.handed):
        notebook.note("cell metadata was missing; cells found by id, marker or text")


def choose_among_copies(notebook: Rebuilt) -> None:
    """Where several cells claim one slot, those that do not fill it become the student's own."""
    slots = notebook.slots
    for slot in range(len(notebook.released)):
        if slots.count(slot) > 1:
            places = [place for place, claimed in enumerate(slots) if claimed == slot]
            for place in set(places) - set(_filling(notebook, slot, places)):
                slots[place] = None


def keep_own_cells(notebook: Rebuilt) -> None:
    """Each stays after the cell that it followed. A stray copy of a test is dropped."""
    anchor = -1
    tests = {text for cell in notebook.released if cell.is_test for text in wordings(cell)}
    # Deleted set-up cells go back before the student's own cells, which may need them.
    given = {n for n, c in enumerate(notebook.released) if not (c.is_answer or c.is_graded)}
    deleted = given.difference(notebook.slots)
    for cell, slot in zip(notebook.handed, notebook.slots, strict=True):
        if slot is not None:
            notebook.versions[anchor := slot].append(cell)
        elif comparable(cell.text) not in tests:
            while anchor + 1 in deleted:
                anchor += 1
            notebook.own_cells[anchor].append(cell)


def note_missing_and_retyped_cells(notebook: Rebuilt) -> None:
    for slot, ours in enumerate(notebook.released):
        versions = notebook.versions[slot]
        if ours.is_answer and not versions:
            notebook.note("answer cell missing", slot)
        elif ours.is_run and ours.text.strip() and not versions:
            notebook.note("deleted cell restored", slot)
        elif (ours.is_answer or ours.is_run) and any(c.type != ours.type for c in versions):
            notebook.note("cell type restored", slot)


def gather_code_answers(notebook: Rebuilt) -> None:
    """The pieces of a split or copied answer stand in the order in which they were run."""
    for slot, ours in enumerate(notebook.released):
        if ours.is_answer and ours.type == "code":
            parts = as_they_were_run(_changed(notebook, slot))
            notebook.answers[slot] = [
                Placed(ours, "code", cell.text, cell, not parts)
                for cell in parts or notebook.versions[slot][:1] or [_NO_CELL]
            ]


def gather_written_answers(notebook: Rebuilt) -> None:
    """Text beside the box, or typed into its question or rubric, goes into the box."""
    own_cells = notebook.own_cells
    for slot, ours in enumerate(notebook.released):
        if not ours.is_answer or ours.type == "code":
            continue
        parts, around = [], _around(notebook.released, slot)
        for near in around:
            parts += _changed(notebook, slot) if near == slot else _take(notebook, near, added_to)
            parts += [cell for cell in own_cells[near] if cell.type != "code"]
            own_cells[near] = [cell for cell in own_cells[near] if cell.type == "code"]
        if not parts:
            parts = [part for near in around for part in _take(notebook, near, typed_over)]
        answer = Placed(ours, "markdown", "", _NO_CELL, is_blank=not parts)
        answer.text = "\n\n".join(
            without_marker(_with_pictures(part, answer), marker_of(ours)) for part in parts
        )
        notebook.answers[slot] = [answer]


def restore_released_cells(notebook: Rebuilt) -> None:
    """Put the notebook together, with every cell that is no answer as it was released."""
    notebook.cells += map(_own, notebook.own_cells[-1])
    for slot in range(len(notebook.released)):
        notebook.cells += notebook.answers.get(slot) or _restored(notebook, slot)
        notebook.cells += map(_own, notebook.own_cells[slot])


def run_cells_where_they_are_needed(notebook: Rebuilt) -> None:
    """An answer under its check, or above a blank that wipes it out, also runs where it is read."""
    all_needs = follow_names([cell.code for cell in notebook.cells])
    for cell, needs in zip(notebook.cells, all_needs, strict=True):
        cell.needs = needs
        if needs.run_first:
            notebook.note("cells out of order were run where they were needed")


def put_back_given_data(notebook: Rebuilt) -> None:
    """Undo what a cell of the student's own did to the data that an answer is checked against."""
    given: set[str] = set()
    overwritten: dict[str, Placed] = {}
    for cell in notebook.cells:
        ours, names = cell.released, names_in(cell.code.text)
        if ours is None:
            overwritten |= dict.fromkeys(given & (names.assigned | names.changed), cell)
        elif ours.is_answer:
            solution = names_in(ours.solution)
            for name in sorted(solution.needed & overwritten.keys()):
                # If Jupyter's numbers show that they ran it first, it is part of their working.
                if not 0 < overwritten.pop(name).saved.run_order < cell.saved.run_order:
                    cell.restores.append(name)
            for name in names.assigned | solution.assigned:
                given.discard(name)
                overwritten.pop(name, None)
        elif not ours.is_test:
            given |= names.assigned


# These are enough to tell what a student has answered, without running anything.
REBUILDING = (
    find_cells,
    choose_among_copies,
    keep_own_cells,
    note_missing_and_retyped_cells,
    gather_code_answers,
    gather_written_answers,
    restore_released_cells,
)
REPAIRS = (*REBUILDING, run_cells_where_they_are_needed, put_back_given_data)


def rebuild(released: list[Cell], handed: list[SavedCell], steps: tuple = REPAIRS) -> Rebuilt:
    notebook = Rebuilt(released, handed)
    for step in steps:
        step(notebook)
    return notebook


def _filling(notebook: Rebuilt, slot: int, places: list[int]) -> list[int]:
    released, handed, slots = notebook.released, notebook.handed, notebook.slots
    ours = released[slot]
    filled = [place for place in places if not is_unchanged(ours, handed[place])]
    if not ours.is_answer:
        if ours.type == "code":
            notebook.note("copied cell", slot)
        return [next((place for place in places if place not in filled), places[0])]
    notebook.note("copied or split answer cell, graded as it was run", slot)
    if ours.type != "code" or len(filled) < 2:
        return places
    # A copy below the test is work on something else, unless the test was last run on it.
    test = next((n for n, cell in enumerate(released) if n >= slot and cell.is_graded), None)
    if test is None or test not in slots or (border := slots.index(test)) < filled[0]:
        return places
    first_run, tested = handed[filled[0]].run_order, handed[border].run_order
    return [p for p in places if p < border or first_run < handed[p].run_order < tested]


def _changed(notebook: Rebuilt, slot: int) -> list[SavedCell]:
    ours = notebook.released[slot]
    return [cell for cell in notebook.versions[slot] if not is_unchanged(ours, cell)]


def _around(released: list[Cell], slot: int) -> range:
    """A written answer's slot, with the question before it and any rubric after it."""
    before, after = released[max(slot - 1, 0) : slot], released[slot + 1 : slot + 2]
    has_question = any(cell.type != "code" and not cell.is_answer for cell in before)
    has_rubric = any(cell.type != "code" and cell.is_locked for cell in after)
    return range(slot - has_question, slot + 1 + has_rubric)


def _take(notebook: Rebuilt, slot: int, typed: Callable[[Cell, str], str]) -> list[SavedCell]:
    """Take what the student `typed` out of a question or rubric."""
    for theirs in _changed(notebook, slot):
        if text := typed(notebook.released[slot], theirs.text):
            notebook.versions[slot] = []
            return [replace(theirs, text=text)]
    return []


def _restored(notebook: Rebuilt, slot: int) -> list[Placed]:
    ours = notebook.released[slot]
    released = Placed(ours, ours.type, ours.text, next(iter(notebook.versions[slot]), _NO_CELL))
    edits = [
        Placed(None, cell.type if ours.is_run else ours.type, cell.text, cell, edit_of=ours)
        for cell in _changed(notebook, slot)
    ]
    if not (ours.is_run and ours.is_locked and edits):
        return [released, *edits]
    notebook.note("edited cell restored", slot)
    # Their version still runs first, as it may hold an import that their answers need.
    return [*edits, released]


def _own(cell: SavedCell) -> Placed:
    return Placed(None, cell.type, cell.text, cell)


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
