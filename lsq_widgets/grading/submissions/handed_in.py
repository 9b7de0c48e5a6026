"""From one student's heap of files to the attempts that count."""

from dataclasses import replace
from pathlib import PurePosixPath

from lsq_widgets import lms

from ..model import Assignment, Student, digest
from .choice import choose, is_later
from .files import File, Heap
from .wording import called, settle_command, some


def student_of(heap: Heap, name: str, key: str, assignment: Assignment) -> Student:
    live = [file for file in heap.files if not file.decision.set_aside] or heap.files
    usable = [file for file in live if not file.fault]
    choices = {
        notebook: choose(theirs)
        for notebook in assignment.notebooks
        if (theirs := [file for file in usable if file.survey.notebook == notebook])
    }
    counted = {notebook: choice.file for notebook, choice in choices.items() if choice.file}
    student = Student(
        name,
        key,
        name=next(filter(None, (file.attempt.owner_name for file in heap.files)), ""),
        roll_number=next(
            filter(None, (_roll_number(f, heap) for f in (*counted.values(), *live))), ""
        ),
        ids=frozenset(filter(None, [heap.owner])),
        attempts=tuple(file.attempt for file in heap.files),
        is_settled=any(file.decision.accepted or file.decision.roll_number for file in live),
    )
    doubts = [choice.note for choice in choices.values() if choice.file is None]
    if hold := _hold(heap, live, counted, doubts, assignment):
        reason, remedy, options, alternative = hold
        command = settle_command(assignment.name, name, options)
        late = any(file.attempt.late for file in live) or None
        return replace(student, hold=reason, remedy=f"{remedy}: {command}{alternative}", late=late)

    files = list(counted.values())
    enclosures = _enclosures(live, assignment)
    typed = files[0].survey.roll_number
    notes = [choice.note for choice in choices.values()]
    notes += [f"not graded: {f.attempt.name} {f.fault}" for f in live if f.is_notebook and f.fault]
    if student.roll_number != typed and _roll_number(files[0], heap):
        notes.append(f"roll number corrected from {typed or 'a blank'}")
    if enclosures:
        notes.append(f"also handed in: {some([file.attempt.name for file in enclosures])}")
    if absent := [
        f"{notebook}.ipynb" for notebook in assignment.notebooks if notebook not in counted
    ]:
        notes.append(f"not handed in: {', '.join(absent)}")
    if not any(file.survey.work for file in files):
        notes.append("nothing is answered: perhaps a copy from before they saved")
    times = [file.decision.handed_in or file.attempt.time for file in files]
    labels = [file.attempt.late for file in files if file.attempt.late is not None]
    return replace(
        student,
        counted={notebook: file.attempt for notebook, file in counted.items()},
        enclosures=tuple(file.attempt for file in enclosures),
        notes=tuple(filter(None, notes)),
        true_roll_number=student.roll_number if student.roll_number != typed else "",
        result_accepted=all(file.decision.result_accepted for file in files),
        handed_in=max(filter(None, times), key=lambda time: time.timestamp(), default=None),
        late=any(labels) if labels else None,
    )


def _roll_number(file: File, heap: Heap) -> str:
    """A roll number that was put right stays right when the same slip is handed in again."""
    alike = (other for other in heap.files if other.survey.roll_number == file.survey.roll_number)
    corrected = filter(None, (each.decision.roll_number for each in (file, *alike)))
    return next(corrected, file.roll_number)


def _hold(
    heap: Heap,
    live: list[File],
    counted: dict[str, File],
    doubts: list[str],
    assignment: Assignment,
) -> tuple[str, str, str, str] | None:
    """The reason, and the remedy: its words, the options of `lsq settle`, and another way."""
    attempts = [file.attempt for file in live]
    ask = f"Ask for the {assignment.name} notebook (.ipynb), then"
    may_be_shared = heap.owner is None or not lms.system(heap.owner.system).is_unmistakable
    separate = " (or --separate, if they are different students')" * may_be_shared
    faulty = [file for file in live if file.fault]
    if len(faulty) == len(live):
        named = [file for file in faulty if file.is_notebook] or faulty[:1]
        reason = "; ".join(f"{called(file.attempt, attempts)} {file.fault}" for file in named)
        if "--notebook-mb" in reason:
            ask = "Ask for it with its outputs cleared, or grade with a higher limit. Then"
        can_accept = any(file.survey.is_readable for file in faulty)
        return reason, ask, "--file PATH", " (or --accept, to grade it as it is)" * can_accept

    working = [file for file in live if file.has_work and file.roll_number]
    is_one_students = not may_be_shared or all(file.attempt.time for file in working)
    is_corrected = is_one_students and all(
        file in counted.values() or any(is_later(best, file) for best in counted.values())
        for file in working
    )
    if len({_roll_number(file, heap) for file in working}) > 1 and not is_corrected:
        whose = (f"{file.roll_number} in {called(file.attempt, attempts)}" for file in working)
        doubts = [f"the files give different roll numbers ({', '.join(whose)})"]
    if doubts:
        return (
            "; ".join(doubts),
            "Compare them with lsq attempts, and choose",
            "--file NAME",
            separate,
        )
    if any(file.decision.accepted for file in counted.values()):
        return None
    for file in faulty:
        is_unread = not file.survey.is_readable and (
            file.is_notebook or ".zip" in file.attempt.name[-4:].lower()
        )
        if is_unread and not all(is_later(best, file) for best in counted.values()):
            is_latest = all(is_later(file, best) for best in counted.values())
            which = "the latest file" if is_latest else "one of the files"
            reason = f"{which}, {called(file.attempt, attempts)}, {file.fault}"
            return reason, ask, "--file PATH", " (or --accept, to grade the rest)"
    if len(counted) < len(assignment.notebooks) and (heap.owner is None or faulty):
        absent = ", ".join(f"{name}.ipynb" for name in assignment.notebooks if name not in counted)
        return f"no {absent} was found", "Add it", "--file PATH", " (or --accept, to give it 0)"
    return None


def _enclosures(files: list[File], assignment: Assignment) -> list[File]:
    """What came with the notebook, but for its own printed copy and the files that were given."""
    given = set(map(digest, assignment.files.values()))
    files = [file for file in files if file.attempt.content not in given]
    stems = {PurePosixPath(f.attempt.original_name).stem for f in files if f.is_notebook}
    copies = {f"{stem}{suffix}".lower() for stem in stems for suffix in (".pdf", ".html")}
    others = (
        f for f in files if not f.is_notebook and f.attempt.original_name.lower() not in copies
    )
    return list({file.attempt.content or file.attempt.id: file for file in others}.values())
