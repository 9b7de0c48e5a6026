"""Check the students against the class list, and take from it what it knows of them."""

import shlex
from collections import defaultdict
from dataclasses import replace

from lsq_widgets import lms

from ..model import Inbox, Student
from .holds import held

_CORRECT = "Put it right with: `--roll-number {}` (or --accept, to leave it)"


def stored_roster(inbox: Inbox) -> lms.ClassList | None:
    return lms.class_list_in(lms.Sheet(inbox.roster))


def match_student(student: Student, roster: lms.ClassList, inbox: Inbox) -> lms.Match:
    for attempt in student.attempts:
        if names := inbox.decision(attempt).members:
            return lms.Match([row for row in roster.students if row.id in names], is_group=True)
    # To accept one doubt is not to vouch for the student.
    is_settled = student.is_settled and not any(each.overruled for each in student.decisions)
    return roster.match(student.ids_by_system, student.name, student.roll_number, is_settled)


def checked(student: Student, match: lms.Match, inbox: Inbox) -> Student:
    """Held for any doubt that the list raises, and with the facts of their row if that is sure."""
    if match.doubt and not student.overrules(match.doubt):
        remedy = _CORRECT.format(shlex.quote(match.roll_number or "NUMBER"))
        if match.may_be_group:
            remedy = "Name its students: `--members ID,ID` (or --accept, if it is one student's)"
        elif not match.is_by_id:
            remedy += " (or --members ID,ID, if it is a group's)"
        # Work that cannot be read gives no roll number to look for.
        if match.members or not student.hold:
            student = held(student, match.doubt, remedy)
        if not match.is_by_id:
            return student
    if any(member.is_draft for member in match.members) and not student.overrules(lms.DRAFT):
        student = held(student, lms.DRAFT, "Grade it all the same: `--accept` (or --ignore)")
    if match.is_group or not match.members:
        return student
    return listed(student, match.members[0], inbox)


def listed(student: Student, member: lms.Member, inbox: Inbox) -> Student:
    """With the ids and the lateness of their row. Its roll number is the true one."""
    ids = {lms.LIST: next(iter(member.other_ids), ""), **member.ids, lms.ROLL: member.roll_number}
    student = replace(
        student,
        name=member.name or student.name,
        roll_number=student.roll_number or member.roll_number,
        ids_by_system={kind: text for kind, text in ids.items() if text} | student.ids_by_system,
    )
    if member.late_by is None or any(
        attempt.id in inbox.after_roster or inbox.decision(attempt).is_outside_lms
        for attempt in student.counted.values()
    ):
        return student
    # The row tells of the last upload. If that was in time, so was any other.
    student = replace(student, late=bool(member.late_by))
    used = {attempt.content for attempt in (*student.counted.values(), *student.enclosures)}
    rivals = [a for a in student.attempts if a.content not in used and a.name.endswith(".ipynb")]
    if any(
        attempt.listed_time == str(member.time) or all(map(attempt.is_later_than, rivals))
        for attempt in student.counted.values()
    ):
        return replace(student, late_by=member.late_by or None, listed_time=member.time)
    return student


def hold_twins(students: list[Student], sure: set[str]) -> list[Student]:
    """Work that shares a roll number or an id is held, but for that of students who are `sure`."""

    def claims(student: Student) -> list[str]:
        ids = [f"the {k.system} id {k.value}" for k in sorted(student.ids) if k.system != lms.LIST]
        if student.roll_number:
            ids.insert(0, f"roll number {lms.unpadded(student.roll_number)}")
        return ids if student.counted else []

    claimants = defaultdict(list)
    for student in students:
        for claim in claims(student):
            claimants[claim].append(student)

    def with_twins(student: Student) -> Student:
        for claim in claims(student):
            if twins := [twin.id for twin in claimants[claim] if twin.attempts != student.attempts]:
                reason = f"{claim} is also in the work of {', '.join(twins[:5])}"
                if student.overrules(reason) or (student.id in sure and sure.isdisjoint(twins)):
                    return replace(student, notes=(*student.notes, reason))
                remedy = f"{_CORRECT.format('NUMBER')} (or --ignore, if it is an earlier copy)"
                return held(student, reason, remedy)
        return student

    return list(map(with_twins, students))
