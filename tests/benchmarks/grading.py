"""`lsq grade` against stock nbgrader on one made-up class: python -m tests.benchmarks.grading

Every command is a new process on two cores, in a new course, with the sandbox on. Two numbers after
the command replace the sizes of the classes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.demo_class import lms_id, made_up_work, write_download
from tests.course.scratch import put
from tests.grading.classes import LSQ, POINTS, Classroom

SMALL, LARGE = map(int, sys.argv[1:] or (40, 400))


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def measure(folder, *command):
    """The wall time, and the peak of the resident memory of all its processes together."""
    environment = {**os.environ, "PATH": f"{LSQ.parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        log.seek(0)
        if process.wait():
            raise subprocess.CalledProcessError(process.wait(), command, log.read())
        return Run(seconds, peak / 2**20, log.read())


def stock(room):
    nbgrader = (sys.executable, "-m", "nbgrader")
    measure(room.root, *nbgrader, "generate_assignment", "hw1")
    assignment = load_assignment(room.folder, "hw1")
    for student in range(1, SMALL + 1):
        path = room.root / f"submitted/{lms_id(student)}/hw1/hw1.ipynb"
        put(path, json.dumps(made_up_work(assignment, student)))
    steps = [measure(room.root, *nbgrader, s, "hw1") for s in ("autograde", "generate_feedback")]
    return Run(sum(s.seconds for s in steps), max(s.peak_mb for s in steps), "")


def ours(room, students):
    download = room.folder / "class.zip"
    write_download(download, load_assignment(room.folder, "hw1"), students, accidents=False)
    run = measure(room.folder, LSQ, "grade", "hw1", download)
    assert len(list(room.root.glob("feedback/*/hw1/hw1.html"))) == students
    return run


def by_test(room, student):
    """Without the written answers: a blank one waits here, where nbgrader gives 0."""
    return {name: score for name, score in room.scores(student).items() if name in POINTS}


def main():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        plain, small, large = (Classroom(Path(scratch, name)) for name in "abc")
        base, first = stock(plain), ours(small, SMALL)
        again = measure(small.folder, LSQ, "grade", "hw1", "class.zip")
        agree = sum(by_test(plain, student) == by_test(small, student) for student in small.rows())
        many = ours(large, LARGE)

    print(first.output.splitlines()[0])
    for label, run in (
        (f"nbgrader autograde + generate_feedback, {SMALL}", base),
        (f"lsq grade, {SMALL}", first),
        ("lsq grade again, nothing changed", again),
        (f"lsq grade, {LARGE}", many),
    ):
        print(f"{label:44} {run.seconds:7.1f} s {run.peak_mb:6.0f} MB")
    faster, rerun = base.seconds / first.seconds, again.seconds / base.seconds
    growth, memory = many.seconds / first.seconds, many.peak_mb / first.peak_mb
    targets = {
        f"{agree} of {SMALL} students have the same score in every test (all)": agree == SMALL,
        f"{faster:.1f} times as fast as stock nbgrader (at least 15)": faster >= 15,
        "the rerun executes no notebook": "Running 0 notebooks" in again.output,
        f"the rerun takes {rerun:.3f} of stock nbgrader's time (under 0.1)": rerun < 0.1,
        f"{LARGE} take {growth:.1f} times as long as {SMALL} (at most 11)": growth <= 11,
        f"{LARGE} need {memory:.2f} times the peak memory of {SMALL} (at most 1.15)": memory
        <= 1.15,
    }
    for words, is_met in targets.items():
        print("met   " if is_met else "MISSED", words)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
