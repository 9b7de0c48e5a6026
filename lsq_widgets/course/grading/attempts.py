"""Choose among one student's files, or say why that takes the instructor."""

import re
from dataclasses import dataclass

from .assignment import notebook_title
from .documents import squeezed
from .inbox import File, Inbox
from .rebuild import ROLL_NUMBER_CELL, is_untouched, rebuild
from .results import digest

_COPY_SUFFIX = re.compile(r"([ _-]*(\(\d+\)|copy ?\d*|final|v\d+))+$")


@dataclass
class Attempt:
    """A file with what is in it. `fault` says why it cannot be graded, after its name."""

    file: File
    fault: str = ""
    answered: frozenset[int] = frozenset()
    work: frozenset[str] = frozenset()

    @classmethod
    def of(cls, file: File, inbox: Inbox) -> "Attempt":
        if file.fault:
            return cls(file, file.fault)
        assignment, cells = inbox.assignment, inbox.cells(file)
        homework = assignment.recognise(cells)
        if homework != assignment.name and not file.accepted:
            title = notebook_title(cells)
            other = homework or (f"another notebook ({title})" if title else "another notebook")
            return cls(file, f"is {other}, not {assignment.name}")
        answered, work = set(), set()
        for cell in rebuild(assignment, cells).cells:
            ours = None if cell.slot is None else assignment.cells[cell.slot]
            if ours and (ours.grade_id == ROLL_NUMBER_CELL or is_untouched(ours, cell.text)):
                continue
            answered |= set() if cell.slot is None else {cell.slot}
            work.add(digest(str(cell.slot), squeezed(cell.text), str(cell.outputs))[:16])
        return cls(file, "", frozenset(answered), frozenset(work))

    @property
    def plain_name(self) -> str:
        """The file's name, without what saving a second copy adds to it."""
        return _COPY_SUFFIX.sub("", self.file.stem.lower())


@dataclass
class Choice:
    """With no attempt, `note` is the reason."""

    attempt: Attempt | None
    note: str = ""


def choose(attempts: list[Attempt]) -> Choice:
    usable = [attempt for attempt in attempts if not attempt.fault]
    faulty = [attempt for attempt in attempts if attempt.fault]
    faults = [f"{a.file.name} {a.fault}" for a in faulty if a.file.is_notebook]
    if not usable:
        # An LMS's receipt is mentioned only if nothing else came.
        others = sorted(faulty, key=lambda attempt: attempt.file.name.endswith(".txt"))
        return Choice(None, "; ".join(faults or [f"{others[0].file.name} {others[0].fault}"]))
    # The earliest of identical files comes first, so that sending work twice does not make it late.
    usable.sort(key=lambda a: (not a.file.roll_number, a.file.owner.time, a.file.owner.number))
    best = next((a for a in usable if all(_beats(a, other) for other in usable)), None)
    if best is None:
        names = " and ".join(attempt.file.name for attempt in usable)
        for latest in usable:
            if all(_is_later(latest.file, other.file) for other in usable if other is not latest):
                return Choice(None, f"of {names}, the latest ({latest.file.name}) answers less")
        return Choice(None, f"{names} hold different answers, and nothing shows which is final")
    for attempt in faulty:
        is_broken_notebook = attempt.file.is_notebook and attempt.file.fault
        if is_broken_notebook and _is_later(attempt.file, best.file):
            return Choice(None, f"the latest file, {attempt.file.name}, {attempt.fault}")
    notes = [f"not graded: {fault}" for fault in faults]
    if rivals := [attempt for attempt in usable if attempt is not best]:
        is_same = all(rival.work == best.work for rival in rivals)
        is_later = all(_is_later(best.file, rival.file) for rival in rivals)
        why = "same answers as" if is_same else "later than" if is_later else "more finished than"
        notes.insert(0, f"graded {best.file.name}: {why} {', '.join(r.file.name for r in rivals)}")
    return Choice(best, "; ".join(notes))


def _beats(one: Attempt, other: Attempt) -> bool:
    if one.work == other.work or not other.work:
        return True
    if _is_later(one.file, other.file):
        return len(one.answered) >= len(other.answered) and bool(one.work)
    if one.answered > other.answered and one.work >= other.work:
        return True
    # Loose files with different answers may be two students', however finished one is.
    is_owned = bool(one.file.owner.id)
    return is_owned and one.answered > other.answered and not _is_later(other.file, one.file)


def _is_later(one: File, other: File) -> bool:
    """Files' dates are no guide, as copying and unzipping change them."""
    if one.owner.time and other.owner.time:
        return one.owner.time > other.owner.time
    if one.owner.number and other.owner.number:
        return one.owner.number > other.owner.number
    return bool(one.owner.id) and one.batch > other.batch
