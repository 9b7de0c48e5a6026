"""One student's running notebook, seen from outside. Nothing that it says is trusted."""

import builtins
import re
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal

import msgspec

from ..model import MB
from .channel import Message, Stopped
from .inside.values import decode, encode
from .launcher import Launcher
from .remote import Remote, RemoteFunction, copy_changes

_GRACE_SECONDS = 1.5
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


class CellRun(msgspec.Struct):
    """How a cell went. `limit` is the field of Limits that it met.

    `raised` is the nearest built-in kind of its error, `error_name` its own name, and `line` the
    cell's line that failed. An error `is_external` if it came from a library, or concerns one or a
    file. `value` is the number or truth that it ended in. `warned` says that it wrote to stderr.
    A cell was `stopped` by a crash, or by any limit but that on output. `trouble` puts a limit or
    a crash in words, as in "ended Python". A cell that `reached_check` called a check in the
    sandbox, where none can run. An error `was_caught` if it reached a `try` or a `with`, and a cell
    lists such errors in `caught`. Those stop nothing.
    """

    outputs: list[tuple[Literal["text", "png"], str]] = []
    raised: type[BaseException] | None = None
    error_name: str = ""
    is_external: bool = False
    was_caught: bool = False
    caught: dict[str, Message] = {}
    reached_check: bool = False
    message: str = ""
    line: str = ""
    value: float | bool | None = None
    warned: bool = False
    limit: Literal["", "cell_timeout", "memory_mb", "disk_mb", "output_mb", "processes"] = ""
    stopped: bool = False
    trouble: str = ""


class Session:
    """Runs cells in order. When the process is lost, a new one repeats the cells that ended.

    `draw` answers the notebook's requests for personal numbers. `failures` gathers each request
    that raised an error, met a limit or crashed, even if the test that made it went on, and
    the errors that its code caught.
    `was_called` says that a test has used the student's code in this cell, which so saw its data.
    """

    def __init__(
        self, launcher: Launcher, files: Mapping[str, bytes], draw: Callable[..., Any]
    ) -> None:
        self.failures: list[CellRun] = []
        self._launcher, self._files, self._draw = launcher, files, draw
        self._limits = launcher.limits
        self._history: list[Message] = []
        self._callbacks: list[Any] = []

    def run(self, code: str, is_test: bool = False) -> CellRun:
        return self._step({"do": "run", "code": code, "is_test": is_test})

    def fill_in(self, code: str, blanks: Iterable[str]) -> None:
        """Run `code` only to give values to the names that have none, and to `blanks`."""
        self._step({"do": "fill_in", "code": code, "blanks": sorted(blanks)})

    def assign(self, name: str, value: Any) -> None:
        self._step({"do": "assign", "name": name, "value": self._encode(value)})

    def fetch(self, names: Collection[str]) -> dict[str, Any]:
        """Begins a cell, and gives the present values of those `names` that the student has set."""
        self._begin_cell()
        values = {}
        if names:
            reply, _ = self._ask({"do": "get", "names": sorted(names)})
            for name in names:
                with suppress(Exception):
                    values[name] = self._decode(reply["found"][name])
        return values

    def close(self) -> None:
        self._launcher.stop()

    def _begin_cell(self) -> None:
        """The requests that follow share one cell's time. Wakes a process that was lost."""
        while self._launcher.channel is None:
            self._launcher.start(self._files)
            for place, request in enumerate(self._history):
                try:
                    self._begin_cell()
                    self._ask(request)
                except Stopped:
                    del self._history[place]
                    break
        self._deadline = time.monotonic() + self._limits.cell_timeout + _GRACE_SECONDS
        self.was_called = False

    def _use(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        """Do something to the student's object that `args` begins with."""
        self.was_called = True
        arguments = {"args": self._encode(args), "kwargs": self._encode(kwargs)}
        reply, run = self._ask({"do": "use", "action": action, "is_test": True} | arguments)
        while "callback" in reply:
            value = self._callbacks[~reply["callback"]](*self._decode(reply["args"]))
            reply, run = self._ask({"value": self._encode(value)})
        if run.stopped:
            raise Stopped(run.limit)
        if run.raised:
            raise run.raised.__new__(run.raised, run.message)
        for ours, theirs in zip(args[1:], self._decode(reply["args"]), strict=True):
            copy_changes(ours, theirs)
        return self._decode(reply["result"])

    def _encode(self, value: Any) -> Any:
        def refer(item: Any) -> int:
            """A negative number stands for a function of the test's own."""
            if isinstance(item, Remote):
                return item._number
            if not callable(item):
                raise TypeError(f"a {type(item).__name__} cannot be sent to a student's function")
            self._callbacks.append(item)
            return -len(self._callbacks)

        return encode(value, refer)

    def _decode(self, data: Any) -> Any:
        return decode(data, lambda n, calls: (RemoteFunction if calls else Remote)(self._use, n))

    def _ask(self, request: Message) -> tuple[Message, CellRun]:
        """The reply, and what it says of how the request went."""
        try:
            reply = self._launcher.ask(request, self._deadline)
            while "draw" in reply:
                drawn = {"value": self._draw(*map(str, reply["draw"]))}
                reply = self._launcher.ask(drawn, self._deadline)
            run = self._read_run(reply, request.get("code", ""))
            self.failures += (self._read_run(error, "") for error in run.caught.values())
        except (Stopped, TypeError, ValueError, msgspec.ValidationError) as error:
            self.close()
            limit: Any = getattr(error, "limit", "")
            self.failures.append(CellRun(limit=limit, stopped=True, trouble=self._trouble(limit)))
            raise Stopped(limit) from None
        if run.raised or run.limit:
            self.failures.append(run)
        return reply, run

    def _step(self, request: Message) -> CellRun:
        self._begin_cell()
        try:
            _, run = self._ask(request)
        except Stopped:
            return self.failures[-1]
        # Memory that a runaway cell still holds would fail every cell after it.
        if run.limit and self._launcher.memory() > self._limits.memory_mb * MB / 2:
            self.close()
        else:
            self._history.append(request)
        return run

    def _trouble(self, limit: str) -> str:
        return f"went past {self._limits.describe(limit)}" if limit else "ended Python"

    def _read_run(self, reply: Message, code: str) -> CellRun:
        """What feedback always shows is worked out here, so it cannot carry a hidden test."""
        run = msgspec.convert(reply, CellRun)
        run.stopped = run.limit not in ("", "output_mb") and not run.was_caught
        run.trouble = run.limit and self._trouble(run.limit)
        run.error_name, run.message = _writable(run.error_name[:60]), _writable(run.message[:300])
        # IPython counts lines from the first that is not empty.
        lines = dict(enumerate(code.lstrip().split("\n"), start=1))
        run.line = lines.get(reply.get("line_number", 0), "").strip()[:200]
        if "built_in" in reply and not run.stopped:
            error = getattr(builtins, reply["built_in"], None)
            is_usual = isinstance(error, type) and issubclass(error, Exception)
            run.raised = error if is_usual else RuntimeError
        outputs, run.outputs, room = run.outputs[:1000], [], int(self._limits.output_mb * MB)
        for kind, text in outputs:
            if room > 0 and (kind == "text" or (len(text) <= room and _BASE64.fullmatch(text))):
                run.outputs.append((kind, _writable(text[:room])))
                room -= len(text)
        return run


def _writable(text: str) -> str:
    return text.encode(errors="replace").decode()
