"""This package as a student's code finds it while it is graded: knowing no answer."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import mistakes, own_numbers, short_errors
from .marking import Tolerance
from .parts import Written


def stand_in(ask: Callable[..., Any], on_check: Callable[..., None]) -> None:
    """From now on every check calls `on_check`, and `ask` fetches what `draws.draw` gives.

    A ready-made part becomes an empty one, so that a question can still give its numbers.
    """
    _replace("check", on_check, Mistake=mistakes.Mistake, Tolerance=Tolerance, mistakes=mistakes)
    _replace("standard", lambda *_, **__: Written())
    own_numbers.draw = ask
    # No check runs here, and reading every cell to watch for old values slows grading down.
    short_errors.watch_answer_cells = lambda shell: None  # type: ignore[assignment]


def _replace(module_name: str, function: Callable[..., Any], **kept: object) -> None:
    """Put in a module in which every public name, but those that are `kept`, is `function`."""

    def any_name(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return function

    module = sys.modules[f"{__package__}.{module_name}"] = ModuleType(module_name)
    vars(module).update(__getattr__=any_name, **kept)
