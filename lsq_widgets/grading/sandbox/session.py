"""One student's running notebook, seen from outside. Nothing that it says is trusted."""

import builtins
import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lsq_widgets.grading.model import MB

from .channel import Channel, Stopped
from .launcher import Launcher

_GRACE_SECONDS = 1.5
_LIMITS_MET_INSIDE = ("cell_timeout", "memory_mb", "disk_mb")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


@dataclass
class CellRun:
    """How a cell went. `limit` is the field of Limits that it met.

    `raised` is the nearest built-in kind of its error, `error_name` its own name, and `line` the
    cell's line that failed. An error `is_external` if it came from a library, or concerns one or a
    file. `value` is the number or truth that it ended in. `warned` says that it wrote to stderr.
    A cell was `stopped` by a crash, or by any limit but that on output. One that
    `reached_check` called a check in the sandbox, where none can run.
    """

    outputs: list[tuple[str, str]] = field(default_factory=list)
    raised: type[BaseException] | None = None
    error_name: str = ""
    is_external: bool = False
    reached_check: bool = False
    message: str = ""
    line: str = ""
    value: float | bool | None = None
    warned: bool = False
    limit: str = ""
    stopped: bool = False


class Session:
    """Runs cells in order. When the process is lost, a new one repeats the cells that ended.

    `draw` answers the notebook's requests for personal numbers. `failures` gathers each request
    that raised an error, met a limit or crashed, even if the test that made it went on.
    """

    def __init__(
        self, launcher: Launcher, files: Mapping[str, bytes], draw: Callable[..., Any]
    ) -> None:
        self.failures: list[CellRun] = []
        self._launcher, self._files, self._draw = launcher, files, draw
        self._limits = launcher.limits
        self._history: list[dict[str, Any]] = []
        self._channel: Channel | None = None

    def run(self, code: str, is_test: bool = False) -> CellRun:
        return self._step({"do": "run", "code": code, "is_test": is_test})

    def fill_in(self, code: str, blanks: Iterable[str]) -> None:
        """Run `code` only to give values to the names that have none, and to `blanks`."""
        self._step({"do": "fill_in", "code": code, "blanks": sorted(blanks)})

    def assign(self, name: str, encoded: Any) -> None:
        self._step({"do": "assign", "name": name, "value": encoded})

    def deadline(self) -> float:
        """When a cell that starts now must end. Wakes a process that was lost."""
        while self._channel is None:
            self._channel = self._launcher.start(self._files)
            for place, request in enumerate(self._history):
                try:
                    self.ask(request, self.deadline())
                except Stopped:
                    del self._history[place]
                    break
        return time.monotonic() + self._limits.cell_timeout + _GRACE_SECONDS

    def ask(self, request: dict[str, Any], deadline: float) -> tuple[dict[str, Any], CellRun]:
        """The reply, and what it says of how the request went."""
        try:
            reply = self._exchange(request, deadline)
            while "draw" in reply:
                reply = self._exchange(self._drawn(reply["draw"]), deadline)
        except Stopped as stop:
            self.close()
            self.failures.append(CellRun(limit=stop.limit, stopped=True))
            raise
        run = _read_run(reply, request.get("code", ""), int(self._limits.output_mb * MB))
        if run.raised or run.limit:
            self.failures.append(run)
        return reply, run

    def close(self) -> None:
        self._launcher.stop()
        self._channel = None

    def _step(self, request: dict[str, Any]) -> CellRun:
        try:
            _, run = self.ask(request, self.deadline())
        except Stopped:
            return self.failures[-1]
        # Memory that a runaway cell still holds would fail every cell after it.
        if run.limit and self._launcher.memory() > self._limits.memory_mb * MB / 2:
            self.close()
        else:
            self._history.append(request)
        return run

    def _exchange(self, request: dict[str, Any], deadline: float) -> dict[str, Any]:
        if self._channel is None:
            raise Stopped
        try:
            self._channel.send(request)
            return self._channel.receive(deadline, self._launcher.watch)
        finally:
            if self._launcher.broken_limit:
                raise Stopped(self._launcher.broken_limit)

    def _drawn(self, arguments: Any) -> dict[str, Any]:
        try:
            return {"value": self._draw(*map(str, arguments))}
        except (TypeError, ValueError):
            raise Stopped from None


def _read_run(reply: dict[str, Any], code: str, room: int) -> CellRun:
    limit = next((name for name in _LIMITS_MET_INSIDE if name == reply.get("limit")), "")
    value = reply.get("value")
    run = CellRun(
        value=value if isinstance(value, float | bool) else None,
        warned=bool(reply.get("warned")),
        limit=limit or ("output_mb" if reply.get("cut") else ""),
        stopped=bool(limit),
        reached_check=bool(reply.get("reached_check")),
    )
    if "raised" in reply and not limit:
        # Only a built-in name may be shown. Any other could carry a hidden test's data.
        kind = getattr(builtins, str(reply["raised"]), None)
        run.raised = (
            kind if isinstance(kind, type) and issubclass(kind, Exception) else RuntimeError
        )
        run.is_external = bool(reply.get("external"))
        run.error_name = _writable(str(reply.get("name"))[:60])
        run.message = _writable(str(reply.get("text"))[:300])
        # IPython counts lines from the first that is not empty.
        lines = dict(enumerate(code.lstrip().split("\n"), start=1))
        run.line = lines.get(n, "").strip()[:200] if isinstance(n := reply.get("line"), int) else ""
    outputs = reply.get("outputs")
    for output in outputs[:1000] if isinstance(outputs, list) else []:
        match output:
            case ["text", str(text)] if room > 0:
                run.outputs.append(("text", _writable(text[:room])))
                room -= len(text)
            case ["png", str(text)] if len(text) <= room and _BASE64.fullmatch(text):
                run.outputs.append(("png", text))
                room -= len(text)
    return run


def _writable(text: str) -> str:
    return text.encode(errors="replace").decode()
