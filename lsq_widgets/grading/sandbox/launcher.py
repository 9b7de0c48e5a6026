"""Starts, watches and ends one student's Python at a time.

Natively on Linux each is a fork of a template process that has done the slow imports. The template
never runs a student's code, so nothing passes from one student to the next. Otherwise each is a
new process.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from ..model import MB, GradingError, Limits
from .channel import Channel, Message, Stopped
from .portable import PortableSandbox
from .protection import Sandbox

_START_SECONDS = 120
_MOST_FILES = 5000
# For Popen: keep Ctrl+C from the new process. Unix reads the first option, and Windows the second.
OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class Launcher:
    """`imports` are statements that every notebook will run, and so are worth running once.

    There is a `channel` while a student's Python is running.
    """

    def __init__(
        self, sandbox: Sandbox | PortableSandbox, limits: Limits, imports: Iterable[str] = ()
    ) -> None:
        self.limits = limits
        self.sandbox, self._imports = sandbox, list(imports)
        self._python: subprocess.Popen[bytes] | None = None
        self.channel: Channel | None = None
        self._template: list[psutil.Process] = []

    def start(self, files: Mapping[str, bytes]) -> None:
        """A fresh Python, in a folder that holds `files` alone."""
        if self._python and self._python.poll() is not None:
            self.close()
        python = self._python or self._open()
        greeting = self.sandbox.hand_over(self._home, files)
        self._given_bytes, self._was_refused = sum(map(len, files.values())), False
        try:
            requests, replies = (
                self._fork() if self.sandbox.forks else (python.stdin, python.stdout)
            )
            assert requests and replies
            self.channel = Channel(requests, replies, int(12 * self.limits.output_mb + 64) * MB)
            self.channel.ask(greeting, time.monotonic() + _START_SECONDS, lambda: None)
        except (Stopped, OSError):
            errors = self._errors.read_text("utf-8", errors="replace").strip()[-600:]
            self.close()
            raise GradingError(
                "Python did not start in the sandbox for a student's notebook, so grading stopped. "
                "What was done is kept. If you lowered --memory-mb, raise it.\n" + errors
            ) from None

    def ask(self, request: Message, deadline: float) -> Message:
        """The reply of the student's Python. Raises Stopped if it ends or goes past a limit."""
        if self.channel is None:
            raise Stopped
        try:
            return self.channel.ask(request, deadline, self._watch)
        finally:
            if self._was_refused:  # Even if the code caught the error that told it so.
                raise Stopped("processes")

    def stop(self) -> None:
        """End the student's Python with all that it started, and empty its folder."""
        if self.channel is None:
            return
        self.channel.close()
        self.channel = None
        if self.sandbox.protection == "none":  # Nothing kept them in their process group.
            _each(self._family(), "kill")
        try:
            if self.sandbox.forks and self._control.send(b".") and self._control.recv(1):
                for entry in self._home.iterdir():
                    is_folder = entry.is_dir() and not entry.is_symlink()
                    shutil.rmtree(entry) if is_folder else entry.unlink()
                return
        except (OSError, RecursionError):
            pass
        self.close()

    def close(self) -> None:
        if self._python:
            kill_family(self._python.pid)
            self._python.wait()
            if self.sandbox.forks:
                self._control.close()
            with suppress(RecursionError):
                shutil.rmtree(self._home, ignore_errors=True)
        self._python, self.channel, self._template = None, None, []

    def _watch(self) -> None:
        # Deno's threads are its own, and their number depends on the computer.
        threads = 0 if self.sandbox.protection == "portable" else self._threads()
        if self._was_refused or threads > self.limits.processes:
            raise Stopped("processes")
        if self.memory() > self.limits.memory_mb * MB:
            raise Stopped("memory_mb")
        used = -self._given_bytes
        for count, size in enumerate(_file_sizes(self._home)):
            used += size
            if used >= self.limits.disk_mb * MB or count > _MOST_FILES:
                raise Stopped("disk_mb")

    def memory(self) -> int:
        return memory_of(self._family())

    def _threads(self) -> int:
        return sum(_each(self._family(), "num_threads"))

    def _family(self) -> list[psutil.Process]:
        members = family_of(self._python.pid) if self._python else []
        return [member for member in members if member not in self._template]

    def _open(self) -> subprocess.Popen[bytes]:
        self._home = home = Path(tempfile.mkdtemp(dir=self.sandbox.scratch))
        # A new process keeps this file open, and could fill it. In `home`, its size is watched.
        self._errors = home.with_suffix(".log") if self.sandbox.forks else home / "errors.log"
        settings = vars(self.limits) | {"imports": self._imports}
        theirs: Any = subprocess.PIPE
        if self.sandbox.forks:
            self._control, theirs = socket.socketpair()
            self._control.settimeout(_START_SECONDS)
        with self._errors.open("wb") as errors:
            self._python = subprocess.Popen(
                self.sandbox.command(home, settings),
                stdin=theirs,
                stdout=errors if self.sandbox.forks else subprocess.PIPE,
                stderr=errors,
                cwd=home,
                env=self.sandbox.environment(home),
                **OWN_GROUP,
            )
        if self.sandbox.forks:
            theirs.close()
        return self._python

    def _fork(self) -> tuple[IO[bytes], IO[bytes]]:
        from .gate import keep_gate

        if not self._template:
            self._control.recv(1)
            self._template = self._family()
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        gate, their_gate = socket.socketpair()
        theirs = [their_requests, their_replies, their_gate.detach()]
        try:
            socket.send_fds(self._control, [b"."], theirs)
        finally:
            for end in theirs:
                os.close(end)
        threading.Thread(target=keep_gate, args=(gate, self._may_start), daemon=True).start()
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def _may_start(self) -> bool:
        channel = self.channel
        if self._threads() < self.limits.processes:
            return True
        if channel is self.channel:
            self._was_refused = True
        return False


def kill_family(pid: int) -> None:
    """End a process and all that it started. The process itself goes last."""
    _each(family_of(pid), "kill")


def family_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        return [*head.children(recursive=True), head]
    return []


def memory_of(processes: list[psutil.Process]) -> int:
    return sum(usage.rss for usage in _each(processes, "memory_info"))


def _each(processes: list[psutil.Process], method: str) -> list[Any]:
    """Calls the method of each process that is still there."""
    answers = []
    for process in processes:
        with suppress(psutil.Error):
            answers.append(getattr(process, method)())
    return answers


def _file_sizes(folder: Path) -> Iterator[int]:
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                yield Path(parent, name).lstat().st_size
