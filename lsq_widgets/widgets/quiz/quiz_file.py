"""Reading a quiz from its TOML file, with the options put in an order that gives nothing away."""

import hashlib
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from ...data import DataError

_QUOTING = "Mathematics needs single quotes around it, as in '$\\bar{x}$'."


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Option(NamedTuple):
    text: str
    reason: str
    right: bool


class Question(NamedTuple):
    id: str  # its text, if the file gives no id
    text: str
    options: tuple[Option, ...]

    @property
    def right(self) -> Option:
        return next(option for option in self.options if option.right)


class QuizFile(NamedTuple):
    title: str
    questions: tuple[Question, ...]


def _entry(table: Any, known: tuple[str, ...], where: str) -> dict[str, Any]:
    entry = {key.lower(): value for key, value in table.items()}
    for key in entry:
        if key not in known:
            raise DataError(f"{where} has an unknown entry {key!r}. It takes {', '.join(known)}.")
    return entry


def _text(entry: dict[str, Any], key: str, where: str) -> str:
    value = entry.get(key)
    if not isinstance(value, str) or not value.strip():
        raise DataError(f"{where} needs a line {key} = '…', with the words inside quotes.")
    # In double quotes TOML reads \bar as a backspace and "ar", and \times as a tab and "imes".
    if re.search(r"[\b\f\r]|\$[^$]*\t[^$]*\$", value):
        raise DataError(f"{where} has a backslash inside double quotes. {_QUOTING}")
    return value.strip()


def _tables(entry: dict[str, Any], key: str, least: int, where: str, header: str) -> list[Any]:
    tables = entry.get(key)
    if not (
        isinstance(tables, list)
        and len(tables) >= least
        and all(isinstance(t, dict) for t in tables)
    ):
        raise DataError(f"{where} needs {least} or more {key}s, each under a line {header}.")
    return tables


def _option(table: Any, where: str) -> Option:
    entry = _entry(table, ("text", "reason", "right"), where)
    right = entry.get("right", False)
    if not isinstance(right, bool):
        raise DataError(f"{where}: write right = true, with no quotes.")
    return Option(_text(entry, "text", where), _text(entry, "reason", where), right)


def _question(table: Any, where: str) -> Question:
    entry = _entry(table, ("id", "text", "option"), where)
    tables = _tables(entry, "option", 2, where, "[[question.option]]")
    options = [_option(each, f"{where}, option {n}") for n, each in enumerate(tables, 1)]
    right = sum(option.right for option in options)
    if right != 1:
        raise DataError(f"{where} has {right} options marked right = true. It needs exactly one.")
    if len({option.text for option in options}) < len(options):
        raise DataError(f"{where} has the same option twice.")
    text = _text(entry, "text", where)
    return Question(str(entry.get("id", text)), text, tuple(options))


def _shuffled(question: Question, number: int, salt: str) -> Question:
    """In each run of questions, the right option takes every place once, in no fixed order."""
    count = len(question.options)
    run, turn = divmod(number, count)
    place = sorted(range(count), key=lambda place: short_digest(f"{salt} {run} {place}"))[turn]
    options = [each for each in question.options if not each.right]
    options.sort(key=lambda option: short_digest(option.text))
    options.insert(place, question.right)
    return question._replace(options=tuple(options))


def read_quiz(path: Path) -> QuizFile:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DataError(f"Cannot open the quiz file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DataError(f"{path.name} is not in UTF-8. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise DataError(
            f"{path.name} is not valid TOML: {error}. {_QUOTING} "
            "Words with an apostrophe need three single quotes at each end."
        ) from None
    entry = _entry(content, ("title", "question"), path.name)
    tables = _tables(entry, "question", 1, path.name, "[[question]]")
    questions = [_question(each, f"{path.name}, question {n}") for n, each in enumerate(tables, 1)]
    if len({question.text for question in questions}) < len(questions):
        raise DataError(f"{path.name} asks the same question twice.")
    if len({question.id for question in questions}) < len(questions):
        raise DataError(f"{path.name} has two questions with the same id. Give each its own.")
    title = _text({"title": "Quiz", **entry}, "title", path.name)
    salt = questions[0].text
    return QuizFile(title, tuple(_shuffled(each, n, salt) for n, each in enumerate(questions)))
