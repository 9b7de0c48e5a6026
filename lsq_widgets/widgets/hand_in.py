"""HandIn: the last step of a homework. The extension in answer_boxes/ shows it as a button."""

import json
from collections.abc import Sequence

from ..homework import review_notebook
from .core.saved_work import notebook_path


def HandIn(notebook: str | bytes = "", marked_boxes: Sequence[str] = ()) -> None:
    """Print what a homework still lacks.

    The button passes the open notebook as JSON, and a sentence about each box that does not hold a
    number. Without the button, as in VS Code, the saved file is read.
    """
    if not notebook:
        path = notebook_path()
        if not path or not path.is_file():
            print(
                "Python cannot find this notebook's file, so it was not checked. See that every "
                "problem has an answer, save the notebook, and hand in the saved .ipynb file."
            )
            return
        print(f"This is about {path.name} as you last saved it. Hand in that file.")
        notebook = path.read_bytes()
    review = review_notebook(json.loads(notebook))
    gaps = [*review.problems, *marked_boxes]
    if review.roll_number is None:
        gaps.append("Your roll number is missing. Type it at the top.")
    if review.unanswered:
        gaps.append(f"Not answered yet: {', '.join(review.unanswered)}.")
    if gaps:
        print("⚠ Before you hand in:", *gaps, sep="\n• ")
    else:
        print(
            f"✓ Your homework has roll number {review.roll_number} and an answer to every "
            "problem. (This does not say that the answers are right.)"
        )
