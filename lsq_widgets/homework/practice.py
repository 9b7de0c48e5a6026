"""A question as a sheet of boxes, each of which is checked by itself."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from .marking import Expected
from .parts import Choice, Table
from .question import Question
from .trial import doubts
from .version import Part, Version

_DECIMAL = r"(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20})(?:[eE][-+]?\d{1,2})?"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) *(?:(?P<whole>\d{{1,12}}) +(?=\d+ */))?"
    rf"(?P<top>{_DECIMAL})(?: */ *(?P<bottom>-?{_DECIMAL}))?"
)
_GROUPED = re.compile(r"(?<![\d.,])(?!0)\d{1,3}(?:,\d\d)*(?:,\d{3})+(?![\d,])")
_AS_PYTHON_WRITES = str.maketrans("−–,⁄÷", "--.//")


class Verdict(NamedTuple):
    right: bool
    hint: str


def clear_seed(question: Question, seed: int) -> int:
    """The first seed from here on whose numbers show the author's mistakes, if one soon does."""
    for each in range(seed, seed + 30):
        version = question.version(each)
        if not any(any(doubts(version, part)) for part in question.parts):
            return each
    return seed


def fields_of(version: Version, part: Part) -> dict[str, list[str]]:
    """The boxes of each answer, by its variable. A table's are numbered by row: xy0, xy1…"""
    return {
        name: [f"{name}{row}" for row in range(len(right))] if isinstance(part, Table) else [name]
        for name, right in version.right(part).items()
    }


def check_boxes(
    question: Question, numbers: Mapping[str, Any], entries: Mapping[str, str]
) -> dict[str, Verdict]:
    """The verdict on every box, blank or not."""
    typed: dict[str, Any] = {}
    version, verdicts = Version(question.all_parts, numbers, typed), {}
    for part in question.parts:
        texts: dict[str, str] = {}
        for variable, boxes in fields_of(version, part).items():
            texts |= {box: entries.get(box, "") for box in boxes}
            cells = [texts[box] if isinstance(part, Choice) else _read(texts[box]) for box in boxes]
            typed[variable] = cells if isinstance(part, Table) else cells[0]
        outcome = version.mark(part)
        if way := outcome.judged_by:
            for box, label in zip(texts, way.right, strict=True):
                verdicts[box] = _check_number(way.only(label), texts[box], outcome.followed)
        else:
            is_right = outcome.share > 0 and not outcome.followed
            verdicts |= dict.fromkeys(
                texts, Verdict(is_right, str(outcome.failure or outcome.message))
            )
    return verdicts


def _check_number(step: Expected, text: str, followed: str) -> Verdict:
    if (number := _read(text)) is None:
        return Verdict(False, "Type one number: a whole number, a decimal or a fraction.")
    values = dict.fromkeys(step.right, number)
    if not step.not_right(values):
        if followed:
            return Verdict(False, f"Your method is right, but there is a mistake in {followed}.")
        return Verdict(True, "Right.")
    # The comma of 1,296 may group thousands, or be a decimal point.
    if (as_decimal := _read(text.replace(",", "."))) not in (None, number):
        either = f"{number:g} or {as_decimal:g}"
        return Verdict(False, f"Type it again without the comma: do you mean {either}?")
    named, _ = step.diagnose(values)
    return Verdict(False, named[0].explain() if named else f"Not right yet. {step.advice}".strip())


def _read(text: str) -> float | None:
    text = _GROUPED.sub(lambda digits: digits[0].replace(",", ""), text)
    parts = _NUMBER.fullmatch(" ".join(text.translate(_AS_PYTHON_WRITES).split()))
    if not parts or not (bottom := Fraction(parts["bottom"] or 1)):
        return None
    size = int(parts["whole"] or 0) + Fraction(parts["top"]) / bottom
    return float(-size if parts["sign"] == "-" else size)
