"""The files that students get, on every route: start, publish and site."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat.v4 import new_markdown_cell

from ..errors import CourseError
from .blanks import Release
from .edition import SOURCES, Files, all_sources, root_with, shown_path
from .markers import visible_secret
from .navigation import START_PAGE, Navigation
from .notebooks import about_cell, notebook_bytes, notebook_title, python_notebook, read_notebook
from .origin import read_origin, renamed_lessons, shipped_titles
from .questions import write_notebook
from .scratch_cells import scratch_cells
from .settings import read_settings
from .student_files import about_undeclared, homework_files, lesson_files
from .topics import topic_files


@dataclass(frozen=True)
class Handout:
    """`files` are laid out as students have them, and `sources` says where each came from.

    `lessons` and `homework` have each notebook's title, in order. `faults` say why the files
    must not go out yet.
    """

    title: str | None
    files: Files
    sources: Mapping[str, Path]
    lessons: Mapping[str, str]
    homework: Mapping[str, str]
    navigation: Navigation
    faults: list[str]


def hand_out(course: Path, homework: Iterable[str], *, checking: bool = False) -> Handout:
    """The lessons, the blanks of the named homework, and their other files.

    An undeclared file or a secret left in a blank stops it, unless the caller is only `checking`.
    """
    title, root = read_settings(course).title, root_with(course, "notebooks")
    given, undeclared = lesson_files(course)
    sources = {shown_path(root, path): path for path in given}
    files = {name: path.read_bytes() for name, path in sources.items()}
    # Every link to the course opens the start page, so a course that drops it gets a plain one.
    notebooks = {START_PAGE: python_notebook(new_markdown_cell("# Start here", id="start"))}
    notebooks |= {name: read_notebook(sources[name]) for name in files if name.endswith(".ipynb")}
    origin = read_origin(root)
    renamed = renamed_lessons(origin, files)

    faults: list[str] = []
    for name in homework:
        write_notebook(course, name)
        releases, given, more = homework_files(course, name)
        undeclared += more
        for path in given:
            target = f"homework/{shown_path(course / SOURCES / name, path)}"
            content = path.read_bytes()
            if release := releases.get(path):
                notebooks[target], content = release.blank, notebook_bytes(release.blank)
                # A damaged marker is the cause of whatever else shows.
                faults += release.marker_faults or _secrets_left(shown_path(course, path), release)
            if files.setdefault(target, content) != content:
                raise CourseError(
                    f"Two homework folders each have a file that would become {target}. "
                    f"Rename {path}."
                )
            sources[target] = path
    faults += about_undeclared(course, undeclared)
    if faults and not checking:
        raise CourseError("\n".join(faults))

    every_homework = {f"homework/{path.name}" for path in all_sources(course)}
    navigation = Navigation(notebooks, every_homework, renamed, shipped_titles(origin))
    navigation.list_on_start_page(title)
    titles: dict[str, dict[str, str]] = {"notebooks": {}, "homework": {}}
    for name, notebook in notebooks.items():
        navigation.follow(name)
        files[name] = notebook_bytes(notebook)
        titles[name.partition("/")[0]][name] = notebook_title(notebook) or Path(name).stem
    return Handout(
        title=title,
        files=files | topic_files(course),
        sources=sources,
        lessons=titles["notebooks"],
        homework=titles["homework"],
        navigation=navigation,
        faults=faults,
    )


def _secrets_left(file: str, release: Release) -> Iterator[str]:
    blank, complete, source, _ = release
    for index, cell in enumerate(blank.cells):
        if secret := visible_secret(cell, complete.cells[index].source):
            yield about_cell(file, index, cell.source, secret)
    for index, secret in scratch_cells(source, blank):
        yield about_cell(file, index, source.cells[index].source, secret)
