"""Whose deadline each extension moves."""

from datetime import datetime

from ..model import Extension, Inbox, Student
from .settling import known_as


def extended_deadlines(
    students: list[Student], inbox: Inbox
) -> tuple[dict[str, datetime], list[str]]:
    """The deadlines by student, and the names in extensions that fit nobody, or several.

    Of two extensions for one student, the one that was given last counts.
    """
    deadlines, unused = {}, set()
    for extension in inbox.extensions:
        if len(found := _meant_by(extension, students)) == 1:
            deadlines[found[0].id] = extension.until
            unused.discard(extension.student)
        else:
            unused.add(extension.student)
    return deadlines, sorted(unused)


def _meant_by(extension: Extension, students: list[Student]) -> list[Student]:
    if extension.ids:
        found = [student for student in students if student.ids.intersection(extension.ids)]
        # Another student may since have typed their roll number.
        return [student for student in found if student.id == extension.student] or found
    return known_as(students, extension.student)
