"""Tries a homework's questions, and grades its solution and its blank as two students' work."""

from collections.abc import Iterator
from pathlib import Path

from lsq_widgets.grading.autograde import Autograder, can_sandbox
from lsq_widgets.grading.model import Cell, Limits, Result, number
from lsq_widgets.homework.trial import try_question

from ..content.assignment import load_assignment
from ..content.edition import SOURCES, question_files
from ..content.notebooks import about_cell
from ..content.origin import is_generated
from ..content.questions import about_hand_edits, load_questions


def try_questions(course: Path, name: str) -> Iterator[str]:
    """Tries each question with many students' numbers."""
    if path := question_files(course).get(name):
        if not is_generated(course / SOURCES / name / f"{name}.ipynb"):
            yield about_hand_edits(name)
        for variable, question in load_questions(course, name).items():
            for fault in try_question(question):
                yield f"{path}, {variable}: {fault}"


def run_homework(course: Path, name: str) -> Iterator[str]:
    assignment = load_assignment(course, name)
    if not assignment.cells:
        return
    # The code is the instructor's own, so it may run where there is no sandbox.
    with Autograder(assignment, Limits(), sandboxed=can_sandbox(), private=[]) as grader:
        solved, blank = grader.grade_source(is_solved=True), grader.grade_source(is_solved=False)
    if solved.hold:
        reason = f"{solved.hold} {solved.remedy}".strip()
        yield f"{assignment.folder}: the solution would be held. {reason}"
    errors = {cell.slot: cell.error for cell in solved.cells if cell.error}
    for slot, cell in enumerate(assignment.cells):
        file = assignment.folder / f"{cell.notebook}.ipynb"
        index = sum(other.notebook == cell.notebook for other in assignment.cells[:slot])
        for problem in _problems(cell, solved, blank, errors.get(slot)):
            yield about_cell(file, index, cell.grade_id or cell.text, problem)


def _problems(cell: Cell, solved: Result, blank: Result, error: str | None) -> Iterator[str]:
    """`error` is what the cell raised in the solution's run."""
    if (free := blank.verdicts.get(cell.name)) and free.score:
        yield f"a blank homework earns {number(free.score)} of {number(free.points)}."
    verdict = solved.verdicts.get(cell.name)
    if cell.is_test and verdict and verdict.lost_marks:
        marks = f"{number(verdict.score or 0)} of {number(verdict.points)}"
        why = verdict.detail or verdict.hint
        yield f"the solution fails this test, and earns {marks}. {why}".strip()
    elif error:
        yield f"it fails with the solution and the students' files: {error}"
