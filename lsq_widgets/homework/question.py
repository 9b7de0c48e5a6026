"""A question: its text, each student's own numbers, and its parts. See docs/questions.md."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from keyword import iskeyword
from typing import Any

from .answers import require_roll_number
from .dice import Dice
from .failure import QuestionError
from .parts import Choice, Number
from .short_errors import running_shell
from .text import placeholders, tidied
from .version import Part, Version, arguments_of, call

_MOST_DRAWS = 1000


@dataclass(eq=False)
class Question:
    """The numbers depend only on `name`, `draw`, `keep` and the roll number.

    So a change to the text or the parts moves nobody's numbers, and neither does cutting the
    hidden keys out of the students' copy. `load` sets the `name`.
    """

    text: str = ""
    _: KW_ONLY
    parts: Sequence[Part] = ()
    draw: Any = None
    keep: Any = True
    numbers: Mapping[str, Any] = field(default_factory=dict)
    table: Mapping[str, str] = field(default_factory=dict)
    continues: "Question | None" = None
    title: str = ""
    bonus: bool = False
    given: str = ""
    cell_ids: Mapping[str, str] = field(default_factory=dict)
    name: str = ""

    def __post_init__(self) -> None:
        self.text = tidied(self.text)
        self.all_parts: list[Part] = [*self.continues.all_parts] if self.continues else []
        self.is_personal: bool = bool(self.draw or self.continues and self.continues.is_personal)
        if not all(isinstance(part, Part) for part in self.parts):
            raise QuestionError("`parts` must be a list of parts, such as Number(…) or Written(…).")
        for part in self.parts:
            _refuse_faults(part, self.all_parts)
            self.all_parts.append(part)

    def numbers_for(self, roll_number: object = None) -> dict[str, Any]:
        numbers = self.continues.numbers_for(roll_number) if self.continues else {}
        numbers |= self.numbers
        if not self.draw:
            return numbers
        roll_number = require_roll_number(roll_number)
        known = {"dice": Dice(self.name, roll_number), "roll_number": roll_number, **numbers}
        for _ in range(_MOST_DRAWS):
            drawn = call(self.draw, known)
            if not isinstance(drawn, dict):
                raise QuestionError(
                    '`draw` must give a dict, such as {"mass": dice.between(2, 9)}.'
                )
            if call(self.keep, numbers | drawn):
                return numbers | drawn
        raise QuestionError(f"`keep` refused {_MOST_DRAWS} draws in a row. Let it accept more.")

    def version(self, roll_number: object = None, **more: Any) -> Version:
        """The question as one student gets it. `more` is passed on to `Version`."""
        numbers = self.numbers_for(roll_number)
        for part in self.parts:
            for name in part.labels.keys() & numbers.keys():
                raise QuestionError(f"{name} is both a number and an answer. Rename one of them.")
        for name in self.table.keys() - numbers.keys():
            raise QuestionError(f"`table` asks for {name}, but there is no list of that name.")
        return Version(self.all_parts, numbers, wording=self.text, table=self.table, **more)

    def show(self, roll_number: object, text: str) -> None:
        """Display Markdown, with a student's numbers filled in."""
        text = self.version(roll_number).fill(text)
        if shell := running_shell():
            shell.display_pub.publish({"text/markdown": text, "text/plain": text})


def _refuse_faults(part: Part, before: list[Part]) -> None:
    taken = [variable for each in before for variable in each.variables.values()]
    for variable in part.variables.values():
        if (
            not (variable.isascii() and variable.isidentifier())
            or iskeyword(variable)
            or variable in taken
        ):
            raise QuestionError(
                f"{variable!r} cannot be an answer's name. A part begins with a name that no other "
                "part has, in English letters, digits and _. Its prompt comes next: "
                'Number("rho", "Find ρ.", label="ρ", …).'
            )
    if not isinstance(part.marks, int | float) or part.marks < 0:
        raise QuestionError(f"`marks` must be a number from 0 up, not {part.marks!r}.")
    for name in placeholders(part.wording) & part.numbers.keys():
        raise QuestionError(
            f"A part's own `numbers` cannot be shown in its prompt or options, as {{{name}}} is. "
            "Put that number in the Question's `numbers` or `draw`, under a name of its own."
        )
    if isinstance(part, Number | Choice) and not part.hidden:
        hidden = {name: each.hidden for each in before for name in each.labels}
        for function in (part.right, *part.mistakes.values()):
            for name in filter(hidden.get, arguments_of(function).keys() - part.numbers):
                raise QuestionError(
                    f"{part.id} is self-checked, but uses {name}, whose key is hidden from "
                    "students. Make both hidden, or neither."
                )


@cache
def load(homework: str, code: str) -> dict[str, Question]:
    """Run a file of questions. Gives them by the names of their variables, in order."""
    space: dict[str, Any] = {"__name__": homework}
    exec(compile(code, f"<{homework}>", "exec"), space)
    questions = {name: each for name, each in space.items() if isinstance(each, Question)}
    for name, question in questions.items():
        question.name = question.name or f"{homework} {name}"
    return questions
