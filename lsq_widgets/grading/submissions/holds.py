"""Why one student's files cannot be graded as they are."""

from collections.abc import Iterator
from dataclasses import replace

from lsq_widgets import lms

from ..model import Assignment, Student
from .choice import is_latest
from .files import File, StudentFiles

ALSO = "; also, "
_ASK = "Ask for the notebook (.ipynb), then: `--file PATH`"
_ADD_ROLL_NUMBER = "Say whose it is: `--roll-number NUMBER`"


def held(student: Student, reason: str, remedy: str) -> Student:
    """All reasons are shown, and --accept overrules those. The first remedy is shown.

    Options in backticks in a remedy become the `lsq settle` command for this student.
    """
    reasons = ALSO.join(filter(None, [student.hold, reason]))
    return replace(student, hold=reasons, remedy=student.remedy or remedy)


def holds(
    theirs: StudentFiles, counted: list[File], undecided: list[str], assignment: Assignment
) -> Iterator[tuple[str, str]]:
    """Reasons and their remedies, the weightiest first. `undecided` are reasons from `choose`."""
    has_no_id = theirs.owner is None and not any(file.roll_number for file in theirs.live)
    if not (counted or undecided):
        yield _nothing_to_grade(theirs, has_no_id)
    may_be_shared = theirs.owner is None or not lms.system(theirs.owner.system).is_unmistakable
    choose = "Compare them with lsq attempts, and choose: `--file NAME`"
    if may_be_shared:
        choose += " (or --separate, if they are different students')"
    if whose := _rival_roll_numbers(theirs, counted, may_be_shared):
        yield f"the files give different roll numbers ({whose})", choose
    yield from ((reason, choose) for reason in undecided)

    for file in theirs.live:
        if file.may_hide_a_notebook and not all(is_latest(best, [file]) for best in counted):
            which = "the latest file" if is_latest(file, counted) else "one of the files"
            reason = f"{which}, {theirs.called(file)}, {file.fault}"
            if not file.decision.overrules(reason):
                yield reason, f"{_ASK} (or --accept, to grade the rest)"
    doubts = []
    found = {file.survey.notebook for file in counted}
    absent = ", ".join(f"{name}.ipynb" for name in assignment.notebooks if name not in found)
    if absent and (theirs.owner is None or any(f.fault and f.is_notebook for f in theirs.live)):
        doubts.append((f"no {absent} was found", "Add it: `--file PATH` (or --accept, for 0)"))
    # lsq 0.2 called such a student after the file, without asking.
    if has_no_id and not any(f.decision.separate or f.attempt.is_from_0_2 for f in counted):
        remedy = f"{_ADD_ROLL_NUMBER} (or --accept, to use the file's name as the student's)"
        doubts.append(("the file has no LMS id and no roll number", remedy))
    yield from (
        doubt for doubt in doubts if not any(f.decision.overrules(doubt[0]) for f in counted)
    )


def _nothing_to_grade(theirs: StudentFiles, has_no_id: bool) -> tuple[str, str]:
    notebooks = [file for file in theirs.live if file.is_notebook]
    reason = "; ".join(f"{theirs.called(f)} {f.fault}" for f in notebooks or theirs.live[:1])
    remedy = _ASK
    if "--notebook-mb" in reason:
        remedy = f"Grade with a higher limit, or have its outputs cleared. {_ASK}"
    elif any(file.survey.is_readable for file in notebooks):
        remedy += " (or --accept, to grade it as it is)"
    elif has_no_id and not notebooks:
        remedy = _ADD_ROLL_NUMBER
    return reason, f"{remedy} (or --ignore, to count it as not handed in)"


def _rival_roll_numbers(theirs: StudentFiles, counted: list[File], may_be_shared: bool) -> str:
    """A student may correct their own in a later upload."""
    working = [file for file in theirs.live if file.has_work and file.roll_number]
    is_one_students = not may_be_shared or all(file.attempt.time for file in working)
    is_corrected = is_one_students and all(
        file in counted or any(is_latest(best, [file]) for best in counted) for file in working
    )
    if is_corrected or len(set(map(theirs.roll_number, working))) < 2:
        return ""
    return ", ".join(f"{file.roll_number} in {theirs.called(file)}" for file in working)
