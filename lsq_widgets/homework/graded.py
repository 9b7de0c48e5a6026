"""This package as a student's code finds it while it is graded: knowing no answer."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import mistakes, own_numbers
from .marking import Tolerance


def stand_in(ask: Callable[..., Any], on_check: Callable[..., None]) -> None:
    """From now on every check calls `on_check`, and `ask` fetches what `draws.draw` gives."""

    def any_check(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return on_check

    check = ModuleType(f"{__package__}.check")
    vars(check).update(
        __getattr__=any_check, Mistake=mistakes.Mistake, Tolerance=Tolerance, mistakes=mistakes
    )
    sys.modules[check.__name__] = check
    own_numbers.draw = ask
