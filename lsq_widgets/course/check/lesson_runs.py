"""Runs each lesson among the files that students get, and compares its stored outputs."""

import re
from collections.abc import Iterator
from copy import deepcopy
from os.path import commonprefix

from nbformat import NotebookNode

from ..content.handout import Handout
from ..content.notebooks import about_cell, read_notebook
from ..distribution.lesson_page.running import run_as_student
from .findings import Note

_TEXTS = ("text/plain", "text/markdown", "text/latex")
_NOT_COMPARED = {"nbval-ignore-output", "nbval-skip", "skip-execution"}


def run_lesson(handout: Handout, name: str) -> list[str]:
    stored = read_notebook(handout.sources[name])
    if not any(cell.cell_type == "code" and cell.source.strip() for cell in stored.cells):
        return []
    fresh = deepcopy(stored)
    if problem := run_as_student(fresh, handout, name, allow_errors=True):
        return [problem]
    return list(_compare(name, stored, fresh))


def _compare(name: str, stored: NotebookNode, fresh: NotebookNode) -> Iterator[str]:
    has_failed, was_run = False, any(cell.get("outputs") for cell in stored.cells)
    for index, (old, new) in enumerate(zip(stored.cells, fresh.cells, strict=True)):
        tags = set(old.metadata.get("tags", []))
        error = next((each for each in new.get("outputs", []) if each.output_type == "error"), None)
        if error and "raises-exception" not in tags:
            is_echo = has_failed and error.ename == "NameError"
            if not is_echo and error.ename != "StdinNotImplementedError":
                problem = f"it fails for students, with {error.ename}: {error.evalue}"
                yield about_cell(name, index, old.source, problem)
            has_failed = True
        elif was_run and not tags & _NOT_COMPARED and _shown(old) != _shown(new):
            yield about_cell(name, index, old.source, _stale(_shown(old), _shown(new)))
    if not was_run and any(map(_shown, fresh.cells)):
        note = f"{name} has no stored outputs, so it opens with none. Run `lsq refresh`."
        yield Note(note)


def _shown(cell: NotebookNode) -> str:
    """The words of a cell's output. Pictures and warnings differ from one computer to another."""
    texts = []
    for output in cell.get("outputs", []):
        if output.get("name") != "stderr":
            data = output.get("data", {})
            texts.append(output.get("text", "") + output.get("ename", ""))
            texts.extend(f"{data[kind]}\n" for kind in _TEXTS if kind in data)
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", "".join(texts)).strip()


def _stale(old: str, new: str) -> str:
    start = max(0, len(commonprefix([old, new])) - 20)
    was, now = (repr(text[start : start + 50]) if text else "nothing" for text in (old, new))
    return (
        f"its stored output is stale: it has {was} where a run gives {now}. Run `lsq refresh`, or "
        "tag the cell nbval-ignore-output if its output is meant to vary."
    )
