"""Run one rebuilt notebook once, from the top, and judge each of its tests."""

import ast
import builtins
import io
import warnings
from collections.abc import Set
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from types import CodeType
from typing import Any

from lsq_widgets.homework import CheckFailed, normalise_roll_number
from lsq_widgets.homework.findings import Marker
from lsq_widgets.notebook.names import names_in, parse
from lsq_widgets.notebook.order import ROLL_NUMBER

from ..model import Cell
from ..sandbox.channel import Stopped
from ..sandbox.inside.values import NO_CHECK, final_value
from ..sandbox.session import CellRun, Session
from .placement import Plan
from .rebuild import Outcome, Placed


class Judge:
    """With `forced`, the student's own roll number is replaced by `roll_number`."""

    def __init__(
        self, plan: Plan, session: Session, marker: Marker, roll_number: str, forced: bool
    ) -> None:
        self.roll_numbers = [roll_number] if roll_number else []
        self._plan, self._session, self._marker, self._forced = plan, session, marker, forced
        self._space: dict[str, Any] = {
            "__name__": "__main__",
            "display": print,
            "get_ipython": _NoMagics,
        }
        self._has_seen_hidden_test = False
        self._unchecked: set[str] = set()

    def run(self, cells: list[Placed]) -> None:
        """Gives each cell that runs its outcome."""
        # Nothing depends on released cells at the end, and a plot there would double the time.
        end = max((n + 1 for n, cell in enumerate(cells) if cell.code.role != "given"), default=0)
        for place, cell in enumerate(cells[:end]):
            if not cell.code.text and cell.code.role in ("own", "given"):
                continue
            outcome = cell.outcome = Outcome(was_run=True)
            self._session.failures = outcome.failures
            for other, blanks in cell.needs.run_first:
                self._session.fill_in(self._code(cells[other]), blanks)
            outcome.restored = [name for name in cell.restores if self._restore(name)]
            if cell.released in self._plan.outside_tests:
                self._judge_outside(cell.released, outcome)
                self._share_names(cell, cells[place + 1 :])
            else:
                outcome.run = self._run_inside(cell)
            outcome.is_private = self._has_seen_hidden_test

    def _code(self, cell: Placed) -> str:
        """What the cell runs in the sandbox."""
        test = cell.edit_of
        if test and test.is_test and test not in self._plan.outside_tests:
            # nbgrader does not run a student's edit of a test, and its side effects would double.
            return "\n".join(names_in(cell.text).import_lines)
        return cell.code.text

    def _run_inside(self, cell: Placed) -> CellRun:
        if cell.released in self._plan.steps:
            self._run_outside(cell.released, Outcome())
        run = self._session.run(self._code(cell), cell.is_test)
        self._has_seen_hidden_test |= cell.is_test and cell.code.text != cell.text
        names = names_in(cell.code.text)
        # A set-up cell can store what a check found, which in the sandbox is always a pass.
        if cell.is_test and names.needed & self._unchecked:
            run = CellRun(raised=RuntimeError, message=NO_CHECK)
        elif run.reached_check and not cell.by_student:
            self._unchecked |= names.assigned - names.calls.keys()
        sets_roll_number = cell.is_roll_number or ROLL_NUMBER in names.bound
        if self._forced and cell.by_student and sets_roll_number:
            self._session.assign(ROLL_NUMBER, self.roll_numbers[0])
        return run

    def _share_names(self, test: Placed, later: list[Placed]) -> None:
        """Run the visible part of an outside test in the sandbox too, if a cell there needs it."""
        inside = (cell for cell in later if cell.released not in self._plan.outside_tests)
        codes = (names_in(self._code(cell)) for cell in inside)
        if any(names_in(test.text).bound & code.read - code.bound for code in codes):
            self._session.run(test.text)

    def _restore(self, name: str) -> bool:
        """Put given data back in the sandbox. Gives True if they were different there."""
        given = self._space.get(name)
        with suppress(Stopped, TypeError):
            theirs = self._session.fetch([name]).get(name)
            if _is_data(given) and not _is_same_data(theirs, given):
                self._session.assign(name, given)
                return True
        return False

    def _judge_outside(self, test: Cell, outcome: Outcome) -> None:
        before = len(outcome.failures)
        failed_checks = self._run_outside(test, outcome)
        outcome.findings = self._marker.findings(failed_checks)
        if failed_checks:
            outcome.run.raised = CheckFailed
        # These fail the test even if it caught them.
        fatal = (run for run in outcome.failures[before:] if run.stopped or run.reached_check)
        outcome.run = next(fatal, outcome.run)
        self._has_seen_hidden_test |= self._session.was_called and test.complete != test.text

    def _run_outside(self, cell: Cell, outcome: Outcome) -> list[CheckFailed]:
        """A failed check does not end its test, so that feedback can name every wrong value."""
        step, failures = self._plan.steps[cell], []
        unknown = step.unbound - self._space.keys() - vars(builtins).keys()
        nowhere = io.StringIO()
        with (
            suppress(Stopped),
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            self._fetch(step.answers, unknown)
            try:
                for statement in _compiled(step.code):
                    try:
                        outcome.run.value = final_value(eval(statement, self._space))
                    except CheckFailed as failure:
                        failures.append(failure)
                        # A loop or a function stops at its first failure.
                        outcome.was_cut_short |= statement.co_names[0] != "check"
            except (Exception, SystemExit) as error:
                outcome.was_cut_short = True
                if not failures:
                    outcome.run = CellRun(raised=type(error), message=str(error)[:300])
                    if isinstance(error, NameError) and error.name in step.answers:
                        outcome.unset = str(error.name)
        for name in unknown:
            self._space.pop(name, None)
        return failures

    def _fetch(self, answers: Set[str], unknown: Set[str]) -> None:
        """Give the tests the student's present values for these names."""
        space = self._space
        for name in answers:
            space.pop(name, None)
        space.update(self._session.fetch(answers | unknown))
        if ROLL_NUMBER in answers:
            present = normalise_roll_number(space.get(ROLL_NUMBER))[:100]
            if present and present not in self.roll_numbers:
                self.roll_numbers.append(present)
            # One roll number holds for the whole notebook, whatever a later cell sets.
            if self.roll_numbers and present != self.roll_numbers[0]:
                space[ROLL_NUMBER] = self.roll_numbers[0]


class _NoMagics:
    """Outside the sandbox there is no IPython, and a set-up cell's magics do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments: None


@cache
def _compiled(code: str) -> list[CodeType]:
    """Each statement alone. The last gives its value, as in a notebook."""
    tree = parse(code) or ast.parse(code)
    compiled = [compile(ast.Module([each], []), "<test>", "exec") for each in tree.body]
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and code.rstrip()[-1] != ";":
        compiled[-1] = compile(ast.Expression(last.value), "<test>", "eval")
    return compiled


def _is_data(value: object) -> bool:
    return isinstance(value, int | float | list | tuple) or type(value).__name__ == "ndarray"


def _is_same_data(theirs: Any, given: Any) -> bool:
    """Turning a list into an array changes nothing."""
    try:
        if hasattr(given, "__len__") and not isinstance(given, str):
            return all(_is_same_data(*pair) for pair in zip(theirs, given, strict=True))
        return bool(theirs == given)
    except Exception:
        return False
