"""The course's settings: our `course.toml`, and nbgrader's `nbgrader_config.py`."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from traitlets.config import Config, PyFileConfigLoader

from ..errors import CourseError
from .edition import NBGRADER_CONFIG, QUESTIONS, SOURCES, homework_sources, visible_files

SETTINGS = "course.toml"
_DUE = "a date and time with its zone and no quotes, such as 2027-01-15T17:00:00+05:30"
_PATHS = 'a list of paths in notebooks/ or assignments/source/, such as ["notebooks/data/*.csv"]'
# For each key, the words that follow "Expected" in a message.
_EXPECTED = {
    "title": "some words in quotes",
    "follow_through": "true or false, with no quotes",
    "files": "a table of include and exclude",
    "include": _PATHS,
    "exclude": _PATHS,
    "due": _DUE,
    "late": "a rule such as { percent_per_day = 10, grace_minutes = 15 }",
    "percent_per_day": "a number from 0 to 100, with no quotes",
    "grace_minutes": "a number from 0 to 525600, with no quotes",
}


class LateRule(Struct, frozen=True):
    """The penalty is a share of the marks earned, for each day begun."""

    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0.0
    grace_minutes: Annotated[float, Meta(ge=0, le=525_600)] = 0.0


class HomeworkSettings(Struct):
    """`follow_through` is None where the course's own setting holds."""

    due: Annotated[datetime, Meta(tz=True)] | None = None
    late: LateRule = LateRule()
    follow_through: bool | None = None


class FileSettings(Struct, frozen=True):
    """The files, folders or patterns that students get, and those that they do not."""

    include: list[str] = []
    exclude: list[str] = []


class Settings(Struct):
    title: Annotated[str, Meta(pattern=r"\S")] | None = None
    follow_through: bool = True
    files: FileSettings = FileSettings()
    homeworks: dict[str, HomeworkSettings] = msgspec.field(default={}, name="homework")

    def homework(self, name: str) -> HomeworkSettings:
        return self.homeworks.get(name, HomeworkSettings())

    def follows_through(self, name: str) -> bool:
        own = self.homework(name).follow_through
        return self.follow_through if own is None else own


def read_settings(course: Path) -> Settings:
    """The course's settings. The error has a line for each mistake."""
    if not (course / SETTINGS).exists():
        return Settings()
    try:
        table = tomllib.loads((course / SETTINGS).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CourseError(
            f"{SETTINGS} is not valid TOML in UTF-8: {error}. "
            f"Words go in quotes, and a deadline is {_DUE}."
        ) from None
    if mistakes := [f"{SETTINGS}: {mistake}" for mistake in _mistakes(course, table, Settings)]:
        raise CourseError("\n".join(mistakes))
    return msgspec.convert(table, Settings)


def matching_files(course: Path, patterns: Iterable[str]) -> set[Path]:
    """The files that paths, folders or patterns stand for."""
    found: list[Path] = []
    for pattern in patterns:
        name = PurePosixPath(re.sub(r"\*+", "*", pattern.replace("\\", "/")))
        if ".." not in name.parts and re.match(r"(notebooks|assignments/source)(/|$)", str(name)):
            found += [course / name] if (course / name).exists() else course.glob(str(name))
    return {file for path in found if not path.name.startswith(".") for file in visible_files(path)}


def nbgrader_settings(course: Path) -> Config:
    """The course's nbgrader_config.py, with the course's folder filled in."""
    settings = course / NBGRADER_CONFIG
    config = PyFileConfigLoader(str(settings)).load_config() if settings.exists() else Config()
    config.CourseDirectory.root = str(settings.parent)
    return config


def release_folder(course: Path) -> Path:
    """Where `nbgrader generate_assignment` puts each homework's folder."""
    name = nbgrader_settings(course).CourseDirectory.get("release_directory", "release")
    return course / SOURCES.parent / name


def course_material(course: Path) -> list[Path]:
    """The files that say what the lessons and homework are. None is a record."""
    parts = [course / part for part in (SETTINGS, "notebooks", QUESTIONS, SOURCES)]
    parts.append(release_folder(course))
    for pattern in ("*.py", "*.yml", "*.ipynb"):  # nbgrader's settings, templates and header
        parts += (course / SOURCES.parent).glob(pattern)
    return [file for path in parts if path.is_relative_to(course) for file in visible_files(path)]


def _mistakes(course: Path, table: dict[str, Any], kind: Any, prefix: str = "") -> Iterator[str]:
    """msgspec stops at the first mistake, so it is given one value at a time."""
    if prefix == "homework.":
        what, known = "homework", dict.fromkeys(homework_sources(course), HomeworkSettings)
    else:
        what, known = "setting", {f.encode_name: f.type for f in msgspec.structs.fields(kind)}
    if "late" in table and "due" in known and "due" not in table:
        yield f"{prefix}due is missing. Expected {_DUE}, since `late` is set."
    for key, value in table.items():
        if key not in known:
            yield f"{prefix}{key} is not a {what}. Expected one of: {', '.join(known)}."
        elif isinstance(value, dict) and value and _fits({}, known[key]):
            yield from _mistakes(course, value, known[key], f"{prefix}{key}.")
        elif not _fits(value, known[key]) or (key, value) == ("late", {}):
            expected = _EXPECTED.get(key, "a table, such as [homework.hw1]")
            found = repr(value) if isinstance(value, str) else msgspec.to_builtins(value)
            yield f"{prefix}{key} is {found}. Expected {expected}."
        elif kind is FileSettings:
            for pattern in value:
                if not matching_files(course, [pattern]):
                    yield f"files.{key} has {pattern!r}, which matches no file. Expected {_PATHS}."


def _fits(value: Any, kind: Any) -> bool:
    try:
        # TOML has dates of its own, so one in quotes is a mistake.
        msgspec.convert(value, kind, builtin_types=[datetime])
    except msgspec.ValidationError:
        return False
    return True
