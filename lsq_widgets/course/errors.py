"""The error that `lsq` shows as a message instead of a traceback."""

from ..grading.model import GradingError


class CourseError(GradingError):
    """A fault in the course's own files. It stops grading too, and the marking pages show it."""
