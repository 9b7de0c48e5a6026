"""Check the students against the class list, and take from it what it knows of them."""

import shlex
from collections import Counter, defaultdict
from dataclasses import replace

from lsq_widgets import lms

from ..model import Inbox, Student, StudentId
from .wording import settle_command


def stored_roster(inbox: Inbox) -> lms.ClassList | None:
    return lms.class_list_in(lms.Sheet(inbox.roster))


def match_students(students: list[Student], roster: lms.ClassList, inbox: Inbox) -> list[lms.Match]:
    people = [
        lms.Person({i.system: i.value for i in s.ids}, s.name, s.roll_number, s.is_settled)
        for s in students
    ]
    matches = roster.match_all(people)
    for place, student in enumerate(students):
        if names := next(filter(None, (inbox.decision(a).members for a in student.attempts)), ()):
            members = tuple(member for member in roster.students if member.id in names)
            matches[place] = lms.Match(members, is_by_id=True, is_group=True)
    return matches


def listed(student: Student, member: lms.Member) -> Student:
    """With the ids of their row. Its roll number is the true one, whatever they typed."""
    ids = {lms.LIST: next(iter(member.other_ids), ""), **member.ids, lms.ROLL: member.roll_number}
    ids |= {known.system: known.value for known in student.ids}
    return replace(
        student,
        name=member.name or student.name,
        roll_number=student.roll_number or member.roll_number,
        ids=frozenset(StudentId(system, value) for system, value in ids.items() if value),
    )


def checked(student: Student, match: lms.Match, homework: str, is_accepted: bool) -> Student:
    """Held for any doubt that the list raises, and with the facts of their row if that is sure."""
    if match.doubt and not is_accepted:
        remedy = correct(homework, student, match.roll_number)
        if match.is_group:
            command = settle_command(homework, student.id, "--members ID,ID")
            remedy = f"Name its students: {command} (or --accept, if it is one student's)"
        # Work that cannot be read gives no roll number to look for.
        if match.members or not student.hold:
            student = held(student, match.doubt, remedy)
        if not match.is_by_id:
            return student
    if any(member.is_draft for member in match.members) and not is_accepted:
        command = settle_command(homework, student.id, "--accept")
        reason = "the roster says that it is a draft, never submitted"
        student = held(student, reason, f"Grade it all the same: {command} (or --ignore)")
    if match.is_group or not match.members:
        return student
    (member,) = match.members
    if lms.names_differ(student.name, member.name):
        student = replace(student, notes=(*student.notes, f"handed in as {student.name}"))
    return with_hand_in(listed(student, member), member)


def with_hand_in(student: Student, member: lms.Member) -> Student:
    """A row tells of the last upload, which among several may not be the one that counts."""
    counted = {attempt.content for attempt in (*student.counted.values(), *student.enclosures)}
    if any(a.content not in counted and a.name.endswith(".ipynb") for a in student.attempts):
        return replace(student, late=student.late or member.late, unknown=member.unknown)
    return replace(
        student,
        handed_in=student.handed_in or member.time,
        late=member.late if student.late is None else student.late,
        unknown=member.unknown,
    )


def hold_twins(
    students: list[Student], sure: set[str], accepted: set[str], homework: str
) -> list[Student]:
    """Work that shares a roll number or a row is held, but for that of students who are `sure`."""

    def claims(student: Student) -> list[StudentId]:
        typed = [StudentId("typed", lms.unpadded(student.roll_number))] * bool(student.roll_number)
        return [*typed, *sorted(student.ids)] if student.counted else []

    claimants = defaultdict(list)
    for student in students:
        for claim in claims(student):
            claimants[claim].append(student)
    sure_claims = Counter(claim for s in students if s.id in sure for claim in claims(s))
    result = []
    for student in students:
        for claim in claims(student):
            others = [
                twin.id
                for twin in claimants[claim]
                if twin.attempts != student.attempts and claim.system != lms.LIST
            ]
            if others:
                what = f"roll number {student.roll_number}" if claim.system == "typed" else "the id"
                reason = f"{what} is also in the work of {', '.join(others[:5])}"
                remedy = f"{correct(homework, student)} (or --ignore, if it is an earlier copy)"
                is_sure = student.id in sure and sure_claims[claim] == 1
                if is_sure or student.id in accepted:
                    student = replace(student, notes=(*student.notes, reason))
                else:
                    student = held(student, reason, remedy)
                break
        result.append(student)
    return result


def correct(homework: str, student: Student, roll_number: str = "") -> str:
    options = f"--roll-number {shlex.quote(roll_number or 'NUMBER')}"
    command = settle_command(homework, student.id, options)
    return f"Put it right with: {command} (or --accept, to leave it)"


def held(student: Student, reason: str, remedy: str) -> Student:
    """Every reason is given at once, since --accept overrules them all."""
    reasons = "; also, ".join(filter(None, [student.hold, reason]))
    return replace(student, hold=reasons, remedy=student.remedy or remedy)
