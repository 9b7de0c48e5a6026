"""A list of students, and the one rule by which work is matched to its rows."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from lsq_widgets.homework import normalise_roll_number

from .names import names_agree, names_differ
from .sheets import Sheet

# Systems of ids that belong to no LMS: roll numbers, folders' names, a list's own column, and the
# college's number for a student.
ROLL, FOLDER, LIST, STUDENT_NUMBER = "roll", "folder", "list", "student number"
DRAFT = "Moodle shows that it is a draft, never submitted"


@dataclass(frozen=True, eq=False)
class Member:
    """One row. `ids` are by the system that issued them; of `other_ids` that is not known.

    `groups` are texts in the row that may name the student's group. `time` and `late_by` are those
    of their last upload: `late_by` is zero if it was in time, and None if the row does not say.
    `dates` are ISO texts that grow as the term goes on, so they show which worksheet is older.
    """

    row: int
    name: str
    roll_number: str
    ids: Mapping[str, str]
    other_ids: tuple[str, ...]
    cells: Mapping[str, str]
    groups: tuple[str, ...] = ()
    time: datetime | None = None
    late_by: timedelta | None = None
    dates: Sequence[str] = ()
    is_draft: bool = False
    is_locked: bool = False

    @property
    def id(self) -> str:
        """What to call a student who handed nothing in."""
        ids = [*self.ids.values(), *self.other_ids]
        plain = (text for text in ids if not re.search("[@ ]", text))
        return next(filter(None, [*plain, self.roll_number, *ids]), self.name)

    @property
    def identity(self) -> tuple[str, ...]:
        """The same for two rows of one student, as for two sections."""
        return self.id, self.name, self.roll_number

    def is_later_than(self, time: datetime | None) -> bool:
        """Whether the row shows an upload after this time, which an earlier worksheet gave."""
        return bool(time and self.time and self.time > time and self.late_by is not None)


@dataclass(eq=False)
class Column:
    """A place for marks. `maximum` is as the sheet spells it.

    `refusal` says why the LMS would not take marks from this column, and what to do.
    """

    place: int
    heading: str
    title: str
    maximum: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class Match:
    """The rows that the work belongs to: several for a group. A `doubt` needs the instructor.

    `roll_number` is then the likely one, unless the doubt is that the work `may_be_group`'s.
    `is_by_id` says that the row is theirs whatever roll number they typed, and `is_confirmed` that
    the row has that roll number too.
    """

    members: Sequence[Member] = ()
    doubt: str = ""
    roll_number: str = ""
    may_be_group: bool = False
    is_group: bool = False
    is_by_id: bool = False
    is_confirmed: bool = False


@dataclass(frozen=True, eq=False)
class ClassList:
    """An instructor's own list has `own_headings`: the sheet's row, which export may extend.

    `is_worksheet` for Moodle's, which is for one homework and one upload, and `comments` is the
    place of its feedback column. With `needs_names`, a roll number counts only beside the same
    name. `unmarked` are the LMS's words for an empty cell, and `closed` for one that takes no mark.
    """

    sheet: Sheet
    members: list[Member]
    columns: Sequence[Column] = ()
    own_headings: list[str] | None = None
    is_worksheet: bool = False
    comments: int | None = None
    needs_names: bool = False
    unmarked: tuple[str, ...] = ()
    closed: str | None = None

    @cached_property
    def students(self) -> list[Member]:
        return list({member.identity: member for member in self.members}.values())

    def match(self, ids: Mapping[str, str], name: str, typed: str, is_settled: bool) -> Match:
        """By a group's name, an id, or else the `typed` roll number. Each student is matched alone.

        A student's name can raise a doubt, unless the instructor has settled who they are.
        """
        if group := self._rows("group", name):
            return Match(group, is_group=True)
        by_roll = self.with_roll_number(typed)
        by_id = self._with_id(ids, name, by_roll)
        rows = by_id or _not_contradicted(by_roll, ids)
        if len(rows) > 1:
            return Match(doubt="more than one row of the list fits")
        is_stranger = not is_settled and any(names_differ(name, row.name) for row in rows)
        # A list that is wholly in another script says nothing of a name in Latin letters.
        if is_stranger and name.isascii() and not self.is_worksheet:
            is_stranger = any(re.search("[A-Za-z]", member.name) for member in self.members)
        if by_id:
            return _match_by_id(by_id[0], name, typed, by_roll, is_stranger)

        # A mistyped roll number may be a classmate's. A student's folder may bear their name.
        called = name or ids.get(FOLDER, "")
        namesakes = [member for member in self.students if names_agree(called, member.name)]
        if not rows:
            known = f"roll number {typed}" if typed else ", ".join(ids.values())
            doubt = f"the student ({known or 'no roll number'}) is not on the list"
            if namesakes:
                doubt += ", where only the name matches"
        elif is_settled or rows[0] in namesakes:
            return Match(rows)
        elif is_stranger or namesakes or (self.needs_names and name):
            whose = rows[0].name or "a row with no name (export it with last and first names)"
            doubt = f"the list gives roll number {typed} to {whose}, not {called}"
        else:
            return Match(rows)
        return Match(rows, doubt, namesakes[0].roll_number if len(namesakes) == 1 else "")

    def _with_id(self, ids: Mapping[str, str], name: str, by_roll: list[Member]) -> list[Member]:
        """In the column for the id's own system, or else in one of unknown ids."""
        for system, text in ids.items():
            if rows := self._rows(system, text):
                return rows
        for system, text in ids.items():
            rows = self._rows("other", text)
            if system in (FOLDER, STUDENT_NUMBER) or not text.isdigit():
                rows = rows or self.with_roll_number(text)
            else:
                # Two systems may give one number to two students, so the row must agree in more.
                rows = [row for row in rows if row in by_roll or names_agree(name, row.name)]
            if rows := _not_contradicted(rows, ids):
                return rows
        return []

    def with_roll_number(self, text: str) -> list[Member]:
        """A list with no column of roll numbers may have them under another heading."""
        kind = ROLL if any(member.roll_number for member in self.members) else "other"
        return self._rows(kind, text) or self._rows(f"unpadded {kind}", unpadded(text))

    def _rows(self, kind: str, text: str) -> list[Member]:
        return self._index[kind, normalise_roll_number(text)]

    @cached_property
    def _index(self) -> Mapping[tuple[str, str], list[Member]]:
        index = defaultdict(list)
        for member in self.students:
            # A login is often the roll number or a folder's name. An LMS's own number never is.
            email = member.ids.get("email", "")
            logins = (member.ids.get("username", ""), email, email.partition("@")[0])
            keys = [*member.ids.items(), (ROLL, member.roll_number)]
            keys += [("other", text) for text in (*member.other_ids, *logins)]
            keys += [(f"unpadded {kind}", unpadded(text)) for kind, text in keys]
            keys += [("group", text) for text in member.groups]
            for key in {(kind, normalise_roll_number(text)) for kind, text in keys if text}:
                index[key].append(member)
        return index


