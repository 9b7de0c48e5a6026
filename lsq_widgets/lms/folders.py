"""No LMS: loose files, a folder for each student as in nbgrader, and an instructor's own list."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from lsq_widgets.homework import normalise_roll_number

from .class_list import FOLDER, ClassList, Member
from .headings import Table, tidy
from .interface import Download, Lms, Origin, Origins

_COLUMN = (
    r"(?i)(?P<title>.+?)\s*(?:(?:\(|/|\(?out of)\s*(?P<maximum>\d{1,3}(?:[.,]\d+)?)\s*[a-z]*\)?)?"
)


class Folders(Lms):
    system = FOLDER
    is_unmistakable = False

    def origins(self, download: Download) -> Origins:
        return _in_folder(download.files, 0, download.names[0])

    def class_list(self, table: Table) -> ClassList | None:
        sheet = table.sheet
        if table.headings:
            columns = table.columns(_COLUMN)
            return ClassList(sheet, table.members(), columns, table.headings)
        # One column of roll numbers needs no heading.
        rows = [row for row in sheet.rows if any(map(str.strip, row))]
        if not all(re.search(r"\d", row[0]) and not "".join(row[1:]) for row in rows):
            return None
        members = [Member(0, "", normalise_roll_number(tidy(row[0])), {}, (), {}) for row in rows]
        return ClassList(sheet, members)


def _in_folder(roll_numbers: Mapping[PurePosixPath, str], depth: int, homework: str) -> Origins:
    """A sub-folder is one student's, unless it wraps the whole class or a section of it."""
    folders: dict[str, dict[PurePosixPath, str]] = defaultdict(dict)
    for path, roll_number in roll_numbers.items():
        folders["".join(path.parent.parts[depth : depth + 1])][path] = roll_number
    loose = folders.pop("", {})
    found: Origins = dict.fromkeys(loose, Origin())
    for name, files in folders.items():
        students = len(set(files.values()) - {""})
        has_own_files = any(len(path.parts) == depth + 2 for path in files)
        is_alone = len(folders) == 1 and not any(loose.values())
        is_wrapper = students > 2 or (
            is_alone and (students > 1 or not has_own_files or name == homework)
        )
        if is_wrapper and not any(path.parts[depth + 1] == homework for path in files):
            found |= _in_folder(files, depth + 1, homework)
        else:
            found |= dict.fromkeys(files, Origin(FOLDER, name))
    return found
