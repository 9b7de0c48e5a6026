"""Which files of a folder students need: those that their notebooks are known to use."""

import glob
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from lsq_widgets.course.content.code_uses import Uses, code_uses
from lsq_widgets.course.content.edition import course_path, shown_path
from lsq_widgets.course.content.links import links
from lsq_widgets.course.content.material import read_notebook
from lsq_widgets.course.content.settings import Settings, read_settings

_PAGES = (".md", ".html", ".htm")


@dataclass
class Selection:
    """`names` start at `folder`. `barred` has the user of each file that cannot go."""

    folder: Path
    settings: Settings
    names: set[str] = field(default_factory=set)
    barred: dict[Path, str] = field(default_factory=dict)
    _read: set[tuple[str, str]] = field(default_factory=set)

    def add_notebook(self, name: str, notebook: NotebookNode) -> None:
        self.names.add(name)
        here = posixpath.dirname(name)
        uses = code_uses(cell.source for cell in notebook.cells if cell.cell_type == "code")
        self._add_uses(uses, name, here, {here})
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                self._add_links(cell.source, name)

    def add(self, name: str, user: str = "", here: str = "", roots: set[str] | None = None) -> None:
        """Add a file and all that it uses. Its code runs in `here` and imports from `roots`."""
        if Path(name).anchor:
            return
        name = shown_path(self.folder, self.folder / name)
        path = self.folder / name
        if (name, here) in self._read or not _is_file(path):
            return
        self._read.add((name, here))
        is_hidden_or_outside = any(part.startswith(".") for part in name.split("/"))
        if is_hidden_or_outside or path in self.settings.exclude:
            if path.suffix != ".ipynb":
                self.barred[path] = user
            return
        if path.suffix == ".ipynb":
            self._add_linked_notebook(name)
            return
        self.names.add(name)
        if path.suffix == ".py":
            code = path.read_text(encoding="utf-8-sig", errors="replace")
            uses = code_uses([code], posixpath.relpath(f"/{name}", f"/{here}"))
            self._add_uses(uses, name, here, roots or {here})
        elif path.suffix in _PAGES:
            self._add_links(path.read_text(encoding="utf-8", errors="replace"), name)

    def _add_linked_notebook(self, name: str) -> None:
        if name not in self.names:
            self.add_notebook(name, read_notebook(self.folder / name))

    def _add_links(self, markdown: str, user: str) -> None:
        for link in links(markdown):
            self.add(link.file(user), user)

    def _add_uses(self, uses: Uses, user: str, here: str, roots: set[str]) -> None:
        roots = roots | {posixpath.join(here, folder) for folder in uses.import_folders}
        names = [posixpath.join(here, path.replace("\\", "/")) for path in uses.paths]
        for pattern in map(posixpath.normpath, uses.patterns):
            # A list of the notebook's own folder, where a key may lie, says nothing of its needs.
            if "/" in pattern and not pattern.startswith(("*", "/", "..")):
                whole = posixpath.join(here, pattern)
                names += glob.glob(whole, root_dir=self.folder, recursive=True)  # noqa: PTH207
        for module in uses.imports:
            names += _module_files(module, user, roots)
        for name in sorted(names):
            self.add(name.replace("\\", "/"), user, here, roots)


class HomeworkSelection(Selection):
    def _add_linked_notebook(self, name: str) -> None:
        """A notebook here may hold solutions, so it goes out only as a blank, or on request."""
        if self.folder / name in self.settings.include:
            super()._add_linked_notebook(name)


def select_lessons(folder: Path, settings: Settings) -> Selection:
    """Every lesson and quiz, what they use, and the files that their text quotes."""
    selection = Selection(folder, settings)
    for path in (*folder.glob("[!.]*.ipynb"), *folder.glob("quizzes/[!.]*.toml")):
        selection.add(path.relative_to(folder).as_posix())
    _add_included(selection)
    for name in [name for name in selection.names if name.endswith(".ipynb")]:
        for cell in read_notebook(folder / name).cells:
            if cell.cell_type == "markdown":
                for quoted in re.findall(r"(?=[\"'`]([^\"'`\n]+\.\w+)[\"'`])", cell.source):
                    selection.add(posixpath.join(posixpath.dirname(name), quoted), name)
    return selection


def lesson_paths(course: Path) -> list[Path]:
    """The lessons that students get, in order."""
    lessons = select_lessons(course_path(course, "notebooks"), read_settings(course))
    return [lessons.folder / name for name in sorted(lessons.names) if name.endswith(".ipynb")]


def select_homework(
    folder: Path, settings: Settings, blanks: Mapping[Path, NotebookNode]
) -> Selection:
    """What the blanks use, and what the solutions use if the blanks tell students of it."""
    selection, solved = HomeworkSelection(folder, settings), HomeworkSelection(folder, settings)
    for path, blank in blanks.items():
        selection.add_notebook(path.name, blank)
        source = read_notebook(path)
        source.cells = [c for c in source.cells if c.metadata.get("nbgrader", {}).get("solution")]
        solved.add_notebook(path.name, source)
    text = "\n".join(cell.source for blank in blanks.values() for cell in blank.cells)
    for name in sorted(solved.names - selection.names):
        if _is_spoken_of(name, text):
            selection.add(name)
    _add_included(selection)
    return selection


def _add_included(selection: Selection) -> None:
    for path in sorted(selection.settings.include):
        if path.is_relative_to(selection.folder):
            selection.add(path.relative_to(selection.folder).as_posix())


def _is_spoken_of(name: str, text: str) -> bool:
    spellings = [rf"(?<![\w./-])(\./)?{re.escape(name)}(?![\w-]|\.\w)"]
    if name.endswith(".py"):
        module = re.escape(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        spellings.append(rf"`{module}[`.]|\bimport {module}\b|\bfrom {module} import\b")
    return bool(re.search("|".join(spellings), text))


def _module_files(module: str, user: str, roots: set[str]) -> Iterator[str]:
    """Every file that importing the dotted name could run."""
    parts = module.lstrip(".").split(".")
    if dots := len(module) - len(module.lstrip(".")):
        roots = {posixpath.join(user, *[".."] * dots)}
    for root in roots:
        for depth in range(1, len(parts) + 1):
            stem = posixpath.join(root, *parts[:depth])
            yield from (f"{stem}.py", f"{stem}/__init__.py")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # most strings in a program are no file's name, and some are too long for one
        return False
