"""Questions with each student's own numbers, self-checks and named mistakes.

Students receive this package, so it holds no key to a choice, model answer or rubric.
"""

from importlib import import_module
from types import ModuleType

from lsq_widgets.notebook.roll_number import normalise_roll_number

from . import mistakes
from .failure import CheckFailed, QuestionError
from .marking import Tolerance
from .mistakes import Mistake
from .own_numbers import own_calibration, own_measurements, own_points, own_scores
from .parts import Choice, Function, Number, Numbers, Plot, Table, Written
from .question import Question, load
from .review import Review, review_notebook
from .short_errors import explain_errors

__all__ = [
    "CheckFailed",
    "Choice",
    "Function",
    "Mistake",
    "Number",
    "Numbers",
    "Plot",
    "Question",
    "QuestionError",
    "Review",
    "Table",
    "Tolerance",
    "Written",
    "check",
    "explain_errors",
    "load",
    "mistakes",
    "normalise_roll_number",
    "own_calibration",
    "own_measurements",
    "own_points",
    "own_scores",
    "review_notebook",
    "standard",
]


def __getattr__(name: str) -> ModuleType:
    # These need the folder `subjects`, which is not there while a student's code is graded.
    if name in ("check", "standard"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
