"""`lsq update`: bring this release's files into a course, around the instructor's own changes."""

from collections.abc import Collection
from enum import Enum
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from lsq_widgets.course.content.edition import (
    edition_root,
    homework_of,
    homework_sources,
    read_files,
    shown_path,
)
from lsq_widgets.course.content.origin import (
    Origin,
    Version,
    present_version,
    read_origin,
    renamed_lessons,
    shipped_files,
    write_origin,
)
from lsq_widgets.course.errors import CourseError
from lsq_widgets.notebook.saving import write_atomically

# Outside notebooks/ and assignments/, so that nothing in it is published or graded.
ASIDE = "updates"


class Action(Enum):
    """What becomes of a file, and the heading that it is listed under."""

    NOTHING = ""
    ADD = "Added:"
    REPLACE = "Brought up to date:"
    REMOVE = "Removed, since this release no longer has them:"
    RETIRED = "No longer in this release, and left in case you use them:"
    DROPPED = "Changed in this release, but you dropped them, so they stay out:"
    BOTH = "Yours differs from this release's, and stays. Copy over what you want from the new one:"
    WAIT = "Homework that may be out or graded stays as it is. Compare it with the new one:"


class Change(Struct):
    """`name` is the file's name in the release, and `place` its name in the course."""

    action: Action
    name: str
    place: str


def update_course(course: Path, homework: Collection[str] = ()) -> list[str]:
    """Only the named `homework` may be replaced. Returns what to tell the instructor."""
    if course.resolve() == edition_root():
        raise CourseError("This is the project's own checkout. Update it with git.")
    origin = read_origin(course)
    if not origin:
        raise CourseError(
            f"{course} has none of this project's lessons. Run this in your course's folder. "
            "`lsq init DIR` makes one."
        )
    files = shipped_files()
    shipped = {name: Version.of(name, content) for name, content in files.items()}
    offered = sorted({homework_of(name) for name in shipped} - {""})
    if unknown := sorted(set(homework) - set(offered)):
        raise CourseError(f"This release has no {unknown[0]!r}. It has: {', '.join(offered)}.")

    changes = _guard_homework(course, _plan(course, origin, shipped), origin, homework)
    listed: dict[Action, list[str]] = {}
    for change in changes:
        entry = _apply(course, change, files.get(change.name))
        listed.setdefault(change.action, []).append(f"  {entry}")
    # Written last, so that an interrupted update is finished by running it again.
    write_origin(course, _advanced(origin, shipped, changes))

    lines = [line for a in Action if a.value and a in listed for line in (a.value, *listed[a])]
    if waiting := sorted({homework_of(c.name) for c in changes if c.action is Action.WAIT}):
        lines.append(
            "If no student has it yet, or after `lsq new-term`, take the new one with: "
            f"lsq update --homework {','.join(waiting)}"
        )
    return [*lines, "Next: lsq check"] if lines else ["Your course is up to date."]


def _plan(course: Path, origin: Origin, shipped: Origin) -> list[Change]:
    renamed = renamed_lessons(origin, read_files(course / "notebooks", "notebooks/"))
    changes = []
    for name in sorted({*origin, *shipped}):
        place = renamed.get(name, name)
        action = _action(name, origin.get(name), shipped.get(name), present_version(course, place))
        changes.append(Change(action, name, place))
    return changes


def _action(name: str, old: Version | None, new: Version | None, own: Version | None) -> Action:
    is_untouched = bool(old and own and old.writing == own.writing)
    if new is None:
        # The instructor's own lessons may read a data file or a quiz that ours no longer do.
        is_spare = is_untouched and name.endswith(".ipynb")
        return Action.NOTHING if own is None else Action.REMOVE if is_spare else Action.RETIRED
    is_rewritten = old is None or old.writing != new.writing
    if own is None:
        return Action.ADD if old is None else Action.DROPPED if is_rewritten else Action.NOTHING
    if own.whole == new.whole or (old and old.whole == new.whole):
        return Action.NOTHING
    if is_untouched:
        return Action.REPLACE
    return Action.BOTH if is_rewritten and own.writing != new.writing else Action.NOTHING


def _guard_homework(
    course: Path, changes: list[Change], origin: Origin, released: Collection[str]
) -> list[Change]:
    """A homework's files change together, and only on request: marks depend on them."""
    present, given = homework_sources(course), set(map(homework_of, origin))
    guarded = []
    for change in changes:
        name, action = homework_of(change.name), change.action
        if name and action in (Action.ADD, Action.REPLACE, Action.REMOVE):
            if name not in present:
                action = Action.DROPPED if name in given else action
            elif name not in given:
                action = Action.BOTH
            elif name not in released:
                action = Action.WAIT
        guarded.append(replace(change, action=action))
    return guarded


def _apply(course: Path, change: Change, content: bytes | None) -> str:
    """Make the change, and return its entry in the list."""
    path, entry = course / change.place, change.place
    if change.action in (Action.REPLACE, Action.REMOVE) and homework_of(change.name):
        earlier = _set_aside(course, f"earlier/{change.place}", path.read_bytes())
        entry += f"  (the earlier one: {earlier})"
    if change.action is Action.REMOVE:
        path.unlink()
    elif content is not None and change.action in (Action.ADD, Action.REPLACE):
        write_atomically(path, content)
    elif content is not None and change.action in (Action.BOTH, Action.WAIT):
        entry += f"  (the new one: {_set_aside(course, change.name, content)})"
    return entry


def _set_aside(course: Path, name: str, content: bytes) -> str:
    """The instructor may be working in a file that was set aside before, so none is replaced."""
    path = first = course / ASIDE / name
    numbers, writing = count(2), Version.of(name, content).writing
    while path.exists() and Version.of(name, path.read_bytes()).writing != writing:
        path = first.with_stem(f"{first.stem}-{next(numbers)}")
    if not path.exists():
        write_atomically(path, content)
    return shown_path(course, path)


def _advanced(origin: Origin, shipped: Origin, changes: list[Change]) -> Origin:
    """The record after the update. Homework that waits is offered again."""
    advanced = {}
    for change in changes:
        old, new = origin.get(change.name), shipped.get(change.name)
        version = old if change.action is Action.WAIT else new
        if version and old:  # a lesson that was kept is still known by its earlier cells
            version = replace(version, cells=list(dict.fromkeys(old.cells + version.cells)))
        if version:
            advanced[change.name] = version
    return advanced
