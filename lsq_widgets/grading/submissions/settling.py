"""Record the instructor's decision about one student's files."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lsq_widgets import lms
from lsq_widgets.homework import normalise_roll_number

from ..model import Attempt, Decision, GradingError, Inbox, Student, StudentId
from .files import File, Surveyor
from .holds import ALSO
from .roster import stored_roster


def known_as(students: list[Student], who: str) -> list[Student]:
    """Those with this id, roll number or name, in any letter case."""
    typed = normalise_roll_number(who)
    return [
        s
        for s in students
        if typed and typed in map(normalise_roll_number, (s.id, s.name, *s.ids_by_system.values()))
    ]


def find_student(students: list[Student], who: str) -> Student | None:
    """By the name in the grades table, or else by any id or name that only one student has."""
    found = [student for student in students if student.id == who] or known_as(students, who)
    if len(found) > 1:
        raise GradingError(f"{who} could be {' or '.join(s.label for s in found)}. Name one by id.")
    return next(iter(found), None)


def attempts_of(inbox: Inbox, who: str, student: Student | None) -> list[Attempt]:
    """With those that the instructor ignored, which are no longer any student's."""
    name, present = (student.id, student.attempts) if student else (who, ())
    return [a for a in inbox.attempts if a in present or inbox.decision(a).student == name]


def settle(
    inbox: Inbox,
    students: list[Student],
    who: str,
    survey: Surveyor,
    on_disk: list[Attempt],
    file: str = "",
    roll_number: str = "",
    members: str = "",
    accept: bool = False,
    undo: bool = False,
    **changes: Any,
) -> None:
    """From `file` on, these are the options of `lsq settle`. `changes` are fields of a Decision.

    `students` have their holds as the instructor was shown them. `on_disk` is what was read at the
    path `file`, if there is such a file.
    """
    student = find_student(students, who)
    theirs = attempts_of(inbox, who, student)
    if undo:
        _undo(inbox, who, theirs)
        return
    if student is None:
        raise GradingError(
            f"There is no student {who!r}. Take the name from the first column of the grades table."
        )
    if roll_number:
        if normalise_roll_number(roll_number) in ("", "NUMBER"):
            raise GradingError(f"{roll_number!r} is not a roll number. Give the student's own.")
        changes["roll_number"] = roll_number = normalise_roll_number(roll_number)
    if members:
        names = members.strip(", ").split(",")
        changes["members"] = tuple(_member_id(inbox, name.strip()) for name in names)
    files = [a for a in student.attempts if "ignored" in changes or not inbox.decision(a).set_aside]
    if file:
        chosen = _named_file(file, accept, inbox, theirs, survey, on_disk)
        if chosen not in theirs:
            chosen = _add(inbox, student, chosen)
        _count_only(chosen, inbox, student, survey, roll_number)
        files = [chosen]
    if not files:
        if not (student.hold and "ignored" in changes):
            raise GradingError(f"{who} handed in nothing. Give their notebook: --file PATH")
        # There is no attempt to store this under.
        inbox.decisions[student.id] = Decision(student.id, **changes)
    elif accept:
        if not (student.hold or file):
            raise GradingError(f"{student.label} is not held. Nothing was changed.")
        _accept(inbox, student, files, survey)
    _decide(inbox, files, student, **changes)


def _decide(inbox: Inbox, attempts: Iterable[Attempt], student: Student, **changes: Any) -> None:
    for attempt in attempts:
        before = inbox.decision(attempt)
        inbox.decisions[attempt.id] = replace(
            before, student=before.student or student.id, **changes
        )


def _accept(inbox: Inbox, student: Student, files: list[Attempt], survey: Surveyor) -> None:
    """The reasons are stored, so that a different one holds the work again."""
    if student.provisional_score is not None:
        _decide(inbox, files, student, accepted_result=student.hold)
        return
    if not any(survey(file).is_readable for file in files):
        raise GradingError(f"{files[0].name} {survey(files[0]).fault}, so it cannot be graded.")
    if not all(survey(file).fault for file in files):
        # Another notebook that came beside the homework does not become the homework.
        files = [file for file in files if not (survey(file).fault and survey(file).is_readable)]
    earlier = (reason for file in files for reason in inbox.decision(file).overruled)
    reasons = tuple(sorted({*earlier, *student.hold.split(ALSO)}))
    _decide(inbox, files, student, accepted=True, overruled=reasons)


