"""Keep nbgrader's gradebook in step with the records, and take in what Formgrader changed there.

The gradebook holds a snapshot of itself as lsq last left it. Only a difference from that snapshot
is an edit. So a gradebook that is merely older or newer than the records changes nothing in them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from ..model import Extension, GradingError, Mark, Standing, Student, digest, number
from .course import Course
from .files import GradebookMark, Snapshot, Submission, read_record, write_record
from .records import Records

_FIELDS = ("score", "extra_credit", "comment")
_typed = attrgetter(*_FIELDS)


def take_in_changes(records: Records, students: list[Student], save: Callable[[], None]) -> None:
    """`save` stores the inbox, which takes any new deadline or extension."""

    def take_in(gradebook: Any) -> None:
        inbox = records.inbox
        snapshot, now, points = gradebook.snapshot(), gradebook.read(), gradebook.points()
        before = snapshot or records.last_written
        if now.due and now.due != before.due:
            inbox.due = now.due.astimezone()
        for key, new in now.copies.items():
            old = before.copies.get(key)
            if old is None or old.row not in ("", new.row):
                # nbgrader made this row itself, so an empty cell in it erases nothing.
                old = Submission()
            if not (student := _whose(students, key, old)):
                now.copies[key] = old
                continue
            shown = old.attempts or _autograded(records, student, new)
            attempt = next(iter(shown.values()), "")
            for name in {*old.entries, *new.entries} & points.keys():
                was, entry = old.entry(name), new.entry(name)
                entry.revision = was.revision
                if _is_edited(was, entry) and (cell := records.current_name(name)):
                    history = records.history(student, cell)
                    answer = records.answers(attempt).get(name, "") if attempt else None
                    if mark := _merged(history, was, entry, answer, points[name], bool(snapshot)):
                        records.give(student, cell, mark, history[-1].revision)
                        entry.revision = history[-1].revision + 1
            if attempt and new.late_penalty != old.late_penalty:
                records.set_late_penalty(attempt, new.late_penalty)
            if attempt and now.due and new.extension_seconds != old.extension_seconds:
                until = now.due + timedelta(seconds=new.extension_seconds)
                inbox.extensions.append(Extension.of(student, until, students))
            new.attempts = shown
        save()
        gradebook.save_snapshot(now)

    # Work that has just come can claim a row that nbgrader made earlier, so the students count.
    _unless_done(records, take_in, "read", [(student.key, student.counted) for student in students])


def update_gradebook(
    records: Records, due: datetime | None, graded: list[Standing], gone: set[str]
) -> None:
    """Call `take_in_changes` first. `gone` are the keys of students who have no grade now."""
    rows = [
        (s.student.key, s.student.counted, s.grade, s.marks, s.policy.due, s.policy.handed_in)
        for s in graded
    ]

    def write(gradebook: Any) -> None:
        # Rows that we wrote for another term's students go too. nbgrader's own rows stay.
        ours = {key for key, row in gradebook.snapshot().copies.items() if row.attempts}
        gradebook.write(due, graded, (gone | ours) - {key for key, *_ in rows})
        now, copies = gradebook.read(), {}
        for key, counted, _, marks, *_ in rows:
            copies[key] = copy = now.copies[key]
            copy.attempts = {notebook: attempt.id for notebook, attempt in counted.items()}
            for name, mark in marks.parts.items():
                copy.entry(name).revision = mark.revision
        gradebook.save_snapshot(Snapshot(copies, now.due))

    _unless_done(records, write, "write", [due, records.assignment.cells, rows, sorted(gone)])


def _whose(students: list[Student], key: str, row: Submission) -> Student | None:
    """Whoever has the work that the row shows. Their key may have changed since it was written."""
    shown = set(row.attempts.values())
    owners = [
        student
        for student in students
        if any(each.id in shown if shown else student.key == key for each in student.attempts)
    ]
    return min(owners, key=lambda student: student.key != key, default=None)


def _autograded(records: Records, student: Student, row: Submission) -> dict[str, str]:
    """The attempts that nbgrader graded to make the row. None, if it is of another upload."""
    times = {attempt.time for attempt in student.counted.values()}
    if row.time in times and (records.course.submitted / student.key).is_dir():
        return {notebook: attempt.id for notebook, attempt in student.counted.items()}
    return {}


def _is_edited(was: GradebookMark, entry: GradebookMark) -> bool:
    """A mark that waited to be given again can be given again unchanged."""
    return _typed(was) != _typed(entry) or was.waits > entry.waits


def _merged(
    history: list[Mark],
    was: GradebookMark,
    entry: GradebookMark,
    answer: str | None,
    points: float,
    has_snapshot: bool,
) -> Mark | None:
    """The mark after Formgrader's edit from `was` to `entry`, or None if the records stand.

    `answer` is the digest of what Formgrader showed, or None if that was some other upload.
    """
    current = history[-1]
    changes = {f: getattr(entry, f) for f in _FIELDS if getattr(entry, f) != getattr(was, f)}
    mark = replace(current, marker="Formgrader", **changes)
    if changes.keys() != {"comment"}:
        doubt = "answer changed since you marked it" if answer is None else ""
        mark = replace(mark, answer=answer or "", points=points, doubt=doubt)
    # Records from another copy of the course can hold a different mark with the same revision.
    is_replaced = has_snapshot and any(getattr(was, f) != getattr(current, f) for f in changes)
    if current.revision != was.revision or is_replaced:
        since = [_typed(each) for each in history if each.revision > was.revision]
        if answer is None or _typed(entry) in since or _typed(mark) == _typed(current):
            return None
        # It was changed in both places, and neither may win in silence.
        theirs = f"{number(current.score) or 'no mark'}, {current.comment!r}"
        return replace(mark, doubt=f"marked in Formgrader and in lsq mark ({theirs})")
    if not has_snapshot and _typed(entry) in map(_typed, history[:-1]):
        # An earlier release wrote this gradebook, so an old copy looks the same as an edit.
        return replace(current, doubt="gradebook.db has an earlier mark than the records")
    return mark


def _unless_done(records: Records, step: Callable[[Any], None], name: str, inputs: object) -> None:
    """Run `step` on the gradebook, unless it has run on this very file with these `inputs`.

    Opening the gradebook means importing nbgrader, which takes longer than most commands do.
    """
    course, done = records.course, {}
    notes = course.records(".gradebook.json")
    with suppress(GradingError):
        noted = read_record(notes, dict[str, str])
        if course.gradebook and noted.get("file") == _file_digest(course):
            done = noted
    wanted = done | {f"{name} {records.assignment.name}": digest(repr(inputs))}
    if wanted != done:
        from .gradebook import open_gradebook

        with open_gradebook(course, records.assignment) as gradebook:
            step(gradebook)
        write_record(notes, wanted | {"file": _file_digest(course)})


def _file_digest(course: Course) -> str:
    return digest(*(path.read_bytes() for path in course.gradebook_files()))
