"""HandIn: the last step of a homework."""

import json
from pathlib import Path

from lsq_widgets.data import DataError
from lsq_widgets.homework import review_notebook
from lsq_widgets.widgets.base import CourseWidget, Json
from lsq_widgets.widgets.saved import notebook_path


class HandIn(CourseWidget):
    """Checks the notebook as saved for gaps, and downloads it in one click."""

    module = "hand_in.js"

    def __init__(self) -> None:
        super().__init__("Hand in", {}, {})

    def reply(self, name: str, details: Json) -> Json:
        # The page knows the notebook's name even after it has been renamed.
        path = notebook_path()
        path = path.with_name(Path(details.get("name") or path).name)
        try:
            review = review_notebook(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            raise DataError(
                f"The saved file {path.name} could not be read, so it was not checked. "
                "If you moved it, restart the kernel and run this cell again."
            ) from None
        items = list(review.problems)
        if review.roll_number is None:
            items.append("Your roll number is missing. Put it in the first answer cell.")
        if review.unanswered:
            items.append(f"Not answered yet: {', '.join(review.unanswered)}.")
        if items:
            headline = f"⚠ {path.name} is saved. Before you hand it in:"
        else:
            headline = (
                f"✓ {path.name} is saved, with roll number {review.roll_number} and an answer to "
                "every problem. (This does not say that the answers are right.)"
            )
        return {"headline": headline, "items": items, "ready": not items}

    def picture(self) -> bytes:
        from lsq_widgets.widgets import stills

        caption = "A still picture. Run this cell to use it."
        return stills.card("Hand in", ["Check your homework for gaps, and download it."], caption)

    def __repr__(self) -> str:
        return "Hand in: run this cell to check and download your homework."
