"""IntervalBench: each repeat of an experiment gives an interval, which hits the truth or misses."""

import numpy as np

from ...data import DataError, Floats, Pairs, quoted
from ...fitting import Fit, fit_line, with_error
from ...fitting.spread import coverage_factor
from ..core import curves
from ..core.plots import axis, data_plot, mark, plot
from ..core.widget import CourseWidget, Json, in_words

TRUE_LENGTH, TRUE_SLOPE, NOISE = 10.0, 2.0, 0.6
READINGS = range(3, 31)
MOST_REPEATS = 10_000
MOST_DRAWN = 40
LEVEL = 0.95
FIRST_SEED = 351  # a typical run: with five readings, 86% of the first thousand hit, and 95% by t


def _experiments(work: Json) -> tuple[Floats, Floats]:
    """The same loads hung on the same spring, again and again: a row of lengths each time."""
    loads = np.linspace(1, 5, work["readings"])
    # NumPy never changes RandomState's stream, so a saved seed always means the same readings.
    chance = np.random.RandomState([work["seed"], work["readings"]])
    noise = chance.normal(0, NOISE, (work["count"], len(loads)))
    return loads, TRUE_LENGTH + TRUE_SLOPE * loads + noise


def latest_pairs(work: Json) -> Pairs:
    loads, lengths = _experiments(work)
    return Pairs(loads, lengths[-1], None, "Load (N)", "Length of spring (cm)")


def _score(rule: str, work: Json) -> Json:
    """How a rule, "two" or "t", has done: its tally, and its latest intervals."""
    # All at once: thousands of calls to `fit_line` could not keep up with a slider.
    x, y = (each - each.mean(axis=-1, keepdims=True) for each in _experiments(work))
    slopes, dof = y @ x / (x @ x), len(x) - 2
    errors = np.sqrt(np.square(y - np.outer(slopes, x)).sum(axis=1) / dof / (x @ x))
    multiplier, name = 2.0, "± 2 standard errors"
    if rule == "t":
        multiplier = coverage_factor(LEVEL, dof)
        name = f"± {multiplier:.3f} standard errors (t)"
    reaches = multiplier * errors
    hits = np.abs(slopes - TRUE_SLOPE) <= reaches
    count = len(slopes)
    numbers = np.arange(1, count + 1)
    intervals = np.array([numbers, slopes - reaches, slopes + reaches])
    drawn = numbers > count - MOST_DRAWN
    first, hit, missed = numbers[drawn][0], drawn & hits, drawn & ~hits
    span = first - 1, first + MOST_DRAWN  # the plot fills from the left, and then scrolls
    return {
        "name": name,
        "share": float(hits.mean()),
        "tally": f"{hits.sum():,} of {count:,} hit: {hits.mean():.1%}",
        "last": f"{intervals[1, -1]:.2f} to {intervals[2, -1]:.2f} cm/N: "
        f"a {'hit' if hits[-1] else 'miss'}",
        "plot": plot(
            # The range of slopes never changes, so that intervals are seen to grow and shrink.
            [
                axis("Experiment (◆ missed)", *span, whole=True),
                axis("Slope (cm/N)", TRUE_SLOPE - 1.5, TRUE_SLOPE + 1.5),
            ],
            [
                mark("stems", "hits", *intervals[:, hit]),
                mark("stems", "misses", *intervals[:, missed]),
                mark("dots", "points", numbers[hit], slopes[hit]),
                mark("diamonds", "fit", numbers[missed], slopes[missed]),
                mark("curve", "truth", span, TRUE_SLOPE),
            ],
            f"Each slope {name}",
            f"The slope {name}, for experiments {first} to {count}. Missing the true slope: "
            f"{', '.join(map(str, numbers[missed])) or 'none'}.",
        ),
    }


def _latest(pairs: Pairs) -> Json:
    fit, span = fit_line(pairs), np.array([0.5, 5.5])
    true_lengths, slope = TRUE_LENGTH + TRUE_SLOPE * span, with_error(fit.b, fit.stderr[1])
    lines = [
        mark(
            "curve",
            "truth",
            span,
            true_lengths,
            name="True line",
            equation=f"slope {TRUE_SLOPE:g} cm/N",
        ),
        curves.curve(fit, "fit", "Latest fit", span, equation=f"slope {slope} cm/N"),
    ]
    axes = [axis(pairs.x_label, *span), axis(pairs.y_label, 9, 23)]
    latest = data_plot(pairs, lines, curves.residual_segments(fit), axes, "The latest experiment")
    return {"latest": latest, "curves": lines}


class IntervalBench(CourseWidget):
    """Measure a spring again and again, and count the intervals that hold its true slope.

    The noise is judged from the scatter of each experiment's own `readings` points. `.fit` is the
    latest experiment's line, and `.hit_rate` the share of hits under the rule on the screen.
    """

    folder = "intervals"

    def __init__(self, readings: int = 5) -> None:
        if readings not in READINGS:
            raise DataError(
                f"readings must be a whole number from {READINGS[0]} to {READINGS[-1]}, but it is "
                f"{quoted(readings)}."
            )
        limits = {"min": READINGS[0], "max": READINGS[-1]}
        options = {"readings": limits, "mostRepeats": MOST_REPEATS, "level": LEVEL}
        initial = {"seed": FIRST_SEED, "readings": int(readings), "count": 1, "rule": "two"}
        super().__init__("Interval bench", options, initial, content=int(readings))

    @property
    def fit(self) -> Fit:
        return fit_line(latest_pairs(self.current()))

    @property
    def hit_rate(self) -> float:
        work = self.current()
        return _score(work["rule"], work)["share"]

    def answer(self, work: Json) -> Json:
        """The last of `scores` is the one to draw."""
        scores, absent = [_score("two", work)], ""
        if work["rule"] == "t":
            try:
                scores.append(_score("t", work))
            except ModuleNotFoundError as error:
                absent = f"{in_words(error)} The plot still shows ± 2 standard errors."
        last = scores[-1]["last"].replace("-", "−")
        verdict = f"Experiment {work['count']:,}, with {work['readings']} readings, gives {last}."
        tallies = [f"With {score['name']}, {score['tally']}." for score in scores]
        return {
            **_latest(latest_pairs(work)),
            "scores": scores,
            "verdict": verdict,
            "absent": absent,
            "summary": " ".join(filter(None, [verdict, *tallies, absent])),
        }

    def still(self) -> list[Json]:
        """The same experiments under each rule. There is no tally: the lesson asks for a guess."""
        result = self.answer({**self.initial, "count": MOST_DRAWN, "rule": "t"})
        return [score["plot"] for score in result["scores"]]

    def __repr__(self) -> str:
        return f"IntervalBench. {self.result['summary']}"
