"""The course's notebooks: reading them, and taking the solutions out of homework."""

import logging
import re
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from lsq_widgets.course.edition import (
    NBGRADER_CONFIG,
    SOURCES,
    Files,
    course_path,
    homework_sources,
    visible_files,
)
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


def lecture_paths(course: Path) -> list[Path]:
    return sorted(course_path(course, "notebooks").glob("[!.]*.ipynb"))


def homework_files(course: Path, names: Iterable[str]) -> Files:
    """The blank notebooks of the homework in `names`, and the data files that they name."""
    sources = homework_sources(course)
    files: Files = {}
    for name in names:
        if name not in sources:
            raise CourseError(
                f"There is no homework called {name!r} in {course / SOURCES}. "
                f"There is: {', '.join(sources) or 'none'}."
            )
        folder = course / SOURCES / name
        blanks = {path: blank_homework(course, path) for path in sources[name]}
        contents = {path: notebook_bytes(blank) for path, blank in blanks.items()}
        contents |= {path: path.read_bytes() for path in _named_files(folder, blanks.values())}
        for path, content in contents.items():
            target = f"homework/{path.relative_to(folder).as_posix()}"
            if files.setdefault(target, content) != content:
                raise CourseError(
                    f"Two homework folders each have a file that would become {target}. "
                    f"Rename {path}."
                )
    return files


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


def _named_files(folder: Path, notebooks: Iterable[NotebookNode]) -> list[Path]:
    """A file goes out only if students' cells name it, so stray notes and marks stay behind."""
    text = "\n".join(cell.source for notebook in notebooks for cell in notebook.cells)
    names = {path: path.relative_to(folder).as_posix() for path in visible_files(folder)}
    return [
        path
        for path, name in names.items()
        if path.suffix != ".ipynb"
        and any(
            f"{opening}{spelling}" in text
            for opening in ('"', "'", "](", "./")
            for spelling in (name, quote(name))
        )
    ]
