"""A student's files in, a Result out: rebuild each notebook, run it, and judge it."""

from .autograder import Autograder, can_sandbox
from .fingerprint import is_current
from .survey import survey

__all__ = ["Autograder", "can_sandbox", "is_current", "survey"]
