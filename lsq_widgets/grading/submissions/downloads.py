"""List the files in a zip or a folder. Nothing is unpacked by name, so nothing can land astray."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..model import MB, GradingError, Limits

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_READ_FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass
class Entry:
    """`fault` completes a sentence that begins with the file's name. There is then no content.

    `time` is the one that a zip gives it. Copying changes the time of a file on disk.
    """

    path: PurePosixPath
    size: int
    time: str = ""
    content: bytes = b""
    fault: str = ""

    def read(self, open_file: Callable[[], IO[bytes]], limits: Limits) -> "Entry":
        if self.size > limits.notebook_mb * MB:
            return replace(self, fault=f"is over {limits.describe('notebook_mb')}")
        try:
            with open_file() as stream:
                # No more than the stated size, which in a zip may be a lie.
                return replace(self, content=stream.read(self.size))
        except _READ_FAULTS:
            return replace(self, fault="is damaged, needs a password, or may not be read")


def entries(source: Path, limits: Limits) -> Iterator[Entry]:
    """One file at a time, with the contents of any zip that a student handed in."""
    if source.is_dir():
        found = _in_folder(source, limits)
    elif not source.exists():
        raise GradingError(f"There is no file or folder called {source}.")
    elif source.suffix.lower() == ".zip" or zipfile.is_zipfile(source):
        found = _in_zip(source, source.name, limits)
    elif source.suffix.lower() in (".gz", ".tgz", ".tar", ".7z", ".rar"):
        raise GradingError(f"{source} is not a zip. Unpack it, and name the folder instead.")
    else:
        found = iter([_on_disk(source.resolve(), source.name, limits)])
    for entry in found:
        if entry.path.suffix.lower() == ".zip" and not entry.fault:
            yield from _handed_in_zip(entry, limits)
        else:
            yield entry


def _in_folder(folder: Path, limits: Limits) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if (path.is_symlink() or not path.is_dir()) and not any(map(_is_clutter, name.parts)):
            yield _on_disk(path, name.as_posix(), limits)


def _on_disk(path: Path, name: str, limits: Limits) -> Entry:
    entry = Entry(PurePosixPath(name.encode(errors="replace").decode()), path.lstat().st_size)
    if path.is_symlink() or not path.is_file():
        # It could point at the solutions, or at another student's work.
        return replace(entry, fault="is a link and not a file")
    return entry.read(lambda: path.open("rb"), limits)


def _in_zip(file: Path | io.BytesIO, name: str, limits: Limits) -> Iterator[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except _READ_FAULTS:
        raise GradingError(f"{name} is not a complete zip. Download it again.") from None
    with archive:
        members = archive.infolist()
        if len(members) > limits.zip_entries:
            raise GradingError(f"{name} is over {limits.describe('zip_entries')}.")
        if sum(member.file_size for member in members) > limits.zip_mb * MB:
            raise GradingError(f"{name} unpacks to more than {limits.describe('zip_mb')}.")
        for member in members:
            parts = [p for p in member.filename.replace("\\", "/").split("/") if p.strip(".")]
            if parts and not member.is_dir() and not any(map(_is_clutter, parts)):
                time = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*member.date_time)
                entry = Entry(PurePosixPath(*parts), member.file_size, time)
                yield entry.read(partial(archive.open, member), limits)


def _handed_in_zip(outer: Entry, limits: Limits) -> list[Entry]:
    """Its files, named so that they belong to whoever handed the zip in."""
    small = replace(limits, zip_mb=4 * limits.notebook_mb, zip_entries=1000)
    try:
        files = list(_in_zip(io.BytesIO(outer.content), outer.path.name, small))
    except GradingError:
        return [replace(outer, fault="is a zip that is damaged or too large")]
    for inner in files:
        if inner.path.suffix.lower() == ".zip":
            inner.fault = "is a zip inside a zip, which you must unpack yourself"
        inner.path = outer.path.with_name(":".join([outer.path.name, *inner.path.parts]))
        inner.time = outer.time
    return files or [replace(outer, fault="is an empty zip")]


def _is_clutter(name: str) -> bool:
    # Moodle's ". Name_17_…" is a student with one name, whose other is entered as a dot.
    is_hidden = name.startswith((".", "~$")) and "_assignsubmission_" not in name
    return is_hidden or name.startswith("._") or name.lower() in _CLUTTER
