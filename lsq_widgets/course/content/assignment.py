"""Read a homework's source into the record that the grader works from."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import to_builtins

from lsq_widgets.grading.model import Assignment, Cell

from ..errors import CourseError
from . import topics
from .blanks import Release
from .edition import SOURCES, homework_sources, shown_path
from .markers import marker_fault, visible_secret
from .notebooks import grading_of, is_homework, notebook_title, read_notebook
from .questions import write_notebook
from .settings import nbgrader_settings, read_settings
from .student_files import about_undeclared, homework_files


def load_assignment(course: Path, name: str) -> Assignment:
    """An undeclared file or a damaged marker stops only the running of work.

    So marks that were given earlier can still be opened, changed and exported.
    """
    write_notebook(course, name)
    folder = course / SOURCES / name
    releases, given, undeclared = homework_files(course, name, public=False)
    # The rest are the instructor's own notebooks, which `exclude` keeps back.
    kept = {
        path: release
        for path, release in releases.items()
        if is_homework(release.blank) or path in given + undeclared
    }
    titles = (notebook_title(release.blank) for release in releases.values())
    refusals = [fault for release in kept.values() for fault in release.marker_faults]
    return Assignment(
        name=name,
        title=next(filter(None, titles), name)[:80],
        folder=folder,
        notebooks={path.stem: to_builtins(kept[path].blank.metadata) for path in kept},
        cells=tuple(
            cell for path in kept for cell in _cells(course, path, kept[path], len(releases) > 1)
        ),
        files={
            shown_path(folder, path): path.read_bytes() for path in given if path not in releases
        },
        others={
            other: tuple(_unreleased(course, theirs))
            for other, theirs in homework_sources(course).items()
            if other != name
        },
        lessons=topics.lessons(course),
        follow_through=read_settings(course).follows_through(name),
        refusal="\n".join(refusals + about_undeclared(course, undeclared)),
    )


def _cells(course: Path, path: Path, release: Release, qualify: bool = False) -> Iterator[Cell]:
    """They hold none of nbformat's classes, which the grader's workers would have to import."""
    config = nbgrader_settings(course)
    solutions = {grading_of(cell).get("grade_id"): cell.source for cell in release.source.cells}
    for cell, whole in zip(release.blank.cells, release.complete.cells, strict=True):
        grade_id = grading_of(cell).get("grade_id", "")
        solution = solutions.get(grade_id, whole.source) if grade_id else whole.source
        yield Cell(
            notebook=path.stem,
            name=f"{path.stem}/{grade_id}" if qualify and grade_id else grade_id,
            id=cell.get("id", ""),
            type="code" if cell.cell_type == "code" else "markdown",
            text=cell.source,
            complete=whole.source,
            solution=solution,
            metadata=to_builtins(cell.metadata),
            attachments=to_builtins(whole.get("attachments", {})),
            is_secret=bool(marker_fault(solution, config) or visible_secret(cell, whole.source)),
        )


def _unreleased(course: Path, paths: list[Path]) -> Iterator[Cell]:
    """Enough to recognise another homework by. A broken one must not stop this one."""
    for path in paths:
        with suppress(CourseError):
            notebook = read_notebook(path)
            yield from _cells(course, path, Release(notebook, notebook, notebook, []))
