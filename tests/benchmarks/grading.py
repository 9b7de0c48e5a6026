"""`lsq grade` against stock nbgrader on one made-up class: python -m tests.benchmarks.grading

Every command is a new process on two cores, in a new course, with the sandbox on. Two numbers after
the command replace the sizes of the classes. --portable measures that sandbox, with the Pyodide
that LSQ_PYODIDE names.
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

OPTIONS = [word for word in sys.argv[1:] if word.startswith("--")]
SMALL, LARGE = [int(word) for word in sys.argv[1:] if word.isdigit()] or (40, 400)
# How many times as fast as stock nbgrader it must be.
SPEED = 2 if OPTIONS else 15


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_mb: float
    output: str


def measure(folder, *command):
    """The wall time, and the processor time and peak resident memory of all its processes."""
    environment = {**os.environ, "PATH": f"{LSQ.parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryFile("w+") as log:
        start, peak, used = time.perf_counter(), 0, {}
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                # A worker is killed with its children, so only the samples show all of the time.
                used |= {member: sum(member.cpu_times()[:2]) for member in family}
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        log.seek(0)
        if process.wait():
            raise subprocess.CalledProcessError(process.wait(), command, log.read())
        return Run(seconds, sum(used.values()), peak / 2**20, log.read())


def stock(room):
    nbgrader = (sys.executable, "-m", "nbgrader")
    measure(room.root, *nbgrader, "generate_assignment", "hw1")
    assignment = load_assignment(room.folder, "hw1")
    for student in range(1, SMALL + 1):
        path = room.root / f"submitted/{lms_id(student)}/hw1/hw1.ipynb"
        put(path, json.dumps(made_up_work(assignment, student)))
    steps = [measure(room.root, *nbgrader, s, "hw1") for s in ("autograde", "generate_feedback")]
    print(f"nbgrader autograde alone: {steps[0].seconds:.1f} s")
    seconds, processor_seconds, peaks, _ = zip(*steps, strict=True)
    return Run(sum(seconds), sum(processor_seconds), max(peaks), "")


def ours(room, students):
    download = room.folder / "class.zip"
    write_download(download, load_assignment(room.folder, "hw1"), students, accidents=False)
    run = measure(room.folder, LSQ, "grade", "hw1", download, *OPTIONS)
    assert len(list(room.root.glob("feedback/*/hw1/hw1.html"))) == students
    return run


def by_test(room, student):
    """Without the written answers: a blank one waits here, where nbgrader gives 0."""
    return {name: score for name, score in room.scores(student).items() if name in POINTS}


def main():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        plain, small, large = (Classroom(Path(scratch, name)) for name in "abc")
        if OPTIONS:
            os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
            cold = ours(Classroom(Path(scratch, "first-use")), 1)
            print(f"The first use, with one student and no download: {cold.seconds:.1f} s")
        base, first = stock(plain), ours(small, SMALL)
        again = measure(small.folder, LSQ, "grade", "hw1", "class.zip", *OPTIONS)
        agree = sum(by_test(plain, student) == by_test(small, student) for student in small.rows())
        many = ours(large, LARGE)

    print(first.output.splitlines()[0])
    for label, run in (
        (f"nbgrader autograde + generate_feedback, {SMALL}", base),
        (f"lsq grade, {SMALL}", first),
        ("lsq grade again, nothing changed", again),
        (f"lsq grade, {LARGE}", many),
    ):
        times = f"{run.seconds:7.1f} s {run.processor_seconds:7.1f} s of processor"
        print(f"{label:44} {times} {run.peak_mb:6.0f} MB")
    faster, rerun = base.seconds / first.seconds, again.seconds / base.seconds
    growth, memory = many.seconds / first.seconds, many.peak_mb / first.peak_mb
    targets = {
        f"{agree} of {SMALL} students have the same score in every test (all)": agree == SMALL,
        f"{faster:.1f} times as fast as stock nbgrader (at least {SPEED})": faster >= SPEED,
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
