"""The straight line ŷ = a + bx."""

import math
from dataclasses import replace
from fractions import Fraction
from numbers import Rational, Real
from typing import NoReturn

from ..data import DataError, Numbers, Pairs, check_paired, error_bars, quoted
from .both_errors import york_line
from .criteria import best_line
from .exact import to_float
from .fit import Fit
from .notation import format_number
from .polynomial import LINE, ORIGIN, Solution, given_pairs

_POWERS = {"squares": 2.0, "absolute": 1.0, "minimax": math.inf}


class _LineFromSums(tuple[float, float]):
    """A plain (a, b), which says why it has none of a Fit's errors when it is asked for them."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or name not in {*dir(Fit), *Fit.__dataclass_fields__}:
            raise AttributeError(f"'tuple' object has no attribute {name!r}")
        raise DataError(
            f"A line from sums is only the pair (a, b), and has no {name}: the five sums do not "
            "say how the points scatter. Use fit_line(x, y) on the data."
        )


def fit_line(
    x: Numbers | Pairs,
    y: Numbers | None = None,
    *,
    sigma: Numbers | float | None = None,
    sigma_x: Numbers | float | None = None,
    through_origin: bool = False,
    criterion: str | float = "squares",
) -> Fit:
    """The best line ŷ = a + bx, or ŷ = bx through the origin.

    `criterion` is the total to make smallest: "squares" for Σe², "absolute" for Σ|e|, "minimax"
    for the largest |e|, or a number p ≥ 1 for Σ|e|ᵖ. With `sigma`, e/σ takes the place of e.
    `sigma_x` gives the error bars of x, if it has them too.
    """
    p = _power(criterion)
    squares = Solution(given_pairs(x, y, sigma), ORIGIN if through_origin else LINE)
    if sigma_x is not None:
        check_paired(x=x, y=y, sigma=sigma, sigma_x=sigma_x)
        if squares.pairs.sigma is None:
            raise DataError(
                "sigma_x needs sigma too: the line depends on how the errors in x compare with "
                "those in y. If only x has errors, swap x and y."
            )
        x_bars = error_bars(sigma_x, len(squares.pairs), "sigma_x", zero_allowed=True)
        if x_bars.any():
            if p != 2:
                raise DataError("Errors in x can be allowed for only by least squares.")
            line, spread = york_line(squares, x_bars, squares.pairs.sigma)
            return replace(squares.fit(line), sigma_x=x_bars, _spread=spread)
    if p == 2:
        return squares.least_squares_fit()
    line, unique = best_line(squares, p)
    name = {1: "absolute", math.inf: "minimax"}.get(p, p)
    return replace(squares.fit(line), criterion=name, unique=unique)


def line_from_sums(
    n: int, sum_x: float, sum_y: float, sum_xy: float, sum_x2: float
) -> tuple[float, float]:
    """The intercept and slope (a, b) from n, Σx, Σy, Σxy and Σx²."""
    given = {"n": n, "Σx": sum_x, "Σy": sum_y, "Σxy": sum_xy, "Σx²": sum_x2}
    count, sx, sy, sxy, sxx = (_exact(value, name) for name, value in given.items())
    if count < 2 or count.denominator != 1:
        raise DataError(
            f"n is {format_number(count)}, but it counts the points: it must be a whole number, "
            "and a line needs at least two points."
        )
    numerator, denominator = count * sxy - sx * sy, count * sxx - sx**2
    # Sums held in floats may have been rounded, unless they are whole numbers of modest size.
    floats = [float(v) for v in (sum_x, sum_x2) if not isinstance(v, Rational)]
    huge = any(abs(v) >= 2**53 for v in floats)
    blurred = huge or (denominator and not all(v.is_integer() for v in floats))
    if blurred and abs(denominator) < count * sxx / 10**11:
        raise DataError(
            "The denominator nΣx² − (Σx)² is lost in the rounding of these sums: the x values are "
            "all equal, or very close together for their size. Use fit_line(x, y) on the data."
        )
    if denominator < 0:
        raise DataError(
            f"No data have these sums: the denominator nΣx² − (Σx)² is "
            f"{format_number(to_float(denominator))}, and it can never be negative. Check Σx²: "
            "square each x first, then add."
        )
    if denominator == 0:
        cause = (
            "The denominator nΣx² − (Σx)² is 0, so all the x values are equal "
            f"(every one is {format_number(sx / count, 10)})"
        )
        if numerator:
            raise DataError(
                f"{cause}. That forces Σxy = {format_number(sx * sy / count, 10)}, not "
                f"{format_number(sxy, 10)}: no data have these sums. Check Σx² and Σxy."
            )
        raise DataError(f"{cause}, and no slope can be found. A line needs two different x values.")
    slope = numerator / denominator
    return _LineFromSums((to_float((sy - slope * sx) / count), to_float(slope)))


def _power(criterion: str | float) -> float:
    if power := _POWERS.get(str(criterion).strip().lower()):
        return power
    if isinstance(criterion, Real) and float(criterion) >= 1:
        return float(criterion)
    raise DataError(
        'The criterion must be "squares", "absolute", "minimax" or a number p of at least 1, '
        f"but it is {quoted(criterion)}."
    )


def _exact(value: float, name: str) -> Fraction:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        return Fraction(repr(float(value)))
    except (TypeError, ValueError):
        raise DataError(f"{name} must be one finite number, but it is {quoted(value)}.") from None
