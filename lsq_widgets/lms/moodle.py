"""Moodle: Download all submissions, the grading worksheet, and feedback files in a zip."""

import re
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePosixPath
from statistics import multimode

from .class_list import ClassList, Column, Member
from .headings import KNOWN_HEADING, Table, find_table, tidy
from .interface import Download, Lms, Origin, Origins, english_time
from .sheets import Sheet

# The default group has no id.
_UPLOAD = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<original>.*))?")
# One word and the id, as "Participant 17". Capitals before a number make a roll number.
_PARTICIPANT = re.compile(r"(?![A-Z]+\W*\d)(?P<word>[^\d@]+)(?P<id>\d+)")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


class Moodle(Lms):
    system = "moodle"
    has_lasting_ids = False
    dates_files = True
    caveat = (
        "Moodle's download does not say which work is late, or only a draft. Its grading "
        "worksheet does, if it is in English and no older than the download: give that as --roster."
    )

    def origins(self, download: Download) -> Origins:
        found = {path: match for path in download.files if (match := _upload(path))}
        names, ids = ({match[part] for match in found.values()} for part in ("name", "id"))
        # Blind marking calls everyone by one word.
        is_blind = names == {"Participant"} or (
            len(names) == 1 < len(ids) and " " not in min(names)
        )
        return {
            path: Origin(
                self.system,
                match["id"] or match["name"],
                "" if is_blind else match["name"],
                match["original"] or "",
            )
            for path, match in found.items()
        }

    def class_list(self, table: Table) -> ClassList | None:
        # English headings say what each column is, so their order does not matter.
        sheet = table.sheet
        has_participants = any("Participant" in cell for row in sheet.rows for cell in row)
        if has_participants and "identifier" in table.keys:
            table.keys[table.keys.index("identifier")] = "moodleid"
        elif translated := _in_another_language(sheet):
            table = translated
        else:
            return None
        rows = table.members()
        numbers = _participants([member.ids.get(self.system, "") for member in rows])
        members = [_with_status(rows[place], number) for place, number in numbers.items()]
        places = {key: place for place, key in enumerate(table.keys)}
        columns = [
            Column(
                places["grade"],
                table.headings[places["grade"]],
                "Grade",
                member.cells["maximumgrade"],
            )
            for member in members[:1]
            if {"grade", "maximumgrade"} <= member.cells.keys()
        ]
        comments = places.get("feedbackcomments")
        return ClassList(sheet, members, columns, is_worksheet=True, comments=comments)

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str:
        match = _upload(handed_in)
        if match is None:
            return ""
        whose = filter(None, [match["name"].replace("_", " ").lstrip(". "), match["id"]])
        return f"{'_'.join(whose)}_assignsubmission_file_{name}"


def _upload(path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(_UPLOAD.fullmatch, path.parts)), None)


def _in_another_language(sheet: Sheet) -> Table | None:
    """Give the columns their English keys, by the order in which Moodle writes them."""
    found = _participants([tidy("".join(row[:1])) for row in sheet.rows])
    widths = [sum(map(bool, row)) for row in sheet.rows[: min(found, default=0)]]
    if not widths:
        return None
    table = Table(sheet, widths.index(max(widths)))
    keys, columns = table.keys, list(zip(*(sheet.rows[n] for n in found), strict=False))
    # The grade stands just before its maximum, which every row repeats.
    maxima = [
        place
        for place, cells in enumerate(columns[: len(keys) - 1])
        if place > 2 and len(set(cells)) == 1 and re.fullmatch(r"\s*\d+([.,]\d+)?", cells[0])
    ]
    # Roll numbers and usernames, such as cs101, look like participants too.
    if not maxima or (keys[0] != "id" and KNOWN_HEADING.fullmatch(keys[0])):
        return None
    grade = maxima[-1] - 1
    keys[0], keys[grade], keys[grade + 1] = "moodleid", "grade", "maximumgrade"
    for place in range(1, grade):
        if not KNOWN_HEADING.fullmatch(keys[place]):
            keys[place] = "email" if "@" in columns[place][0] else f"group{place}"
    # The second column holds the names, unless marking is blind: then it repeats a few states.
    if 2 * len(set(columns[1])) > len(found):
        keys[1] = "fullname"
    return table


def _participants(cells: list[str]) -> dict[int, str]:
    """Each id, by its place. A row that the teacher added lacks the word that the others have."""
    found = {n: match for n, cell in enumerate(cells) if (match := _PARTICIPANT.fullmatch(cell))}
    words = multimode(match["word"] for match in found.values())
    return {n: match["id"] for n, match in found.items() if match["word"] == words[-1]}


def _with_status(member: Member, number: str) -> Member:
    """The status already allows for the student's extension or override, and names no time zone.

    One example: "Submitted for grading - 1 day 4 hours late - Extension granted until: …". A
    reopened attempt can be "late" too, but that is the time at which the teacher reopened it.
    """
    cells, status = member.cells, member.cells.get("status", "").lower()
    lateness = "".join(re.findall(r"(?:\d+ \w+ )+late\b", status))
    amounts = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", lateness)
    late_by = timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in amounts))
    is_read = status.startswith(("submitted", "draft")) and bool(late_by) == ("late" in status)
    submitted = cells.get("lastmodifiedsubmission", "")
    extended = status.partition("until: ")[2].partition(" - ")[0]
    dates = (submitted, cells.get("lastmodifiedgrade", ""), extended) if submitted else ()
    return replace(
        member,
        ids={**member.ids, Moodle.system: number},
        groups=tuple(_as_in_file_names(cells[key]) for key in cells if key.startswith("group")),
        time=english_time(submitted),
        dates=[str(english_time(text) or "") for text in dates],
        late_by=late_by if is_read else None,
        is_draft=status.startswith("draft"),
        is_locked=cells.get("gradecanbechanged") == "No",
    )


def keep_status_if_reopened(sheet: Sheet, member: Member, earlier: Member) -> None:
    """Reopening an attempt takes its status off the worksheet, so copy that from an earlier one.

    The earlier status may be wrong if the student's deadline has moved. So it is not copied if
    their extension has changed, or if the attempt was reopened before their deadline.
    """
    is_reopened_late = re.match("Reopened.* late", member.cells.get("status", ""))
    if is_reopened_late and member.dates[2:] == earlier.dates[2:]:
        for place, key in enumerate(find_table(sheet).keys):
            if key in ("status", "lastmodifiedsubmission"):
                sheet.rows[member.row][place] = earlier.cells.get(key, "")


def _as_in_file_names(name: str) -> str:
    return re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " "))
