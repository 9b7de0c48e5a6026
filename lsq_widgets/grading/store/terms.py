"""Put a term away as a course of its own, so that every command still reads it."""

import filecmp
import re
import shutil
from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError
from .course import Course


def put_term_away(course: Course, label: str, material: list[Path]) -> Path:
    """The files in `material` are copied, and the records moved. If it is stopped, run it again."""
    if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", label):
        raise GradingError(
            f"{label!r} cannot name a folder. Use letters and digits, as in 2027-spring."
        )
    term, draft = course.private("terms") / label, course.unfinished_term
    if term.exists():
        raise GradingError(
            f"There is already a term in {term}. Nothing was moved. Use a new label."
        )
    if not course.gradebook or course.gradebook.parent != course.root:
        raise GradingError(
            "nbgrader_config.py keeps the gradebook outside assignments/, so it cannot be put "
            "away with the term. Nothing was moved."
        )

    def in_draft(path: Path) -> Path:
        return draft / path.relative_to(course.root.parent)

    names = (course.submitted_folder, course.autograded_folder, course.feedback_folder)
    folders = [course.root / name for name in ("records", *names, "export", "grades")]
    records = [path for folder in folders for path in sorted(folder.glob("[!.]*"))]
    records += course.gradebook_files()
    if not (records or draft.exists()):
        raise GradingError("There are no records to put away: this term has none yet.")
    # Once a record has moved, the copy is complete. The originals may be next term's by now.
    if not any(in_draft(folder).exists() for folder in folders):
        for path in material:
            copy = in_draft(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            shutil.copy2(path, copy)
    for path in records:
        _move(path, in_draft(path))
    return draft.rename(term)


def _move(path: Path, target: Path) -> None:
    """File by file, so that it can carry on from any point, even between two disks."""
    if path.is_dir() and not path.is_symlink():
        for child in list(path.iterdir()):
            _move(child, target / child.name)
        path.rmdir()
        return
    if target.exists() and not filecmp.cmp(path, target, shallow=False):
        raise GradingError(
            f"{path} was made after lsq new-term was stopped, and the term has its own. Move "
            "that new file away, and run this again. Keep assignments/terms/ as it is."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, target, lambda *_: write_atomically(target, path.read_bytes()))
