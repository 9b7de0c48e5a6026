"""Where a course keeps its students' records."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ..model import GradingError


@dataclass(frozen=True)
class Course:
    """`root` is assignments/. The rest are nbgrader's settings."""

    root: Path
    course_id: str
    gradebook_url: str
    submitted_folder: str
    autograded_folder: str
    feedback_folder: str

    @property
    def submitted(self) -> Path:
        return self.root / self.submitted_folder

    def graded_homework(self) -> list[str]:
        """Their names, with the one that was graded last at the end."""
        inboxes = sorted(self.root.glob("records/*/inbox.json"), key=lambda p: p.stat().st_mtime)
        names = [p.parent.name for p in inboxes if any(p.parent.glob("files/*"))]
        if not names:
            raise GradingError(
                "Nothing has been graded here. First run: lsq grade NAME submissions.zip"
            )
        return names

    def records(self, name: str) -> Path:
        return self.private("records") / name

    def grades(self, name: str) -> Path:
        return self.private("grades") / f"{name}.csv"

    def report(self, name: str) -> Path:
        return self.private("grades") / f"{name}-report.html"

    def exports(self, name: str) -> Path:
        return self.private("export") / name

    def autograded(self, name: str, key: str) -> Path:
        return self.private(self.autograded_folder) / key / name

    def feedback(self, name: str, key: str) -> Path:
        return self.private(self.feedback_folder) / key / name

    def private(self, name: str) -> Path:
        keep_from_git(self.root / name)
        return self.root / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes the records. The lock ends with its process."""
        lock = FileLock(self.private("records") / ".lock")
        if not (self.root / ".gitignore").exists():
            ignored = (".gitignore", "*.db", "*.db-journal", self.submitted_folder)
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


def keep_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
