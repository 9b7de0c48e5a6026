"""The names that have moved to other modules, until their importers follow."""

from lsq_widgets.course.content.blanks import blank_homework, release_homework
from lsq_widgets.course.content.notebooks import notebook_bytes, read_notebook
from lsq_widgets.course.content.settings import nbgrader_settings

__all__ = [
    "blank_homework",
    "nbgrader_settings",
    "notebook_bytes",
    "read_notebook",
    "release_homework",
]
