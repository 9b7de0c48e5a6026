"""A small made-up homework and its graded work, as records, with no autograder."""

from dataclasses import replace
from pathlib import Path

from lsq_widgets.grading.model import (
    Assignment,
    Attempt,
    Cell,
    Marks,
    Result,
    Standing,
    Status,
    Student,
    Verdict,
    WorkCell,
)
from lsq_widgets.grading.model.final_grade import final_grade
from lsq_widgets.grading.model.policy import Policy

SECRETS = ("SECRET-TEST", "SECRET-RUBRIC", "SECRET-MODEL", "SECRET-DETAIL", "SECRET-OUTPUT")
MODEL_ANSWER = (
    "SECRET-MODEL The square is differentiable everywhere, so calculus finds the minimum, and the "
    "derivatives are linear, so there is one solution and a formula that gives it."
)


def cell(name, kind, text, hidden="", about=None, notebook="hw", **role):
    metadata = {"lsq": about or {}} | ({"nbgrader": {"grade_id": name, **role}} if role else {})
    complete, solution = (text, hidden) if role.get("solution") else (text + hidden,) * 2
    return Cell(notebook, name, name, kind, text, complete, solution, metadata)


def homework(*cells, files=None):
    notebooks = {each.notebook: {} for each in cells}
    lessons = {"slope": "Week 3, section 4", "dropped": ""}
    return Assignment("hw", "Fitting", Path(), notebooks, cells, files or {}, {}, lessons, True)


HOMEWORK = homework(
    cell("title", "markdown", "# Fitting\n\nRound last."),
    cell("q1", "markdown", "## One\n\nThe line is $y = 10 + 2x$. ![](line.png)"),
    cell("q1a", "markdown", "### (a)\n\nWhat is the slope?"),
    cell("slope_answer", "code", "b = ...", "b = 2  # SECRET-MODEL", solution=True),
    cell(
        "slope",
        "code",
        "assert b > 0",
        "\n# SECRET-TEST",
        {"lesson": "slope"},
        grade=True,
        points=2,
    ),
    cell("q1b", "markdown", "### (b)\n\n- **A.** It rises.\n- **B.** It falls."),
    cell("choice_answer", "code", "c = ...", "c = 'A'  # SECRET-MODEL", solution=True),
    cell("choice", "code", "check.choice(c)", "\n# SECRET-TEST", grade=True, points=1),
    cell("q2", "markdown", "## Two\n\nWhy squares?"),
    cell("why", "markdown", "YOUR ANSWER HERE", MODEL_ANSWER, solution=True, grade=True, points=4),
    cell("rubric", "markdown", "Marked by hand.", " SECRET-RUBRIC", locked=True),
    files={"line.png": b"ABC"},
)
RIGHT = {
    "slope": Verdict(2, True, 2),
    "choice": Verdict(1, True, 1),
    "why": Verdict(4, False, None),
}


def result(written="Because.", attachments=None, **changes):
    """Each other keyword names a part, and gives the fields in which its verdict differs."""
    typed = {"slope_answer": "b = 10", "choice_answer": "c = 'B'", "why": written}
    cells = [
        WorkCell(
            slot,
            each.type,
            typed.get(each.name, each.complete),
            by_student=each.is_answer,
            part=each.name.removesuffix("_answer") if each.is_answer else "",
            attachments=attachments or {} if each.name == "why" else {},
        )
        for slot, each in enumerate(HOMEWORK.cells)
    ]
    cells[6] = replace(cells[6], outputs=(("text", "SECRET-OUTPUT"),), is_private=True)
    verdicts = {name: replace(v, **changes.get(name, {})) for name, v in RIGHT.items()}
    return Result("", "", tuple(cells), verdicts)


def student(name="s1"):
    return Student(name, name, counted={"hw": Attempt("mine.ipynb", "")})


def standing(graded, name="s1", policy=None, **marks):
    marks = Marks(marks)
    grade = final_grade(graded, marks, policy or Policy())
    status = Status.NEEDS_MARKING if grade.total is None else Status.GRADED
    return Standing(student(name), status, (), grade, marks)
