"""Grade one student's work, and hold it if its score cannot be trusted."""

import json
import shutil
import sys
import tempfile
from contextlib import chdir, closing
from dataclasses import dataclass, replace

from lsq_widgets.homework import normalise_roll_number
from lsq_widgets.homework.findings import Marker
from lsq_widgets.homework.subjects.draws import draw

from ..model import Assignment, Result, Work, some
from ..sandbox.launcher import Launcher
from ..sandbox.session import Session
from .fingerprint import limits_digest
from .handed_in import HandedIn
from .holds import find_holds
from .judge import Judge
from .placement import Plan
from .result import gather

_CODE_CELL: dict = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
_SAY_THE_ROLL_NUMBER = "Say which is theirs with lsq settle's --roll-number"


@dataclass
class Grader:
    """Is sent to each worker process, as the tests outside the sandbox run in it."""

    assignment: Assignment
    plan: Plan
    launcher: Launcher

    def grade(self, handed: HandedIn, work: Work) -> Result:
        true, typed = normalise_roll_number(work.true_roll_number), handed.roll_numbers
        needs_roster = bool(self.plan.personal) and not (true or typed)
        listed = normalise_roll_number(work.listed_roll_number) if needs_roster else ""
        first = true or listed or "".join(typed[:1])
        result, in_force = self._run(handed, first, forced=bool(true or listed) and typed != [true])
        holds, failures = list(find_holds(handed, result)), handed.failures
        # The instructor has said whose work this is, but not whose numbers the student was shown.
        # Only the personal problems can tell, so only they are tried again, and all together.
        for other in typed[:2]:
            if true not in ("", other) and self._personal_loss(result):
                rival, _ = self._run(handed, other, forced=len(typed) > 1)
                holds += find_holds(handed, rival)
                failures += handed.failures
                if self._personal_loss(rival) < self._personal_loss(result):
                    better = {name: rival.verdicts[name] for name in self.plan.personal}
                    note = f"marked on the numbers of {other}, which the student saw"
                    result = Result(
                        "", "", rival.cells, {**result.verdicts, **better}, (*result.notes, note)
                    )
        roll_numbers = [true] if true else list(dict.fromkeys([*typed, *in_force]))
        if len(roll_numbers) > 1:
            reason = f"it sets the roll numbers {some(roll_numbers)}, and was marked on the first"
            holds.insert(0, (reason, _SAY_THE_ROLL_NUMBER))
        was_tried = any(
            result.verdicts[part.name].lost_marks and not all(cell.is_blank for cell in cells)
            for part, cells in handed.parts.items()
            if part.name in self.plan.personal
        )
        if needs_roster and was_tried and (listed or not roll_numbers):
            reason = "its roll number cannot be read, and it lost marks on its own numbers"
            holds.append((reason, _SAY_THE_ROLL_NUMBER))
        notes = [f"no roll number in quotes, so the roster's {listed} was used"] if listed else []
        hold, remedy = holds[0] if holds else ("", "")
        return replace(
            result,
            roll_number="".join(roll_numbers[:1]),
            notes=(*notes, *result.notes),
            hold=hold,
            remedy=remedy,
            listed_roll_number=work.listed_roll_number if needs_roster else None,
            limits=limits_digest(self.launcher.limits) if any(f.limit for f in failures) else "",
            was_interrupted=any(f.stopped and f.limit in ("", "cell_timeout") for f in failures),
        )

    def _run(self, handed: HandedIn, roll_number: str, forced: bool) -> tuple[Result, list[str]]:
        """The result, and the roll numbers that the tests found in force."""
        in_force, scratch = [], self.launcher.sandbox.scratch
        for name, cells in handed.notebooks.items():
            if name not in handed.saved:
                continue
            # Ours are written first, so no file of theirs takes the place of a file or folder.
            ours = {**self.assignment.files, **self._siblings(handed, name)}
            files = ours | handed.enclosures | ours
            with (
                closing(Session(self.launcher, files, draw)) as session,
                Marker(self.assignment.follow_through) as marker,
                # Windows cannot remove a file that a test has left open.
                tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as source_copy,
                chdir(source_copy),
            ):
                # Tests outside the sandbox read a copy of the source, so they cannot change it.
                if self.plan.outside_tests:
                    shutil.copytree(self.assignment.folder, source_copy, dirs_exist_ok=True)
                judge = Judge(self.plan, session, marker, roll_number, forced)
                judge.run(cells)
            in_force += judge.roll_numbers
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return gather(self.assignment, handed), in_force

    def _siblings(self, handed: HandedIn, running: str) -> dict[str, bytes]:
        """The student's other notebooks, without hidden tests, for `%run other.ipynb`."""
        files = {}
        for name in handed.notebooks.keys() - {running}:
            cells = [_CODE_CELL | {"source": c.text} for c in handed.notebooks[name] if c.code.text]
            notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            files[f"{name}.ipynb"] = json.dumps(notebook).encode()
        return files

    def _personal_loss(self, result: Result) -> float:
        return sum(result.verdicts[name].lost_marks for name in self.plan.personal)
