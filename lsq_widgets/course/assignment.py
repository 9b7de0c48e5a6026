"""Read a homework's source into the record that the grader works from."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from lsq_widgets.course.edition import SOURCES
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.material import (
    homework_files,
    homework_sources,
    read_notebook,
    release_homework,
)
from lsq_widgets.grading.model import Assignment, Cell


def load_assignment(course: Path, name: str) -> Assignment:
    sources = homework_sources(course)
    files = homework_files(course, [name])
    paths = sources.pop(name)
    releases = {path: release_homework(course, path) for path in paths}
    cells = tuple(
        cell for path in paths for cell in _cells(path, *releases[path], qualify=len(paths) > 1)
    )
    prose = "\n".join(cell.text for cell in cells if cell.type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return Assignment(
        name=name,
        title=heading[1].strip()[:80] if heading else name,
        folder=course / SOURCES / name,
        notebooks={path.stem: released.metadata for path, (released, _) in releases.items()},
        cells=cells,
        files={
            path.removeprefix("homework/"): content
            for path, content in files.items()
            if not path.endswith(".ipynb")
        },
        others={other: tuple(_unreleased(theirs)) for other, theirs in sources.items()},
        lessons={},
        follow_through=True,
    )


def _cells(
    path: Path, released: NotebookNode, complete: NotebookNode, qualify: bool = False
) -> Iterator[Cell]:
    solutions = {_grade_id(cell): cell.source for cell in read_notebook(path).cells}
    for cell, whole in zip(released.cells, complete.cells, strict=True):
        grade_id = _grade_id(cell)
        yield Cell(
            notebook=path.stem,
            name=f"{path.stem}/{grade_id}" if qualify and grade_id else grade_id,
            id=cell.get("id", ""),
            type="code" if cell.cell_type == "code" else "markdown",
            text=cell.source,
            complete=whole.source,
            solution=solutions[grade_id] if grade_id in solutions and grade_id else whole.source,
            metadata=cell.metadata,
            attachments=whole.get("attachments", {}),
        )


def _unreleased(paths: list[Path]) -> Iterator[Cell]:
    """Enough to recognise another homework by. A broken one must not stop this one."""
    for path in paths:
        try:
            notebook = read_notebook(path)
        except CourseError:
            continue
        yield from _cells(path, notebook, notebook)


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")
