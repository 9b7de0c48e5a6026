"""Confine this process, then run cells and report values as the grader asks, a JSON line each."""

import builtins
import json
import operator
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .channel import take_over_streams
from .values import decode, encode

_ACTIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "getattr": getattr,
    "getitem": operator.getitem,
    **{action.__name__: action for action in (len, list, float, int, bool, str)},
}


class _OutOfTime(KeyboardInterrupt):
    pass


class Runner:
    def __init__(self, settings: dict[str, Any]) -> None:
        from .shell import Shell

        self.receive, self.send = take_over_streams()
        self.seconds, self.output_limit = settings["seconds"], settings["output"]
        self.objects: list[Any] = []
        self.shell = Shell.start()
        builtins.input = _no_keyboard
        sys.path.insert(0, "")

    def serve(self) -> None:
        pid = os.getpid()
        self.send({})
        while request := self.receive():
            with self.shell.capturing(self.output_limit):
                reply = getattr(self, request.pop("do"))(**request)
            if os.getpid() != pid:  # The cell forked, and only one process may answer.
                return
            self.send(reply)

    def run(self, code: str) -> dict[str, Any]:
        with self._alarm():
            result = self.shell.run_cell(code, store_history=False)
        error = result.error_before_exec or result.error_in_exec
        outputs = self.shell.outputs
        return {
            "outputs": outputs.items,
            "cut": outputs.room < 0,
            **({} if error is None else _describe(error)),
        }

    def get(self, names: list[str]) -> dict[str, Any]:
        space = self.shell.user_ns
        return {"value": {name: self._encode(space[name]) for name in names if name in space}}

    def use(self, action: str, args: Any, kwargs: Any) -> dict[str, Any]:
        positional, named = self._decode(args), self._decode(kwargs)
        try:
            with self._alarm():
                value = _ACTIONS[action](*positional, **named)
        except BaseException as error:
            return _describe(error)
        # The arguments go back too, as the function may have changed them in place.
        return {"value": self._encode(value), "args": self._encode(positional[1:])}

    def _encode(self, value: Any) -> Any:
        def refer(item: Any) -> int:
            self.objects.append(item)
            return len(self.objects) - 1

        return encode(value, refer)

    def _decode(self, data: Any) -> Any:
        def call_back(number: int, args: Any) -> Any:
            self.send({"callback": number, "args": self._encode(args)})
            return self._decode(self.receive()["value"])

        # A negative number refers to a function of the test's own.
        return decode(
            data, lambda n, _: self.objects[n] if n >= 0 else lambda *args: call_back(n, args)
        )

    @contextmanager
    def _alarm(self) -> Iterator[None]:
        """Interrupt slow code, so that what it has set is kept. Failing that, we are killed."""
        if sys.platform == "win32":
            yield
            return
        signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _interrupt(*_: object) -> None:
    raise _OutOfTime


def _no_keyboard(prompt: object = "", /) -> str:
    raise EOFError("input() gets no reply during marking. Write the value in the cell instead.")


def _describe(error: BaseException) -> dict[str, Any]:
    built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    try:
        text = str(error)[:300]
    except Exception:
        text = ""
    return {"raised": built_in.__name__, "text": text, "slow": isinstance(error, _OutOfTime)}


def main() -> None:
    settings = json.loads(sys.argv.pop())
    if sys.platform == "linux":
        from .confine import confine

        confine(settings)
    Runner(settings).serve()
    os._exit(0)


main()
