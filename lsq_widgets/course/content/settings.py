"""`course.toml`: the course's title, its deadlines, and the instructor's word on files."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path, PurePosixPath
from typing import Any

from lsq_widgets.course.content.edition import SOURCES, homework_sources, visible_files
from lsq_widgets.course.errors import CourseError

SETTINGS = "course.toml"
_DUE = "a date and time with its zone and no quotes, such as 2027-01-15T17:00:00+05:30"
_LATE = "{ percent_per_day = 10, grace_minutes = 15 }"
_MINUTES_A_YEAR = 365 * 24 * 60


@dataclass(frozen=True)
class HomeworkSettings:
    """`due` always has a zone. The penalty is a share of the marks earned, for each day begun."""

    due: datetime | None = None
    percent_per_day: float = 0.0
    grace_minutes: float = 0.0
    follow_through: bool = True


@dataclass(frozen=True)
class Settings:
    """`include` and `exclude` are the files that students get, or do not, whatever cells say."""

    title: str | None = None
    follow_through: bool = True
    include: frozenset[Path] = frozenset()
    exclude: frozenset[Path] = frozenset()
    homeworks: Mapping[str, HomeworkSettings] = field(default_factory=dict)

    def homework(self, name: str) -> HomeworkSettings:
        return self.homeworks.get(name, HomeworkSettings(follow_through=self.follow_through))


def read_settings(course: Path) -> Settings:
    """The course's settings. The error has a line for each mistake."""
    if not (course / SETTINGS).exists():
        return Settings()
    try:
        content = tomllib.loads((course / SETTINGS).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise CourseError(f"{SETTINGS} is not in UTF-8. Save it again in that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(
            f"{SETTINGS} is not valid TOML: {error}. Words go in quotes, and a deadline is {_DUE}."
        ) from None
    mistakes: list[str] = []
    top = _Table(content, "", mistakes, ("title", "follow_through", "files", "homework"))
    follow_through = top.flag("follow_through", True)
    files = top.table("files", ("include", "exclude"))
    homework = top.table("homework", homework_sources(course))
    settings = Settings(
        title=top.words("title"),
        follow_through=follow_through,
        include=files.paths("include", course),
        exclude=files.paths("exclude", course),
        homeworks={name: _homework(homework, name, follow_through) for name in homework.values},
    )
    if mistakes:
        raise CourseError("\n".join(mistakes))
    return settings


def _homework(parent: "_Table", name: str, follow_through: bool) -> HomeworkSettings:
    table = parent.table(name, ("due", "late", "follow_through"))
    late = table.table("late", ("percent_per_day", "grace_minutes"))
    if "late" in table.values and "due" not in table.values:
        table.refuse("due", f"{_DUE}, since `late` is set")
    if table.values.get("late") == {}:
        table.refuse("late", f"a rule such as {_LATE}")
    return HomeworkSettings(
        due=table.moment("due"),
        percent_per_day=late.number("percent_per_day", 100),
        grace_minutes=late.number("grace_minutes", _MINUTES_A_YEAR),
        follow_through=table.flag("follow_through", follow_through),
    )


class _Table:
    """One table of the file. A wrong value is noted in `mistakes`, and reading goes on."""

    def __init__(
        self, values: dict[str, Any], prefix: str, mistakes: list[str], known: Collection[str]
    ) -> None:
        self.values, self._prefix, self._mistakes = values, prefix, mistakes
        kind = f"a homework in {SOURCES.as_posix()}" if prefix == "homework." else "a setting"
        mistakes.extend(
            f"{SETTINGS}: {prefix}{key} is not {kind}. Expected one of: {', '.join(known)}."
            for key in values
            if key not in known
        )

    def refuse(self, key: str, expected: str) -> None:
        found = _as_typed(self.values[key]) if key in self.values else "missing"
        self._mistakes.append(f"{SETTINGS}: {self._prefix}{key} is {found}. Expected {expected}.")

    def table(self, key: str, known: Collection[str]) -> "_Table":
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            self.refuse(key, f"a table of {', '.join(known)}")
            values = {}
        return _Table(values, f"{self._prefix}{key}.", self._mistakes, known)

    def flag(self, key: str, default: bool) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            self.refuse(key, "true or false, with no quotes")
        return bool(value)

    def words(self, key: str) -> str | None:
        value = self.values.get(key)
        if isinstance(value, str) and value.strip():
            return " ".join(value.split())
        if value is not None:
            self.refuse(key, "some words in quotes")
        return None

    def number(self, key: str, most: float) -> float:
        value = self.values.get(key, 0)
        if type(value) in (int, float) and 0 <= value <= most:
            return float(value)
        self.refuse(key, f"a number from 0 to {most}, with no quotes")
        return 0.0

    def moment(self, key: str) -> datetime | None:
        value = self.values.get(key)
        if isinstance(value, datetime) and value.tzinfo:
            return value
        if value is not None:
            self.refuse(key, _DUE)
        return None

    def paths(self, key: str, course: Path) -> frozenset[Path]:
        value = self.values.get(key, [])
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            self.refuse(key, 'a list of paths, such as ["notebooks/data"]')
            return frozenset()
        found = {pattern: _matches(course, pattern) for pattern in value}
        self._mistakes.extend(
            f"{SETTINGS}: {self._prefix}{key} has {pattern!r}, which matches no file. Expected a "
            'path in notebooks/ or assignments/source/, such as "notebooks/data/*.csv".'
            for pattern, paths in found.items()
            if not paths
        )
        return frozenset(path for paths in found.values() for path in paths)


def _matches(course: Path, pattern: str) -> list[Path]:
    """The files that a path, a folder or a pattern stands for."""
    name = PurePosixPath(re.sub(r"\*+", "*", pattern.replace("\\", "/")))
    if ".." in name.parts or not any(map(name.is_relative_to, ["notebooks", SOURCES.as_posix()])):
        return []
    found = [course / name] if (course / name).exists() else course.glob(str(name))
    found = [path for path in found if not path.name.startswith(".")]
    return [file for path in found for file in ([path] if path.is_file() else visible_files(path))]


def _as_typed(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else repr(value)
