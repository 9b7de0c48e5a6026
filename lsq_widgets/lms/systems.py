"""Put a question to each LMS in turn."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from lsq_widgets.homework import normalise_roll_number

from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import AnonymousCanvas, Canvas
from .class_list import ClassList
from .folders import Folders
from .headings import find_table
from .interface import Download, Lms, Origin, Origins
from .moodle import Moodle
from .sheets import Sheet, SheetError, read_sheets

# Canvas's names are the easiest to meet by chance, and plain folders take whatever is left.
_ALL = (Moodle(), Blackboard(), Brightspace(), AnonymousCanvas(), Canvas(), Folders())


def system(name: str) -> Lms:
    return next((lms for lms in _ALL if lms.system == name), Lms())


def origins(download: Download) -> dict[PurePosixPath, Origin]:
    """Whose each file is. The LMS's own paperwork is left out."""
    found: Origins = {}
    for lms in _ALL:
        rest = {path: file for path, file in download.files.items() if path not in found}
        found |= lms.origins(replace(download, files=rest))
    return {path: origin for path, origin in found.items() if origin}


def class_list_in(sheet: Sheet) -> ClassList | None:
    lists = (lms.class_list(find_table(sheet)) for lms in _ALL)
    return next((found for found in lists if found and found.members), None)


def read_class_list(path: Path) -> ClassList:
    found = next(filter(None, map(class_list_in, read_sheets(path))), None)
    if found is None:
        raise SheetError(
            f"{path} lists no students that I can identify. Head one column 'Roll number' "
            "(or use your LMS's own export), with a student in each row under it."
        )
    ids = [normalise_roll_number(member.id) for member in found.students]
    if twice := [text for text in ids if ids.count(text) > 1]:
        raise SheetError(f"{path} lists {twice[0]} twice, for different students. Fix it.")
    return found
