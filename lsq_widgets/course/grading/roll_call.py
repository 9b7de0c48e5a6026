"""Who handed in what: a record for each student, to be graded, held or missing."""

import shlex
from collections import defaultdict
from dataclasses import dataclass, field

from .attempts import Attempt, choose
from .course import student_key
from .downloads import ENCLOSURES
from .inbox import File, Inbox
from .layouts import is_receipt
from .rebuild import some
from .results import digest
from .roster import Member, Roster, unpadded


@dataclass
class Student:
    """`file` is the one to grade. `held` says why it is not graded, and `remedy` what to do."""

    id: str
    name: str = ""
    roll_number: str = ""
    files: list[File] = field(default_factory=list)
    file: File | None = None
    held: str = ""
    remedy: str = ""
    notes: list[str] = field(default_factory=list)
    member: Member | None = None

    @property
    def key(self) -> str:
        return student_key(self.id)

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name not in ("", self.id) else self.id

    @property
    def is_gradable(self) -> bool:
        return self.file is not None and not self.held

    @property
    def enclosures(self) -> list[File]:
        """Photographs and documents that came with the notebook, but for its own printed copy."""
        copies = {file.stem for file in self.files if file.is_notebook}
        others = [f for f in self.files if not (f.is_notebook or is_receipt(f.name))]
        others = [file for file in others if file.name.lower().endswith(ENCLOSURES)]
        return [f for f in others if not (f.stem in copies and f.name.lower().endswith(".pdf"))]

    def fingerprint(self, source: str) -> str:
        assert self.file
        enclosed = sorted(file.digest for file in self.enclosures)
        return digest(source, self.file.digest, self.file.true_roll_number, *enclosed)


def call_roll(inbox: Inbox) -> list[Student]:
    name, roster = inbox.assignment.name, Roster(inbox.roster)
    attempts = [Attempt.of(file, inbox) for file in inbox.files if not file.ignored]
    students = [_student(who, theirs, name) for who, theirs in _by_student(attempts).items()]
    confirmed = {student.id for student in students if _check_roster(student, roster, name)}
    _hold_twins(students, confirmed, name)
    present = {id(student.member) for student in students}
    ids = {student.id for student in students}
    for member in roster.members:
        if id(member) not in present and member.id not in ids:
            students.append(Student(member.id, member.name, member.roll_number, member=member))
    return sorted(
        students, key=lambda student: (len(student.id) * student.id.isdigit(), student.id)
    )


def settle_command(homework: str, student: str) -> str:
    dashes = " --" if student.startswith("-") else ""
    return f"lsq settle {homework}{dashes} {shlex.quote(student)}"


def _roll_number(file: File) -> str:
    return file.true_roll_number or file.roll_number


def _by_student(attempts: list[Attempt]) -> dict[str, list[Attempt]]:
    groups: dict[str, list[Attempt]] = defaultdict(list)
    loose: dict[str, list[Attempt]] = defaultdict(list)
    named: dict[str, set[str]] = defaultdict(set)
    for attempt in attempts:
        if attempt.work and not attempt.file.owner.id:
            named[attempt.plain_name].add(_roll_number(attempt.file) or attempt.file.stem)
    for attempt in attempts:
        file, namesakes = attempt.file, named[attempt.plain_name]
        is_blank = not (attempt.fault or attempt.work or _roll_number(file))
        if file.owner.id and not file.separate:
            groups[file.owner.id].append(attempt)
        elif is_blank and len(namesakes) == 1:
            loose[min(namesakes)].append(attempt)
        else:
            loose[_roll_number(file) or file.stem].append(attempt)
    for who, theirs in loose.items():
        # One roll number in files of quite different names may well be two students.
        are_twins = len({attempt.plain_name for attempt in theirs if attempt.work}) > 1
        for attempt in theirs:
            groups[attempt.file.stem if are_twins else who].append(attempt)
    return groups


