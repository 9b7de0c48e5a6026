"""Arithmetic with no rounding, in Python's unbounded integers.

In floats, nΣx² − (Σx)² loses every figure on timestamps. In integers it loses none.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data import Floats

Integers = NDArray[Any]  # of Python ints
_WIDE = Context(prec=30)
_CHUNK = 4096  # points evaluated at once, so that long integers never fill the memory


@dataclass(frozen=True)
class Scaled:
    """Numbers held exactly, as `integers` / `scale`."""

    integers: Integers
    scale: int

    def fraction(self, row: int) -> Fraction:
        return Fraction(self.integers[row], self.scale)

    def less(self, origin: Fraction) -> Floats:
        """Each number minus `origin`, so that a large offset costs no figures."""
        return Polynomial([-origin, Fraction(1)]).values(self)


def is_typed(value: float) -> bool:
    """Whether a float is a decimal short enough to be what somebody wrote down."""
    return float(f"{value:.15g}") == value


def scaled(values: Floats) -> Scaled:
    """Typed decimals at face value (0.1 is 1/10), and computed floats just as they are."""
    largest = np.abs(values).max(initial=0)
    if largest < 1e15:
        scale = 10 ** min(22, 14 - math.floor(math.log10(largest or 1)))
        shifted = np.rint(values * float(scale))
        if np.array_equal(shifted / float(scale), values):
            whole = shifted.astype(np.int64)
            common = math.gcd(int(np.gcd.reduce(whole)), scale) if largest else 1
            return Scaled((whole // common).astype(object), scale // common)
    numbers = values.tolist()
    if all(map(is_typed, numbers)):
        ratios = [Decimal(repr(number)).as_integer_ratio() for number in numbers]
        scale = math.lcm(*{below for _, below in ratios})
        return Scaled(
            np.array([above * (scale // below) for above, below in ratios], object), scale
        )
    mantissas, exponents = np.frexp(values)
    places = max(0, 53 - int(exponents.min()))
    whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
    return Scaled(whole << (exponents + (places - 53)).astype(object), 1 << places)


def to_float(above: Fraction | int, below: int = 1) -> float:
    """The nearest float to above / below, which may be infinite."""
    try:
        return float(above / below)
    except OverflowError:
        return math.inf if above > 0 else -math.inf


def square_root(value: Fraction) -> Fraction:
    """To 30 figures."""
    return Fraction(_WIDE.divide(value.numerator, value.denominator).sqrt(_WIDE))


def eliminate(rows: list[Any]) -> Iterator[tuple[Any, int]]:
    """Bareiss's elimination, in place, of the sums of products of some columns.

    The square part of `rows` ends as its determinant times the identity. Each step gives one of
    Gram–Schmidt's orthogonal mixtures of the columns, and its squared length. It cannot go on
    past a length of zero.
    """
    size, previous = len(rows), 1
    rows[:] = np.hstack([np.array(rows, object), np.eye(size, dtype=object)])
    for step in range(size):
        pivot = rows[step]
        yield pivot[-size:], previous * pivot[step]
        rows[:] = [(row * pivot[step] - row[step] * pivot) // previous for row in rows]
        rows[step] = pivot
        previous = pivot[step]


def combination(multiples: Sequence[Fraction | int], columns: Sequence[Scaled]) -> Floats:
    """Σ multiple × column, with every value rounded once, at the end."""
    terms = [Fraction(m, column.scale) for m, column in zip(multiples, columns, strict=True)]
    below = math.lcm(*(term.denominator for term in terms))
    above: Any = sum(int(t * below) * c.integers for t, c in zip(terms, columns, strict=True))
    return np.array([to_float(value, below) for value in above])


@dataclass(frozen=True)
class Polynomial:
    """c₀ + c₁x + c₂x² + …, with every value rounded once, at the end."""

    coefficients: Sequence[Fraction]

    def __call__(self, x: Floats) -> Floats:
        return self.values(scaled(x))

    def values(self, x: Scaled, y: Scaled | None = None) -> Floats:
        """ŷ at each x, less y if that is given."""
        terms = [c / x.scale**power for power, c in enumerate(self.coefficients)]
        below = math.lcm(y.scale if y else 1, *(term.denominator for term in terms))
        whole = np.array([int(term * below) for term in reversed(terms)], object)
        results = np.empty(len(x.integers))
        for start in range(0, len(results), _CHUNK):
            rows = slice(start, start + _CHUNK)
            above = np.polyval(whole, x.integers[rows])
            if y:
                above -= y.integers[rows] * (below // y.scale)
            results[rows] = [to_float(value, below) for value in above]
        return results

    def about(self, origin: Fraction) -> "Polynomial":
        """The same curve in powers of (x − origin)."""
        shifted = list(self.coefficients)
        for lowest in range(len(shifted)):  # each division by (x − origin) leaves one coefficient
            for k in reversed(range(lowest, len(shifted) - 1)):
                shifted[k] += origin * shifted[k + 1]
        return Polynomial(shifted)
