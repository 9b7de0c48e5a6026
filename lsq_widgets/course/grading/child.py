"""A child process that answers in lines of JSON, and that can be ended with all it started."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil


class ChildStopped(BaseException):
    """The child gave no usable answer. Not an Exception, so that no test catches it by chance.

    `limit` is the field of Limits that it broke, or None if it ended by itself.
    """

    def __init__(self, limit: str | None = None) -> None:
        self.limit = limit


class Child:
    def __init__(self, command: list[str], longest_line: int = -1, **options: Any) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **options,
        )
        self._has_group = sys.platform != "win32" and options.get("start_new_session", False)
        self._ended = False
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=2)
        threading.Thread(target=self._read, args=(longest_line,), daemon=True).start()

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
        except (OSError, ValueError):
            raise ChildStopped from None

    def receive(self, deadline: float, watch: Callable[[], None] = lambda: None) -> dict[str, Any]:
        """The next message. Calls `watch` ten times a second while it waits."""
        while time.monotonic() < deadline:
            try:
                message = json.loads(self._lines.get(timeout=0.1))
            except queue.Empty:
                if self.process.poll() is not None and self._lines.empty():
                    raise ChildStopped from None
                watch()
                continue
            except (ValueError, RecursionError):
                raise ChildStopped from None
            if not isinstance(message, dict):
                raise ChildStopped
            return message
        raise ChildStopped("cell_timeout")

    def family(self) -> list[psutil.Process]:
        """The child and every process that it started."""
        members = []
        if self._has_group:
            for pid in psutil.pids():
                with suppress(OSError, psutil.Error):
                    if os.getpgid(pid) == self.process.pid:
                        members.append(psutil.Process(pid))
        else:
            with suppress(psutil.Error):
                head = psutil.Process(self.process.pid)
                members = [head, *head.children(recursive=True)]
        return members

    def kill(self) -> None:
        if self._ended:
            return
        if self._has_group:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        else:
            for member in self.family():
                with suppress(psutil.Error):
                    member.kill()

    def close(self) -> None:
        self.kill()
        self._ended = True
        self.process.wait()
        for stream in (self.process.stdin, self.process.stderr):
            with suppress(OSError):
                stream and stream.close()

    def last_words(self) -> str:
        """Why a child that never began to answer ended."""
        self.kill()
        assert self.process.stderr
        return self.process.stderr.read().decode(errors="replace").strip()[-600:]

    def _read(self, longest_line: int) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            line = b"\n"
            while line.endswith(b"\n") and not self._ended:
                line = stream.readline(longest_line)
                while not self._ended:
                    with suppress(queue.Full):
                        self._lines.put(line, timeout=0.1)
                        break
