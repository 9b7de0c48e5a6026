"""The files that students get, on every route: start, publish, site and the grader's sandbox."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from lsq_widgets.course.content.edition import (
    SOURCES,
    Files,
    course_path,
    homework_sources,
    shown_path,
    visible_files,
)
from lsq_widgets.course.content.material import (
    blank_homework,
    notebook_bytes,
    notebook_title,
    read_notebook,
)
from lsq_widgets.course.content.navigation import START_PAGE, Navigation, plain_start_page
from lsq_widgets.course.content.origin import (
    Version,
    by_students_names,
    read_origin,
    renamed_lessons,
)
from lsq_widgets.course.content.selection import Selection, select_homework, select_lessons
from lsq_widgets.course.content.settings import SETTINGS, read_settings
from lsq_widgets.course.content.topics import topic_files
from lsq_widgets.course.errors import CourseError


@dataclass(frozen=True)
class Handout:
    """`files` are laid out as students have them, and `sources` says where each came from.

    `lessons` has each lesson's title, in order. `left_out` are files that no student's cell is
    known to use. `barred` says, of each file that one does use, why it cannot go.
    """

    title: str | None
    files: Files
    sources: Mapping[str, Path]
    lessons: Mapping[str, str]
    renamed: Mapping[str, str]
    left_out: list[str]
    barred: list[str]

    def notes(self) -> list[str]:
        """What to tell the instructor, line by line. Empty if nothing was left out."""
        if not self.left_out:
            return self.barred
        return [
            *self.barred,
            "Left out, since no cell that students get is known to use them:",
            *(f"  {name}" for name in self.left_out),
            f"To give one to students, name it in {SETTINGS}. `exclude` keeps one back for good.",
            "  [files]",
            f"  include = {json.dumps(self.left_out[:1], ensure_ascii=False)}",
        ]


def hand_out(course: Path, homework: Iterable[str]) -> Handout:
    """The lessons, the blanks of the named homework, and all that those use. Writes nothing."""
    settings = read_settings(course)
    lessons = select_lessons(course_path(course, "notebooks"), settings)
    sources = {f"notebooks/{name}": lessons.folder / name for name in sorted(lessons.names)}
    files = {name: path.read_bytes() for name, path in sources.items()}
    notebooks = {name: read_notebook(sources[name]) for name in files if name.endswith(".ipynb")}
    origin = read_origin(lessons.folder.parent)
    renamed = renamed_lessons(origin, {name: Version.of(name, files[name]) for name in notebooks})
    notebooks.setdefault(START_PAGE, plain_start_page())
    lesson_names = sorted(notebooks, key=lambda name: (name != START_PAGE, name))

    selections = [lessons]
    for name in homework:
        blanks = {path: blank_homework(course, path) for path in _sources_of(course, name)}
        selection = select_homework(course / SOURCES / name, settings, blanks)
        selections.append(selection)
        notebooks |= {f"homework/{path.name}": blank for path, blank in blanks.items()}
        for file in sorted(selection.names):
            path, target = selection.folder / file, f"homework/{file}"
            content = notebook_bytes(blanks[path]) if path in blanks else path.read_bytes()
            if files.setdefault(target, content) != content:
                raise CourseError(
                    f"Two homework folders each have a file that would become {target}. "
                    f"Rename {path}."
                )
            sources[target] = path

    every = {f"homework/{p.name}" for paths in homework_sources(course).values() for p in paths}
    navigation = Navigation(notebooks, every - notebooks.keys(), renamed, by_students_names(origin))
    navigation.list_on_start_page(settings.title)
    for name in notebooks:
        navigation.follow(name)
        files[name] = notebook_bytes(notebooks[name])
    return Handout(
        title=settings.title,
        files=files | topic_files(course),
        sources=sources,
        lessons={name: notebook_title(notebooks[name]) or Path(name).stem for name in lesson_names},
        renamed=renamed,
        left_out=[name for each in selections for name in _left_out(course, each)],
        barred=[line for each in selections for line in _barred(course, each)],
    )


def files_beside(course: Path, name: str, blanks: Mapping[Path, NotebookNode]) -> Files:
    """What `hand_out` puts beside a homework's blanks, which are given by their source's path."""
    selection = select_homework(course / SOURCES / name, read_settings(course), blanks)
    paths = {file: selection.folder / file for file in sorted(selection.names)}
    return {file: path.read_bytes() for file, path in paths.items() if path not in blanks}


def _sources_of(course: Path, name: str) -> list[Path]:
    sources = homework_sources(course)
    if name not in sources:
        raise CourseError(
            f"There is no homework called {name!r} in {course / SOURCES}. "
            f"There is: {', '.join(sources) or 'none'}."
        )
    return sources[name]


def _left_out(course: Path, selection: Selection) -> list[str]:
    settled = {selection.folder / name for name in selection.names} | selection.settings.exclude
    return [
        shown_path(course, path) for path in visible_files(selection.folder) if path not in settled
    ]


def _barred(course: Path, selection: Selection) -> Iterator[str]:
    home = shown_path(course, selection.folder)
    for path, user in selection.barred.items():
        is_excluded = path in selection.settings.exclude
        why = f"{SETTINGS} excludes it" if is_excluded else f"it is hidden, or outside {home}/"
        if user:
            yield f"{home}/{user} uses {shown_path(course, path)}, which stays behind: {why}."
