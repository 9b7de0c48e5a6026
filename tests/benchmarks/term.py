"""Totals and the similarity check against grading: python -m tests.benchmarks.term [SMALL LARGE]

Every step is a new process on two cores. Each made-up student writes sixty words, drawn
from the homework's vocabulary, and one in twenty copies a neighbour's.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsq_widgets.course.demo import copy_homework
from lsq_widgets.course.demo_class import canvas_name, made_up_work
from lsq_widgets.course.term import open_homework
from lsq_widgets.grading.commands.ledger import Ledger
from lsq_widgets.grading.reports.similarity import find_lookalikes

LSQ = Path(sys.executable).with_name("lsq")
COPIER = 20


def write_class(folder, assignment, students):
    text = " ".join(cell.text for cell in assignment.cells if cell.type == "markdown")
    words, slot = re.findall("[a-z]{2,}", text), assignment.cells.index(assignment.parts["p5"])
    folder.mkdir()
    for student in range(1, students + 1):
        work, author = made_up_work(assignment, student), student - (student % COPIER == 0)
        work.cells[slot].source = " ".join(random.Random(author).choices(words, k=60))
        (folder / canvas_name(student, "hw1.ipynb")).write_text(json.dumps(work))


def count_copies():
    ledger = Ledger(open_homework(Path.cwd(), "hw1"))
    results = ((student, ledger.result(student)) for student in ledger.students)
    print(sum(each.kind == "writing" for each in find_lookalikes(ledger.assignment, results)))


def timed(folder, *command):
    start, environment = time.perf_counter(), {"PYTHONPATH": str(Path(__file__).parents[2])}
    said = subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True)
    return time.perf_counter() - start, said


def measure(scratch, students):
    """The seconds for grading, and for the totals and the check together."""
    course, download = copy_homework(scratch / f"course-{students}"), scratch / f"in-{students}"
    write_class(download, open_homework(course, "hw1").assignment, students)
    grading, _ = timed(course, LSQ, "grade", "hw1", download)
    totals, _ = timed(course, LSQ, "totals")
    check = "from tests.benchmarks.term import count_copies; count_copies()"
    similarity, found = timed(course, sys.executable, "-c", check)
    assert int(found) == students // COPIER
    print(f"{students:8} {grading:8.1f} s {totals:8.1f} s {similarity:8.1f} s")
    return grading, totals + similarity


def main(small=40, large=400):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print("students    grading     totals similarity")
    with tempfile.TemporaryDirectory() as scratch:
        (_, few), (grading, many) = (measure(Path(scratch), size) for size in (small, large))
    targets = {
        f"together they take {many / grading:.2f} of grading's time (under 1)": many < grading,
        f"{large} take {many / few:.1f} times as long as {small} (at most 15)": many <= 15 * few,
    }
    for words, is_met in targets.items():
        print("met   " if is_met else "MISSED", words)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
