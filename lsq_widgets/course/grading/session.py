"""One student's running notebook, seen from outside. Nothing that it says is trusted."""

import builtins
import os
import re
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from lsq_widgets.grading.model.limits import MB, Limits

from .child import Child, ChildStopped
from .sandbox import Sandbox

_START_SECONDS = 120
_GRACE_SECONDS = 1.5
_MOST_FILES = 5000
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


class CannotStart(Exception):
    """Python did not start in the sandbox: no fault of the student's."""


@dataclass
class Ran:
    """How a cell went. `limit` is the field of Limits that it met."""

    outputs: list[tuple[str, str]] = field(default_factory=list)
    error: str = ""
    limit: str | None = None
    stopped: bool = False


class Session:
    """Runs cells in order. When the process is lost, a new one repeats the cells that ended."""

    def __init__(self, sandbox: Sandbox, limits: Limits, files: dict[str, str]) -> None:
        self.sandbox, self.limits, self.files = sandbox, limits, files
        self._history: list[str] = []
        self._child: Child | None = None
        self._broken: str | None = None
        self._home = Path()
        self._has_seen_test_data = False

    def run(self, code: str) -> Ran:
        try:
            self.wake()
            reply = self.ask({"do": "run", "code": code}, self.deadline())
            ran = _read_run(reply, int(self.limits.output_mb * MB))
            if ran.error and self._has_seen_test_data:
                ran.error = error_kind(reply).__name__  # Its message goes into the feedback.
            # Memory that a runaway cell still holds would fail every cell after it.
            if ran.limit and self._memory() > self.limits.memory_mb * MB / 2:
                raise ChildStopped(ran.limit)
        except ChildStopped as stop:
            self.close()
            return Ran(limit=stop.limit, stopped=True)
        self._history.append(code)
        return ran

    def deadline(self) -> float:
        return time.monotonic() + self.limits.cell_timeout + _GRACE_SECONDS

    def ask(self, request: dict[str, Any], deadline: float) -> dict[str, Any]:
        self._has_seen_test_data |= request.get("do") == "use"
        try:
            if self._child is None:
                raise ChildStopped
            self._child.send(request)
            reply = self._child.receive(deadline, self._watch)
            if self._broken:
                raise ChildStopped
        except ChildStopped as stop:
            limit = self._broken or stop.limit
            self.close()
            raise ChildStopped(limit) from None
        return reply

    def wake(self) -> None:
        while self._child is None:
            self._start()
            for place, code in enumerate(self._history):
                try:
                    self.ask({"do": "run", "code": code}, self.deadline())
                except ChildStopped:
                    del self._history[place]
                    break

    def close(self) -> None:
        if self._child:
            self._child.close()
            shutil.rmtree(self._home, ignore_errors=True)
        self._child = self._broken = None

    def _start(self) -> None:
        self._home = home = Path(tempfile.mkdtemp(dir=Path(self.sandbox.library).parent))
        work = home / "homework"
        for folder in (work, home / ".ipython"):
            folder.mkdir()
        for name, original in self.files.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, work / name)
        output = int(self.limits.output_mb * MB)
        settings = {
            "seconds": self.limits.cell_timeout,
            "output": output,
            "memory": self.limits.memory_mb * MB,
            "disk": self.limits.disk_mb * MB,
        }
        gate = () if self.sandbox.protection == "none" else socket.socketpair()
        passed = [end.fileno() for end in gate[1:]]
        self._child = child = Child(
            self.sandbox.command(home, {**settings, "gate": passed and passed[0]}),
            longest_line=12 * output + 64 * MB,
            cwd=work,
            env=self.sandbox.environment(home),
            start_new_session=True,
            pass_fds=passed,
        )
        if gate:
            from .gate import keep_gate

            gate[1].close()
            keeper = (gate[0], lambda: self._may_start(child))
            threading.Thread(target=keep_gate, args=keeper, daemon=True).start()
        try:
            child.receive(time.monotonic() + _START_SECONDS)
        except ChildStopped:
            words = child.last_words()
            self.close()
            raise CannotStart(words) from None

    def _may_start(self, child: Child) -> bool:
        if _threads(child) < self.limits.processes:
            return True
        if child is self._child:
            self._broken = "processes"
        child.kill()
        return False

    def _watch(self) -> None:
        assert self._child
        if self._memory() > self.limits.memory_mb * MB:
            raise ChildStopped("memory_mb")
        if _threads(self._child) > self.limits.processes:
            raise ChildStopped("processes")
        used = 0
        for count, size in enumerate(_file_sizes(self._home)):
            used += size
            if used >= self.limits.disk_mb * MB or count > _MOST_FILES:
                raise ChildStopped("disk_mb")

    def _memory(self) -> int:
        total = 0
        for member in self._child.family() if self._child else []:
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total


def error_kind(reply: dict[str, Any]) -> type[Exception]:
    """The built-in exception that a reply names. Any other name could carry a test's data."""
    kind = getattr(builtins, str(reply.get("raised")), None)
    return kind if isinstance(kind, type) and issubclass(kind, Exception) else RuntimeError


def limit_met(reply: dict[str, Any]) -> str | None:
    if reply.get("slow"):
        return "cell_timeout"
    return "memory_mb" if reply.get("raised") == "MemoryError" else None


def _read_run(reply: dict[str, Any], room: int) -> Ran:
    ran = Ran(limit=limit_met(reply) or ("output_mb" if reply.get("cut") else None))
    if "raised" in reply and not limit_met(reply):
        ran.error = f"{str(reply['raised'])[:40]}: {str(reply.get('text'))[:300]}"
    outputs = reply.get("outputs")
    for output in outputs[:1000] if isinstance(outputs, list) else []:
        match output:
            case ["text", str(text)] if room > 0:
                ran.outputs.append(("text", text[:room]))
                room -= len(text)
            case ["png", str(text)] if len(text) <= room and _BASE64.fullmatch(text):
                ran.outputs.append(("png", text))
                room -= len(text)
    return ran


def _threads(child: Child) -> int:
    total = 0
    for member in child.family():
        with suppress(psutil.Error):
            total += member.num_threads()
    return total


def _file_sizes(folder: Path) -> Iterator[int]:
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                yield Path(parent, name).lstat().st_size
