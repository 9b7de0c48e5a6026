"""Values as JSON, for the trip between a student's process and the tests.

Only the contents travel. A subclass arrives as its plain base, so no method of a student's takes
part in a comparison. Anything else stays where it is, and travels as a number that refers to it.
"""

import math
import sys
from collections import namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Number, Real
from typing import Any

NO_CHECK = (
    "check cannot run in the sandbox. If a test depends on it through other code, "
    'give that test the cell tag "outside-sandbox".'
)
MOST_ITEMS = 500_000
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_WRITTEN_OUT: dict[str, Any] = {"complex": complex, "fraction": Fraction, "decimal": Decimal}
_record: Any = lru_cache(namedtuple)
_ARRAY_KINDS = "biufc"


def encode(value: Any, refer: Callable[[Any], int]) -> Any:
    """`refer` gives the number for an object that is not plain data, or is too large to send."""
    left = MOST_ITEMS

    def spend(items: int) -> None:
        nonlocal left
        left -= items
        if left < 0:
            raise OverflowError

    def walk(item: Any) -> Any:
        spend(1)
        numpy = sys.modules.get("numpy")
        if item is None or type(item) is bool:
            return item
        if numpy and isinstance(item, numpy.ndarray | numpy.generic):
            spend(item.size)
            array = numpy.asarray(item)
            if array.dtype.char in "gG":  # Python has no long double for tolist() to give.
                array = array.astype(float if array.dtype.char == "g" else complex)
            kind = "array" if isinstance(item, numpy.ndarray) else "scalar"
            return [kind, array.dtype.str, array.shape, walk(array.ravel().tolist())]
        if isinstance(item, float):
            return float.__float__(item)
        if isinstance(item, int):
            spend(int.bit_length(item) // 8)
            return ["int", hex(item)]
        if isinstance(item, str):
            spend(len(item) // 8)
            return item
        if isinstance(item, bytes):
            spend(len(item) // 8)
            return ["bytes", item.hex()]
        for name, number in _WRITTEN_OUT.items():
            if isinstance(item, number):
                return [name, str(number(item))]
        if isinstance(item, Real):
            return float(item)
        if isinstance(item, range | slice):
            return [type(item).__name__, walk((item.start, item.stop, item.step))]
        if isinstance(item, dict):
            return ["dict", [[walk(key), walk(part)] for key, part in item.items()]]
        if isinstance(item, tuple) and hasattr(item, "_fields"):
            return ["record", item._fields, [walk(part) for part in item]]
        for name, collection in _COLLECTIONS.items():
            if isinstance(item, collection):
                return [name, [walk(part) for part in item]]
        return ["..."] if item is ... else ["object", refer(item), callable(item)]

    try:
        return walk(value)
    except Exception:  # Too large, too deep, or a method of the student's failed.
        return ["object", refer(value), False]


def decode(data: Any, resolve: Callable[[int, bool], Any]) -> Any:
    """`resolve(number, is_callable)` gives what stands for an object. Bad data raise an error."""

    def walk(item: Any) -> Any:
        match item:
            case None | bool() | float() | str():
                return item
            case ["..."]:
                return ...
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["bytes", str(digits)]:
                return bytes.fromhex(digits)
            case [str(name), str(digits)] if name in _WRITTEN_OUT:
                return _WRITTEN_OUT[name](digits)
            case ["range" | "slice" as kind, parts]:
                return (range if kind == "range" else slice)(*walk(parts))
            case ["dict", list(pairs)]:
                return {walk(key): walk(part) for key, part in pairs}
            case ["record", list(fields), list(parts)]:
                return _record("Record", tuple(fields), rename=True)(*map(walk, parts))
            case [str(name), list(parts)] if name in _COLLECTIONS:
                return _COLLECTIONS[name](map(walk, parts))
            case ["array" | "scalar" as kind, str(dtype), list(shape), ["list", _] as parts]:
                array = _array(walk(parts), dtype).reshape(shape)
                return array if kind == "array" else array[()]
            case ["object", int(number), bool(is_callable)]:
                return resolve(number, is_callable)
        raise ValueError("not an encoded value")

    return walk(data)


def final_value(value: Any) -> float | bool | None:
    """The number or truth that a cell ends in, if it ends in one. NaN if it is no real number."""
    if type(value).__module__.startswith("numpy") and getattr(value, "size", 0) == 1:
        value = value.item()
    if isinstance(value, bool):
        return value
    try:
        return float(value) if isinstance(value, Number) else None  # type: ignore[arg-type]
    except (OverflowError, TypeError, ValueError):
        return math.nan


def _array(items: list[Any], dtype: str) -> Any:
    import numpy

    kind = numpy.dtype(dtype).kind
    return numpy.array(items, dtype if kind in _ARRAY_KINDS else str if kind == "U" else object)
