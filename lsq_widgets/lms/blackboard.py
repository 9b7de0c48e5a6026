"""Blackboard: Assignment File Download, and the Grade Center's Work Offline sheet."""

import re
from datetime import datetime
from os.path import commonprefix

from .class_list import ClassList
from .headings import Table, plain_title
from .interface import Download, Lms, Origin, Origins

# The word before the time is "attempt", in the course's language.
_UPLOAD = re.compile(
    r"(?P<who>.+?_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(-\d\d){5})(_(?P<original>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]+:\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)
# What a student types into Blackboard's own boxes is in the receipt.
_TYPED = re.compile(
    r"^(Submission Field|Comments):\s*(?!There (is|are) no |Comments:|Files:)\S", re.M
)
_ASSIGNMENT = r"(?P<title>.*?)\s*(\[[^\]\d]*(?P<maximum>\d+(?:[.,]\d+)?)?[^\]]*\])?\s*\|\d+"
# As in "[Total Pts: 40 Percentage] |13".
_NOT_POINTS = re.compile(r"\d (?!\s*Score\])[^\[\]]+\]\s*\|\d+")
_SET_SCORE = (
    "Blackboard would not read these marks as points. Set the column's Primary Display to Score, "
    "and download the sheet again. If the last word in its brackets already means points in your "
    "language, change that word to Score."
)


class Blackboard(Lms):
    system = "username"

    def origins(self, download: Download) -> Origins:
        named = {path: m for path in download.files if (m := _UPLOAD.fullmatch(path.name))}
        receipts = {
            match["who"]: receipt
            for path, match in named.items()
            if not match["original"]
            and (receipt := _RECEIPT.match(download.starts[path]))
            and match["who"].endswith(f"_{receipt['username']}")
        }
        title = _title({match["who"] for match in named.values()}, receipts, download)
        with_files = {match["who"] for match in named.values() if match["original"]}
        found: Origins = {}
        for path, match in named.items():
            who, original = match["who"], match["original"] or ""
            student = receipts.get(who) or {"name": "", "username": who.removeprefix(title)}
            time = _time(match["time"])
            found[path] = Origin(self.system, student["username"], student["name"], original, time)
            # Only an English receipt shows us that the student typed nothing into it.
            is_bare = match["word"] == "attempt" and not _TYPED.search(download.starts[path])
            if is_bare and not original and who in with_files:
                found[path] = None
        return found

    def class_list(self, table: Table) -> ClassList | None:
        if not (columns := table.columns(_ASSIGNMENT)):
            return None
        for column in columns:
            if _NOT_POINTS.search(column.heading):
                column.refusal = _SET_SCORE
        unmarked = ("Needs Grading", "Needs Marking", "In Progress")
        return ClassList(table.sheet, table.members(), columns, unmarked=unmarked)


def _title(whos: set[str], receipts: dict[str, re.Match[str]], download: Download) -> str:
    """What stands before each username. Both may hold "_", so the names alone cannot tell."""
    for who, receipt in receipts.items():
        return who.removesuffix(receipt["username"])
    shared = commonprefix(sorted(whos))
    titles = [shared[: found.end()] for found in re.finditer("_", shared)]

    def evidence(title: str) -> tuple[int, ...]:
        usernames = {who.removeprefix(title) for who in whos}
        is_ours = plain_title(title) in map(plain_title, download.names)
        can_be_usernames = not any(re.match(r"\d+_|.* ", name) for name in usernames)
        return len(usernames.intersection(download.listed)), is_ours, can_be_usernames

    # On a tie the shortest title wins: a username with too much before it is nobody else's.
    return max(titles, key=evidence, default="")


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
