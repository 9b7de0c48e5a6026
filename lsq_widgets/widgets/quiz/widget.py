"""Quiz: multiple-choice questions from a file, with a reason behind every option."""

from pathlib import Path
from typing import Any

from lsq_widgets.display.typeset import typeset
from lsq_widgets.widgets.core.base import CourseWidget, Json
from lsq_widgets.widgets.quiz.quiz_file import QUIZ_FILE, Question, read_quiz


def _for_browser(question: Question) -> Json:
    options = [
        {
            "id": each.id,
            "text": typeset(each.text),
            "reason": typeset(each.reason),
            "right": each.right,
        }
        for each in question.options
    ]
    return {"id": question.id, "text": typeset(question.text), "options": options}


class Quiz(CourseWidget):
    """The questions in a TOML file, one at a time. `.score` counts those right first time."""

    module = "quiz.js"

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)
        self._quiz = read_quiz(self._path)
        questions = [_for_browser(question) for question in self._quiz.questions]
        options = {"title": self._quiz.title, "questions": questions}
        initial = {"at": 0, "round": 0, "tries": {}}
        super().__init__(self._quiz.title, options, initial, identity=self._path.name)

    @property
    def score(self) -> int:
        tries = self.current()["tries"]
        return sum(
            tries.get(question.id, [])[:1] == [question.right.id]
            for question in self._quiz.questions
        )

    def picture(self) -> bytes:
        from lsq_widgets.widgets.core import stills

        first = self._quiz.questions[0]
        heading = f"{self._quiz.title}: question 1 of {len(self._quiz.questions)}"
        options = [f"○  {option.text}" for option in first.options]
        return stills.card(heading, [text.replace("$", "") for text in [first.text, *options]])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Json, Json]:
        data, metadata = super()._repr_mimebundle_(**kwargs)
        # The offline page prints the questions in place of the picture.
        return data, {**metadata, QUIZ_FILE: self._path.as_posix()}

    def __repr__(self) -> str:
        return f"{self._quiz.title}, with {len(self._quiz.questions)} questions."
