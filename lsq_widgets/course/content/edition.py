"""Where a course's files are: the instructor's own folder, or the edition this package ships."""

import hashlib
import os
import re
from pathlib import Path

from ..errors import CourseError

Files = dict[str, bytes]  # contents by relative path, written with "/"

SOURCES = Path("assignments", "source")
# Not among the sources, since nbgrader would release the file with its homework.
QUESTIONS = Path("assignments", "questions")
NBGRADER_CONFIG = Path("assignments", "nbgrader_config.py")
STUDENT_VIEW = "binder/jupyter"
# What Jupyter, Python, editors and file browsers leave in a folder.
_JUNK = re.compile(
    r"(^|/)(\.|~\$|__pycache__/|__MACOSX/|(Thumbs\.db|desktop\.ini|Icon\r)$)|(~|\.pyc)$", re.I
)


def edition_root() -> Path:
    """The folder holding the shipped `notebooks/`, `assignments/` and `binder/`."""
    here = Path(__file__).resolve().parents[1]
    in_wheel = here / "shipped"
    return in_wheel if in_wheel.is_dir() else here.parents[1]


def course_here() -> Path:
    """The course in whose folder, or in whose assignments/, the command was run."""
    here = Path.cwd().resolve()
    course = here.parent if here.name == "assignments" and not (here / SOURCES).is_dir() else here
    if not (course / SOURCES).is_dir():
        raise CourseError(
            f"{here} is not a course. There is no {SOURCES} here. Run this in the folder that "
            "holds assignments/, or make such a folder with: lsq init DIR"
        )
    return course


def course_root() -> Path:
    """The working folder if it is a course, or else the shipped edition."""
    here = Path.cwd().resolve()
    return here if (here / "assignments").is_dir() else edition_root()


def root_with(course: Path, part: str) -> Path:
    """The course if it has this file or folder, and otherwise the shipped edition."""
    return course if (course / part).exists() else edition_root()


def homework_sources(course: Path) -> dict[str, list[Path]]:
    """The source notebooks of each homework, by name. A new file of questions has none yet."""
    sources: dict[str, list[Path]] = {name: [] for name in question_files(course)}
    for path in all_sources(course):
        sources.setdefault(path.parent.name, []).append(path)
    return dict(sorted(sources.items()))


def question_files(course: Path) -> dict[str, Path]:
    """The file of each homework that is written as Questions, by the homework's name."""
    return {path.stem: path for path in sorted((course / QUESTIONS).glob("[!.]*.py"))}


def all_sources(course: Path) -> list[Path]:
    return sorted((course / SOURCES).glob("[!.]*/[!.]*.ipynb"))


def homework_of(name: str) -> str:
    """The homework that a file of the course belongs to, or "" for any other file."""
    path = Path(name)
    if path.parent == QUESTIONS:
        return path.stem.partition("-")[0]  # hw2-residuals.png belongs to hw2.
    return path.parts[len(SOURCES.parts)] if path.parent.is_relative_to(SOURCES) else ""


def shown_path(course: Path, path: Path) -> str:
    """A file's name in messages: from the course's folder, with "/" on every system."""
    return Path(os.path.relpath(path, course)).as_posix()


def visible_files(folder: Path) -> list[Path]:
    """Every file under `folder` but checkpoints, saved widget entries, caches and the like.

    The path of a file gives that file alone.
    """
    if folder.is_file():
        return [folder]
    paths = filter(Path.is_file, folder.rglob("*"))
    return sorted(path for path in paths if not _JUNK.search(shown_path(folder, path)))


def read_files(root: Path, *parts: str | Path) -> Files:
    """The visible files that `parts` name or hold, each by its path from `root`."""
    paths = (path for part in parts for path in visible_files(root / part))
    return {shown_path(root, path): path.read_bytes() for path in paths}


def digest(content: bytes) -> str:
    """The same whichever line ends git checked the file out with."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def write_missing(folder: Path, files: Files) -> list[str]:
    """Write the files that `folder` lacks. Returns those that it has in another version."""
    kept = []
    for name, content in files.items():
        path = folder / name
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif not path.is_file() or path.read_bytes() != content:
            kept.append(name)
    return kept


def refuse_overlap(folder: Path, course: Path) -> None:
    """Stop if students' files in `folder` would sit beside, or inside, an instructor's files."""
    folder = folder.resolve()
    for root in (course, edition_root(), folder):
        if (root / SOURCES).is_dir() and root.is_relative_to(folder):
            raise CourseError(
                f"{folder} holds the solutions ({root / SOURCES}), so it cannot be given to "
                "students. Name a new folder."
            )
        for part in ("notebooks", "assignments", "binder", "lsq_widgets"):
            if folder.is_relative_to(root / part):
                raise CourseError(
                    f"{folder} is among the course's own files. "
                    f"Name a folder outside {root / part}."
                )
