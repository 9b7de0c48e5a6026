"""Record the instructor's decision about one student's files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from lsq_widgets import lms
from lsq_widgets.homework import normalise_roll_number

from ..model import Attempt, Decision, GradingError, Inbox, Student, StudentId, Survey
from .files import File
from .roster import stored_roster


@dataclass(frozen=True)
class Settlement:
    """The options of `lsq settle`."""

    file: str | None = None
    roll_number: str | None = None
    accept: bool = False
    members: tuple[str, ...] = ()
    handed_in: datetime | None = None
    ignore: bool = False
    separate: bool = False
    undo: bool = False

    def __post_init__(self) -> None:
        mends = (self.file, self.roll_number is not None, self.accept, self.members, self.handed_in)
        if any(mends) + self.ignore + self.separate + self.undo != 1:
            raise GradingError(
                "Say what to do: --file, --roll-number, --accept, --members or --handed-in; "
                "or else --ignore, --separate or --undo alone."
            )


def find_student(students: list[Student], who: str) -> Student | None:
    """By the name in the grades table, or else by any id or name that only one student has."""
    typed = normalise_roll_number(who)
    found = [student for student in students if student.id == who] or [
        s
        for s in students
        if typed
        and typed in map(normalise_roll_number, (s.id, s.name, *(known.value for known in s.ids)))
    ]
    if len(found) > 1:
        raise GradingError(f"{who} could be {' or '.join(s.label for s in found)}. Name one by id.")
    return next(iter(found), None)


def settle(
    inbox: Inbox,
    students: list[Student],
    who: str,
    wish: Settlement,
    survey: Callable[[Attempt], Survey],
    read: Callable[[Path], list[Attempt]],
) -> Inbox:
    student = find_student(students, who)
    if wish.undo:
        return _undone(inbox, who, student)
    if student is None:
        raise GradingError(
            f"There is no student {who!r}. Take the name from the first column of the grades table."
        )
    if wish.file:
        inbox, files = _chosen(inbox, student, wish, survey, read)
    else:
        files = [a for a in student.attempts if wish.ignore or not inbox.decision(a).set_aside]
    if not files:
        raise GradingError(f"{who} handed in nothing. Give their notebook: --file PATH")
    if wish.accept and not any(survey(a).is_readable or not survey(a).fault for a in files):
        raise GradingError(f"{files[0].name} {survey(files[0]).fault}, so it cannot be graded.")
    if wish.accept and not all(survey(a).fault for a in files):
        # Another notebook that came beside the homework does not become the homework.
        files = [a for a in files if not (survey(a).fault and survey(a).is_readable)]
    changes = {
        "ignored": wish.ignore,
        "separate": wish.separate,
        # Work that nothing else holds is held, if at all, for its result.
        "result_accepted" if student.is_gradable else "accepted": wish.accept,
        "roll_number": wish.roll_number is not None and _roll_number(wish.roll_number),
        "members": _members(inbox, wish.members),
        "handed_in": wish.handed_in,
    }
    return _decided(inbox, files, student, **{k: value for k, value in changes.items() if value})


def _decided(inbox: Inbox, attempts: list[Attempt], student: Student, **changes: object) -> Inbox:
    decisions = dict(inbox.decisions)
    for attempt in attempts:
        before = inbox.decision(attempt)
        decisions[attempt.id] = replace(before, student=before.student or student.id, **changes)  # type: ignore[arg-type]
    return replace(inbox, decisions=decisions)


def _named_file(
    name: str,
    inbox: Inbox,
    theirs: list[Attempt],
    fault: Callable[[Attempt], str],
    read: Callable[[Path], list[Attempt]],
) -> Attempt:
    """One of the student's files, another's by its id, or a new file on disk."""
    named = [a for a in inbox.attempts if a.id == name.strip("[]")]
    named = named or [a for a in theirs if a.path == name] or [a for a in theirs if a.name == name]
    if Path(name).is_file():
        on_disk, sound = read(Path(name)), [a for a in named if not fault(a)]
        same = [a for a in sound if a.content in {new.content for new in on_disk}]
        if sound and not same:
            raise GradingError(
                f"{name} was handed in, and there is another file of that name here. "
                f"Give --file ./{name} for the one here, or --file {sound[0].id} for theirs."
            )
        named = same or on_disk
    if not named:
        paths = ", ".join(attempt.path for attempt in theirs) or "nothing"
        raise GradingError(f"There is no file called {name}. The student handed in: {paths}.")
    named = [attempt for attempt in named if not fault(attempt)] or named
    if len({attempt.content for attempt in named}) != 1:
        choices = ", ".join(f"{attempt.id} ({attempt.path})" for attempt in named)
        raise GradingError(f"{name} is not one notebook. Give --file one of these ids: {choices}")
    if fault(named[0]):
        raise GradingError(f"{named[0].name} {fault(named[0])}. Nothing was changed.")
    return named[0]


def _chosen(
    inbox: Inbox,
    student: Student,
    wish: Settlement,
    survey: Callable[[Attempt], Survey],
    read: Callable[[Path], list[Attempt]],
) -> tuple[Inbox, list[Attempt]]:
    """Make one file count, and set its rivals aside."""

    def fault(attempt: Attempt) -> str:
        return File(attempt, survey(attempt), Decision(accepted=wish.accept)).fault

    def is_rival(attempt: Attempt) -> bool:
        file = File(attempt, survey(attempt), Decision())
        if file.fault:
            return file.is_notebook or file.may_hide_a_notebook
        return file.survey.notebook == survey(chosen).notebook

    theirs = [
        a
        for a in inbox.attempts
        if a in student.attempts or inbox.decision(a).student == student.id
    ]
    chosen = _named_file(wish.file or "", inbox, theirs, fault, read)
    if chosen not in theirs:
        inbox = _decided(inbox, [a for a in [chosen] if a in inbox.attempts], student, ignored=True)
        inbox, chosen = _handed_to(inbox, student, chosen, survey(chosen).roll_number)
    rivals = [a for a in student.attempts if a.id != chosen.id and is_rival(a)]
    inbox = _kept_with(chosen, _decided(inbox, rivals, student, set_aside=True), student, survey)
    return _decided(inbox, [chosen], student, set_aside=False, ignored=False), [chosen]


def _kept_with(
    chosen: Attempt, inbox: Inbox, student: Student, survey: Callable[[Attempt], Survey]
) -> Inbox:
    """Files with neither an owner nor a roll number take those of the chosen file."""
    strays = [a for a in student.attempts if not (a.owner or survey(a).roll_number or a == chosen)]
    roll_number = inbox.decision(chosen).roll_number or survey(chosen).roll_number
    if chosen.owner is None:
        return _decided(inbox, strays if roll_number else [], student, roll_number=roll_number)
    for stray in strays:
        if not inbox.decision(stray).set_aside:
            inbox = _added(inbox, replace(stray, owner=chosen.owner), student)
    return _decided(inbox, strays, student, ignored=True)


def _added(inbox: Inbox, file: Attempt, student: Student, roll_number: str = "") -> Inbox:
    if all(attempt.id != file.id for attempt in inbox.attempts):
        inbox = replace(inbox, attempts=(*inbox.attempts, file))
    return _decided(inbox, [file], student, added=True, ignored=False, roll_number=roll_number)


def _handed_to(inbox: Inbox, student: Student, file: Attempt, typed: str) -> tuple[Inbox, Attempt]:
    """A replacement keeps the owner and the time of the file that it replaces."""
    roll_number = ""
    if student.attempts:
        latest = max(
            student.attempts, key=lambda a: (a.time.timestamp() if a.time else 0, a.number)
        )
        owner = None if inbox.decision(latest).separate else latest.owner
        file = replace(
            latest, path=file.name, content=file.content, size=file.size, fault="", original=""
        )
        if owner is None and student.roll_number:
            roll_number = student.roll_number * (typed != student.roll_number)
        elif owner is None and not typed:
            owner = StudentId(lms.FOLDER, student.id)
    else:
        own = (known for known in student.ids if known.system not in (lms.ROLL, lms.LIST))
        owner = next((k for k in own if k.value == student.id), StudentId(lms.FOLDER, student.id))
        file = Attempt(file.name, file.content, file.size)
    file = replace(file, owner=owner)
    return _added(inbox, file, student, roll_number), file


def _undone(inbox: Inbox, who: str, student: Student | None) -> Inbox:
    """A file that the instructor added stays in the records, but no longer counts."""
    present = student.attempts if student else ()
    names = {who, *(inbox.decision(attempt).student for attempt in present)} - {""}
    if not any(decision.student in names for decision in inbox.decisions.values()):
        raise GradingError(f"Nothing has been settled for {who!r}.")
    decisions = {
        attempt: Decision(decision.student, added=True, ignored=True)
        if decision.student in names
        else decision
        for attempt, decision in inbox.decisions.items()
        if decision.added or decision.student not in names
    }
    return replace(inbox, decisions=decisions)


def _roll_number(typed: str) -> str:
    if not (normal := normalise_roll_number(typed)) or normal == "NUMBER":
        raise GradingError(f"{typed!r} is not a roll number. Give the student's own.")
    return normal


def _members(inbox: Inbox, names: tuple[str, ...]) -> tuple[str, ...]:
    roster = stored_roster(inbox)
    if names and roster is None:
        raise GradingError("--members needs the class list. First grade with --roster FILE.")
    members = roster.students if roster else []
    ids = []
    for name in names:
        found = [member for member in members if member.id == name] or [
            member for member in members if member.roll_number == normalise_roll_number(name) != ""
        ]
        if len(found) != 1:
            raise GradingError(
                f"The roster has no one student with the id or roll number {name!r}."
            )
        ids.append(found[0].id)
    return tuple(ids)
