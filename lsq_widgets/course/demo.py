"""`lsq demo`: grade a made-up class in a course folder of its own."""

from pathlib import Path
from typing import Any

from lsq_widgets.grading.autograde import can_sandbox
from lsq_widgets.grading.commands.grade import grade_class
from lsq_widgets.grading.commands.terminal import counted, say
from lsq_widgets.grading.model import quoted
from lsq_widgets.grading.store import keep_from_git

from .content.edition import NBGRADER_CONFIG, SOURCES, edition_root, read_files, write_missing
from .demo_class import grade_sheet, write_download
from .errors import CourseError
from .term import open_homework

_HOMEWORK, _DOWNLOAD, _ROSTER = "hw1", "made-up-submissions.zip", "made-up-roster.csv"


def copy_homework(folder: Path) -> Path:
    """Make `folder` a course with the homework that this package ships."""
    write_missing(folder, read_files(edition_root(), SOURCES, NBGRADER_CONFIG))
    return folder


def run_demo(folder: Path, students: int, **choice: Any) -> None:
    download, roster = folder / _DOWNLOAD, folder / _ROSTER
    if download.exists():
        say(f"Grading the made-up class that is already in {folder}.", "bold")
    elif folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder: lsq demo FOLDER")
    else:
        keep_from_git(folder)
        assignment = open_homework(copy_homework(folder), _HOMEWORK).assignment
        roster.write_bytes(grade_sheet(assignment, students))
        write_download(download, assignment, students, accidents=True)
        say(f"Made up a class of {counted(students, 'student')} in {folder}. None is real.", "bold")
    say(f"$ lsq grade {_HOMEWORK} {_DOWNLOAD} --roster {_ROSTER}", "cyan")
    # These notebooks are our own, so they may run on a computer that has no sandbox.
    grade_class(open_homework(folder, _HOMEWORK), download, can_sandbox(), roster, **choice)
    say(f"\nTo try those steps on the made-up class, first: cd {quoted(str(folder))}")
