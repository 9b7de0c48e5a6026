"""The kinds of part that a question can have. docs/questions.md describes their fields."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from string import ascii_uppercase
from typing import Any, Self

from .answers import is_blank, is_several, listed, read_letter, read_number, reading_failure
from .failure import CheckFailed, QuestionError
from .follow_through import earlier_answers, following_from
from .functions import returned_values
from .marking import Expected, Tolerance, Values, half_unit, places_for
from .mistakes import Mistake
from .text import in_figures
from .version import Answer, Outcome, Part, Version

_LATER = "It is marked after you hand in."
# Two decimals or three significant figures, whichever the student chose.
_USUAL = Tolerance(absolute=0.01, cap=0.05, figures=3)


def as_mistake(mistake: Mistake | str, part: Part) -> Mistake:
    return Mistake(mistake, part.topic) if isinstance(mistake, str) else mistake


def _passed(answer: str, slip: str = "") -> str:
    if not slip:
        return f"✓ Right: {answer}."
    return (
        f"Your method is right here: given {slip}, you should get {answer}.\n"
        f"But there is a mistake in {slip}. Fix that first, and then do this part again."
    )


def _not_right(hint: str, feedback: str, named: Sequence[Mistake], advice: str = "") -> CheckFailed:
    """`hint` and `feedback` are the first line of each."""
    return CheckFailed(
        "\n".join([hint, *map(Mistake.explain, named), advice]).strip(),
        feedback="\n".join([feedback, *map(Mistake.describe, named), advice]).strip(),
        mistakes=tuple(named),
    )


@dataclass(eq=False, kw_only=True)
class Number(Part):
    """One number, or several. Each has its own share of the marks, unless they go `together`.

    A ready-made part's functions give an `Expected`, with its own mistakes and tolerance. Later
    hints speak of the answer as it is `called`. One that `always_follows` does so in any course.
    """

    within: Tolerance | None = None
    together: bool = False
    called: str = ""
    always_follows: bool = False

    def cells(self, answers: Sequence[Any]) -> Sequence[Any]:
        """From one answer for each name, a flat list with an item for each label of `Expected`."""
        return answers

    def by_name(self, cells: Sequence[Any]) -> dict[str, Any]:
        """The other way round."""
        return dict(zip(self.labels, cells, strict=True))

    def items(self, label: str, answer: Any, right: Any) -> list[Any]:
        """The things in a student's answer that should be numbers."""
        return [answer]

    def _numbers(self, result: Any) -> list[Any]:
        """What one of the author's functions gave."""
        count = len(self.labels)
        answers = result if count > 1 else [result]
        if not is_several(answers) or len(answers) != count:
            raise QuestionError(f"A function gave {result!r}, but {count} values are needed.")
        numbers = list(map(read_number, self.cells(answers)))
        if str in map(type, numbers):
            raise ArithmeticError(f"a function gave {result!r} where numbers are needed")
        return numbers

    def ways(self, version: Version, function: Any = None, theirs: Any = ()) -> list[Expected]:
        """Each way to be right, by `function` or else by `right`. The first is the usual one."""
        result = version.call(function or self.right, self, theirs)
        if not isinstance(result, Expected):
            result = Expected(dict(enumerate(self._numbers(result))), within=_USUAL)
        wrong = []
        for mistake, gives in self.mistakes.items():
            # A mistake that cannot be worked out on these numbers must not stop the marking.
            with suppress(ArithmeticError, ValueError):
                values = self._numbers(version.call(gives, self, theirs))
                by_label = dict(zip(result.right, values, strict=True))
                wrong.append((as_mistake(mistake, self), by_label))
        stated: Any = {"within": self.within, "places": {}} if self.within else {}
        return [
            replace(way, wrong=[*way.wrong, *wrong], advice=self.why or way.advice, **stated)
            for way in (result, *result.also)
        ]

    def key(self, version: Version) -> dict[str, Any]:
        return self.by_name([*map(float, version.ways(self)[0].right.values())])

    def slips(self, version: Version) -> list[tuple[Mistake, dict[str, Any]]]:
        way = version.ways(self)[0]
        return [
            (mistake, self.by_name([*map(float, {**way.right, **gives}.values())]))
            for mistake, gives in way.wrong
            if way.off(gives, way.right)
        ]

    def _written(self, answers: Mapping[str, Any]) -> str:
        return ", ".join(
            f"{self.labels[name]} = {in_figures(answers[name])}" for name in self.labels
        )

    def judge(self, version: Version, given: Mapping[str, Any]) -> Outcome:
        key = {} if self.right is None else version.key(self)
        rights = {label: key.get(name) for name, label in self.labels.items()}
        items = {
            label: self.items(label, given[name], key.get(name))
            for name, label in self.labels.items()
        }
        unreadable = reading_failure(items, rights)
        if not key:
            if unreadable:
                raise replace(unreadable, minor=True)
            return Outcome(message=f"You entered {self._written(given)}. {_LATER}")

        ways = version.ways(self)
        right = ways[0]
        read = zip(right.right, map(read_number, chain(*items.values())), strict=True)
        values = {label: number for label, number in read if isinstance(number, float)}
        theirs = self.by_name([*map(values.get, right.right)])

        def share_by(way: Expected) -> float:
            share = (len(values) - len(way.not_right(values))) / len(right.right)
            return math.floor(share) if self.together else share

        best, slip = min(ways, key=lambda way: len(way.not_right(values))), ""
        if best.not_right(values):
            earlier, slip = earlier_answers(version, self)
            may_follow = version.follow_through or self.always_follows
            due = []
            # Right answers that were rounded may be used too, but they excuse no named mistake.
            if earlier and (may_follow if slip else not right.fitting(values)):
                due = following_from(version, self, earlier, theirs)
            # Of the ways that earn most, take one by which the student's mistakes can be explained.
            best = min(ways + due, key=lambda way: (-share_by(way), len(way.diagnose(values)[1])))
        share, followed = share_by(best), "" if best in ways else slip
        message = _passed(self._written(theirs), followed)
        outcome = Outcome(share, unreadable, message, followed, judged_by=best)
        outcome.numbers = [
            (values.get(label), float(value), right.allowance(label, value))
            for label, value in right.right.items()
        ]

        wrong, off = best.not_right(values), dict[str, Any]()
        for name, label_or_list in self.by_name(list(right.right)).items():
            labels = set(label_or_list if is_several(label_or_list) else [label_or_list])
            value, label, is_wrong = theirs[name], self.labels[name], bool(wrong & labels)
            if is_several(value) and not self.together:
                entries = enumerate(zip(label_or_list, value, strict=True), 1)
                off |= {f"entry {n} of {label}": v for n, (each, v) in entries if each in wrong}
            elif is_wrong:
                off[label] = value
            if labels <= values.keys():
                answer = outcome.answers[name] = Answer(
                    value, key[name], share > 0 and not is_wrong
                )
                answer.unrounded = _unrounded(
                    value, best, label_or_list, labels if followed else wrong
                )
                if is_wrong or followed:
                    answer.slip = self.called or f"your value for {label}"
        if off:
            outcome.failure = _wrong_numbers(off, best, values, unreadable)
        return outcome


