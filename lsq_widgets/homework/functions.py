"""Call a student's function as a check must: on copies, quietly, and without a traceback."""

import builtins
import io
import sys
from collections.abc import Container, Sequence
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any

from .answers import is_blank, is_several, listed
from .failure import CheckFailed
from .ready_made import call_watched
from .short_errors import describe_error, met_a_blank


def returned_values(
    function: Any,
    arguments: Sequence[Any],
    labels: list[str],
    unseen: bool,
    refused: Container[str],
) -> dict[str, Any]:
    """What `function` returns, by label. If `unseen`, nothing of the arguments is shown.

    `refused` are the ready-made functions that may not do the work for it.
    """
    result, ready_made = _call(function, arguments, unseen)
    if ready_made in refused:
        raise CheckFailed(
            f"Your function hands the work to {ready_made}, but this problem asks for the "
            "formula. Work the result out from the sums, with no ready-made function."
        )
    if result is None:
        names = ", ".join(labels) if len(labels) > 1 else "your result"
        raise CheckFailed(f"Your function gives nothing back. It must end with: return {names}")
    values = list(result) if is_several(result) else [result]
    if values and all(map(is_blank, values)):
        raise _unfinished()
    if len(values) != len(labels):
        count = "one number" if len(labels) == 1 else "these numbers, in this order"
        raise CheckFailed(f"Your function must return {count}: {listed(labels)}.")
    return dict(zip(labels, values, strict=True))


def _call(function: Any, arguments: Sequence[Any], unseen: bool) -> tuple[Any, str]:
    if is_blank(function):
        raise _unfinished()
    if not callable(function):
        raise CheckFailed("A function is needed here. The line that begins with def must stay.")
    # nbgrader gives no marks to a test cell that writes to stderr.
    output = io.StringIO() if unseen else sys.stdout
    with redirect_stdout(output), redirect_stderr(output):
        try:
            # The grader's stand-in for a function has it watched in the process where it runs.
            watch = getattr(type(function), "call_watched", call_watched)
            return watch(function, *deepcopy(arguments))
        except (Exception, SystemExit) as error:
            if met_a_blank(error):
                raise _unfinished() from None
            # A student's own message or class name could carry unseen data into the feedback.
            name = type(error).__name__
            kind = f" ({name})" if hasattr(builtins, name) else ""
            raise CheckFailed(
                f"Your function stopped with an error{kind}{' on other data' if unseen else ''}.",
                detail="" if unseen else describe_error(error),
                minor=unseen,
            ) from None


def _unfinished() -> CheckFailed:
    return CheckFailed(
        "Your function is not finished yet. Replace each ... in it, run its cell, and check again.",
        feedback="Your function still has a blank (...) in it.",
        unanswered=True,
    )
