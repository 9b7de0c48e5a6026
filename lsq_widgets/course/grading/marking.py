"""Mark one rebuilt notebook: plan what runs on which side, have it run, and gather the result."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict, replace
from itertools import product

from lsq_widgets.grading.model.limits import Limits

from ..errors import CourseError
from .assignment import Assignment, Cell
from .child import ChildStopped
from .documents import HandedCell, squeezed, writable
from .names import names_in
from .order import out_of_place
from .pool import Judges
from .rebuild import ROLL_NUMBER_CELL, Rebuilt, is_untouched, rebuild, typed_roll_number
from .results import ROLL_NUMBER, Placed, Result, Step, Verdict, digest

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w{1,40})")


class Marker:
    def __init__(self, assignment: Assignment, judges: Judges, limits: Limits) -> None:
        self.assignment, self.judges, self.limits = assignment, judges, limits
        self.spine = assignment.cells
        self.trusted = _trusted_steps(self.spine)
        self.most = sum(cell.points for cell in self.spine if cell.is_test)

    def mark(self, handed: list[HandedCell], true_roll_number: str = "") -> Result:
        """Where a notebook can fairly be read in two ways, the better reading counts."""
        rebuilt = rebuild(self.assignment, handed)
        typed = typed_roll_number(self.assignment, rebuilt.cells)
        roll_numbers = list(dict.fromkeys([true_roll_number or typed, typed or true_roll_number]))
        overwritten = self._overwritten(rebuilt.cells)
        needed = out_of_place(self.spine, rebuilt.cells)
        orders = [{}, needed] if needed else [{}]
        restores = [False, True] if overwritten else [False]
        best = None
        for roll_number, restore, moved in product(roll_numbers, restores, orders):
            corrected = roll_number if roll_number != typed else ""
            steps = self._steps(rebuilt.cells, restore, corrected, moved)
            result = self._run(rebuilt, list(steps), roll_number)
            if moved:
                result.notes.append("cells out of order were run where they were needed")
            if roll_number != roll_numbers[0]:
                result.notes.append(f"marked on the numbers of {typed}, which the student saw")
            if best is None or result.score > best.score:
                best = result
            if best.score >= self.most:
                break
        assert best
        if overwritten:
            names = ", ".join(sorted(overwritten))
            best.notes.append(
                f"a cell of their own overwrote {names}; the tests used the given data"
            )
        absent = sorted({name for cell in best.cells for name in _NO_MODULE.findall(cell.error)})
        if absent and best.score < self.most:
            best.notes.append(f"imports {', '.join(absent[:4])}, not installed here")
        return best

    def check_solution(self) -> None:
        """Stop unless the source's own solution earns every point: else nobody could."""
        cells = [
            HandedCell(cell.type, cell.solution, nbgrader=cell.released.metadata.nbgrader)
            if cell.is_answer
            else HandedCell(cell.type, cell.text, cell.released.get("id", ""))
            for cell in self.spine
        ]
        try:
            result = self.mark(cells)
        except ChildStopped:
            raise CourseError(f"The tests in {self.assignment.path} do not finish.") from None
        faults = [
            f"  {cell.grade_id}: {verdict.detail or verdict.hint or 'less than full marks'}"
            for cell in self.spine
            if cell.is_test and (verdict := result.verdicts[cell.grade_id]).score != cell.points
        ]
        if faults:
            errors = [f"  a cell stopped: {cell.error}" for cell in result.cells if cell.error]
            raise CourseError(
                "\n".join(
                    [
                        f"Nothing was graded, because the solution in {self.assignment.path} "
                        "fails its own tests:",
                        *faults,
                        *errors[:3],
                        "Mend the source and grade again. Tests run apart from students' code, "
                        "so they can read answers and call functions, but not change them, and "
                        "random data need a seed (docs/grading.md).",
                    ]
                )
            )

    def _run(self, rebuilt: Rebuilt, steps: list[Step], roll_number: str) -> Result:
        reply = self.judges.judge(steps, roll_number)
        outcomes = (*reply["ran"].values(), *reply["verdicts"].values())
        if any(outcome["stopped"] and not outcome["limit"] for outcome in outcomes):
            # Python may have been killed from outside. If the notebook did it, it will again.
            reply = self.judges.judge(steps, roll_number)
        cells, met = deepcopy(rebuilt.cells), []
        for place, ran in reply["ran"].items():
            if (index := steps[int(place)].cell) is not None:
                cell = cells[index]
                cell.outputs = [(kind, writable(text)) for kind, text in ran["outputs"]]
                cell.error = writable(ran["error"])
                if ran["limit"] or ran["stopped"]:
                    event = what_stopped(self.limits, ran["limit"])
                    cell.error = cell.error or f"This cell {event}."
                    where = "" if cell.slot is None else self.spine[cell.slot].grade_id
                    met.append(f"{where or 'a cell of their own'} {event}")
        verdicts = {name: Verdict(**verdict) for name, verdict in reply["verdicts"].items()}
        for name, verdict in verdicts.items():
            if verdict.stopped:
                verdict.detail = f"their code {what_stopped(self.limits, verdict.limit)}"
                met.append(f"in {name}, {verdict.detail}")
        for graded, work in work_by_problem(self.spine, cells):
            if not graded.is_test:
                verdicts[graded.grade_id] = self._unmarked(graded, work, rebuilt)
            verdict = verdicts.setdefault(graded.grade_id, Verdict(graded.points))
            if graded.is_answer and self.spine.index(graded) not in rebuilt.maybe_elsewhere:
                work = [cell for cell in work if _fills(self.spine, cell, graded)]
            pictures = [data for cell in work if cell.type != "code" for _, data in cell.outputs]
            verdict.answer = digest(*(squeezed(cell.text) for cell in work), *pictures)
        notes = [*rebuilt.notes, *list(dict.fromkeys(met))[:6]]
        limits = asdict(self.limits) if met else None
        return Result("", "", reply["roll_number"][:100], cells, verdicts, notes, limits)

    def _unmarked(self, graded: Cell, work: list[Placed], rebuilt: Rebuilt) -> Verdict:
        """A blank answer gets 0, as in nbgrader. Anything else waits for the instructor."""
        blank = graded.is_answer and all(
            is_untouched(graded, cell.text) and cell.slot not in rebuilt.maybe_elsewhere
            if _fills(self.spine, cell, graded)
            else graded.type != "code" or cell.slot is not None
            for cell in work
        )
        return Verdict(0, unanswered=blank) if blank or not graded.points else Verdict(None)

    def _steps(
        self, cells: list[Placed], restore: bool, roll_number: str, moved: dict[int, list[str]]
    ) -> Iterator[Step]:
        """With `restore`, overwritten data are set again. With `roll_number`, it is put right.

        `moved` has code to run before the cell at each index.
        """
        given: list[str] = []
        own_names: set[str] = set()
        # Nothing depends on released cells at the end, and a plot there would double the time.
        end = len(cells)
        while end and self._is_given(cells[end - 1]):
            end -= 1
        for index, cell in enumerate(cells[:end]):
            ours = None if cell.slot is None else self.spine[cell.slot]
            if cell.type != "code" or (ours and not ours.is_run):
                continue
            yield from map(Step, moved.get(index, []))
            step = replace(self.trusted.get(cell.slot, Step()), code=cell.text, cell=index)
            if ours is None:
                own_names |= names_in(cell.text).assigned
            elif ours.is_test:
                own_names = set()
                # The visible test runs beside the student's code only if that uses its names.
                bound = names_in(cell.text).bound
                later = (names_in(c.text).read for c in cells[index:] if c.by_student)
                step.code, step.cell = (
                    cell.text if any(bound & read for read in later) else "",
                    None,
                )
            elif not ours.is_answer:
                given.append(cell.text)
            elif is_untouched(ours, cell.text) and own_names & names_in(cell.text).assigned:
                step.code = ""  # They answered above it, and its blanks would wipe that out.
            yield step
            if restore and ours is None:
                names = names_in(cell.text)
                lost = names.assigned | names.changed
                yield from (Step(code) for code in given if names_in(code).assigned & lost)
            if roll_number and cell.by_student and _sets_roll_number(cell, ours):
                yield Step(f"{ROLL_NUMBER} = {roll_number!r}")

    def _is_given(self, cell: Placed) -> bool:
        return cell.slot is not None and not (cell.by_student or self.spine[cell.slot].is_graded)

    def _overwritten(self, cells: list[Placed]) -> set[str]:
        """Given data that a cell of the student's own sets anew, or changes."""
        given: set[str] = set()
        found: set[str] = set()
        released = {squeezed(cell.text) for cell in cells if not cell.by_student}
        for cell in cells:
            if cell.type != "code":
                continue
            if cell.slot is None and squeezed(cell.text) not in released:
                found |= given & (names_in(cell.text).assigned | names_in(cell.text).changed)
            elif (
                cell.slot is not None and not cell.by_student and not self.spine[cell.slot].is_test
            ):
                given |= names_in(cell.text).assigned
        return found


