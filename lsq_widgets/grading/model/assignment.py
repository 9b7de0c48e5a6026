"""A homework as its source defines it: what was released, and what is tested."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any


@dataclass(eq=False)
class Cell:
    """One cell of a homework.

    `text` is what students saw, `complete` keeps the hidden tests or the rubric, and `solution`
    is the source's own text. `name` is the grade id, after "NOTEBOOK/" if there are several.
    The text of a cell that `is_secret` may give an answer away, so feedback leaves it out.
    """

    notebook: str
    name: str
    id: str
    type: str
    text: str
    complete: str
    solution: str
    metadata: Mapping[str, Any]
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    is_secret: bool = False

    def __post_init__(self) -> None:
        self.nbgrader = roles = self.metadata.get("nbgrader", {})
        self.about: Mapping[str, Any] = self.metadata.get("lsq", {})
        self.tags: list[str] = self.metadata.get("tags") or []
        self.grade_id: str = roles.get("grade_id", "")
        has_grade = bool(roles.get("grade"))
        self.is_answer = bool(roles.get("solution"))
        self.is_task = bool(roles.get("task"))
        self.is_graded = has_grade or self.is_task
        self.is_test = has_grade and self.type == "code" and not self.is_answer
        self.is_locked = not self.is_answer and bool(has_grade or roles.get("locked"))
        self.is_run = self.type == "code" and "skip-execution" not in self.tags

    @property
    def points(self) -> float:
        return float(self.nbgrader["points"]) if self.is_graded else 0

    @property
    def title(self) -> str:
        return str(self.about.get("title", self.name))

    @property
    def is_hidden(self) -> bool:
        """Whether it is made from a Question, and students see only its output."""
        return bool(self.about.get("hidden"))

    @property
    def is_bonus(self) -> bool:
        return bool(self.about.get("bonus"))


@dataclass(frozen=True, eq=False)
class Assignment:
    """`cells` runs through all of the notebooks. A cell's place in it is called its slot.

    `notebooks` has each notebook's metadata by its name, without ".ipynb". `files` is what students
    got beside the notebooks. `others` has the cells of the course's other homeworks, by name.
    `lessons` says where the course teaches each topic. `refusal` says what must be mended in the
    source before any work is run.
    """

    name: str
    title: str
    folder: Path
    notebooks: Mapping[str, Mapping[str, Any]]
    cells: tuple[Cell, ...]
    files: Mapping[str, bytes]
    others: Mapping[str, tuple[Cell, ...]]
    lessons: Mapping[str, str]
    follow_through: bool
    refusal: str = ""

    @cached_property
    def parts(self) -> dict[str, Cell]:
        """The cells that earn marks, by name."""
        return {cell.name: cell for cell in self.cells if cell.is_graded}

    def cells_of(self, notebook: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.notebook == notebook]

    @property
    def auto_max(self) -> float:
        return sum(c.points for c in self.parts.values() if c.is_test and not c.is_bonus)

    @property
    def total_max(self) -> float:
        """Extra credit can take a total above this."""
        return sum(cell.points for cell in self.parts.values() if not cell.is_bonus)
