"""Gather what the course says of its homework, for the grader."""

import logging
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.edition import SOURCES
from lsq_widgets.course.content.material import nbgrader_settings
from lsq_widgets.course.content.settings import read_settings
from lsq_widgets.course.errors import CourseError
from lsq_widgets.grading.commands.ledger import Homework
from lsq_widgets.grading.model import LateRule, Policy
from lsq_widgets.grading.store import Course


def course_here() -> Path:
    here = Path.cwd().resolve()
    for folder in (here, here.parent):
        if (folder / SOURCES).is_dir() and here in (folder, folder / SOURCES.parent):
            return folder
    raise CourseError(
        f"There is no {SOURCES} here. Run this in the folder that holds assignments/, "
        "or make such a folder with: lsq init DIR"
    )


def open_course(folder: Path) -> Course:
    directory = CourseDirectory(config=nbgrader_settings(folder))
    return Course(
        folder.resolve() / SOURCES.parent,
        directory.course_id,
        directory.db_url,
        directory.submitted_directory,
        directory.autograded_directory,
        directory.feedback_directory,
    )


def open_homework(folder: Path, name: str) -> Homework:
    settings = read_settings(folder).homework(name)
    policy = Policy(
        settings.due,
        settings.percent_per_day,
        settings.grace_minutes,
        _nbgraders_late_rule(nbgrader_settings(folder)),
    )
    return Homework(open_course(folder), load_assignment(folder.resolve(), name), policy)


def _nbgraders_late_rule(config: Config) -> LateRule | None:
    step = AssignLatePenalties(config=config, log=logging.Logger("late", logging.CRITICAL))
    step.init_plugin()
    is_stock = type(step.plugin_inst) is LateSubmissionPlugin
    if is_stock and step.plugin_inst.penalty_method == "none":
        return None
    return step.plugin_inst.late_submission_penalty
