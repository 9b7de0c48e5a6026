"""The questions that each LMS answers."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from dateutil import parser

from .class_list import ClassList
from .headings import Table


@dataclass(frozen=True)
class Download:
    """`files` has the roll number that is typed in each file, and `starts` its first lines.

    `names` are the homework's name and title. `listed` are the ids on the roster.
    """

    files: Mapping[PurePosixPath, str]
    starts: Mapping[PurePosixPath, str]
    names: tuple[str, ...]
    listed: Collection[str]


@dataclass(frozen=True)
class Origin:
    """Whose a file is. A loose file has no `id`, and `late` is None if the LMS does not say.

    `original` is the student's own name for the file, where the LMS has changed it. `number` grows
    with each upload, where an LMS gives no time.
    """

    system: str = ""
    id: str = ""
    name: str = ""
    original: str = ""
    time: datetime | None = None
    number: int = 0
    late: bool | None = None
    student_number: str = ""


# None marks the LMS's own paperwork.
Origins = dict[PurePosixPath, Origin | None]


class Lms:
    """Subclass this in a file of its own, and add it to the list in systems.py."""

    system = ""
    # False where a student gets another id for each homework.
    has_lasting_ids = True
    # True where the feedback takes the name of the student's notebook, and so must be one.
    returns_notebooks = False
    # False where several students' files could have been given such a name by a person.
    is_unmistakable = True
    # True where the times of the zip's entries are those of the uploads.
    dates_files = False
    # What the download leaves unsaid, and the roster can tell.
    caveat = ""
    # The name of the pretend student with which a teacher tries the course.
    test_student = ""

    def origins(self, download: Download) -> Origins:
        """Whose each file is, for the files that are mine."""
        return {}

    def class_list(self, table: Table) -> ClassList | None:
        """Whose each row is, if the sheet is mine."""
        return None

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str:
        """What the file `name` must be called to reach whoever handed in that one, if any does."""
        return ""


def english_time(text: str) -> datetime | None:
    """Only a date that spells its month in English: in figures, day and month could be swapped."""
    pattern = r"(?i)(.*[a-z]{3}.*\d{4}),?\s+(\d\d?)[:_]?(\d\d(?::\d\d)?\s*(?:[ap]m)?)"
    if match := re.fullmatch(pattern, text):
        with suppress(ValueError, OverflowError):
            return parser.parse(match.expand(r"\1 \2:\3"))
    return None
