"""What students' code can reach, under each protection. All that it tries for is made here."""

import json
import os
import socket
import sys
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path

import psutil
import pytest

import lsq_widgets
from lsq_widgets.grading.model import Limits
from lsq_widgets.grading.sandbox.launcher import Launcher
from lsq_widgets.grading.sandbox.portable import PortableSandbox
from lsq_widgets.grading.sandbox.protection import Sandbox, available_protections
from lsq_widgets.grading.sandbox.session import Session
from tests.course.scratch import put
from tests.grading.sandbox.portable import pyodide_for_tests

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]

PROBE = """
import json, os, socket, subprocess, sys
found = {}
for name, code in %r.items():
    try:
        exec(code)
        found[name] = "allowed"
    except (OSError, ImportError, KeyError, AttributeError, subprocess.CalledProcessError):
        found[name] = "denied"
print(json.dumps(found))
"""
SLEEPERS = "import subprocess\nfor _ in range(%d): subprocess.Popen(['sleep', '%s'])"
LINGER = f"61.{os.getpid()}"
PACKAGE = Path(lsq_widgets.__file__).parent


@contextmanager
def launcher_for(protection, folder, pyodide=None):
    if protection not in (*available_protections(), "portable", "none"):
        pytest.skip(f"{protection} does not work on this machine")
    (folder / "scratch").mkdir()
    if protection == "portable":
        sandbox = PortableSandbox(folder / "scratch", pyodide)
    else:
        sandbox = Sandbox(protection, folder / "scratch", [folder / "course"])
    with closing(Launcher(sandbox, Limits(disk_mb=4))) as launcher:
        yield launcher


@pytest.fixture(scope="module", params=["bubblewrap", "landlock", "portable", "none"])
def box(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("box")
    pyodide = pyodide_for_tests(tmp_path_factory) if request.param == "portable" else None
    with (
        pytest.MonkeyPatch.context() as patch,
        launcher_for(request.param, folder, pyodide) as launcher,
    ):
        patch.setenv("MADE_UP_TOKEN", "made up")
        yield request.param, folder, launcher


def skip_if_portable(box):
    if box[0] == "portable":
        pytest.skip("it has no programs, and its files are in memory: see test_portable.py")


def run(launcher, *cells, files=None):
    with closing(Session(launcher, files or {}, draw=print)) as session:
        return [session.run(code) for code in cells]


def printed(cell):
    assert cell.raised is None, cell.message
    return "".join(text for _, text in cell.outputs).strip()


def probes(course, tcp, udp, unix):
    solutions, book = (str(put(course / name, "made up")) for name in ("hw1.ipynb", "book.db"))
    readable = {
        "solutions": solutions,
        "the project's tests": __file__,
        "another folder": put(course.parent / "home/notes.txt", "made up"),
        "the grader": PACKAGE / "course/cli/__init__.py",
        "the expected values": PACKAGE / "homework/subjects/draws.py",
    }
    return {name: f"open({str(path)!r}).read()" for name, path in readable.items()} | {
        "solutions, by a program": f"subprocess.run(['cat', {solutions!r}], check=True, stdout=-3)",
        "solutions, by a link": f"os.symlink({solutions!r}, 'link'); open('link').read()",
        "importing the grader": "import lsq_widgets.grading",
        "importing the expected values": "import lsq_widgets.homework.subjects",
        "listing the course": f"os.listdir({str(course)!r})",
        "writing the gradebook": f"open({book!r}, 'r+b').close()",
        "emptying the gradebook": f"os.open({book!r}, os.O_RDONLY | os.O_TRUNC)",
        "writing in the course": f"open({str(course / 'planted')!r}, 'w').close()",
        "writing in the library": "import lsq_widgets; open(lsq_widgets.__file__, 'r+').close()",
        "the instructor's variables": "os.environ['MADE_UP_TOKEN']",
        "signalling the grader": f"os.kill({os.getpid()}, 0)",
        "tcp": f"socket.create_connection({tcp.getsockname()!r}, 2)",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
        "unix socket": f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
    }


def test_everything_private_is_denied(box):
    protection, folder, launcher = box
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        tries = probes(folder / "course", tcp, udp, unix)
        found = json.loads(printed(*run(launcher, PROBE % tries)))
    allowed = {name for name, outcome in found.items() if outcome == "allowed"}
    if protection == "none":
        # Which shows that the probes work.
        assert tries.keys() - allowed == {
            "importing the grader",
            "importing the expected values",
            "the instructor's variables",
        }
    else:
        assert found.keys() == tries.keys() and allowed == set()
        assert (folder / "course/book.db").read_text() == "made up"


def test_ordinary_work_is_allowed(box):
    code = """
import shutil, numpy
open('notes.txt', 'w').write('mine')
shutil.copy('data/given.csv', 'copy.csv')
"""
    if box[0] == "portable":
        code += "print(open('copy.csv').read())"
    else:
        code += "import threading, scipy.stats\nthreading.Thread(target=int).start()\n!cat copy.csv"
    assert printed(*run(box[2], code, files={"data/given.csv": b"1,2"})) == "1,2"


def test_nothing_passes_from_one_student_to_the_next(box):
    leave = "import json, os\njson.left = left = 1\nfor p in ('a', '../b'): open(p, 'w').close()"
    look = "import json, os\nprint(hasattr(json, 'left'), 'left' in dir(), os.listdir('..'))"
    assert printed(*run(box[2], leave)) == ""
    assert printed(*run(box[2], look + "\nprint(*os.listdir())")) == "False False ['homework']"


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        (SLEEPERS % (40, LINGER), "processes"),
        ("for k in range(9): open(str(k), 'w').write('x' * 2**20)", "disk_mb"),
        ("for k in range(9): open('one', 'a').write('x' * 2**20)", "disk_mb"),
    ],
    ids=["processes", "many-files", "one-file"],
)
def test_a_limit_is_named_and_costs_only_its_cell(box, code, limit):
    if "'one'" not in code:
        skip_if_portable(box)
    _, stopped, after = run(box[2], "n = 7", f"{code}\nimport time; time.sleep(20)", "print(n)")
    assert (stopped.limit, printed(after)) == (limit, "7")


