"""Stand-ins, on the tests' side, for the functions and objects in a student's process."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from .channel import Stopped
from .inside.values import decode, encode
from .session import Session


class Variables:
    """The tests' way to a student's values.

    `were_used` says that the student's code was called in this cell, and so saw its data.
    """

    def __init__(self, session: Session) -> None:
        self.were_used = False
        self._session = session
        self._deadline = 0.0
        self._callbacks: list[Any] = []

    def begin_cell(self) -> None:
        """All the calls that one test cell makes share one cell's time."""
        self.were_used, self._deadline = False, self._session.deadline()

    def fetch(self, names: Iterable[str]) -> dict[str, Any]:
        """The student's present values, for those of `names` that they have set."""
        values = {}
        if wanted := sorted(names):
            reply, _ = self._session.ask({"do": "get", "names": wanted}, self._deadline)
            for name in wanted:
                with suppress(Exception):
                    values[name] = self._decode(reply["value"][name])
        return values

    def assign(self, name: str, value: Any) -> None:
        self._session.assign(name, self._encode(value))

    def use(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        self.were_used = True
        request = {"do": "use", "action": action, "is_test": True}
        request |= {"args": self._encode(args), "kwargs": self._encode(kwargs)}
        reply, run = self._session.ask(request, self._deadline)
        while "callback" in reply:
            value = self._callbacks[~reply["callback"]](*self._decode(reply["args"]))
            reply, run = self._session.ask({"value": self._encode(value)}, self._deadline)
        if run.stopped:
            raise Stopped(run.limit)
        if run.raised:
            raise run.raised.__new__(run.raised, run.message)
        for ours, theirs in zip(args[1:], self._decode(reply["args"]), strict=True):
            _copy_changes(ours, theirs)
        return self._decode(reply["value"])

    def _encode(self, value: Any) -> Any:
        def refer(item: Any) -> int:
            if isinstance(item, Remote):
                return item._number
            if not callable(item):
                raise TypeError(f"a {type(item).__name__} cannot be sent to a student's function")
            self._callbacks.append(item)
            return -len(self._callbacks)

        return encode(value, refer)

    def _decode(self, data: Any) -> Any:
        return decode(data, lambda n, calls: (RemoteFunction if calls else Remote)(self, n))


class Remote:
    """An object of the student's. It can be asked for data, but is equal only to itself."""

    def __init__(self, variables: Variables, number: int) -> None:
        self._variables, self._number = variables, number

    def __getattr__(self, name: str) -> Any:
        # NumPy would take a student's __array_interface__ as an address in our memory.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._variables.use("getattr", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._variables.use("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._variables.use("list", self))

    def __len__(self) -> int:
        return self._variables.use("len", self)

    def __float__(self) -> float:
        return self._variables.use("float", self)

    def __int__(self) -> int:
        return self._variables.use("int", self)

    def __bool__(self) -> bool:
        return self._variables.use("bool", self)

    def __str__(self) -> str:
        return self._variables.use("str", self)


class RemoteFunction(Remote):
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._variables.use("call", self, *args, **kwargs)

    def call_watched(self, *args: Any) -> Any:
        """What `lsq_widgets.homework.ready_made.call_watched` gives, in the student's process."""
        return self._variables.use("call_watched", self, *args)


def _copy_changes(ours: Any, theirs: Any) -> None:
    """Repeat on a test's list, dict or array what the student's function did to its copy."""
    if type(ours) is not type(theirs) or encode(ours, id) == encode(theirs, id):
        return
    if isinstance(ours, dict | set):
        ours.clear()
        ours.update(theirs)
    elif isinstance(ours, list) or getattr(ours, "shape", None):
        ours[:] = theirs
