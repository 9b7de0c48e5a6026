"""What a course was given by `lsq init` or `lsq update`, and what has become of each file."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import nbformat
from nbformat import NotebookNode

from lsq_widgets.grading.store.files import read_record
from lsq_widgets.notebook.saving import write_atomically

from .edition import (
    NBGRADER_CONFIG,
    QUESTIONS,
    SOURCES,
    Files,
    digest,
    edition_root,
    homework_of,
    read_files,
)
from .notebooks import grading_of, notebook_title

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
!/assignments/questions/
!/assignments/source/
!/assignments/nbgrader_config.py
!/assignments/autotests.yml
*.db
/lsq-demo/
/*.csv
/*.ods
/*.tsv
/*.xls
/*.xlsx
/*.zip
"""


class Version(msgspec.Struct, frozen=True):
    """`writing` is a digest of what a person wrote in a file, and `whole` of all of it.

    A notebook is known by the ids of its `cells`, whatever it is called.
    """

    writing: str
    whole: str
    title: str = ""
    cells: list[str] = []

    @classmethod
    def of(cls, name: str, content: bytes) -> "Version":
        whole = digest(content)[:20]
        if name.endswith(".ipynb"):
            with suppress(ValueError, AttributeError, TypeError):  # It cannot be read.
                notebook = nbformat.v4.to_notebook(json.loads(content))
                # Shift+Enter in the last cell adds an empty one.
                cells = [cell for cell in notebook.cells if cell.source.strip()]
                writing = json.dumps(
                    [notebook.metadata.get("lsq"), *map(_writing, cells)], sort_keys=True
                )
                ids = [cell.id for cell in cells if "id" in cell]
                return cls(digest(writing.encode())[:20], whole, notebook_title(notebook), ids)
        return cls(whole, whole)


Origin = dict[str, Version]  # by the name that the file was shipped under


def shipped_files() -> Files:
    """The instructor's edition of this release."""
    parts = "notebooks", QUESTIONS, SOURCES, NBGRADER_CONFIG, "binder"
    return read_files(edition_root(), *parts) | {".gitignore": _IGNORED.encode()}


def read_origin(course: Path) -> Origin:
    """Empty for a folder that has been given nothing yet."""
    if (course / RECORD).exists():
        return read_record(course / RECORD, Origin)
    first = read_record(_FIRST_RELEASE, Origin)
    ours = (name for name in first if name.startswith(("notebooks/", "binder/hub/")))
    return first if any((course / name).exists() for name in ours) else {}


def shipped_titles(origin: Origin) -> dict[str, str]:
    """The title that each notebook came with, by the name that students' links call it."""
    return {
        f"homework/{Path(name).name}" if homework_of(name) else name: version.title
        for name, version in origin.items()
        if name.endswith(".ipynb")
    }


def write_origin(course: Path, origin: Origin) -> None:
    stored = msgspec.json.encode(origin, order="sorted")
    write_atomically(course / RECORD, msgspec.json.format(stored, indent=1))


def present_version(course: Path, name: str) -> Version | None:
    path = course / name
    return Version.of(name, path.read_bytes()) if path.is_file() else None


def edited_files(course: Path, origin: Origin) -> list[str]:
    """The shipped files that the instructor has changed, but not renamed or deleted."""
    return [
        name
        for name, given in origin.items()
        if (present := present_version(course, name)) and present.writing != given.writing
    ]


def is_generated(path: Path) -> bool:
    """Whether it is a notebook that lsq wrote from questions, and that nobody has edited since.

    Such a notebook has the digest of its own writing in its metadata.
    """
    content = path.read_bytes() if path.is_file() else b""
    return Version.of(path.name, content).writing.encode() in content


def renamed_lessons(origin: Origin, files: Files) -> dict[str, str]:
    """The present name of each shipped lesson that is among `files` under another."""
    added = {name: Version.of(name, files[name]).cells for name in files.keys() - origin.keys()}
    renamed = {}
    for name in sorted(origin.keys() - files.keys()):
        ids = set(origin[name].cells)
        shared = {
            other: count
            for other, cells in added.items()
            if 2 * (count := len(ids.intersection(cells))) > min(len(ids), len(cells))
        }
        best = [other for other, count in shared.items() if count == max(shared.values())]
        if len(best) == 1 and name.startswith("notebooks/"):
            renamed[name] = best[0]
    return renamed


def _writing(cell: NotebookNode) -> list[Any]:
    """A cell, without all that running or saving it can change."""
    about, grading = cell.metadata, grading_of(cell)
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
