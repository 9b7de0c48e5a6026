"""Compare a student's numbers with the right ones, and with those that each mistake gives."""

import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from .answers import listed, read_numbers, readable
from .failure import CheckFailed
from .mistakes import TOO_FEW_DIGITS, Mistake

Number = Fraction | float
Column = Sequence[Number]
Values = Mapping[str, Number]
# A mistake, and what it gives in place of each right value.
Slip = tuple[Mistake, *tuple[Number, ...]]


@dataclass(frozen=True)
class Tolerance:
    """The larger of an absolute allowance and a share of the right value.

    With `cap`, the absolute allowance is at most that share of the answer's size.
    """

    absolute: float = 0.0
    relative: float = 0.0
    cap: float = math.inf

    def allowance(self, target: Number, size: Number = 1) -> float:
        return max(min(self.absolute, self.cap * float(size)), self.relative * math.fabs(target))

    def allows(self, value: Number, target: Number, size: Number = 1) -> bool:
        # The slack keeps an answer at the very edge from being lost to binary rounding.
        slack = self.allowance(target, size) * (1 + 1e-9)
        return math.isclose(value, target, rel_tol=1e-12, abs_tol=slack)


# Two decimals, or for an answer below 0.2, two significant figures.
HAND_ROUNDED = Tolerance(absolute=0.01, cap=0.05)
ONE_PERCENT = Tolerance(absolute=1e-9, relative=0.01, cap=0.01)


@dataclass(frozen=True)
class Expected:
    """The right values by label, and the values that each mistake gives, likeliest first.

    `scale` is how large the data make a value of that kind, whatever this one happens to be.
    `counts` must be exact. `traces` takes a student's values, and gives those that one slip on
    the way to them would have left.
    """

    right: Values
    wrong: Sequence[tuple[Mistake, Values]]
    advice: str
    scale: Values = field(default_factory=dict)
    counts: Container[str] = ()
    traces: Callable[[Values], Iterable[Values]] = lambda given: ()

    def mark(self, given: Mapping[str, object], tolerance: Tolerance) -> dict[str, float]:
        """Return the student's numbers if all are right; otherwise raise CheckFailed."""
        values = self.read(given, tolerance)
        if self.off(values, tolerance):
            raise self.failure(values, tolerance)
        return values

    def read(self, given: Mapping[str, object], tolerance: Tolerance) -> dict[str, float]:
        try:
            return read_numbers(given)
        except CheckFailed as failure:
            values = readable(given)
            if off := self.off(values, tolerance):
                failure.feedback += f"\n{_not_right(values, off)}"
            raise

    def failure(self, values: Values, tolerance: Tolerance) -> CheckFailed:
        off = self.off(values, tolerance)
        named, unexplained = self.diagnose(values, tolerance)
        advice = [self.advice] if unexplained else []
        hint = [mistake.explain() for mistake in named] or advice
        feedback = [mistake.describe() for mistake in named] + advice
        return CheckFailed(
            "\n".join([f"Not right yet: look again at {listed(off)}.", *hint]).strip(),
            *named,
            feedback="\n".join([_not_right(values, off), *feedback]).strip(),
        )

    def size(self, label: str) -> float:
        """An answer of zero has no size of its own, so it takes the data's."""
        size, scale = math.fabs(self.right[label]), float(self.scale.get(label, 0))
        return size if size > 1e-12 * scale else scale or 1

    def off(self, values: Values, tolerance: Tolerance, target: Values | None = None) -> list[str]:
        """The labels at which `values` miss `target`, or else the right values."""
        target = self.right if target is None else target
        return [
            label
            for label in values
            if label in target
            and not (Tolerance() if label in self.counts else tolerance).allows(
                values[label], target[label], self.size(label)
            )
        ]

    def diagnose(self, values: Values, tolerance: Tolerance) -> tuple[list[Mistake], set[str]]:
        """The mistakes behind the wrong values, and the labels that no mistake explains."""
        off = set(self.off(values, tolerance))
        left, named = set(off), list[Mistake]()
        while left:
            fits = []
            for mistake, gives in self.wrong:
                contradicted = set(self.off(values, tolerance, gives))
                explained = (left & gives.keys()) - contradicted
                # Anything can come out as zero, so a zero alone is no evidence.
                is_evidence = any(values[label] for label in explained)
                if is_evidence and contradicted <= (set() if named else off):
                    miss = sum(math.fabs(values[label] - gives[label]) for label in explained)
                    fits.append((mistake, explained, (-len(explained), len(contradicted), miss)))
            if not fits:
                break
            # The best explains the most, then contradicts the fewest, and then comes nearest.
            mistake, explained, _ = min(fits, key=lambda fit: fit[2])
            named.append(mistake)
            left -= explained
        if left and all(_is_rounded(values[label], self.right[label]) for label in left):
            named.append(TOO_FEW_DIGITS)
            left.clear()
        return list(dict.fromkeys(named)), left

    def unexplained(self, values: Values, tolerance: Tolerance) -> set[str]:
        return self.diagnose(values, tolerance)[1]

    def but(self, *right: Number) -> "Expected":
        """The same question with its first right values replaced. No mistakes are known for it."""
        changed = dict(zip(self.right, right, strict=False))
        return replace(self, right={**self.right, **changed}, wrong=())

    def only(self, *labels: str, advice: str = "", but: Container[Mistake] = ()) -> "Expected":
        """Some of the values as a step of their own, without the mistakes that cannot touch it."""

        def kept(values: Values) -> Values:
            return {label: values[label] for label in labels if label in values}

        wrong = [(m, kept(gives)) for m, gives in self.wrong if kept(gives) and m not in but]
        return replace(self, right=kept(self.right), wrong=wrong, advice=advice or self.advice)

    def passes_a_mistake(self, tolerance: Tolerance) -> bool:
        """Whether some mistake would pass as right on these data."""
        return any(not self.off(values, tolerance) for _, values in self.wrong)

    def confuses_mistakes(self, tolerance: Tolerance) -> bool:
        """Whether one mistake could be taken for another on these data."""
        return any(
            other != mistake
            and values.keys() == gives.keys()
            and any(values.values())
            and not self.off(values, tolerance, gives)
            for mistake, values in self.wrong
            for other, gives in self.wrong
        )


