"""Turn a download into attempts. It is only ever read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from lsq_widgets import lms

from ..model import Assignment, Attempt, GradingError, Inbox, Limits, StudentId, Survey, quoted
from .downloads import entries
from .files import PAPERWORK, Surveyor
from .roster import stored_roster

# What `nbgrader collect` puts beside a notebook.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def receive(
    source: Path,
    assignment: Assignment,
    inbox: Inbox,
    keep: Callable[[bytes], str],
    survey: Surveyor,
    is_collected: bool = False,
) -> list[Attempt]:
    """`keep` stores a copy and gives its digest. `is_collected` is for nbgrader's submitted/."""
    if source.is_dir() and assignment.folder.is_relative_to(source.resolve()):
        raise GradingError(
            f"{source} holds the course's own solutions. Name the download, or a folder "
            "that holds only what students handed in."
        )
    files: dict[PurePosixPath, Attempt] = {}
    starts = {}
    receipts: dict[PurePosixPath, dict[str, str]] = defaultdict(dict)
    for entry in entries(source, Limits(**inbox.limits)):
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
        attempt = Attempt(str(path), content, entry.size, fault=entry.fault, zip_time=entry.time)
        # A student may have filed this homework in another's folder.
        if not (is_other and survey(attempt).fault):
            files[path], starts[path] = attempt, start

    _refuse_other_homework(source, assignment.name, map(survey, files.values()))
    roster = stored_roster(inbox)
    rows = {id_: row for row in (roster.members if roster else []) for id_ in row.ids.values()}
    roll_numbers = {path: survey(attempt).roll_number for path, attempt in files.items()}
    names = (assignment.name, assignment.title, assignment.title.partition(":")[0])
    download = lms.Download(roll_numbers, starts, names, rows)
    arrived = []
    for path, origin in lms.origins(download).items():
        # A group's id may be a student's too.
        row = rows.get(origin.id)
        time = row.time if row and not lms.names_differ(origin.name, row.name) else None
        arrived.append(
            replace(
                files[path],
                owner=StudentId(origin.system, origin.id) if origin.id else None,
                owner_name=origin.name,
                time=_collected_at(receipts[path.parent]) or origin.time,
                number=origin.number,
                late=origin.late,
                original=origin.original,
                receipts=receipts[path.parent],
                student_number=origin.student_number,
                zip_time=files[path].zip_time if lms.system(origin.system).dates_files else "",
                listed_time=str(time or ""),
                is_from_0_2=False,
            )
        )
    return list(_as_first_seen(arrived, inbox))


def _as_first_seen(arrived: list[Attempt], inbox: Inbox) -> Iterator[Attempt]:
    """An upload that comes again in another folder is the same attempt, and stays settled."""

    def upload(a: Attempt) -> tuple[object, ...]:
        return a.owner, a.original or a.name, a.content or a.size, a.time, a.number

    by_id = {a.id: a for a in inbox.attempts}
    by_upload = {upload(a): a for a in inbox.attempts if not inbox.decision(a).added}
    for attempt in arrived:
        first = by_id.get(attempt.id) or by_upload.get(upload(attempt), attempt)
        yield replace(
            attempt,
            path=first.path,
            original=first.original,
            is_from_0_2=first.is_from_0_2,
            # A student may hand the same file in again, after another.
            zip_time=max(first.zip_time, attempt.zip_time),
            listed_time=max(first.listed_time, attempt.listed_time),
        )


def refuse_no_work(source: Path, name: str, inbox: Inbox, limits: Limits) -> None:
    """Before anything is stored. Once a class is there, a file such as a photograph may follow."""
    for entry in entries(source, limits):
        is_notebook = entry.path.suffix.lower() in (".ipynb", ".zip") or b'"cells"' in entry.content
        if is_notebook or (inbox.attempts and not PAPERWORK.fullmatch(entry.path.name)):
            return
    raise GradingError(
        f"{source} holds no work for {name}: there is no notebook in it. Nothing was changed. "
        "Name the download or a folder of notebooks. A class list goes after --roster."
    )


def _refuse_other_homework(source: Path, name: str, surveys: Iterable[Survey]) -> None:
    """One student's wrong file is held. A whole class's is the wrong download."""
    found = Counter(s.other_homework for s in surveys if s.other_homework or not s.fault)
    for other, count in found.items():
        if other and count >= 3 and count > 4 * found[""]:
            raise GradingError(
                f"{source} holds {other}, not {name}. Nothing was graded. "
                f"Name another download, or run: lsq grade {other} {quoted(str(source))}"
            )


def _collected_at(receipts: dict[str, str]) -> datetime | None:
    with suppress(KeyError, ValueError, OverflowError):
        text = receipts["timestamp.txt"].strip()
        from nbgrader.utils import parse_utc

        return parse_utc(text).replace(tzinfo=UTC)
    return None
