"""What can be told of a handed-in file without running it."""

import re
from functools import lru_cache

from lsq_widgets.homework import normalise_roll_number
from lsq_widgets.notebook.cells import SavedCell, Unreadable, marker_in, read_notebook, squeezed

from ..model import Assignment, Cell, Survey, digest
from .released import comparable
from .repairs import REBUILDING, rebuild

_LEAST_LIKENESS = 0.25
_ROLL_IN_DAMAGED_FILE = re.compile(rb'(?:"|\\n)ROLL_NUMBER *= *(?:\\"|\')([^"\'\\]{1,40})')
_Traits = tuple[set[str], set[str]]


def survey(assignment: Assignment, content: bytes) -> Survey:
    try:
        handed = read_notebook(content)
    except Unreadable as fault:
        typed = (text.decode(errors="replace") for text in _ROLL_IN_DAMAGED_FILE.findall(content))
        roll_number = next(filter(None, map(normalise_roll_number, typed)), "")
        return Survey(fault=str(fault), roll_number=roll_number)
    found = _traits(handed)
    shares = {key: _shares(traits, found) for key, traits in _known_traits(assignment).items()}
    # This homework comes first, and so wins a tie.
    ranked = sorted(shares, key=lambda key: -sum(shares[key]))
    homework = ranked[0][0] if max(shares[ranked[0]]) >= _LEAST_LIKENESS else ""
    notebook = next(notebook for name, notebook in ranked if name == assignment.name)
    rebuilt = rebuild(assignment.cells_of(notebook), handed, REBUILDING)
    work = [c for c in rebuilt.cells if c.by_student and not (c.is_blank or c.is_roll_number)]
    is_ours = homework == assignment.name
    return Survey(
        notebook=notebook,
        fault="" if is_ours else f"is {homework or _described(handed)}, not {assignment.name}",
        is_readable=True,
        other_homework="" if is_ours else homework,
        roll_number=next(iter(rebuilt.roll_numbers), ""),
        answered=frozenset(cell.released.name for cell in work if cell.released),
        work=frozenset(
            digest(c.released.name if c.released else "", squeezed(c.text), str(c.attachments))[:16]
            for c in work
        ),
    )


@lru_cache(maxsize=4)
def _known_traits(assignment: Assignment) -> dict[tuple[str, str], _Traits]:
    homeworks = {assignment.name: assignment.cells, **assignment.others}
    return {
        (name, notebook): _traits([cell for cell in cells if cell.notebook == notebook])
        for name, cells in homeworks.items()
        for notebook in dict.fromkeys(cell.notebook for cell in cells)
    }


def _traits(cells: list[SavedCell] | list[Cell]) -> _Traits:
    """A notebook's prose, and the names of its answers."""
    prose = {
        comparable(cell.text)
        for cell in cells
        if cell.type == "markdown" and not (cell.nbgrader.get("solution") or marker_in(cell.text))
    }
    answers = {c.grade_id if c.nbgrader.get("solution") else marker_in(c.text) for c in cells}
    return prose - {""}, answers - {""}


def _shares(known: _Traits, found: _Traits) -> list[float]:
    return [
        len(ours & theirs) / (len(ours) or 1) for ours, theirs in zip(known, found, strict=True)
    ]


def _described(cells: list[SavedCell]) -> str:
    prose = "\n".join(cell.text for cell in cells if cell.type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return f"another notebook ({heading[1].strip()[:80]})" if heading else "another notebook"
