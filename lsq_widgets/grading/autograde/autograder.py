"""Grade a class, several students at a time."""

import os
import queue
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import psutil

from lsq_widgets.grading.model import MB, Assignment, GradingError, Limits, Result, Work
from lsq_widgets.grading.sandbox import (
    PROTECTIONS,
    Sandbox,
    available_protections,
    choose_protection,
    remove_leftovers,
    scratch_folder,
)

from .fingerprint import fingerprint, installed_packages, limits_digest
from .grade import HandedIn
from .trust import plan_tests
from .worker import Worker, WorkerLost

# A notebook may spend this many cells' time in all, so that one file cannot hold up the class.
_CELLS_OF_TIME = 20
_SPARE_SECONDS = 120


def can_sandbox() -> bool:
    return bool(available_protections())


class Autograder:
    """Use it in a `with`. Students' code never sees the `private` folders, wherever they lie."""

    def __init__(
        self,
        assignment: Assignment,
        limits: Limits,
        *,
        sandboxed: bool,
        private: list[Path],
        jobs: int | None = None,
    ) -> None:
        self._assignment, self._limits, self._private = assignment, limits, private
        self._protection = choose_protection(sandboxed)
        self.protection = PROTECTIONS[self._protection]
        self._jobs = jobs or _usual_jobs(limits)
        self._seconds = (
            _CELLS_OF_TIME * limits.cell_timeout * len(assignment.notebooks) + _SPARE_SECONDS
        )

    def __enter__(self) -> Self:
        remove_leftovers()
        self._running = ExitStack()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def grade_all(
        self, works: Iterable[Work], *, check_solution: bool = True
    ) -> Iterator[tuple[Work, Result]]:
        """Yields in any order, and nothing until the source's own solution has passed."""
        waiting = iter(works)
        if (first := next(waiting, None)) is None:
            return
        if self._assignment.refusal:
            raise GradingError(self._assignment.refusal)
        waiting = chain([first], waiting)
        threads, workers = self._start()
        solution = threads.submit(self._check_solution, workers) if check_solution else None
        running: dict[Future[Result], Work] = {}
        while True:
            # Only a few at a time, so that memory does not grow with the class.
            for work in islice(waiting, 3 * self._jobs - len(running)):
                running[threads.submit(self._grade, workers, work)] = work
            if solution:
                solution.result()
            if not running:
                return
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(done), done.result()

    def _start(self) -> tuple[ThreadPoolExecutor, "_Workers"]:
        assignment = replace(self._assignment, folder=self._assignment.folder.resolve(), others={})
        plan = plan_tests(assignment)
        scratch = self._running.enter_context(scratch_folder())
        sandbox = Sandbox.prepare(self._protection, scratch, [*self._private, assignment.folder])
        threads = ThreadPoolExecutor(self._jobs)
        workers = _Workers(scratch, (os.getpid(), assignment, plan, sandbox, self._limits))
        self._running.callback(workers.close, threads)
        return threads, workers

    def _check_solution(self, workers: "_Workers") -> None:
        try:
            workers.ask(self._seconds, "check_solution")
        except WorkerLost:
            raise GradingError(f"The tests in {self._assignment.folder} do not finish.") from None

    def _grade(self, workers: "_Workers", work: Work) -> Result:
        assignment, limits = self._assignment, self._limits
        located = replace(
            work, notebooks=_absolute(work.notebooks), enclosures=_absolute(work.enclosures)
        )
        try:
            result, met_a_limit = workers.ask(self._seconds, "grade", located)
        except WorkerLost as lost:
            why = "the process that tested it was ended"
            if lost.was_slow:
                why = f"it ran for over {_CELLS_OF_TIME} times the limit of a cell (--cell-timeout)"
            result = HandedIn.read(assignment, work).not_run(assignment, limits, why, "Grade again")
            result, met_a_limit = replace(result, was_interrupted=True), True
        return replace(
            result,
            fingerprint=fingerprint(assignment, work),
            packages=installed_packages(),
            limits=limits_digest(limits) if met_a_limit else "",
        )


class _Workers:
    """Hands each request to an idle worker, starting one if need be. Safe to call from threads."""

    def __init__(self, scratch: Path, setup: tuple[Any, ...]) -> None:
        self._scratch, self._setup = scratch, setup
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._all: list[Worker] = []
        self._is_closed, self._lock = False, threading.Lock()

    def ask(self, seconds: float, *request: Any) -> Any:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._start()
        reply = worker.ask(seconds, *request)
        self._idle.put(worker)
        return reply

    def close(self, threads: ThreadPoolExecutor) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._all:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.close()

    def _start(self) -> Worker:
        with self._lock:
            if self._is_closed:
                raise GradingError("Grading was stopped.")
            self._all.append(worker := Worker(self._scratch))
        try:
            worker.ask(_SPARE_SECONDS, *self._setup)
        except WorkerLost:
            raise GradingError("A grading process did not start.") from None
        return worker


def _absolute(paths: Any) -> dict[str, Path]:
    return {name: path.absolute() for name, path in paths.items()}


def _usual_jobs(limits: Limits) -> int:
    """One a core, if the memory would hold that many notebooks at their limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (limits.memory_mb * MB)))
