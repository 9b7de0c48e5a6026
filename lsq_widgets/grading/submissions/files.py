"""Sort the attempts into heaps, one for each student."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lsq_widgets import lms

from ..model import Attempt, Decision, Inbox, StudentId, Survey

_COPY_SUFFIX = re.compile(r"([ _-]*(\(\d+\)|copy ?\d*|final|v\d+))+$")
_IN_ZIP = re.compile(r"(?P<stem>.+?)\.zip:", re.IGNORECASE)
_OFFICE_FILES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".db", ".log")


@dataclass(frozen=True, eq=False)
class File:
    """An attempt, with what is in it and what was decided about it."""

    attempt: Attempt
    survey: Survey
    decision: Decision

    @property
    def fault(self) -> str:
        """Why it cannot be graded, in words that follow its name."""
        return "" if self.survey.is_readable and self.decision.accepted else self.survey.fault

    @property
    def is_notebook(self) -> bool:
        is_sound = self.survey.is_readable or not self.survey.fault
        return is_sound or self.attempt.name.lower().endswith(".ipynb")

    @property
    def may_hide_a_notebook(self) -> bool:
        is_zip = self.attempt.name.lower().endswith(".zip")
        return bool(self.fault) and not self.survey.is_readable and (self.is_notebook or is_zip)

    @property
    def owner(self) -> StudentId | None:
        return None if self.decision.separate else self.attempt.owner

    @property
    def roll_number(self) -> str:
        return self.decision.roll_number or self.survey.roll_number

    @property
    def has_work(self) -> bool:
        return bool(self.survey.work) and not (self.fault or self.decision.set_aside)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.attempt.name).stem

    @property
    def bundle(self) -> str:
        """The stem of what the student sent: the file itself, or the zip that held it."""
        found = _IN_ZIP.match(self.attempt.name)
        return found["stem"] if found else self.stem

    @property
    def plain_name(self) -> str:
        """The file's name, without what saving a second copy adds to it."""
        return _COPY_SUFFIX.sub("", self.stem.lower())


@dataclass(frozen=True)
class Heap:
    """One student's files. Loose files have no `owner`."""

    name: str
    owner: StudentId | None
    files: list[File]

    @property
    def live(self) -> list[File]:
        return [file for file in self.files if not file.decision.set_aside] or self.files

    def roll_number(self, file: File) -> str:
        """A roll number that was put right stays right when the same slip is handed in again."""
        alike = (each for each in self.files if each.survey.roll_number == file.survey.roll_number)
        corrected = (each.decision.roll_number for each in (file, *alike))
        return next(filter(None, corrected), file.roll_number)


def sort_files(inbox: Inbox, survey: Callable[[Attempt], Survey]) -> list[Heap]:
    files = [
        File(attempt, survey(attempt), inbox.decision(attempt))
        for attempt in sorted(_without_failed_reads(inbox.attempts), key=lambda a: (a.path, a.id))
        if not inbox.decision(attempt).ignored
    ]
    owned = defaultdict(list)
    for file in files:
        if file.owner:
            owned[file.owner].append(file)
    loose = _with_borrowed_roll_numbers([file for file in files if not file.owner])
    loose = [file for file in loose if not _is_paperwork(file)]
    return [*(Heap(who.value, who, owned[who]) for who in sorted(owned)), *_loose_heaps(loose)]


def is_test_student(heap: Heap) -> bool:
    name = heap.files[0].attempt.owner_name
    return bool(heap.owner and lms.system(heap.owner.system).is_test_student(name))


def _without_failed_reads(attempts: tuple[Attempt, ...]) -> list[Attempt]:
    """A file that was too large, or damaged in its zip, may since have been read."""
    read = {(a.path, a.size) for a in attempts if not a.fault}
    return [a for a in attempts if not (a.fault and (a.path, a.size) in read)]


def _with_borrowed_roll_numbers(files: list[File]) -> list[File]:
    """A photograph that is zipped with one student's notebook, or named as it is, is theirs."""
    rolls: dict[str, set[str]] = defaultdict(set)
    for file in files:
        rolls[file.bundle] |= {file.roll_number} - {""}
    return [
        replace(file, survey=replace(file.survey, roll_number=min(rolls[file.bundle])))
        if not file.is_notebook and len(rolls[file.bundle]) == 1
        else file
        for file in files
    ]


def _is_paperwork(file: File) -> bool:
    """Such as the roster, where it lies among loose notebooks."""
    is_office_file = file.attempt.name.lower().endswith(_OFFICE_FILES) or file.stem == "README"
    return is_office_file and not (file.is_notebook or file.roll_number)


def _loose_heaps(files: list[File]) -> Iterator[Heap]:
    """Only a typed roll number ties loose files together, and two students may type the same."""
    with_work = defaultdict(set)
    for file in files:
        if file.has_work:
            with_work[file.plain_name].add(file.roll_number or file.bundle)
    heaps = defaultdict(list)
    for file in files:
        is_blank = not (file.fault or file.survey.work or file.roll_number)
        is_blank_copy = is_blank and len(with_work[file.plain_name]) == 1
        name = min(with_work[file.plain_name]) if is_blank_copy else file.roll_number or file.bundle
        heaps[name].append(file)
    for name, heap in sorted(heaps.items()):
        working = [file for file in heap if file.has_work]
        notebooks = len({file.survey.notebook for file in working})
        is_separated = any(file.decision.separate for file in heap)
        if is_separated and len(working) > notebooks:
            yield from (Heap(file.stem, None, [file]) for file in heap)
        elif len({file.plain_name for file in working}) > max(1, notebooks):
            for stem in sorted({file.stem for file in heap}):
                yield Heap(stem, None, [file for file in heap if file.stem == stem])
        else:
            yield Heap(name, None, heap)
