"""Compare a student's numbers with the right ones, and with those that each mistake gives."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .answers import listed, read_numbers
from .failure import CheckFailed
from .mistakes import TOO_FEW_DIGITS, Mistake

Values = Mapping[str, Fraction | float]


@dataclass(frozen=True)
class Tolerance:
    """The larger of an absolute allowance and a share of the right value."""

    absolute: float = 0.0
    relative: float = 0.0

    def allows(self, value: Fraction | float, right: Fraction | float) -> bool:
        allowance = max(self.absolute, self.relative * math.fabs(right))
        # The slack keeps an answer at the very edge from being lost to binary rounding.
        return math.isclose(value, right, rel_tol=1e-12, abs_tol=allowance * (1 + 1e-9))


TWO_DECIMALS = Tolerance(absolute=0.01)
ONE_PERCENT = Tolerance(absolute=1e-9, relative=0.01)


@dataclass(frozen=True)
class Expected:
    """The right values by label, and the values that each mistake gives, likeliest first."""

    right: Values
    wrong: Sequence[tuple[Mistake, Values]]
    advice: str

    def mark(self, given: Mapping[str, object], tolerance: Tolerance) -> dict[str, float]:
        """Return the student's numbers if all are right; otherwise raise CheckFailed."""
        values = read_numbers(given)
        off = [label for label in values if not tolerance.allows(values[label], self.right[label])]
        if not off:
            return values
        mistake = self._likeliest_mistake(values, off, tolerance)
        if not mistake and all(_is_rounded(values[label], self.right[label]) for label in off):
            mistake = TOO_FEW_DIGITS
        advice = mistake.explain() if mistake else self.advice
        raise CheckFailed(f"Not right yet: look again at {listed(off)}.\n{advice}", mistake)

    def only(self, label: str, advice: str, but: Container[Mistake] = ()) -> "Expected":
        """One of the values as a step of its own, without the mistakes that cannot touch it."""
        wrong = [
            (mistake, {label: values[label]})
            for mistake, values in self.wrong
            if label in values and mistake not in but
        ]
        return Expected({label: self.right[label]}, wrong, advice)

    def unnoticed(self, tolerance: Tolerance) -> set[Mistake]:
        """The mistakes that would pass as right on these data."""
        return {
            mistake
            for mistake, values in self.wrong
            if all(tolerance.allows(values[label], self.right[label]) for label in values)
        }

    def _likeliest_mistake(
        self, values: Values, off: list[str], tolerance: Tolerance
    ) -> Mistake | None:
        """The mistake that explains the most wrong values, and then contradicts the fewest."""
        best, best_score = None, (0, 0)
        for mistake, gives in self.wrong:
            agree = {label for label in gives if tolerance.allows(values[label], gives[label])}
            contradicted = gives.keys() - agree
            # Anything can come out as zero, so a zero alone is no evidence.
            telling = any(values[label] for label in agree.intersection(off))
            score = (len(agree.intersection(off)), -len(contradicted))
            if telling and contradicted <= set(off) and score > best_score:
                best, best_score = mistake, score
        return best


def _is_rounded(value: float, right: Fraction | float) -> bool:
    return value != 0 and any(value == round(float(right), places) for places in range(1, 6))
