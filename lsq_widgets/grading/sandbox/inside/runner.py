"""Runs cells and reports values as the grader asks, a JSON line each."""

import ast
import builtins
import json
import logging
import operator
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lsq_widgets.homework.graded import stand_in
from lsq_widgets.homework.ready_made import call_watched

from .errors import describe
from .shell import Outputs, start_shell
from .values import NO_CHECK, decode, encode, final_value

_ACTIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "call_watched": call_watched,
    "getattr": getattr,
    "getitem": operator.getitem,
    **{action.__name__: action for action in (len, list, float, int, bool, str)},
}


class Runner:
    """`override` is what the reply must say, even if the code catches the error that said it.

    Its "caught" describes the first error of each kind that reached a `try` or a `with`.
    """

    def __init__(self, imports: list[str]) -> None:
        self.override: dict[str, Any] = {}
        self.is_testing = False
        self.objects: list[Any] = []
        self.shell = start_shell()
        self.shell.ast_transformers = [self]  # type: ignore[list-item]  # IPython needs only `visit`.
        vars(builtins).update(
            input=_no_keyboard,
            __lsq_caught__=self._note_caught,
            __lsq_annotation__=self._annotation,
        )
        stand_in(lambda *arguments: self._ask({"draw": arguments})["value"], self._check)
        # The sandbox has its own fonts and font cache, and a warning about them would fail a test.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        # Many of IPython's parts load with the first cell.
        self.shell.run_cell("0;", store_history=False)
        for statement in imports:
            with suppress(Exception):
                exec(statement, {})

    def connect(self, pipes: list[int]) -> dict[str, str]:
        """Waits for a student, and gives those of their files that the grader has not laid out."""
        self._requests, self._replies = os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")
        files = json.loads(self._requests.readline())
        os.chdir("homework")
        sys.path.insert(0, "")
        return files

    def serve(self, limits: dict[str, Any]) -> None:
        self.seconds, output_limit = limits["cell_timeout"], int(limits["output_mb"] * 2**20)
        pid = os.getpid()
        reply: dict[str, Any] = {}
        # A cell may fork, and only one process may answer.
        while os.getpid() == pid and (request := self._ask(reply)):
            self.shell.outputs, self.shell.shown_error = Outputs(output_limit), None
            self.override, self.is_testing = {"caught": {}}, request.pop("is_test", False)
            reply = getattr(self, request.pop("do"))(**request) | self.override

    def visit(self, tree: Any) -> Any:
        """IPython calls this to change a cell before it runs.

        Errors are noted before the cell can catch them. Annotations cannot fail, as on the
        students' Python 3.14.
        """
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.Try | ast.TryStar | ast.With):
                guard: Any = ast.parse(f"try: 0\nexcept: __lsq_caught__({self.is_testing}); raise")
                guard.body[0].body, node.body = node.body, guard.body
            # This import would turn our calls below into text, so a harmless one takes its place.
            if getattr(node, "module", "") == "__future__":
                node.names = [ast.alias("division")]  # type: ignore[attr-defined]
            for field in ("annotation", "returns"):
                if written := getattr(node, field, None):
                    call = f"__lsq_annotation__({ast.unparse(written)!r})"
                    setattr(node, field, ast.parse(call, mode="eval").body)
        return tree

    def run(self, code: str) -> dict[str, Any]:
        with self._alarm():
            result = self.shell.run_cell(code, store_history=False)
        error = result.error_before_exec or result.error_in_exec or self.shell.shown_error
        outputs = self.shell.outputs
        failure = describe(error, 2 if self.is_testing else 0) if error else {}
        return failure | {
            "outputs": outputs.items,
            "warned": outputs.has_warning,
            "value": None if code.rstrip().endswith(";") else final_value(result.result),
            "limit": failure.get("limit") or ("output_mb" if outputs.room < 0 else ""),
        }

    def fill_in(self, code: str, blanks: list[str]) -> dict[str, Any]:
        space = self.shell.user_ns
        kept = {name: value for name, value in space.items() if name not in blanks}
        reply = self.run(code)
        for name in space.keys() & vars(builtins).keys() - set(blanks):
            del space[name]
        space.update(kept)
        return reply

    def assign(self, name: str, value: Any) -> dict[str, Any]:
        self.shell.user_ns[name] = self._decode(value)
        return {}

    def get(self, names: list[str]) -> dict[str, Any]:
        space = self.shell.user_ns
        return {"found": {name: self._encode(space[name]) for name in names if name in space}}

    def use(self, action: str, args: Any, kwargs: Any) -> dict[str, Any]:
        positional, named = self._decode(args), self._decode(kwargs)
        try:
            with self._alarm():
                value = _ACTIONS[action](*positional, **named)
        except BaseException as error:
            return describe(error, 1)
        # The arguments go back too, as the function may have changed them in place.
        return {"result": self._encode(value), "args": self._encode(positional[1:])}

    def _check(self, *_: object, **__: object) -> None:
        """A check that a student copied into a cell does nothing. One that a test reaches fails."""
        self.override["reached_check"] = True
        if self.is_testing:
            error = RuntimeError(NO_CHECK)
            self.override |= describe(error, 0) | {"is_external": True}
            raise error

    def _annotation(self, text: str) -> Any:
        """Its value, which dataclasses and some tests read, or its text if it has no value yet."""
        with suppress(Exception):
            return eval(text, self.shell.user_ns)
        return text

    def _note_caught(self, by_test: bool) -> None:
        error: Any = sys.exception()
        kind, caught = type(error).__name__, self.override["caught"]
        if kind not in caught:
            caught[kind] = describe(error, 2 if by_test else 0) | {"was_caught": True}

    def _interrupt(self, *_: object) -> None:
        self.override["limit"] = "cell_timeout"
        raise KeyboardInterrupt

    def _ask(self, message: dict[str, Any]) -> Any:
        self._replies.write(json.dumps(message).encode() + b"\n")
        self._replies.flush()
        return json.loads(self._requests.readline() or "null")

    def _encode(self, value: Any) -> Any:
        def refer(item: Any) -> int:
            self.objects.append(item)
            return len(self.objects) - 1

        return encode(value, refer)

    def _decode(self, data: Any) -> Any:
        def call_back(number: int, args: Any) -> Any:
            reply = self._ask({"callback": number, "args": self._encode(args)})
            return self._decode(reply["value"])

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
        signal.signal(signal.SIGALRM, self._interrupt)
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _no_keyboard(*_: object) -> str:
    raise EOFError("input() gets no reply during marking. Write the value in the cell instead.")
