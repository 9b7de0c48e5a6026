"""Turn a download into attempts. It is only ever read."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from lsq_widgets import lms

from ..model import Assignment, Attempt, GradingError, Inbox, Limits, StudentId, Survey
from .downloads import entries
from .roster import stored_roster

# What `nbgrader collect` puts beside a notebook.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def receive(
    source: Path,
    assignment: Assignment,
    inbox: Inbox,
    keep: Callable[[bytes], str],
    survey: Callable[[Attempt], Survey],
    is_collected: bool = False,
) -> list[Attempt]:
    """`keep` stores a copy and gives its digest. `is_collected` is for nbgrader's submitted/."""
    if source.is_dir() and assignment.folder.is_relative_to(source.resolve()):
        raise GradingError(
            f"{source} holds the course's own solutions. Name the download, or a folder "
            "that holds only what students handed in."
        )
    files: dict[PurePosixPath, Attempt] = {}
    glimpses: dict[PurePosixPath, lms.Glimpse] = {}
    receipts: dict[PurePosixPath, dict[str, str]] = defaultdict(dict)
    for entry in entries(source, Limits(**inbox.limits)):  # type: ignore[arg-type]
        path, start = entry.path, entry.content[:2000].decode("utf-8-sig", errors="replace")
        folders = path.parts[:-1]
        is_other = assignment.others.keys() & folders and assignment.name not in folders
        if is_collected and folders[1:2] != (assignment.name,):
            continue
        if is_other and path.suffix != ".ipynb":
            continue
        if path.name in _RECEIPTS:
            receipts[path.parent][path.name] = start[:200]
            continue
        while path in files:  # A zip may hold one name twice.
            path = path.with_stem(f"{path.stem} (2)")
        content = "" if entry.fault else keep(entry.content)
        attempt = Attempt(str(path), content, entry.size, fault=entry.fault)
        # A student may have filed this homework in another's folder.
        if not (is_other and survey(attempt).fault):
            files[path], glimpses[path] = attempt, lms.Glimpse(survey(attempt).roll_number, start)
    roster = stored_roster(inbox)
    listed = {text for member in (roster.members if roster else []) for text in member.ids.values()}
    names = (assignment.name, assignment.title, assignment.title.partition(":")[0])
    arrived = [
        replace(
            files[path],
            owner=StudentId(origin.system, origin.id) if origin.id else None,
            owner_name=origin.name,
            time=_collected_at(receipts[path.parent]) or origin.time,
            number=origin.number,
            late=origin.late,
            original=origin.original,
            receipts=receipts[path.parent],
        )
        for path, origin in lms.origins(lms.Download(glimpses, names, listed)).items()
    ]
    return _under_their_first_paths(arrived, inbox)


def _under_their_first_paths(arrived: list[Attempt], inbox: Inbox) -> list[Attempt]:
    """An upload that comes again in another folder is the same attempt, and stays settled."""

    def upload(a: Attempt) -> tuple[object, ...]:
        return a.owner, a.original or a.name, a.content or a.size, a.time, a.number

    ids = {attempt.id for attempt in inbox.attempts}
    known = {upload(a): a for a in inbox.attempts if not inbox.decision(a).added}
    return [
        replace(attempt, path=first.path, original=first.original)
        if attempt.id not in ids and (first := known.get(upload(attempt)))
        else attempt
        for attempt in arrived
    ]


def refuse_other_homework(source: Path, name: str, surveys: Iterable[Survey]) -> None:
    """One student's wrong file is held. A whole class's is the wrong download."""
    found = Counter(s.other_homework for s in surveys if s.other_homework or not s.fault)
    for other, count in found.items():
        if other and count >= 3 and count > 4 * found[""]:
            raise GradingError(
                f"{source} holds {other}, not {name}. Nothing was graded. "
                f"Name another download, or run: lsq grade {other} {shlex.quote(str(source))}"
            )


def _collected_at(receipts: dict[str, str]) -> datetime | None:
    with suppress(KeyError, ValueError, OverflowError):
        return parse_utc(receipts["timestamp.txt"].strip()).replace(tzinfo=UTC)
    return None
