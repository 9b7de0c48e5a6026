"""Runs every check, and carries on past a file that cannot be read."""

import json
import os
from collections.abc import Container, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lsq_widgets.data import DataError
from lsq_widgets.grading.model import GradingError
from lsq_widgets.notebook.saving import write_atomically
from lsq_widgets.widgets.quiz.quiz_file import read_quiz

from ..content.blanks import release_homework
from ..content.edition import SOURCES, all_sources, homework_sources, question_files, visible_files
from ..content.handout import Handout, hand_out
from ..content.notebooks import about_cell, notebook_bytes, python_notebook, read_notebook
from ..content.origin import RECORD
from ..content.questions import write_notebook
from ..content.settings import SETTINGS, course_material, read_settings
from ..distribution.publishing.leaks import LeakFinder
from ..errors import CourseError
from .dead_links import dead_links
from .findings import Note
from .homework_runs import run_homework, try_questions
from .lesson_minutes import overrunning_lessons
from .lesson_runs import run_lesson
from .lost_topics import lost_topics

_MOST_KERNELS = 4


@dataclass
class Report:
    faults: list[str]
    notes: list[str]

    def __str__(self) -> str:
        count = len(self.faults)
        verdict = f"{count or 'No'} fault{'' if count == 1 else 's'} found."
        return "\n\n".join(["\n".join(self.notes), *self.faults, verdict]).lstrip()


def check_course(course: Path, run: bool = True, only: str = "") -> Report:
    """Without `run`, no cell is run. With `only`, just that homework is run, and no lesson."""
    unreadable = dict(_unreadable(course))
    findings = "\n".join(unreadable.values()).splitlines()
    with TemporaryDirectory(prefix="lsq-check-") as folder:
        sound = _copy_without(course, unreadable, Path(folder)) if unreadable else course
        findings += _attempt(_check(sound, run, only))
    report = Report([], [])
    for finding in dict.fromkeys(findings):
        # Each check names a file by its full path.
        text = finding.replace(f"{sound}{os.sep}", "").replace(f"{course}{os.sep}", "")
        (report.notes if isinstance(finding, Note) else report.faults).append(text)
    return report


def _unreadable(course: Path) -> Iterator[tuple[Path, str]]:
    """The files without which students' files cannot be put together, and what is wrong."""
    for name, path in question_files(course).items():
        try:
            write_notebook(course, name)
        except CourseError as error:
            # The notebook is from an earlier version of the file, so its faults may be gone.
            for each in path, course / SOURCES / name / f"{name}.ipynb":
                yield each, str(error)
    for path in (course / SETTINGS, *visible_files(course / "notebooks"), *all_sources(course)):
        try:
            if path == course / SETTINGS:
                read_settings(course)
            elif path.is_relative_to(course / "assignments"):
                release_homework(course, path)
            elif path.suffix == ".ipynb":
                read_notebook(path)
        except CourseError as error:
            yield path, str(error)


def _copy_without(course: Path, unreadable: Container[Path], copy: Path) -> Path:
    """A copy of the course without what cannot be read, so that the rest can be checked."""
    for path in filter(Path.exists, [course / RECORD, *course_material(course)]):
        target = copy / path.relative_to(course)
        if path not in unreadable:
            write_atomically(target, path.read_bytes())
        elif path.suffix == ".ipynb":  # An empty one keeps the links to it alive.
            write_atomically(target, notebook_bytes(python_notebook()))
    return copy


def _check(course: Path, run: bool, only: str) -> Iterator[str]:
    homework = homework_sources(course)
    handout = hand_out(course, homework, checking=True)
    yield from handout.faults
    for check in (dead_links, _quizzes, _leaks, lost_topics, overrunning_lessons):
        yield from _attempt(check(course, handout))
    if not run:
        yield Note("No lesson or homework was run.")
        return
    lessons = filter(handout.sources.get, handout.lessons)  # A plain start page has no source.
    with ThreadPoolExecutor(min(_MOST_KERNELS, os.cpu_count() or 1)) as pool:
        for found in pool.map(lambda name: run_lesson(handout, name), [] if only else lessons):
            yield from found
    for name in [only] if only else homework:
        yield from _attempt(try_questions(course, name))
        yield from _attempt(run_homework(course, name))


def _attempt(check: Iterator[str]) -> Iterator[str]:
    """An error that ends a check is its last finding, and the other checks still run."""
    try:
        yield from check
    except GradingError as error:
        yield str(error)


def _quizzes(course: Path, handout: Handout) -> Iterator[str]:
    for name, path in handout.sources.items():
        if name.startswith("notebooks/quizzes/") and path.suffix == ".toml":
            try:
                read_quiz(path)
            except DataError as error:
                yield f"{path.parent}{os.sep}{error}"


def _leaks(course: Path, handout: Handout) -> Iterator[str]:
    finder = LeakFinder(course, handout.files)
    for name, content in handout.files.items():
        if leak := finder.leak_in(name, content):
            file, notebook = handout.sources.get(name, name), handout.navigation.notebooks.get(name)
            yield from [
                about_cell(file, index, cell.source, f"it {in_it}")
                for index, cell in enumerate(notebook.cells if notebook else [])
                if (in_it := finder.leak_in(name, json.dumps({"cells": [cell]}).encode()))
            ] or [f"{file} {leak}"]
