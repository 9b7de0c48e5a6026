"""Grades a homework's own solution and its blank, as if two students had handed them in."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lsq_widgets.course.check.findings import Finding, in_cell
from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.edition import shown_path
from lsq_widgets.course.content.material import blank_homework, notebook_bytes
from lsq_widgets.grading.autograde import Autograder, can_sandbox
from lsq_widgets.grading.model import Assignment, GradingError, Limits, Result, Work, number
from lsq_widgets.notebook.saving import write_atomically


def run_homework(course: Path, name: str) -> Iterator[Finding]:
    assignment = load_assignment(course, name)
    if not assignment.cells:
        return
    with TemporaryDirectory(prefix="lsq-check-") as folder:
        works = _solved_and_blank(course, assignment, Path(folder))
        try:
            solved, blank = _graded(assignment, works, check_solution=True)
        except GradingError as refusal:
            solved, blank = _graded(assignment, works, check_solution=False)
            if not any(_solution_problems(assignment, solved)):
                yield Finding(str(refusal))
    if solved.hold:
        place = shown_path(course, assignment.folder)
        yield Finding(f"{place}: the solution would be held. {solved.hold} {solved.remedy}".strip())
    problems = [*_solution_problems(assignment, solved), *_free_marks(assignment, blank)]
    for slot, problem in sorted(problems):
        cell = assignment.cells[slot]
        file = shown_path(course, assignment.folder / f"{cell.notebook}.ipynb")
        index = sum(other.notebook == cell.notebook for other in assignment.cells[:slot])
        yield in_cell(file, index, cell.grade_id or cell.text, problem)


def _solved_and_blank(course: Path, assignment: Assignment, folder: Path) -> list[Work]:
    solved, blank = {}, {}
    for name in assignment.notebooks:
        notebook = blank_homework(course, assignment.folder / f"{name}.ipynb")
        blank[name], solved[name] = (
            folder / kind / f"{name}.ipynb" for kind in ("blank", "solved")
        )
        write_atomically(blank[name], notebook_bytes(notebook))
        sources = (cell for cell in assignment.cells if cell.notebook == name)
        for cell, source in zip(notebook.cells, sources, strict=True):
            if source.is_answer:
                cell.source = source.solution
        write_atomically(solved[name], notebook_bytes(notebook))
    return [Work(solved), Work(blank)]


def _graded(assignment: Assignment, works: list[Work], *, check_solution: bool) -> list[Result]:
    # The code is the instructor's own, so it may run where there is no sandbox.
    with Autograder(assignment, Limits(), sandboxed=can_sandbox(), private=[]) as grader:
        graded = grader.grade_all(works, check_solution=check_solution)
        results = {id(work): result for work, result in graded}
    return [results[id(work)] for work in works]


def _solution_problems(assignment: Assignment, solved: Result) -> Iterator[tuple[int, str]]:
    errors = {cell.slot: cell.error for cell in solved.cells if cell.error}
    for slot, cell in enumerate(assignment.cells):
        verdict = solved.verdicts.get(cell.name) if cell.is_test else None
        if verdict and verdict.score != verdict.points:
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
