"""Fresh problems with easy numbers, checked one step at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from .dice import Dice
from .marking import Expected, Tolerance

if TYPE_CHECKING:
    from .expected.practice import Subject

_WITHIN = Tolerance(absolute=0.005)
_APART = Tolerance(absolute=0.02)
# Two slips further apart than this cannot both be within tolerance of one typed number.
_TOLD_APART = Tolerance(absolute=2 * _WITHIN.absolute)
_DECIMAL = r"(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20})"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) *(?:(?P<whole>\d{{1,12}}) +(?=\d+ */))?"
    rf"(?P<top>{_DECIMAL})(?: */ *(?P<bottom>-?{_DECIMAL}))?"
)
_GROUPED = re.compile(r"(?<![\d.,])(?!0)\d{1,3}(?:,\d\d)*(?:,\d{3})+(?![\d,])")
_AS_PYTHON_WRITES = str.maketrans("−–,⁄÷", "--.//")


@dataclass(frozen=True)
class Verdict:
    right: bool
    hint: str


@dataclass(frozen=True)
class Problem:
    x: tuple[int, ...]
    y: tuple[int, ...]
    subject: str = "line"

    @cached_property
    def steps(self) -> dict[str, Expected]:
        return subject_named(self.subject).steps(self.x, self.y)

    def check(self, field: str, text: str) -> Verdict:
        """Judge what was typed into the box of one of the `steps`."""
        step = self.steps[field]
        if not text.strip():
            return Verdict(False, "Type your answer here.")
        # The comma of 1,296 may group thousands, or be a decimal point.
        as_decimal = _read(text)
        number = _read(_GROUPED.sub(lambda digits: digits[0].replace(",", ""), text))
        if number is None:
            return Verdict(False, "Type one number: a whole number, a decimal or a fraction.")
        values = dict.fromkeys(step.right, number)
        if not step.off(values, _WITHIN):
            return Verdict(True, "Right.")
        if as_decimal not in (None, number):
            either = f"{float(number):g} or {float(as_decimal or 0):g}"
            return Verdict(False, f"Type it again without the comma: do you mean {either}?")
        suited = {slip for slip, gives in step.wrong if not step.off(values, _WITHIN, gives)}
        exactly = {slip for slip, gives in step.wrong if not step.off(values, Tolerance(), gives)}
        slips, _ = step.diagnose(values, _WITHIN)
        is_certain = slips and (len(suited) <= 1 or len(exactly) == 1)
        return Verdict(False, slips[0].explain() if is_certain else f"Not right yet. {step.advice}")


@lru_cache(maxsize=64)
def deal_problem(seed: int, subject: str = "line") -> Problem:
    """A few easy points on which every named mistake shows, and none looks like another."""
    return next(
        problem
        for problem in _problems(seed, subject)
        if not any(step.confuses_mistakes(_TOLD_APART) for step in problem.steps.values())
    )


def first_release_problem(seed: int) -> Problem:
    """The points that version 0.1.0 dealt for this seed, and so those of any work that it saved."""
    return next(_problems(seed, "line"))


def _problems(seed: int, subject: str) -> Iterator[Problem]:
    for x, y in subject_named(subject).candidates(Dice("practice", seed)):
        problem = Problem(tuple(x), tuple(y), subject)
        if not any(step.passes_a_mistake(_APART) for step in problem.steps.values()):
            yield problem


def subject_named(name: str) -> "Subject":
    # Imported late: students' code may import the widget while it is graded without `expected`.
    from .expected.practice import SUBJECTS

    if name not in SUBJECTS:
        raise ValueError(f"There is no practice for {name!r}. There is: {', '.join(SUBJECTS)}.")
    return SUBJECTS[name]


def _read(text: str) -> Fraction | None:
    parts = _NUMBER.fullmatch(" ".join(text.translate(_AS_PYTHON_WRITES).split()))
    if not parts or not (bottom := Fraction(parts["bottom"] or 1)):
        return None
    size = int(parts["whole"] or 0) + Fraction(parts["top"]) / bottom
    return -size if parts["sign"] == "-" else size
