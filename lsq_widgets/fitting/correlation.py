"""Pearson's r and Spearman's ρ."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats, Numbers, as_numbers
from .exact import scaled, square_root, to_float
from .notation import in_full, short_of_one
from .polynomial import given_pairs
from .spread import coverage_factor

MOST_COUNTED = 10  # pairs, up to which Spearman's p is exact


@dataclass(frozen=True, eq=False, repr=False)
class Correlation:
    """A correlation coefficient `r` of the values, or of their ranks if `ranked`."""

    r: float
    ranked: bool
    _pairs: Pairs
    _unexplained: float  # 1 − r², which r itself has lost when it is near 1

    @property
    def n(self) -> int:
        return len(self._pairs)

    @property
    def exact(self) -> bool:
        """Whether `p_value` comes from counting every order, and not from Student's t."""
        return self.ranked and self.n <= MOST_COUNTED

    @cached_property
    def p_value(self) -> float:
        """The chance of a coefficient this far from 0, either way, if x and y are unrelated."""
        if self.exact:
            return _share_of_orders(self._pairs.x, self._pairs.y)
        if self.n == 2:
            return 1.0
        from scipy.special import stdtr

        t = (
            abs(self.r) * math.sqrt((self.n - 2) / self._unexplained)
            if self._unexplained
            else math.inf
        )
        return 2 * float(stdtr(self.n - 2, -t))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """By Fisher's z; for ranks, with the variance of Bonett and Wright (2000)."""
        if self.n < 4:
            raise DataError(
                f"An interval for a correlation needs at least 4 pairs, and there are {self.n}."
            )
        variance = (1 + self.ranked * self.r**2 / 2) / (self.n - 3)
        reach = coverage_factor(level, None) * math.sqrt(variance)
        z = math.atanh(self.r) if abs(self.r) < 1 else self.r * math.inf
        return math.tanh(z - reach), math.tanh(z + reach)

    def __repr__(self) -> str:
        return f"{'ρ' if self.ranked else 'r'} = {short_of_one(self.r)}"


def pearson(x: Numbers | Pairs, y: Numbers | None = None) -> Correlation:
    """Pearson's r: how close the points lie to a straight line, from −1 to 1."""
    return _correlation(_varying(x, y), ranked=False)


def spearman(x: Numbers | Pairs, y: Numbers | None = None) -> Correlation:
    """Spearman's ρ, which is Pearson's r of the ranks: how steadily y rises or falls with x."""
    pairs = _varying(x, y)
    return _correlation(Pairs(ranks(pairs.x), ranks(pairs.y)), ranked=True)


def ranks(values: Numbers) -> Floats:
    """1 for the smallest value, and so on upwards. Tied values share the mean of their ranks."""
    _, groups, sizes = np.unique(as_numbers(values, "x"), return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]


def _varying(x: Numbers | Pairs, y: Numbers | None) -> Pairs:
    pairs = given_pairs(x, y, None)
    if len(pairs) < 2:
        raise DataError("A correlation needs at least two pairs. Add more data.")
    for name, values in (("x", pairs.x), ("y", pairs.y)):
        if values.min() == values.max():
            raise DataError(
                f"All the {name} values are equal (every one is {in_full(values[0])}). A constant "
                "does not vary with anything, so the correlation is 0/0, which is undefined."
            )
    return pairs


def _correlation(pairs: Pairs, ranked: bool) -> Correlation:
    x, y = scaled(pairs.x).integers, scaled(pairs.y).integers
    sxy, sxx, syy = (len(x) * (u @ v) - u.sum() * v.sum() for u, v in ((x, y), (x, x), (y, y)))
    squared = Fraction(sxy**2, sxx * syy)
    r = to_float(square_root(squared)) * (-1 if sxy < 0 else 1)
    return Correlation(r, ranked, pairs, to_float(1 - squared))


def _share_of_orders(x_ranks: Floats, y_ranks: Floats) -> float:
    """The share of all n! pairings of these ranks whose ρ is at least as far from 0.

    Pairings that have used up the same y ranks are counted together, by their Σxy so far.
    """
    n = len(x_ranks)
    x, y = ((2 * each - (n + 1)).astype(int) for each in (x_ranks, y_ranks))
    reach = int(max(x @ x, y @ y))  # no part of Σxy can be larger
    totals = np.arange(-reach, reach + 1)
    ways = np.zeros((1 << n, len(totals)), dtype=np.int64)
    ways[0, reach] = 1
    used = np.arange(1 << n)
    for step in range(n):
        for k in range(n):
            before = used[(np.bitwise_count(used) == step) & (used >> k & 1 == 0)]
            ways[before | 1 << k] += np.roll(ways[before], x[step] * y[k], axis=1)
    return int(ways[-1, np.abs(totals) >= abs(x @ y)].sum()) / math.factorial(n)
