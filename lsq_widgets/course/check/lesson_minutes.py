"""How long a lesson takes in class, and whether that fits the time that it states.

`python -m lsq_widgets.course.check.lesson_minutes notebooks/*.ipynb` prints each lesson's minutes.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from lsq_widgets.data import DataError
from lsq_widgets.widgets.quiz.quiz_file import read_quiz

from ..content.handout import Handout
from ..content.navigation import stated_minutes
from ..content.notebooks import read_notebook

WORDS_A_MINUTE = 120
MINUTES_FOR_A_PROMPT = 1
MINUTES_FOR_A_CODE_CELL = 0.25
MINUTES_FOR_A_QUIZ_QUESTION = 0.5

_PROMPT = re.compile(r"\*\*(Predict|Your turn|What did you see)\b")
_QUIZ = re.compile(r"""\bQuiz\(\s*["'](.+?)["']""")


def core_minutes(cells: Iterable[NotebookNode], folder: Path) -> float:
    """The time for the cells that are not further reading. Their quiz files are under `folder`."""
    minutes = 0.0
    for cell in cells:
        if "further-reading" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown":
            minutes += len(cell.source.split()) / WORDS_A_MINUTE
            minutes += len(_PROMPT.findall(cell.source)) * MINUTES_FOR_A_PROMPT
        elif cell.cell_type == "code" and cell.source.strip():
            minutes += MINUTES_FOR_A_CODE_CELL
            for file in _QUIZ.findall(cell.source):
                with suppress(DataError):  # Other checks report a missing or malformed quiz.
                    minutes += len(read_quiz(folder / file).questions) * MINUTES_FOR_A_QUIZ_QUESTION
    return minutes


def overrunning_lessons(course: Path, handout: Handout) -> Iterator[str]:
    folder = course / "notebooks"
    for name in handout.lessons:
        lesson = handout.navigation.notebooks[name]
        stated, needed = stated_minutes(lesson), round(core_minutes(lesson.cells, folder))
        if stated and needed > stated:
            yield (
                f"{name} takes about {needed} minutes, but its first cell "
                f"says {stated} minutes. State a longer time, or give the tag further-reading to "
                "the cells that students can read after class."
            )


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        notebook = read_notebook(file)
        minutes = core_minutes(notebook.cells, file.parent)
        print(f"{file.name}: {minutes:.1f} minutes; it states {stated_minutes(notebook) or 'none'}")
