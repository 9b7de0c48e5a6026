"""A homework as its source notebook defines it: what was released, and what is tested."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

import lsq_widgets.homework

from ..edition import SOURCES, visible_files
from ..errors import CourseError
from ..material import homework_sources, read_notebook, release_homework
from .course import Course
from .documents import HandedCell, Unreadable, read_cells, squeezed, without_marker
from .results import ROLL_NUMBER, digest

_DELIMITER = re.compile(r"^.*(?:BEGIN|END) (?:MARK SCHEME|SOLUTION).*$", re.MULTILINE)
_LEAST_LIKENESS = 0.25


@dataclass(frozen=True, eq=False)
class Cell:
    """`released` is what students saw. `complete` keeps the hidden tests and the rubric."""

    released: NotebookNode
    complete: NotebookNode
    solution: str

    @cached_property
    def text(self) -> str:
        return self.released.source

    @cached_property
    def type(self) -> str:
        return "code" if self.released.cell_type == "code" else "markdown"

    @cached_property
    def grade_id(self) -> str:
        return self.released.metadata.get("nbgrader", {}).get("grade_id", "")

    @cached_property
    def is_answer(self) -> bool:
        return utils.is_solution(self.released)

    @cached_property
    def is_graded(self) -> bool:
        return utils.is_grade(self.released) or utils.is_task(self.released)

    @cached_property
    def is_test(self) -> bool:
        return utils.is_grade(self.released) and self.type == "code" and not self.is_answer

    @cached_property
    def is_run(self) -> bool:
        return self.type == "code" and "skip-execution" not in self.released.metadata.get(
            "tags", []
        )

    @property
    def points(self) -> float:
        return float(self.released.metadata.nbgrader.points) if self.is_graded else 0

    @property
    def about(self) -> dict[str, Any]:
        return self.released.metadata.get("lsq", {})

    @property
    def title(self) -> str:
        return str(self.about.get("title", self.grade_id))

    @property
    def is_bonus(self) -> bool:
        return bool(self.about.get("bonus"))

    @property
    def model_answer(self) -> str:
        return without_marker(without_delimiters(self.solution))


class Assignment:
    def __init__(self, course: Course, name: str) -> None:
        sources = homework_sources(course.folder)
        if name not in sources:
            raise CourseError(
                f"There is no homework called {name!r} in {SOURCES}. "
                f"There is: {', '.join(sources) or 'none'}."
            )
        if len(sources[name]) > 1:
            raise CourseError(
                f"{SOURCES / name} holds {len(sources[name])} notebooks, but lsq grades one "
                "notebook a homework. Give each a folder of its own, or move the spare one away."
            )
        self.course, self.name, self.path = course, name, sources[name][0]
        self.other_names = set(sources) - {name}
        self.released, complete = release_homework(course.folder, self.path)
        solutions = {_grade_id(cell): cell.source for cell in read_notebook(self.path).cells}
        self.cells = [
            Cell(cell, whole, solutions.get(_grade_id(cell), whole.source))
            for cell, whole in zip(self.released.cells, complete.cells, strict=True)
        ]
        self.graded = [cell for cell in self.cells if cell.is_graded]
        # This homework comes first, and so wins a tie.
        self._traits = {known: _traits_of_file(sources[known][0]) for known in (name, *sources)}

    @cached_property
    def title(self) -> str:
        return (
            notebook_title([HandedCell(cell.type, cell.text) for cell in self.cells]) or self.name
        )

    @property
    def auto_max(self) -> float:
        return sum(cell.points for cell in self.graded if cell.is_test and not cell.is_bonus)

    @property
    def total_max(self) -> float:
        """Extra credit can take a total above this."""
        return sum(cell.points for cell in self.graded if not cell.is_bonus)

    @property
    def asks_roll_number(self) -> bool:
        return any(ROLL_NUMBER in cell.text for cell in self.cells if cell.is_answer)

    def feedback_page(self, key: str) -> Path:
        return self.course.feedback(self.name, key) / f"{self.path.stem}.html"

    @cached_property
    def student_files(self) -> list[str]:
        """The data files and modules beside the source that students' cells name."""
        text = "\n".join(cell.text for cell in self.cells)
        return [
            path.relative_to(self.path.parent).as_posix()
            for path in visible_files(self.path.parent)
            if path != self.path
            and (path.name in text or re.search(rf"(import|from) {re.escape(path.stem)}\b", text))
        ]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a mark could: with the source, its points, its data or the checks."""
        checks = sorted(Path(lsq_widgets.homework.__file__).parent.glob("*.py"))
        return digest(
            version("lsq-widgets"),
            *(cell.text + cell.complete.source + cell.solution for cell in self.cells),
            *(json.dumps(cell.released.metadata, sort_keys=True) for cell in self.cells),
            *(path.read_bytes() for path in (*visible_files(self.path.parent), *checks)),
        )

    def recognise(self, cells: list[HandedCell]) -> str | None:
        """The name of the homework that these cells come from, if any."""
        found = _traits(cells)
        shares = {
            name: [
                len(ours & theirs) / (len(ours) or 1)
                for ours, theirs in zip(traits, found, strict=True)
            ]
            for name, traits in self._traits.items()
        }
        best = max(shares, key=lambda name: sum(shares[name]))
        return best if max(shares[best]) >= _LEAST_LIKENESS else None


def without_delimiters(text: str) -> str:
    return _DELIMITER.sub("", text)


def notebook_title(cells: list[HandedCell]) -> str:
    prose = "\n".join(cell.text for cell in cells if cell.type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].strip()[:80] if heading else ""


def _grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id", "")


def _traits(cells: list[HandedCell]) -> tuple[set[str], set[str]]:
    """A notebook's prose, and the names of its answers."""
    prose = {
        squeezed(cell.text)
        for cell in cells
        if cell.type == "markdown" and not cell.grade_id and not cell.marker
    }
    answers = {cell.grade_id if cell.nbgrader.get("solution") else cell.marker for cell in cells}
    return prose - {""}, answers - {""}


def _traits_of_file(path: Path) -> tuple[set[str], set[str]]:
    try:
        return _traits(read_cells(path.read_bytes()))
    except Unreadable:
        return set(), set()
