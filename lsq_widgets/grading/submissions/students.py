"""The class: a record for each student, to be graded, held or missing."""

import re
from dataclasses import replace

from lsq_widgets import lms

from ..model import Assignment, Inbox, Student, digest, settle_command
from .files import Surveyor, sort_files
from .one_student import student_of
from .roster import checked, hold_twins, listed, match_student, stored_roster

# Windows has no folder called "con", for example.
_SAFE_NAME = re.compile(r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w@.+ -]{0,58}\w)?")


def gather_students(
    assignment: Assignment, inbox: Inbox, survey: Surveyor
) -> tuple[list[Student], list[str]]:
    """The students, and the names of those left out for being an LMS's test student."""
    taken: set[str] = set()

    def name_and_key(name: str, suffix: str) -> tuple[str, str]:
        """Two systems may give one id to two students. Each still needs a row and a folder."""
        while student_key(name).casefold() in taken:
            name = f"{name}-{suffix[:6]}"
        taken.add(student_key(name).casefold())
        return name, student_key(name)

    students, left_out = [], []
    for theirs in sort_files(inbox, survey):
        first = theirs.files[0].attempt
        if lms.names_agree(first.owner_name, lms.system(first.system).test_student):
            left_out.append(theirs.name)
        else:
            students.append(student_of(theirs, *name_and_key(theirs.name, first.id), assignment))

    sure, present, groups = set(), set(), []
    if roster := stored_roster(inbox):
        handed_in, students = students, []
        for student in handed_in:
            match = match_student(student, roster, inbox)
            student = checked(student, match, inbox)
            present |= {*match.members}
            if match.is_confirmed:
                sure.add(student.id)
            if match.is_group and student.is_gradable:
                taken.remove(student.key.casefold())
                groups.append((student, match.members))
            else:
                students.append(student)
        # Each member has the group's attempts, and so the same result and marks.
        for group, members in groups:
            notes = (f"handed in with the group {group.name or group.id}", *group.notes)
            shared = replace(group, name="", roll_number="", ids_by_system={}, notes=notes)
            for member in members:
                name, key = name_and_key(member.id, "group")
                student = replace(shared, id=name, key=key, is_settled=True)
                students.append(listed(student, member, inbox))
        students += [
            listed(Student(*name_and_key(member.id, "roster")), member, inbox)
            for member in roster.students
            if member not in present
        ]
    students = [_completed(student, assignment.name) for student in hold_twins(students, sure)]
    students.sort(key=lambda student: (len(student.id) if student.id.isdigit() else 0, student.id))
    return students, left_out


def student_key(student: str) -> str:
    """The student's id in the gradebook and in folder names: as given, if that is safe."""
    if _SAFE_NAME.fullmatch(student):
        return student
    return "_".join([*re.findall(r"\w+", student[:40]), digest(student)[:8]])


def _completed(student: Student, homework: str) -> Student:
    """With their roll number among their ids, and whole commands in their remedy."""
    typed = {lms.ROLL: student.roll_number} if student.roll_number else {}
    remedy = re.sub("`(.*)`", lambda m: settle_command(homework, m[1], student.id), student.remedy)
    return replace(student, ids_by_system=typed | student.ids_by_system, remedy=remedy)
