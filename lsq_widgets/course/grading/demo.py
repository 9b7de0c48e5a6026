"""`lsq demo`: grade a made-up class in a course folder of its own."""

import shlex
from pathlib import Path

from ..edition import NBGRADER_CONFIG, SOURCES, edition_root, visible_files, write_missing
from ..errors import CourseError
from .assignment import Assignment
from .course import Course, keep_from_git
from .grade import grade_class
from .made_up import grade_sheet, write_download
from .sandbox import available_protections
from .terminal import counted, say

_HOMEWORK, _DOWNLOAD, _ROSTER = "hw1", "made-up-submissions.zip", "made-up-roster.csv"


def copy_homework(folder: Path) -> Course:
    """Make `folder` a course with the homework that this package ships."""
    root = edition_root()
    paths = [root / NBGRADER_CONFIG, *visible_files(root / SOURCES)]
    write_missing(folder, {path.relative_to(root).as_posix(): path.read_bytes() for path in paths})
    return Course(folder)


def run_demo(folder: Path, students: int) -> None:
    download, roster = folder / _DOWNLOAD, folder / _ROSTER
    if download.exists():
        say(f"Grading the made-up class that is already in {folder}.", "bold")
    elif folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder: lsq demo FOLDER")
    else:
        keep_from_git(folder)
        assignment = Assignment(copy_homework(folder), _HOMEWORK)
        roster.write_bytes(grade_sheet(assignment, students))
        write_download(download, assignment, students, accidents=True)
        say(f"Made up a class of {counted(students, 'student')} in {folder}. None is real.", "bold")
    say(f"$ lsq grade {_HOMEWORK} {_DOWNLOAD} --roster {_ROSTER}", "cyan")
    # These notebooks are our own, so they may run on a computer that has no sandbox.
    sandbox = bool(available_protections())
    grade_class(Course(folder), _HOMEWORK, download, roster=roster, sandbox=sandbox)
    say(f"\nTo try those steps on the made-up class, first: cd {shlex.quote(str(folder))}")
