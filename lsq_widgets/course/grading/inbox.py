"""Everything received for a homework, over all downloads, and what the instructor decided.

Notebooks are copied, so that a regrade needs no download and the originals are only ever read.
"""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from lsq_widgets.grading.model.limits import Limits
from lsq_widgets.homework import normalise_roll_number

from ..errors import CourseError
from .assignment import Assignment
from .course import read_json, write_file, write_json
from .documents import HandedCell, Unreadable, read_cells
from .downloads import Entry, entries
from .layouts import Owner, find_owners
from .rebuild import rebuild, typed_roll_number
from .results import digest
from .roster import Member

_FORMAT = 1
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")
_OFFICE_FILES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".md", ".db", ".log")
_KINDS = {".pdf": "a PDF", ".html": "a web page", ".htm": "a web page", ".py": "a Python script"}
_IN_ZIP = re.compile(r".*?\.zip:", re.IGNORECASE)
_ROLL_IN_DAMAGED_FILE = re.compile(rb'"ROLL_NUMBER *= *(?:\\"|\')([^"\'\\]{1,40})')


@dataclass
class File:
    """`batch` counts downloads. `fault` says why the file cannot be read, after its name."""

    path: str
    digest: str
    source: str
    batch: int
    modified: float
    roll_number: str = ""
    fault: str = ""
    owner: Owner = field(default_factory=Owner)
    receipts: dict[str, str] = field(default_factory=dict)
    note: str = ""
    # The instructor's decisions, and the name of the student when they were made.
    settled_as: str = ""
    added: bool = False
    true_roll_number: str = ""
    accepted: bool = False
    ignored: bool = False
    separate: bool = False

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path).stem

    @property
    def is_notebook(self) -> bool:
        return not self.fault or self.name.lower().endswith(".ipynb")

    @property
    def identity(self) -> str:
        return self.owner.id or self.roll_number


class Inbox:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.folder = assignment.course.records(assignment.name)
        stored = read_json(self.folder / "inbox.json", {})
        if stored.get("format", _FORMAT) > _FORMAT:
            raise CourseError(f"{self.folder} was written by a later lsq. Upgrade the package.")
        self.files = [
            File(**{**file, "owner": Owner(**file["owner"])}) for file in stored.get("files", [])
        ]
        self.roster = [Member(**member) for member in stored.get("roster", [])]
        self.limits = Limits(**stored.get("limits", {}))

    def save(self) -> None:
        defaults = asdict(Limits())
        limits = {
            name: most for name, most in asdict(self.limits).items() if most != defaults[name]
        }
        stored = {"format": _FORMAT, "files": self.files, "roster": self.roster, "limits": limits}
        write_json(self.folder / "inbox.json", stored)

    def cells(self, file: File) -> list[HandedCell]:
        return read_cells((self.folder / "files" / f"{file.digest}.ipynb").read_bytes())

    def receive(self, source: Path) -> int:
        """Take in a download, and return the number of files in it."""
        arrived = self.read(source)
        self._refuse_other_homework(source, arrived)
        present = {file.identity for file in arrived} - {""}
        by_path = {file.path: file for file in arrived}
        kept = []
        for old in self.files:
            new = by_path.get(old.path)
            is_same_place = new and (old.source == new.source or old.digest == new.digest)
            if new and (old.identity == new.identity != "" or (is_same_place and not old.identity)):
                by_path[old.path] = _replacing(old, new)
            elif old.source != str(source.resolve()) or not source.is_dir():
                kept.append(old)
            elif not _withdrawn(old, present):
                kept.append(replace(old, note=f"{old.name} is no longer in {source.name}"))
        self.files = [*kept, *by_path.values()]
        return len(arrived)

    def read(self, source: Path) -> list[File]:
        assignment, course = self.assignment, self.assignment.course
        if source.is_dir() and assignment.path.is_relative_to(source.resolve()):
            raise CourseError(
                f"{source} holds the course's own solutions. Name the download, or a folder "
                "that holds only what students handed in."
            )
        batch = 1 + max((file.batch for file in self.files), default=0)
        is_collected = source.resolve() == course.submitted.resolve()
        known = {file.digest: file for file in self.files if not file.fault}
        files: dict[PurePosixPath, File] = {}
        receipts: dict[PurePosixPath, dict[str, str]] = {}
        for entry in entries(source, self.limits):
            folders = entry.path.parts[:-1]
            is_other = (
                assignment.other_names.intersection(folders) and assignment.name not in folders
            )
            if is_other or (is_collected and folders[1:2] != (assignment.name,)):
                continue
            if entry.path.name in _RECEIPTS:
                text = entry.content[:200].decode(errors="replace")
                receipts.setdefault(entry.path.parent, {})[entry.path.name] = text
                continue
            while entry.path in files:  # A zip may hold one name twice.
                entry.path = entry.path.with_stem(f"{entry.path.stem} (2)")
            file = File(
                str(entry.path), digest(entry.content), str(source.resolve()), batch, entry.modified
            )
            if file.digest in known:
                file.roll_number = known[file.digest].roll_number
            else:
                self._look_inside(file, entry)
            files[entry.path] = file
        _share_roll_numbers(list(files.values()))
        owners = find_owners({p: file.roll_number for p, file in files.items()}, assignment.name)
        for path, file in files.items():
            file.receipts = receipts.get(path.parent, {})
            file.owner = replace(owners[path], time=_collected_at(file) or owners[path].time)
        return list(_without_paperwork(files.values()))

    def _refuse_other_homework(self, source: Path, arrived: list[File]) -> None:
        """One student's wrong file is held. A whole class's is the wrong download."""
        found: Counter[str | None] = Counter()
        for file in arrived:
            if not file.fault:
                found[self.assignment.recognise(self.cells(file))] += 1
        for other in self.assignment.other_names:
            if found[other] >= 3 and found[other] > 4 * found[self.assignment.name]:
                raise CourseError(
                    f"{source} holds {other}, not {self.assignment.name}. Nothing was graded. "
                    f"Name another download, or run: lsq grade {other} {shlex.quote(str(source))}"
                )

    def _look_inside(self, file: File, entry: Entry) -> None:
        start = entry.content[:40].strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        suffix = entry.path.suffix.lower()
        if entry.fault or not entry.content:
            file.fault = entry.fault or "is empty"
        elif not start.startswith(b"{"):
            suffix = (
                ".pdf" if start.startswith(b"%PDF") else ".html" if start[:1] == b"<" else suffix
            )
            kind = _KINDS.get(suffix)
            file.fault = f"is {kind}, not a notebook" if kind else "is not a notebook"
        else:
            try:
                rebuilt = rebuild(self.assignment, read_cells(entry.content))
            except Unreadable as fault:
                file.fault = str(fault)
                if typed := _ROLL_IN_DAMAGED_FILE.search(entry.content):
                    file.roll_number = normalise_roll_number(typed[1].decode(errors="replace"))
            else:
                file.roll_number = typed_roll_number(self.assignment, rebuilt.cells)
                write_file(self.folder / "files" / f"{file.digest}.ipynb", entry.content)


