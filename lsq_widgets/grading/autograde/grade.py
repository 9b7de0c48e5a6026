"""Grade one student's work, and hold it if the grader could not run all of it."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from lsq_widgets.grading.model import Assignment, GradingError, Limits, Result, Work
from lsq_widgets.grading.sandbox import Launcher, Sandbox, Session
from lsq_widgets.homework import normalise_roll_number
from lsq_widgets.homework.expected.draws import draw
from lsq_widgets.homework.findings import Marker
from lsq_widgets.notebook.cells import SavedCell, Unreadable
from lsq_widgets.notebook.names import names_in

from .judge import Judge, Outcome
from .rebuild import Placed, Rebuilt, rebuild, some
from .result import gather
from .stray_text import answers_in_text
from .survey import read_handed_in
from .trust import Plan


@dataclass
class HandedIn:
    """A student's notebooks, rebuilt. Those that they did not hand in are blank.

    `documents` has the digest of each enclosure that was neither given to them nor imported.
    """

    notebooks: dict[str, Rebuilt]
    enclosures: Mapping[str, bytes] = field(default_factory=dict)
    documents: list[str] = field(default_factory=list)
    absent: frozenset[str] = frozenset()
    fault: str = ""

    @classmethod
    def read(cls, assignment: Assignment, work: Work) -> "HandedIn":
        handed, fault = {}, ""
        for name, path in work.notebooks.items():
            try:
                handed[name] = read_handed_in(path.read_bytes())
            except (Unreadable, OSError) as error:
                fault = f"{name}.ipynb {'is lost' if isinstance(error, OSError) else error}"
        notebooks = {
            name: rebuild(assignment.cells_of(name), handed.get(name, []))
            for name in assignment.notebooks
        }
        for name in (absent := frozenset(notebooks.keys() - handed.keys())):
            notebooks[name].notes = [f"{name}.ipynb was not handed in"]
        enclosures = {name: p.read_bytes() for name, p in work.enclosures.items() if p.is_file()}
        code = "\n".join(c.text for cells in handed.values() for c in cells if c.type == "code")
        # An enclosure that was too large to keep has no copy, and may hold an answer all the same.
        documents = sorted(
            path.name
            for name, path in work.enclosures.items()
            if enclosures.get(name) not in assignment.files.values()
            and not re.search(rf"(import|from) {re.escape(name.removesuffix('.py'))}\b", code)
        )
        return cls(notebooks, enclosures, documents, absent, fault)

    def not_run(self, assignment: Assignment, limits: Limits, why: str, remedy: str) -> Result:
        result = gather(assignment, self.notebooks, self.documents, {}, limits)
        return replace(result, roll_number="".join(self.roll_numbers[:1]), hold=why, remedy=remedy)

    @property
    def roll_numbers(self) -> list[str]:
        return list(dict.fromkeys(n for each in self.notebooks.values() for n in each.roll_numbers))


@dataclass
class _Run:
    outcomes: dict[Placed, Outcome] = field(default_factory=dict)
    roll_numbers: list[str] = field(default_factory=list)
    restored: set[str] = field(default_factory=set)
    missing_modules: set[str] = field(default_factory=set)


class Grader:
    """Lives in a worker process, as the trusted tests run in it."""

    def __init__(self, assignment: Assignment, plan: Plan, sandbox: Sandbox, limits: Limits):
        self.assignment, self.plan, self.limits = assignment, plan, limits
        self._scratch = sandbox.scratch
        given = [names_in(cell.text) for cell in assignment.cells if cell.is_run]
        imports = dict.fromkeys(line for names in given for line in names.import_lines)
        self.launcher = Launcher(sandbox, limits, imports)
        sys.path.insert(0, str(assignment.folder))  # A test may import a module kept there.

    def grade(self, work: Work) -> tuple[Result, bool]:
        """The result, and whether other limits could change it."""
        handed = HandedIn.read(self.assignment, work)
        true, typed = normalise_roll_number(work.true_roll_number), handed.roll_numbers
        first = true or "".join(typed[:1])
        run = self._run(handed, first, forced=bool(true) and typed != [true])
        result = self._result(handed, run)
        # The instructor has said whose work this is, but not whose numbers the student was shown.
        # Only the personal problems can tell, so only they are tried again, and all together.
        for other in [number for number in typed[:2] if true and number != true]:
            most = sum(result.verdicts[name].points for name in self.plan.personal)
            if self._personal_score(result) < most:
                rival = self._result(handed, self._run(handed, other, forced=len(typed) > 1))
                if self._personal_score(rival) > self._personal_score(result):
                    result = _with_parts(result, rival, self.plan.personal, other)
        roll_numbers = [true] if true else list(dict.fromkeys([*typed, *run.roll_numbers]))
        hold, remedy = next(_doubts(handed, run, result, roll_numbers), ("", ""))
        result = replace(result, roll_number="".join(roll_numbers[:1]), hold=hold, remedy=remedy)
        return result, any(each.run.limit or each.run.stopped for each in run.outcomes.values())

    def check_solution(self) -> None:
        """Stop unless the source's own solution earns every point: else nobody could."""
        assignment, notebooks = self.assignment, {}
        for name in assignment.notebooks:
            cells = assignment.cells_of(name)
            solved = [
                SavedCell(
                    c.type, c.solution if c.is_answer else c.text, c.id, {"grade_id": c.grade_id}
                )
                for c in cells
            ]
            notebooks[name] = rebuild(cells, solved)
        handed = HandedIn(notebooks)
        run = self._run(handed, "".join(handed.roll_numbers[:1]), forced=False)
        result = self._result(handed, run)
        faults = [
            f"  {name}: {verdict.detail or verdict.hint or 'less than full marks'}"
            for name, verdict in result.verdicts.items()
            if verdict.is_test and verdict.score != verdict.points
        ]
        faults += [f"  {name}: it ends in a negative number" for name in _negative_tests(run)]
        if faults:
            errors = [f"  a cell stopped: {cell.error}" for cell in result.cells if cell.error]
            opening = f"Nothing was graded, because the solution in {assignment.folder}"
            raise GradingError(
                "\n".join([f"{opening} fails its own tests:", *faults, *errors[:3]])
                + "\nMend the source and grade again. See docs/writing-tests.md for what a test "
                "can reach."
            )

    def _run(self, handed: HandedIn, roll_number: str, forced: bool) -> _Run:
        run = self._run_once(handed, roll_number, forced)
        if any(each.run.stopped and not each.run.limit for each in run.outcomes.values()):
            # Python may have been killed from outside. If the notebook did it, it will again.
            return self._run_once(handed, roll_number, forced)
        return run

    def _run_once(self, handed: HandedIn, roll_number: str, forced: bool) -> _Run:
        run, files = _Run(), {**handed.enclosures, **self.assignment.files}
        for name, rebuilt in handed.notebooks.items():
            if name in handed.absent:
                continue
            with (
                closing(Session(self.launcher, files, draw)) as session,
                Marker(self.assignment.follow_through) as marker,
                self._beside_the_source(),
            ):
                judge = Judge(self.plan, session, marker, roll_number, forced)
                run.outcomes |= judge.run(rebuilt.cells)
            run.roll_numbers += judge.roll_numbers
            run.restored |= judge.restored
            run.missing_modules |= session.missing_modules
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return run

    @contextmanager
    def _beside_the_source(self) -> Iterator[None]:
        """Trusted tests read a copy of the source's folder, so that they cannot change it."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as scratch:
            if self.plan.trusted:
                shutil.copytree(self.assignment.folder, scratch, dirs_exist_ok=True)
            with chdir(Path(scratch)):
                yield

    def _result(self, handed: HandedIn, run: _Run) -> Result:
        result = gather(
            self.assignment, handed.notebooks, handed.documents, run.outcomes, self.limits
        )
        notes = list(result.notes)
        if any(outcome.needs.borrowed for outcome in run.outcomes.values()):
            notes.append("cells out of order were run where they were needed")
        if names := some(sorted(run.restored)):
            notes.append(f"a cell of their own overwrote {names}; the given data were put back")
        return replace(result, notes=tuple(notes))

    def _personal_score(self, result: Result) -> float:
        return sum(result.verdicts[name].score or 0 for name in self.plan.personal)


def _with_parts(result: Result, rival: Result, parts: set[str], roll_number: str) -> Result:
    return replace(
        result,
        cells=rival.cells,
        verdicts={
            name: (rival if name in parts else result).verdicts[name] for name in result.verdicts
        },
        notes=(*result.notes, f"marked on the numbers of {roll_number}, which the student saw"),
    )


def _negative_tests(run: _Run) -> list[str]:
    """nbgrader gives these full marks, which their author cannot have meant."""
    return [
        cell.released.name
        for cell, outcome in run.outcomes.items()
        if cell.released and cell.released.is_test and not outcome.run.raised
        if (outcome.run.value or 0) < 0
    ]


def _doubts(
    handed: HandedIn, run: _Run, result: Result, roll_numbers: list[str]
) -> Iterator[tuple[str, str]]:
    """Why the score cannot be trusted, and what would mend that."""
    if handed.fault:
        yield handed.fault, "Ask for the file again"
    if len(roll_numbers) > 1:
        yield (
            f"it sets the roll numbers {some(roll_numbers)}, and was marked on the first",
            "Say which is theirs with lsq settle's --roll-number",
        )
    if negative := _negative_tests(run):
        yield (
            f"the test {some(negative)} ends in a negative number, which nbgrader gives full marks",
            "End the test in max(0, ...) and grade again",
        )
    if all(v.score == v.points for v in result.verdicts.values() if v.is_test):
        return
    if names := some(
        [n for each in handed.notebooks.values() for n in answers_in_text(each.cells)]
    ):
        yield f"it gives {names} in a text cell, which does not run", "Grade a mended copy"
    if modules := some(sorted(run.missing_modules)):
        yield f"it imports {modules}, which is not installed here", "Install that and grade again"
    for cell, outcome in run.outcomes.items():
        if cell.by_student and outcome.run.raised and issubclass(outcome.run.raised, OSError):
            yield (
                f"it needs a file or network that the grader lacks ({outcome.run.message})",
                "Ask for what it needs",
            )