def expect(right: Values, advice: str, *slips: Slip, **more: Any) -> Expected:
    """For a question in which each slip gives every value, in the order of `right`."""
    wrong = [(slip[0], dict(zip(right, slip[1:], strict=True))) for slip in slips]
    return Expected(right, wrong, advice, **more)


def is_slip(value: Number, right: Number, scale: Number = 0) -> bool:
    """Whether careless arithmetic, a lost sign or a misplaced point could have given `value`."""
    if not value or not right:
        return bool(value) and math.fabs(value) <= scale
    ratio = float(value) / float(right)
    misplaced = (math.isclose(abs(ratio), 10.0**power, rel_tol=0.01) for power in range(-2, 3))
    return 0.5 <= ratio <= 2 or math.fabs(value - right) <= scale or any(misplaced)


def in_figures(value: Number) -> str:
    """Six figures, but more for a large number, so that no sum is shown rounded."""
    return format(float(value) + 0, ".6g" if math.fabs(value) < 1000 else ".10g")


def written(values: Values) -> str:
    return ", ".join(f"{label} = {in_figures(number)}" for label, number in values.items())


def praise(values: Values) -> None:
    print(f"✓ Right: {written(values)}.")


def _not_right(values: Values, off: list[str]) -> str:
    gave = listed(f"{in_figures(values[label])} for {label}" for label in off)
    return f"You gave {gave}, which {'is' if len(off) == 1 else 'are'} not right."


def _is_rounded(value: Number, right: Number) -> bool:
    return value != 0 and any(value == round(float(right), places) for places in range(1, 16))