def _match_by_id(
    member: Member, name: str, typed: str, by_roll: list[Member], is_stranger: bool
) -> Match:
    """`by_roll` are the rows that have the roll number which was typed."""
    # Older Moodles give each member a copy of the group's work, as "Team A-Made Up".
    if any(name.startswith(f"{group}-") for group in member.groups):
        return Match([member], is_group=True)
    truth, doubt = member.roll_number, ""
    if typed and member not in by_roll:
        if truth:
            doubt = f"the notebook's roll number is {typed}, but the list gives {truth}"
        elif by_roll:
            other = by_roll[0]
            doubt = f"the notebook's roll number is {typed}, which is {other.name or other.id}'s"
            # Theirs stands in the same column as the other student's.
            pairs = zip(map(normalise_roll_number, other.other_ids), member.other_ids, strict=False)
            truth = dict(pairs).get(typed, "")
    # Canvas files a group's work under one member's id, and Moodle under the group's own number.
    if is_stranger:
        group = f"the list gives this id to {member.name}, and {name} may be a group's name"
        return Match([member], f"{group}; {doubt}" if doubt else group, may_be_group=True)
    is_confirmed = not doubt and bool(truth or by_roll)
    return Match([member], doubt, truth, is_by_id=True, is_confirmed=is_confirmed)


def _not_contradicted(rows: list[Member], ids: Mapping[str, str]) -> list[Member]:
    """A row is not theirs if it has another id in one of their systems."""
    return [
        row
        for row in rows
        if all(
            normalise_roll_number(text) == normalise_roll_number(row.ids.get(system, text))
            for system, text in ids.items()
        )
    ]


def unpadded(roll_number: str) -> str:
    """A spreadsheet saves 007 as 7."""
    return re.sub(r"^0+(?=\d+$)", "", roll_number)
