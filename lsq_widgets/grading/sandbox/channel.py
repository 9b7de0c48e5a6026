"""The grader's end of the talk with a student's process: one JSON object a line."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any

Message = dict[str, Any]


class Stopped(BaseException):
    """The process gave no usable answer. Not an Exception, so that no test catches it by chance.

    `limit` is the field of Limits that it broke, or "" if it ended by itself.
    """

    def __init__(self, limit: str = "") -> None:
        self.limit = limit


class Channel:
    """A thread uses the pipes, because a student's process can leave either of them waiting."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], longest_line: int) -> None:
        self._requests, self._replies, self._longest_line = requests, replies, longest_line
        self._thread = ThreadPoolExecutor(1)

    def ask(self, request: Message, deadline: float, watch: Callable[[], object]) -> Message:
        """The reply. Calls `watch` ten times a second while it waits."""
        reply = self._thread.submit(self._exchange, request)
        while time.monotonic() < deadline:
            if wait([reply], timeout=0.1).done:
                return reply.result()
            watch()
        raise Stopped("cell_timeout")

    def close(self) -> None:
        for pipe in (self._requests, self._replies):
            self._thread.submit(pipe.close)

    def _exchange(self, request: Message) -> Message:
        with suppress(OSError, ValueError, RecursionError):
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
            if isinstance(reply := json.loads(self._replies.readline(self._longest_line)), dict):
                return reply
        raise Stopped
