"""Canvas: Download Submissions, the Grades export, and Re-Upload Submissions."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from .class_list import ClassList
from .headings import Table, plain
from .interface import Download, Lms, Origin
from .names import names_agree
from .sheets import Sheet

_ENDING = r"(?P<id>[1-9]\d*)_(?:(?P<number>[1-9]\d*)_(?P<original>.+)|(?:text|link)\.html)"
_AFTER_NAME = re.compile(rf"(?=_(?P<late>LATE_|late_)?{_ENDING}$)")
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:(?P<number>\d+)_(?P<original>.+)|(?:text|link)\.html)"
)
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*[(（]\d+[)）]")


class Canvas(Lms):
    system = "canvas"
    returns_notebooks = True
    is_unmistakable = False

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        found: dict[PurePosixPath, Origin | None] = {}
        uploads = defaultdict(list)
        for path, file in download.files.items():
            if match := _split(path.name, download.listed):
                name, number = path.name[: match.start()], int(match["number"] or 0)
                late, original = bool(match["late"]), match["original"] or ""
                found[path] = Origin(self.system, match["id"], name, None, number, late, original)
                uploads[match["id"]].append((name, file.roll_number, original))
        # Students' own names for their files, such as bsc_2026_17_hw1.ipynb, can look the same.
        shared = sum(map(_are_several_students, uploads.values()))
        others = sum(path.suffix == ".ipynb" for path in download.files.keys() - found.keys())
        return found if len(found) > others and 2 * shared < len(uploads) else {}

    def class_list(self, sheet: Sheet) -> ClassList | None:
        table = Table.find(sheet)
        if table is None or "id" not in table.keys:
            return None
        maxima = next((row for row in sheet.rows if "pointspossible" in map(plain, row)), [])
        columns = [
            replace(column, maximum="".join(maxima[column.place : column.place + 1]))
            for column in table.columns(_ASSIGNMENT)
        ]
        has_own_ids = {"sisuserid", "sisloginid"} & set(table.keys)
        # In an instructor's own list, a small number after a title is its maximum.
        has_long_ids = any(re.search(r"\d{3}[)）]", table.headings[c.place]) for c in columns)
        if not (maxima or has_own_ids or (has_long_ids and "student" in table.keys)):
            return None
        members = []
        for index, cells in table.rows():
            member = table.member(index, cells | {"id": ""})
            if cells.get("id", "").isdigit() and not self.is_test_student(member.name):
                others = tuple(filter(None, member.other_ids))
                ids = {self.system: cells["id"], **member.ids}
                members.append(replace(member, ids=ids, other_ids=others))
        return ClassList(sheet, table.top, members, columns)

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str | None:
        return _upload_name(handed_in)

    def is_test_student(self, name: str) -> bool:
        return names_agree(name, "Test Student")


class AnonymousCanvas(Lms):
    system = "anonymous canvas"
    has_lasting_ids = False
    returns_notebooks = True

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        return {
            path: Origin(
                self.system,
                m["id"],
                "",
                None,
                int(m["number"] or 0),
                bool(m["late"]),
                m["original"] or "",
            )
            for path in download.files
            if (m := _ANONYMOUS.fullmatch(path.name))
        }

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str | None:
        return _upload_name(handed_in)


def _upload_name(handed_in: PurePosixPath) -> str | None:
    """Canvas reads the two ids, and gives the file the name of the student's own upload."""
    upload = handed_in.name.partition(":")[0]
    match = _split(upload, ()) or _ANONYMOUS.fullmatch(upload)
    return upload if match and match["number"] else None


def _split(name: str, listed: Collection[str]) -> re.Match[str] | None:
    """The first two numbers are the ids, unless the roster shows that a name ends in one."""
    splits = [] if _ANONYMOUS.fullmatch(name) else list(_AFTER_NAME.finditer(name))
    return next((m for m in splits if m["id"] in listed), None) or next(iter(splits), None)


def _are_several_students(uploads: list[tuple[str, str, str]]) -> bool:
    names, roll_numbers, originals = map(set, zip(*uploads, strict=True))
    roll_numbers.discard("")
    # Canvas gives each of one student's uploads a name of its own.
    repeats = not roll_numbers and len(originals) < len(uploads)
    return len(names) > 1 or len(roll_numbers) > 1 or repeats
