"""From one student's heap of files to the attempts that count."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from ..model import Assignment, Student, digest
from .choice import choose
from .files import File, Heap
from .holds import holds
from .wording import settle_command, some


def student_of(heap: Heap, name: str, key: str, assignment: Assignment) -> Student:
    choices = {
        notebook: choose(files)
        for notebook in assignment.notebooks
        if (files := [f for f in heap.live if not f.fault and f.survey.notebook == notebook])
    }
    counted = {notebook: choice.file for notebook, choice in choices.items() if choice.file}
    files = list(counted.values())
    student = Student(
        name,
        key,
        name=next(filter(None, (file.attempt.owner_name for file in heap.files)), ""),
        roll_number=next(filter(None, map(heap.roll_number, (*files, *heap.live))), ""),
        ids=frozenset(filter(None, [heap.owner])),
        attempts=tuple(file.attempt for file in heap.files),
        is_settled=any(file.decision.accepted or file.decision.roll_number for file in heap.live),
    )
    if hold := next(holds(heap, choices, assignment), None):
        remedy = f"{hold.advice}: {settle_command(assignment.name, name, hold.options)}"
        remedy += f" (or {hold.other_way})" * bool(hold.other_way)
        late = any(file.attempt.late for file in heap.live) or None
        return replace(student, hold=hold.reason, remedy=remedy, late=late)

    extras = _extras(heap, assignment)
    copies = [file for file in extras if _is_printed_copy(file, heap)]
    enclosures = [file for file in extras if file not in copies]
    notes = [choice.note for choice in choices.values()]
    notes += _notes(student.roll_number, files, enclosures, copies)
    times = [file.decision.handed_in or file.attempt.time for file in files]
    labels = [file.attempt.late for file in files if file.attempt.late is not None]
    is_typed = student.roll_number in {file.survey.roll_number for file in files}
    return replace(
        student,
        counted={notebook: file.attempt for notebook, file in counted.items()},
        enclosures=tuple(file.attempt for file in enclosures),
        notes=tuple(filter(None, notes)),
        true_roll_number=(
            student.roll_number
            if not is_typed or any(f.decision.roll_number for f in files)
            else ""
        ),
        result_accepted=all(file.decision.result_accepted for file in files),
        handed_in=max(filter(None, times), key=lambda time: time.timestamp(), default=None),
        late=any(labels) if labels else None,
    )


def _notes(
    roll_number: str, counted: list[File], enclosures: list[File], copies: list[File]
) -> Iterator[str]:
    if roll_number not in {file.survey.roll_number for file in counted}:
        yield f"roll number corrected from {counted[0].survey.roll_number or 'a blank'}"
    yield from (f"not graded: {f.attempt.name} {f.fault}" for f in enclosures if f.is_notebook)
    if names := [file.attempt.name for file in enclosures if not file.is_notebook]:
        yield f"also handed in: {some(names)}"
    if copies:
        yield f"taken for a printed copy: {some([file.attempt.name for file in copies])}"
    if not any(file.survey.work for file in counted):
        yield "nothing is answered: perhaps a copy from before they saved"


def _extras(heap: Heap, assignment: Assignment) -> list[File]:
    """What came beside the homework, once each, but for the files that students were given."""
    given = set(map(digest, assignment.files.values()))
    extras = (file for file in heap.live if file.fault and file.attempt.content not in given)
    return list({file.attempt.content or file.attempt.id: file for file in extras}.values())


def _is_printed_copy(file: File, heap: Heap) -> bool:
    name = PurePosixPath(file.attempt.original_name.lower())
    notebooks = (each.attempt.original_name.lower() for each in heap.live if each.is_notebook)
    return name.suffix in (".pdf", ".html") and f"{name.stem}.ipynb" in notebooks
