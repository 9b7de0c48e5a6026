"""Compare a student's cell with the one that they were given."""

import hashlib
import json
import re
from functools import lru_cache
from pathlib import Path

from lsq_widgets.notebook.cells import SavedCell, marker_in, squeezed, without_marker

from ..model import Cell

# A link follows its lesson when that is renamed or dropped.
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\([^()\s]*\)")
# The cells of Homework 1 to 3 as releases 0.1 to 0.3 gave them out, by homework and cell id.
_EARLIER = json.loads(Path(__file__).with_name("earlier_wording.json").read_bytes())


@lru_cache(maxsize=2048)
def comparable(text: str) -> str:
    return squeezed(_LINK.sub(r"\1", text))


def marker_of(cell: Cell) -> str:
    return marker_in(cell.text) or cell.grade_id


def versions_of(cell: Cell) -> list[str]:
    """The cell as it is released now, and as it was before."""
    shipped = _EARLIER.get(cell.notebook, {}).get(cell.id, [])
    return [cell.text, *cell.about.get("earlier", []), *shipped]


@lru_cache(maxsize=1024)
def wordings(cell: Cell) -> frozenset[str]:
    """An answer cell that reads like one of these is still blank. Any other is unchanged."""
    if cell.is_answer:
        texts = [without_marker(text, marker_of(cell)) for text in ("", *versions_of(cell))]
        return frozenset(map(comparable, texts))
    return frozenset(map(comparable, (*versions_of(cell), cell.complete)))


def is_unchanged(ours: Cell, theirs: SavedCell) -> bool:
    text = without_marker(theirs.text, marker_of(ours)) if ours.is_answer else theirs.text
    return comparable(text) in wordings(ours) or _fits_its_checksum(theirs)


def added_to(question: Cell, text: str) -> str:
    """Whatever was added to a question's own cell, if all of the question is still there."""
    additions = []
    for version in versions_of(question):
        added, rest, is_whole = "", text, True
        for line in filter(None, map(str.strip, version.splitlines())):
            before, found, rest = rest.partition(line)
            added, is_whole = added + before, is_whole and bool(found)
        additions += [(added + rest).strip()] if is_whole else []
    return min(additions, key=len, default="")


def typed_over(question: Cell, text: str) -> str:
    """A question that was only reworded since its release keeps most of its words."""
    words = set(text.split())
    return text if 2 * len(words & set(question.complete.split())) < len(words) else ""


def _fits_its_checksum(cell: SavedCell) -> bool:
    """True for a cell that differs only because the source was corrected after it went out.

    This is nbgrader's `compute_checksum`, which would cost each worker a second to import.
    """
    about = cell.nbgrader
    is_graded, is_answer = about.get("grade", False), about.get("solution", False)
    is_locked = not is_answer and (bool(is_graded) or about.get("locked", False))
    try:
        points = float(about["points"]) if is_graded else ""
        summed = f"{cell.text}{cell.type}{is_graded}{is_answer}{is_locked}{cell.grade_id}{points}"
        return hashlib.md5(summed.encode(), usedforsecurity=False).hexdigest() == about["checksum"]
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        return False
