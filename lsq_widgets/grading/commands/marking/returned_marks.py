"""Take in the files of marks that markers send back from their packs."""

import json
import zlib
from dataclasses import replace
from pathlib import Path

import msgspec

from ...model import GradingError, Mark, Standing, number
from ..terminal import counted, say
from .state import Marking, typed_number


class _Entry(msgspec.Struct):
    """One form of a pack. `seen` and `work` say which mark and which answer the pack showed."""

    attempt: str
    part: str
    seen: str
    work: str
    score: str
    extra: str
    comment: str
    typed_at: str


class _Returned(msgspec.Struct):
    """The checksum depends on the order of the fields, so pack.js writes them in this order."""

    homework: str
    marker: str
    marks: list[_Entry]


def take_marks(marking: Marking, paths: list[Path]) -> None:
    """Every file is checked before any mark is stored."""
    ledger = marking.ledger
    owners = {a.id: each for each in marking.standings.values() for a in each.student.attempts}
    files = {path: _read(path, ledger.assignment.name, owners) for path in paths}
    for path, marks in files.items():
        taken = 0
        for entry, mark in marks:
            name = ledger.records.current_name(entry.part)
            if entry.attempt in owners and name in ledger.assignment.parts:
                taken += _take(marking, owners[entry.attempt], name, mark, entry.seen)
            else:
                say(
                    f"Not taken: {entry.part} of answer {entry.attempt[:6]}, marked {entry.score}. "
                    "That question has gone, or the work was moved to another student."
                )
        say(f"{path.name}: took {taken} of {counted(len(marks), 'mark')}.")


def _read(path: Path, homework: str, owners: dict[str, Standing]) -> list[tuple[_Entry, Mark]]:
    refusal = f"No marks were taken, because {path.name}"
    try:
        content = json.loads(path.read_bytes())
        returned = msgspec.convert(content["lsq_marks_1"], _Returned)
        if content["checksum"] != zlib.adler32(msgspec.json.encode(returned)):
            raise ValueError
        marks = [(entry, _mark(entry, returned.marker)) for entry in returned.marks]
    except (ValueError, KeyError, TypeError, msgspec.ValidationError):
        raise GradingError(
            f"{refusal} is damaged, was edited, or is not a file of marks. "
            "Ask the marker to open their pack and press Download marks again."
        ) from None
    if returned.homework != homework:
        raise GradingError(f"{refusal} is for {returned.homework}, not {homework}.")
    if marks and not any(entry.attempt in owners for entry in returned.marks):
        raise GradingError(f"{refusal} is for the {homework} of another class.")
    return marks


def _mark(entry: _Entry, marker: str) -> Mark:
    answer, points = entry.work.split("/")
    score, extra = typed_number(entry.score), typed_number(entry.extra) or 0
    comment = entry.comment.strip()
    return Mark(score, extra, comment, answer, float(points), marker, typed_at=entry.typed_at)


def _take(marking: Marking, standing: Standing, name: str, mark: Mark, seen: str) -> bool:
    """A mark that clashes is stored with a doubt, so it waits for the instructor."""
    records, student = marking.ledger.records, standing.student
    history = records.history(student, name)
    its_markers = [each for each in history if each.typed_at and each.marker == mark.marker]
    is_known = any(each.typed_at == mark.typed_at for each in history)
    if is_known or any(each.typed_at > mark.typed_at for each in its_markers):
        return False
    current, doubts = history[-1], []
    if standing.grade:
        verdict = standing.grade.parts[name].verdict
        if (verdict.answer, number(verdict.points)) != (mark.answer, number(mark.points)):
            doubts.append(f"{mark.marker} marked this before the answer or its points changed")
        mark = replace(mark, answer=verdict.answer, points=verdict.points)
    if current in its_markers:
        doubts.append(current.doubt)
    elif current.version != seen and _in_words(current) != _in_words(mark):
        doubts.append(
            f"{mark.marker} gave {_in_words(mark)}, "
            f"but {current.marker or 'someone else'} had given {_in_words(current)}"
        )
    if doubt := "; ".join(dict.fromkeys(filter(None, doubts))):
        # A mark with no score does not wait, so a comment alone must not replace a score.
        mark = replace(mark, doubt=doubt, score=current.score if mark.score is None else mark.score)
        say(f"To settle: {student.label}, {name}: {doubt}.")
    records.give(student, name, mark, current.revision)
    return True


def _in_words(mark: Mark) -> str:
    extra = f" + {number(mark.extra_credit)}" if mark.extra_credit else ""
    comment = f" with the comment “{mark.comment}”" if mark.comment else ""
    return (number(mark.score) or "no mark") + extra + comment
