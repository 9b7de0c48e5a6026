"""Which lesson and section teaches each topic, as the course stands today."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from nbformat import NotebookNode

from lsq_widgets.homework.topics import TOPICS_FILE

from ..errors import CourseError
from .edition import Files
from .notebooks import notebook_title, read_notebook
from .student_files import lesson_paths

_HEADING = re.compile(r"^ {0,3}##[ \t]+(.+?)[ \t#]*$", re.MULTILINE)
_CODE_BLOCK = re.compile(r"^ {0,3}(```|~~~).*?^ {0,3}\1", re.MULTILINE | re.DOTALL)
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*)[.):]\s|(\d+(?:\.\d+)+)\s")


def lessons(course: Path) -> dict[str, str]:
    """Each topic's citation, such as "Week 3, section 5", or "" if the course has dropped it."""
    by_id: dict[str, str] = {}
    claimed: dict[str, str] = {}
    for path in lesson_paths(course):
        for cell, citation in _citations(read_notebook(path), path.stem):
            by_id.setdefault(cell.get("id", ""), citation)
            for topic in _claimed_topics(cell, path):
                claimed.setdefault(topic, citation)
    shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {topic: by_id.get(cell_id, "") for topic, cell_id in shipped.items()} | claimed


def topic_files(course: Path) -> Files:
    """The file from which students' hints cite the lessons."""
    return {TOPICS_FILE: f"{json.dumps(lessons(course), ensure_ascii=False, indent=1)}\n".encode()}


def _citations(notebook: NotebookNode, file_name: str) -> Iterator[tuple[NotebookNode, str]]:
    """Each cell, with its lesson's title up to any colon, and the section that it is in."""
    lesson, section = (notebook_title(notebook) or file_name).partition(": ")[0], ""
    for cell in notebook.cells:
        prose = _CODE_BLOCK.sub("", cell.source) if cell.cell_type == "markdown" else ""
        sections = [_section(heading) for heading in _HEADING.findall(prose)] or [section]
        yield cell, lesson + sections[0]
        section = sections[-1]


def _section(heading: str) -> str:
    number = _NUMBERED.match(heading)
    return f", section {number[1] or number[2]}" if number else f", “{heading}”"


def _claimed_topics(cell: NotebookNode, path: Path) -> list[str]:
    try:
        topics = msgspec.convert(cell.metadata.get("lsq", {}).get("topics", []), str | list[str])
    except (msgspec.ValidationError, AttributeError):
        raise CourseError(
            f"{path}, cell {cell.get('id')}: topics must be written as "
            '"lsq": {"topics": ["normal equations"]}.'
        ) from None
    return [topics] if isinstance(topics, str) else topics
