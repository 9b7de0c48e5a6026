"""What the reader asks when a table does not settle something, and the answers that it takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from ..errors import DataError, quoted


class Answers(TypedDict, total=False):
    """Each is needed only after an `AmbiguousTable` has asked for it."""

    decimal: str | None
    sheet: str | int | None
    table: int | None
    across: bool | None
    one_column: bool | None
    headings: bool | None
    row_names: bool | None
    summaries: bool | None
    dates: str | None
    clock: str | None
    overnight: bool | None


_SPELLINGS = {
    "decimal": (",", "."),
    "dates": ("dmy", "mdy", "ymd", "none"),
    "clock": ("h:m", "m:s"),
}


@dataclass(eq=False)
class AmbiguousTable(DataError):
    """The table can be read in more than one way."""

    doubt: str
    choices: list[tuple[str, dict[str, Any]]]
    """The label and the answers of each way. The data table shows them as buttons."""

    def __str__(self) -> str:
        ways = (f"{_as_code(answers)} ({label})" for label, answers in self.choices)
        return f"{self.doubt} Choose by adding to the call: {'; or '.join(ways)}."


def question(doubt: str, option: str, labels: dict[Any, str]) -> AmbiguousTable:
    """A doubt that one option settles. `labels` says what each of its values would mean."""
    return AmbiguousTable(doubt, [(label, {option: value}) for value, label in labels.items()])


def _as_code(answers: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in answers.items()).replace("'", '"')


def checked(answers: Mapping[str, Any]) -> Answers:
    for name, answer in answers.items():
        if name not in Answers.__annotations__:
            known = ", ".join(Answers.__annotations__)
            raise DataError(f"There is no option {quoted(name)}. Choose from: {known}.")
        if name in _SPELLINGS and answer not in (None, *_SPELLINGS[name]):
            allowed = " or ".join(f'"{spelling}"' for spelling in _SPELLINGS[name])
            raise DataError(f"{name} must be {allowed}, but it is {quoted(answer)}.")
    return cast(Answers, answers)
