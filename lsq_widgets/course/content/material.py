"""The course's notebooks: reading them, and taking the solutions out of homework."""

import logging
import re
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from lsq_widgets.course.content.edition import NBGRADER_CONFIG
from lsq_widgets.course.errors import CourseError

# nbgrader logs the offending cell and then raises; the error alone is reported.
_QUIET = logging.Logger("lsq release", logging.CRITICAL)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook. Mend it or move it away.") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def notebook_title(notebook: NotebookNode) -> str:
    """Its first main heading, or "" if it has none."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else ""


def nbgrader_settings(course: Path) -> Config:
    """The course's nbgrader_config.py, made to work from any folder."""
    settings = course / NBGRADER_CONFIG
    config = PyFileConfigLoader(str(settings)).load_config() if settings.exists() else Config()
    config.CourseDirectory.root = str(settings.parent)
    for part in ("header", "footer"):
        if part in config.IncludeHeaderFooter:
            config.IncludeHeaderFooter[part] = str(
                settings.parent / config.IncludeHeaderFooter[part]
            )
    return config


def blank_homework(course: Path, source: Path) -> NotebookNode:
    """`source` as `nbgrader generate_assignment` releases it, with nothing written anywhere."""
    return release_homework(course, source)[0]


def release_homework(course: Path, source: Path) -> tuple[NotebookNode, NotebookNode]:
    """The blank notebook, and the same with its hidden tests and rubrics still in."""
    # Importing nbgrader takes over a second, which only a release has to spend.
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.preprocessors import SaveCells

    config = nbgrader_settings(course)
    release = GenerateAssignment(CourseDirectory(config=config), config=config, log=_QUIET)
    notebook = complete = read_notebook(source)
    resources = {"metadata": {"path": str(source.parent)}}
    try:
        for step in release.preprocessors:
            if step is SaveCells:
                complete = deepcopy(notebook)
            else:
                notebook, resources = step(parent=release, log=_QUIET)(notebook, resources)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"nbgrader cannot take the solutions out of {source}: {error}") from error
    # nbgrader leaves saved widget state and pasted pictures, and either may show a solution.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for name in list(cell.get("attachments", {})):
            if not any(f"attachment:{spelling}" in cell.source for spelling in (name, quote(name))):
                del cell.attachments[name]
    return notebook, complete
