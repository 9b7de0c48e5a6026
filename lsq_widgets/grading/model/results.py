"""What goes into the autograder, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Survey:
    """What can be told of a handed-in file without running it.

    `notebook` is the notebook of this homework that it is, or is most like. `fault` completes a
    sentence that begins with the file's name; with `is_readable`, it can be graded all the same.
    `answered` are the answer cells that were filled in, and `work` has a digest of each thing that
    the student added, the roll number apart. `other_homework` is the homework that it is instead.
    """

    notebook: str = ""
    fault: str = ""
    is_readable: bool = False
    other_homework: str = ""
    roll_number: str = ""
    answered: frozenset[str] = frozenset()
    work: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Work:
    """One student's files. A notebook that they did not hand in is absent from `notebooks`.

    `enclosures` are their other files, by their path from the notebook's folder: photographs,
    documents, data or modules. `true_roll_number` is set where the instructor has corrected the
    typed one. `listed_roll_number` is the roster's, for a notebook in which none can be read.
    """

    notebooks: Mapping[str, Path]
    enclosures: Mapping[str, Path] = field(default_factory=dict)
    true_roll_number: str = ""
    listed_roll_number: str = ""


@dataclass(frozen=True)
class WorkCell:
    """A cell of a rebuilt notebook: the released cell at `slot`, or else one of the student's own.

    `part` is the graded cell that it counts towards. Each output is a kind ("text", "png" or
    "jpeg") and its text or base64. `attachments` are pasted pictures, as nbformat keeps them.
    A cell that `may_be_answer` holds text that could answer a blank part. One that `is_private`
    ran after a hidden test, so its outputs could quote it and stay out of feedback.
    """

    slot: int | None
    type: str
    text: str
    by_student: bool = True
    part: str = ""
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    outputs: tuple[tuple[str, str], ...] = ()
    error: str = ""
    may_be_answer: bool = False
    is_private: bool = False


@dataclass(frozen=True)
class NamedMistake:
    name: str
    topic: str


@dataclass(frozen=True)
class Verdict:
    """The machine's word on one part. A score of None waits for the instructor.

    `hint` is for the student: why marks were lost, or that they were followed through. `detail` may
    quote a hidden test, so only the instructor sees it. `answer` is a digest of the student's work
    on this part. `maybe_elsewhere` says that the answer may stand outside its box. `numbers` has
    each number that was checked: the student's, the right one, and the allowance.
    """

    points: float
    is_test: bool
    score: float | None
    hint: str = ""
    mistakes: tuple[NamedMistake, ...] = ()
    unanswered: bool = False
    followed_through: bool = False
    maybe_elsewhere: bool = False
    detail: str = ""
    answer: str = ""
    numbers: tuple[tuple[float | None, float, float], ...] = ()

    @property
    def lost_marks(self) -> float:
        return self.points - (self.score or 0)


@dataclass(frozen=True)
class Result:
    """One student's graded work. `fingerprint` covers the work, the homework and its files.

    `hold` says why the score cannot be trusted, such as a package that the grader lacks, and
    `remedy` what would mend that. `listed_roll_number` is None if the roster's was not needed.

    The rest tell whether another run could differ. `packages` is a digest of what was installed.
    `limits` is a digest of the limits, if one was met. Work that `was_interrupted` ran out of
    time or crashed, which a busy computer can cause. `sandbox` is empty, or says which Pyodide
    ran the work.
    """

    fingerprint: str
    roll_number: str
    cells: tuple[WorkCell, ...]
    verdicts: Mapping[str, Verdict]
    notes: tuple[str, ...] = ()
    hold: str = ""
    remedy: str = ""
    listed_roll_number: str | None = None
    packages: str = ""
    limits: str = ""
    was_interrupted: bool = False
    sandbox: str = ""
