"""When an answer cell fails, Python keeps its old values. A check must not judge those."""

import os
import re
from functools import cache
from typing import Any

from lsq_widgets.notebook.names import names_in

from .answers import listed
from .failure import CheckFailed

# For a cell that Python cannot read: the name at the start of each line that sets one.
_SETS = re.compile(r"^\s*(?:def +)?(\w+) *[=(]", re.MULTILINE)


class _Watcher:
    """`stale` are the names that a failed cell should have replaced. The others are this cell's."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self.stale, self.replaced, self.read = set[str](), set[str](), set[str]()
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _before(self, cell: Any) -> None:
        names = names_in(cell.raw_cell)
        assigned = names.assigned if names.is_readable else set(_SETS.findall(cell.raw_cell))
        self.stale -= assigned
        self.replaced, self.read = assigned & self._shell.user_ns.keys(), names.read

    def _after(self, result: Any) -> None:
        if result and not result.success and not isinstance(result.error_in_exec, CheckFailed):
            self.stale |= self.replaced


# One watcher for each shell, however often this is called.
watch_answer_cells = cache(_Watcher)


def refuse_stale_answers(shell: Any) -> None:
    watcher = watch_answer_cells(shell)
    names = sorted(watcher.stale & watcher.read)
    # nbgrader runs each cell once, so what it finds is not left over from an earlier try.
    if names and "NBGRADER_EXECUTION" not in os.environ:
        raise CheckFailed(
            "Fix your answer first: its cell stopped with an error, so Python may still have an "
            f"old value for {listed(names)}. Run that cell until it works, and then check again."
        )