# The plural reads better where a part has several numbers.
Numbers = Number


def _wrong_numbers(
    off: dict[str, Any], way: Expected, values: Values, unreadable: CheckFailed | None
) -> CheckFailed:
    """`off` has the wrong answers by the label that the student sees."""
    named, unexplained = way.diagnose(values)
    gave = listed(f"{in_figures(value)} for {label}" for label, value in off.items())
    failure = _not_right(
        f"Not right yet: look again at {listed(off)}.",
        f"You gave {gave}, which {'is' if len(off) == 1 else 'are'} not right.",
        named,
        way.advice if unexplained else "",
    )
    if unreadable:
        failure.hint += f"\n{unreadable.hint}"
        failure.feedback += f"\n{unreadable.feedback}"
    return failure


def _unrounded(value: Any, way: Expected, label: Any, slipped: set[str]) -> list[Any]:
    """See `Answer`. A list has a label for each entry. Those that `slipped` have a mistake."""
    if is_several(value):
        return [
            [*value[:n], entry, *value[n + 1 :]]
            for n, each in enumerate(label)
            for entry in _unrounded(value[n], way, each, slipped)
        ]
    right, half = float(way.right[label]), half_unit(value, places_for(value))
    # A whole number where one is due, such as a sum, is exact.
    is_exact = not (value % 1 or right % 1) if label in slipped else math.isclose(value, right)
    if is_exact or label in way.counts:
        return []
    passes = min(half, way.allowance(label, value))
    if label in slipped:
        return [value + (half if value % 1 else passes)]
    return [value + max(passes, abs(right - value))]


@dataclass(eq=False, kw_only=True)
class Table(Number):
    """A list of numbers for each name. All the lists are of one length."""

    rows: int = 0

    def cells(self, answers: Sequence[Any]) -> Sequence[Any]:
        if not all(map(is_several, answers)) or len(set(map(len, answers))) > 1:
            raise QuestionError(
                f"A table needs lists of one length, but a function gave {answers}."
            )
        return list(chain(*answers))

    def by_name(self, cells: Sequence[Any]) -> dict[str, Any]:
        rows = len(cells) // len(self.labels)
        return {name: cells[n * rows : (n + 1) * rows] for n, name in enumerate(self.labels)}

    def items(self, label: str, answer: Any, right: Any) -> list[Any]:
        count = len(right) if right else self.rows
        if is_blank(answer):
            return [...] * (count or 1)
        if not is_several(answer) or (count and len(answer) != count):
            raise CheckFailed(
                f"For {label}, {count or 'several'} numbers are needed, in square brackets."
            )
        return list(answer)


