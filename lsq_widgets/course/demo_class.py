"""A made-up class for Homework 1, for the demonstration, the tests and the benchmark."""

import json
import random
import zipfile
from pathlib import Path

from nbformat import NotebookNode, v4

from lsq_widgets.grading.model import Assignment, Cell
from lsq_widgets.lms import Sheet

# The chance of each slip, the answer that it is in, and the line that makes it.
_SLIPS = (
    (0.35, "p1_sums_answer", "sum_x2 = sum_x**2"),
    (0.30, "p1_residual_answer", "residual1 = -residual1"),
    (0.15, "p2_line_answer", "a2, b2 = b2, a2"),
    (0.40, "p2_slope_answer", 'choice2 = "A"'),
    (0.20, "p3_meaning_answer", 'choice3 = "C"'),
    (0.25, "p6_meaning_answer", 'choice6 = "A"'),
    (0.20, "p6_line_answer", "a6 = 50 / 6 + b6 * 5"),
    (0.20, "p8_sums_answer", "my_sum_x2 = my_sum_x**2"),
)
_SHORT_ANSWER = (
    "Squaring makes every residual positive, and big errors count for more: $e^2 > |e|$."
)


def roll_number(student: int) -> str:
    return f"MADE-UP-{student:03}"


def lms_id(student: int) -> str:
    return str(1000 + student)


def canvas_name(student: int, file: str, late: bool = False) -> str:
    label = "LATE_" if late else ""
    return f"madeup{student:03}_{label}{lms_id(student)}_{50000 + student}_{file}"


def made_up_work(assignment: Assignment, student: int) -> NotebookNode:
    """A sound file with an ordinary student's slips: the same for one student every time."""
    dice, cells = random.Random(student), []
    # A few students stop before the end.
    last = len(assignment.cells) * (dice.uniform(0.2, 0.7) if dice.random() < 0.15 else 1)
    for place, cell in enumerate(assignment.cells):
        is_skipped = cell.is_answer and (place > last or (cell.is_bonus and dice.random() < 0.6))
        text = cell.text if is_skipped else _typed(cell, student, dice)
        new_cell = getattr(v4, f"new_{cell.type}_cell")
        cells.append(new_cell(text, id=cell.id, metadata=cell.metadata))
    (metadata,) = assignment.notebooks.values()
    return v4.new_notebook(cells=cells, metadata=metadata)


def _typed(cell: Cell, student: int, dice: random.Random) -> str:
    if cell.grade_id == "roll_number":
        return cell.text.replace("...", roll_number(student), 1)
    if not cell.is_answer:
        return cell.text
    if cell.grade_id == "p5" and dice.random() < 0.5:
        return f"{cell.text.splitlines()[0]}\n\n{_SHORT_ANSWER}"
    lines = filter(str.strip, cell.solution.splitlines())
    model = [line for line in lines if "..." not in line and " SOLUTION" not in line]
    slips = [line for chance, at, line in _SLIPS if at == cell.grade_id and dice.random() < chance]
    return "\n".join(model + slips)


def write_download(path: Path, assignment: Assignment, students: int, accidents: bool) -> None:
    """A zip as Canvas names it. With `accidents`, students 4 to 9 have one each."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in range(1, students + 1):
            work, name = made_up_work(assignment, student), f"{assignment.name}.ipynb"
            accident = student if accidents else 0
            if accident == 4:
                copied = next(n for n, cell in enumerate(assignment.cells) if cell.is_test)
                work.cells.insert(copied, work.cells[copied - 1])
            elif accident == 5:
                for cell in work.cells:
                    cell.metadata = {}
            text = json.dumps(work)
            if accident == 6:
                text = text[: len(text) // 2]
            elif accident == 7:
                text = text.replace(roll_number(student), roll_number(2))
            if accident != 8:
                archive.writestr(canvas_name(student, name, late=accident == 9), text)


def grade_sheet(assignment: Assignment, students: int) -> bytes:
    """The class as Canvas exports it, with a column of roll numbers."""
    column = f"{assignment.title.partition(':')[0]} (4001)"
    rows = [
        ["Student", "ID", "Roll number", "Section", column],
        ["    Points Possible", "", "", "", f"{assignment.total_max:.2f}"],
    ]
    for student in range(1, students + 1):
        rows.append([f"Made-up {student:03}", lms_id(student), roll_number(student), "Made up", ""])
    return Sheet(rows).to_bytes()
