"""The published folder, and the record that tells our files from everyone else's."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from lsq_widgets.notebook.saving import write_atomically

from ...content.edition import Files, digest, shown_path
from ...errors import CourseError

RECORD = ".lsq-published.json"
_DRAFTS = ".lsq-drafts"


class Record(Struct):
    """What a publication chose and wrote."""

    repo: str | None = None
    homework: list[str] | None = None
    files: dict[str, str] = {}  # digests by path
    command: str = "publish"


class Changes(Struct):
    write: list[str] = []
    remove: list[str] = []
    edited: list[str] = []  # changed in the folder, and left that way


def plan(folder: Path, before: Record, files: Files) -> Changes:
    """What to write and remove. Refuses if that would lose anything that someone else made."""
    changes = Changes()
    in_the_way = []
    for name in sorted({*files, *before.files}):
        path = _inside(folder, name)
        wanted = digest(files[name]) if name in files else None
        present = digest(path.read_bytes()) if path.exists() else None
        if present == wanted:
            continue
        if present is None or present == before.files.get(name):
            (changes.write if wanted else changes.remove).append(name)
        elif wanted == before.files.get(name):
            changes.edited.append(name)
        else:
            in_the_way.append(name)
    if in_the_way:
        raise CourseError(
            f"It would replace or remove files in {folder} that were made "
            "or changed there:\n"
            + "".join(f"  {name}\n" for name in in_the_way)
            + "Make the changes that you want in your course, move these files away, "
            "and publish again."
        )
    return changes


def other_files(folder: Path, files: Files, changes: Changes) -> Iterator[tuple[str, bytes]]:
    """The files that will stand in `folder` beside the ones that we write."""
    ours = {*files, *changes.remove, RECORD}.difference(changes.edited)
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name not in (".git", "__pycache__", _DRAFTS)
            and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for path in (Path(parent, name) for name in sorted([*subfolders, *names])):
            name = shown_path(folder, path)
            if path.is_symlink():
                # git would push only the link, but a zip or a copy would take what it points to.
                raise CourseError(f"{path} is a link: remove it first.")
            if path.is_file() and name not in ours:
                yield name, path.read_bytes()


def apply(folder: Path, files: Files, changes: Changes, record: Record) -> None:
    """Nothing is replaced until all is on the disk, so a full disk leaves the last one whole.

    The record is written last, so an interrupted run is finished by running it again.
    """
    drafts = folder / _DRAFTS
    drafts.mkdir(parents=True, exist_ok=True)
    try:
        for number, name in enumerate(changes.write):
            (drafts / str(number)).write_bytes(files[name])
        for number, name in enumerate(changes.write):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (drafts / str(number)).replace(folder / name)
    finally:
        shutil.rmtree(drafts)
    for name in changes.remove:
        (folder / name).unlink()
        with suppress(OSError):  # stops at the first folder that still holds something
            os.removedirs((folder / name).parent)
    record.files = {name: digest(files[name]) for name in sorted(files)}
    write_atomically(folder / RECORD, msgspec.json.format(msgspec.json.encode(record), indent=1))


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if path.resolve() != path or not path.is_relative_to(folder) or ".git" in Path(name).parts:
        raise CourseError(
            f"{path} leads out of the published files, through a link or "
            f"an entry in {RECORD}. Remove that, or publish into a new folder."
        )
    if blocker := next((parent for parent in path.parents if parent.is_file()), None):
        raise CourseError(f"{blocker} is a file where a folder must go.")
    return path
