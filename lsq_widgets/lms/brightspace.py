"""Brightspace: the download of an assignment's submissions, and the Grades export."""

import re
from pathlib import PurePosixPath

from .class_list import ClassList
from .headings import Table
from .interface import Download, Lms, Origin, Origins, english_time

# The pair of numbers is kept whole: one is the student's and the other the assignment's. Some
# colleges put their own student number before the name. The date may be spelled in any way.
_UPLOAD = re.compile(
    r"(?P<head>(?P<id>\d+-\d+) - ((?P<number>\S+) - (?=\D+- ))?(?P<name>.+?) ?- "
    r"(?P<when>\D*\d.*?))( - (?P<original>.+))?"
)
_YEAR_AND_TIME = re.compile(r"\b\d{4}\b.*\d\d")
_ASSIGNMENT = r"(?P<title>.*?)\s+Points Grade\s*(<.*?MaxPoints:(?P<maximum>\d+(?:[.,]\d+)?).*>)?"


class Brightspace(Lms):
    system = "brightspace"
    has_lasting_ids = False

    def origins(self, download: Download) -> Origins:
        found: Origins = {
            path: Origin(
                self.system,
                match["id"],
                match["name"],
                match["original"] or "",
                english_time(match["when"]),
                student_number=match["number"] or "",
            )
            for path in download.files
            if (match := _upload(path))
        }
        indexes = [path for path in download.files if found and path.name == "index.html"]
        return dict.fromkeys(indexes) | found

    def class_list(self, table: Table) -> ClassList | None:
        """The download's ids are not in it, so it goes by roll number and name together."""
        if not {"endoflineindicator", "orgdefinedid"} & set(table.keys):
            return None
        columns = table.columns(_ASSIGNMENT)
        return ClassList(table.sheet, table.members(), columns, needs_names=True)

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str:
        match = _upload(handed_in)
        return f"{match['head']} - {name}" if match else ""


def _upload(path: PurePosixPath) -> re.Match[str] | None:
    matches = filter(None, map(_UPLOAD.fullmatch, path.parts))
    return next((match for match in matches if _YEAR_AND_TIME.search(match["when"])), None)
