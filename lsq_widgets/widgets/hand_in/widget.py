"""HandIn: the last step of a homework."""

import json
from contextlib import suppress

from ...data import DataError
from ...homework import review_notebook
from ..core.saved_work import notebook_path
from ..core.widget import CourseWidget, Json


def _saved_notebook() -> tuple[str, Json]:
    if path := notebook_path():
        with suppress(OSError, ValueError):
            return path.name, json.loads(path.read_bytes())
    raise DataError(
        "Python cannot find this notebook's file, so it was not checked. See that every problem "
        "has an answer, save the notebook, and hand in the saved .ipynb file."
    )


class HandIn(CourseWidget):
    """Checks the notebook for gaps, and downloads it in one click."""

    folder = "hand_in"
    caption = "A still picture. Run this cell to use it."

    def __init__(self) -> None:
        super().__init__("Hand in", {}, {})

    def reply(self, name: str, details: Json) -> Json:
        if name != "review":
            return super().reply(name, details)
        # The page sends its own notebook where it can, which is current even if saving failed.
        file, notebook = (details["name"], details["notebook"]) if details else _saved_notebook()
        review = review_notebook(notebook)
        items = list(review.problems)
        if review.roll_number is None:
            items.append("Your roll number is missing. Put it in the first answer cell.")
        if review.unanswered:
            items.append(f"Not answered yet: {', '.join(review.unanswered)}.")
        if items:
            headline = f"⚠ Before you hand in {file}:"
        else:
            headline = (
                f"✓ {file} has roll number {review.roll_number} and an answer to every problem. "
                "(This does not say that the answers are right.)"
            )
        return {"headline": headline, "items": items, "ready": not items}

    def still(self) -> list[str]:
        return ["Hand in", "Check your homework for gaps, and download it."]

    def __repr__(self) -> str:
        return "Hand in: run this cell to check and download your homework."
