"""Practice: an endless supply of small problems, worked as in an examination."""

from secrets import randbits

from ...data import DataError
from ...display.typeset import typeset
from ...display.working import show_working
from ...homework.practice import (
    Problem,
    deal_problem,
    first_release_problem,
    subject_named,
)
from ..core.widget import CourseWidget, Json


def _unanswered(problem: Problem) -> Json:
    given = {"subject": problem.subject, "x": list(problem.x), "y": list(problem.y)}
    return {"problem": given, "entries": {}, "revealed": False}


class Practice(CourseWidget):
    """Deals a problem with easy numbers, checks each step, and names the mistakes.

    The `subject` is "line", "pearson", "spearman", or "ties" for Spearman's ρ with tied ranks.
    """

    folder = "practice"
    linked = ("problem", "entries", "revealed")

    def __init__(self, subject: str = "line") -> None:
        self._subject = subject
        try:
            first = deal_problem(1, subject)
        except ValueError as error:
            raise DataError(str(error)) from None
        content = "practice" if subject == "line" else ["practice", subject]
        super().__init__(
            f"Practice: {subject_named(subject).title}", {}, _unanswered(first), content
        )

    def upgrade(self, work: Json) -> Json:
        # Format 1 kept only a seed. Those of 0.1.0 are positive, and stand for other points.
        seed = work["seed"]
        problem = deal_problem(-seed, self._subject) if seed < 0 else first_release_problem(seed)
        return _unanswered(problem) | work

    def reply(self, name: str, details: Json) -> Json:
        if name == "deal":
            return {"changes": _unanswered(deal_problem(randbits(31), self._subject))}
        return super().reply(name, details)

    def answer(self, work: Json) -> Json:
        given = work["problem"]
        problem = Problem(tuple(given["x"]), tuple(given["y"]), given["subject"])
        subject = subject_named(problem.subject)
        checks = {}
        for field in problem.steps:
            if (text := work["entries"].get(field, "")).strip():
                verdict = problem.check(field, text)
                checks[field] = {"text": text, "right": verdict.right, "hint": verdict.hint}
        right, boxes = sum(check["right"] for check in checks.values()), len(problem.steps)
        done = right == boxes
        finished = "All right! Compare your working with the one below, then try a new problem."
        shown = done or work["revealed"]
        return {
            **given,
            "task": subject.task,
            "columns": [column._asdict() for column in subject.columns],
            "results": [(field, typeset(formula)) for field, formula in subject.results],
            "checks": checks,
            "done": done,
            "verdict": finished if done else f"{right} of {boxes} boxes are right.",
            "working": show_working(problem.x, problem.y, subject.worked_as).html if shown else "",
        }

    def _lines(self) -> list[str]:
        return [f"{axis} = {', '.join(map(str, self.result[axis]))}" for axis in "xy"]

    def still(self) -> list[str]:
        return [self.title, *self._lines(), self.result["task"]]

    def __repr__(self) -> str:
        return f"Practice problem: {'; '.join(self._lines())}."
