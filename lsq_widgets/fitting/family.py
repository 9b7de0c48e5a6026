"""What is known of a kind of curve before it is fitted. The records are in `families`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..data import DataError, Floats
from .notation import in_full, shifted_x


class Parameter(NamedTuple):
    """Its unit is the unit of y to `y_power` (0 or 1), times the unit of x to `x_power`."""

    symbol: str
    meaning: str = ""
    y_power: int = 1
    x_power: int = 0
    predictor: str | None = None  # the heading of its x, where there are several


@dataclass(frozen=True)
class Substitution:
    """X = function(x), which makes a curve straight."""

    text: str  # such as "1/x"
    term: str  # as it is written after a coefficient, such as "/x"
    function: Callable[[Any], Any]  # of one number, or of an array
    inverse: Callable[[Any], Any]
    limit: str = "it has no value there"  # why some x are refused

    def difference(self, x: Floats, origin: float) -> Floats:
        """X, measured from its value at `origin`."""
        return self.function(x) - self.function(origin)

    def written_difference(self, origin: float) -> str:
        return shifted_x(self.function(origin), self.text)

    def require_values(self, values: Floats, name: str, subject: str, advice: str) -> None:
        for index in np.flatnonzero(~np.isfinite(self.function(values)))[:1]:
            raise DataError(
                f"{subject} needs {self.text.replace('x', name)} for every {name}, but {name} in "
                f"row {index + 1} is {in_full(values[index])}, and {self.limit}. {advice}"
            )


@dataclass(frozen=True)
class Family:
    """A kind of curve. Every fit has one, and takes its wording and its working from it."""

    name: str  # also the `model` of its fits
    title: str
    formula: str
    parameters: Sequence[Parameter] = ()
    menu: str | None = None  # its line in the widgets' menus
    poles: Sequence[float] = ()  # the x at which it jumps through infinity

    # A polynomial is worked from the sums of these powers of x.
    powers: range | None = None
    has_degree: bool = False  # the user chooses the highest power

    # A curve is worked as the line Y = A + BX. Each capital is its small letter, except that:
    x_substitution: Substitution | None = None  # X is this function of x
    log_y: bool = False  # Y = ln y and A = ln a
    log_b: bool = False  # B = ln b

    @property
    def straight(self) -> bool:
        return self.powers is not None and self.powers[-1] == 1

    @property
    def of_x(self) -> Substitution:
        """X, even where it is just x."""
        return self.x_substitution or UNCHANGED

    @property
    def log_x(self) -> bool:
        return self.x_substitution is LOGARITHM


class _Logarithm(Substitution):
    """Takes the ratio first, which keeps the figures of x such as timestamps."""

    def difference(self, x: Floats, origin: float) -> Floats:
        near = np.abs(x - origin) < origin / 2
        return np.where(near, np.log1p((x - origin) / origin), super().difference(x, origin))

    def written_difference(self, origin: float) -> str:
        divisor = in_full(origin)
        return f" ln(x/({divisor}))" if "×" in divisor else f" ln(x/{divisor})"


UNCHANGED = Substitution("x", "x", np.positive, np.positive)
LOGARITHM = _Logarithm("ln x", " ln x", np.log, np.exp, "only positive numbers have logarithms")
