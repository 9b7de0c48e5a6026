"""Random-looking whole numbers that are the same on every machine and in every version."""

import hashlib
from fractions import Fraction


class Dice:
    """Throw k is the SHA-256 of the seed and k. Students' numbers rest on this: never change it."""

    def __init__(self, *seed: object) -> None:
        self._seed = "\n".join(map(str, seed))
        self._throws = 0

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        self._throws += 1
        digest = hashlib.sha256(f"{self._seed}\n{self._throws}".encode()).digest()
        return low + int.from_bytes(digest) % (high - low + 1)

    def sample(self, values: list[int], count: int) -> list[int]:
        """Different values, in rising order."""
        left = list(values)
        return sorted(left.pop(self.between(0, len(left) - 1)) for _ in range(count))

    def bell(self) -> Fraction:
        """Mean 0, standard deviation 1 and nearly normal: the sum of three flat throws."""
        return Fraction(sum(self.between(-1000, 1000) for _ in range(3)), 1000)
