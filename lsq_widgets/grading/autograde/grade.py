"""Grade one student's work, and hold it if its score cannot be trusted."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, closing
from dataclasses import dataclass, field, replace

from lsq_widgets.grading.model import Assignment, Limits, Result, Work
from lsq_widgets.grading.sandbox import Launcher, Sandbox, Session
from lsq_widgets.homework import normalise_roll_number
from lsq_widgets.homework.expected.draws import draw
from lsq_widgets.homework.findings import Marker
from lsq_widgets.notebook.names import names_in

from .fingerprint import limits_digest
from .handed_in import HandedIn
from .holds import Hold, doubts_about_lost_marks
from .judge import Judge, Outcome
from .placement import Plan
from .rebuild import Placed, some
from .result import gather

_CODE_CELL: dict = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
_SAY_THE_ROLL_NUMBER = "Say which is theirs with lsq settle's --roll-number"


@dataclass
class _Run:
    """`roll_numbers` are those that the tests found in force."""

    outcomes: dict[Placed, Outcome] = field(default_factory=dict)
    roll_numbers: list[str] = field(default_factory=list)


class Grader:
    """Lives in a worker process, as the tests outside the sandbox run in it."""

    def __init__(self, assignment: Assignment, plan: Plan, sandbox: Sandbox, limits: Limits):
        self.assignment, self.plan, self.limits = assignment, plan, limits
        self._scratch = sandbox.scratch
        given = [names_in(cell.text) for cell in assignment.cells if cell.is_run]
        imports = dict.fromkeys(line for names in given for line in names.import_lines)
        self.launcher = Launcher(sandbox, limits, imports)
        sys.path.insert(0, str(assignment.folder))  # A test may import a module kept there.

    def grade(self, handed: HandedIn, work: Work) -> Result:
        true, typed = normalise_roll_number(work.true_roll_number), handed.roll_numbers
        needs_roster = bool(self.plan.personal) and not (true or typed)
        listed = normalise_roll_number(work.listed_roll_number) if needs_roster else ""
        first = true or listed or "".join(typed[:1])
        result, run = self._run(handed, first, forced=bool(true or listed) and typed != [true])
        holds, outcomes = list(self._holds(handed, run, result)), list(run.outcomes.values())
        # The instructor has said whose work this is, but not whose numbers the student was shown.
        # Only the personal problems can tell, so only they are tried again, and all together.
        for other in typed[:2]:
            if true not in ("", other) and self._personal_loss(result):
                rival, rival_run = self._run(handed, other, forced=len(typed) > 1)
                holds += self._holds(handed, rival_run, rival)
                outcomes += rival_run.outcomes.values()
                if self._personal_loss(rival) < self._personal_loss(result):
                    result = _with_parts(result, rival, self.plan.personal, other)
        roll_numbers = [true] if true else list(dict.fromkeys([*typed, *run.roll_numbers]))
        if len(roll_numbers) > 1:
            reason = f"it sets the roll numbers {some(roll_numbers)}, and was marked on the first"
            holds.insert(0, Hold(reason, _SAY_THE_ROLL_NUMBER))
        was_tried = any(
            result.verdicts[part.name].lost_marks and not all(cell.is_blank for cell in cells)
            for part, cells in handed.parts.items()
            if part.name in self.plan.personal
        )
        if needs_roster and was_tried and (listed or not roll_numbers):
            reason = "its roll number cannot be read, and it lost marks on its own numbers"
            holds.append(Hold(reason, _SAY_THE_ROLL_NUMBER))
        failures = [failure for each in outcomes for failure in each.failures]
        notes = [f"no roll number could be read; the roster's {listed} was used"] if listed else []
        hold, remedy = holds[0] if holds else ("", "")
        return replace(
            result,
            roll_number="".join(roll_numbers[:1]),
            notes=(*notes, *result.notes),
            hold=hold,
            remedy=remedy,
            listed_roll_number=work.listed_roll_number if needs_roster else None,
            limits=limits_digest(self.limits) if any(f.limit for f in failures) else "",
            was_interrupted=any(f.stopped and f.limit in ("", "cell_timeout") for f in failures),
        )

    def _run(self, handed: HandedIn, roll_number: str, forced: bool) -> tuple[Result, _Run]:
        run = _Run()
        for name, notebook in handed.notebooks.items():
            if name in handed.absent:
                continue
            # Ours are written first, so no file of theirs takes the place of a file or folder.
            ours = {**self.assignment.files, **self._siblings(handed, name)}
            files = ours | handed.enclosures | ours
            with (
                closing(Session(self.launcher, files, draw)) as session,
                Marker(self.assignment.follow_through) as marker,
                tempfile.TemporaryDirectory(dir=self._scratch) as source_copy,
                chdir(source_copy),
            ):
                # Tests outside the sandbox read a copy of the source, so they cannot change it.
                if self.plan.outside_tests:
                    shutil.copytree(self.assignment.folder, source_copy, dirs_exist_ok=True)
                judge = Judge(self.plan, session, marker, roll_number, forced)
                run.outcomes |= judge.run(notebook.cells)
            run.roll_numbers += judge.roll_numbers
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return gather(self.assignment, handed, run.outcomes, self.limits), run

    def _siblings(self, handed: HandedIn, running: str) -> dict[str, bytes]:
        """The student's other notebooks, without hidden tests, for `%run other.ipynb`."""
        files = {}
        for name in handed.notebooks.keys() - {running}:
            run = (cell for cell in handed.notebooks[name].cells if cell.code.text)
            cells = [_CODE_CELL | {"source": cell.text} for cell in run]
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            files[f"{name}.ipynb"] = json.dumps(notebook).encode()
        return files

    def _holds(self, handed: HandedIn, run: _Run, result: Result) -> Iterator[Hold]:
        if handed.fault:
            yield Hold(handed.fault, "Ask for the file again")
        yield from doubts_about_lost_marks(handed.cells, run.outcomes, result.verdicts, self.limits)
        verdicts = result.verdicts.values()
        # If a part waits for the marker, they are shown the files.
        is_zero = all(verdict.score == 0 for verdict in verdicts)
        if handed.documents and is_zero and any(verdict.unanswered for verdict in verdicts):
            yield Hold(
                "the notebook earns nothing, but the answers may be in a file that came with it",
                "Read that file (lsq attempts), accept the work, and give its marks in lsq mark",
            )

    def _personal_loss(self, result: Result) -> float:
        return sum(result.verdicts[name].lost_marks for name in self.plan.personal)


def _with_parts(result: Result, rival: Result, parts: set[str], roll_number: str) -> Result:
    return replace(
        result,
        cells=rival.cells,
        verdicts={**result.verdicts, **{name: rival.verdicts[name] for name in parts}},
        notes=(*result.notes, f"marked on the numbers of {roll_number}, which the student saw"),
    )
