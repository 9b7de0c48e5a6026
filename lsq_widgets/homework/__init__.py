"""Self-checks, named mistakes and each student's own numbers.

Students receive this package, so it holds no key to a choice, model answer or rubric.
"""

from . import check, mistakes
from .failure import CheckFailed
from .mistakes import Mistake
from .own_numbers import own_measurements, own_points
from .review import Review, review_notebook
from .roll_number import normalise_roll_number
from .short_errors import explain_errors

__all__ = [
    "CheckFailed",
    "Mistake",
    "Review",
    "check",
    "explain_errors",
    "mistakes",
    "normalise_roll_number",
    "own_measurements",
    "own_points",
    "review_notebook",
]
