"""Gather what the course says of its homework, for the grader.

Importing nbgrader takes longer than most commands do, so it is imported only where it is needed.
"""

import logging
import pickle
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

from traitlets.config import Config

import lsq_widgets
from lsq_widgets.grading.commands.ledger import Homework
from lsq_widgets.grading.model import Assignment, LateRule, Policy, digest
from lsq_widgets.grading.store import Course
from lsq_widgets.notebook.saving import write_atomically

from .content.edition import SOURCES, visible_files
from .content.settings import course_material, nbgrader_settings, read_settings


def open_course(folder: Path) -> Course:
    """The defaults are those of nbgrader's CourseDirectory."""
    root, given = folder.resolve() / SOURCES.parent, nbgrader_settings(folder).CourseDirectory
    return Course(
        root,
        given.get("course_id", "").strip(),
        given.get("db_url") or f"sqlite:///{root / 'gradebook.db'}",
        *(given.get(f"{step}_directory", step) for step in ("submitted", "autograded", "feedback")),
    )


def open_homework(folder: Path, name: str) -> Homework:
    """While no file has changed, this is quick, and returns the very same object."""
    folder, stamp = folder.resolve(), attrgetter("st_size", "st_mtime_ns", "st_ctime_ns")
    files = course_material(folder) + visible_files(Path(lsq_widgets.__file__).parent)
    version = digest(*(f"{path} {stamp(path.stat())}" for path in files))
    return _open_homework(folder, name, version.encode())


@lru_cache(maxsize=1)
def _open_homework(folder: Path, name: str, version: bytes) -> Homework:
    course, settings = open_course(folder), read_settings(folder).homework(name)
    policy = Policy(
        settings.due,
        settings.late.percent_per_day,
        settings.late.grace_minutes,
        _nbgraders_late_rule(nbgrader_settings(folder)),
    )
    return Homework(course, _cached_assignment(course, name, version), policy)


def _cached_assignment(course: Course, name: str, version: bytes) -> Assignment:
    """`version` covers the files' paths and times, so a cache from elsewhere is never loaded."""
    cache = course.root / "records/.cache" / name
    with suppress(OSError, EOFError, pickle.UnpicklingError), cache.open("rb") as file:
        if file.read(len(version)) == version:
            return pickle.load(file)
    from .content.assignment import load_assignment

    assignment = load_assignment(course.root.parent, name)
    with suppress(OSError):
        course.private("records")
        write_atomically(cache, version + pickle.dumps(assignment))
    return assignment


def _nbgraders_late_rule(config: Config) -> LateRule | None:
    if not (config.AssignLatePenalties or config.LateSubmissionPlugin):
        return None
    from nbgrader.plugins import LateSubmissionPlugin
    from nbgrader.preprocessors import AssignLatePenalties

    step = AssignLatePenalties(config=config, log=logging.Logger("late", logging.CRITICAL))
    step.init_plugin()
    is_stock = type(step.plugin_inst) is LateSubmissionPlugin
    if is_stock and step.plugin_inst.penalty_method == "none":
        return None
    return step.plugin_inst.late_submission_penalty
