"""Exact numbers written out for a worked solution: in full where that is readable."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from ...fitting import format_number
from .markup import in_math

_LONGEST_FRACTION = 10**7


@dataclass(frozen=True)
class Writer:
    """Writes a decimal of up to `exact_digits` figures in full, and rounds others to `digits`."""

    digits: int
    exact_digits: int

    def is_exact(self, value: Fraction) -> bool:
        return _decimal(value, self.exact_digits) == value

    def text(self, value: Fraction) -> str:
        number = _decimal(value, self.exact_digits + 20)
        # An exact number may end in a few zeros. After rounding, zeros would pass for exact.
        in_full = max(len(number.as_tuple().digits) + 9, 15)
        return format_number(number, in_full if self.is_exact(value) else self.digits)

    def latex(self, value: Fraction) -> str:
        return in_math(self.text(value))

    def factor(self, value: Fraction) -> str:
        """Bracketed where it could be misread after an operator or before a power."""
        written = self.latex(value)
        return f"({written})" if value < 0 or "times" in written else written

    def fraction(self, value: Fraction, leading: bool = False) -> str:
        """As a factor, but an endless decimal stays a fraction so that nothing is rounded early."""
        if self.is_exact(value) or not self._has_fraction(value):
            return self.latex(value) if leading else self.factor(value)
        return rf"\left({_ratio(value)}\right)" if value < 0 and not leading else _ratio(value)

    def equals(self, value: Fraction) -> str:
        """Such as "= 0.6" or "≈ 3.8286"."""
        return ("= " if self.is_exact(value) else r"\approx ") + self.latex(value)

    def result(self, value: Fraction, after: str = "") -> str:
        """Such as "= 134/35 ≈ 3.8286", leaving out the fraction if `after` has just shown it."""
        shown = self._has_fraction(value) and value.denominator > 1 and _ratio(value) != after
        return (f"= {_ratio(value)} " if shown else "") + self.equals(value)

    def exponential(self, value: Fraction) -> str:
        """Such as "exp(0.69315) ≈ 2", even where a float would underflow."""
        # Only the figures after the point decide the figures of the result.
        digits = max(self.digits, len(str(int(abs(value)))) + 4)
        asked = rf"\exp({Writer(digits, digits).latex(value)}) \approx "
        tens, rest = divmod(float(value) / math.log(10), 1)
        if abs(tens) < 300:
            return asked + self.latex(Fraction(math.exp(value)))
        return asked + rf"{10**rest:.5g} \times 10^{{{tens:.0f}}}"

    def _has_fraction(self, value: Fraction) -> bool:
        short = value.denominator < _LONGEST_FRACTION and abs(value.numerator) < 10**9
        return short and self.exact_digits > self.digits


def _decimal(value: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits)
    return context.normalize(context.divide(value.numerator, value.denominator))


def _ratio(value: Fraction) -> str:
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
