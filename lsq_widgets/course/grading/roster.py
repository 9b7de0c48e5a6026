"""The class list, as an instructor or an LMS saved it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lsq_widgets.homework import normalise_roll_number

from ..errors import CourseError
from .sheets import Sheet, read_sheets

_NUMBER = r"(no|num|number|nr|id|s|numbers)?"
_ROLL = re.compile(rf"(student|university|class|exam)?roll{_NUMBER}")
_LIKE_ROLL = re.compile(rf"(reg|regd|register|registration|enroll?ment|admission){_NUMBER}|usn|prn")
# In the order in which one of them becomes the name of a student who handed nothing in.
_IDS = (
    *("identifier", "id", "username", "user", "userid", "login", "studentid", "student"),
    *("sisuserid", "sisloginid", "idnumber", "studentnumber", "studentno", "lmsid", "canvasid"),
    *("email", "emailaddress", "emailid"),
)
_NAMES = re.compile(r"(full|student|students|candidate)?name(of(the)?(student|candidate))?|student")
_NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
_PARTICIPANT = re.compile(
    r"(?:Participant|Teilnehmer(?:/in)?|Participante|Partecipante) ?(\d+)", re.I
)
_WORD_AND_ID = re.compile(r"[^\d@]{7,}(\d+)")
_NO_STUDENT = re.compile(r"(student, test|test student)|total\b.*|#.*", re.I)


@dataclass
class Member:
    """`ids` are all the ways in which the list identifies the student."""

    id: str
    name: str
    roll_number: str
    ids: list[str]
    late: bool = False


@dataclass
class ClassSheet:
    """A sheet, the row of its headings (-1 if it has none), and the student in each row."""

    sheet: Sheet
    heading_row: int
    members: dict[int, Member]

    @property
    def is_moodle_worksheet(self) -> bool:
        """Its first column has a word before each id, as in "Participant 17"."""
        found = {i: _WORD_AND_ID.fullmatch(self.sheet.rows[i][0].strip()) for i in self.members}
        return all(match and match[1] == self.members[i].id for i, match in found.items())


class Roster:
    def __init__(self, members: list[Member]) -> None:
        self.members = members
        ids = [(normalise_roll_number(i), m) for m in members for i in m.ids]
        by_any = _unique(ids)
        # One student's number in the LMS can be another's roll number.
        self._by_id = by_any | _unique((normalise_roll_number(m.id), m) for m in members)
        self._by_roll_number = by_any | _unique((m.roll_number, m) for m in members)
        self._by_unpadded = _unique((unpadded(i), m) for i, m in ids) | _unique(
            (unpadded(m.roll_number), m) for m in members
        )
        self._by_name = _unique((key, m) for m in members for key in _name_keys(m.name))

    def find(self, identifier: str) -> Member | None:
        return self._by_id.get(normalise_roll_number(identifier))

    def find_roll_number(self, roll_number: str) -> Member | None:
        return self._by_roll_number.get(roll_number) or self._by_unpadded.get(unpadded(roll_number))

    def find_name(self, name: str) -> Member | None:
        return next(filter(None, map(self._by_name.get, _name_keys(name))), None)


def unpadded(roll_number: str) -> str:
    """A spreadsheet saves 007 as 7."""
    return re.sub(r"^0+(?=\d+$)", "", roll_number)


def read_roster(path: Path) -> list[Member]:
    members: dict[str, Member] = {}
    for member in read_class_sheet(path).members.values():
        first = members.setdefault(normalise_roll_number(member.id), member)
        if (first.name, first.roll_number) != (member.name, member.roll_number):
            raise CourseError(f"{path} lists {member.id} twice, for different students. Mend it.")
    return list(members.values())


def read_class_sheet(path: Path) -> ClassSheet:
    sheets = read_sheets(path)
    for sheet in sheets:
        headings = [list(map(_plain, row)) for row in sheet.rows[:30]]
        counts = [sum(map(_is_known, row)) * any(map(_is_id, row)) for row in headings]
        if any(counts):
            top = counts.index(max(counts))
            if members := _members(sheet, top, headings[top]):
                return ClassSheet(sheet, top, members)
    for sheet in sheets:
        if found := _without_known_headings(sheet):
            return found
    raise CourseError(
        f"{path} lists no students that I can identify. Head one column 'Roll number' "
        "(or use your LMS's own export), with a student in each row under it."
    )


def states_maxima(row: list[str]) -> bool:
    """Canvas puts such a row under its headings."""
    return "pointspossible" in map(_plain, row)


def _members(sheet: Sheet, top: int, headings: list[str]) -> dict[int, Member]:
    members: dict[int, Member] = {}
    for index, row in enumerate(sheet.rows[top + 1 :], top + 1):
        is_heading = list(map(_plain, row)) == headings or states_maxima(row)
        is_student = row and not is_heading and not _NO_STUDENT.fullmatch(row[0].strip())
        if is_student and (member := _member(headings, row, len(members) + 1)):
            members[index] = member
    return members


def _member(headings: list[str], row: list[str], count: int) -> Member | None:
    # Of two columns with one heading, the first counts.
    cells = dict(reversed(list(zip(headings, map(_tidy, row), strict=False))))
    rolls = [*filter(_ROLL.fullmatch, headings), *filter(_LIKE_ROLL.fullmatch, headings)]
    roll_number = normalise_roll_number(cells.get(rolls[0], "")) if rolls else ""
    whole = next((text for heading, text in cells.items() if _NAMES.fullmatch(heading)), "")
    name = whole or " ".join(filter(None, map(cells.get, _NAME_PARTS)))
    # Beside an id, "Student" holds the name.
    lms_ids = [cells[h] for h in _IDS if cells.get(h) and (h != "student" or "id" not in cells)]
    lms_ids = [found[1] if (found := _moodle_id(i, headings)) else i for i in lms_ids]
    ids = [*lms_ids, *filter(None, map(cells.get, rolls))] or [name]
    if not any(map(normalise_roll_number, ids)):
        return None
    # Beside a roll number, an "ID" may only count the rows.
    is_lms_id = lms_ids and ids[0] != str(count) and not re.search("[@ ]", ids[0])
    main = ids[0] if is_lms_id or not roll_number else roll_number
    ids += [address.partition("@")[0] for address in ids if "@" in address]
    late = re.search(r"submitted.*\blate\b", cells.get("status", ""), re.IGNORECASE)
    return Member(main, name, roll_number, ids, bool(late))


def _without_known_headings(sheet: Sheet) -> ClassSheet | None:
    """Moodle's worksheet in another language, or a bare list of roll numbers."""
    filled = {index: row for index, row in enumerate(sheet.rows) if any(map(str.strip, row))}
    firsts = [_tidy(row[0]) for row in filled.values()]
    if len(firsts) > 1 and all(map(_WORD_AND_ID.fullmatch, firsts[1:])) and filled[min(filled)][4:]:
        top, headings = min(filled), ["identifier", "name"]
    elif filled and all(re.search(r"\d", r[0]) and not "".join(r[1:]) for r in filled.values()):
        top, headings = -1, ["roll"]
    else:
        return None
    return ClassSheet(sheet, top, _members(sheet, top, headings))


