"""Find the headings of a class list, and read the columns that any list may have."""

import re
from collections.abc import Iterator

from lsq_widgets.homework import normalise_roll_number

from .class_list import Column, Member
from .sheets import Sheet

_NUMBER = r"(no|num|number|nr|id|s|numbers)?"
_ROLL = rf"(student|university|class|exam)?roll{_NUMBER}"
_REGISTRATION = rf"(reg|regd|register|registration|enroll?ment|admission){_NUMBER}|usn|prn"
_SYSTEMS = {
    "canvas": "canvasid",
    "moodle": "moodleid",
    "username": "user(name)?|login",
    "email": "email(address|id)?",
}
# The first of these that a list has gives its students their names in our tables.
_OTHER_IDS = (
    *("id", "identifier", "userid", "studentid", "student", "sisuserid", "sisloginid"),
    *("idnumber", "studentnumber", "studentno", "lmsid", "orgdefinedid"),
)
_NAME = r"(full|student|students|candidate)?name(of(the)?(student|candidate))?|student"
_NAME_PARTS = ("(first|given)name", "(last|sur|family)name")
_ANY_ID = re.compile("|".join([_ROLL, _REGISTRATION, *_SYSTEMS.values(), *_OTHER_IDS]))
KNOWN_HEADING = re.compile("|".join([_ANY_ID.pattern, _NAME, *_NAME_PARTS]))
_NO_STUDENT = re.compile(r"total\b.*|#\s.*", re.IGNORECASE)


class Table:
    """A sheet whose headings are in the row `top`, or -1 if it has none.

    `keys` are those headings, simplified.
    """

    def __init__(self, sheet: Sheet, top: int) -> None:
        self.sheet, self.top = sheet, top
        self.headings = sheet.rows[top] if top >= 0 else []
        self.keys = list(map(key_of, self.headings))

    def members(self) -> list[Member]:
        rows = dict(self._rows())
        rolls, others = self._matching(_ROLL, _REGISTRATION), self._matching(*_OTHER_IDS)
        # Beside an id, "Student" holds the name.
        if self._matching("id|canvasid") and "student" in others:
            others.remove("student")
        # Beside a roll number, an "ID" may only count the rows.
        ids = [cells["id"] for cells in rows.values() if cells.get("id")]
        if rolls and ids and ids == [str(n + 1) for n in range(len(ids))]:
            others.remove("id")
        names, parts = self._matching(_NAME), self._matching(*_NAME_PARTS)
        systems = {name: key for name, text in _SYSTEMS.items() for key in self._matching(text)}
        members = (
            Member(
                index,
                " ".join(_filled(cells, names[:1]) or _filled(cells, parts)),
                normalise_roll_number("".join(_filled(cells, rolls[:1]))),
                {system: cells[key] for system, key in systems.items() if cells.get(key)},
                _filled(cells, others + rolls[1:]),
                cells,
            )
            for index, cells in rows.items()
        )
        return [member for member in members if normalise_roll_number(member.id)]

    def columns(self, heading: str) -> list[Column]:
        """Those whose heading fits the pattern. Its groups are `title` and perhaps `maximum`."""
        return [
            Column(place, text, match["title"], match.groupdict().get("maximum") or "")
            for place, text in enumerate(self.headings)
            if (match := re.fullmatch(heading, text.strip()))
            and not KNOWN_HEADING.fullmatch(self.keys[place])
        ]

    def _matching(self, *patterns: str) -> list[str]:
        keys = dict.fromkeys(self.keys)
        return [key for pattern in patterns for key in keys if re.fullmatch(pattern, key)]

    def _rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row under the headings, by their keys. Of two with one key, the first counts."""
        for index, row in enumerate(self.sheet.rows[self.top + 1 :], self.top + 1):
            if row and row != self.headings and not _NO_STUDENT.fullmatch(row[0].strip()):
                yield index, dict(reversed(list(zip(self.keys, map(tidy, row), strict=False))))


def _filled(cells: dict[str, str], keys: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(cells.get, keys)))


def find_table(sheet: Sheet) -> Table:
    """The headings are the row with the most that we know, if one of them is an id."""
    counts = [
        len(list(filter(KNOWN_HEADING.fullmatch, keys))) if any(map(_ANY_ID.fullmatch, keys)) else 0
        for keys in (list(map(key_of, row)) for row in sheet.rows[:30])
    ]
    return Table(sheet, counts.index(max(counts)) if any(counts) else -1)


def key_of(heading: str) -> str:
    """A remark in brackets is dropped, but Moodle's "(submission)" tells two columns apart."""
    return re.sub(r"\((?!submission\)).*\)|[\W_]", "", heading.lower())


def plain_title(title: str) -> str:
    """The same for "HW 01", "Homework 1" and "hw1"."""
    letters = re.sub(r"[\W_]", "", title.casefold()).replace("homework", "hw")
    return re.sub(r"(?<!\d)0+(?=\d)", "", letters)


def tidy(cell: str) -> str:
    """Without what programs put round an id to keep it as text, or add to it as a number."""
    return re.sub(r"^['#]|^=\"(.*)\"$|^(\d+)\.0$", r"\1\2", " ".join(cell.split()))
