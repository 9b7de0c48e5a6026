"""What `lsq publish` and `lsq site` share: everything is checked before anything is written."""

import re
from collections.abc import Callable
from pathlib import Path

from ...content.edition import Files, homework_sources, refuse_overlap
from ...content.handout import hand_out
from ...errors import CourseError
from ..site.builder import SiteError
from .contents import student_edition
from .destination import Record, apply, other_files, plan
from .history import committed_files
from .leaks import LeakFinder

# The site's copies of JupyterLite and Pyodide, which are too large to search in every commit.
_LIBRARY = re.compile(r"app/(build|extensions)/|pyodide-\w+/")


def write_edition(
    course: Path, folder: Path, record: Record, build: Callable[[Files], Files] = dict
) -> list[str]:
    """Write what `build` makes of the student edition. Returns what to tell the instructor.

    Where `record` has no repo or homework, it is given the last publication's. At first all
    homework is out.
    """
    course, folder = course.resolve(), folder.resolve()
    try:
        if Path.home().resolve().is_relative_to(folder):
            raise CourseError(f"All of {folder} would become public. Name a folder of its own.")
        refuse_overlap(folder, course)
        before, available = Record.read(folder), homework_sources(course)
        if before.files and before.command != record.command:
            raise CourseError(
                f"{folder} was written by `lsq {before.command}`. Name another folder."
            )
        record.repo = record.repo or before.repo
        if record.homework is None:
            record.homework = [
                n for n in available if before.homework is None or n in before.homework
            ]

        handout = hand_out(course, record.homework)
        edition = student_edition(course, handout, record.repo)
        finder = LeakFinder(course, edition)
        finder.refuse(edition.items())
        files = build(edition)
        changes = plan(folder, before, files)
        finder.refuse(
            other_files(folder, files, changes),
            f"These files in {folder} must not become public:",
            "Move them away and publish again.",
        )
        finder.refuse(
            (file for file in committed_files(folder) if not _LIBRARY.match(file[0])),
            f"The git history in {folder} has files that must not become public:",
            "Deleting a file leaves it in the history. Publish into a new folder and a new "
            "repository. If this one was pushed, take it down.",
            old=True,
        )
    except (CourseError, SiteError) as error:
        raise CourseError(f"Nothing was published. {error}") from error
    apply(folder, files, changes, record)

    lists = {
        "Not out": [name for name in available if name not in record.homework],
        "Beside the notebooks, students get": [
            name for name in handout.sources if not re.search(r"\.ipynb$|^notebooks/quizzes/", name)
        ],
        "Kept as you edited them there": changes.edited,
    }
    return [
        f"The student edition is in {folder} "
        f"({len(changes.write)} written, {len(changes.remove)} removed).",
        "No solution, hidden test, rubric or student record was found in it.",
        f"Homework out: {', '.join(record.homework) or 'none'}. Choose with --homework.",
        *(f"{heading}: {', '.join(names)}." for heading, names in lists.items() if names),
    ]
