"""Put a term away as a course of its own, so that every command still reads it."""

import re
import shutil
from pathlib import Path

from sqlalchemy import make_url

from ..model import GradingError
from .course import Course


def put_term_away(course: Course, label: str, settings: list[Path]) -> Path:
    """`settings` are copied, and the records moved. Cut short, it carries on when run again."""
    if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", label):
        raise GradingError(
            f"{label!r} cannot name a folder. Use letters and digits, as in 2027-spring."
        )
    term = course.private("terms") / label
    draft = term.with_name(".unfinished")
    if term.exists():
        raise GradingError(
            f"There is already a term in {term}. Nothing was moved. Use a new label."
        )
    gradebook = Path(make_url(course.gradebook_url).database or "")
    if not course.gradebook_url.startswith("sqlite") or gradebook.parent != course.root:
        raise GradingError(
            "nbgrader_config.py keeps the gradebook outside assignments/, so it cannot be put "
            "away with the term. Nothing was moved."
        )
    folders = (course.submitted_folder, course.autograded_folder, course.feedback_folder)
    records = [
        path
        for folder in (*folders, "export", "grades", "records")
        for path in sorted((course.root / folder).glob("[!.]*"))
    ]
    records += [gradebook] * gradebook.exists()
    if not (records or draft.exists()):
        raise GradingError("There are no records to put away: this term has none yet.")
    for path in filter(Path.exists, settings):
        target = draft / path.relative_to(course.root.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, target, dirs_exist_ok=True)
        else:
            shutil.copy2(path, target)
    for path in records:
        target = draft / path.relative_to(course.root.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            raise GradingError(f"{target} is left from an earlier try. Move {draft} away first.")
        shutil.move(path, target)
    return draft.rename(term)