@dataclass(eq=False, kw_only=True)
class Choice(Part):
    """One of the options, by its letter. A self-check would let a student try every letter."""

    options: Sequence[str] = ()
    letters: Sequence[str] = ""
    hidden: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.letters = self.letters or ascii_uppercase[: len(self.options)]

    def key(self, version: Version) -> dict[str, Any]:
        right = version.call(self.right, self)
        if not {right, *self.mistakes} <= set(self.letters):
            raise QuestionError(
                "In a Choice, `right` and the keys of `mistakes` are capital letters: A for the "
                f"first of its options, and so on. This one has {len(self.letters)} options."
            )
        return dict.fromkeys(self.labels, right)

    def slips(self, version: Version) -> list[tuple[Mistake, dict[str, Any]]]:
        return [
            (as_mistake(mistake, self), dict.fromkeys(self.labels, letter))
            for letter, mistake in self.mistakes.items()
            if mistake and letter not in version.key(self).values()
        ]

    def judge(self, version: Version, given: Mapping[str, Any]) -> Outcome:
        ((name, answer),) = given.items()
        letter = read_letter(answer, self.letters)
        if self.right is None:
            return Outcome(message=f"You chose {letter}. {_LATER}")
        right = version.key(self)[name]
        chosen = Answer(letter, right, True, "" if letter == right else "your choice")
        outcome = Outcome(1, message=_passed(letter), answers={name: chosen})
        if letter == right:
            return outcome
        # With so few options, any wrong number would lead to one of them.
        earlier, slip = earlier_answers(version, self)
        if version.follow_through and earlier and all(a.earned_marks for a in earlier.values()):
            theirs = {name: answer.value for name, answer in earlier.items()}
            if letter == version.call(self.follows or self.right, self, theirs):
                return replace(outcome, message=_passed(letter, slip), followed=slip)
        named = [mistake for mistake, gives in self.slips(version) if gives[name] == letter]
        opening = f"You chose {letter}, which is not the right choice."
        failure = _not_right(opening, opening, named, "" if named else self.why)
        return Outcome(failure=failure, answers={name: replace(chosen, earned_marks=False)})


@dataclass(eq=False, kw_only=True)
class Function(Part):
    """A function that the student writes. It must be right on every try, seen or unseen.

    `right` and `mistakes` take the same arguments as the student's function. Students never get
    those, so `gives` has the result of each of the `tries`. `refused` is as in `ready_made`.
    """

    tries: Sequence[Any] = ()
    gives: Sequence[Any] = ()
    unseen: Sequence[Any] = ()
    within: Tolerance | None = None
    refused: Container[str] = ()

    @property
    def secrets(self) -> set[str]:
        return super().secrets | {"right", "mistakes"} | ({"gives"} if self.hidden else set())

    def as_self_check(self) -> Self:
        return replace(self, unseen=(), tries=() if self.hidden else self.tries)

    def results(self) -> Iterator[tuple[Any, Number, bool]]:
        """For each try: its arguments, what it should return, and whether it is unseen."""
        for place, each in enumerate([*self.tries, *self.unseen]):
            arguments = each if isinstance(each, tuple) else (each,)
            if place < len(self.gives):
                right = self.gives[place]
            elif self.right:
                right = self.right(*deepcopy(arguments))
            else:
                continue
            if isinstance(right, Expected):
                labels = list(right.right)
            elif is_several(right):
                labels = [f"result {n + 1}" for n in range(len(right))]
            else:
                labels = ["the result"]
            mistakes = {name: partial(f, *deepcopy(arguments)) for name, f in self.mistakes.items()}
            part = Number(
                labels,
                right=right,
                mistakes=mistakes,
                within=self.within,
                topic=self.topic,
                why=self.why,
            )
            yield arguments, part, place >= len(self.tries)

    def judge(self, version: Version, given: Mapping[str, Any]) -> Outcome:
        (function,) = given.values()
        passed = Outcome(message=f"Your function is noted. {_LATER}")
        for arguments, part, unseen in self.results():
            values = returned_values(function, arguments, part.name, unseen, self.refused)
            outcome = Version([part], {}, values).mark(part)
            if (failure := outcome.failure) and unseen:
                # The values that it returned could spell out the data.
                opening = (
                    "Your function goes wrong on other data. It must use only its arguments, "
                    "and work for any number of points."
                )
                raise replace(_not_right(opening, opening, failure.mistakes), minor=True)
            if failure:
                feedback = f"Your function was tried on the check's data. {failure.feedback}"
                raise replace(failure, feedback=feedback)
            passed = Outcome(1, message="" if unseen else outcome.message)
        return passed


@dataclass(eq=False)
class Written(Part):
    """An answer in words, which a person marks by the `rubric`."""

    by_hand = True

    name: Any = field(default=(), kw_only=True)


class Plot(Written):
    """A plot that the student's code draws, which a person marks by the `rubric`."""
