"""Why a score cannot be trusted. Marks that a limit or this computer cost are never final."""

import re
from collections.abc import Iterator

from lsq_widgets.notebook.names import names_in

from ..model import Result, some
from ..sandbox.session import CellRun
from .handed_in import HandedIn
from .rebuild import Placed
from .stray_text import answers_in_text

_VERSION_WARNING = re.compile("(Deprecation|Future)Warning")


def find_holds(handed: HandedIn, result: Result) -> Iterator[tuple[str, str]]:
    """Reasons and their remedies. The first is the one to report."""
    cells, verdicts = handed.cells, result.verdicts
    if handed.fault:
        yield (handed.fault, "Ask for the file again")
    if lost := [c for c in cells if c.is_test and verdicts[c.name].lost_marks]:
        if names := some(answers_in_text(cells)):
            reason = f"it gives {names} in a text cell, which does not run"
            yield (reason, "Grade a corrected copy")
        yield from _doubts_about_runs(cells, lost)
    # If a part waits for the marker, they are shown the files.
    is_zero = all(verdict.score == 0 for verdict in verdicts.values())
    if handed.documents and is_zero and any(verdict.unanswered for verdict in verdicts.values()):
        yield (
            "the notebook earns nothing, but the answers may be in a file that came with it",
            "Read that file (lsq attempts), accept the work, and give its marks in lsq mark",
        )


def _doubts_about_runs(
    cells: list[Placed], failed_tests: list[Placed]
) -> Iterator[tuple[str, str]]:
    """Only a cell that ran before or in a failed test can have cost marks."""
    answered_at = 0
    for cell in cells[: cells.index(failed_tests[-1]) + 1]:
        run = cell.outcome.run
        if cell.by_student and cell.outcome.was_run:
            answered_at = cell.saved.run_order
        if cell.is_test and (run.value or 0) < 0:
            yield (
                f"the test {cell.name} ends in a negative number, which nbgrader gives full marks",
                "End the test in max(0, ...) and grade again",
            )
        if cell.is_test and run.warned and _VERSION_WARNING.search(str(run.outputs)):
            yield (
                f"the test {cell.name} failed on a warning that depends on a package's version",
                "Install the version that students have, and grade again",
            )
        for failure in cell.outcome.failures:
            if failure.trouble:
                yield (
                    f"it lost marks after {cell.name} {failure.trouble}",
                    "Grade again, with a higher limit if the code is right",
                )
            elif failure.was_caught and not cell.by_student and cell not in failed_tests:
                continue  # The homework's own code expected this error.
            elif _may_be_this_computer(cell, failure, answered_at, cells):
                yield (
                    f"it lost marks after an error in {cell.name} that may be the grader's "
                    f"({failure.error_name}: {failure.message})",
                    "If it needs a package, a file or a newer Python, add that and grade again",
                )


def _may_be_this_computer(
    cell: Placed, failure: CellRun, answered_at: int, cells: list[Placed]
) -> bool:
    """The saved notebook is the best evidence. Without it, only the kind of error can tell."""
    saved = cell.saved
    # A test shows its own error, whatever the student's function raised.
    is_same = saved.run_order >= answered_at if cell.is_test else saved.error == failure.error_name
    if (saved.error and is_same) or "ellipsis" in failure.message:
        return False
    if failure.raised is NameError:
        return _may_be_imported_by_star(failure.message, cells)
    # A clean run proves nothing of an error that is caught, or of a test's hidden part.
    ran_cleanly = saved.run_order > 0 and not (saved.error or cell.is_test or failure.was_caught)
    return failure.is_external or ran_cleanly


def _may_be_imported_by_star(message: str, cells: list[Placed]) -> bool:
    """After `from math import *`, a name that no cell sets may be in another version of it."""
    texts = [c.text for c in cells] + [c.released.solution for c in cells if c.released]
    bound = {name for text in texts for name in names_in(text).bound}
    return "*" in bound and bound.isdisjoint(re.findall(r"'(\w+)'", message))
