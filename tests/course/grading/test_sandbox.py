"""What students' code can reach, under each protection. All that it tries for is made here."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import lsq_widgets.course
from lsq_widgets.course.grading import grade, sandbox
from tests.course.grading.classes import FULL, Classroom, insert_after, work, write_folder
from tests.course.scratch import put

PROBE = """
import json, os, socket, subprocess, sys
found = {}
for name, code in %r.items():
    try:
        exec(code)
        found[name] = "allowed"
    except (OSError, ImportError, KeyError, subprocess.CalledProcessError):
        found[name] = "denied"
print("FOUND", json.dumps(found))
"""
SLEEPERS = "import subprocess\nfor _ in range(%d): subprocess.Popen(['sleep', '%s'])"
LINGER = f"61.{os.getpid()}"


def probes(room, home, tcp, udp, unix):
    folder, package = room.folder, Path(lsq_widgets.course.__file__).parent
    solutions = str(room.root / "source/hw1/hw1.ipynb")
    readable = {
        "solutions": solutions,
        "git history": put(folder / ".git/packed-refs", "made up"),
        "tests": put(folder / "tests/test_keys.py", "made up"),
        "the project's tests": __file__,
        "home folder": put(home / "notes.txt", "made up"),
        "the grader": package / "cli.py",
        "another student": room.inbox / "bystander/hw1.ipynb",
        "the records": room.root / "records/hw1/inbox.json",
    }
    book = str(room.root / "gradebook.db")
    return {name: f"open({str(path)!r}).read()" for name, path in readable.items()} | {
        "solutions, by a program": f"subprocess.run(['cat', {solutions!r}], check=True, stdout=-3)",
        "solutions, by a link": f"os.symlink({solutions!r}, 'link'); open('link').read()",
        "importing the grader": "import lsq_widgets.course.cli",
        "listing the course": f"os.listdir({str(room.root)!r})",
        "writing the gradebook": f"open({book!r}, 'r+b').close()",
        "writing in the course": f"open({str(folder / 'planted')!r}, 'w').close()",
        "writing in Python": f"open({str(Path(sys.prefix, 'pyvenv.cfg'))!r}, 'r+').close()",
        "the instructor's variables": "os.environ['MADE_UP_TOKEN']",
        "signalling the grader": f"os.kill({os.getpid()}, 0)",
        "tcp": f"socket.create_connection({tcp.getsockname()!r}, 2)",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
        "unix socket": f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
    }


def findings(room):
    outputs = [
        out for each in room.marked_copy("curious")["cells"] for out in each.get("outputs", [])
    ]
    (line,) = (out["text"] for out in outputs if out.get("text", "").startswith("FOUND"))
    return json.loads(line.removeprefix("FOUND"))


@pytest.fixture(scope="module", params=["bubblewrap", "landlock", "none"])
def graded(request, tmp_path_factory):
    protection = request.param
    if sys.platform != "linux" or protection not in (*sandbox.available_protections(), "none"):
        pytest.skip(f"{protection} does not work on this machine")
    folder = tmp_path_factory.mktemp("box")
    room = Classroom(folder)
    with (
        pytest.MonkeyPatch.context() as patch,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        patch.setenv("HOME", str(folder / "home"))
        patch.setenv("MADE_UP_TOKEN", "made up")
        patch.setattr(sandbox, "available_protections", lambda: [protection])
        tries = probes(room, folder / "home", tcp, udp, unix)
        if protection == "none":
            del tries["writing in Python"]
        own_cells = {
            "bystander": ["open('notes.txt', 'w').write('mine'); import numpy, scipy.stats"],
            "curious": [PROBE % tries],
            "many_processes": [SLEEPERS % (40, LINGER) + "\nimport time; time.sleep(2)"],
            "leaves_a_process": [SLEEPERS % (1, LINGER)],
            "fills_the_disk": [
                "for n in range(9): open(str(n), 'w').write('x' * 2**20)\n"
                "import time; time.sleep(2)"
            ],
        }
        files = {
            f"{name}/hw1.ipynb": insert_after(work(name), "p1_line", *cells)
            for name, cells in own_cells.items()
        }
        output = room.grade(files, "--disk-mb", 4, *["--no-sandbox"] * (protection == "none"))
    return protection, room, output


def test_the_command_says_which_protection_is_on(graded):
    protection, _, output = graded
    assert f"sandbox: {protection}" in output.lower()


def test_everything_private_is_denied(graded):
    protection, room, _ = graded
    found = findings(room)
    allowed = {name for name, outcome in found.items() if outcome == "allowed"}
    if protection == "none":
        # Which shows that the probes work.
        assert found.keys() - allowed == {"importing the grader", "the instructor's variables"}
    else:
        assert len(found) == 20 and allowed == set()
        assert not (room.folder / "planted").exists()


def test_limits_are_named_and_cost_only_their_cell(graded):
    rows = graded[1].rows()
    assert {float(row["auto_score"]) for row in rows.values()} == {FULL}
    assert "--processes" in rows["many_processes"]["note"]
    assert "--disk-mb" in rows["fills_the_disk"]["note"]
    assert rows["bystander"]["note"] == ""
    assert '"error"' not in json.dumps(graded[1].marked_copy("bystander"))


def test_no_process_outlives_its_notebook(graded):
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", LINGER]
    ]


def test_with_no_sandbox_to_be_had_it_stops_and_gives_the_choices(room, monkeypatch):
    monkeypatch.setattr(sandbox, "available_protections", list)
    monkeypatch.setattr(grade, "choose_protection", sandbox.choose_protection)
    write_folder(room.inbox, {"a.ipynb": work("A1")})
    output = room.lsq("grade", "hw1", room.inbox, fails=True)
    assert all(choice in output for choice in ("WSL2", "container", "--no-sandbox"))
    assert not (room.root / "grades/hw1.csv").exists()


def test_landlock_is_used_where_bubblewrap_is_blocked(tmp_path, monkeypatch):
    if "landlock" not in sandbox.available_protections():
        pytest.skip("Landlock does not work on this machine")
    put(tmp_path / "bwrap", "#!/bin/sh\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert sandbox.choose_protection(True) == "landlock"


def test_no_sandbox_needs_nothing_that_only_unix_has(tmp_path):
    """Every process of the grader's is told, and only it, that this is Windows."""
    pretend = put(
        tmp_path / "pretend.py",
        """
import builtins, os, signal, sys, types
real_import = builtins.__import__
class Windows(types.ModuleType):
    platform = "win32"
    def __getattr__(self, name):
        return getattr(sys, name)
def without(module, *names):
    copy = types.ModuleType(module.__name__)
    vars(copy).update({k: v for k, v in vars(module).items() if k not in names})
    return copy
FAKES = {
    "sys": Windows("sys"),
    "os": without(os, "killpg", "getpgid", "uname", "fork", "sched_getaffinity", "O_PATH"),
    "signal": without(signal, "SIGKILL", "SIGALRM", "setitimer"),
}
def guarded(name, space=None, *rest, **more):
    package = (space or {}).get("__package__") or ""
    if package.startswith(("lsq_widgets.course.grading", "lsq_inside")):
        if name in ("fcntl", "resource", "pwd", "select", "gate", "confine"):
            raise ImportError(name)
        if name in FAKES:
            return FAKES[name]
    return real_import(name, space, *rest, **more)
builtins.__import__ = guarded
import runpy, subprocess
class Popen(subprocess.Popen):
    def __init__(self, command, **options):
        assert not options.get("pass_fds")
        if "-m" in command:
            command = [command[0], "-P", __file__, *command[command.index("-m") + 1:]]
        super().__init__(command, **options)
subprocess.Popen = Popen
module = sys.argv.pop(1)
if module == "lsq":
    from lsq_widgets.course.cli import app
    app()
runpy.run_module(module, run_name="__main__")
""",
    )
    room = Classroom(tmp_path)
    stuck = insert_after(work("A2"), "p1_line", "while True: pass")
    write_folder(room.inbox, {"a.ipynb": work("A1"), "b.ipynb": stuck})
    command = [sys.executable, pretend, "lsq", "grade", "hw1", room.inbox, "--cell-timeout", "3"]
    refused = subprocess.run(command, cwd=room.folder, capture_output=True, text=True)
    assert refused.returncode == 1 and "WSL2" in refused.stderr
    done = subprocess.run(
        [*command, "--no-sandbox"], cwd=room.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert [row["auto_score"] for row in room.rows().values()] == ["26", "26"]
    assert "--cell-timeout" in room.rows()["A2"]["note"]