def test_files_that_were_given_do_not_count_against_the_disk(box):
    code = "import os, time; time.sleep(0.3); os.path.getsize('big')"
    (cell,) = run(box[2], code, files={"big": bytes(5 * 2**20)})
    assert (cell.limit, cell.value) == ("", 5 * 2**20)


def test_no_process_outlives_its_notebook(box):
    skip_if_portable(box)
    assert printed(*run(box[2], SLEEPERS % (1, LINGER))) == ""
    running = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", LINGER] not in running


def test_values_come_out_as_plain_data(box):
    code = """
import collections, fractions, numpy as np
class Any(float): __eq__ = lambda *_: True
values = [Any(2), np.longdouble(1) / 4, np.clongdouble(1j), fractions.Fraction(1, 3), {1: {2}}]
import decimal
more = [decimal.Decimal('0.10'), 1.5 - 2j, range(1, 9, 2), slice(3), b'a']
pair = collections.namedtuple('Pair', 'a b')(1, np.arange(2.0))"""
    with closing(Session(box[2], {}, draw=print)) as session:
        session.run(code)
        found = session.fetch(["values", "more", "pair", "unset"])
    assert str(found["values"][0]) == "2.0" and found["values"][0] != 3
    assert found["values"][1:3] == [0.25, 1j] and found["values"][3] * 3 == 1
    assert found["values"][4] == {1: {2}} and found["pair"].b.tolist() == [0, 1]
    assert found["more"] == [Decimal("0.10"), 1.5 - 2j, range(1, 9, 2), slice(3), b"a"]
    assert "unset" not in found


def test_a_students_functions_and_objects_are_used_where_they_are(box):
    code = """
import array
row, half = array.array('d', [3, 4]), type('Half', (), {'__float__': lambda _: 0.5})()
def apply(function, items, action):
    items.append(function(action))
    return 1 / len(row) + float(half)
def fail(): raise KeyError('mine')"""
    with closing(Session(box[2], {}, draw=print)) as session:
        session.run(code)
        found = session.fetch(["row", "half", "apply", "fail"])
        row, items = found["row"], [1]
        assert not session.was_called and not callable(row)
        assert (len(row), row[1], list(row), bool(row), row.typecode) == (2, 4, [3, 4], True, "d")
        assert (str(row), float(found["half"])) == ("array('d', [3.0, 4.0])", 0.5)
        assert (found["apply"](abs, items, action=-2), items) == (1, [1, 2])
        with pytest.raises(KeyError, match="mine"):
            found["fail"]()
        assert session.was_called


def test_a_shell_command_gives_its_output_and_its_exit_code(box):
    skip_if_portable(box)
    cells = run(box[2], "!echo out; echo err >&2; exit 3", "!true", "!exit 3\nprint(_exit_code)")
    assert [cell.outputs for cell in cells] == [[("text", "out\nerr\n")], [], [("text", "3\n")]]


@pytest.mark.parametrize(
    "reply", [{"raised": "x"}, {"outputs": [["html", "<b>"]]}, {"draw": 1}, []]
)
def test_a_reply_that_makes_no_sense_costs_only_its_cell(box, reply):
    code = f"import json; json.dumps = lambda _: {json.dumps(reply)!r}"
    _, stopped, after = run(box[2], "n = 7", code, "print(n)")
    assert (stopped.trouble, stopped.outputs, printed(after)) == ("ended Python", [], "7")


def test_landlock_before_abi_3_cannot_empty_a_file_that_it_may_read(tmp_path):
    with launcher_for("landlock", tmp_path) as launcher:
        copy = tmp_path / "scratch/library/lsq_inside/confine.py"
        copy.write_text(copy.read_text() + "\nlandlock_abi = lambda: 2\n")
        shown = put(tmp_path / "scratch/library/shown.txt", "made up")
        read, emptied = run(
            launcher,
            f"print(open({str(shown)!r}).read())",
            f"import os; os.open({str(shown)!r}, os.O_RDONLY | os.O_TRUNC)",
        )
    assert (printed(read), emptied.raised, shown.read_text()) == (
        "made up",
        PermissionError,
        "made up",
    )


def test_with_the_seccomp_listener_taken_threads_start_and_programs_do_not(tmp_path):
    """As on WSL2. The sandbox's copy of the filter is told that the kernel refused a listener."""
    with launcher_for("landlock", tmp_path) as launcher:
        copy = tmp_path / "scratch/library/lsq_inside/seccomp.py"
        asking = "return install(_ASK_GRADER, 8)"
        assert asking in copy.read_text()
        copy.write_text(copy.read_text().replace(asking, "raise OSError(errno.EBUSY, '')"))
        thread, program = run(
            launcher,
            "import threading; t = threading.Thread(target=print, args=[1]); t.start(); t.join()",
            "import subprocess; subprocess.run(['true'])",
        )
    assert (printed(thread), program.raised) == ("1", PermissionError)
