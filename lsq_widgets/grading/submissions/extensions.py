"""Whose deadline each extension moves."""

from datetime import datetime

from lsq_widgets.homework import normalise_roll_number

from ..model import Inbox, Student


def extended_deadlines(
    students: list[Student], inbox: Inbox
) -> tuple[dict[str, datetime], list[str]]:
    """The deadlines by student, and the names in extensions that fit nobody, or several."""
    deadlines, unused = {}, []
    for extension in inbox.extensions:
        typed = normalise_roll_number(extension.student)
        exact = [s for s in students if extension.is_exact and s.id == extension.student]
        found = exact or [
            student
            for student in students
            if typed in map(normalise_roll_number, (student.id, *(k.value for k in student.ids)))
        ]
        if len(found) == 1:
            deadlines[found[0].id] = extension.until
        else:
            unused.append(extension.student)
    return deadlines, unused
