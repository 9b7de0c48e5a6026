"""Brightspace: the download of an assignment's submissions, and the Grades export."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from dateutil import parser

from .class_list import ClassList
from .headings import Table
from .interface import Download, Lms, Origin
from .sheets import Sheet

# The pair of numbers is kept whole: one is the student's and the other the assignment's.
_UPLOAD = re.compile(
    r"(?P<head>(?P<id>\d+-\d+) - (?P<name>.+?) ?- (?P<when>\D*\d.*?))( - (?P<original>.+))?"
)
_YEAR_AND_TIME = re.compile(r"\b\d{4}\b.*\d\d")
_IN_ENGLISH = re.compile(
    r"(?P<day>.*[a-z]{3}.*\d{4}),?\s+(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s*(?P<half>([ap]m)?)",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?)\s+Points Grade\s*(<.*?MaxPoints:(?P<maximum>\d+(?:[.,]\d+)?).*>)?"
)


class Brightspace(Lms):
    system = "brightspace"
    has_lasting_ids = False

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        found: dict[PurePosixPath, Origin | None] = {}
        for path in download.files:
            if match := _upload(path):
                found[path] = Origin(
                    self.system,
                    match["id"],
                    match["name"],
                    _time(match["when"]),
                    original=match["original"] or "",
                )
        indexes = [path for path in download.files if found and path.name == "index.html"]
        return dict.fromkeys(indexes) | found

    def class_list(self, sheet: Sheet) -> ClassList | None:
        """The download's ids are not in it, so it goes by roll number and name together."""
        table = Table.find(sheet)
        if table is None or not {"endoflineindicator", "orgdefinedid"} & set(table.keys):
            return None
        columns = table.columns(_ASSIGNMENT)
        return ClassList(sheet, table.top, table.members(), columns, needs_names=True)

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str | None:
        match = _upload(handed_in)
        return f"{match['head']} - {name}" if match else None


def _upload(path: PurePosixPath) -> re.Match[str] | None:
    """The date may be spelled in any way."""
    matches = filter(None, map(_UPLOAD.fullmatch, path.parts))
    return next((match for match in matches if _YEAR_AND_TIME.search(match["when"])), None)


def _time(when: str) -> datetime | None:
    """Only a date that spells its month in English: in figures, day and month could be swapped."""
    if (match := _IN_ENGLISH.fullmatch(when)) is None:
        return None
    try:
        return parser.parse(match.expand(r"\g<day> \g<hour>:\g<minute> \g<half>"))
    except (ValueError, OverflowError):
        return None
