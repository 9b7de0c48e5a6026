"""Practice: an endless supply of small problems, worked as in an examination."""

from collections.abc import Iterator
from secrets import randbits
from typing import Any

from ...data import DataError
from ...display.typeset import typeset
from ...display.working import show_working
from ...homework import Choice, Question, Table
from ...homework.dice import Dice
from ...homework.practice import check_boxes, clear_seed, fields_of
from ...homework.text import aligned, in_figures, tidied
from ...homework.version import Version
from ..core.widget import CourseWidget, Json


def _drill(subject: Any) -> Question:
    # Imported late: students' code may import the widget while it is graded without `subjects`.
    from ...homework.subjects.drills import DRILLS

    if not isinstance(subject, str) or subject not in DRILLS:
        raise DataError(
            f"There is no practice for {subject!r}. Give a Question, or one of {', '.join(DRILLS)}."
        )
    return DRILLS[subject]


def _unanswered(problem: Json) -> Json:
    return {"problem": problem, "entries": {}, "revealed": False}


class Practice(CourseWidget):
    """Deals a problem with fresh numbers, checks each step, and names the mistakes.

    The `subject` is a `Question`, or "line", "pearson", "spearman", or "ties" for Spearman's ρ with
    tied ranks. A drill's saved problem has its subject and points, and a Question's has its seed.
    """

    folder = "practice"
    linked = ("problem", "entries", "revealed")

    def __init__(self, subject: str | Question = "line") -> None:
        self._subject = subject
        if isinstance(subject, Question):
            self._question, first, content = subject, self._deal(1), subject.text
        else:
            self._question = _drill(subject)
            first, content = self._old_problem(1), subject
        title = ": ".join(filter(None, ["Practice", self._question.title]))
        super().__init__(
            title,
            {},
            _unanswered(first),
            "practice" if subject == "line" else ["practice", content],
        )

    def _deal(self, seed: int) -> Json:
        if isinstance(self._subject, str):
            return {"subject": self._subject, **self._question.numbers_for(seed)}
        seed = clear_seed(self._subject, seed)
        # With the text here, the student is told if the question changes under their entries.
        return {"seed": seed, "text": self._subject.version(seed).text}

    def _old_problem(self, seed: int, as_first_release: bool = False) -> Json:
        """The points that earlier releases dealt for a seed, to which saved work may belong."""
        points = self._question.draw(Dice("practice", seed), as_first_release)
        return {"subject": self._subject, **points}

    def upgrade(self, work: Json) -> Json:
        # Format 1 kept only a seed. Those of 0.1.0 are positive, and stand for other points.
        return _unanswered(self._old_problem(abs(work["seed"]), work["seed"] >= 0)) | work

    def reply(self, name: str, details: Json) -> Json:
        if name == "deal":
            return {"changes": _unanswered(self._deal(randbits(31)))}
        return super().reply(name, details)

    def answer(self, work: Json) -> Json:
        problem, entries = work["problem"], work["entries"]
        subject = problem.get("subject")
        question = _drill(subject) if subject else self._question
        numbers = problem if subject else question.numbers_for(problem["seed"])
        version = Version(question.all_parts, numbers)
        verdicts = check_boxes(question, numbers, entries)
        checks = {
            field: {"text": entries[field], **verdict._asdict()}
            for field, verdict in verdicts.items()
            if entries.get(field, "").strip()
        }
        right = sum(verdict.right for verdict in verdicts.values())
        done = 0 < right == len(verdicts)
        working = ""
        if subject and (done or work["revealed"]):
            model = "spearman" if subject == "ties" else subject
            working = show_working(problem["x"], problem["y"], model).html
        elif done or work["revealed"]:
            working = typeset("\n\n".join(_worked_solution(question, version)))
        finished = "All right! Compare your working with the one below, then try a new problem."
        return {
            **problem,
            **_lay_out(question, version),
            "problem": problem,
            "checks": checks,
            "done": done,
            "verdict": finished if done else f"Boxes that are right: {right} of {len(verdicts)}.",
            "working": working,
        }

    def _lines(self) -> list[str]:
        problem = self.result["problem"]
        if "text" in problem:
            return [problem["text"]]
        return [f"{axis} = {in_figures(problem[axis])}" for axis in "xy"]

    def still(self) -> list[str]:
        if isinstance(self._subject, str):
            return [self.title, *self._lines(), self._question.text]
        # A picture cannot typeset the formulas and tables of a Question's text.
        return [self.title, "A problem with fresh numbers, a check and a worked solution."]

    def __repr__(self) -> str:
        return f"Practice problem: {'; '.join(self._lines()).rstrip('.')}."


def _lay_out(question: Question, version: Version) -> Json:
    """The text, a table of the given lists and of those to fill in, and the other steps.

    A part called sum_NAME that has no prompt goes at the foot of the column NAME.
    """
    task, steps = [question.text.replace("{table}", "")], []
    columns: Json = {
        name: {"heading": typeset(heading), "cells": aligned(version.numbers[name])}
        for name, heading in question.table.items()
    }
    for part in question.parts:
        fields, boxes = fields_of(version, part), []
        options = (
            dict(zip(part.letters, part.options, strict=True)) if isinstance(part, Choice) else {}
        )
        for name, label, unit in (box for box in part.boxes if box.variable in fields):
            box = {"field": name, "label": label, "unit": unit, "letters": list(options) or None}
            if isinstance(part, Table):
                cells = [
                    {"field": field, "label": f"{label} in row {row}"}
                    for row, field in enumerate(fields[name], 1)
                ]
                columns[name] = {"heading": typeset(f"{label} {unit}"), "cells": cells}
            elif not part.prompt and (column := columns.get(name.partition("sum_")[2])):
                column["total"] = box
            else:
                boxes.append(box)
        if isinstance(part, Table):
            task.append(part.prompt)
        elif boxes or part.prompt:
            lines = [part.prompt, *(f"- **{letter}.** {text}" for letter, text in options.items())]
            steps.append({"prompt": typeset(version.fill("\n".join(lines))), "boxes": boxes})
    text = typeset(version.fill("\n\n".join(task)))
    return {"task": text, "columns": list(columns.values()), "steps": steps}


def _worked_solution(question: Question, version: Version) -> Iterator[str]:
    for part in question.parts:
        right = version.right(part)
        yield version.fill(part.prompt)
        yield version.working(part) or (version.fill(tidied(part.solution)) if part.by_hand else "")
        for name, label, unit in (box for box in part.boxes if box.variable in right):
            yield f"{label} = **{in_figures(right[name])}** {unit}"
