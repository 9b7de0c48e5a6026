"""Fresh problems with easy numbers, checked one step at a time."""

import re
from dataclasses import dataclass
from fractions import Fraction

from . import expected_line, mistakes
from .dice import Dice
from .failure import CheckFailed
from .marking import Expected, Tolerance

_WITHIN = Tolerance(absolute=0.005)
_DECIMAL = r"(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20})"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) *(?:(?P<whole>\d{{1,12}}) +(?=\d+ */))?"
    rf"(?P<top>{_DECIMAL})(?: */ *(?P<bottom>-?{_DECIMAL}))?"
)
_AS_PYTHON_WRITES = str.maketrans("−–,⁄÷", "--.//")
_SUMS = {"sum_x": "Σx", "sum_y": "Σy", "sum_xy": "Σxy", "sum_xx": "Σx²"}
_SLOPE_UNHARMED = {mistakes.INTERCEPT_SIGN, mistakes.SUM_FOR_MEAN}


@dataclass(frozen=True)
class Verdict:
    right: bool
    hint: str


@dataclass(frozen=True)
class Problem:
    x: tuple[int, ...]
    y: tuple[int, ...]

    def check(self, field: str, text: str) -> Verdict:
        """Judge what was typed for xy0…, xx0…, sum_x, sum_y, sum_xy, sum_xx, b or a."""
        step = self.steps()[field]
        if not text.strip():
            return Verdict(False, "Type your answer here.")
        number = _read(text)
        if number is None:
            return Verdict(False, "Type one number: a whole number, a decimal or a fraction.")
        try:
            step.mark(dict.fromkeys(step.right, number), _WITHIN)
        except CheckFailed as failure:
            slip = failure.mistake
            return Verdict(False, slip.describe() if slip else f"Not right yet. {step.advice}")
        return Verdict(True, "Right.")

    def steps(self) -> dict[str, Expected]:
        steps = {}
        for row, (u, v) in enumerate(zip(self.x, self.y, strict=True)):
            terms = expected_line.sums([u], [v])
            steps[f"xy{row}"] = terms.only(
                "Σxy", "Multiply this row's x by its y.", but={mistakes.PRODUCT_OF_SUMS}
            )
            steps[f"xx{row}"] = terms.only(
                "Σx²", "Multiply this row's x by itself.", but={mistakes.SQUARE_OF_SUM}
            )
        sums, line = expected_line.sums(self.x, self.y), expected_line.line(self.x, self.y)
        for field, label in _SUMS.items():
            steps[field] = sums.only(label, f"Add up the {label.removeprefix('Σ')} column.")
        steps["b"] = line.only(
            "b", "Work out nΣxy − ΣxΣy, and divide it by nΣx² − (Σx)².", but=_SLOPE_UNHARMED
        )
        steps["a"] = line.only("a", "Find the means x̄ and ȳ, and then work out ȳ − b·x̄.")
        return steps


def deal_problem(seed: int) -> Problem:
    """Four to six points with a and b in tenths, on which every named mistake shows."""
    dice = Dice("practice", seed)
    n, direction = dice.between(4, 6), (1, 1, -1)[dice.between(0, 2)]
    while True:
        # Never x = 2, where doubling and squaring agree.
        x = dice.sample([1, 3, 4, 5, 6, 7, 8, 9], n)
        middle, tenths = dice.between(6, 12), direction * dice.between(5, 20)
        y = [middle + tenths * (u - 5) // 10 + dice.between(-2, 2) for u in x]
        if min(y) < 1 or max(y) > 20 or 10 * sum(x) % n or 10 * sum(y) % n:
            continue
        sums = expected_line.Sums.of(x, y)
        if (10 * sums.b).denominator != 1 or (10 * sums.a).denominator != 1:
            continue
        problem = Problem(tuple(x), tuple(y))
        if not any(step.unnoticed(Tolerance(absolute=0.02)) for step in problem.steps().values()):
            return problem


def _read(text: str) -> Fraction | None:
    parts = _NUMBER.fullmatch(" ".join(text.translate(_AS_PYTHON_WRITES).split()))
    if not parts or not (bottom := Fraction(parts["bottom"] or 1)):
        return None
    size = int(parts["whole"] or 0) + Fraction(parts["top"]) / bottom
    return -size if parts["sign"] == "-" else size
