"""The grader's end of the talk with a student's process: one JSON object a line."""

import json
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any


class Stopped(BaseException):
    """The process gave no usable answer. Not an Exception, so that no test catches it by chance.

    `limit` is the field of Limits that it broke, or "" if it ended by itself.
    """

    def __init__(self, limit: str = "") -> None:
        self.limit = limit


class Channel:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], longest_line: int) -> None:
        self._requests = requests
        self._is_closed = False
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=2)
        threading.Thread(target=self._read, args=(replies, longest_line), daemon=True).start()

    def send(self, message: dict[str, Any]) -> None:
        try:
            self._requests.write(json.dumps(message).encode() + b"\n")
            self._requests.flush()
        except (OSError, ValueError):
            raise Stopped from None

    def receive(self, deadline: float, watch: Callable[[], None] = lambda: None) -> dict[str, Any]:
        """The next message. Calls `watch` ten times a second while it waits."""
        while time.monotonic() < deadline:
            try:
                message = json.loads(self._lines.get(timeout=0.1))
            except queue.Empty:
                watch()
                continue
            except (ValueError, RecursionError):
                raise Stopped from None
            if not isinstance(message, dict):
                raise Stopped
            return message
        raise Stopped("cell_timeout")

    def close(self) -> None:
        self._is_closed = True
        with suppress(OSError):
            self._requests.close()

    def _read(self, replies: IO[bytes], longest_line: int) -> None:
        with replies:
            line = b"\n"
            while line.endswith(b"\n") and not self._is_closed:
                line = replies.readline(longest_line)
                while not self._is_closed:
                    with suppress(queue.Full):
                        self._lines.put(line, timeout=0.1)
                        break