def _replacing(old: File, new: File) -> File:
    """One student's file has arrived again under the same name."""
    if old.digest == new.digest and old.fault == new.fault:
        return replace(old, owner=new.owner, receipts=new.receipts, source=new.source, note="")
    if old.source != new.source and new.modified < old.modified:
        return replace(old, note=f"not graded: an older {new.name} in {Path(new.source).name}")
    new.separate = old.separate
    if old.roll_number == new.roll_number:
        new.true_roll_number, new.settled_as = old.true_roll_number, old.settled_as
    return new


def _share_roll_numbers(files: list[File]) -> None:
    """A photograph that was zipped with one student's notebook is that student's."""
    zips = defaultdict(list)
    for file in files:
        if found := _IN_ZIP.match(file.path):
            zips[found[0]].append(file)
    for zipped in zips.values():
        if len(roll_numbers := {file.roll_number for file in zipped} - {""}) == 1:
            for file in zipped:
                file.roll_number = file.roll_number if file.is_notebook else min(roll_numbers)


def _withdrawn(old: File, present: set[str]) -> bool:
    """A file gone from its folder is forgotten, unless that would drop a student's only work."""
    return old.identity in present or bool(old.fault and not old.identity)


def _collected_at(file: File) -> str:
    try:
        return parse_utc(file.receipts["timestamp.txt"].strip()).isoformat()
    except (KeyError, ValueError, OverflowError):
        return ""


def _without_paperwork(files: Iterable[File]) -> Iterable[File]:
    """Leave out the roster that lies among loose notebooks, and a notebook's own printed copy."""
    files = list(files)
    notebooks = {file.stem for file in files if file.is_notebook}
    for file in files:
        is_paperwork = file.name.lower().endswith(_OFFICE_FILES) or file.stem.lower() == "readme"
        if file.is_notebook or file.owner.id or not (is_paperwork or file.stem in notebooks):
            yield file
