"""The exact sums behind a worked solution, and their table."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

import numpy as np

from ...data import Pairs
from ...fitting import Family, Fit, format_number
from ...fitting.exact import is_typed
from ...fitting.polynomial import LINE, Solution
from .markup import MOST_ROWS, step, table
from .writer import Writer

# A term is named by its factors: "xxy" is x²y, and "" is 1.
_LINE_COLUMNS = ["x", "y", "xy", "xx"]
_PARABOLA_COLUMNS = ["x", "y", "xx", "xxx", "xxxx", "xy", "xxy"]


class Sheet:
    """A fit to some powers of x, in the given letters for x, y and the coefficients."""

    def __init__(
        self, pairs: Pairs, family: Family = LINE, letters: str = "xyabc", y_squared: bool = False
    ) -> None:
        self.solution = Solution(pairs, family)
        self.n, powers = len(pairs), self.solution.powers
        self.terms = ["x" * power for power in powers]  # what each coefficient multiplies
        self.columns = _PARABOLA_COLUMNS if len(powers) == 3 else _LINE_COLUMNS
        self.x, self.y, self.unknowns = letters[0], letters[1], letters[2:][powers[0] : powers.stop]
        self.total = cache(self._total)
        self.typed = all(map(is_typed, [*pairs.x, *pairs.y]))
        # Logarithms are rounded, which would leave 10⁻¹⁷ where a perfect curve has 0.
        self.dust = Fraction(0 if self.typed else 16 * np.spacing(np.abs(pairs.y).max()))
        reach = Fraction(np.abs(pairs.x).max())
        exact = self.solution.polynomial.coefficients
        self.coefficients = [exact[k] * (abs(exact[k]) * reach**k > self.dust) for k in powers]
        # Subtracting nearly equal sums cancels their leading figures, so write that many more.
        lost_in_y = self._figures_lost("y")
        if y_squared:
            self.columns = [*self.columns, "yy"]
        else:
            lost_in_y //= 2
        digits = 6 + max(self._figures_lost("x") * powers[-1], lost_in_y)
        self.sums = Writer(digits, 60 if self.typed else digits)
        self.answers = Writer(digits - 1, digits + 4 if self.typed else digits - 1)

    def _total(self, term: str) -> Fraction:
        x, y, j, k = self.solution.x, self.solution.y, term.count("x"), term.count("y")
        return Fraction(x.integers**j @ y.integers**k, x.scale**j * y.scale**k)

    def spread(self, u: str, v: str) -> Fraction:
        """nΣuv − Σu Σv."""
        return self.n * self.total(u + v) - self.total(u) * self.total(v)

    def written_spread(self, u: str, v: str) -> str:
        """That formula, with the sums filled in."""
        uv, left, right = (self.sums.factor(self.total(term)) for term in (u + v, u, v))
        taken = f"{left}^2" if u == v else rf"{left} \times {right}"
        return rf"{self.n} \times {uv} - {taken}"

    def _figures_lost(self, term: str) -> int:
        squares, spread = self.n * self.total(term + term), self.spread(term, term)
        return len(str(squares // spread)) - 1 if spread and "" in self.terms else 0

    def written(self, term: str) -> str:
        """In this sheet's letters, such as X^2y."""
        lettered = term.replace("x", self.x).replace("y", self.y)
        return re.sub(r"(.)\1+", lambda run: f"{run[1]}^{len(run[0])}", lettered)

    def sum_name(self, term: str) -> str:
        return rf"\Sigma {self.written(term)}"

    def table(self, meanings: Mapping[str, str] = {}, original: Fit | None = None) -> str:
        """The table of sums. Where X or Y has one of `meanings`, the `original` column is added."""
        summed = {self.written(term): term for term in self.columns}
        names = ["x", "y", *(name for name in summed if name not in ("x", "y"))]

        def cell(name: str, index: int) -> str:
            if name not in summed:
                return format_number(getattr(original, name)[index], 15)
            factors = (getattr(self.solution, letter).fraction(index) for letter in summed[name])
            return self.sums.text(math.prod(factors, start=Fraction(1)))

        headers = [f"{n} = {meanings[n]}" if n in meanings else n for n in names]
        totals = [self.sums.text(self.total(summed[n])) if n in summed else "" for n in names]
        remark = f"There are $n = {self.n}$ points."
        if self.n > MOST_ROWS:
            remark += " Only some rows are shown, but the sums include them all."
        if not self.typed:
            remark += " Long decimals are shown rounded; the calculation keeps every figure."
        written = table(headers, lambda index: [cell(n, index) for n in names], self.n, totals)
        return step("Make the table", remark, written)
