"""Pearson's r and Spearman's ρ."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data import DataError, Floats, Numbers, Pairs, as_numbers
from .exact import square_root, to_float
from .notation import in_full, short_of_one
from .polynomial import Solution, given_pairs
from .spread import coverage_factor

# Spearman's p is exact if x or y has at most this many different values, and counting takes at
# most this many steps. Ten pairs never take so many.
MOST_COUNTED = 10
_MOST_STEPS = 1_000_000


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
        return self._counted_p is not None

    @cached_property
    def p_value(self) -> float:
        """The chance of a coefficient this far from 0, either way, if x and y are unrelated."""
        if self._counted_p:
            return self._counted_p
        if self.n == 2:
            return 1.0
        from scipy.special import betainc

        by_t = float(betainc(self.n / 2 - 1, 0.5, self._unexplained))  # Student's t, in terms of r
        if not self.ranked:
            return by_t
        # The orders that only swap tied values give this very ρ, so p is at least their share.
        swaps = max(sum(math.lgamma(size + 1) for size in ties) for ties in self._ties)
        return max(by_t, math.exp(swaps - math.lgamma(self.n + 1)), math.ulp(0))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """By Fisher's z; for ranks, with the variance of Bonett and Wright (2000)."""
        if self.n < 4:
            raise DataError(
                f"An interval for a correlation needs at least 4 pairs, and there are {self.n}."
            )
        if abs(self.r) == 1:
            raise DataError(
                f"There is no interval for {self}: its formula would claim that the true "
                "correlation is certainly perfect, which no sample can show. Add more pairs."
            )
        if self.ranked and max(map(max, self._ties)) > self.n / 2:
            raise DataError(
                "More than half of the x values, or of the y values, are the same. With so many "
                "ties, the interval for ρ would be too narrow. Use its p_value."
            )
        variance = (1 + self.ranked * self.r**2 / 2) / (self.n - 3)
        z, reach = math.atanh(self.r), coverage_factor(level, None) * math.sqrt(variance)
        return math.tanh(z - reach), math.tanh(z + reach)

    @property
    def _ties(self) -> list[Collection[int]]:
        """For x and for y, how often each different value occurs."""
        return [Counter(values).values() for values in (self._pairs.x, self._pairs.y)]

    @cached_property
    def _counted_p(self) -> float | None:
        in_x, in_y = map(len, self._ties)
        if not self.ranked or min(in_x, in_y) > MOST_COUNTED:
            return None
        x, y = self._pairs.x, self._pairs.y
        return _share_of_orders(x, y) if in_y < in_x else _share_of_orders(y, x)

    def __repr__(self) -> str:
        return f"{'ρ' if self.ranked else 'r'} = {short_of_one(self.r)}"


def pearson(x: Numbers | Pairs, y: Numbers | None = None) -> Correlation:
    """Pearson's r: how close the points lie to a straight line, from −1 to 1."""
    pairs = _varying(x, y)
    line = Solution(pairs)
    r = to_float(square_root(line.r_squared)) * (-1 if line.coefficients[1] < 0 else 1)
    return Correlation(r, False, pairs, to_float(1 - line.r_squared))


def spearman(x: Numbers | Pairs, y: Numbers | None = None) -> Correlation:
    """Spearman's ρ, which is Pearson's r of the ranks: how steadily y rises or falls with x."""
    pairs = _varying(x, y)
    return replace(pearson(ranks(pairs.x), ranks(pairs.y)), ranked=True)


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
    return Pairs(pairs.x, pairs.y)  # a correlation takes no notice of error bars


def _share_of_orders(x_ranks: Floats, y_ranks: Floats) -> float | None:
    """The share of all orders of y whose ρ is at least as far from 0, or None if too slow to count.

    Each x takes a y in turn. Orders that leave the same y ranks unused are counted together, by
    their Σxy so far.
    """
    # In a browser, NumPy's `int` has only 32 bits.
    x, y = ((2 * each - (len(each) + 1)).astype(np.int64) for each in (x_ranks, y_ranks))
    values, counts = np.unique(y, return_counts=True)
    ways, steps = {tuple(counts.tolist()): Counter({0: 1})}, 0
    # While tied x values go first, the unused ranks settle Σxy, so there are few sums to hold.
    for rank, repeats in Counter(x.tolist()).most_common():
        for _ in range(repeats):
            before, ways = ways, defaultdict(Counter)
            for unused, totals in before.items():
                for k in np.flatnonzero(unused):
                    after = ways[*unused[:k], unused[k] - 1, *unused[k + 1 :]]
                    product = rank * int(values[k])
                    after.update({total + product: count for total, count in totals.items()})
                    steps += len(totals) + 20
                if steps > _MOST_STEPS:
                    return None
    (totals,) = ways.values()
    observed = abs(x @ y)
    return sum(count for total, count in totals.items() if abs(total) >= observed) / totals.total()
