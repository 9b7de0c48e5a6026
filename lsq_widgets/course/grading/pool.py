"""The worker processes. They only run notebooks: the main process alone writes records."""

import os
import queue
import sys
import time
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import lsq_widgets
from lsq_widgets.grading.model.limits import Limits

from ..errors import CourseError
from .child import Child, ChildStopped
from .results import Step
from .sandbox import Sandbox

# A notebook may spend this many cells' time in all, so that one file cannot hold up the class.
CELLS_OF_TIME = 20
_SPARE_SECONDS = 120


class Judges:
    """Hands each job to an idle worker, starting one if need be. Safe to call from threads."""

    def __init__(self, sandbox: Sandbox, limits: Limits, folder: Path, files: Iterable[str]):
        self._setup = {
            "sandbox": asdict(sandbox),
            "limits": asdict(limits),
            "folder": str(folder),
            "files": list(files),
            "grader": os.getpid(),
        }
        self._sandbox = sandbox
        self._seconds = CELLS_OF_TIME * limits.cell_timeout + _SPARE_SECONDS
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()
        self._workers: list[Child] = []
        self._closed = False

    def judge(self, steps: list[Step], roll_number: str) -> dict[str, Any]:
        """Raises ChildStopped if the notebook as a whole could not be finished."""
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._start()
        try:
            worker.send({"steps": [vars(step) for step in steps], "roll_number": roll_number})
            reply = worker.receive(time.monotonic() + self._seconds)
        except ChildStopped:
            worker.close()
            raise
        self._idle.put(worker)
        if "cannot_start" in reply:
            raise CourseError(
                f"Python did not start for a student's notebook (sandbox: "
                f"{self._sandbox.protection}), so grading stopped. What was done is kept. "
                f"If you lowered --memory-mb, raise it.\n{reply['cannot_start']}"
            )
        return reply

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.close()

    def _start(self) -> Child:
        if self._closed:
            raise ChildStopped
        scratch = Path(self._sandbox.library).parent
        worker = Child(
            [sys.executable, "-B", "-P", "-m", f"{__package__}.judge"],
            cwd=scratch,
            # Ctrl+C must reach the main process alone: here it would pass for a failed test.
            start_new_session=True,
            env={
                **os.environ,
                "PYTHONPATH": str(Path(lsq_widgets.__file__).parents[1]),
                "IPYTHONDIR": str(scratch),
                "MPLBACKEND": "Agg",
                "OPENBLAS_NUM_THREADS": "1",
                "NBGRADER_EXECUTION": "autograde",
            },
        )
        self._workers.append(worker)
        try:
            worker.send(self._setup)
            worker.receive(time.monotonic() + _SPARE_SECONDS)
        except ChildStopped:
            raise CourseError(f"A grading process did not start.\n{worker.last_words()}") from None
        return worker
