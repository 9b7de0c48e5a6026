"""Practice: an endless supply of small problems, worked as in an examination."""

from lsq_widgets.data import DataError
from lsq_widgets.display.typeset import typeset
from lsq_widgets.display.working import show_working
from lsq_widgets.homework.practice import Problem, deal_problem, first_release_problem
from lsq_widgets.widgets.core.base import CourseWidget, Json


def _sheet(problem: Problem) -> Json:
    return {
        "task": problem.task,
        "columns": [column._asdict() for column in problem.columns],
        "results": [
            {"field": result.field, "formula": typeset(result.formula)}
            for result in problem.results
        ],
    }


class Practice(CourseWidget):
    """Deals a problem with easy numbers, checks each step, and names the mistakes.

    The `subject` is "line", "pearson", "spearman", or "ties" for Spearman's ρ with tied ranks.
    """

    module = "practice.js"

    def __init__(self, subject: str = "line") -> None:
        self._subject = subject
        initial = {"seed": -1, "entries": {}, "revealed": False}
        try:
            first = self._problem(initial)
        except ValueError as error:
            raise DataError(str(error)) from None
        identity = "practice" if subject == "line" else ["practice", subject]
        super().__init__(first.title, _sheet(first), initial, identity)

    def _problem(self, work: Json) -> Problem:
        # Seeds are negative, apart from those saved by 0.1.0, which dealt other points for them.
        seed = work["seed"]
        return deal_problem(-seed, self._subject) if seed < 0 else first_release_problem(seed)

    def answer(self, work: Json) -> Json:
        problem = self._problem(work)
        checks = {}
        for field in problem.fields:
            if (text := work["entries"].get(field, "")).strip():
                verdict = problem.check(field, text)
                checks[field] = {"text": text, "right": verdict.right, "hint": verdict.hint}
        right, boxes = sum(check["right"] for check in checks.values()), len(problem.fields)
        done = right == boxes
        finished = "All right! Compare your working with the one below, then try a new problem."
        shown = done or work["revealed"]
        return {
            "seed": work["seed"],
            "x": list(problem.x),
            "y": list(problem.y),
            "checks": checks,
            "done": done,
            "verdict": finished if done else f"{right} of {boxes} boxes are right.",
            "working": show_working(problem.x, problem.y, problem.worked_as).html if shown else "",
        }

    def _lines(self) -> list[str]:
        return [f"{axis} = {', '.join(map(str, self.result[axis]))}" for axis in "xy"]

    def picture(self) -> bytes:
        from lsq_widgets.widgets.core import stills

        return stills.card(self.title, [*self._lines(), self._options["task"]])

    def __repr__(self) -> str:
        return f"Practice problem: {'; '.join(self._lines())}."
