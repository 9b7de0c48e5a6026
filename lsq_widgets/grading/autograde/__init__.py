"""A student's files in, a Result out: rebuild each notebook, run it, and judge it."""

# Other packages import these names from here.
# ruff: noqa: F401
from .autograder import Autograder, can_sandbox
from .fingerprint import has_other_packages, is_valid, is_worth_rerunning
from .old_results import upgrade_result
from .survey import survey
