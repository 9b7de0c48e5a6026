"""Numbers and equations as a person would write them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import SupportsFloat

import numpy as np

from ..data.pairs import Floats

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def format_number(value: SupportsFloat, digits: int = 4) -> str:
    """`value` to `digits` significant figures: 0.6, −3.829, 56737, −3.717×10⁷."""
    number = float(value)
    if math.isnan(number):
        return "undefined"
    if math.isinf(number):
        return "∞" if number > 0 else "−∞"
    figures, power = split_number(number, digits)
    return figures.replace("-", "−") + (f"×10{superscript(power)}" if power else "")


def split_number(number: float, digits: int) -> tuple[str, int]:
    """The figures to write, and the power of ten to write after them (0 for none)."""
    if number == 0:
        return "0", 0
    rounded = Decimal(f"{number:.{digits}g}")
    power = rounded.adjusted()
    if not -4 <= power < max(6, digits):
        return f"{rounded.scaleb(-power).normalize():f}", power
    # 56740 would pass for exact, so whole-number figures are never rounded away.
    return f"{number:.0f}" if power >= digits else f"{rounded:f}", 0


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def with_error(value: float, error: float) -> str:
    """As the lessons teach it: the error to two figures, and the value to the same place."""
    if not (0 < error < math.inf and math.isfinite(value)):
        return format_number(value)
    bar = Context(prec=2, rounding=ROUND_HALF_UP).create_decimal(repr(float(error)))
    place, wide = Decimal(1).scaleb(bar.adjusted() - 1), Context(prec=700, rounding=ROUND_HALF_UP)
    number, bar = (wide.quantize(each, place) for each in (Decimal(repr(float(value))), bar))
    # This turns −0.00 into 0.00. The format "z" would need a module that Pyodide leaves out.
    number = wide.plus(number)
    power = max(abs(number), bar).adjusted()
    if power >= -4 and (power < 6 or place <= 1):
        return f"{number:f} ± {bar:f}".replace("-", "−")
    number, bar = (wide.scaleb(each, -power) for each in (number, bar))
    return f"({number:f} ± {bar:f})×10{superscript(power)}".replace("-", "−")


def short_of_one(value: float) -> str:
    """r or R², with enough figures that only a perfect one is written as 1."""
    return format_number(value, next((k for k in range(4, 17) if abs(round(value, k)) != 1), 4))


def p_text(p: float) -> str:
    """Such as "p = 0.54". It is never 0 or 1, nor rounded onto the 0.05 or 0.95 that judge it."""
    if p < 0.0001:
        return "p < 0.0001"
    if p > 0.99:
        return "p > 0.99"
    digits = next((k for k in range(2, 8) if float(f"{p:.{k}g}") not in (0.05, 0.95)), 2)
    return f"p = {p:#.{digits}g}"


def written_sum(terms: Iterable[tuple[str, str]]) -> str:
    """Join (coefficient, symbol) terms, with no "+ −", "1x" or "0x"."""
    text = ""
    for coefficient, symbol in terms:
        size = coefficient.removeprefix("−")
        if size == "0":
            continue
        if size == "1" and symbol and symbol[0] != "/":
            term = symbol.lstrip()
        else:
            term = f"{size} {symbol.lstrip()}" if "×" in size and symbol else size + symbol
        sign = "+" if size == coefficient else "−"
        text += f" {sign} {term}" if text else sign.strip("+") + term
    return text or "0"


def shifted_x(origin: float, x: str = "x") -> str:
    """x, or (x − 2011)."""
    if origin == 0 and x == "x":
        return x
    return f"({x} {'−' if origin >= 0 else '+'} {in_full(abs(origin))})"


def in_full(number: float) -> str:
    """With every figure that the number has, and no more."""
    figures = len(Decimal(repr(float(number))).normalize().as_tuple().digits)
    whole = abs(number) < 1e15 and number == int(number)
    return format_number(number, 15 if whole else figures)


@dataclass(frozen=True)
class Form:
    """One way to write a curve: its constants, their wording, and what a reader would compute."""

    constants: Sequence[float]
    write: Callable[[list[str]], str]
    compute: Callable[[Floats, Floats], Floats]
    most_digits: int = 17


def write_equation(forms: Iterable[Form], x: Floats, fitted: Floats, residuals: Floats) -> str:
    """The first form, with the fewest figures, from which a reader gets the fitted values back."""
    spread = max(np.ptp(fitted + residuals), np.ptp(fitted))
    allowed = min(spread / 1000, max(np.abs(residuals).mean() / 20, spread / 100_000))
    sample = np.argsort(fitted)[np.linspace(0, len(fitted) - 1, min(len(fitted), 50)).astype(int)]
    x, fitted = x[sample], fitted[sample]
    for form in forms:
        for candidate in (_without_dust(form, x, fitted), form):
            for digits in range(4, form.most_digits + 1):
                if _reproduces(candidate, digits, x, fitted, allowed):
                    return _written(candidate, digits)
    return _written(form, 16)


def _without_dust(form: Form, x: Floats, fitted: Floats) -> Form:
    """With 0 for each constant, such as 3×10⁻¹⁸, that only the computer's rounding put there."""
    constants = np.array(form.constants)
    dust = 16 * np.spacing(np.abs(fitted).max())
    with np.errstate(all="ignore"):
        whole = form.compute(constants, x)
        effects = [
            np.abs(form.compute(np.where(left_out, 0, constants), x) - whole).max()
            for left_out in np.eye(len(constants), dtype=bool)
        ]
    return replace(form, constants=np.where(np.less(effects, dust), 0, constants).tolist())


def _reproduces(form: Form, digits: int, x: Floats, fitted: Floats, allowed: float) -> bool:
    if not np.isfinite(form.constants).all():
        return False
    rounded = [float("{}e{}".format(*split_number(value, digits))) for value in form.constants]
    with np.errstate(all="ignore"):
        error = np.abs(form.compute(np.array(rounded), x) - fitted)
    return bool((error <= allowed + 2 * np.spacing(np.abs(fitted))).all())


def _written(form: Form, digits: int) -> str:
    return "ŷ = " + form.write([format_number(value, digits) for value in form.constants])
