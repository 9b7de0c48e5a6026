"""The questions that each LMS answers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from .class_list import ClassList
from .sheets import Sheet


@dataclass(frozen=True)
class Glimpse:
    """The roll number that is typed in a file, and the text with which it begins."""

    roll_number: str = ""
    start: str = ""


@dataclass(frozen=True)
class Download:
    """`names` are the homework's name and title. `listed` are the ids on the roster."""

    files: Mapping[PurePosixPath, Glimpse]
    names: tuple[str, ...]
    listed: Collection[str] = ()


@dataclass(frozen=True)
class Origin:
    """Whose a file is. A loose file has no `id`, and `late` is None if the LMS does not say.

    `number` grows with each upload, where an LMS gives no time. `original` is the student's own
    name for the file, where the LMS has changed it.
    """

    system: str = ""
    id: str = ""
    name: str = ""
    time: datetime | None = None
    number: int = 0
    late: bool | None = None
    original: str = ""


class Lms:
    """Subclass this in a file of its own in this folder, and it is used."""

    system = ""
    # False where a student gets another id for each homework.
    has_lasting_ids = True
    # True where the feedback takes the name of the student's notebook, and so must be one.
    returns_notebooks = False
    # False where several students' files could have been given such a name by a person.
    is_unmistakable = True
    # What the download leaves unsaid, and the roster can tell.
    caveat = ""

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        """Whose each file is, for the files that are mine. None marks the LMS's own paperwork."""
        return {}

    def class_list(self, sheet: Sheet) -> ClassList | None:
        """Whose each row is, if the sheet is mine."""
        return None

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str | None:
        """What the file `name` must be called to reach whoever handed in that one."""
        return None

    def is_test_student(self, name: str) -> bool:
        return False
