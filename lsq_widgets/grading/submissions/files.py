"""Sort the attempts by student: by an LMS id or a folder, or else by the roll number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..model import Attempt, Decision, Inbox, StudentId, Survey

# Such as the roster, where it lies among loose notebooks.
PAPERWORK = re.compile(r"(?i).*\.(csv|tsv|xlsx?|ods|db|log)|README(\.\w+)?")
Surveyor = Callable[[Attempt], Survey]


class File:
    """An attempt, with what is in it and what was decided about it.

    `fault` says why it cannot be graded, in words that follow its name.
    """

    def __init__(self, attempt: Attempt, survey: Survey, decision: Decision) -> None:
        self.attempt, self.survey, self.decision = attempt, survey, decision
        name, is_readable = attempt.name.lower(), survey.is_readable
        self.fault = "" if is_readable and decision.accepted else survey.fault
        self.is_notebook = is_readable or name.endswith(".ipynb")
        self.may_hide_a_notebook = not is_readable and name.endswith((".ipynb", ".zip"))
        self.roll_number = decision.roll_number or survey.roll_number
        self.has_work = bool(survey.work) and not (self.fault or decision.set_aside)
        self.stem = PurePosixPath(attempt.name).stem


@dataclass(frozen=True)
class StudentFiles:
    """One student's files. Loose files have no `owner`."""

    name: str
    owner: StudentId | None
    files: list[File]

    @property
    def live(self) -> list[File]:
        """Those that the instructor has not set aside."""
        return [file for file in self.files if not file.decision.set_aside] or self.files

    def roll_number(self, file: File) -> str:
        """A roll number that was put right stays right when the same slip is handed in again."""
        alike = (each for each in self.files if each.survey.roll_number == file.survey.roll_number)
        corrected = (each.decision.roll_number for each in (file, *alike))
        return next(filter(None, corrected), file.roll_number)

    def called(self, file: File) -> str:
        """The file's name, with its id if another of the files has that name."""
        name = file.attempt.name
        is_shared = sum(each.attempt.name == name for each in self.files) > 1
        return f"{name} [{file.attempt.id}]" if is_shared else name


def sort_files(inbox: Inbox, survey: Surveyor) -> list[StudentFiles]:
    # A file that was too large, or damaged in its zip, may since have been read.
    read = {(a.path, a.size) for a in inbox.attempts if not a.fault}
    owned, loose = defaultdict(list), defaultdict(list)
    for attempt in sorted(inbox.attempts, key=lambda a: (a.path, a.id)):
        file = File(attempt, survey(attempt), inbox.decision(attempt))
        if file.decision.ignored or (attempt.fault and (attempt.path, attempt.size) in read):
            continue
        if attempt.owner and not file.decision.separate:
            owned[attempt.owner].append(file)
        else:
            zipped = re.match(r"(?i)(.+?)\.zip:", attempt.name)
            loose[zipped[1] if zipped else file.stem].append(file)
    return [*(StudentFiles(who.value, who, owned[who]) for who in sorted(owned)), *_by_roll(loose)]


def _by_roll(loose: dict[str, list[File]]) -> Iterator[StudentFiles]:
    """`loose` is by the name of each file, or of the zip that held it.

    A file with no roll number stays under that name, and is held.
    """
    students = defaultdict(list)
    for name, files in loose.items():
        rolls = {file.roll_number for file in files} - {""}
        for file in files:
            # A photograph in a student's own zip is theirs. In lsq 0.2, so was one that was named
            # like their notebook.
            is_enclosed = ":" in file.attempt.name or file.attempt.is_from_0_2
            if is_enclosed and len(rolls) == 1 and not file.is_notebook:
                students[min(rolls)].append(file)
            elif rolls or not PAPERWORK.fullmatch(file.attempt.name):
                students[file.roll_number or name].append(file)
    for name, files in sorted(students.items()):
        notebooks = [file.survey.notebook for file in files if file.has_work]
        if len(set(notebooks)) < len(notebooks) and any(f.decision.separate for f in files):
            yield from (StudentFiles(file.stem, None, [file]) for file in files)
        else:
            yield StudentFiles(name, None, files)
