"""The error that `lsq` shows as a message instead of a traceback."""


class CourseError(Exception):
    """A command cannot go on. The message names the cause and what to do."""
