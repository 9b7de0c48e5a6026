"""Blackboard: Assignment File Download, and the Grade Center's Work Offline sheet."""

import re
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from .class_list import ClassList
from .headings import Table, plain_title
from .interface import Download, Lms, Origin
from .sheets import Sheet

_UPLOAD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<file>_.+|\.txt)")
_RECEIPT = re.compile(r"[^:\n]+:\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)
# What a student types into Blackboard's own boxes is in the receipt.
_TYPED = re.compile(
    r"^(Submission Field|Comments):\s*(?!There (is|are) no |Comments:|Files:)\S", re.M
)
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?)\s*(\[[^\]\d]*(?P<maximum>\d+(?:[.,]\d+)?)?[^\]]*\])?\s*\|\d+"
)


class Blackboard(Lms):
    system = "username"

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
        named = {path: m for path in download.files if (m := _UPLOAD.fullmatch(path.name))}
        receipts = {
            match["who"]: receipt
            for path, match in named.items()
            if match["file"] == ".txt"
            and (receipt := _RECEIPT.match(download.files[path].start))
            and match["who"].endswith(f"_{receipt['username']}")
        }
        title = _title({match["who"] for match in named.values()}, receipts, download)
        with_files = {match["who"] for match in named.values() if match["file"] != ".txt"}
        found: dict[PurePosixPath, Origin | None] = {}
        for path, match in named.items():
            who, time = match["who"], _time(match["time"])
            name = receipts[who]["name"] if who in receipts else ""
            username = receipts[who]["username"] if who in receipts else who.removeprefix(title)
            is_receipt = match["file"] == ".txt"
            is_bare = who in with_files and not _TYPED.search(download.files[path].start)
            origin = Origin(
                self.system, username, name, time, original=match["file"][1:] * (not is_receipt)
            )
            found[path] = None if is_receipt and is_bare else origin
        return found

    def class_list(self, sheet: Sheet) -> ClassList | None:
        table = Table.find(sheet)
        if table is None or not (columns := table.columns(_ASSIGNMENT)):
            return None
        unmarked = ("Needs Grading", "Needs Marking", "In Progress")
        return ClassList(sheet, table.top, table.members(), columns, unmarked=unmarked)


def _title(whos: set[str], receipts: dict[str, re.Match[str]], download: Download) -> str:
    """What stands before each username. Both may hold "_", so the names alone cannot tell."""
    for who, receipt in receipts.items():
        return who.removesuffix(receipt["username"])
    shared = commonprefix(sorted(whos))
    titles = [shared[: found.end()] for found in re.finditer("_", shared)]
    ours = set(map(plain_title, download.names))

    def evidence(title: str) -> tuple[int, bool, bool]:
        usernames = {who.removeprefix(title) for who in whos}
        can_be_usernames = not any(re.match(r"\d+_|.* ", name) for name in usernames)
        listed = len(usernames.intersection(download.listed))
        return listed, plain_title(title) in ours, can_be_usernames

    # On a tie the shortest title wins: a username with too much before it is nobody else's.
    return max(titles, key=evidence, default="")


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
