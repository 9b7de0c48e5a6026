"""Grades a made-up class as an instructor would, and compares the marks with native ones.

    python tests/grading/sandbox/on_a_laptop.py hw1 hw2 hw3

The workflow for macOS and Windows runs this. It fetches Pyodide, unless LSQ_PYODIDE names a copy.
"""

import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.demo_class import write_download

LSQ = shutil.which("lsq", path=sysconfig.get_path("scripts"))
# Elsewhere it must be the default.
PORTABLE = ["--portable"] if sys.platform == "linux" else []


def lsq(folder, *arguments):
    done = subprocess.run([LSQ, *arguments], cwd=folder, stdout=subprocess.PIPE)
    sys.stdout.buffer.write(done.stdout)
    sys.stdout.flush()
    done.check_returncode()
    return done.stdout


def scores(course, name):
    paths = sorted(course.glob(f"assignments/records/{name}/results/*.json"))
    results = [json.loads(path.read_bytes()) for path in paths]
    return [(r["hold"], {part: v["score"] for part, v in r["verdicts"].items()}) for r in results]


def main(folder):
    course = folder / "Zoë's course"
    assert b"Sandbox: portable" in lsq(folder, "demo", course, "--students", "8", *PORTABLE)
    for name in sys.argv[1:]:
        if name != "hw1":  # The demo has graded that one.
            download = folder / f"{name}.zip"
            write_download(download, load_assignment(course, name), 6, accidents=False)
            lsq(course, "grade", name, download, *PORTABLE)
        portable = scores(course, name)
        lsq(course, "grade", name, "--rerun", "--no-sandbox")  # The notebooks are our own.
        assert portable and portable == scores(course, name), (portable, scores(course, name))
        lsq(course, "mark", name, "--pack", folder / f"{name}-packs", "--markers", "2")
        lsq(course, "export", name, "--partial")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
