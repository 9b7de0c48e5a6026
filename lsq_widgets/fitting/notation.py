"""Numbers and equations as a person would write them."""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple, SupportsFloat

import numpy as np

from ..data import Floats

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def format_number(value: SupportsFloat, digits: int = 4) -> str:
    """`value` to `digits` significant figures: 0.6, −3.829, 56737, −3.717×10⁷."""
    number = _rounded(value, digits)
    power = number.adjusted()
    if not number.is_finite():
        text = str(number).replace("NaN", "undefined").replace("Infinity", "∞")
    elif -4 <= power < max(6, digits):
        text = f"{number:f}"
    else:
        text = f"{number:e}".partition("e")[0] + f"×10{superscript(power)}"
    return text.replace("-", "−")


def _rounded(value: SupportsFloat, digits: int) -> Decimal:
    # Adding 0 turns −0.0 into 0.0.
    number = value if isinstance(value, Decimal) else Decimal(float(value) + 0)
    # 56740 would pass for exact, so whole-number figures are never rounded away.
    whole = number.adjusted() + 1
    return Context(prec=whole if digits < whole <= 6 else digits).normalize(number)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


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
    return format_number(Decimal(repr(float(number) + 0)), 17)


class Form(NamedTuple):
    """One way to write a curve: its constants, their wording, and what a reader would compute."""

    constants: Sequence[float]
    write: Callable[[list[str]], str]
    compute: Callable[[Floats, Floats], Floats]
    most_digits: int = 17


@np.errstate(all="ignore")
def write_equation(forms: Iterable[Form], x: Floats, fitted: Floats, residuals: Floats) -> str:
    """The first form, with the fewest figures, from which a reader gets the fitted values back."""
    spread = max(np.ptp(fitted + residuals), np.ptp(fitted))
    allowed = min(spread / 1000, max(np.abs(residuals).mean() / 20, spread / 100_000))
    sample = np.argsort(fitted)[np.linspace(0, len(fitted) - 1, min(len(fitted), 50)).astype(int)]
    x, fitted = x[sample], fitted[sample]
    allowed += 2 * np.spacing(np.abs(fitted))

    def gives_back(form: Form, constants: Iterable[float], digits: int) -> np.bool:
        rounded = np.array([_rounded(value, digits) for value in constants], float)
        error = np.abs(form.compute(rounded, x) - fitted)
        return np.isfinite(rounded).all() and (error <= allowed).all()

    for form in forms:
        for constants in (_without_dust(form, x, fitted), form.constants):
            for digits in range(4, form.most_digits + 1):
                if gives_back(form, constants, digits):
                    return _written(form, constants, digits)
    return _written(form, form.constants, 16)


def _without_dust(form: Form, x: Floats, fitted: Floats) -> Floats:
    """With 0 for each constant, such as 3×10⁻¹⁸, that only the computer's rounding put there."""
    constants = np.array(form.constants)
    each_left_out = np.where(np.eye(len(constants)), 0, constants)
    changes = np.array([form.compute(each, x) for each in each_left_out])
    effects = np.abs(changes - form.compute(constants, x)).max(axis=1)
    return np.where(effects < 16 * np.spacing(np.abs(fitted).max()), 0, constants)


def _written(form: Form, constants: Iterable[float], digits: int) -> str:
    return "ŷ = " + form.write([format_number(value, digits) for value in constants])
