"""Take into the records whatever was changed in nbgrader's copy since it was written."""

from dataclasses import replace
from datetime import timedelta

from ..model import Extension, Mark, Student, number
from .files import Copy, Entry
from .gradebook import Gradebook, Submission
from .records import Records

MARKER = "Formgrader"


def take_in_changes(gradebook: Gradebook, records: Records, students: list[Student]) -> None:
    published, inbox = records.published, records.inbox
    if gradebook.due and gradebook.due != published.due:
        inbox = replace(inbox, due=gradebook.due.astimezone())
    by_key = {student.key: student for student in students if student.attempts}
    by_attempt = {attempt.id: student for student in students for attempt in student.attempts}
    for key, now in gradebook.read().items():
        copy = published.copies.get(key)
        student = by_key.get(key)
        if copy and not (student and {a.id for a in student.attempts} & {*copy.attempts.values()}):
            student = by_attempt.get(next(iter(copy.attempts.values())))
        if student is None:
            continue
        if copy is None or copy.row not in ("", now.row):
            # nbgrader made this row itself, so an empty cell in it erases nothing.
            copy = Copy(copy.attempts if copy else _graded_by_nbgrader(student, now))
        _take_marks(records, student, copy, now)
        if now.late_penalty != copy.late_penalty and copy.attempts:
            records.set_late_penalty(next(iter(copy.attempts.values())), now.late_penalty)
        if now.extension_seconds != copy.extension_seconds and gradebook.due:
            until = gradebook.due + timedelta(seconds=now.extension_seconds)
            extension = Extension.of(student, until, students)
            others = [each for each in inbox.extensions if each != extension]
            inbox = replace(inbox, extensions=(*others, extension))
    if inbox != records.inbox:
        records.save(inbox)


def _graded_by_nbgrader(student: Student, now: Submission) -> dict[str, str]:
    """Nothing, if the time shows that it graded another upload."""
    times = [attempt.time for attempt in student.counted.values() if attempt.time]
    is_other = now.time and times and now.time not in times
    return {} if is_other else {name: attempt.id for name, attempt in student.counted.items()}


def _take_marks(records: Records, student: Student, copy: Copy, now: Submission) -> None:
    for name in {*now.entries, *copy.entries}:
        entry, before = now.entries.get(name, Entry()), copy.entries.get(name, Entry())
        changes = {
            field: getattr(entry, field)
            for field in ("score", "extra_credit", "comment")
            if getattr(entry, field) != getattr(before, field)
        }
        is_resolved = before.waits and not entry.waits
        if not (changes or is_resolved) or not (cell := records.current_name(name)):
            continue
        current = records.marks(student).parts.get(cell, Mark())
        mark = replace(current, **changes)
        if is_resolved or changes.keys() - {"comment"}:
            shown = next(iter(copy.attempts.values()), "")
            doubt = "" if shown else "answer changed since you marked it"
            answer, points = records.answers(shown).get(name, ""), now.points.get(name, 0)
            mark = replace(mark, answer=answer, points=points, doubt=doubt)
        if current.revision != before.revision:
            # Either this was taken in already, or both were changed and neither may win in silence.
            if all(getattr(current, field) == value for field, value in changes.items()):
                continue
            theirs = f"{number(current.score) or 'no mark'}, {current.comment!r}"
            mark = replace(mark, doubt=f"marked in Formgrader and in lsq mark ({theirs})")
        records.give(student, cell, replace(mark, marker=MARKER), current.revision)
