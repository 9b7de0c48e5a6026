"""This package as a student's code finds it while it is graded: knowing no answer."""

import sys
from types import ModuleType

from . import mistakes, own_numbers
from .marking import Tolerance


class _NoChecks(ModuleType):
    """A check that a student copied into a cell of their own must neither stop it nor advise it."""

    Mistake, Tolerance, mistakes = mistakes.Mistake, Tolerance, mistakes

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **named: None


def stand_in(ask: own_numbers.Draw) -> None:
    """From now on checks do nothing, and `ask` fetches what `expected.draws.draw` gives."""
    sys.modules[f"{__package__}.check"] = _NoChecks(f"{__package__}.check")
    own_numbers.draw = ask
