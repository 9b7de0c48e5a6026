"""Standard input and output as a line to the grader."""

import os


def take_pipes() -> list[int]:
    """Keep them for messages, where no print can disturb them. The usual ones then lead nowhere."""
    pipes = [os.dup(0), os.dup(1)]
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nothing, stream)
    return pipes
