"""Gives a notebook 64-bit integers in WebAssembly, as it has on any other computer.

There NumPy's own have 32 bits, and overflow with no error: the sum of the cubes of ten years is
wrong. Only the notebook's calls are changed, as libraries rely on 32 bits there.
"""

import ast
import builtins
import sys
from functools import partial
from typing import Any

# These, and every ufunc, would turn a list into 32-bit integers and calculate with it in one step.
_CALCULATES = (
    "accumulate convolve correlate cross cumprod cumsum diff dot einsum inner kron matrix_power "
    "nanprod nansum outer polymul polyval prod reduce sum tensordot trace vander vdot"
)
# These refuse an array of 64-bit counts, but take a list.
_COUNTS = "bincount choose repeat"


class WidenCalls(ast.NodeTransformer):
    """Turns each `f(x)` in a cell into `__lsq_widened__(f)(x)`, unless it asks for 32 bits."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if "int32" not in ast.dump(node):
            node.func = ast.Call(ast.Name("__lsq_widened__"), [node.func])  # type: ignore[call-arg]
        return node


def _widened(function: Any) -> Any:
    # A method that is written in C has no module, but its object's type has one.
    module = (
        getattr(function, "__module__", "") or type(getattr(function, "__self__", 0)).__module__
    )
    return partial(_call_numpy, function) if module.startswith("numpy") else function


def _call_numpy(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    numpy, name = sys.modules["numpy"], getattr(function, "__name__", "")
    calculates = isinstance(function, numpy.ufunc) or name in _CALCULATES.split()

    def prepare(value: Any) -> Any:
        if name in _COUNTS.split() and isinstance(value, numpy.ndarray):
            return value.tolist()
        if calculates and isinstance(value, list | tuple | range | int):
            return _wide(numpy.asarray(value))
        return numpy.int64 if value is int else value

    if kwargs.get("dtype") is int:
        kwargs["dtype"] = numpy.int64
    return _wide(function(*map(prepare, args), **kwargs))


def _wide(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_wide, value))
    return value.astype("int64") if getattr(value, "dtype", "") == "int32" else value


vars(builtins)["__lsq_widened__"] = _widened
