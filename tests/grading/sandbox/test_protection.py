"""Choosing a sandbox, doing without one, and tidying up after it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lsq_widgets.grading.model import GradingError, settle_command
from lsq_widgets.grading.sandbox import protection, pyodide
from lsq_widgets.grading.sandbox.protection import choose_protection
from lsq_widgets.grading.sandbox.scratch import scratch_folder
from tests.course.scratch import put
from tests.grading.classes import insert_after, work, write_folder
from tests.grading.sandbox.portable import pyodide_for_tests


def test_the_portable_sandbox_is_the_default_only_where_there_is_no_native_one(monkeypatch):
    monkeypatch.setattr(protection, "available_protections", lambda: ["landlock"])
    assert (choose_protection(True), choose_protection(True, True)) == ("landlock", "portable")
    monkeypatch.setattr(protection, "available_protections", list)
    assert choose_protection(True) == "portable"
    with pytest.raises(GradingError, match="--no-sandbox cannot go with --portable"):
        choose_protection(False, portable=True)


def test_with_no_sandbox_to_be_had_it_stops_and_gives_the_choices(monkeypatch):
    monkeypatch.setattr(protection, "available_protections", list)
    monkeypatch.setitem(sys.modules, "deno", None)
    with pytest.raises(GradingError, match=r"(?s)pip install deno.*--no-sandbox"):
        choose_protection(True)
    assert choose_protection(False) == "none"


def test_landlock_is_used_where_bubblewrap_is_blocked(tmp_path, monkeypatch):
    if "landlock" not in protection.available_protections():
        pytest.skip("Landlock does not work on this machine")
    put(tmp_path / "bwrap", "#!/bin/sh\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert choose_protection(True) == "landlock"


def test_a_killed_graders_folder_is_removed_and_a_running_ones_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed = """
import os
from lsq_widgets.grading.sandbox.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "work.ipynb").touch()
    os._exit(0)"""
    subprocess.run([sys.executable, "-c", killed], check=True)
    assert list(tmp_path.glob("*/work.ipynb"))
    with scratch_folder() as running, scratch_folder() as another:
        assert {path for path in tmp_path.iterdir() if path.is_dir()} == {running, another}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("system", "printed"),
    [
        ("linux", "1004 'A B' 'x&$(y)'"),
        ("win32", '1004 "A B" "x&?(y)"'),
    ],
)
def test_a_printed_command_is_quoted_for_the_systems_own_shell(monkeypatch, system, printed):
    monkeypatch.setattr(sys, "platform", system)
    command = settle_command("hw1", "--accept", "1004", "A B", "x&$(y)")
    assert command == f"lsq settle hw1 {printed} --accept"


PRETEND = """
import builtins, os, signal, socket, sys, types
real_import = builtins.__import__
class Windows(types.ModuleType):
    platform = "win32"
    def __getattr__(self, name):
        return getattr(sys, name)
    def __setattr__(self, name, value):
        setattr(sys, name, value)
def without(module, *names):
    copy = types.ModuleType(module.__name__)
    vars(copy).update({k: v for k, v in vars(module).items() if k not in names})
    return copy
FAKES = {
    "sys": Windows("sys"),
    "os": without(os, "killpg", "getpgid", "uname", "fork", "sched_getaffinity", "O_PATH"),
    "signal": without(signal, "SIGKILL", "SIGALRM", "setitimer"),
    "socket": without(socket, "send_fds", "recv_fds"),
}
def guarded(name, space=None, *rest, **more):
    package = (space or {}).get("__package__") or ""
    if package.startswith(("lsq_widgets.grading", "lsq_inside")):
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
        for flag in {"-m", "-c"} & set(command):
            command = [command[0], "-P", __file__, *command[command.index(flag):]]
        super().__init__(command, **options)
subprocess.Popen = Popen
flag, target = sys.argv.pop(1), sys.argv.pop(1)
exec(target) if flag == "-c" else runpy.run_module(target, run_name="__main__")
"""


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["portable", "NONE"])
def test_nothing_is_needed_that_only_unix_has(room, tmp_path, tmp_path_factory, sandbox):
    """Every process of the grader's is told, and only it, that this is Windows."""
    environment = {"TMPDIR": str(tmp_path / "Zoë (work), 100% #1"), "PYTHONIOENCODING": "cp1252"}
    Path(environment["TMPDIR"]).mkdir()
    if sandbox == "portable":
        pyodide_for_tests(tmp_path_factory)
        environment["XDG_CACHE_HOME"] = str(pyodide.CACHE.parents[1])
    stuck = insert_after(work("A2"), "p1_line", "while True: pass")
    write_folder(room.inbox, {"a.ipynb": work("A1"), "b.ipynb": stuck})
    lsq = [sys.executable, put(tmp_path / "pretend.py", PRETEND), "-c"]
    lsq += ["from lsq_widgets.course.cli import app; app()"]
    command = [*lsq, "grade", "hw1", room.inbox, "--cell-timeout", "4"]
    if sandbox == "NONE":
        command.append("--no-sandbox")
    done = subprocess.run(
        command, cwd=room.folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and f"Sandbox: {sandbox}" in done.stdout, done.stderr
    assert [row["auto_score"] for row in room.rows().values()] == ["26", "26"]
    assert "--cell-timeout" in room.rows()["A2"]["note"]
