"""One version of a question: its numbers, its right values, and a student's answers to it."""

import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, lru_cache
from inspect import signature
from itertools import takewhile
from typing import Any, ClassVar, NamedTuple, Self

from .answers import is_several, listed
from .failure import CheckFailed, QuestionError
from .marking import Expected
from .mistakes import Mistake
from .text import fill, markdown_table, tidied


class Box(NamedTuple):
    """Where a student puts one number, list, letter or function."""

    variable: str
    label: str
    unit: str


@dataclass
class Answer:
    """What a student gave for one name, as later parts need to know it.

    If it is wrong, hints call it `slip`. `unrounded` lists what it may have been before the
    student rounded it. For a table, each item changes one entry.
    """

    value: Any
    right: Any
    earned_marks: bool
    slip: str = ""
    unrounded: Sequence[Any] = ()


@dataclass
class Outcome:
    """How one part went. It earns `share` of its marks, and `message` is for one that passed.

    `followed` names the earlier slip that it follows from. `answers` are by name, and leave out
    what cannot be read. `numbers` are as in `Findings`, and `judged_by` is the closest right way.
    """

    share: float = 0
    failure: CheckFailed | None = None
    message: str = ""
    followed: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    numbers: Sequence[tuple[float | None, float, float]] = ()
    judged_by: Expected | None = None


@dataclass(eq=False)
class Part:
    """What all kinds of part share. docs/questions.md describes each field.

    Functions refer to an answer by its name. A student's notebook has it in a variable, which has
    the same name unless a ready-made part was given others.
    """

    by_hand: ClassVar = False

    name: Any
    prompt: str = ""
    _: KW_ONLY
    marks: float = 1
    right: Any = None
    mistakes: Mapping[Any, Any] = field(default_factory=dict)
    follows: Any = None
    hidden: bool = False
    label: str = ""
    unit: str = ""
    why: str = ""
    working: str = ""
    starter: str = ""
    solution: str = ""
    rubric: str = ""
    id: str = ""
    title: str = ""
    topic: str = ""
    bonus: bool = False
    numbers: Mapping[str, Any] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.prompt, self.working = tidied(self.prompt), tidied(self.working)
        names = [self.name] if isinstance(self.name, str) else self.name
        self.labels = names if isinstance(names, dict) else {n: self.label or n for n in names}
        self.variables = self.variables | {n: self.variables.get(n, n) for n in self.labels}
        self.id = self.id or next(iter(self.variables.values()), "")

    def __call__(self, prompt: str = "", labels: Any = (), **changes: Any) -> Self:
        """A copy of a ready-made part. A keyword sets a field, or names an answer's variable."""
        variables = {name: changes.pop(name) for name in list(changes) if name in self.labels}
        name = self.labels | dict(labels)
        changes = {"id": "", "name": name, "variables": variables, **changes}
        return replace(self, prompt=prompt, **changes)

    @property
    def boxes(self) -> list[Box]:
        return [Box(self.variables[name], self.labels[name], self.unit) for name in self.variables]

    @property
    def wording(self) -> str:
        return "\n".join([self.prompt, *getattr(self, "options", ())])

    @property
    def secrets(self) -> set[str]:
        """The keywords that students' copies must not have."""
        key = {"right", "mistakes", "follows", "why"} if self.hidden else set()
        steps = {"numbers"} if self.hidden or self.by_hand else set()
        return key | steps | {"working", "solution", "rubric", "unseen"}

    def key(self, version: "Version") -> dict[str, Any]:
        """The right answers by name."""
        return {}

    def slips(self, version: "Version") -> list[tuple[Mistake, dict[str, Any]]]:
        """Each named mistake, with the answers that it gives by name."""
        return []

    def as_self_check(self) -> Self:
        """The part as students have it."""
        return replace(self, right=None) if self.hidden else self

    def judge(self, version: "Version", given: Mapping[str, Any]) -> Outcome:
        """`given` has each answer by name. One that earns nothing may raise CheckFailed."""
        return Outcome()


