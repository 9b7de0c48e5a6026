"""Read a homework's source into the record that the grader works from."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from lsq_widgets.course.content import topics
from lsq_widgets.course.content.edition import SOURCES, homework_sources
from lsq_widgets.course.content.handout import files_beside
from lsq_widgets.course.content.material import notebook_title, read_notebook, release_homework
from lsq_widgets.course.content.settings import read_settings
from lsq_widgets.course.errors import CourseError
from lsq_widgets.grading.model import Assignment, Cell


def load_assignment(course: Path, name: str) -> Assignment:
    sources = homework_sources(course)
    if name not in sources:
        raise CourseError(
            f"There is no homework called {name!r} in {course / SOURCES}. "
            f"There is: {', '.join(sources) or 'none'}."
        )
    paths = sources.pop(name)
    releases = {path: release_homework(course, path) for path in paths}
    blanks = {path: released for path, (released, _) in releases.items()}
    return Assignment(
        name=name,
        title=next(filter(None, map(notebook_title, blanks.values())), name)[:80],
        folder=course / SOURCES / name,
        notebooks={path.stem: _plain(blank.metadata) for path, blank in blanks.items()},
        cells=tuple(
            cell for path in paths for cell in _cells(path, *releases[path], qualify=len(paths) > 1)
        ),
        files=files_beside(course, name, blanks),
        others={other: tuple(_unreleased(theirs)) for other, theirs in sources.items()},
        lessons=topics.lessons(course),
        follow_through=read_settings(course).homework(name).follow_through,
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
            metadata=_plain(cell.metadata),
            attachments=_plain(whole.get("attachments", {})),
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


def _plain(node: NotebookNode) -> dict[str, Any]:
    """Without nbformat's classes, which the grader's workers would have to import."""
    return json.loads(json.dumps(node))
