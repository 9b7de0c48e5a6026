"""Exact numbers written out for a worked solution: in full where that is readable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from ...fitting.notation import superscript

_LONGEST_FRACTION = 10**7


@dataclass(frozen=True)
class Writer:
    """Writes a decimal of up to `exact_digits` figures in full, and rounds others to `digits`."""

    digits: int
    exact_digits: int

    def is_exact(self, value: Fraction) -> bool:
        return self._decimal(value) == value

    def text(self, value: Fraction) -> str:
        figures, power = self._parts(value)
        return figures.replace("-", "−") + (f"×10{superscript(power)}" if power else "")

    def latex(self, value: Fraction) -> str:
        figures, power = self._parts(value)
        return figures + (rf" \times 10^{{{power}}}" if power else "")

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

    def combination(self, coefficients: Sequence[Fraction], letters: str) -> str:
        """Such as "5a + 15b"."""
        terms = []
        for value, letter in zip(coefficients, letters, strict=True):
            size = "" if abs(value) == 1 else self.factor(abs(value))
            terms.append(f"{'-' if value < 0 else '+'} {size}{letter}")
        return " ".join(terms).removeprefix("+ ")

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

    def _rounded_digits(self, value: Fraction) -> int:
        """10093 is easier to read than 1.009×10⁴."""
        return max(self.digits, len(str(round(abs(value))))) if abs(value) < 10**6 else self.digits

    def _decimal(self, value: Fraction) -> Decimal:
        for precision in (self.exact_digits, self._rounded_digits(value)):
            context = Context(prec=precision)
            number = context.divide(value.numerator, value.denominator).normalize(context)
            if number == value:
                break
        return number

    def _parts(self, value: Fraction) -> tuple[str, int]:
        number = self._decimal(value)
        sign, figures, _ = number.as_tuple()
        power = number.adjusted()
        # Zeros that rounding left before the point would pass for exact.
        longest = max(len(figures) + 9, 15) if number == value else self._rounded_digits(value)
        if -5 <= power < longest:
            return f"{number:f}", 0
        return f"{Decimal((sign, figures, 1 - len(figures))):f}", power


def _ratio(value: Fraction) -> str:
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
