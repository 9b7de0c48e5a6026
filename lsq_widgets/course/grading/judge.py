"""A worker process: runs a student's cells in the sandbox, and the tests out here.

The tests see a student's answers only as data, so nothing that the student redefines reaches them.
"""

import builtins
import os
import shutil
import sys
import tempfile
import threading
import time
import warnings
from contextlib import chdir, closing, suppress
from dataclasses import asdict
from numbers import Real
from pathlib import Path
from typing import Any

import psutil

from lsq_widgets.grading.model.limits import MB, Limits
from lsq_widgets.homework import CheckFailed, normalise_roll_number

from .child import ChildStopped
from .inside.channel import take_over_streams
from .inside.shell import Shell
from .remote import Link
from .results import ROLL_NUMBER, Step, Verdict
from .sandbox import Sandbox
from .session import CannotStart, Session


class Judge:
    def __init__(self, sandbox: Sandbox, limits: Limits, folder: str, files: list[str]) -> None:
        self.sandbox, self.limits, self.folder = sandbox, limits, folder
        self.files = {name: str(Path(folder, name)) for name in files}
        self.shell = Shell.start()
        self._fresh = dict(self.shell.user_ns)

    def judge(self, steps: list[Step], roll_number: str) -> dict[str, Any]:
        """How each of the student's cells ran, by step, and the verdict of each test."""
        self.shell.user_ns.clear()
        self.shell.user_ns.update(self._fresh)
        self._roll_number = roll_number
        ran, verdicts = {}, {}
        with (
            closing(Session(self.sandbox, self.limits, self.files)) as session,
            tempfile.TemporaryDirectory(dir=Path(self.sandbox.library).parent) as work,
            chdir(shutil.copytree(self.folder, Path(work, "homework"))),
            warnings.catch_warnings(action="ignore"),
        ):
            link = Link(session)
            for place, step in enumerate(steps):
                if step.trusted_code or step.test:
                    verdict = self._run_trusted(step, link)
                    if step.test:
                        verdicts[step.test] = asdict(verdict)
                if step.code.strip():
                    ran[place] = asdict(session.run(step.code))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return {"ran": ran, "verdicts": verdicts, "roll_number": self._roll_number}

    def _run_trusted(self, step: Step, link: Link) -> Verdict:
        link.begin_cell()
        space = self.shell.user_ns
        unknown = {
            name for name in step.unbound if name not in space and name not in vars(builtins)
        }
        for name in step.answers:
            space.pop(name, None)
        try:
            space.update(link.fetch({*step.answers, *unknown}))
            if ROLL_NUMBER in step.answers:
                # One roll number holds for the whole notebook, whatever a later cell sets.
                present = normalise_roll_number(space.get(ROLL_NUMBER))
                self._roll_number = self._roll_number or present
                if present != self._roll_number:
                    space[ROLL_NUMBER] = self._roll_number
            with self.shell.capturing(0):
                result = self.shell.run_cell(step.trusted_code)
        except ChildStopped:
            pass
        finally:
            for name in unknown:
                space.pop(name, None)
        if link.stop:
            return Verdict(0, limit=link.stop.limit, stopped=True)
        error = result.error_before_exec or result.error_in_exec
        return _passed(result.result, step.points) if error is None else _failed(error, step)


def _passed(last_value: Any, points: float) -> Verdict:
    """As in nbgrader, a test that ends in a number gives that many points. False gives none."""
    if type(last_value).__name__ == "bool":
        return Verdict(points if last_value else 0)
    is_partial = isinstance(last_value, Real) and 0 <= float(last_value) < points
    return Verdict(float(last_value) if is_partial else points)


def _failed(error: BaseException, step: Step) -> Verdict:
    if isinstance(error, CheckFailed):
        mistake = error.mistake
        return Verdict(
            0,
            hint=error.hint[:2000],
            mistake=mistake.name if mistake else "",
            lesson=mistake.lesson if mistake else "",
            unanswered=error.unanswered,
        )
    verdict = Verdict(0, detail=f"{type(error).__name__}: {str(error)[:300]}")
    if isinstance(error, NameError) and error.name in step.answers:
        verdict.unset = error.name
    return verdict


def _watch_grader(pid: int) -> None:
    """If the grader is killed, leave no student's code running."""
    with suppress(psutil.Error):
        grader = psutil.Process(pid)
        while grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


def main() -> None:
    receive, send = take_over_streams()
    setup = receive()
    threading.Thread(target=_watch_grader, args=(setup["grader"],), daemon=True).start()
    limits = Limits(**setup["limits"])
    if sys.platform == "linux":
        import resource

        # An answer such as range(10**10) must not fill the memory of the test that reads it.
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, ((limits.memory_mb + 2048) * MB, ceiling))
    judge = Judge(Sandbox(**setup["sandbox"]), limits, setup["folder"], setup["files"])
    sys.path.insert(0, setup["folder"])  # A test may import a module kept beside the source.
    send({})
    while job := receive():
        try:
            send(judge.judge([Step(**step) for step in job["steps"]], job["roll_number"]))
        except CannotStart as error:
            send({"cannot_start": str(error)})
    os._exit(0)


if __name__ == "__main__":
    main()
