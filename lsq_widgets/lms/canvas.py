"""Canvas: Download Submissions, the Grades export, and Re-Upload Submissions."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from .class_list import ClassList
from .headings import Table, key_of
from .interface import Download, Lms, Origin, Origins
from .names import names_agree

_ENDING = r"_(?:(?P<number>[1-9]\d*)_(?P<original>.+)|(?:text|link)\.html)$"
_AFTER_NAME = re.compile(rf"(?=_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*){_ENDING})")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+){_ENDING}")
_ASSIGNMENT = r"(?P<title>.*?)\s*[(（]\d+[)）]"
_HIDDEN = (
    "Canvas shows N/A for everyone, as it does while anonymous grades are not posted, and it would "
    "drop these marks. Post the grades first, and then export the sheet from Canvas again."
)


class AnonymousCanvas(Lms):
    system = "anonymous canvas"
    has_lasting_ids = False
    returns_notebooks = True

    def origins(self, download: Download) -> Origins:
        matches = {path: _ANONYMOUS.match(path.name) for path in download.files}
        return {path: self._origin(match) for path, match in matches.items() if match}

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str:
        """Canvas reads the two ids, and gives the file the name of the student's own upload."""
        upload = handed_in.name.partition(":")[0]
        match = _ANONYMOUS.match(upload) or _split(upload, ())
        return upload if match and match["number"] else ""

    def _origin(self, match: re.Match[str]) -> Origin:
        """Canvas labels all late work, so work with no label was in time."""
        name, number = match.string[: match.start()], int(match["number"] or 0)
        original, late = match["original"] or "", bool(match["late"])
        return Origin(self.system, match["id"], name, original, None, number, late)


class Canvas(AnonymousCanvas):
    system = "canvas"
    has_lasting_ids = True
    is_unmistakable = False
    test_student = "Test Student"

    def origins(self, download: Download) -> Origins:
        found: Origins = {}
        uploads = defaultdict(list)
        for path, roll_number in download.files.items():
            if match := _split(path.name, download.listed):
                found[path] = origin = self._origin(match)
                uploads[origin.id].append((origin.name, roll_number, origin.original))
        # Students' own names for their files, such as bsc_2026_17_hw1.ipynb, can look the same.
        shared = sum(map(_are_several_students, uploads.values()))
        others = sum(path.suffix == ".ipynb" for path in download.files.keys() - found.keys())
        return found if len(found) > others and 2 * shared < len(uploads) else {}

    def class_list(self, table: Table) -> ClassList | None:
        sheet, keys = table.sheet, table.keys
        maxima = next((row for row in sheet.rows if "pointspossible" in map(key_of, row)), [])
        has_own_ids = {"sisuserid", "sisloginid"} & set(keys)
        # In an instructor's own list, a small number after a title is its maximum.
        has_long_ids = table.columns(r"(?P<title>.*)[(（]\d{3,}[)）]")
        if "id" not in keys or not (maxima or has_own_ids or (has_long_ids and "student" in keys)):
            return None
        keys[keys.index("id")] = "canvasid"
        members = [
            member
            for member in table.members()
            if member.ids.get(self.system, "").isdigit()
            and not names_agree(member.name, self.test_student)
        ]
        columns = table.columns(_ASSIGNMENT)
        for column in columns:
            # A row may be too short to have this cell.
            cell = slice(column.place, column.place + 1)
            column.maximum = "".join(maxima[cell])
            if all(sheet.rows[member.row][cell] == ["N/A"] for member in members):
                column.refusal = _HIDDEN
        return ClassList(sheet, members, columns, closed="N/A")


def _split(name: str, listed: Collection[str]) -> re.Match[str] | None:
    """The first two numbers are the ids, unless the roster shows that a name ends in one."""
    return min(_AFTER_NAME.finditer(name), key=lambda m: m["id"] not in listed, default=None)


def _are_several_students(uploads: list[tuple[str, str, str]]) -> bool:
    names, roll_numbers, originals = map(set, zip(*uploads, strict=True))
    roll_numbers.discard("")
    # Canvas gives each of one student's uploads a name of its own.
    repeats = not roll_numbers and len(originals) < len(uploads)
    return len(names) > 1 or len(roll_numbers) > 1 or repeats
