"""Whose each file is, from the way that an LMS or a person named the files and folders."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?")
_BLACKBOARD = re.compile(r"(?P<who>.+)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<file>_.+|\.txt)")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<number>\d+)_.+")
_CANVAS = re.compile(
    r"(?P<name>[^_]*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_((?P<number>[1-9]\d*)_.+|(text|link)\.html)"
)


@dataclass
class Owner:
    """`time` is in UTC. `number` grows with each upload, where an LMS gives no time.

    `reply_prefix` is how a feedback file's name must begin for the LMS to hand it back.
    """

    id: str = ""
    name: str = ""
    late: bool = False
    time: str = ""
    number: int = 0
    reply_prefix: str = ""

    @property
    def is_folder(self) -> bool:
        """Only a folder's name says so, and a folder may hold several students' work."""
        return bool(self.id) and not (self.reply_prefix or self.time)


def find_owners(
    roll_numbers: dict[PurePosixPath, str], homework: str
) -> dict[PurePosixPath, Owner]:
    """`roll_numbers` has every file of a download, with the roll number in it, if any."""
    owners = {path: owner for path in roll_numbers if (owner := _moodle(path))}
    owners |= _blackboard([path for path in roll_numbers if path not in owners])
    rest = {path: roll for path, roll in roll_numbers.items() if path not in owners}
    return owners | _in_folder(rest, 0, homework)


def is_receipt(name: str) -> bool:
    found = _BLACKBOARD.fullmatch(name)
    return bool(found and found["file"] == ".txt")


def in_utc(local: datetime) -> datetime:
    return local.astimezone(UTC).replace(tzinfo=None)


def _moodle(path: PurePosixPath) -> Owner | None:
    found = next(filter(None, map(_MOODLE.fullmatch, path.parts)), None)
    if found is None:
        return None
    prefix = f"{_file_safe(found['name'])}_{found['id']}_assignsubmission_file_"
    return Owner(found["id"], found["name"], reply_prefix=prefix)


def _file_safe(name: str) -> str:
    return re.sub(r"[^\w ,.'-]", "", name).lstrip(". ")


def _blackboard(paths: list[PurePosixPath]) -> dict[PurePosixPath, Owner]:
    named = {path: found for path in paths if (found := _BLACKBOARD.fullmatch(path.name))}
    # Both the assignment's name and a username may hold "_". The name is what all files share.
    words = {tuple(found["who"].split("_")) for found in named.values()}
    shared = 1
    while (
        words and all(len(w) > shared + 1 for w in words) and len({w[shared] for w in words}) == 1
    ):
        shared += 1
    owners = {}
    for path, found in named.items():
        try:
            time = in_utc(datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")).isoformat()
        except (ValueError, OSError, OverflowError):
            time = ""
        owners[path] = Owner("_".join(found["who"].split("_")[shared:]) or found["who"], time=time)
    return owners


def _canvas(roll_numbers: dict[PurePosixPath, str]) -> dict[PurePosixPath, Owner]:
    owners = {}
    rolls: dict[str, set[str]] = defaultdict(set)
    for path, roll_number in roll_numbers.items():
        if found := _CANVAS_ANONYMOUS.fullmatch(path.name) or _CANVAS.fullmatch(path.name):
            name, number = found.groupdict().get("name", ""), int(found["number"] or 0)
            prefix = f"{_file_safe(name) or 'anon'}_{found['id']}_{number}_"
            owners[path] = Owner(found["id"], name, bool(found["late"]), "", number, prefix)
            rolls[found["id"]] |= {roll_number} - {""}
    # A student's own name for a file, such as bsc_2026_17_hw1.ipynb, can look the same.
    by_chance = (
        2 * len(owners) < len(roll_numbers)
        or any(len(found) > 2 for found in rolls.values())
        or len({(owner.id, owner.name) for owner in owners.values()}) > len(rolls)
    )
    return {} if by_chance else owners


def _in_folder(
    roll_numbers: dict[PurePosixPath, str], depth: int, homework: str
) -> dict[PurePosixPath, Owner]:
    """A sub-folder is one student's, unless it wraps the whole class or a section of it."""
    loose = {path: roll for path, roll in roll_numbers.items() if len(path.parts) == depth + 1}
    owners = dict.fromkeys(loose, Owner()) | _canvas(loose)
    folders: dict[str, dict[PurePosixPath, str]] = defaultdict(dict)
    for path, roll_number in roll_numbers.items():
        if path not in loose:
            folders[path.parts[depth]][path] = roll_number
    for name, files in folders.items():
        students = len(set(files.values()) - {""})
        own = {path: roll for path, roll in files.items() if len(path.parts) == depth + 2}
        holds_homework = any(path.parts[depth + 1] == homework for path in files)
        is_wrapper = len(folders) == 1 and not any(loose.values()) and not holds_homework
        is_wrapper &= students > 1 or not own or name == homework or bool(_canvas(own))
        if is_wrapper or (students > 2 and not holds_homework):
            owners |= _in_folder(files, depth + 1, homework)
        else:
            owners |= {path: Owner(name) for path in files}
    return owners
