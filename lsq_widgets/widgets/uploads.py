"""A homework that a student brings back to a new server takes the place of the blank one.

It lands in whichever folder is open, perhaps as "hw1 (1).ipynb", while the course's links lead to
homework/hw1.ipynb. That gets a copy, and the upload stays as it came.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from ..notebook.saving import write_atomically

HOMEWORK = "homework"
LANDING_PLACES = (".", "notebooks", HOMEWORK)

Cell = dict[str, Any]


def _role(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def _holds_work(cell: Cell) -> bool:
    source, role = "".join(cell["source"]), _role(cell)
    if not role.get("solution"):
        was_released = cell["metadata"].get("deletable") is False
        return bool(source.strip()) and not was_released
    # nbgrader's checksum of the blank answer. Students do not have nbgrader to work it out.
    facts = [source, cell["cell_type"], role["grade"], True, False, role["grade_id"]]
    facts += [float(role["points"])] if role["grade"] else []
    digest = hashlib.md5("".join(map(str, facts)).encode(), usedforsecurity=False)
    return digest.hexdigest() != role["checksum"]


def _survey(path: Path) -> tuple[set[str], bool]:
    """The names of a notebook's answer cells, and whether a student has written in it."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        cells = json.loads(path.read_bytes())["cells"]
        answers = {_role(cell)["grade_id"] for cell in cells if _role(cell).get("solution")}
        return answers, any(map(_holds_work, cells))
    return set(), False


def take_up_upload(root: Path, name: str) -> bool:
    """If `name` is a blank homework, copy the newest work on it there. Says whether it did."""
    if PurePosixPath(name).parent.as_posix() != HOMEWORK:
        return False
    blank = root / name
    answers, worked = _survey(blank)
    if worked or not answers:
        return False
    notebooks = (path for folder in LANDING_PLACES for path in (root / folder).glob("*.ipynb"))
    copies = [path for path in notebooks if _survey(path) == (answers, True)]
    with suppress(OSError):
        # A blank that is newer than the work is a fresh start.
        if (newest := max([blank, *copies], key=lambda path: path.stat().st_mtime)) != blank:
            write_atomically(blank, newest.read_bytes())
            return True
    return False