def _named_file(
    name: str,
    accept: bool,
    inbox: Inbox,
    theirs: list[Attempt],
    survey: Surveyor,
    on_disk: list[Attempt],
) -> Attempt:
    """One of the student's files, another's by its id, or a new file on disk."""

    def sound(attempts: list[Attempt]) -> list[Attempt]:
        return [a for a in attempts if not File(a, survey(a), Decision(accepted=accept)).fault]

    named = [a for a in inbox.attempts if a.id == name.strip("[]")]
    named = named or [a for a in theirs if a.path == name] or [a for a in theirs if a.name == name]
    if on_disk:
        named = sound(named)
        if named and {a.content for a in named}.isdisjoint(a.content for a in on_disk):
            raise GradingError(
                f"{name} was handed in, and there is another file of that name here. "
                f"Give --file ./{name} for the one here, or --file {named[0].id} for theirs."
            )
        named = named or on_disk
    if not named:
        paths = ", ".join(attempt.path for attempt in theirs) or "nothing"
        raise GradingError(f"There is no file called {name}. The student handed in: {paths}.")
    if not (found := sound(named)):
        raise GradingError(f"{named[0].name} {survey(named[0]).fault}. Nothing was changed.")
    if len({attempt.content for attempt in found}) > 1:
        choices = ", ".join(f"{attempt.id} ({attempt.path})" for attempt in found)
        raise GradingError(f"{name} is not one notebook. Give --file one of these ids: {choices}")
    return found[0]


def _add(inbox: Inbox, student: Student, file: Attempt) -> Attempt:
    """The file leaves whoever had it. It takes the owner and time of the student's last upload."""
    if file in inbox.attempts:
        _decide(inbox, [file], student, ignored=True)
    own = (k for k in student.ids if k.value == student.id and k.system not in (lms.ROLL, lms.LIST))
    nothing = Attempt("", "", owner=next(own, StudentId(lms.FOLDER, student.id)))
    last = max(student.attempts, key=lambda attempt: attempt.order, default=nothing)
    owner = None if inbox.decision(last).separate else last.owner
    file = replace(
        last,
        path=file.name,
        content=file.content,
        size=file.size,
        owner=owner,
        fault="",
        original="",
    )
    inbox.add([file])
    _decide(inbox, [file], student, added=True)
    return file


def _count_only(
    chosen: Attempt, inbox: Inbox, student: Student, survey: Surveyor, roll_number: str
) -> None:
    """Make one file count, and set its rivals aside."""
    files = [File(a, survey(a), inbox.decision(a)) for a in (*student.attempts, chosen)]
    if chosen.owner is None:
        # Only a roll number keeps loose files together.
        roll_number = roll_number or student.roll_number or files[-1].roll_number
        if not (roll_number or chosen in student.attempts):
            raise GradingError(f"{chosen.name} has no roll number. Add --roll-number NUMBER.")
        strays = (file.attempt for file in files if file.roll_number != roll_number)
        _decide(inbox, strays, student, roll_number=roll_number)
    rivals = (
        file.attempt
        for file in files
        if file.may_hide_a_notebook or file.survey.notebook == survey(chosen).notebook
    )
    _decide(inbox, rivals, student, set_aside=True)
    _decide(inbox, [chosen], student, set_aside=False, ignored=False)


def _undo(inbox: Inbox, who: str, theirs: list[Attempt]) -> None:
    """A file that the instructor added stays in the records, but no longer counts."""
    names = {who, *(inbox.decision(a).student for a in theirs)}
    decisions = {
        id_: Decision(each.student, added=True, ignored=True) if each.student in names else each
        for id_, each in inbox.decisions.items()
        if each.added or each.student not in names
    }
    if decisions == inbox.decisions:
        raise GradingError(f"Nothing has been settled for {who!r}.")
    inbox.decisions = decisions


def _member_id(inbox: Inbox, name: str) -> str:
    if (roster := stored_roster(inbox)) is None:
        raise GradingError("--members needs the class list. First grade with --roster FILE.")
    found = [m for m in roster.students if m.id == name] or roster.with_roll_number(name)
    if len(found) != 1:
        raise GradingError(f"The roster has no one student with the id or roll number {name!r}.")
    return found[0].id
