"""Takes the solutions out of a homework, with nbgrader's own steps and the course's settings.

A blank may still hold a secret. handout.py looks for that before students get it.
"""

import logging
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from nbformat import NotebookNode

from ..errors import CourseError
from .edition import SOURCES, shown_path
from .markers import marker_fault
from .notebooks import about_cell, read_notebook
from .settings import nbgrader_settings

# nbgrader logs the offending cell and then raises; the error alone is reported.
_QUIET = logging.Logger("lsq release", logging.CRITICAL)


class Release(NamedTuple):
    """One notebook of a homework, at each stage of its release."""

    blank: NotebookNode  # what students get
    complete: NotebookNode  # the blank, with its hidden tests and rubrics still in
    source: NotebookNode  # as the instructor wrote it
    marker_faults: list[str]  # a message for each cell whose markers are damaged


def release_homework(course: Path, path: Path) -> Release:
    """Releases a notebook as `nbgrader generate_assignment` does, with nothing written anywhere."""
    # Importing nbgrader takes over a second, which only a release has to spend.
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.preprocessors import SaveCells

    config, source = nbgrader_settings(course), read_notebook(path)
    faults = [
        about_cell(shown_path(course, path), index, cell.source, fault)
        for index, cell in enumerate(source.cells)
        if (fault := marker_fault(cell.source, config))
    ]
    release = GenerateAssignment(CourseDirectory(config=config), config=config, log=_QUIET)
    notebook = complete = deepcopy(source)
    resources = {"metadata": {"path": str(path.parent.resolve())}}
    try:
        # nbgrader looks for autotests.yml, a header and a footer in the folder where it is run.
        with chdir(course / SOURCES.parent):
            for step in release.preprocessors:
                if step is SaveCells:
                    complete = deepcopy(notebook)
                else:
                    notebook, resources = step(parent=release, log=_QUIET)(notebook, resources)
    except Exception as error:  # nbgrader's steps raise many kinds, and Exception itself.
        reason = f"nbgrader cannot take the solutions out of {path}: {error}"
        raise CourseError("\n".join(faults) or reason) from error
    # nbgrader leaves saved widget state and pasted pictures, and either may show a solution.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for name in list(cell.get("attachments", {})):
            if not any(f"attachment:{spelling}" in cell.source for spelling in (name, quote(name))):
                del cell.attachments[name]
    return Release(notebook, complete, source, faults)
