"""Decides which files students get. Where nobody has said, it asks and never guesses.

A file goes out if `include` names it, if nbgrader released it, or if the text that students get
names it or its folder. It stays if `exclude` names it. Any other file is undeclared.
"""

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from ..errors import CourseError
from .blanks import Release, release_homework
from .edition import SOURCES, homework_sources, root_with, shown_path, visible_files
from .notebooks import grading_of, is_homework, notebook_text, read_notebook
from .settings import SETTINGS, matching_files, read_settings, release_folder

# Files that go out as text, and so can name more files.
_TEXTS = (".ipynb", ".py", ".md", ".html", ".htm", ".toml")
# nbgrader releases every file, and "Put your code in solution.py" does not mean the instructor's
# own. So a file with such a name, or one that a run of the solution leaves, needs `include`.
_NAMED_LIKE_A_KEY = re.compile(
    r"answer|solution|soln|solved|rubric|secret|(?<![a-z])(keys?|hidden|expected)(?![a-z])",
    re.IGNORECASE,
)
_WRITTEN = (
    r"""(\b[Ss]ave\b[^.\n]*|(save\w*|\.to_\w+|%%writefile)[( ][^\n,]*)\bNAME\b"""
    r"""|\bNAME["'](\)\.write|, *(mode *= *)?["'][wax])"""
)
# Where a path begins: turkey.csv and data/key.csv do not name key.csv.
_START = r"(?<![\w./-])(\./)?"
_FILE = rf"{_START}NAME(?![\w/-]|\.\w)"
# A folder is named as a path, since `data` or "test" alone may be a variable or a word.
_FOLDER = (
    rf"{_START}NAME/([\w-]*[*?{{]|(?!\w))"  # data/ or data/run*.csv
    rf"|{_START}NAME\W* (sub-?)?(folder|directory)\b|\b(folder|directory) \W*NAME\b(?![/.-]\w)"
    r"""|((Path|join|listdir|scandir|walk)\(|sys\.path\.\w+\((0, )?|/ ?)["'](\./)?NAME["']"""
)
_IMPORT = (
    r"(^|[\n`;])[ \t]*"
    r"(from NAME(\.[\w.]+)? import|(import ([\w. ]+, *)*|%run |%load |%aimport )NAME\b(?!\.ipynb))"
)


def lesson_files(course: Path) -> tuple[list[Path], list[Path]]:
    """The files in notebooks/ that students get, and those that are undeclared."""
    folder = root_with(course, "notebooks") / "notebooks"
    files = visible_files(folder)
    lessons = {*folder.glob("*.ipynb"), *folder.glob("quizzes/*.toml")}
    harmless = {path for path in files if not _NAMED_LIKE_A_KEY.search(shown_path(folder, path))}
    return _choose(course, files, lessons, harmless, {})


def lesson_paths(course: Path) -> list[Path]:
    """The lessons that students get, in order."""
    return [path for path in lesson_files(course)[0] if path.suffix == ".ipynb"]


def homework_files(
    course: Path, name: str, *, public: bool = True
) -> tuple[dict[Path, Release], list[Path], list[Path]]:
    """A homework's notebooks by path, the files that students get, and those that are undeclared.

    A notebook with no cell for nbgrader is like any other file, since it may be the instructor's
    own working. Grading is not `public`: students' code gets whatever nbgrader released, even a
    file that looks like a key, since students have it already.
    """
    if name not in (sources := homework_sources(course)):
        raise CourseError(
            f"There is no homework called {name!r} in {course / SOURCES}. "
            f"There is: {', '.join(sources) or 'none'}."
        )
    folder, released = course / SOURCES / name, release_folder(course) / name
    releases = {path: release_homework(course, path) for path in sources[name]}
    blanks = {path: notebook_text(release.blank) for path, release in releases.items()}
    # The templates for AUTOTEST lines are nbgrader's own setting.
    files = [path for path in visible_files(folder) if path.name != "autotests.yml"]
    stated = {path for path, release in releases.items() if is_homework(release.blank)}
    cells = [cell for release in releases.values() for cell in release.source.cells]
    source, shown = "\n".join(cell.source for cell in cells), "\n".join(blanks.values())
    harmless = set()
    for path in files:
        file = shown_path(folder, path)
        copy = released / file
        # A notebook in a sub-folder would go out with its solutions in it.
        is_not_blanked = path.suffix == ".ipynb" and path not in blanks
        if is_not_blanked or _NAMED_LIKE_A_KEY.search(file) or _has(source, _WRITTEN, path.name):
            if public:
                continue
        else:
            harmless.add(path)
        # A copy that differs may be one from which the instructor cut something by hand.
        if copy.is_file() and (path in blanks or copy.read_bytes() == path.read_bytes()):
            stated.add(path)
    tests_and_rubrics = "\n".join(
        line
        for cell in cells
        for line in cell.source.splitlines()
        if line not in shown and not grading_of(cell).get("solution")
    )
    return releases, *_choose(course, files, stated, harmless, blanks, tests_and_rubrics)


