"""Quiz: multiple-choice questions from a file, with a reason behind every option."""

from pathlib import Path

from ...display.typeset import typeset
from ...fitting.notation import counted
from ..core.widget import CourseWidget, Json
from .answers import carried_over, from_format_1, wording
from .quiz_file import Question, read_quiz


def _for_browser(question: Question) -> Json:
    options = [
        {"source": each.text, "text": typeset(each.text), "reason": typeset(each.reason)}
        for each in question.options
    ]
    text = typeset(question.text)
    return {"id": question.id, "text": text, "wording": wording(question), "options": options}


class Quiz(CourseWidget):
    """The questions in a TOML file, one at a time. `.score` counts those right first time."""

    folder = "quiz"
    view_keys = ("at",)

    def __init__(self, path: str | Path) -> None:
        title, self._questions = read_quiz(Path(path))
        questions = [_for_browser(question) for question in self._questions]
        initial = {"at": 0, "round": 0, "answers": {}}
        super().__init__(title, {"questions": questions}, initial, content=Path(path).name)

    @property
    def score(self) -> int:
        answers = carried_over(self.current()["answers"], self._questions)
        return sum(answer["tries"][:1] == answer["wording"][:1] for answer in answers.values())

    def answer(self, work: Json) -> Json:
        return {"answers": carried_over(work["answers"], self._questions)}

    def upgrade(self, work: Json) -> Json:
        return {**work, "answers": from_format_1(work["tries"], self._questions)}

    def still(self) -> list[str]:
        first = self._questions[0]
        heading = f"{self.title}: question 1 of {len(self._questions)}"
        options = [f"○  {option.text}" for option in first.options]
        return [heading, *(text.replace("$", "") for text in [first.text, *options])]

    def __repr__(self) -> str:
        return f"{self.title}, with {counted(len(self._questions), 'question')}."
