"""Keep the results that lsq 0.2 stored, so that an upgrade needs no regrade.

Their fingerprints covered the installed packages, so they cannot be worked out again. What shows
that the homework is still the one that was graded is the result itself, which has the visible
cells and the points, and Formgrader's copy of the notebook, which has the hidden tests too.
"""

from dataclasses import replace
from pathlib import Path

from lsq_widgets.notebook.cells import Unreadable, read_notebook

from ..model import Assignment, Result, Work
from .fingerprint import fingerprint, meaning
from .placement import source_files

# Copying a course gives all its files new times, close to each other.
_COPYING_SECONDS = 2


def upgrade_result(
    assignment: Assignment, work: Work, result: Result, stored: Path, copies: Path
) -> Result | None:
    """An old result with today's fingerprint. None if the homework has changed since.

    `stored` is the result's file, and `copies` the student's folder in autograded/.
    """
    if not result.fingerprint or not _shows_same_homework(assignment, result):
        return None
    unrecorded = list(source_files(assignment).values())
    names = [f"{notebook}.ipynb" for notebook in assignment.notebooks]
    try:
        copied = [cell for name in names for cell in read_notebook((copies / name).read_bytes())]
        if [meaning(c.text) for c in copied if c.type == "code"] != _code_run(assignment, result):
            return None
    except (OSError, Unreadable):
        unrecorded += [assignment.folder / name for name in names]
    # Of a file that no record has, only its time can tell.
    graded_at = stored.stat().st_mtime + _COPYING_SECONDS
    if any(path.stat().st_mtime > graded_at for path in unrecorded):
        return None
    return replace(result, fingerprint=fingerprint(assignment, work), packages="lsq 0.2")


def _shows_same_homework(assignment: Assignment, result: Result) -> bool:
    cells, verdicts = assignment.cells, result.verdicts
    placed = {cell.slot: cell for cell in result.cells if cell.slot is not None}
    return (
        {name: verdict.points for name, verdict in verdicts.items()}
        == {name: part.points for name, part in assignment.parts.items()}
        and (assignment.follow_through or not any(v.followed_through for v in verdicts.values()))
        and len(placed) == len(cells)
        and all(
            meaning(placed[slot].text) == meaning(cell.text)
            for slot, cell in enumerate(cells)
            if cell.is_run and not cell.is_answer
        )
    )


def _code_run(assignment: Assignment, result: Result) -> list[str]:
    """The code that Formgrader's copy would have now, with today's hidden tests."""
    return [
        meaning(c.text if c.by_student or c.slot is None else assignment.cells[c.slot].complete)
        for c in result.cells
        if c.type == "code"
    ]
