"""Stand-ins, on the tests' side, for the functions and objects in a student's process."""

from collections.abc import Callable, Iterator
from functools import partialmethod
from typing import Any

from .inside.values import encode


class Remote:
    """An object of the student's. It can be asked for data, but is equal only to itself."""

    def __init__(self, use: Callable[..., Any], number: int) -> None:
        self._session_use, self._number = use, number

    def _use(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        return self._session_use(action, self, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        # NumPy would take a student's __array_interface__ as an address in our memory.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._use("getattr", name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._use("list"))

    __getitem__ = partialmethod(_use, "getitem")
    __len__ = partialmethod(_use, "len")
    __float__ = partialmethod(_use, "float")
    __int__ = partialmethod(_use, "int")
    __bool__ = partialmethod(_use, "bool")
    __str__ = partialmethod(_use, "str")


class RemoteFunction(Remote):
    __call__ = partialmethod(Remote._use, "call")
    # What `lsq_widgets.homework.ready_made.call_watched` gives, in the student's process.
    call_watched = partialmethod(Remote._use, "call_watched")


def copy_changes(ours: Any, theirs: Any) -> None:
    """Repeat on a test's list, dict or array what the student's function did to its copy."""
    if type(ours) is not type(theirs) or encode(ours, id) == encode(theirs, id):
        return
    if isinstance(ours, dict | set):
        ours.clear()
        ours.update(theirs)
    elif isinstance(ours, list) or getattr(ours, "shape", None):
        ours[:] = theirs
