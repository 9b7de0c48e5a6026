"""Self-checks, named mistakes and each student's own numbers.

Students receive this package, so it holds no key to a choice, model answer or rubric.
"""

from importlib import import_module
from types import ModuleType

from lsq_widgets.notebook.roll_number import normalise_roll_number

from . import mistakes
from .failure import CheckFailed
from .mistakes import Mistake
from .own_numbers import own_calibration, own_measurements, own_points, own_scores
from .review import Review, review_notebook
from .short_errors import explain_errors

__all__ = [
    "CheckFailed",
    "Mistake",
    "Review",
    "check",
    "explain_errors",
    "mistakes",
    "normalise_roll_number",
    "own_calibration",
    "own_measurements",
    "own_points",
    "own_scores",
    "review_notebook",
]


def __getattr__(name: str) -> ModuleType:
    # `check` needs the folder `expected`, which is not there while a student's code is graded.
    if name == "check":
        return import_module(f"{__name__}.check")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
