"""A list of students, and the one rule by which work is matched to its rows."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

from lsq_widgets.homework import normalise_roll_number

from .names import names_agree, names_differ
from .sheets import Sheet

# Systems of ids that belong to no LMS: roll numbers, folders' names, a list's own column, and the
# college's number for a student.
ROLL, FOLDER, LIST, STUDENT_NUMBER = "roll", "folder", "list", "student number"
DRAFT = "the roster says that it is a draft, never submitted"


@dataclass(frozen=True, eq=False)
class Member:
    """One row. `ids` are by the system that issued them; of `other_ids` that is not known.

    `groups` are texts in the row that may name the student's group. `time` and `late_by` are those
    of their last upload: `late_by` is zero if it was in time, and None if the row does not say.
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


@dataclass(frozen=True)
class Column:
    """A place for marks. `maximum` is as the sheet spells it.

    `refusal` says why the LMS would not take marks from this column, and what to do.
    """

    place: int
    title: str
    maximum: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class Person:
    """What is known of whoever handed in some work. `is_settled` if the instructor vouched."""

    ids: Mapping[str, str]
    name: str
    roll_number: str
    is_settled: bool


@dataclass(frozen=True)
class Match:
    """The rows that the work belongs to: several for a group. A `doubt` needs the instructor.

    `is_by_id` says that it does not rest on the typed roll number. `roll_number` is the likely one.
    """

    members: tuple[Member, ...] = ()
    is_by_id: bool = False
    is_group: bool = False
    doubt: str = ""
    roll_number: str = ""


@dataclass(frozen=True, eq=False)
class ClassList:
    """`headings` is the sheet's own row of them. `is_plain` for an instructor's own list.

    `is_worksheet` for Moodle's, which is for one homework and one upload, and `comments` is the
    place of its feedback column. With `needs_names`, a roll number counts only beside the same
    name. `unmarked` are the LMS's words for an empty cell, and `closed` for one that takes no mark.
    """

    sheet: Sheet
    headings: list[str]
    members: list[Member]
    columns: list[Column] = field(default_factory=list)
    is_plain: bool = False
    is_worksheet: bool = False
    comments: int | None = None
    needs_names: bool = False
    unmarked: tuple[str, ...] = ()
    closed: str | None = None

    @cached_property
    def students(self) -> list[Member]:
        return list({member.identity: member for member in self.members}.values())

    def match_all(self, people: list[Person]) -> list[Match]:
        """What a name that is not on the list means depends on the whole class.

        A few such names are suspect. Many, with many students absent, are the names of groups.
        Many, with the class all there, only show that the list spells names another way.
        """
        matches = list(map(self._match, people))
        named = [n for n, match in enumerate(matches) if match.members and people[n].name]
        strangers = [
            n
            for n in named
            if not (matches[n].is_group or people[n].is_settled)
            and names_differ(people[n].name, matches[n].members[0].name)
            and not self._called(people[n].name)
        ]
        absent = set(self.students).difference(*(match.members for match in matches))
        are_most = 2 * len(strangers) > len(named)
        are_groups = any(match.is_group for match in matches) or (
            are_most and 2 * len(absent) >= len(strangers)
        )
        for n in strangers:
            person, match = people[n], matches[n]
            if are_groups:
                doubt = f"{person.name} is nobody's name on the list, and may be a group's"
                matches[n] = Match(match.members, is_group=True, doubt=doubt)
            elif not (are_most or match.is_by_id):
                matches[n] = replace(match, doubt=_another_name(person, match.members[0]))
        return matches

    def _match(self, person: Person) -> Match:
        """By an id, or else by the roll number. A name only ever raises a doubt."""
        if group := self._rows("group", person.name):
            return Match(group, is_by_id=True, is_group=True)
        by_roll = self._with_roll_number(person.roll_number)
        by_id = self._with_id(person, by_roll)
        if len(by_id) == 1:
            return _match_by_id(person, by_id[0], by_roll)
        by_roll = tuple(member for member in by_roll if not _contradicts(person, member))
        if by_id or len(by_roll) > 1:
            return Match(doubt="more than one row of the list fits")
        # A student's folder may bear their name.
        is_named = bool(person.name)
        person = replace(person, name=person.name or person.ids.get(FOLDER, ""))
        namesakes = self._called(person.name)
        if not by_roll:
            doubt = f"the student (roll number {person.roll_number or 'blank'}) is not on the list"
            if namesakes:
                doubt += ", where only the name matches"
        elif person.is_settled or by_roll[0] in namesakes:
            return Match(by_roll)
        elif namesakes or (self.needs_names and is_named):
            doubt = _another_name(person, by_roll[0])
        else:
            return Match(by_roll)
        likely = namesakes[0].roll_number if len(namesakes) == 1 else ""
        return Match(by_roll, doubt=doubt, roll_number=likely)

    def _with_id(self, person: Person, by_roll: tuple[Member, ...]) -> tuple[Member, ...]:
        for system, text in person.ids.items():
            if rows := self._rows(system, text):
                return rows
        for system, text in person.ids.items():
            # Two systems may well give one number to two students, so a number needs a witness.
            is_unique = system in (FOLDER, STUDENT_NUMBER) or not text.isdigit()
            rows = self._rows("other", text) or (self._with_roll_number(text) if is_unique else ())
            if rows := tuple(
                member
                for member in rows
                if not _contradicts(person, member)
                and (is_unique or member in by_roll or names_agree(person.name, member.name))
            ):
                return rows
        return ()

    def _with_roll_number(self, text: str) -> tuple[Member, ...]:
        """A list with no column of roll numbers may have them under another heading."""
        kind = ROLL if any(member.roll_number for member in self.members) else "other"
        return self._rows(kind, text) or self._rows(f"unpadded {kind}", unpadded(text))

    def _called(self, name: str) -> list[Member]:
        return [member for member in self.students if name and names_agree(name, member.name)]

    def _rows(self, kind: str, text: str) -> tuple[Member, ...]:
        return tuple(self._index[kind, normalise_roll_number(text)])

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


def _match_by_id(person: Person, member: Member, by_roll: tuple[Member, ...]) -> Match:
    """`by_roll` are the rows that have the roll number which the person typed."""
    match = Match((member,), is_by_id=True)
    # Older Moodles give each member a copy of the group's work, as "Team A-Made Up".
    if any(person.name.startswith(f"{group}-") for group in member.groups):
        return replace(match, is_group=True)
    typed, truth = person.roll_number, member.roll_number
    if not typed or member in by_roll or not (truth or by_roll):
        return match
    doubt = f"but the list gives {truth}"
    if not truth:
        other = by_roll[0]
        doubt = f"which is {other.name or other.id}'s"
        # Theirs stands in the same column as the other student's.
        pairs = zip(map(normalise_roll_number, other.other_ids), member.other_ids, strict=False)
        truth = dict(pairs).get(typed, "")
    doubt = f"the notebook's roll number is {typed}, {doubt}"
    return replace(match, doubt=doubt, roll_number=truth)


def _another_name(person: Person, member: Member) -> str:
    whose = member.name or "a row with no name (export it with last and first names)"
    return f"the list gives roll number {person.roll_number} to {whose}, not {person.name}"


def _contradicts(person: Person, member: Member) -> bool:
    return any(
        normalise_roll_number(text) != normalise_roll_number(member.ids.get(system, text))
        for system, text in person.ids.items()
    )


def unpadded(roll_number: str) -> str:
    """A spreadsheet saves 007 as 7."""
    return re.sub(r"^0+(?=\d+$)", "", roll_number)
