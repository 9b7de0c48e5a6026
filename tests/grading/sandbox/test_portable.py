"""What only the portable sandbox needs to show. All that it tries for is made here."""

import json
import select
import socket
from contextlib import closing

import numpy as np
import pytest

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.demo_class import write_download
from lsq_widgets.grading.autograde import worker
from lsq_widgets.grading.model import GradingError, Limits
from lsq_widgets.grading.sandbox import portable
from lsq_widgets.grading.sandbox.launcher import Launcher
from lsq_widgets.grading.sandbox.portable import PortableSandbox
from lsq_widgets.grading.sandbox.session import Session
from tests.course.scratch import put
from tests.grading.autograde.work import (
    answer,
    answered,
    grade,
    graded,
    hand_in,
    outside,
    own_homework,
)
from tests.grading.classes import Classroom, insert_after, work
from tests.grading.sandbox.portable import pyodide_for_tests

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pyodide(tmp_path_factory):
    return pyodide_for_tests(tmp_path_factory)


@pytest.fixture(scope="module")
def launcher(pyodide, tmp_path_factory):
    sandbox = PortableSandbox(tmp_path_factory.mktemp("scratch"), pyodide)
    with closing(Launcher(sandbox, Limits(memory_mb=600))) as launcher:
        yield launcher


def values(launcher, *cells, names, files=None):
    with closing(Session(launcher, files or {}, draw=print)) as session:
        for code in cells:
            run = session.run(code)
            assert not (run.raised or run.stopped), run
        return session.fetch(names)


