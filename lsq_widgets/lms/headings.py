"""Find the headings of a class list, and read the columns that any list may have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lsq_widgets.homework import normalise_roll_number

from .class_list import Column, Member
from .sheets import Sheet

_NUMBER = r"(no|num|number|nr|id|s|numbers)?"
_ROLL = re.compile(rf"(student|university|class|exam)?roll{_NUMBER}")
_LIKE_ROLL = re.compile(rf"(reg|regd|register|registration|enroll?ment|admission){_NUMBER}|usn|prn")
_SYSTEMS = {
    **{"canvasid": "canvas", "moodleid": "moodle"},
    **dict.fromkeys(("username", "user", "login"), "username"),
    **dict.fromkeys(("email", "emailaddress", "emailid"), "email"),
}
_OTHER_IDS = (
    *("id", "identifier", "userid", "studentid", "student", "sisuserid", "sisloginid"),
    *("idnumber", "studentnumber", "studentno", "lmsid", "orgdefinedid"),
)
_NAME = re.compile(r"(full|student|students|candidate)?name(of(the)?(student|candidate))?|student")
_NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
_NO_STUDENT = re.compile(r"total\b.*|#\s.*", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """A sheet, and the row of its headings."""

    sheet: Sheet
    top: int

    @classmethod
    def find(cls, sheet: Sheet) -> "Table | None":
        rows = [list(map(plain, row)) for row in sheet.rows[:30]]
        counts = [sum(map(is_known, row)) * any(map(_is_id, row)) for row in rows]
        return cls(sheet, counts.index(max(counts))) if any(counts) else None

    @property
    def headings(self) -> list[str]:
        return self.sheet.rows[self.top]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(plain, self.headings))

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row under the headings, by their keys. Of two with one key, the first counts."""
        for index, row in enumerate(self.sheet.rows[self.top + 1 :], self.top + 1):
            is_heading = list(map(plain, row)) == self.keys
            if row and not is_heading and not _NO_STUDENT.fullmatch(row[0].strip()):
                yield index, dict(reversed(list(zip(self.keys, map(tidy, row), strict=False))))

    def member(self, index: int, cells: dict[str, str]) -> Member:
        rolls = [*filter(_ROLL.fullmatch, self.keys), *filter(_LIKE_ROLL.fullmatch, self.keys)]
        whole = next((cells.get(key, "") for key in self.keys if _NAME.fullmatch(key)), "")
        # Beside an id, "Student" holds the name.
        others = [key for key in _OTHER_IDS if key != "student" or "id" not in self.keys]
        others = [key for key in (*others, *rolls[1:]) if key not in self._counters]
        return Member(
            index,
            whole or " ".join(filter(None, map(cells.get, _NAME_PARTS))),
            normalise_roll_number(cells.get(rolls[0], "")) if rolls else "",
            {system: cells[key] for key, system in _SYSTEMS.items() if cells.get(key)},
            tuple(filter(None, map(cells.get, others))),
        )

    def members(self) -> list[Member]:
        members = (self.member(index, cells) for index, cells in self.rows())
        return [member for member in members if normalise_roll_number(member.id)]

    def columns(self, heading: re.Pattern[str]) -> list[Column]:
        """Those whose heading fits. Its groups are the title and, if it is there, the maximum."""
        found = (
            (place, heading.fullmatch(text.strip())) for place, text in enumerate(self.headings)
        )
        return [
            Column(place, match["title"], match.groupdict().get("maximum") or "")
            for place, match in found
            if match and not is_known(self.keys[place])
        ]

    @cached_property
    def _counters(self) -> set[str]:
        """Beside a roll number, an "ID" may only count the rows."""
        ids = [cells["id"] for _, cells in self.rows() if cells.get("id")]
        counts = ids == [str(n + 1) for n in range(len(ids))]
        return {"id"} if counts and any(map(_is_roll, self.keys)) else set()


def plain(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", heading.lower())


def plain_title(title: str) -> str:
    """The same for "HW 01", "Homework 1" and "hw1"."""
    letters = re.sub(r"[\W_]", "", title.casefold()).replace("homework", "hw")
    return re.sub(r"(?<!\d)0+(?=\d)", "", letters)


def tidy(cell: str) -> str:
    """Without what programs put round an id to keep it as text, or add to it as a number."""
    return re.sub(r"^['#]|^=\"(.*)\"$|^(\d+)\.0$", r"\1\2", " ".join(cell.split()))


def is_known(key: str) -> bool:
    return _is_id(key) or key in _NAME_PARTS or bool(_NAME.fullmatch(key))


def _is_id(key: str) -> bool:
    return key in _OTHER_IDS or key in _SYSTEMS or _is_roll(key)


def _is_roll(key: str) -> bool:
    return bool(_ROLL.fullmatch(key) or _LIKE_ROLL.fullmatch(key))
