"""What the grader raises."""


class GradingError(Exception):
    """A command cannot go on. The message names the cause and what to do."""