def test_javascript_reaches_nothing_either(launcher, tmp_path):
    secret = put(tmp_path / "secret.json", "1")
    file, own = json.dumps(str(secret)), json.dumps(str(launcher.sandbox.scratch / "pyodide/image"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        tries = [
            f"Deno.readFile({file})",
            f"Deno.readFile({own})",
            f"process.getBuiltinModule('fs').readFileSync({file})",
            f"import('{secret.as_uri()}', {{with: {{type: 'json'}}}})",
            f"Deno.writeTextFile({file}, '2')",
            f"Deno.remove({file})",
            "localStorage.setItem('a', 'b')",
            "caches.open('a')",
            f"Deno.connect({{hostname: '127.0.0.1', port: {port}}})",
            f"fetch('http://127.0.0.1:{port}')",
            f"import('http://127.0.0.1:{port}/a.js')",
            "new Deno.Command(Deno.execPath(), {args: ['-V']}).output()",
            "Deno.env.toObject()",
            "Deno.hostname()",
        ]
        code = f"""
from pyodide.code import run_js
allowed = []
for attempt in {["1 + 1", *tries]!r}:
    if await run_js(f"Promise.try(() => {{attempt}}).then(() => true, () => false)"):
        allowed.append(attempt)"""
        assert values(launcher, code, names=["allowed"]) == {"allowed": ["1 + 1"]}
        assert not select.select([server], [], [], 0)[0] and secret.read_text() == "1"


def test_if_a_guard_fails_nothing_is_graded(pyodide, tmp_path, monkeypatch):
    """Deno is given the rights that the test tries, which aims only at its own things."""
    guards = "--no-prompt --allow-write=. --allow-net=127.0.0.1 --allow-run"
    monkeypatch.setattr(portable, "_GUARDS", guards)
    monkeypatch.setattr(PortableSandbox, "environment", lambda *_: {"DENO_DIR": str(tmp_path)})
    with pytest.raises(GradingError, match="Nothing was graded") as refusal:
        PortableSandbox(tmp_path, pyodide)
    for words in ("write a file", "keep data in web storage", "use the network", "start a program"):
        assert f"{words} (allowed)" in str(refusal.value)
    assert "read a file" not in str(refusal.value)


WIDE = """
import numpy as np
from numpy import square
years = list(range(2015, 2025))
x = np.array(years)
total = 0
for year in x:
    total += year**3
found = [
    total, (x**3).sum(), sum(x**4), (np.arange(2015, 2025) ** 3).sum(), x**2 @ x**2,
    np.power(years, 3).sum(), np.dot(square(years), years), np.sum([2**30] * 4), np.prod(years[:5]),
    np.add.reduce([2**30] * 4), np.cumsum([2**30] * 4)[-1], np.polyval([1, 0, 0, 0], years)[-1],
    np.vander(years, 4).max(), np.multiply(2**20, 2**20), np.array([1.7e12]).astype(int)[0],
    np.array([1.7e12], dtype=int)[0], np.unique(years, return_counts=True)[0][-1] ** 3,
    np.repeat(x, np.arange(10)).sum() ** 2, np.bincount(x)[-1], x[x.argsort()][-1] ** 3,
    np.array(years, dtype=np.int32).itemsize, np.random.default_rng(1).integers(10**6) ** 2,
    np.random.RandomState(1).randint(1, 10**6, 3)[2] ** 2,
]"""


def test_integers_have_64_bits_as_they_do_natively(launcher):
    native = {}
    exec(WIDE, native)
    assert native["found"][0] == sum(year**3 for year in range(2015, 2025))
    assert values(launcher, WIDE, names=["found"])["found"] == native["found"]


def test_each_student_gets_other_random_numbers_unless_they_set_a_seed(launcher):
    code = """
import random, numpy as np
free = [random.random(), np.random.random(), np.random.default_rng().random()]
seeded = np.random.default_rng(7).normal()"""
    first, second = (values(launcher, code, names=["free", "seeded"]) for _ in range(2))
    assert set(first["free"]).isdisjoint(second["free"])
    assert first["seeded"] == second["seeded"] == np.random.default_rng(7).normal()


def test_files_keep_names_that_windows_does_not_allow(launcher):
    files = {"con": b"1", "a:b?.txt": b"2", "Data/x": b"3", "data/x": b"4", "con/x": b"unusable"}
    code = f"found = [open(name).read() for name in {list(files)[:4]}]"
    assert values(launcher, code, names=["found"], files=files) == {"found": list("1234")}


def test_what_webassembly_cannot_do_would_hold_the_work(launcher):
    with closing(Session(launcher, {}, draw=print)) as session:
        for code in (
            "import threading; threading.Thread(target=int).start()",
            "import subprocess; subprocess.run(['true'])",
            "import array; array.array('l', [2**40])",
            "len(range(2**40))",
        ):
            assert session.run(code).is_external, code
        for code in ("!pip install numpy\n7", "import os; os.system('cls')\n7"):
            assert session.run(code).value == 7 and session.failures.pop().is_external
        # Files are JavaScript's buffers, which WebAssembly's own limit does not cover.
        hog = "for k in range(700): open(str(k), 'w').write('x' * 2**20)\nwhile True: pass"
        assert session.run(hog).limit == "memory_mb"


@pytest.mark.parametrize("name", ["hw1", "hw3"])
def test_a_made_up_class_gets_its_native_score_in_every_test(pyodide, tmp_path, name):
    room = Classroom(tmp_path)
    write_download(tmp_path / "class.zip", load_assignment(room.folder, name), 6, accidents=False)

    def results():
        paths = sorted(room.root.glob(f"records/{name}/results/*.json"))
        stored = [json.loads(path.read_bytes()) for path in paths]
        scores = [{part: v["score"] for part, v in each["verdicts"].items()} for each in stored]
        return scores, {each["sandbox"] for each in stored}, room.rows(name)

    room.lsq("grade", name, tmp_path / "class.zip")
    native, _, table = results()
    said = room.lsq("grade", name, "--rerun", "--portable", "--pyodide", pyodide)
    assert "Sandbox: portable" in said and "Running 6 notebooks" in said
    assert results() == (native, {f"Pyodide {pyodide.resolve()}"}, table)
    assert len({str(scores) for scores in native}) > 1


def test_held_work_runs_again_in_another_sandbox_and_finished_work_does_not(pyodide, room):
    needs = work("A1", p2_line_answer="a2 = 0\nimport psutil\na2 = 40")
    room.grade({"a.ipynb": needs, "b.ipynb": insert_after(work("A2"), "setup", "import psutil")},
               "--pyodide", pyodide)  # fmt: skip
    rows = room.rows()
    assert rows["A1"]["status"] == "held" and "psutil" in rows["A1"]["note"]
    assert rows["A2"]["auto_score"] == "26"
    assert "Running 0 notebooks" in room.lsq("grade", "hw1", "--portable")
    assert "Running 1 notebook;" in room.lsq("grade", "hw1")
    assert room.rows()["A1"]["auto_score"] == "26"


def test_nothing_is_graded_unless_the_solution_earns_full_marks_there(pyodide, room):
    cells = [answer("a", "import psutil\nn = 1"), graded("test", 1, "assert n == 1")]
    _, blanks = own_homework(room.folder, {"own.ipynb": cells})
    put(room.inbox / "ann/own.ipynb", json.dumps(blanks["own.ipynb"]))
    said = room.lsq("grade", "own", room.inbox, "--portable", fails=True)
    assert "fails its own tests" in said and "psutil" in said and "docs/sandbox.md" in said
    assert not list(room.root.glob("records/own/results/*"))


def test_an_answer_cannot_fill_the_memory_of_the_test_that_reads_it(pyodide, room, monkeypatch):
    """The worker has no limit from the system here, as on macOS and Windows."""
    monkeypatch.setattr(worker, "_TESTS_MB", 0)
    test = "import time\nkept = b'x' * n\nif n > 1: time.sleep(60)"
    cells = [answer("a", "n = 1"), outside(graded("test", 1, test))]
    homework, blanks = own_homework(room.folder, {"own.ipynb": cells})
    huge = hand_in(room.folder, {"own.ipynb": answered(blanks["own.ipynb"], a="n = 900 * 2**20")})
    results = grade(homework, {"huge": huge}, pyodide=pyodide, memory_mb=450)
    assert "the process that tested it was ended" in results["huge"].hold
