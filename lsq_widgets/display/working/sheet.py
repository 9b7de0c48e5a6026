"""The exact sums behind a worked solution, and their table."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from ...data import Pairs
from ...fitting import Fit, format_number
from ...fitting.exact import is_typed
from ...fitting.polynomial import Solution
from .markup import MOST_ROWS, Step, table
from .writer import Writer

# Each column is xʲyᵏ, given as (j, k).
_LINE_COLUMNS = [(1, 0), (0, 1), (1, 1), (2, 0)]
_PARABOLA_COLUMNS = [(1, 0), (0, 1), (2, 0), (3, 0), (4, 0), (1, 1), (2, 1)]


class Sheet:
    """A fit to some powers of x, in the given letters for x, y and the coefficients."""

    def __init__(
        self, pairs: Pairs, powers: range, letters: str, columns: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.columns = columns or (_PARABOLA_COLUMNS if len(powers) == 3 else _LINE_COLUMNS)
        self.n, self.powers = len(pairs), powers
        self.x, self.y, self.unknowns = letters[0], letters[1], letters[2:][powers[0] : powers.stop]
        self.solution = Solution(pairs, powers)
        self.total = cache(self._total)
        self.typed = all(map(is_typed, [*pairs.x, *pairs.y]))
        # Logarithms are rounded, which would leave 10⁻¹⁷ where a perfect curve has 0.
        self.dust = Fraction(0 if self.typed else 16 * np.spacing(np.abs(pairs.y).max()))
        reach = Fraction(np.abs(pairs.x).max())
        exact = self.solution.polynomial.coefficients
        self.coefficients = [exact[k] * (abs(exact[k]) * reach**k > self.dust) for k in powers]
        # Subtracting nearly equal sums cancels their leading figures, so write that many more.
        lost_in_y = self._figures_lost(0, 1) // (1 if (0, 2) in self.columns else 2)
        digits = 6 + max(self._figures_lost(1, 0) * powers[-1], lost_in_y)
        self.sums = Writer(digits, 60 if self.typed else digits)
        self.answers = Writer(digits - 1, digits + 4 if self.typed else digits - 1)

    def _total(self, x_power: int, y_power: int) -> Fraction:
        x, y = self.solution.x, self.solution.y
        products = x.integers**x_power @ y.integers**y_power
        return Fraction(products, x.scale**x_power * y.scale**y_power)

    def _figures_lost(self, x_power: int, y_power: int) -> int:
        squares = self.n * self.total(2 * x_power, 2 * y_power)
        spread = squares - self.total(x_power, y_power) ** 2
        return len(str(squares // spread)) - 1 if spread and 0 in self.powers else 0

    def term(self, x_power: int, y_power: int) -> str:
        factors = ((self.x, x_power), (self.y, y_power))
        return "".join(["", letter, f"{letter}^{k}"][min(k, 2)] for letter, k in factors)

    def sum_name(self, x_power: int, y_power: int) -> str:
        return rf"\Sigma {self.term(x_power, y_power)}"

    def table(self, meanings: Mapping[str, str] = {}, original: Fit | None = None) -> Step:
        """The table of sums. Where X or Y has one of `meanings`, the `original` column is added."""
        summed = {self.term(*column): column for column in self.columns}
        names = ["x", "y", *(name for name in summed if name not in ("x", "y"))]

        def cell(name: str, index: int) -> str:
            if name not in summed:
                return format_number(getattr(original, name)[index], 15)
            j, k = summed[name]
            return self.sums.text(
                self.solution.x.fraction(index) ** j * self.solution.y.fraction(index) ** k
            )

        headers = [f"{n} = {meanings[n]}" if n in meanings else n for n in names]
        totals = [self.sums.text(self.total(*summed[n])) if n in summed else "" for n in names]
        remark = f"There are $n = {self.n}$ points."
        if self.n > MOST_ROWS:
            remark += " Only some rows are shown, but the sums include them all."
        if not self.typed:
            remark += " Long decimals are shown rounded; the calculation keeps every figure."
        written = table(headers, lambda index: [cell(n, index) for n in names], self.n, totals)
        return Step("Make the table", remark, [written])
