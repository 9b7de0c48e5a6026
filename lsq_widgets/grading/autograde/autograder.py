"""Grade a class, several students at a time."""

import os
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Self

import psutil

from lsq_widgets.notebook.names import names_in

from ..model import MB, Assignment, GradingError, Limits, Result, Work
from ..sandbox.launcher import Launcher
from ..sandbox.portable import PortableSandbox
from ..sandbox.protection import (
    PROTECTIONS,
    Sandbox,
    available_protections,
    choose_protection,
)
from ..sandbox.scratch import scratch_folder
from .fingerprint import fingerprint, installed_packages
from .grade import Grader
from .handed_in import read_work
from .placement import ADD_THE_TAG, plan_tests
from .result import gather
from .worker import Worker

# A notebook may spend this many cells' time in all, so that one file cannot hold up the class.
_CELLS_OF_TIME = 20
_SPARE_SECONDS = 120


def can_sandbox() -> bool:
    return bool(find_spec("deno") or available_protections())


class Autograder:
    """Use it in a `with`. Students' code never sees the `private` folders, wherever they lie.

    `portable` chooses that sandbox even where there is a native one, and so does `pyodide`.
    """

    def __init__(
        self,
        assignment: Assignment,
        limits: Limits,
        *,
        sandboxed: bool,
        private: list[Path],
        jobs: int | None = None,
        portable: bool = False,
        pyodide: Path | None = None,
    ) -> None:
        self._assignment, self._limits, self._private = assignment, limits, private
        self._protection = choose_protection(sandboxed, portable or bool(pyodide))
        folder = pyodide or os.environ.get("LSQ_PYODIDE")
        self._pyodide = Path(folder).resolve() if folder else None
        self.sandbox = f"Pyodide {self._pyodide}" if self._protection == "portable" else ""
        self.protection = PROTECTIONS[self._protection]
        # Each thread waits on a worker process of its own.
        self._threads = ThreadPoolExecutor(jobs or _usual_jobs(limits))
        self._idle: list[Worker] = []
        self._lock, self._is_closed = threading.Lock(), False

    def __enter__(self) -> Self:
        """This takes time, and may fetch Pyodide with a progress bar."""
        if self._assignment.refusal:
            raise GradingError(self._assignment.refusal)
        assignment = replace(self._assignment, folder=self._assignment.folder.resolve(), others={})
        plan = plan_tests(assignment)
        given = (names_in(cell.text) for cell in assignment.cells if cell.is_run)
        imports = dict.fromkeys(line for names in given for line in names.import_lines)
        with ExitStack() as running:
            scratch = running.enter_context(scratch_folder())
            sandbox = (
                PortableSandbox(scratch, self._pyodide)
                if self.sandbox
                else Sandbox(self._protection, scratch, [*self._private, assignment.folder])
            )
            self._grader = Grader(assignment, plan, Launcher(sandbox, self._limits, imports))
            self._running = running.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
        self._running.close()
        self._threads.shutdown(cancel_futures=True)

    def grade_all(self, works: Mapping[str, Work]) -> Iterator[tuple[str, Result]]:
        """Each key and its result, in any order, once the source's own solution has passed."""
        solution = self._threads.submit(self.grade_source, is_solved=True)
        running = {self._threads.submit(self._grade, works[key]): key for key in works}
        _refuse_unless_full_marks(self._assignment, solution.result())
        for done in as_completed(running):
            yield running.pop(done), done.result()

    def grade_source(self, is_solved: bool) -> Result:
        """The result of the homework's own solution, or of its blank."""
        if result := self._ask(is_solved):
            return result
        raise GradingError(
            f"The process that ran the tests in {self._assignment.folder} did not finish."
        )

    def _grade(self, work: Work) -> Result:
        assignment = self._assignment
        result = self._ask(work) or replace(
            gather(assignment, read_work(assignment, work)),
            hold="the process that tested it was ended, or ran for over "
            f"{_CELLS_OF_TIME} times the limit of a cell (--cell-timeout)",
            remedy="Grade again",
            was_interrupted=True,
        )
        return replace(
            result,
            fingerprint=fingerprint(assignment, work),
            packages=installed_packages(),
            sandbox=self.sandbox,
        )

    def _ask(self, work: Work | bool) -> Result | None:
        with self._lock:
            if self._is_closed:
                raise GradingError("Grading was stopped.")
            if not self._idle:
                self._idle.append(self._running.enter_context(closing(Worker(self._grader))))
            worker = self._idle.pop()
        seconds = _CELLS_OF_TIME * len(self._assignment.notebooks) * self._limits.cell_timeout
        if result := worker.grade(work, seconds + _SPARE_SECONDS):
            self._idle.append(worker)
        return result


def _refuse_unless_full_marks(assignment: Assignment, solved: Result) -> None:
    """If the source's own solution does not earn every point, nobody could."""
    faults = [
        f"  {name}: {verdict.detail or verdict.hint or 'less than full marks'}"
        for name, verdict in solved.verdicts.items()
        if verdict.is_test and verdict.lost_marks
    ]
    if faults:
        errors = [f"  a cell stopped: {cell.error}" for cell in solved.cells if cell.error]
        opening = f"Nothing was graded, because the solution in {assignment.folder}"
        raise GradingError(
            "\n".join([f"{opening} fails its own tests:", *faults, *errors[:3]])
            + "\nFix the source and grade again (docs/writing-tests.md). In the portable sandbox, "
            "the cause may be something that it lacks (docs/sandbox.md). If a test needs a file "
            f"that students do not get, or calls check through other code, {ADD_THE_TAG}"
        )


def _usual_jobs(limits: Limits) -> int:
    """One a core, if the memory would hold that many notebooks at their limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (limits.memory_mb * MB)))
