"""The roll number that a student's personal numbers are drawn from."""

from lsq_widgets.notebook.roll_number import normalise_roll_number

from .failure import CheckFailed


def require_roll_number(value: object) -> str:
    if roll_number := normalise_roll_number(value):
        return roll_number
    raise CheckFailed(
        "Your roll number is not filled in yet. Go to the top of the notebook, type it between "
        'the quotes in ROLL_NUMBER = "...", run that cell, and then run this one again.',
        feedback="This part uses your own numbers, and your roll number was not filled in.",
        unanswered=True,
    )
