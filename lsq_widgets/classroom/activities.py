"""The five kinds of activity: what each asks of a phone, and what it makes of the answers."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..data.pairs import Floats
from ..display.typeset import typeset
from ..fitting import fit_line, format_number
from ..widgets.core.plots import axis, axis_around, contours, mark, plot
from ..widgets.core.widget import Json
from ..widgets.intervals.widget import TRUE_SLOPE, latest_pairs

Answer = list[float]
# A sentence, and plots.
Picture = tuple[str, list[Json]]


def _dots(points: Floats) -> list[Json]:
    """A mark for each answer. The teacher can hide any mark of the style "class" with a click."""
    return [mark("dots", "class", *point) for point in points]


@dataclass
class Activity:
    """Phones get only the `question`, which is HTML, the `controls` and the `exhibit`.

    `headings` name the numbers in an answer. `solution` is HTML that the teacher shows last.
    `truth` is what the answers are judged by. `exhibit` is a plot. If that has the state of a
    `widget`, phones show the widget instead.
    """

    question: str
    headings: list[str]
    solution: str = ""
    truth: Any = None
    exhibit: Any = None
    limit: float = 1e100

    def controls(self) -> str:
        boxes = "".join(
            f'<label>{escape(name)}<input name="n" autocomplete="off" '
            f'data-limit="{self.limit}" required></label>'
            for name in self.headings
        )
        return f'{boxes}<button class="lsq-primary">Send</button>'

    def checked(self, answer: Answer, voter: str) -> Answer | None:
        """The numbers to keep, or None if this is no answer to the question."""
        fits = len(answer) == len(self.headings) and max(map(abs, answer)) <= self.limit
        return answer if fits else None

    def picture(self, answers: Floats) -> Picture:
        """Here the answers are pairs."""
        axes = list(map(axis_around, self.headings, answers.T))
        return "", [plot(axes, _dots(answers))]

    def wording(self, answer: Answer) -> str:
        return ", ".join(map("{} = {:.6g}".format, self.headings, answer))

    def sheet(self, answers: list[Answer]) -> list:
        return [self.headings, *answers]


class Vote(Activity):
    """The headings are the options, and an answer is the index of one."""

    def controls(self) -> str:
        return "".join(
            f'<label><input name="n" type="radio" value="{n}">'
            f"<span>{n + 1}. {typeset(text)}</span></label>"
            for n, text in enumerate(self.headings)
        )

    def checked(self, answer: Answer, voter: str) -> Answer | None:
        return answer if answer in [[n] for n in range(len(self.headings))] else None

    def wording(self, answer: Answer) -> str:
        return f"option {answer[0] + 1:g}"

    def sheet(self, answers: list[Answer]) -> list:
        totals = ([text, answers.count([n])] for n, text in enumerate(self.headings))
        return [["Option", "Votes"], *totals]

    def table(self, votes: list[list[Answer]]) -> str:
        """Each option, with a bar for each vote."""
        rows = "<tr><th><th><th>Before<th>Now" if votes[1:] else ""
        for n, text in enumerate(self.headings):
            rows += f'<tr class="right-{n == self.truth}"><td width=30>{n + 1}.<td>{typeset(text)}'
            for answers in votes:
                count = answers.count([n])
                share = f"{count / len(answers):.0%}"
                rows += f'<td class="bar" style="--share: {share}">{count} ({share})'
        return f"<table>{rows}</table>"


class Guess(Activity):
    def picture(self, answers: Floats) -> Picture:
        guesses = answers[:, 0]
        across = axis_around(self.headings[0], np.append(guesses, self.truth))
        # A guess stands on those before it that are in the same fiftieth of the axis.
        stacks = (50 * guesses // np.ptp(across["range"])).tolist()
        heights = [stacks[: n + 1].count(stack) for n, stack in enumerate(stacks)]
        top = max(heights) + 1
        marks = [mark("curve", "truth", self.truth, [0, top])]
        marks += _dots(np.c_[guesses, heights])
        labels = [((self.truth, top), f"true value: {format_number(self.truth)}")]
        return f"The median guess is {format_number(np.median(guesses))}.", [
            plot([across, axis("Students", 0, top, whole=True)], marks, labels=labels)
        ]


class Interval(Activity):
    """`truth` is the number of readings. They follow from who asks, so a phone has one run."""

    def controls(self) -> str:
        return '<button class="lsq-primary">Run the experiment</button>'

    def checked(self, answer: Answer, voter: str) -> Answer:
        work = {"seed": int(voter[:8], 16), "readings": self.truth, "count": 1}
        fit = fit_line(latest_pairs(work))
        return [fit.b + side * fit.stderr[1] for side in (-2, 2)]

    def picture(self, answers: Floats) -> Picture:
        low, high = answers.T
        hits = (low <= TRUE_SLOPE) & (high >= TRUE_SLOPE)
        intervals = np.array([np.arange(len(hits)) + 1, low, high])
        span = 0, len(hits) + 1
        marks = [
            mark("stems", "hits thin", *intervals[:, hits]),
            mark("stems", "misses", *intervals[:, ~hits]),
            mark("curve", "truth", span, TRUE_SLOPE),
        ]
        axes = [axis("Student", *span, whole=True), axis_around("Slope (cm/N)", answers)]
        tally = f"{hits.sum()} of {len(hits)} intervals contain the true slope: {hits.mean():.1%}."
        return tally, [plot(axes, marks)]


class Line(Activity):
    """An answer is the intercept and the slope, and `truth` the data's `Pairs`.

    The projector hides marks of the style "fit" until the teacher asks for the solution.
    """

    def controls(self) -> str:
        return ""

    def picture(self, answers: Floats) -> Picture:
        x, y, fit = self.truth.x, self.truth.y, fit_line(self.truth)
        sse = np.square(y - answers @ [x**0, x]).sum(axis=1)
        axes = self.exhibit["axes"]
        ends = axes[0]["range"]
        lines = [mark("curve", "class", ends, each) for each in answers @ [[1, 1], ends]]
        lines += [mark("curve", "fit", ends, fit.predict(ends)), mark("dots", "points", x, y)]
        spots = contours(fit, "contour", np.linspace(0.1, 1.2, 5) * np.sqrt(sse.max()))
        spots += [*_dots(answers), mark("crosses", "fit", fit.a, fit.b)]
        around = list(map(axis_around, self.headings, np.vstack([answers, [fit.a, fit.b]]).T))
        return f"The smallest S in the class is {format_number(sse.min())}.", [
            plot(axes, lines, "Every line on the data"),
            plot(around, spots, "The map of S: each point is one line"),
        ]
