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
_MOST_ITEMS = 500_000
_NUMBERS: dict[str, Any] = {"complex": complex, "fraction": Fraction, "decimal": Decimal}
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_record: Any = lru_cache(namedtuple)


def encode(value: Any, refer: Callable[[Any], int]) -> Any:
    """A value that JSON cannot hold as it is becomes a list: its kind, and then its parts.

    `refer` gives the number for an object that is not plain data, or is too large to send.
    """
    left = _MOST_ITEMS

    def spend(items: int) -> None:
        nonlocal left
        left -= items
        if left < 0:
            raise OverflowError

    def walk(item: Any) -> Any:
        spend(1)
        numpy = sys.modules.get("numpy")
        if numpy and isinstance(item, numpy.ndarray | numpy.generic):
            spend(item.size)
            array = numpy.asarray(item)
            if array.dtype.char in "gG":  # Python has no long double for tolist() to give.
                array = array.astype(float if array.dtype.char == "g" else complex)
            shape = walk(array.shape) if isinstance(item, numpy.ndarray) else None
            return ["numpy", walk(array.ravel().tolist()), array.dtype.str, shape]
        match item:
            case None | bool() | float():
                return item
            case str():
                spend(len(item) // 8)
                return item
            case int():
                spend(item.bit_length() // 8)
                return ["int", hex(item)]
            case bytes():
                return ["bytes", walk(item.hex())]
            case range() | slice():
                return [type(item).__name__, *map(walk, (item.start, item.stop, item.step))]
            case dict():
                return ["dict", walk(list(item)), walk(list(item.values()))]
        if isinstance(item, tuple) and hasattr(item, "_fields"):
            return ["record", walk(tuple(item._fields)), *map(walk, item)]
        for name, number in _NUMBERS.items():
            if isinstance(item, number):
                return [name, str(number(item))]
        for name, collection in _COLLECTIONS.items():
            if isinstance(item, collection):
                return [name, *map(walk, item)]
        if isinstance(item, Real):
            return float(item)
        return ["..."] if item is ... else ["object", refer(item), callable(item)]

    try:
        return walk(value)
    except Exception:  # Too large, too deep, or a method of the student's failed.
        return ["object", refer(value), False]


def decode(data: Any, resolve: Callable[[int, bool], Any]) -> Any:
    """`resolve(number, is_callable)` gives what stands for an object. Bad data raise an error."""
    if not isinstance(data, list):
        return data
    kind, *parts = (decode(part, resolve) for part in data)
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](parts)
    return resolve(*parts) if kind == "object" else _BUILDERS[kind](*parts)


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


def _array(items: list[Any], dtype: str, shape: tuple[int, ...] | None) -> Any:
    """With no shape, it is one of NumPy's scalars."""
    import numpy

    wanted = numpy.dtype(str(dtype))
    other = str if wanted.kind == "U" else object
    array = numpy.array(items, wanted if wanted.kind in "biufc" else other)
    return array.reshape(())[()] if shape is None else array.reshape(shape)


_BUILDERS: dict[str, Callable[..., Any]] = _NUMBERS | {
    "...": lambda: ...,
    "int": lambda digits: int(digits, 16),
    "bytes": bytes.fromhex,
    "range": range,
    "slice": slice,
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "record": lambda fields, *parts: _record("Record", fields, rename=True)(*parts),
    "numpy": _array,
}
