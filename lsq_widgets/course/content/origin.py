"""What a course was given by `lsq init` or `lsq update`, and what has become of each file."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from lsq_widgets.course.content.edition import (
    NBGRADER_CONFIG,
    SOURCES,
    Files,
    edition_root,
    homework_of,
    visible_files,
)
from lsq_widgets.course.content.material import notebook_title
from lsq_widgets.course.errors import CourseError
from lsq_widgets.notebook.saving import write_atomically

RECORD = ".lsq-origin.json"
# Version 0.1.0 kept no record, so its files are listed here.
_FIRST_RELEASE = Path(__file__).with_name("first_release.json")
_GRADING = ("grade", "solution", "locked", "task", "grade_id")
_IGNORED = """\
.ipynb_checkpoints/
.lsq_saved/
.venv/
__pycache__/

# Students' records, past terms too. In assignments/, only sources and settings are tracked.
/assignments/*
!/assignments/source/
!/assignments/nbgrader_config.py
*.db
/lsq-demo/
/*.csv
/*.ods
/*.tsv
/*.xls
/*.xlsx
/*.zip
"""


@dataclass(frozen=True)
class Version:
    """`writing` is a digest of what a person wrote in a file, and `whole` of all of it.

    A notebook is known by the ids of its `cells`, whatever it is called.
    """

    writing: str
    whole: str
    title: str = ""
    cells: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, content: bytes) -> "Version":
        whole = _digest(content.replace(b"\r\n", b"\n"))
        if not name.endswith(".ipynb"):
            return cls(whole, whole)
        try:
            notebook = nbformat.v4.to_notebook(json.loads(content))
            # Shift+Enter in the last cell adds an empty one.
            cells = [cell for cell in notebook.cells if cell.source.strip()]
            writing = json.dumps(
                [notebook.metadata.get("lsq"), *map(_writing, cells)], sort_keys=True
            )
        except (ValueError, AttributeError, TypeError):
            return cls(whole, whole)
        ids = [cell.id for cell in cells if "id" in cell]
        return cls(_digest(writing.encode()), whole, notebook_title(notebook), ids)


Origin = dict[str, Version]  # by the name that the file was shipped under


def shipped_files() -> Files:
    """The instructor's edition of this release."""
    root = edition_root()
    paths = [root / NBGRADER_CONFIG]
    for part in ("notebooks", SOURCES, "binder"):
        paths += visible_files(root / part)
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return files | {".gitignore": _IGNORED.encode()}


def read_origin(course: Path) -> Origin:
    """Empty for a folder that has been given nothing yet."""
    if (course / RECORD).exists():
        return _read(course / RECORD)
    first = _read(_FIRST_RELEASE)
    ours = (name for name in first if name.startswith(("notebooks/", "binder/hub/")))
    return first if any((course / name).exists() for name in ours) else {}


def by_students_names(origin: Origin) -> Origin:
    """The notebooks of `origin`, under the names that students' links call them."""
    return {
        f"homework/{Path(name).name}" if homework_of(name) else name: version
        for name, version in origin.items()
        if name.endswith(".ipynb")
    }


def write_origin(course: Path, origin: Origin) -> None:
    lines = (f" {json.dumps(name)}: {json.dumps(asdict(origin[name]))}" for name in sorted(origin))
    write_atomically(course / RECORD, "{\n" + ",\n".join(lines) + "\n}\n")


def renamed_lessons(origin: Origin, lessons: Origin) -> dict[str, str]:
    """The present name of each shipped lesson that is among `lessons` under another."""
    renamed = {}
    for name in sorted(origin.keys() - lessons.keys()):
        ids = set(origin[name].cells)
        shared = {
            other: count
            for other, lesson in lessons.items()
            if 2 * (count := len(ids & set(lesson.cells))) > min(len(ids), len(lesson.cells))
            and other not in origin
        }
        best = [other for other, count in shared.items() if count == max(shared.values())]
        if len(best) == 1 and name.startswith("notebooks/"):
            renamed[name] = best[0]
    return renamed


def _read(path: Path) -> Origin:
    try:
        return {name: Version(**entry) for name, entry in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path}, the list of the files that the course began with, is damaged. "
            "Restore it with git, or delete it."
        ) from error


def _writing(cell: NotebookNode) -> list[Any]:
    """A cell, without all that running or saving it can change."""
    about, grading = cell.metadata, cell.metadata.get("nbgrader", {})
    choices = [
        *(grading.get(key) for key in _GRADING),
        float(grading.get("points") or 0),
        sorted(about.get("tags", [])),
        about.get("lsq"),
        about.get("slideshow", {}).get("slide_type"),
        about.get("jupyter", {}).get("source_hidden"),
        cell.get("attachments"),
    ]
    return [cell.cell_type, cell.source.rstrip(), *(choice or None for choice in choices)]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
