"""Checks the student edition and its folder in full, and only then writes anything."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lsq_widgets.course.edition import SOURCES, homework_sources, refuse_overlap
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.handout import hand_out
from lsq_widgets.course.publishing.contents import launch_link, student_edition
from lsq_widgets.course.publishing.destination import (
    Changes,
    Record,
    apply,
    digest,
    other_files,
    plan,
)
from lsq_widgets.course.publishing.history import committed_files
from lsq_widgets.course.publishing.leaks import LeakFinder

_REPO = re.compile(
    r"(?:(?:https://)?(?:www\.)?github\.com/|git@github\.com:)?"
    r"([A-Za-z0-9-]+/[A-Za-z0-9_.-]+?)(?:\.git)?/?"
)
_MOST_LISTED = 10


@dataclass
class Publication:
    folder: Path
    repo: str | None
    homework: list[str]
    withheld: list[str]
    changes: Changes
    notes: list[str]

    def summary(self) -> str:
        """What was done, and what the instructor does next."""
        lines = [
            f"The student edition is in {self.folder} "
            f"({len(self.changes.write)} written, {len(self.changes.remove)} removed).",
            "No solution, hidden test, rubric or student record was found in it.",
            f"Homework out: {', '.join(self.homework) or 'none'}.",
        ]
        if self.withheld:
            lines.append(f"Not out: {', '.join(self.withheld)}. Choose with --homework.")
        if self.changes.edited:
            lines.append(f"Kept as you edited them there: {', '.join(self.changes.edited)}.")
        lines += self.notes
        if not self.repo:
            lines.append("For a Binder link in its README, publish again with --repo OWNER/NAME.")
            return "\n".join(lines)
        lines.append("\nTo put it online, run these in that folder:")
        if not (self.folder / ".git").exists():
            lines.append("  git init -b main")
            lines.append(f"  git remote add origin https://github.com/{self.repo}.git")
        lines.append(
            '  git add -A\n  git commit -m "Publish the course"\n  git push -u origin HEAD'
        )
        lines.append(f"Then give your students this link:\n  {launch_link(self.repo)}")
        return "\n".join(lines)


def publish(
    course: Path, folder: Path, repo: str | None = None, homework: list[str] | None = None
) -> Publication:
    """`repo` and `homework` default to the last publication's; at first all homework is out."""
    course, folder = course.resolve(), folder.resolve()
    if not (course / SOURCES).is_dir():
        raise CourseError(
            f"{course} is not a course: it has no {SOURCES}. Run this in your course's folder. "
            "`lsq init DIR` makes one."
        )
    if Path.home().resolve().is_relative_to(folder):
        raise CourseError(f"All of {folder} would become public. Name a folder of its own.")
    refuse_overlap(folder, course)
    before = Record.read(folder)
    repo = before.repo if repo is None else _repository(repo)
    available = list(homework_sources(course))
    if homework is None:
        homework = [n for n in available if before.homework is None or n in before.homework]
    homework = sorted(set(homework))

    handout = hand_out(course, homework)
    files = student_edition(course, handout, repo)
    finder = LeakFinder(course)
    _refuse(
        ((name, finder.leak_in(name, content)) for name, content in files.items()),
        "These files of the student edition would give something away:",
        "Take that out of your course's lecture, quiz or homework, and publish again.",
    )
    changes = plan(folder, before, files)
    others = other_files(folder, files, changes)
    _refuse(
        ((name, finder.leak_in(name, content)) for name, content in others),
        f"These files in {folder} must not become public:",
        "Move them away and publish again.",
    )
    history = committed_files(folder)
    _refuse(
        ((name, finder.leak_in(name, content, old=True)) for name, content in history),
        f"The git history in {folder} has files that must not become public:",
        "Deleting a file leaves it in the history. Publish into a new folder and a new "
        "repository. If this one was pushed, take it down.",
    )
    digests = {name: digest(files[name]) for name in sorted(files)}
    apply(folder, files, changes, Record(repo, homework, digests))
    withheld = [name for name in available if name not in homework]
    return Publication(folder, repo, homework, withheld, changes, handout.notes())


def _repository(text: str) -> str:
    match = _REPO.fullmatch(text.strip())
    if not match:
        raise CourseError(f"--repo takes a GitHub repository as OWNER/NAME, and {text!r} is not.")
    return match[1]


def _refuse(findings: Iterable[tuple[str, str | None]], heading: str, advice: str) -> None:
    leaks = list(dict.fromkeys(f"  {name} {leak}" for name, leak in findings if leak))
    if len(leaks) > _MOST_LISTED:
        leaks[_MOST_LISTED:] = [f"  and {len(leaks) - _MOST_LISTED} more"]
    if leaks:
        raise CourseError("\n".join([f"Nothing was published. {heading}", *leaks, advice]))