# Reading a signature takes longer than most steps take to work out.
_signature = lru_cache(maxsize=256)(signature)


def arguments_of(function: Any) -> dict[str, bool]:
    """Each name that a function takes, and whether it must be given. A plain value takes none."""
    found = _signature(function).parameters if callable(function) else {}
    return {name: each.default is each.empty for name, each in found.items()}


def call(function: Any, known: Mapping[str, Any]) -> Any:
    """Give a function what its arguments' names ask for. A plain value stands for itself."""
    given = {}
    for name, is_needed in arguments_of(function).items():
        if name in known:
            # A function that sorts a list must not change the question's data.
            given[name] = deepcopy(known[name]) if is_several(known[name]) else known[name]
        elif is_needed:
            raise QuestionError(
                f"A function takes {name}, but no number or earlier answer has that name. "
                f"It may take {listed(known or ['no arguments'], 'or')}."
            )
    return function(**given) if callable(function) else function


@dataclass(eq=False)
class Version:
    """`parts` includes those of the questions that this one continues.

    `typed` holds the student's answers by variable. An earlier part is worked out, or marked,
    only when a later one needs it. `wording` and `table` are the question's, not yet filled in.
    """

    parts: list[Part]
    numbers: Mapping[str, Any]
    typed: Mapping[str, Any] = field(default_factory=dict)
    follow_through: bool = True
    wording: str = ""
    table: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.ways: Any = cache(lambda part: part.ways(self))
        self.key = cache(lambda part: part.key(self))
        self.mark = cache(self._mark)

    def _mark(self, part: Part) -> Outcome:
        given = {name: self.typed.get(variable, ...) for name, variable in part.variables.items()}
        try:
            # nbgrader gives no marks to a test cell that writes to stderr, as a warning would.
            with warnings.catch_warnings(action="ignore"):
                return part.judge(self, given)
        except CheckFailed as failure:
            return Outcome(failure=failure)

    def data_for(self, part: Part) -> dict[str, Any]:
        own = {name: call(value, self.numbers) for name, value in part.numbers.items()}
        return {**self.numbers, **own}

    def others(self, part: Part) -> dict[str, Part]:
        """The earlier part that answers each name. Of two, it is the later one."""
        parts, data = takewhile(lambda each: each is not part, self.parts), self.data_for(part)
        return {name: each for each in parts for name in each.labels if name not in data}

    def call(self, function: Any, part: Part, theirs: Any = ()) -> Any:
        """Call one of a part's functions, with the right earlier answers unless given `theirs`."""
        wanted = arguments_of(function).keys() - dict(theirs)
        earlier = {
            name: self.key(other).get(name) if name in wanted else None
            for name, other in self.others(part).items()
        }
        return call(function, self.data_for(part) | earlier | dict(theirs))

    # What a page of paper, or a worked solution, needs

    @property
    def text(self) -> str:
        return self.fill(self.wording if "{table}" in self.wording else self.wording + " {table}")

    def fill(self, text: str) -> str:
        table = markdown_table({head: self.numbers[name] for name, head in self.table.items()})
        return fill(text, {"table": f"\n\n{table}\n\n", **self.numbers}).strip()

    def right(self, part: Part) -> dict[str, Any]:
        """The right answers by variable."""
        return _by_variable(part, self.key(part))

    def mistakes(self, part: Part) -> list[tuple[Mistake, dict[str, Any]]]:
        return [(mistake, _by_variable(part, gives)) for mistake, gives in part.slips(self)]

    def working(self, part: Part) -> str:
        parts = self.parts[: self.parts.index(part) + 1] if part.working else []
        answers = {name: value for each in parts for name, value in self.key(each).items()}
        return fill(part.working, self.data_for(part) | answers)


def _by_variable(part: Part, values: Mapping[str, Any]) -> dict[str, Any]:
    return {part.variables[name]: value for name, value in values.items()}