def about_undeclared(course: Path, paths: Collection[Path]) -> list[str]:
    """The message that stops a command, with two lines to paste. None if there are no `paths`."""
    names, said = [shown_path(course, path) for path in paths], read_settings(course).files
    lines = [
        "Nothing says whether students should get these files:",
        *(f"  {name}" for name in names),
        f"To give them, put the include line in {SETTINGS}, under [files]. To keep them back, "
        "put the exclude line there. Each replaces the line that you may have already.",
        "[files]",
        f"include = {json.dumps(said.include + names, ensure_ascii=False)}",
        f"exclude = {json.dumps(said.exclude + names, ensure_ascii=False)}",
    ]
    return ["\n".join(lines)] if paths else []


def _choose(
    course: Path,
    files: list[Path],
    stated: set[Path],
    harmless: set[Path],
    blanks: Mapping[Path, str],
    hidden: str = "",
) -> tuple[list[Path], list[Path]]:
    """`stated` go out unless they are excluded, and so do the `harmless` that they name.

    `blanks` has the text that students get in the place of a homework's source.
    A file that the `hidden` text names does not go out with its folder.
    """
    said = read_settings(course).files
    undeclared = set(files) - matching_files(course, said.exclude)
    given = sorted(undeclared & (stated | matching_files(course, said.include)))
    undeclared.difference_update(given)
    for path in given:  # The list grows as it is read.
        if not undeclared or path.suffix not in _TEXTS:
            continue
        if path.suffix == ".ipynb":
            text = blanks.get(path, notebook_text(read_notebook(path)))
        else:
            text = path.read_text(encoding="utf-8", errors="replace")
        by_name = {shown_path(path.parent, file): file for file in files}
        named = {by_name[name] for name in _named_in(text, by_name, hidden)} & harmless & undeclared
        given += named
        undeclared -= named
    return sorted(given), sorted(undeclared)


def _named_in(text: str, names: Collection[str], hidden: str) -> Iterator[str]:
    """The paths among `names` that the text speaks of: each by itself, or by its folder."""
    text = re.sub(r"\\+(?=[\w*{])", "/", unquote(unescape(text)))
    folders = {
        folder
        for folder in set(map(posixpath.dirname, names))
        if folder.strip("./") and _has(text, _FOLDER, folder)
    }
    whole_folders = set(folders)
    # Each match is cut from the text, longest first, so "my data.csv" does not name data.csv too.
    for name in sorted(names, key=len, reverse=True):
        folder, file = posixpath.split(name)
        for spelling in (name, file) if folder in folders else (name,):
            # A name with no dot or slash in it, such as `notes`, may be just a word.
            if re.search("[./]", spelling) and _has(text, _FILE, spelling):
                text = re.sub(_FILE.replace("NAME", re.escape(spelling)), "", text)
                yield name
                if spelling != name:  # Path("data") / "a.csv" names one file, not the folder.
                    whole_folders.discard(folder)
    for name in names:
        module = name.removesuffix(".py")
        folder, file = posixpath.split(module)
        # An import names a module, or a package with all of its modules.
        is_imported = name != module and _has(text, _IMPORT, module.partition("/")[0])
        must_be_named = folder and (file in hidden or file.endswith(".ipynb"))
        if (is_imported or folder in whole_folders) and not must_be_named:
            yield name


def _has(text: str, pattern: str, name: str) -> bool:
    """Whether the text has the pattern, with `name` in the place of NAME."""
    return name in text and bool(re.search(pattern.replace("NAME", re.escape(name)), text))
