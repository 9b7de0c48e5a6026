"""Compare a student's numbers with the right ones, and with those that each mistake gives."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

from .mistakes import POWER_OF_TEN, ROUNDED_EARLY, TOO_FEW_DIGITS, Mistake

Real = Fraction | float
Column = Sequence[Real]
# By label. A ready-made part has words for labels, and any other has the places 0, 1, 2…
Values = Mapping[Any, Real]
# A mistake, and what it gives in place of each right value.
Slip = tuple[Any, ...]

# How far rounding on the way may move the value that a mistake gives, as a share of that value.
_DRIFT = 0.005
# A value with no digits to spare, which gets the widest allowance for rounding.
_ROUND = 1e99


@dataclass(frozen=True)
class Tolerance:
    """The larger of an absolute allowance and a share of the right value.

    With `cap`, the absolute allowance is at most that share of the answer's size. With `figures`,
    the right value also passes when it is rounded to that many significant figures, or more.
    """

    absolute: float = 0.0
    relative: float = 0.0
    cap: float = math.inf
    figures: int = 0


# Two decimals, or for an answer below 0.2, two significant figures.
HAND_ROUNDED = Tolerance(absolute=0.01, cap=0.05)
ONE_PERCENT = Tolerance(absolute=1e-9, relative=0.01, cap=0.01)


def places_for(value: Real, figures: int = 2) -> int:
    """The decimal places that show `value` to so many significant figures."""
    return figures - 1 - Decimal(str(float(value) or 1e-99)).adjusted()


@lru_cache(maxsize=256)
def half_unit(value: Real, places: int = -99) -> float:
    """Half a unit in the last digit of `value`, if it is written to `places` or more."""
    written = Decimal(f"{float(value):.12g}").normalize()
    return 0.5 * 10.0 ** min(-places, int(written.as_tuple().exponent))


def _is_whole(value: Real) -> bool:
    """A float as large as 6.02e23 cannot hold decimals, so it does not count as whole."""
    return not value % 1 and math.fabs(value) < 1e12


def _is_within(value: Real, target: Real, allowance: float, share: float = 1e-12) -> bool:
    # The extra keeps an answer at the very edge from being lost to binary rounding.
    return math.isclose(value, target, rel_tol=share, abs_tol=allowance * (1 + 1e-9))


@dataclass(frozen=True, eq=False)
class Expected:
    """The right values by label, and the values that each mistake gives.

    `also` are other ways to be right, such as ranks that count from the top. `scale` is how large
    the data make a value of that kind, whatever this one happens to be. `counts` must be exact.
    A value also passes if it is rounded to its decimal `places`. Follow-through sets the last two:
    a correctly rounded value may be out by up to `coarsest`, and `slack` adds to every allowance.
    """

    right: Values
    wrong: Sequence[tuple[Mistake, Values]] = ()
    advice: str = ""
    within: Tolerance = HAND_ROUNDED
    also: Sequence["Expected"] = ()
    scale: Values = field(default_factory=dict)
    counts: Container[Any] = ()
    places: Mapping[str, int] = field(default_factory=dict)
    coarsest: Values = field(default_factory=dict)
    slack: Values = field(default_factory=dict)

    def allowance(self, label: str, target: Real, value: Real = _ROUND) -> float:
        """How far `value` may be from `target`. By default, how far any value may be."""
        if label in self.counts:
            return 0
        places = self.places.get(label)
        rounded = min(half_unit(value), float(self.coarsest.get(label, 0)))
        if self.within.figures:
            places = places_for(target, self.within.figures)
            # A whole number, such as a sum, may be rounded but not be slightly out.
            value = value if _is_whole(target) else _ROUND
        # An answer of zero has no size of its own, so it takes the data's.
        size, scale = math.fabs(self.right[label]), float(self.scale.get(label, 0))
        size = size if size > 1e-12 * scale else scale or 1
        return float(self.slack.get(label, 0)) + max(
            min(self.within.absolute, self.within.cap * size),
            self.within.relative * math.fabs(target),
            0 if places is None else half_unit(value, places),
            rounded,
        )

    def off(self, values: Values, target: Values) -> set[str]:
        """The labels at which `values` miss `target`."""
        return {
            label
            for label in values.keys() & target.keys()
            if not _is_within(
                values[label], target[label], self.allowance(label, target[label], values[label])
            )
        }

    def fitting(self, values: Values, drift: float = _DRIFT) -> list[tuple[Mistake, Values]]:
        """The mistakes that give these values, to the digits that the student wrote."""
        return [
            (mistake, gives)
            for mistake, gives in self.wrong
            if all(
                _is_within(values[label], gives[label], half_unit(values[label]), drift)
                for label in values.keys() & gives.keys()
            )
            and not self.off(values, gives)
        ]

    def not_right(self, values: Values) -> set[str]:
        """The labels that earn nothing. A named mistake never passes, however close it comes."""
        return self.off(values, self.right) | {
            label
            for label, value in values.items()
            if not _is_within(value, self.right[label], half_unit(value))
            for mistake, gives in self.fitting(values)
            # The tolerance is there to forgive a little rounding.
            if mistake != ROUNDED_EARLY
            and label in gives
            and 2 * math.fabs(value - gives[label]) < math.fabs(value - self.right[label])
        }

    def diagnose(self, values: Values) -> tuple[list[Mistake], set[str]]:
        """Each mistake that alone fits a wrong value, and the labels that those leave open."""
        wrong = self.not_right(values)
        too_short = all(_is_short(values[label], self.right[label]) for label in wrong)

        def suspects(label: str, drift: float) -> dict[Mistake, Values]:
            found = {
                mistake: gives
                for mistake, gives in self.fitting(values, drift)
                # Anything can come out as zero, so a zero alone is no evidence.
                if label in gives and any(values[each] for each in wrong & gives.keys())
            }
            return {**found, TOO_FEW_DIGITS: values} if too_short else found

        named: dict[Mistake, None] = {}
        unexplained = set(wrong)
        for label in filter(wrong.__contains__, values):
            found = suspects(label, _DRIFT)
            if len(found) > 1:
                found = suspects(label, 1e-9)
            elif not found and _is_point_misplaced(values[label], self.right[label]):
                found = {POWER_OF_TEN: {label: values[label]}}
            if len(found) == 1:
                named |= dict.fromkeys(found)
                unexplained.difference_update(*found.values())
        return list(named), unexplained

    def but(self, *right: Real, **changes: Any) -> Self:
        """The same question with its first right values replaced. No mistakes are known for it."""
        changed = dict(zip(self.right, right, strict=False))
        return replace(self, **{"right": {**self.right, **changed}, "wrong": (), **changes})

    def only(self, *labels: str, but: Container[Mistake] = ()) -> Self:
        """Some of the values as a step of their own, without the mistakes that cannot touch it."""

        def kept(values: Values) -> Values:
            return {label: values[label] for label in labels if label in values}

        wrong = [(m, kept(gives)) for m, gives in self.wrong if kept(gives) and m not in but]
        return replace(self, right=kept(self.right), wrong=wrong)


def expect(right: Values, advice: str, *slips: Slip, **more: Any) -> Expected:
    """For a question in which each slip gives every value, in the order of `right`."""
    wrong = [(slip[0], dict(zip(right, slip[1:], strict=True))) for slip in slips]
    return Expected(right, wrong, advice, **more)


def _is_short(value: Real, right: Real) -> bool:
    return value != 0 and _is_within(value, right, half_unit(value, places=1))


def _is_point_misplaced(value: Real, right: Real) -> bool:
    powers = -3, -2, -1, 1, 2, 3
    return any(math.isclose(value, right * 10.0**power, rel_tol=_DRIFT) for power in powers)
