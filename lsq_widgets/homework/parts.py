"""The kinds of part that a question can have. docs/questions.md describes their fields."""

import math
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, Self

from .answers import is_blank, is_several, listed, read_letter, readable, reading_failure
from .failure import CheckFailed, QuestionError
from .follow_through import earlier_answers, following_from, shortcuts, slip_in
from .functions import returned_values
from .marking import Expected, Tolerance, Values, half_unit, places_for
from .mistakes import Mistake
from .text import in_figures
from .version import Answer, Outcome, Part, Version, arguments_of

_LATER = "It is marked after you hand in."
# Two decimals or three significant figures, whichever the student chose.
_USUAL = Tolerance(absolute=0.01, cap=0.05, figures=3)


def as_mistake(mistake: Mistake | str, part: Part) -> Mistake:
    return Mistake(mistake, part.topic) if isinstance(mistake, str) else mistake


def _written(part: Part, values: Mapping[str, Any]) -> str:
    return ", ".join(f"{part.labels[name]} = {in_figures(values[name])}" for name in part.labels)


def _method_is_right(slip: str, answer: str) -> str:
    return (
        f"Your method is right here: given {slip}, you should get {answer}.\n"
        f"But there is a mistake in {slip}. Mend that first, and then do this part again."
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

    def by_label(self, result: Any) -> Values:
        """What one of the author's functions gave."""
        return dict(zip(self.labels.values(), self._one_for_each_name(result), strict=True))

    def _one_for_each_name(self, result: Any) -> Sequence[Any]:
        count = len(self.labels)
        if count > 1 and not (is_several(result) and len(result) == count):
            raise QuestionError(f"A function gave {result!r}, but {count} values are needed.")
        return result if count > 1 else [result]

    def _finite(self, result: Any) -> Values:
        values = self.by_label(result)
        if readable(values).keys() != values.keys():
            raise ArithmeticError(f"a function gave {result!r} where numbers are needed")
        return readable(values)

    def by_name(self, items: Sequence[Any]) -> dict[str, Any]:
        """Share out a flat list that has an item for each of an `Expected`'s labels."""
        return dict(zip(self.labels, items, strict=True))

    def items(self, name: str, answer: Any, count: int) -> list[Any]:
        """The `count` things in one answer that should be numbers."""
        return [answer]

    def ways(self, version: Version, function: Any = None, theirs: Any = ()) -> list[Expected]:
        """Each way to be right, by `function` or else by `right`. The first is the usual one."""
        result = version.call(function or self.right, self, theirs)
        if not isinstance(result, Expected):
            result = Expected(self._finite(result), within=_USUAL)
        wrong = []
        for mistake, gives in self.mistakes.items():
            # A mistake that cannot be worked out on these numbers must not stop the marking.
            with suppress(ArithmeticError, ValueError):
                values = self._finite(version.call(gives, self, theirs)).values()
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

    def judge(self, version: Version, given: Mapping[str, Any]) -> Outcome:
        ways = [] if self.right is None else version.ways(self)
        count = len(ways[0].right) // len(self.labels) if ways else 0
        items = {label: self.items(name, given[name], count) for name, label in self.labels.items()}
        if not ways:
            if failure := reading_failure(items):
                failure.minor = True
                raise failure
            return Outcome(message=f"You entered {_written(self, given)}. {_LATER}")

        right = ways[0]
        unreadable = reading_failure(items, [*map(float, right.right.values())][:: count or 1])
        values = readable(dict(zip(right.right, sum(items.values(), []), strict=True)))
        theirs = self.by_name([values.get(label) for label in right.right])

        def share_by(way: Expected) -> float:
            share = (len(values) - len(way.not_right(values))) / len(right.right)
            return math.floor(share) if self.together else share

        best, slip = min(ways, key=lambda way: len(way.not_right(values))), ""
        if best.not_right(values):
            due, slip = self._due(version, right, values, theirs)
            # Of the ways that earn most, take one by which the student's mistakes can be explained.
            best = min(ways + due, key=lambda way: (-share_by(way), len(way.diagnose(values)[1])))
        outcome = Outcome(share_by(best), followed="" if best in ways else slip, judged_by=best)
        outcome.numbers = [
            (values.get(label), float(value), right.allowance(label, value))
            for label, value in right.right.items()
        ]
        wrong, off = best.not_right(values), []
        for name, label_or_list in self.by_name(list(right.right)).items():
            labels = label_or_list if is_several(label_or_list) else [label_or_list]
            passed = wrong.isdisjoint(labels)
            if not passed:
                off.append(name)
            if values.keys() >= set(labels):
                outcome.answers[name] = Answer(
                    theirs[name],
                    passed and not outcome.followed,
                    passed and outcome.share > 0,
                    _rounding(theirs[name], best, labels[0]),
                    self.called or f"your value for {self.labels[name]}",
                )
        outcome.failure = self._failure(best, values, off, theirs, unreadable)
        outcome.message = f"✓ Right: {_written(self, theirs)}."
        if outcome.followed:
            outcome.message = _method_is_right(slip, _written(self, theirs))
        return outcome

    def _due(
        self, version: Version, right: Expected, values: Values, own: dict[str, Any]
    ) -> tuple[list[Expected], str]:
        """What follows from the student's earlier answers, and the slip in those, if any."""
        earlier, function = earlier_answers(version, self), self.follows or self.right
        slip = slip_in(earlier)
        may_follow = version.follow_through or self.always_follows
        # Right answers that were rounded may be used too, but they excuse no named mistake.
        if not earlier or (not may_follow if slip else right.fitting(values)):
            return [], ""
        due = following_from(
            earlier, lambda given: self.ways(version, function, own | given), right
        )
        data = [v for name, v in version.data_for(self).items() if name in arguments_of(function)]
        theirs = [answer.value for answer in earlier.values()]
        others = version.others(self)
        fair = shortcuts((version.key(others[n])[n] for n in earlier), data, right.right.values())
        return [way for way in due if shortcuts(theirs, data, way.right.values()) <= fair], slip

    def _failure(
        self,
        way: Expected,
        values: Values,
        off: list[str],
        theirs: dict[str, Any],
        unreadable: CheckFailed | None,
    ) -> CheckFailed | None:
        if not off:
            return unreadable
        named, unexplained = way.diagnose(values)
        advice = [way.advice] if unexplained else []
        gave = listed(f"{in_figures(theirs[name])} for {self.labels[name]}" for name in off)
        hint = [f"Not right yet: look again at {listed(self.labels[name] for name in off)}."]
        hint += [mistake.explain() for mistake in named] or advice
        feedback = [f"You gave {gave}, which {'is' if len(off) == 1 else 'are'} not right."]
        feedback += [mistake.describe() for mistake in named] + advice
        if unreadable:
            hint.append(unreadable.hint)
            feedback.append(unreadable.feedback)
        return CheckFailed(_lines(hint), *named, feedback=_lines(feedback))


# The plural reads better where a part has several numbers.
Numbers = Number


def _lines(lines: list[str]) -> str:
    return "\n".join(filter(None, lines))


def _rounding(value: Any, way: Expected, label: str) -> float:
    """How far the student's unrounded value may be from the one that they wrote."""
    if is_several(value):
        return 0
    half = half_unit(value, places_for(value))
    # A whole number, such as a sum, is most likely exact.
    return half if value % 1 else min(half, way.allowance(label, value))


@dataclass(eq=False, kw_only=True)
class Table(Number):
    """A list of numbers for each name. All the lists are of one length."""

    rows: int = 0

    def by_label(self, result: Any) -> Values:
        lists = self._one_for_each_name(result)
        if not all(
            is_several(each) and len(each) == (self.rows or len(lists[0])) for each in lists
        ):
            raise QuestionError(f"A table needs lists of one length, but a function gave {result}.")
        return {
            f"{label} in row {row}": value
            for label, values in zip(self.labels.values(), lists, strict=True)
            for row, value in enumerate(values, 1)
        }

    def by_name(self, items: Sequence[Any]) -> dict[str, Any]:
        rows = len(items) // len(self.labels)
        return {name: items[n * rows : (n + 1) * rows] for n, name in enumerate(self.labels)}

    def items(self, name: str, answer: Any, count: int) -> list[Any]:
        count = count or self.rows
        if is_blank(answer):
            return [...] * (count or 1)
        if not is_several(answer) or (count and len(answer) != count):
            raise CheckFailed(
                f"For {self.labels[name]}, {count or 'several'} numbers are needed, "
                "in square brackets."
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
        if letter == version.key(self)[name]:
            return Outcome(1, message=f"✓ Right: {letter}.")
        # With so few options, any wrong number would lead to one of them.
        earlier = earlier_answers(version, self)
        if version.follow_through and earlier and all(a.earned_marks for a in earlier.values()):
            theirs, slip = {name: a.value for name, a in earlier.items()}, slip_in(earlier)
            if letter == version.call(self.follows or self.right, self, theirs):
                message = _method_is_right(slip, letter) if slip else f"✓ Right: {letter}."
                return Outcome(1, message=message, followed=slip)
        named = [mistake for mistake, gives in self.slips(version) if gives[name] == letter]
        opening = f"You chose {letter}, which is not the right choice."
        raise CheckFailed(
            _lines([opening, *([mistake.explain() for mistake in named] or [self.why])]),
            *named,
            feedback=_lines([opening, *([mistake.describe() for mistake in named] or [self.why])]),
        )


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

    def results(self, version: Version) -> list[tuple[Any, Number, bool]]:
        """For each try: its arguments, what it should return, and whether it is unseen."""
        found = []
        for place, each in enumerate([*self.tries, *self.unseen]):
            arguments = each if isinstance(each, tuple) else (each,)
            if place < len(self.gives):
                right = self.gives[place]
            elif self.right:
                right = self.right(*arguments)
            else:
                continue
            if isinstance(right, Expected):
                labels = list(right.right)
            elif is_several(right):
                labels = [f"result {n + 1}" for n in range(len(right))]
            else:
                labels = ["the result"]
            mistakes = {m: lambda f=f, a=arguments: f(*a) for m, f in self.mistakes.items()}
            part = Number(
                {label: label for label in labels},
                right=right,
                mistakes=mistakes,
                within=self.within,
                topic=self.topic,
                why=self.why,
            )
            found.append((arguments, part, place >= len(self.tries)))
        return found

    def judge(self, version: Version, given: Mapping[str, Any]) -> Outcome:
        (function,) = given.values()
        passed = Outcome(message=f"Your function is noted. {_LATER}")
        for arguments, part, unseen in self.results(version):
            values = returned_values(function, arguments, list(part.labels), unseen, self.refused)
            outcome = Version([part], {}, values).mark(part)
            if (failure := outcome.failure) and unseen:
                # The values that it returned could spell out the data.
                opening = (
                    "Your function goes wrong on other data. It must use only its arguments, "
                    "and work for any number of points."
                )
                feedback = _lines([opening, *(mistake.describe() for mistake in failure.mistakes)])
                raise CheckFailed(feedback, *failure.mistakes, minor=True)
            if failure:
                failure.feedback = (
                    f"Your function was tried on the check's data. {failure.feedback}"
                )
                raise failure
            passed = Outcome(1, message="" if unseen else outcome.message)
        return passed


@dataclass(eq=False)
class Written(Part):
    """An answer in words, which a person marks by the `rubric`."""

    by_hand = True

    name: Any = field(default=(), kw_only=True)


class Plot(Written):
    """A plot that the student's code draws, which a person marks by the `rubric`."""