def _student(who: str, attempts: list[Attempt], homework: str) -> Student:
    files = [attempt.file for attempt in attempts]
    choice, settle = choose(attempts), settle_command(homework, who)
    student = Student(who, next((file.owner.name for file in files if file.owner.name), ""))
    student.files = files
    roll_numbers = sorted({_roll_number(a.file) for a in attempts if a.work} - {""})
    student.roll_number = next(filter(None, [*roll_numbers, *map(_roll_number, files)]), "")
    choose_one = f"Choose the one to grade: {settle} --file NAME"
    is_folder = all(file.owner.is_folder for file in files)
    if len(roll_numbers) > 1 and is_folder:
        choose_one = f"If they are different students': {settle} --separate. Else: --file NAME"
    if choice.attempt is None:
        student.held = choice.note
        student.remedy = f"Ask for the {homework} notebook (.ipynb), then: {settle} --file PATH"
        if any(not attempt.fault for attempt in attempts):
            student.remedy = choose_one
        elif any("--notebook-mb" in attempt.fault for attempt in attempts):
            student.remedy = "Ask for it with its outputs cleared, or grade with a higher limit."
        elif any(not file.fault for file in files):
            student.remedy += " (or --accept, to grade it as it is)"
        return student
    student.file = file = choice.attempt.file
    # A roll number that was put right stays right when the same slip is handed in again.
    corrected = (other.true_roll_number for other in files if other.roll_number == file.roll_number)
    file.true_roll_number = file.true_roll_number or next(filter(None, corrected), "")
    student.roll_number = _roll_number(file)
    student.notes += filter(None, [choice.note, file.note])
    if file.true_roll_number not in ("", file.roll_number):
        student.notes.append(f"roll number corrected from {file.roll_number or 'a blank'}")
    if student.enclosures:
        student.notes.append(f"also handed in: {some([f.name for f in student.enclosures])}")
    if not choice.attempt.work:
        student.notes.append("nothing is answered: perhaps a copy from before they saved")
    came_together = len({f.batch for f in files}) == 1 and not file.owner.time
    if len(roll_numbers) > 1 and (is_folder or came_together):
        whose = (f"{_roll_number(f)} in {f.name}" for f in files if _roll_number(f))
        _hold(student, f"the files give different roll numbers ({', '.join(whose)})", choose_one)
    return student


def _check_roster(student: Student, roster: Roster, homework: str) -> bool:
    """True if the roster confirms that the roll number is this student's."""
    if not roster.members:
        return False
    is_owned = any(file.owner.id and not file.separate for file in student.files)
    by_id = roster.find(student.id) or roster.find_name(student.name or student.id)
    by_roll_number = roster.find_roll_number(student.roll_number)
    student.member = member = (by_id or by_roll_number) if is_owned else (by_roll_number or by_id)
    settle = settle_command(homework, student.id)
    if member is None:
        who = f"roll number {student.roll_number}" if student.roll_number else student.id
        _hold(student, f"{who} is not on the roster", _correct_or_accept(settle))
        return False
    student.name = member.name or student.name
    if not student.roll_number:
        student.roll_number = member.roll_number
    elif by_roll_number is not member and (member.roll_number or by_roll_number):
        truth = f"gives {member.roll_number}" if member.roll_number else "gives that to another"
        _hold(
            student,
            f"the notebook's roll number is {student.roll_number}, but the roster {truth}",
            _correct_or_accept(settle, member.roll_number),
        )
    return is_owned and by_id is by_roll_number


def _hold_twins(students: list[Student], confirmed: set[str], homework: str) -> None:
    by_roll_number = defaultdict(list)
    for student in students:
        if student.roll_number and student.file:
            by_roll_number[unpadded(student.roll_number)].append(student)
    for twins in by_roll_number.values():
        for student in twins if len(twins) > 1 else []:
            others = ", ".join([twin.id for twin in twins if twin is not student][:5])
            reason = f"roll number {student.roll_number} is also in the work of {others}"
            remedy = _correct_or_accept(settle_command(homework, student.id))
            if student.file and not student.file.owner.id:
                remedy += " (or --ignore, if this is one student's earlier copy)"
            if student.id in confirmed or not _hold(student, reason, remedy):
                student.notes.append(reason)


def _correct_or_accept(settle: str, roll_number: str = "") -> str:
    number = shlex.quote(roll_number or "NUMBER")
    return f"Put it right with: {settle} --roll-number {number} (or --accept, to leave it)"


def _hold(student: Student, reason: str, remedy: str) -> bool:
    if student.held or (student.file and student.file.accepted):
        return False
    student.held, student.remedy = reason, remedy
    return True
