"""No LMS: loose files, a folder for each student as in nbgrader, and an instructor's own list."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from lsq_widgets.homework import normalise_roll_number

from .class_list import FOLDER, ClassList, Member
from .headings import Table, tidy
from .interface import Download, Lms, Origin
from .sheets import Sheet

_COLUMN = re.compile(
    r"(?P<title>.+?)\s*(?:(?:\(|/|\(?out of)\s*(?P<maximum>\d{1,3}(?:[.,]\d+)?)\s*[a-z]*\)?)?",
    re.IGNORECASE,
)


class Folders(Lms):
    system = FOLDER
    is_unmistakable = False

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        roll_numbers = {path: file.roll_number for path, file in download.files.items()}
        return _in_folder(roll_numbers, 0, download.names[0])

    def class_list(self, sheet: Sheet) -> ClassList | None:
        if table := Table.find(sheet):
            return ClassList(
                sheet, table.top, table.members(), table.columns(_COLUMN), is_plain=True
            )
        rows = {n: row for n, row in enumerate(sheet.rows) if any(map(str.strip, row))}
        if not all(re.search(r"\d", row[0]) and not "".join(row[1:]) for row in rows.values()):
            return None
        members = [Member(n, "", normalise_roll_number(tidy(row[0]))) for n, row in rows.items()]
        return ClassList(sheet, -1, members, is_plain=True)


def _in_folder(
    roll_numbers: dict[PurePosixPath, str], depth: int, homework: str
) -> dict[PurePosixPath, Origin | None]:
    """A sub-folder is one student's, unless it wraps the whole class or a section of it."""
    loose = {path: roll for path, roll in roll_numbers.items() if len(path.parts) == depth + 1}
    found: dict[PurePosixPath, Origin | None] = dict.fromkeys(loose, Origin())
    folders: dict[str, dict[PurePosixPath, str]] = defaultdict(dict)
    for path, roll_number in roll_numbers.items():
        if path not in loose:
            folders[path.parts[depth]][path] = roll_number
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
