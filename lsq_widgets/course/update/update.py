"""`lsq update`: bring this release's files into a course, around the instructor's own changes."""

from collections.abc import Collection
from enum import Enum
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from lsq_widgets.notebook.saving import write_atomically

from ..content.edition import edition_root, homework_of, homework_sources, read_files, shown_path
from ..content.origin import (
    Version,
    edited_files,
    is_generated,
    present_version,
    read_origin,
    renamed_lessons,
    shipped_files,
    write_origin,
)
from ..errors import CourseError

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
    WAIT = "Homework that may be out or graded stays as it is. This release adds or changes:"


def update_course(course: Path, homework: Collection[str]) -> None:
    """Only the named `homework` may be replaced."""
    if course.resolve() == edition_root():
        raise CourseError("This is the project's own checkout. Update it with git.")
    origin = read_origin(course)
    if not origin:
        raise CourseError(
            f"{course} has none of this project's lessons. Run this in your course's folder. "
            "`lsq init DIR` makes one."
        )
    files = shipped_files()
    offered = sorted(set(map(homework_of, files)) - {""})
    if unknown := sorted(set(homework) - set(offered)):
        raise CourseError(f"This release has no {unknown[0]!r}. It has: {', '.join(offered)}.")

    renamed = renamed_lessons(origin, read_files(course, "notebooks"))
    present, given = homework_sources(course), set(map(homework_of, origin))
    edited = set(map(homework_of, edited_files(course, origin)))
    listed: dict[Action, list[str]] = {}
    waiting, record = set(), {}
    for name in sorted({*origin, *files}):
        place, owner = renamed.get(name, name), homework_of(name)
        old, new = origin.get(name), Version.of(name, files[name]) if name in files else None
        action = _action(name, old, new, present_version(course, place))
        # Such a notebook is written from the course's own questions, whichever version they are.
        if new and is_generated(course / name):
            action = Action.NOTHING
        # A homework's files change together, and only on request: marks depend on them.
        if owner and action in (Action.ADD, Action.REPLACE, Action.REMOVE):
            if owner not in present:
                action = Action.DROPPED if owner in given else action
            elif owner not in given or (name.endswith(".py") and not old and owner in edited):
                # A new file of questions would take the place of the instructor's own notebook.
                action = Action.BOTH
            elif owner not in homework:
                action, new = Action.WAIT, old  # The record stays, so it is offered again.
                waiting.add(owner)
        listed.setdefault(action, []).append(
            _apply(course, action, name, place, files.get(name, b""))
        )
        if new:  # A lesson that was kept is still known by its earlier cells.
            record[name] = replace(new, cells=list(dict.fromkeys((old or new).cells + new.cells)))
    # Written last, so that an interrupted update is finished by running it again.
    write_origin(course, record)

    headings = [action for action in Action if action.value and action in listed]
    for action in headings:
        print(action.value, *listed[action], sep="\n")
    if waiting:
        print(
            "If no student has it yet, or after `lsq new-term`, take the new one with: "
            f"lsq update --homework {','.join(sorted(waiting))}"
        )
    print("Next: lsq check" if headings else "Your course is up to date.")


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


def _apply(course: Path, action: Action, name: str, place: str, content: bytes) -> str:
    """Returns its line in the list. The release's file `name` is at `place` in the course."""
    path, entry = course / place, f"  {place}"
    if action in (Action.REPLACE, Action.REMOVE) and homework_of(name):
        entry += f"  (the earlier one: {_set_aside(course, f'earlier/{place}', path.read_bytes())})"
    if action is Action.REMOVE:
        path.unlink()
    elif action in (Action.ADD, Action.REPLACE):
        write_atomically(path, content)
    elif action in (Action.BOTH, Action.WAIT):
        entry += f"  (the new one: {_set_aside(course, name, content)})"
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
