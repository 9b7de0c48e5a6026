"""Practice: an endless supply of small problems, worked as in an examination."""

from lsq_widgets.display.typeset import typeset
from lsq_widgets.display.working import show_working
from lsq_widgets.homework.practice import deal_problem
from lsq_widgets.widgets.base import CourseWidget, Json

FORMULAS = {
    "b": r"$\displaystyle b = \frac{n\,Σxy - Σx\,Σy}{n\,Σx^2 - (Σx)^2} =$",
    "a": r"$a = \bar{y} - b\bar{x} =$",
}
BOXES_BELOW_THE_ROWS = 6


class Practice(CourseWidget):
    """Deals a problem with easy numbers, checks each step, and names the mistakes."""

    module = "practice.js"

    def __init__(self) -> None:
        initial = {"seed": 1, "entries": {}, "revealed": False}
        super().__init__("Practice problem", {}, initial, identity="practice")

    def answer(self, work: Json) -> Json:
        problem = deal_problem(work["seed"])
        checks = {}
        for field, text in work["entries"].items():
            if text.strip():
                verdict = problem.check(field, text)
                checks[field] = {"text": text, "right": verdict.right, "hint": verdict.hint}
        right = sum(check["right"] for check in checks.values())
        boxes = 2 * len(problem.x) + BOXES_BELOW_THE_ROWS
        done = right == boxes
        finished = "All right! Compare your working with the one below, then try a new problem."
        return {
            "seed": work["seed"],
            "x": list(problem.x),
            "y": list(problem.y),
            "formulas": {field: typeset(formula) for field, formula in FORMULAS.items()},
            "checks": checks,
            "done": done,
            "verdict": finished if done else f"{right} of {boxes} boxes are right.",
            "working": show_working(problem.x, problem.y).html if done or work["revealed"] else "",
        }

    def _lines(self) -> list[str]:
        return [f"{axis} = {', '.join(map(str, self.result[axis]))}" for axis in "xy"]

    def picture(self) -> bytes:
        from lsq_widgets.widgets import stills

        task = "Make the table of x, y, xy and x². Add each column, then find b and a."
        return stills.card("Practice: fit ŷ = a + bx", [*self._lines(), task])

    def __repr__(self) -> str:
        return f"Practice problem: {'; '.join(self._lines())}."