def _moodle_id(text: str, headings: list[str]) -> re.Match[str] | None:
    return (_WORD_AND_ID if headings[0] == "identifier" else _PARTICIPANT).fullmatch(text)


def _plain(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", heading.lower())


def _is_id(heading: str) -> bool:
    return bool(heading in _IDS or _ROLL.fullmatch(heading) or _LIKE_ROLL.fullmatch(heading))


def _is_known(heading: str) -> bool:
    return _is_id(heading) or heading in _NAME_PARTS or bool(_NAMES.fullmatch(heading))


def _tidy(cell: str) -> str:
    """Without what spreadsheets put round an id to keep it as text, or add to it as a number."""
    return re.sub(r"^'|^=\"(.*)\"$|^(\d+)\.0$", r"\1\2", " ".join(cell.split()))


def _name_keys(name: str) -> list[str]:
    """Canvas runs a name together, surname first."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return ["".join(order) for order in (words, words[-1:] + words[:-1], sorted(words))]


def _unique(pairs: Iterable[tuple[str, Member]]) -> dict[str, Member]:
    found: dict[str, dict[int, Member]] = defaultdict(dict)
    for key, member in pairs:
        found[key][id(member)] = member
    return {
        key: members.popitem()[1] for key, members in found.items() if key and len(members) == 1
    }