def what_stopped(limits: Limits, limit: str | None) -> str:
    return f"went past {limits.describe(limit)}" if limit else "ended Python"


def work_by_problem(spine: list[Cell], cells: list[Placed]) -> list[tuple[Cell, list[Placed]]]:
    """Each graded cell, with the student's cells since the graded cell before it."""
    problems: list[tuple[Cell, list[Placed]]] = []
    work: list[Placed] = []
    for cell in cells:
        ours = None if cell.slot is None else spine[cell.slot]
        if problems and ours is problems[-1][0]:
            problems[-1][1].append(cell)
            continue
        if cell.by_student and not (ours and ours.grade_id == ROLL_NUMBER_CELL):
            work.append(cell)
        if ours and ours.is_graded:
            problems.append((ours, work))
            work = []
    return problems


def _fills(spine: list[Cell], cell: Placed, ours: Cell) -> bool:
    return cell.slot is not None and spine[cell.slot] is ours


def _sets_roll_number(cell: Placed, ours: Cell | None) -> bool:
    is_its_cell = ours is not None and ours.grade_id == ROLL_NUMBER_CELL
    return is_its_cell or ROLL_NUMBER in names_in(cell.text).assigned


def _trusted_steps(spine: list[Cell]) -> dict[int | None, Step]:
    """What runs beside the tests at each released cell, and which names are the student's there.

    A name is the student's if an answer cell was the last to set it in the source.
    """
    steps: dict[int | None, Step] = {}
    answers: set[str] = set()
    ours: set[str] = set()
    imported: set[str] = set()
    for slot, cell in enumerate(spine):
        if not cell.is_run:
            continue
        names = names_in(cell.solution if cell.is_answer else cell.complete.source)
        imported |= names.imported
        if cell.is_answer:
            # A module cannot be sent over, so a test that needs it gets its own.
            modules = names_in(names.module_imports).imported
            answers |= (
                names.assigned | (names.changed - imported) | (names.imported - modules - ours)
            )
            ours |= modules
            steps[slot] = Step(trusted_code=names.module_imports)
            continue
        ours |= names.bound
        steps[slot] = Step(
            trusted_code=cell.complete.source,
            answers=sorted(answers),
            unbound=sorted(names.read - ours - answers),
            test=cell.grade_id if cell.is_test else "",
            points=cell.points,
        )
        answers -= names.imported if cell.is_test else names.bound
    return steps
