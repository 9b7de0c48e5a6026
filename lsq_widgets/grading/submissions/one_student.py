"""From one student's files to the attempts that count."""

from dataclasses import replace
from pathlib import PurePosixPath

from lsq_widgets import lms

from ..model import Assignment, Attempt, Student, digest, some
from .choice import choose
from .files import File, StudentFiles
from .holds import held, holds


def student_of(theirs: StudentFiles, name: str, key: str, assignment: Assignment) -> Student:
    choices = [
        choose(files, theirs)
        for notebook in assignment.notebooks
        if (files := [f for f in theirs.live if not f.fault and f.survey.notebook == notebook])
    ]
    counted = [file for file, _ in choices if file]
    attempts = tuple(file.attempt for file in theirs.files)
    ids = {theirs.owner.system: theirs.owner.value} if theirs.owner else {}
    if student_number := max(attempt.student_number for attempt in attempts):
        ids[lms.STUDENT_NUMBER] = student_number
    roll_number = next(filter(None, map(theirs.roll_number, counted + theirs.live)), "")
    student = Student(
        name,
        key,
        name=next(filter(None, (attempt.owner_name for attempt in attempts)), ""),
        roll_number=roll_number,
        ids_by_system=ids,
        attempts=attempts,
        is_settled=any(file.decision.accepted or file.decision.roll_number for file in theirs.live),
        decisions=tuple(file.decision for file in counted),
    )
    undecided = [reason for file, reason in choices if file is None]
    if hold := next(holds(theirs, counted, undecided, assignment), None):
        typed = sorted({theirs.roll_number(file) for file in theirs.live if file.has_work})
        late = any(attempt.late for attempt in attempts) or None
        return replace(held(student, *hold), late=late, held_roll_numbers=typed)

    enclosures = _enclosures(theirs, counted[0].attempt, assignment)
    notes = [note for _, note in choices]
    is_typed = roll_number in {file.survey.roll_number for file in counted}
    if not is_typed:
        notes.append(f"roll number corrected from {counted[0].survey.roll_number or 'a blank'}")
    notes += [f"not graded: {f.attempt.name} {f.fault}" for f in enclosures if f.is_notebook]
    if names := [
        f.attempt.path_beside(counted[0].attempt) for f in enclosures if not f.is_notebook
    ]:
        notes.append(f"also handed in: {some(names)}")
    is_corrected = not is_typed or any(file.decision.roll_number for file in counted)
    times = [file.decision.handed_in or file.attempt.time for file in counted]
    labels = {file.attempt.late for file in counted if not file.decision.is_outside_lms} - {None}
    return replace(
        student,
        counted={file.survey.notebook: file.attempt for file in counted},
        enclosures=tuple(file.attempt for file in enclosures),
        notes=tuple(filter(None, notes)),
        true_roll_number=roll_number if is_corrected else "",
        handed_in=max(filter(None, times), key=lambda time: time.timestamp(), default=None),
        late=any(labels) if labels else None,
    )


def _enclosures(theirs: StudentFiles, notebook: Attempt, assignment: Assignment) -> list[File]:
    """What came beside the homework, once each, but for the files that students were given."""
    given = set(map(digest, assignment.files.values()))
    names = {file.attempt.original_name.lower() for file in theirs.live}
    found = {}
    for file in theirs.live:
        attempt, place = file.attempt, file.attempt.path_beside(notebook)
        # Marks that lsq 0.2 gave must stand. It took hw1.pdf beside hw1.ipynb for a printed copy,
        # and of files that are alike it kept only one, wherever they lay.
        if attempt.is_from_0_2:
            name, place = PurePosixPath(attempt.original_name.lower()), ""
            if name.suffix in (".pdf", ".html") and f"{name.stem}.ipynb" in names:
                continue
        if file.fault and attempt.content not in given:
            found[attempt.content or attempt.id, place] = file
    return list(found.values())
