"""Grades a homework's own solution and its blank, as if two students had handed them in."""

from collections.abc import Iterator
from pathlib import Path

from lsq_widgets.course.check.findings import Finding, in_cell
from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.edition import shown_path
from lsq_widgets.grading.autograde import Autograder, can_sandbox
from lsq_widgets.grading.model import Assignment, GradingError, Limits, Result, number


def run_homework(course: Path, name: str) -> Iterator[Finding]:
    assignment = load_assignment(course, name)
    if not assignment.cells:
        return
    # The code is the instructor's own, so it may run where there is no sandbox.
    with Autograder(assignment, Limits(), sandboxed=can_sandbox(), private=[]) as grader:
        try:
            solved = grader.grade_source(is_solved=True)
            blank = grader.grade_source(is_solved=False)
        except GradingError as refusal:
            yield Finding(str(refusal))
            return
    if solved.hold:
        place = shown_path(course, assignment.folder)
        yield Finding(f"{place}: the solution would be held. {solved.hold} {solved.remedy}".strip())
    problems = [*_solution_problems(assignment, solved), *_free_marks(assignment, blank)]
    for slot, problem in sorted(problems):
        cell = assignment.cells[slot]
        file = shown_path(course, assignment.folder / f"{cell.notebook}.ipynb")
        index = sum(other.notebook == cell.notebook for other in assignment.cells[:slot])
        yield in_cell(file, index, cell.grade_id or cell.text, problem)


def _solution_problems(assignment: Assignment, solved: Result) -> Iterator[tuple[int, str]]:
    errors = {cell.slot: cell.error for cell in solved.cells if cell.error}
    for slot, cell in enumerate(assignment.cells):
        verdict = solved.verdicts.get(cell.name) if cell.is_test else None
        if verdict and verdict.lost_marks:
            marks = f"{number(verdict.score or 0)} of {number(verdict.points)}"
            why = verdict.detail or verdict.hint
            yield slot, f"the solution fails this test, and earns {marks}. {why}".strip()
        elif slot in errors:
            yield slot, f"it fails with the solution and the students' files: {errors[slot]}"


def _free_marks(assignment: Assignment, blank: Result) -> Iterator[tuple[int, str]]:
    for slot, cell in enumerate(assignment.cells):
        if (verdict := blank.verdicts.get(cell.name)) and verdict.score:
            earned = f"{number(verdict.score)} of {number(verdict.points)}"
            yield slot, f"a blank homework earns {earned}."
