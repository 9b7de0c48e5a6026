"""A list of students, and the one rule by which work is matched to its rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from lsq_widgets.homework import normalise_roll_number

from .names import names_agree, names_differ
from .sheets import Sheet

# Systems of ids that belong to no LMS: roll numbers, folders' names, and a list's own column.
ROLL, FOLDER, LIST = "roll", "folder", "list"


@dataclass(frozen=True, eq=False)
class Member:
    """One row. `ids` are by the system that issued them; of `other_ids` that is not known.

    `groups` are texts in the row that may name the student's group. `unknown` says what the row
    might have told of the hand-in, but could not be read.
    """

    row: int
    name: str = ""
    roll_number: str = ""
    ids: Mapping[str, str] = field(default_factory=dict)
    other_ids: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    time: datetime | None = None
    late: bool | None = None
    is_draft: bool = False
    unknown: str = ""

    @property
    def id(self) -> str:
        """What to call a student who handed nothing in."""
        ids = [*self.ids.values(), *self.other_ids]
        plain = (text for text in ids if not re.search("[@ ]", text))
        return next(filter(None, [*plain, self.roll_number, *ids]), self.name)

    @property
    def identity(self) -> tuple[str, str, str]:
        """The same for two rows of one student, as for two sections."""
        return self.id, self.name, self.roll_number


@dataclass(frozen=True)
class Column:
    """A place for marks. `maximum` is as the sheet spells it, and `is_capped` if it is enforced."""

    place: int
    title: str
    maximum: str = ""
    is_capped: bool = False


@dataclass(frozen=True)
class Person:
    """What is known of whoever handed in some work. `is_settled` if the instructor vouched."""

    ids: Mapping[str, str]
    name: str = ""
    roll_number: str = ""
    is_settled: bool = False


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
    """`heading_row` is -1 if there is none. `is_plain` for an instructor's own list.

    `column` is set where the sheet has a place for one homework only. With `needs_names`, a roll
    number counts only beside the same name. `unmarked` are the LMS's words for an empty cell.
    """

    sheet: Sheet
    heading_row: int
    members: list[Member]
    columns: list[Column] = field(default_factory=list)
    column: Column | None = None
    is_plain: bool = False
    needs_names: bool = False
    unmarked: tuple[str, ...] = ()

    @cached_property
    def students(self) -> list[Member]:
        return list({member.identity: member for member in self.members}.values())

    def listed_twice(self) -> str:
        ids = [_spelling(member.id) for member in self.students]
        twice = (m.id for m, text in zip(self.students, ids, strict=True) if ids.count(text) > 1)
        return next(twice, "")

    def match_all(self, people: list[Person]) -> list[Match]:
        """What a name that is not on the list means depends on the whole class.

        A few such names are suspect. Many, with many students absent, are the names of groups.
        Many, with the class all there, only show that the list spells names another way.
        """
        matches = [self._match(person) for person in people]
        named = [n for n, match in enumerate(matches) if match.members and people[n].name]
        strangers = [n for n in named if self._is_stranger(people[n], matches[n])]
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
                matches[n] = self._under_another_name(person, match.members[0], person.name)
        return matches

    def _is_stranger(self, person: Person, match: Match) -> bool:
        if match.is_group or person.is_settled:
            return False
        return names_differ(person.name, match.members[0].name) and not self._called(person.name)

    def _match(self, person: Person) -> Match:
        if group := self._index["group"].get(_spelling(person.name)):
            return Match(tuple(group), is_by_id=True, is_group=True)
        by_roll = self._with_roll_number(person.roll_number)
        by_id = self._with_id(person, by_roll)
        if len(by_id) == 1:
            return _match_by_id(person, by_id[0], by_roll)
        by_roll = [member for member in by_roll if not _contradicts(person, member)]
        name = person.name or person.ids.get(FOLDER, "")
        if by_id or len(by_roll) > 1:
            return Match(doubt="more than one row of the list fits")
        if by_roll:
            (member,) = by_roll
            is_sure = person.is_settled or names_agree(name, member.name)
            if not is_sure and (self._called(name) or (self.needs_names and person.name)):
                return self._under_another_name(person, member, name)
            return Match((member,))
        is_loose = person.roll_number and not person.ids
        who = f"roll number {person.roll_number}" if is_loose else "the student"
        namesake = ", where only the name matches" if self._called(name) else ""
        likely = self._likely_roll_number(person, name)
        return Match(doubt=f"{who} is not on the list{namesake}", roll_number=likely)

    def _under_another_name(self, person: Person, member: Member, name: str) -> Match:
        doubt = f"the list gives roll number {person.roll_number} to {member.name}, not {name}"
        if not member.name:
            doubt = (
                f"the list has no name to confirm roll number {person.roll_number} by: "
                "export it with last and first names"
            )
        return Match((member,), doubt=doubt, roll_number=self._likely_roll_number(person, name))

    def _with_id(self, person: Person, by_roll: list[Member]) -> list[Member]:
        for system, text in person.ids.items():
            if rows := self._index[system].get(_spelling(text)):
                return rows
        for system, text in person.ids.items():
            # Two systems may well give one number to two students, so a number needs a witness.
            is_telling = system == FOLDER or not text.isdigit()
            rows = self._index["other"].get(_spelling(text), [])
            rows = rows or (self._with_roll_number(_spelling(text)) if is_telling else [])
            if rows := [
                member
                for member in rows
                if not _contradicts(person, member)
                and (is_telling or member in by_roll or names_agree(person.name, member.name))
            ]:
                return rows
        return []

    def _with_roll_number(self, roll_number: str) -> list[Member]:
        """A list with no column of roll numbers may have them under another heading."""
        kind = ROLL if self._index[ROLL] else "other"
        exact = self._index[kind].get(roll_number)
        return exact or self._index[f"unpadded {kind}"].get(unpadded(roll_number), [])

    def _called(self, name: str) -> list[Member]:
        return [member for member in self.students if name and names_agree(name, member.name)]

    def _likely_roll_number(self, person: Person, name: str) -> str:
        called = [member for member in self._called(name) if not _contradicts(person, member)]
        return called[0].roll_number if len(called) == 1 else ""

    @cached_property
    def _index(self) -> Mapping[str, dict[str, list[Member]]]:
        index: dict[str, dict[str, list[Member]]] = defaultdict(dict)
        for member in self.students:
            for kind, text in {(kind, _spelling(text)) for kind, text in _keys(member) if text}:
                index[kind].setdefault(text, []).append(member)
        return index


def _match_by_id(person: Person, member: Member, by_roll: list[Member]) -> Match:
    """`by_roll` are the rows that have the roll number which the person typed."""
    # Older Moodles give each member a copy of the group's work, as "Team A-Made Up".
    if any(person.name.startswith(f"{group}-") for group in member.groups):
        return Match((member,), is_by_id=True, is_group=True)
    typed, truth = person.roll_number, member.roll_number
    if not typed or member in by_roll or not (truth or by_roll):
        return Match((member,), is_by_id=True)
    if truth:
        doubt = f"the notebook's roll number is {typed}, but the list gives {truth}"
    else:
        other = by_roll[0]
        doubt = f"the notebook's roll number is {typed}, which is {other.name or other.id}'s"
        # Theirs stands in the same column as the other student's.
        pairs = zip(other.other_ids, member.other_ids, strict=False)
        truth = next((own for text, own in pairs if _spelling(text) == typed), "")
    return Match((member,), is_by_id=True, doubt=doubt, roll_number=truth)


def unpadded(roll_number: str) -> str:
    """A spreadsheet saves 007 as 7."""
    return re.sub(r"^0+(?=\d+$)", "", roll_number)


def _spelling(text: str) -> str:
    return normalise_roll_number(text)


def _contradicts(person: Person, member: Member) -> bool:
    shared = person.ids.keys() & member.ids.keys()
    return any(_spelling(person.ids[system]) != _spelling(member.ids[system]) for system in shared)


def _keys(member: Member) -> Iterable[tuple[str, str]]:
    yield from member.ids.items()
    yield from (("group", text) for text in member.groups)
    yield from ((ROLL, member.roll_number), (f"unpadded {ROLL}", unpadded(member.roll_number)))
    # A login is often the roll number or a folder's name. An LMS's own number never is.
    logins = [member.ids.get("username", ""), member.ids.get("email", "")]
    for text in [*member.other_ids, *logins, logins[-1].partition("@")[0]]:
        yield from (("other", text), ("unpadded other", unpadded(text)))
