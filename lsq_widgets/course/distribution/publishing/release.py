"""What `lsq publish` and `lsq site` share: everything is checked before anything is written."""

from collections.abc import Callable, Iterable
from pathlib import Path

from lsq_widgets.course.content.edition import SOURCES, Files, homework_sources, refuse_overlap
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution.publishing.contents import student_edition
from lsq_widgets.course.distribution.publishing.destination import (
    Changes,
    Record,
    apply,
    digest,
    other_files,
    plan,
)
from lsq_widgets.course.distribution.publishing.history import committed_files
from lsq_widgets.course.distribution.publishing.leaks import LeakFinder
from lsq_widgets.course.errors import CourseError

_MOST_LISTED = 10


class Release:
    """The student edition, found free of leaks, on its way from `course` to `folder`.

    `repo` and `homework` default to the last release's there. At first all homework is out.
    """

    def __init__(
        self, command: str, course: Path, folder: Path, repo: str | None, homework: list[str] | None
    ) -> None:
        course, self.folder = course.resolve(), folder.resolve()
        _refuse_places(course, self.folder)
        self._command = command
        self._before = before = Record.read(self.folder)
        if before.files and before.command != command:
            raise CourseError(
                f"{self.folder} was written by `lsq {before.command}`. Name another folder."
            )
        self.repo = repo or before.repo
        available = list(homework_sources(course))
        if homework is None:
            homework = [n for n in available if before.homework is None or n in before.homework]
        self._homework = sorted(set(homework))
        self._withheld = [name for name in available if name not in homework]
        self._handout = hand_out(course, self._homework)
        self._changes = Changes()

        self.edition = student_edition(course, self._handout, self.repo)
        self._finder = LeakFinder(course)
        self._refuse_leaks(
            self.edition.items(),
            "These files of the student edition would give something away:",
            "Take that out of your course's lecture, quiz or homework, and publish again.",
        )

    def write(self, files: Files, is_library: Callable[[str], bool] = lambda name: False) -> None:
        """`files` are made from the edition. The history of libraries' files is not searched."""
        self._changes = changes = plan(self.folder, self._before, files)
        self._refuse_leaks(
            other_files(self.folder, files, changes),
            f"These files in {self.folder} must not become public:",
            "Move them away and publish again.",
        )
        self._refuse_leaks(
            (file for file in committed_files(self.folder) if not is_library(file[0])),
            f"The git history in {self.folder} has files that must not become public:",
            "Deleting a file leaves it in the history. Publish into a new folder and a new "
            "repository. If this one was pushed, take it down.",
            old=True,
        )
        digests = {name: digest(files[name]) for name in sorted(files)}
        record = Record(self.repo, self._homework, digests, self._command)
        apply(self.folder, files, changes, record)

    def report(self, what: str) -> list[str]:
        """What was done, line by line."""
        changes = self._changes
        lines = [
            f"{what} is in {self.folder} "
            f"({len(changes.write)} written, {len(changes.remove)} removed).",
            "No solution, hidden test, rubric or student record was found in it.",
            f"Homework out: {', '.join(self._homework) or 'none'}.",
        ]
        if self._withheld:
            lines.append(f"Not out: {', '.join(self._withheld)}. Choose with --homework.")
        if changes.edited:
            lines.append(f"Kept as you edited them there: {', '.join(changes.edited)}.")
        return lines + self._handout.notes()

    def _refuse_leaks(
        self, files: Iterable[tuple[str, bytes]], heading: str, advice: str, *, old: bool = False
    ) -> None:
        findings = ((name, self._finder.leak_in(name, content, old=old)) for name, content in files)
        leaks = list(dict.fromkeys(f"  {name} {leak}" for name, leak in findings if leak))
        if len(leaks) > _MOST_LISTED:
            leaks[_MOST_LISTED:] = [f"  and {len(leaks) - _MOST_LISTED} more"]
        if leaks:
            raise CourseError("\n".join([f"Nothing was published. {heading}", *leaks, advice]))


def _refuse_places(course: Path, folder: Path) -> None:
    if not (course / SOURCES).is_dir():
        raise CourseError(
            f"{course} is not a course: it has no {SOURCES}. Run this in your course's folder. "
            "`lsq init DIR` makes one."
        )
    if Path.home().resolve().is_relative_to(folder):
        raise CourseError(f"All of {folder} would become public. Name a folder of its own.")
    refuse_overlap(folder, course)
