"""Bring records in format 1 up to date. The old files are kept, in format-1/."""

import csv
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from lsq_widgets.notebook.saving import write_atomically

from ..model import Assignment, Attempt, Decision, Inbox, Mark, StudentId
from .files import (
    FORMAT,
    GradebookMark,
    LastWritten,
    MarkHistory,
    Submission,
    read_record,
    write_record,
)

Json = dict[str, Any]
_ID_HEADINGS = {"canvas": "Canvas ID", "moodle": "Moodle ID", "username": "Username"}


def upgrade(folder: Path, assignment: Assignment, grades: Path) -> None:
    """The new inbox is written last, so an upgrade that is cut short just starts again."""
    old = folder / "format-1"
    write_atomically(old / "inbox.json", (folder / "inbox.json").read_bytes())
    for name in ("marks.json", "results"):
        if (folder / name).exists() and not (old / name).exists():
            (folder / name).rename(old / name)
    stored = read_record(old / "inbox.json", Json)
    files = {_attempt(file, stored["roster"]).id: file for file in stored["files"]}
    attempts = {id_: _attempt(file, stored["roster"]) for id_, file in files.items()}
    for path in folder.glob("files/*.ipynb"):
        path.replace(path.with_suffix(""))
    decisions = {id_: _decision(file) for id_, file in files.items() if file["settled_as"]}

    copies, marks = {}, read_record(old / "marks.json", Json)
    notebook = next(iter(assignment.notebooks))
    for path in sorted(old.glob("results/*.json")):
        result = read_record(path, Json)
        same = [id_ for id_, file in files.items() if file["digest"] == result["file_digest"]]
        theirs = [id_ for id_, file in files.items() if path.stem in _names(file)]
        graded = next(iter([id_ for id_ in same if id_ in theirs] or same or theirs), None)
        if graded is None:
            continue
        history, entries = _marks(marks.get(path.stem, {}), result, graded in same, assignment)
        for name in _sound_zeros(result, bool(entries), assignment) if graded in same else []:
            mark = history.parts.get(name, [Mark(points=assignment.parts[name].points)])[-1]
            history.parts[name] = [replace(mark, score=mark.score or 0)]
        write_record(folder / "marks" / f"{graded}.json", history)
        copies[path.stem] = Submission({notebook: graded}, entries)
        # The order of downloads chose this attempt. That choice stands.
        for id_ in theirs if graded in same and attempts[graded].owner else []:
            is_earlier = files[id_]["batch"] < files[graded]["batch"] and not files[id_]["fault"]
            if is_earlier and attempts[id_].owner == attempts[graded].owner:
                decisions[id_] = replace(decisions.get(id_, Decision(path.stem)), set_aside=True)
    write_record(folder / "published.json", LastWritten(copies, totals=_totals(grades)))
    roster = _roster(stored["roster"], list(attempts.values()))
    received = {id_: f"in download {file['batch']}" for id_, file in files.items()}
    inbox = Inbox(list(attempts.values()), decisions, received, roster, stored["limits"])
    write_record(folder / "inbox.json", inbox, format=FORMAT)


def _names(file: Json) -> set[str]:
    roll_number = file["true_roll_number"] or file["roll_number"]
    is_loose = file["separate"] or not file["owner"]["id"]
    return {roll_number, PurePosixPath(file["path"]).stem} if is_loose else {file["owner"]["id"]}


def _attempt(file: Json, roster: list[Json]) -> Attempt:
    owner, prefix = file["owner"], file["owner"]["reply_prefix"]
    time = datetime.fromisoformat(owner["time"]).replace(tzinfo=UTC) if owner["time"] else None
    system, late = "folder", None
    if "_assignsubmission_" in prefix:
        system = "moodle"
        late = next((member["late"] for member in roster if member["id"] == owner["id"]), None)
    elif prefix:
        system, late = "canvas" if owner["name"] else "anonymous canvas", owner["late"]
    elif time and not file["receipts"]:
        # Blackboard's time was stored as if it were in this computer's zone.
        system, time = "username", time.astimezone().replace(tzinfo=None)
    return Attempt(
        file["path"],
        file["digest"],
        owner=StudentId(system, owner["id"]) if owner["id"] else None,
        owner_name=owner["name"],
        time=time,
        number=owner["number"],
        late=late,
        fault=file["fault"],
        receipts=file["receipts"],
    )


def _decision(file: Json) -> Decision:
    return Decision(
        file["settled_as"],
        added=file["added"],
        ignored=file["ignored"],
        separate=file["separate"],
        accepted=file["accepted"],
        roll_number=file["true_roll_number"],
    )


def _marks(
    given: Json, result: Json, is_same_file: bool, assignment: Assignment
) -> tuple[MarkHistory, dict[str, GradebookMark]]:
    history, entries = MarkHistory(), {}
    for name, fields in given.items():
        score, extra = fields.get("manual_score"), fields.get("extra_credit") or 0
        comment = fields.get("manual_comment") or ""
        waits = not is_same_file or result["verdicts"].get(name, {}).get("recheck", False)
        points = assignment.parts[name].points if name in assignment.parts else 0
        doubt = "answer changed since you marked it" if waits else ""
        history.parts[name] = [Mark(score, extra, comment, "", points, revision=1, doubt=doubt)]
        entries[name] = GradebookMark(score, extra, comment, waits, revision=1)
    return history, entries


def _sound_zeros(result: Json, is_marked: bool, assignment: Assignment) -> list[str]:
    """The blank written parts whose 0 stands, even if they would now wait for the marker.

    All that the student wrote is in another written answer. If that could be this part's, the
    marker has read it already, or the part is only a bonus.
    """
    verdicts = result["verdicts"]
    written = [p for p in assignment.parts.values() if not p.is_test and p.name in verdicts]
    blanks = [part for part in written if verdicts[part.name]["unanswered"]]
    if blanks == written or any(cell["slot"] is None for cell in result["cells"]):
        return []
    return [part.name for part in blanks if is_marked or part.is_bonus]


def _totals(grades: Path) -> dict[str, float]:
    """To tell the instructor which of them the first regrade changes."""
    lines = grades.read_text("utf-8-sig", "replace").splitlines() if grades.exists() else []
    return {
        row["student"]: float(row["total"])
        for row in csv.DictReader(lines)
        if "student" in row and (row.get("total") or "").replace(".", "").isdigit()
    }


def _roster(members: list[Json], attempts: list[Attempt]) -> list[list[str]]:
    """Format 1 kept no headings. The ids are the LMS's if its files bear them, and not as rolls."""
    ids = {member["id"] for member in members if member["id"] != member["roll_number"]}
    systems = {each.owner.system for each in attempts if each.owner and each.owner.value in ids}
    heading = next((text for name, text in _ID_HEADINGS.items() if name in systems), "LMS ID")
    rows = [[heading, "Name", "Roll number", "Student ID", "ID number", "Student number"]]
    for member in members:
        shown = member["name"], member["roll_number"]
        main = "" if member["id"] in shown else member["id"]
        others = [id_ for id_ in member["ids"] if id_ not in (main, *shown)]
        rows.append([main, *shown, *others[:3]])
    return rows if members else []
