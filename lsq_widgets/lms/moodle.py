"""Moodle: Download all submissions, the grading worksheet, and feedback files in a zip."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from dateutil import parser

from .class_list import ClassList, Column, Member
from .headings import Table, is_known, plain_title, tidy
from .interface import Download, Lms, Origin
from .sheets import Sheet

# The default group has no id.
_UPLOAD = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<original>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^\d@]+)(?P<id>\d+)")
_FIGURE = re.compile(r"\d+([.,]\d+)?")
_ENGLISH_STATUS = re.compile(r"submitted|draft|no submission|reopened|$", re.IGNORECASE)


class Moodle(Lms):
    system = "moodle"
    has_lasting_ids = False
    caveat = (
        "Moodle's download does not say which work is late, or only a draft. "
        "Its grading worksheet does, in English: give that as --roster."
    )

    def origins(self, download: Download) -> dict[PurePosixPath, Origin | None]:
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
                original=match["original"] or "",
            )
            for path, match in found.items()
        }

    def class_list(self, sheet: Sheet) -> ClassList | None:
        """In any language, the first column has one word before each id: "Participant 17"."""
        rows = {n: row for n, row in enumerate(sheet.rows) if any(map(str.strip, row))}
        found = {n: m for n, row in rows.items() if (m := _PARTICIPANT.fullmatch(tidy(row[0])))}
        top = max((n for n in rows if n < min(found, default=0)), default=None)
        if top is None or len({match["word"] for match in found.values()}) != 1:
            return None
        table, column = Table(sheet, top), _grade_column([rows[n] for n in found], rows[top])
        # Roll numbers and usernames, such as cs101, have that form too.
        if is_known(table.keys[0]) and table.keys[0] not in ("id", "identifier"):
            return None
        word = found[min(found)]["word"]
        is_english = word.strip() == "Participant"
        if not (is_english or (column and table.keys[column.place + 2 :] and _is_word(word))):
            return None
        # The second column holds the names, unless marking is blind: then it repeats a few states.
        seconds = [tidy("".join(rows[n][1:2])) for n in found]
        has_names = not is_english and 2 * len(set(seconds)) > len(seconds)
        members = []
        for index, cells in table.rows():
            if index in found:
                before_grade = map(tidy, rows[index][2 : column.place if column else None])
                texts = dict(zip(table.keys[2:], before_grade, strict=False))
                member = table.member(index, cells | {table.keys[0]: ""})
                if has_names and not member.name:
                    member = replace(member, name=tidy(rows[index][1]))
                headings = (plain_title(heading) for heading in table.headings)
                row = dict(zip(headings, map(tidy, rows[index]), strict=False))
                members.append(self._member(member, found[index]["id"], texts, row))
        return ClassList(sheet, top, members, [column] if column else [], column)

    def feedback_name(self, handed_in: PurePosixPath, name: str) -> str | None:
        match = _upload(handed_in)
        if match is None:
            return None
        whose = filter(None, [match["name"].replace("_", " ").lstrip(". "), match["id"]])
        return f"{'_'.join(whose)}_assignsubmission_file_{name}"

    def _member(
        self, member: Member, number: str, texts: dict[str, str], row: dict[str, str]
    ) -> Member:
        """`texts` are the cells between name and grade. `row` has all, by whole headings."""
        others = [text for key, text in texts.items() if text and not is_known(key)]
        ids = {self.system: number, **member.ids}
        if address := next((text for text in others if "@" in text), ""):
            ids.setdefault("email", address)
        groups = tuple(_as_in_file_names(text) for text in others if text != member.name)
        member = replace(member, ids=ids, groups=groups)
        status = row.get("status")
        if status is None or not _ENGLISH_STATUS.match(status):
            return replace(member, unknown="whether it was late, or only a draft")
        is_submitted = status.lower().startswith("submitted")
        return replace(
            member,
            time=_time(row.get("lastmodifiedsubmission", "")) if is_submitted else None,
            late=bool(re.search(r"\blate\b", status)) if is_submitted else None,
            is_draft=status.lower().startswith("draft"),
        )


def _upload(path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(_UPLOAD.fullmatch, path.parts)), None)


def _as_in_file_names(name: str) -> str:
    return re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " "))


def _is_word(text: str) -> bool:
    """Not the capitals with which a roll number begins."""
    return not (text.isascii() and text.isupper())


def _grade_column(rows: list[list[str]], headings: list[str]) -> Column | None:
    """The grade stands just before its maximum, which every row repeats."""
    for place in reversed(range(3, min(map(len, [headings, *rows])))):
        if len({row[place] for row in rows}) == 1 and _FIGURE.fullmatch(rows[0][place].strip()):
            return Column(place - 1, headings[place - 1], rows[0][place], is_capped=True)
    return None


def _time(text: str) -> datetime | None:
    """Only a date that spells its month, and has a time of day."""
    try:
        return parser.parse(text) if re.search(r"[A-Za-z]{3}.*\d{4}.*\d:\d\d", text) else None
    except (ValueError, OverflowError):
        return None
