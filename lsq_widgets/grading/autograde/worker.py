"""A process that grades one student after another, and the grader's handle on it."""

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil

import lsq_widgets
from lsq_widgets.grading.model import MB, GradingError
from lsq_widgets.grading.sandbox import CannotStart

from .grade import Grader


class WorkerLost(Exception):
    def __init__(self, was_slow: bool) -> None:
        self.was_slow = was_slow


class Worker:
    """Both ends are the grader's own, so they talk in pickles."""

    def __init__(self, scratch: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=scratch,
            # Ctrl+C must reach the main process alone: here it would pass for a failed test.
            start_new_session=True,
            env={
                **os.environ,
                "PYTHONPATH": str(Path(lsq_widgets.__file__).parents[1]),
                "MPLBACKEND": "Agg",
                "OPENBLAS_NUM_THREADS": "1",
                "NBGRADER_EXECUTION": "autograde",
            },
        )

    def ask(self, seconds: float, *request: Any) -> Any:
        """Raises the worker's GradingError, or WorkerLost."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        timer = threading.Timer(seconds, self.kill)
        deadline = time.monotonic() + seconds
        timer.start()
        try:
            pickle.dump(request, requests)
            requests.flush()
            reply = pickle.load(replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.kill()
            raise WorkerLost(time.monotonic() >= deadline) from None
        finally:
            timer.cancel()
        if isinstance(reply, GradingError):
            raise reply
        return reply

    def kill(self) -> None:
        if self._process.poll() is None:
            _kill_children(self._process.pid)
            self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass


def serve() -> None:
    # Keep standard input and output for messages, where no test's print can disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nothing, stream)
    # The grader may be killed at any moment, even in the middle of a message.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        grader_pid, assignment, plan, sandbox, limits = pickle.load(requests)
        threading.Thread(target=_end_with, args=(grader_pid,), daemon=True).start()
        _limit_memory((limits.memory_mb + 2048) * MB)
        grader = Grader(assignment, plan, sandbox, limits)
        with closing(grader.launcher):
            reply = None
            while True:
                pickle.dump(reply, replies)
                replies.flush()
                reply = _answer(grader, sandbox.protection, *pickle.load(requests))
    os._exit(0)  # Python's own way out would try the closed pipe again.


def _answer(grader: Grader, protection: str, method: str, *arguments: Any) -> Any:
    try:
        return getattr(grader, method)(*arguments)
    except GradingError as error:
        return error
    except CannotStart as error:
        return GradingError(
            f"Python did not start for a student's notebook (sandbox: {protection}), so grading "
            f"stopped. What was done is kept. If you lowered --memory-mb, raise it.\n{error}"
        )


def _limit_memory(most: int) -> None:
    """An answer such as range(10**10) must not fill the memory of the test that reads it."""
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))


def _end_with(pid: int) -> None:
    """If the grader is killed, leave no student's code running."""
    with suppress(psutil.Error):
        grader = psutil.Process(pid)
        while grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    _kill_children(os.getpid())
    os._exit(1)


def _kill_children(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
