"""The class: a record for each student, to be graded, held or missing."""

import re
from collections.abc import Callable
from dataclasses import replace

from lsq_widgets import lms

from ..model import Assignment, Attempt, Inbox, Student, StudentId, Survey, digest
from .files import is_test_student, sort_files
from .handed_in import student_of
from .roster import checked, hold_twins, listed, match_students, stored_roster, with_hand_in

_SAFE_NAME = re.compile(r"\w([\w@.+ -]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def gather_students(
    assignment: Assignment, inbox: Inbox, survey: Callable[[Attempt], Survey]
) -> tuple[list[Student], list[str]]:
    """The students, and the names of those left out for being an LMS's test student."""
    heaps = sort_files(inbox, survey)
    names = _Names()
    students = [
        student_of(heap, *names.take(heap.name, heap.files[0].attempt.id), assignment)
        for heap in heaps
        if not is_test_student(heap)
    ]
    accepted = {
        student.id
        for student in students
        if any(inbox.decision(attempt).accepted for attempt in student.counted.values())
    }
    sure: set[str] = set()
    if roster := stored_roster(inbox):
        matches = match_students(students, roster, inbox)
        pairs = [
            (checked(student, match, assignment.name, student.id in accepted), match)
            for student, match in zip(students, matches, strict=True)
        ]
        sure = {student.id for student, match in pairs if _is_vouched_for(student, match)}
        students = _with_groups_spread(pairs, names)
        present = {member for match in matches for member in match.members}
        students += [
            listed(Student(*names.take(member.id, "roster")), member)
            for member in roster.students
            if member not in present
        ]
    students = list(map(_with_roll_id, hold_twins(students, sure, accepted, assignment.name)))
    students.sort(key=lambda student: (len(student.id) * student.id.isdigit(), student.id))
    return students, [heap.name for heap in heaps if is_test_student(heap)]


def student_key(student: str) -> str:
    """The student's id in the gradebook and in folder names: as given, if that is safe."""
    if _SAFE_NAME.fullmatch(student) and not _WINDOWS_DEVICE.fullmatch(student):
        return student
    return "_".join([*re.findall(r"\w+", student[:40]), digest(student)[:8]])


class _Names:
    """Two systems may give one id to two students. Each still needs a row and a folder."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, name: str, suffix: str) -> tuple[str, str]:
        while student_key(name).casefold() in self._taken:
            name = f"{name}-{suffix[:6]}"
        self._taken.add(student_key(name).casefold())
        return name, student_key(name)

    def give_back(self, student: Student) -> None:
        self._taken.discard(student.key.casefold())


def _with_groups_spread(pairs: list[tuple[Student, lms.Match]], names: _Names) -> list[Student]:
    """Each member has the group's attempts, and so the same result and marks."""
    students, groups = [], []
    for student, match in pairs:
        if match.is_group and student.is_gradable:
            names.give_back(student)
            groups.append((student, match.members))
        else:
            students.append(student)
    for group, members in groups:
        notes = (f"handed in with the group {group.name or group.id}", *group.notes)
        shared = replace(group, name="", roll_number="", ids=frozenset(), notes=notes)
        for member in members:
            name, key = names.take(member.id, "group")
            student = replace(shared, id=name, key=key, is_settled=True)
            students.append(with_hand_in(listed(student, member), member))
    return students


def _is_vouched_for(student: Student, match: lms.Match) -> bool:
    """Whether the roster gives their id the very roll number that they typed."""
    if not match.is_by_id or match.is_group or match.doubt:
        return False
    member = match.members[0]
    return bool(member.roll_number) or student.roll_number in map(str.upper, member.other_ids)


def _with_roll_id(student: Student) -> Student:
    if not student.roll_number or any(known.system == lms.ROLL for known in student.ids):
        return student
    return replace(student, ids=student.ids | {StudentId(lms.ROLL, student.roll_number)})
