"""Check the students against the class list, and take from it what it knows of them."""

from collections import defaultdict
from dataclasses import replace

from lsq_widgets import lms

from ..model import GradingError, Inbox, Student, quoted
from .holds import held

_CORRECT = "Put it right with: `--roll-number {}` (or --accept, to leave it)"


def stored_roster(inbox: Inbox) -> lms.ClassList | None:
    return lms.class_list_in(lms.Sheet(inbox.roster))


def take_roster(
    inbox: Inbox, roster: lms.ClassList, students: list[Student], is_newest: bool
) -> None:
    """Only a worksheet's times can be compared with a worksheet's, as the zip's zone may differ.

    `students` are as the stored roster gives them. `is_newest` is the instructor's word.
    """
    stored = {row.identity: row for row in (stored_roster(inbox) or roster).members}
    earlier = {row: stored.get(row.identity, row) for row in roster.members}
    pairs = (zip(row.dates, old.dates, strict=False) for row, old in earlier.items())
    if not is_newest and {a < b for pair in pairs for a, b in pair if a != b} == {True}:
        raise GradingError(
            "This worksheet is older than the one that you gave before: it lacks an upload, a "
            "grade or an extension. Nothing was changed. Download a fresh worksheet, or leave out "
            "--roster. If it is fresh, and you took something back in Moodle, add --newest."
        )
    for student in students:
        for row in match_student(student, roster, inbox).members:
            # `last_upload` is set only if the stored worksheet describes the work that counts.
            if student.last_upload:
                lms.keep_status_if_reopened(roster.sheet, row, earlier[row])
            for attempt in student.attempts:
                if row.is_later_than(student.last_upload) and attempt.id not in inbox.after_roster:
                    inbox.outdated[attempt.id] = attempt.zip_time
    inbox.roster = roster.sheet.rows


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
        remedy = _CORRECT.format(quoted(match.roll_number or "NUMBER"))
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
    if any(
        attempt.id in inbox.after_roster or inbox.decision(attempt).is_outside_lms
        for attempt in student.counted.values()
    ):
        return student
    student = replace(student, last_upload=member.time)
    if member.late_by is None:
        return student
    student = _held_for_download(student, member, inbox)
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


def _held_for_download(student: Student, member: lms.Member, inbox: Inbox) -> Student:
    """The worksheet and the downloads must tell of the same upload."""
    if student.attempts:
        reason = f"Moodle shows a later upload ({member.time}): download the submissions again"
        remedy = "Grade the new download. If their files are the same in it: `--accept`"
        is_known = student.overrules(reason) or any(
            inbox.outdated.get(attempt.id) != attempt.zip_time for attempt in student.attempts
        )
    else:
        reason = "Moodle shows a submission that is in no download: download the submissions again"
        remedy = "Grade the new download. To count it as missing: `--ignore` (or --file PATH)"
        # A class that lsq 0.2 graded must still export, and there they were missing.
        is_known = (
            member.is_draft
            or any(d.ignored and d.student == student.id for d in inbox.decisions.values())
            or all(attempt.is_from_0_2 for attempt in inbox.attempts)
        )
    return student if is_known else held(student, reason, remedy)


def hold_twins(students: list[Student], sure: set[str]) -> list[Student]:
    """Work that shares a roll number or an id is held, but for that of students who are `sure`."""

    def claims(student: Student) -> list[str]:
        rolls, ids = student.held_roll_numbers, []
        if student.counted:
            rolls, ids = [student.roll_number], sorted(student.ids)
        return [
            *(f"roll number {lms.unpadded(roll)}" for roll in rolls if roll),
            *(f"the {k.system} id {k.value}" for k in ids if k.system != lms.LIST),
        ]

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
