"""Gives a notebook 64-bit integers in WebAssembly, as it has on any other computer.

There NumPy's own have 32 bits, and overflow with no error: the sum of the cubes of ten years is
wrong. Only the notebook's calls are changed, as libraries rely on the size that they were built for.
"""

import ast
import builtins
import sys
from functools import partial
from typing import Any

# These, and every ufunc, would turn a list into 32-bit integers and calculate with it in one step.
_CALCULATES = (
    "accumulate convolve correlate cross cumprod cumsum diff dot inner kron matrix_power nanprod "
    "nansum outer polymul polyval prod reduce sum tensordot trace vander vdot"
)
# These refuse 64-bit counts.
_COUNTS = ("bincount", "choose", "repeat")


class WidenCalls(ast.NodeTransformer):
    """Turns each `f(x)` in a cell into `__lsq_widened__(f)(x)`."""

    def __init__(self) -> None:
        vars(builtins)["__lsq_widened__"] = _widened

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        node.func = ast.Call(ast.Name("__lsq_widened__"), [node.func], [])
        return node


def _widened(function: Any) -> Any:
    owner = getattr(function, "__self__", function)
    module = getattr(function, "__module__", None) or type(owner).__module__
    return partial(_call, function, owner) if str(module).startswith("numpy") else function


def _call(function: Any, owner: Any, /, *args: Any, **kwargs: Any) -> Any:
    numpy, name = sys.modules["numpy"], getattr(function, "__name__", "")

    def is_narrow(value: Any) -> bool:
        """Whether it is a 32-bit integer, an array of them, or a name of their type."""
        kind = getattr(value, "dtype", value)
        return value is numpy.int32 or (isinstance(kind, str | numpy.dtype) and kind == "int32")

    def widen(value: Any) -> Any:
        return value.astype("int64") if is_narrow(value) else value

    def prepare(value: Any) -> Any:
        if value is int:
            return numpy.int64
        if name in _COUNTS and getattr(value, "dtype", None) == "int64":
            narrow = value.astype("int32")
            return narrow if (narrow == value).all() else value
        calculates = isinstance(function, numpy.ufunc) or name in _CALCULATES.split()
        if calculates and isinstance(value, list | tuple | range | int):
            array = numpy.asarray(value)[()]
            return widen(array) if is_narrow(array) else value
        return value

    if any(map(is_narrow, (owner, *args, *kwargs.values()))):  # The student asked for 32 bits.
        return function(*args, **kwargs)
    if kwargs.get("dtype") is int:
        kwargs["dtype"] = numpy.int64
    result = function(*map(prepare, args), **kwargs)
    if type(result) is tuple:
        return tuple(map(widen, result))
    return widen(result) if isinstance(result, numpy.ndarray | numpy.generic) else result
