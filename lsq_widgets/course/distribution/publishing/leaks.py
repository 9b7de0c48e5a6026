"""Recognises solutions, hidden tests, rubrics and students' records, in whatever file."""

import html
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...content.blanks import release_homework
from ...content.edition import (
    SOURCES,
    Files,
    all_sources,
    question_files,
    shown_path,
    visible_files,
)
from ...content.links import replace_links
from ...content.markers import letters
from ...content.notebooks import grading_of
from ...content.scratch_cells import ANSWER_MARK
from ...errors import CourseError

_KINDS = {"solution": "a solution", "hidden": "a hidden test", "mark": "a rubric"}
# Looser than nbgrader's own, so that a mistyped mark, which nbgrader passes over, is caught.
_REGION_MARK = re.compile(
    r"(?:[#=]|<!--|^(?=(?-i:BEGIN)))[ \t]*(?:begin|end)[ _-]*(solution|hidden(?=[ _-]*test)"
    r"|mark(?=(?:ing)?[ _-]*scheme))",
    re.IGNORECASE | re.MULTILINE,
)
_RECORD_PATH = re.compile(
    r"(^|/)((submitted|autograded|feedback|grades|records|assignments/terms|\.lsq_saved)/|gradebook\.db)",
    re.IGNORECASE,
)
_WRITTEN_BY_GRADER = re.compile(r"/grades/[^/]+$|/feedback/.*\.html$")
_RECORD_COLUMN = re.compile(
    r"\b(roll[ _.]*(number|no)|student([ _]*(id|name|number))?|sis user id|user ?name"
    r"|e-?mail( address)?|(full|last) name|surname)\b",
    re.IGNORECASE,
)
_TABLES = (".csv", ".tsv", ".xls", "sharedstrings.xml", "sheet1.xml", "content.xml")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# In letters and digits. Anything shorter, such as a formula, may fairly stand in a lecture too.
_SHORTEST_SECRET = 40
_MOST_LISTED = 10


class LeakFinder:
    """Knows one course's secrets: its students' records, and all that release should take out."""

    def __init__(self, course: Path, handed_out: Files) -> None:
        self._handed_out = set(handed_out.values())
        self._blank_cells: set[str] = set()
        self._secrets: dict[str, str] = {}
        for path in all_sources(course):
            self._learn(course, path)
        for path in question_files(course).values():
            if len(secret := letters(path.read_text("utf-8", "replace"))) >= _SHORTEST_SECRET:
                self._secrets[secret] = f"the questions in {path.name}, with their answers"
        self._records_by_size: dict[int, list[Path]] = {}
        assignments = course / SOURCES.parent
        for path in visible_files(assignments):
            if _RECORD_PATH.search(shown_path(assignments, path)):
                self._records_by_size.setdefault(path.stat().st_size, []).append(path)

    def refuse(
        self,
        files: Iterable[tuple[str, bytes]],
        heading: str = "These files of the student edition would give something away:",
        advice: str = "Take that out of your course's lecture, quiz or homework, and try again.",
        *,
        old: bool = False,
    ) -> None:
        """Stop if any of the files must not be public."""
        found = (
            f"  {name} {leak}"
            for name, content in files
            if (leak := self.leak_in(name, content, old=old))
        )
        leaks = list(dict.fromkeys(found))
        if len(leaks) > _MOST_LISTED:
            leaks[_MOST_LISTED:] = [f"  and {len(leaks) - _MOST_LISTED} more"]
        if leaks:
            raise CourseError("\n".join([heading, *leaks, advice]))

    def leak_in(self, name: str, content: bytes, *, old: bool = False) -> str | None:
        """Why the file must not be public, if it must not. `old` is for past versions."""
        if _RECORD_PATH.search(name) or content.startswith(b"SQLite format 3"):
            return "is a student's record"
        if re.search("assignments/(questions|paper)/", name):
            return "holds a homework's questions, with their answers"
        text = content.decode(errors="replace").replace("\0", "").lstrip("\ufeff\ufffd")
        cells = _cells(text)
        # Someone may hand in a lecture or an earlier blank, so notebooks go by their answers.
        if not cells and self._is_copy_of_record(content):
            return "is a copy of a file among your students' records"
        if content.startswith(b"PK\x03\x04"):
            return self._leak_in_archive(content, old)
        text = "\n".join(_strings(cells)) or text
        for reading in (text, html.unescape(_TAG.sub("", text))):
            if mark := _REGION_MARK.search(reading):
                return f'holds {_KINDS[mark[1].lower()]}, at "{mark[0].strip()}"'
            plain = letters(reading)
            for secret, origin in self._secrets.items():
                if secret in plain:
                    return f"repeats {origin}"
        # A past blank homework differs from today's, and is no leak.
        if not old and any(self._is_answered(cell) for cell in cells):
            return "is homework with answers filled in"
        if name.lower().endswith(_TABLES) and _RECORD_COLUMN.search(_TAG.sub(" ", text)[:2000]):
            return "looks like a list of students"
        return None

    def _learn(self, course: Path, path: Path) -> None:
        blank, _, source, _ = release_homework(course, path)
        self._blank_cells.update(_unlinked(cell.source) for cell in blank.cells)
        released = {cell.get("id"): cell.source for cell in blank.cells}
        # What is hidden may fairly repeat code that students run, or quote a line of its question.
        given_code = letters("".join(c.source for c in blank.cells if c.cell_type == "code"))
        text_so_far = ""
        for cell in source.cells:
            shown = released.get(cell.get("id"), "")
            text_so_far += letters(shown)
            if not (grading := grading_of(cell)):
                continue
            origin = f"what is hidden in {path.name}'s cell {grading.get('grade_id')}"
            lines = [
                letters(line)
                for line in cell.source.splitlines()
                if line not in shown.splitlines() and not _REGION_MARK.search(line)
            ]
            # One line of a solution's code may be a formula that the lecture teaches.
            whole_only = cell.cell_type == "code" and grading.get("solution")
            parts = [] if whole_only else [line for line in lines if line not in text_so_far]
            for secret in ("".join(lines), *parts):
                if len(secret) >= _SHORTEST_SECRET and secret not in given_code:
                    self._secrets[secret] = origin

    def _is_copy_of_record(self, content: bytes) -> bool:
        alike = self._records_by_size.get(len(content), []) if content.strip() else []
        if content in self._handed_out:  # Students hand back what they were given.
            alike = [path for path in alike if _WRITTEN_BY_GRADER.search(path.as_posix())]
        return any(path.read_bytes() == content for path in alike)

    def _is_answered(self, cell: Any) -> bool:
        source = "".join(cell.get("source", ""))
        marked = cell.get("metadata", {}).get("nbgrader", {}).get("solution")
        is_answer = bool(marked or ANSWER_MARK.match(source))
        return is_answer and _unlinked(source) not in self._blank_cells

    def _leak_in_archive(self, content: bytes, old: bool) -> str | None:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for member in archive.namelist():
                    if leak := self.leak_in(member, archive.read(member), old=old):
                        return f"{leak} (inside it: {member})"
        except (zipfile.BadZipFile, RuntimeError):
            return "is an archive that cannot be opened and checked"
        return None


def _unlinked(text: str) -> str:
    """A cell's text, whatever has become of its links on the way out."""
    return replace_links(text, lambda link: link.text)


def _cells(text: str) -> list[Any]:
    """The cells, if the text is a notebook, whatever its file is called."""
    try:
        return [dict(cell) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError):
        return []


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
