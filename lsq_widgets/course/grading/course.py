"""Where a course keeps its students' records, and how they are written."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory

from ..edition import SOURCES
from ..errors import CourseError
from ..material import nbgrader_settings
from .results import digest

_SAFE_NAME = re.compile(r"\w([\w@.+ -]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Course:
    """`folder` holds assignments/, which is `root`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.root = self.folder / SOURCES.parent
        self.config = nbgrader_settings(self.folder)
        self.directory = CourseDirectory(config=self.config)
        self.submitted = self.root / self.directory.submitted_directory

    @classmethod
    def find(cls) -> "Course":
        here = Path.cwd()
        for folder in (here, here.parent):
            if (folder / SOURCES).is_dir() and here in (folder, folder / SOURCES.parent):
                return cls(folder)
        raise CourseError(
            f"There is no {SOURCES} here. Run this in the folder that holds assignments/, "
            "or make such a folder with: lsq init DIR"
        )

    def records(self, name: str) -> Path:
        return self._private("records") / name

    def grades(self, name: str) -> Path:
        return self._private("grades") / f"{name}.csv"

    def report(self, name: str) -> Path:
        return self._private("grades") / f"{name}-report.html"

    def exports(self, name: str) -> Path:
        return self._private("export") / name

    def final_grades(self, name: str) -> Path:
        return self.exports(name) / f"{name}-final.csv"

    def autograded(self, name: str, key: str) -> Path:
        return self._private(self.directory.autograded_directory) / key / name

    def feedback(self, name: str, key: str) -> Path:
        return self._private(self.directory.feedback_directory) / key / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes the records. The lock ends with its process."""
        lock = FileLock(self._private("records") / ".lock")
        if not (self.root / ".gitignore").exists():
            ignored = (".gitignore", "*.db", "*.db-journal", self.directory.submitted_directory)
            (self.root / ".gitignore").write_text("".join(f"/{name}\n" for name in ignored))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Another lsq command is at work on this course. Waiting for it.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _private(self, name: str) -> Path:
        folder = self.root / name
        keep_from_git(folder)
        return folder


def keep_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")


def student_key(student: str) -> str:
    """The student's id in the gradebook and in folder names: as given, if that is safe."""
    if _SAFE_NAME.fullmatch(student) and not _WINDOWS_DEVICE.fullmatch(student):
        return student
    return "_".join([*re.findall(r"\w+", student[:40]), digest(student)[:8]])


def write_file(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a killed command leaves the old one or the new."""
    data = content if isinstance(content, bytes) else content.encode(errors="replace")
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_bytes(data)
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        raise CourseError(f"{path} is open in another program. Close it and try again.") from None


def write_json(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value, default=vars))


def read_json(path: Path, default: Any = None) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else default
