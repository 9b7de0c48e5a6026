"""`lsq settle`: record the instructor's decision about one student's files."""

from dataclasses import replace
from pathlib import Path

from lsq_widgets.homework import normalise_roll_number

from ..errors import CourseError
from .assignment import Assignment
from .attempts import Attempt
from .course import Course
from .inbox import File, Inbox
from .layouts import Owner
from .roll_call import Student, call_roll


def settle_work(
    course: Course,
    name: str,
    who: str,
    *,
    file: str | None = None,
    roll_number: str | None = None,
    accept: bool = False,
    ignore: bool = False,
    separate: bool = False,
    undo: bool = False,
) -> None:
    if bool(file or roll_number is not None or accept) + ignore + separate + undo != 1:
        raise CourseError(
            "Say what to do: --file, --roll-number or --accept; "
            "or else --ignore, --separate or --undo alone."
        )
    assignment = Assignment(course, name)
    with course.locked():
        inbox = Inbox(assignment)
        if undo:
            _undo(inbox, who)
        else:
            student = _find(inbox, who)
            files = [_choose(inbox, student, file, accept)] if file else student.files
            if not files:
                raise CourseError(f"{who} handed in nothing. Give their notebook: --file PATH")
            if separate and not all(each.owner.is_folder for each in files):
                raise CourseError(f"{who} is not a folder's name, so there is nothing to separate.")
            if accept and all(each.fault for each in files):
                raise CourseError(f"{files[0].name} {files[0].fault}, so it cannot be graded.")
            for each in {id(each): each for each in (*student.files, *files)}.values():
                each.settled_as = each.settled_as or student.id
                each.ignored = ignore or each not in files
            for each in files:
                each.accepted |= accept
                each.separate |= separate
                if roll_number is not None:
                    each.true_roll_number = _checked(roll_number)
        inbox.save()


def _find(inbox: Inbox, who: str) -> Student:
    students, typed = call_roll(inbox), normalise_roll_number(who)
    found = [student for student in students if student.id == who] or [
        student
        for student in students
        if typed
        and typed in map(normalise_roll_number, (student.id, student.name, student.roll_number))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{who} could be {' or '.join(s.id for s in found)}. Name one of them.")
    table = inbox.assignment.course.grades(inbox.assignment.name)
    raise CourseError(
        f"There is no student {who!r}. Take the name from the first column of {table}."
    )


def _choose(inbox: Inbox, student: Student, name: str, accept: bool) -> File:
    """One of the student's files, even one set aside before, or else a new file on disk."""
    theirs = [f for f in inbox.files if f in student.files or f.settled_as == student.id]
    named = [f for f in theirs if name == f.path] or [f for f in theirs if name == f.name]
    usable = [file for file in named if not Attempt.of(file, inbox).fault]
    if Path(name).is_file() and not usable:
        named = inbox.read(Path(name))
        for file in named:
            _hand_to(student, file)
    elif not named:
        names = ", ".join(file.path for file in theirs) or "nothing"
        raise CourseError(f"There is no file called {name}. {student.id} handed in: {names}.")
    if len(named := usable or named) != 1:
        raise CourseError(f"{name} is not one notebook: {', '.join(file.path for file in named)}")
    (chosen,) = named
    if fault := Attempt.of(replace(chosen, accepted=accept), inbox).fault:
        raise CourseError(f"{chosen.name} {fault}. Nothing was changed.")
    if chosen not in inbox.files:
        inbox.files.append(chosen)
    return chosen


def _hand_to(student: Student, file: File) -> None:
    """A replacement keeps the time, and the way back, of the file that it replaces."""
    file.added, file.owner = True, Owner()
    if latest := student.file or next(reversed(student.files), None):
        file.owner, file.receipts, file.separate = latest.owner, latest.receipts, latest.separate
    if not file.owner.id and not (student.files and file.roll_number):
        file.owner = Owner(student.id)


def _undo(inbox: Inbox, who: str) -> None:
    present = [file for student in call_roll(inbox) if student.id == who for file in student.files]
    names = {who, *(file.settled_as for file in present)} - {""}
    settled = [file for file in inbox.files if file.settled_as in names]
    if not settled:
        raise CourseError(f"Nothing has been settled for {who!r}.")
    inbox.files = [file for file in inbox.files if not (file.added and file in settled)]
    for file in settled:
        file.settled_as = file.true_roll_number = ""
        file.accepted = file.ignored = file.separate = False


def _checked(roll_number: str) -> str:
    if not (normal := normalise_roll_number(roll_number)) or normal == "NUMBER":
        raise CourseError(f"{roll_number!r} is not a roll number. Give the student's own.")
    return normal
