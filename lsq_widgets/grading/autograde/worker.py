"""A process that grades one student after another, and the grader's handle on it.

A library's pool (concurrent.futures, pebble) would start it through `multiprocessing`. That runs
the main program again, passes Ctrl+C to a worker that is starting, and imports from the current
folder, where students' files may lie.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

import lsq_widgets

from ..model import MB, GradingError, Result, Work
from ..sandbox.inside.pipes import take_pipes
from ..sandbox.launcher import OWN_GROUP, family_of, kill_family, memory_of
from .grade import Grader
from .handed_in import read_source, read_work

# An answer such as range(10**10) must not fill the memory of the test that reads it.
_TESTS_MB = 2048
_BROKEN_PIPE = (OSError, ValueError, EOFError, pickle.UnpicklingError)


class Worker:
    """Both ends are ours, so they talk in pickles."""

    def __init__(self, grader: Grader) -> None:
        self._unsent = [grader]
        self._most_memory = (2 * grader.launcher.limits.memory_mb + _TESTS_MB) * MB
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl+C must reach the main process alone: here it would pass for a failed test.
            **OWN_GROUP,
            env={
                **os.environ,
                "PYTHONPATH": str(Path(lsq_widgets.__file__).parents[1]),
                "PYTHONUTF8": "1",  # A test reads a file in the same way on every system.
                "MPLBACKEND": "Agg",
                "OPENBLAS_NUM_THREADS": "1",
                "NBGRADER_EXECUTION": "autograde",
            },
        )

    def grade(self, work: Work | bool, seconds: float) -> Result | None:
        """True stands for the source's solution, and False for its blank.

        Gives None if the worker died, or was killed for taking too much time or memory.
        """
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        done = threading.Event()
        threading.Thread(target=self._watch, args=(done, seconds)).start()
        try:
            for message in (*self._unsent, work):
                pickle.dump(message, requests)
            requests.flush()
            reply, self._unsent = pickle.load(replies), []
        except _BROKEN_PIPE:
            self.kill()
            return None
        finally:
            done.set()
        if isinstance(reply, GradingError):
            raise reply
        return reply

    def _watch(self, done: threading.Event, seconds: float) -> None:
        """Looks once a second, as only Linux can limit the memory of a process."""
        while not done.wait(1):
            seconds -= 1
            if seconds < 0 or memory_of(family_of(self._process.pid)) > self._most_memory:
                self.kill()

    def kill(self) -> None:
        if self._process.poll() is None:
            kill_family(self._process.pid)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass


def serve() -> None:
    requests, replies = map(os.fdopen, take_pipes(), ("rb", "wb"))
    waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    grader: Grader = waiting.get()
    sys.path.insert(0, str(grader.assignment.folder))  # A test may import a module kept there.
    if grader.launcher.sandbox.forks:  # Deno would inherit this limit, and could not start.
        from ..sandbox.inside.confine import lower_limit

        lower_limit("AS", grader.launcher.limits.memory_mb + _TESTS_MB)
    with closing(grader.launcher), suppress(BrokenPipeError):
        while True:
            pickle.dump(_answer(grader, waiting.get()), replies)
            replies.flush()
    os._exit(0)  # Python's own way out would try the closed pipe again.


def _listen(requests: IO[bytes], waiting: queue.SimpleQueue[Any]) -> None:
    """The pipe closes when the grader is killed. No student's code may run on after that."""
    with suppress(*_BROKEN_PIPE):
        while True:
            waiting.put(pickle.load(requests))
    kill_family(os.getpid())


def _answer(grader: Grader, work: Work | bool) -> Result | GradingError:
    try:
        if isinstance(work, bool):
            return grader.grade(read_source(grader.assignment, work), Work({}))
        return grader.grade(read_work(grader.assignment, work), work)
    except GradingError as error:
        return error
