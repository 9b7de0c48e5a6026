"""Run one rebuilt notebook once, from the top, and judge each of its tests."""

import ast
import builtins
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any

from lsq_widgets.grading.model import Cell
from lsq_widgets.grading.sandbox import CellRun, Session, Stopped, Variables, final_value
from lsq_widgets.homework import CheckFailed, normalise_roll_number
from lsq_widgets.homework.findings import Findings, Marker
from lsq_widgets.notebook.names import names_in, parse
from lsq_widgets.notebook.order import ROLL_NUMBER, Code, Needs, follow_names

from .rebuild import Placed
from .trust import Plan, Trusted


@dataclass
class Outcome:
    """How one cell went. `findings` are those of a trusted test, and `unset` an answer it lacked.

    A cell `is_private` if a hidden test had been in the student's process by its end.
    """

    run: CellRun = field(default_factory=CellRun)
    needs: Needs = field(default_factory=Needs)
    findings: Findings | None = None
    unset: str = ""
    is_private: bool = False


class Judge:
    """With `forced`, the student's own roll number is replaced by `roll_number`."""

    def __init__(
        self, plan: Plan, session: Session, marker: Marker, roll_number: str, forced: bool
    ) -> None:
        self.roll_numbers = [roll_number] if roll_number else []
        self.restored: set[str] = set()
        self._plan, self._session, self._marker, self._forced = plan, session, marker, forced
        self._variables = Variables(session)
        self._space: dict[str, Any] = {"__name__": "__main__", "display": print}
        self._space["get_ipython"] = _NoMagics
        self._given: set[str] = set()
        self._overwritten: dict[str, Placed] = {}
        self._has_seen_hidden_test = False

    def run(self, cells: list[Placed]) -> dict[Placed, Outcome]:
        codes = [self._code(cell) for cell in cells]
        outcomes = {}
        # Nothing depends on released cells at the end, and a plot there would double the time.
        end = max((n + 1 for n, code in enumerate(codes) if code.role != "given"), default=0)
        for place, (cell, needs) in enumerate(zip(cells[:end], follow_names(codes), strict=False)):
            if not codes[place].text and not (cell.is_run and cell.released):
                continue
            for lender, blanks in needs.borrowed:
                self._session.fill_in(codes[lender].text, blanks)
            outcome = outcomes[cell] = Outcome(needs=needs)
            self._run_cell(cell, outcome, cells[place + 1 :])
            outcome.is_private = self._has_seen_hidden_test
        return outcomes

    def _code(self, cell: Placed) -> Code:
        test = cell.edit_of
        if test and test.is_test and test not in self._plan.trusted_tests:
            # nbgrader does not run a student's edit of a test, and its side effects would double.
            return Code("own", "\n".join(names_in(cell.text).import_lines))
        return cell.code

    def _run_cell(self, cell: Placed, outcome: Outcome, later: list[Placed]) -> None:
        ours, names = cell.released, names_in(cell.text)
        if ours in self._plan.trusted_tests:
            self._judge_outside(ours, outcome)
            # Its visible part runs beside the student's code only if that may use its names.
            inside = (c for c in later if c.is_run and c.released not in self._plan.trusted_tests)
            codes = (names_in(self._code(other).text) for other in inside)
            if any(names.bound & code.read - code.bound for code in codes):
                self._session.run(cell.text)
            return
        if ours in self._plan.trusted:
            self._run_outside(ours, Outcome())
        if ours is None:
            lost = self._given & (names.assigned | names.changed)
            self._overwritten |= dict.fromkeys(lost, cell)
        elif ours.is_answer:
            self._restore_given_data(cell, names_in(ours.solution).needed)
            for name in names.assigned | names_in(ours.solution).assigned:
                self._given.discard(name)
                self._overwritten.pop(name, None)
        elif not ours.is_test:
            self._given |= names.assigned
        outcome.run = self._session.run(self._code(cell).text)
        self._has_seen_hidden_test |= bool(ours and ours.is_test and ours.complete != ours.text)
        if self._forced and cell.by_student and (cell.is_roll_number or ROLL_NUMBER in names.bound):
            self._variables.assign(ROLL_NUMBER, self.roll_numbers[0])

    def _restore_given_data(self, answer: Placed, needed: set[str]) -> None:
        """Undo what a scratch cell did to the data that this answer is checked against."""
        for name in sorted(needed & self._overwritten.keys() & self._space.keys()):
            scratch, given = self._overwritten.pop(name), self._space[name]
            # If Jupyter's numbers show that they ran it first, it is part of their working.
            if 0 < scratch.run_order < answer.run_order or not _is_data(given):
                continue
            with suppress(Stopped, TypeError):
                self._variables.begin_cell()
                if not _is_same_data(self._variables.fetch([name]).get(name), given):
                    self._variables.assign(name, given)
                    self.restored.add(name)

    def _judge_outside(self, test: Cell, outcome: Outcome) -> None:
        failures = self._run_outside(test, outcome)
        outcome.findings = self._marker.findings(failures)
        if failures:
            outcome.run.raised = CheckFailed
        if stop := self._variables.stop:
            outcome.run = CellRun(limit=stop.limit, stopped=True)
        self._has_seen_hidden_test |= self._variables.were_used and test.complete != test.text

    def _run_outside(self, cell: Cell, outcome: Outcome) -> list[CheckFailed]:
        """A failed check does not end its test, so that feedback can name every wrong value."""
        step, failures = self._plan.trusted[cell], []
        with suppress(Stopped), self._answers_in_place(step), _quietly():
            try:
                for statement in _compiled(step.code):
                    try:
                        outcome.run.value = final_value(eval(statement, self._space))
                    except CheckFailed as failure:
                        failures.append(failure)
            except (Exception, SystemExit) as error:
                if not failures:
                    outcome.run = CellRun(raised=type(error), message=str(error)[:300])
                    if isinstance(error, NameError) and error.name in step.answers:
                        outcome.unset = error.name
        return failures

    @contextmanager
    def _answers_in_place(self, step: Trusted) -> Iterator[None]:
        space = self._space
        unknown = step.unbound - space.keys() - vars(builtins).keys()
        for name in step.answers:
            space.pop(name, None)
        self._variables.begin_cell()
        space.update(self._variables.fetch(step.answers | unknown))
        if ROLL_NUMBER in step.answers:
            present = normalise_roll_number(space.get(ROLL_NUMBER))[:100]
            if present and present not in self.roll_numbers:
                self.roll_numbers.append(present)
            # One roll number holds for the whole notebook, whatever a later cell sets.
            if self.roll_numbers and present != self.roll_numbers[0]:
                space[ROLL_NUMBER] = self.roll_numbers[0]
        try:
            yield
        finally:
            for name in unknown:
                space.pop(name, None)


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


@contextmanager
def _quietly() -> Iterator[None]:
    nowhere = io.StringIO()
    with (
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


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
