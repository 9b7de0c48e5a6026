"""Random-looking numbers that are the same on every machine and in every version."""

import hashlib
from collections.abc import Iterable
from fractions import Fraction
from typing import Any


class Dice:
    """Throw k is the SHA-256 of the seed and k. Students' numbers rest on this: never change it."""

    def __init__(self, *seed: object) -> None:
        self._seed = "\n".join(map(str, seed))
        self._throws = 0

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        if low > high or low % 1 or high % 1:
            raise ValueError(
                "Give the dice the smaller number first. dice.between takes two whole numbers; "
                "for decimals, write dice.decimal(0.15, 0.4, 2)."
            )
        self._throws += 1
        digest = hashlib.sha256(f"{self._seed}\n{self._throws}".encode()).digest()
        return low + int.from_bytes(digest) % (high - low + 1)

    def decimal(self, low: float, high: float, places: int = 1) -> float:
        """A number from low to high, with so many decimal places."""
        unit = 10**places
        return self.between(round(low * unit), round(high * unit)) / unit

    def choice(self, *options: Any) -> Any:
        return options[self.between(0, len(options) - 1)]

    def sample(self, values: Iterable[int], count: int) -> list[int]:
        """Some of the values, in the order in which they were drawn."""
        left = list(values)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(count)]

    def bell(self) -> Fraction:
        """Mean 0, standard deviation 1 and nearly normal: the sum of three flat throws."""
        return Fraction(sum(self.between(-1000, 1000) for _ in range(3)), 1000)
