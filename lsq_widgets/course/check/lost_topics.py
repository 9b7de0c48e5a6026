"""Topics that a homework sends students to, and that no lesson teaches."""

import ast
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lsq_widgets.notebook.names import parse

from ..content.edition import all_sources, question_files
from ..content.handout import Handout
from ..content.notebooks import about_cell, read_notebook
from ..content.topics import lessons
from .findings import Note

_SECTION = re.compile(r"(.+), section [\d.]+")
_CLAIM = 'Give the cell that teaches it the metadata "lsq": {"topics": ["%s"]}.'


def lost_topics(course: Path, handout: Handout) -> Iterator[str]:
    taught = lessons(course)
    titles = {title.partition(": ")[0] for title in handout.lessons.values()}
    cells = {path: read_notebook(path).cells for path in all_sources(course)}
    for path in question_files(course).values():
        cells[path] = [new_code_cell(path.read_text("utf-8-sig"))]
    for path in cells:
        seen = set()
        for index, cell in enumerate(cells[path]):
            for topic in _topics(cell):
                if topic not in seen and (problem := _problem(topic, taught, titles)):
                    finding = about_cell(path, index, cell.source, problem)
                    yield Note(finding) if isinstance(problem, Note) else finding
                seen.add(topic)


def _topics(cell: NotebookNode) -> Iterator[str]:
    if topic := cell.metadata.get("lsq", {}).get("lesson"):
        yield str(topic)
    tree = parse(cell.source) if cell.cell_type == "code" else None
    for node in ast.walk(tree) if tree else []:
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Mistake"):
            for value in node.args[1:2] + [k.value for k in node.keywords if k.arg == "topic"]:
                if isinstance(value, ast.Constant) and value.value:
                    yield str(value.value)


def _problem(topic: str, taught: Mapping[str, str], titles: set[str]) -> str:
    if topic in taught:
        return "" if taught[topic] else f"no lesson teaches {topic!r} any more. {_CLAIM % topic}"
    if cited := _SECTION.fullmatch(topic):
        is_there = cited[1] in titles
        return "" if is_there else f"it cites {topic!r}, but no lesson is called {cited[1]!r}."
    if topic in titles:
        return ""
    if re.search(r"\d", topic):  # such as a page of a textbook, which cannot be checked
        return Note(
            f"{topic!r} is not in this course, so students are given those words as they stand."
        )
    alike = "".join(f" Is it {each!r}?" for each in get_close_matches(topic, taught, 1))
    return f"{topic!r} is not a topic of any lesson.{alike or ' ' + _CLAIM % topic}"
