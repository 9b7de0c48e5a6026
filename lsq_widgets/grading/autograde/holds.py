"""Why a score cannot be trusted. Marks that a limit or this computer cost are never final."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lsq_widgets.grading.model import Limits, Verdict
from lsq_widgets.grading.sandbox import CellRun
from lsq_widgets.notebook.names import names_in

from .judge import Outcome
from .rebuild import Placed, some
from .stray_text import answers_in_text
from .verdicts import what_stopped

_VERSION_WARNING = re.compile("(Deprecation|Future)Warning")


class Hold(NamedTuple):
    reason: str
    remedy: str


def doubts_about_lost_marks(
    cells: list[Placed],
    outcomes: Mapping[Placed, Outcome],
    verdicts: Mapping[str, Verdict],
    limits: Limits,
) -> Iterator[Hold]:
    """Only a cell that ran before or in a failed test can have cost marks."""
    lost = [n for n, c in enumerate(cells) if c.is_test and verdicts[c.name].lost_marks]
    if not lost:
        return
    if names := some(answers_in_text(cells)):
        yield Hold(f"it gives {names} in a text cell, which does not run", "Grade a mended copy")
    answered_at = 0
    for cell in filter(outcomes.__contains__, cells[: lost[-1] + 1]):
        run = outcomes[cell].run
        if cell.by_student:
            answered_at = cell.saved.run_order
        if cell.is_test and (run.value or 0) < 0:
            yield Hold(
                f"the test {cell.name} ends in a negative number, which nbgrader gives full marks",
                "End the test in max(0, ...) and grade again",
            )
        if cell.is_test and run.warned and _VERSION_WARNING.search(str(run.outputs)):
            yield Hold(
                f"the test {cell.name} failed on a warning that depends on a package's version",
                "Install the version that students have, and grade again",
            )
        for failure in outcomes[cell].failures:
            if failure.limit or failure.stopped:
                yield Hold(
                    f"it lost marks after {cell.name} {what_stopped(failure, limits)}",
                    "Grade again, with a higher limit if the code is right",
                )
            elif _may_be_this_computer(cell, failure, answered_at, cells):
                yield Hold(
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
    # The student never ran a test's hidden part, so that it passed for them proves nothing.
    return failure.is_external or bool(saved.run_order and not saved.error and not cell.is_test)


def _may_be_imported_by_star(message: str, cells: list[Placed]) -> bool:
    """After `from math import *`, a name that no cell sets may be in another version of it."""
    texts = [c.text for c in cells] + [c.released.solution for c in cells if c.released]
    bound = {name for text in texts for name in names_in(text).bound}
    return "*" in bound and bound.isdisjoint(re.findall(r"'(\w+)'", message))
