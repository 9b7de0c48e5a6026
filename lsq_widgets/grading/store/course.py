"""Where a course keeps its students' records."""

import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from lsq_widgets.notebook.saving import write_atomically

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

    @property
    def gradebook(self) -> Path | None:
        """None if nbgrader's settings name a database server."""
        prefix, _, path = self.gradebook_url.partition(":///")
        return Path(path) if prefix.startswith("sqlite") else None

    def gradebook_files(self) -> list[Path]:
        """SQLite can keep a change in a second file, beside the database."""
        file = self.gradebook
        paths = (Path(f"{file}{ending}") for ending in ("-journal", "-wal", ""))
        return [path for path in paths if file and path.exists()]

    @property
    def unfinished_term(self) -> Path:
        """Where `lsq new-term` gathers the records, until it has moved them all."""
        return self.root / "terms/.unfinished"

    def refuse_unfinished_term(self) -> None:
        if self.unfinished_term.exists():
            raise GradingError(
                "lsq new-term was stopped before it had moved all of the records. Nothing is "
                "lost. Finish it first: lsq new-term LABEL\n"
                "LABEL names the term that ends, such as 2027-spring. Any unused label will do: "
                "it need not be the one that you typed before."
            )

    def graded_homework(self) -> list[str]:
        """Their names, with the one that was graded last at the end."""
        self.refuse_unfinished_term()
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

    def locked(self) -> AcquireReturnProxy:
        """For `with`. One command at a time changes the records. The lock ends with its process."""
        lock = FileLock(self.private("records") / ".lock")
        if not (self.root / ".gitignore").exists():
            ignored = (".gitignore", "*.db", "*.db-journal", self.submitted_folder)
            write_atomically(self.root / ".gitignore", "".join(f"/{name}\n" for name in ignored))
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            print("Another lsq command is at work on this course. Waiting for it.", file=sys.stderr)
            return lock.acquire()


def keep_from_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*\n")
