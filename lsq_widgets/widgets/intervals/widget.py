"""IntervalBench: each repeat of an experiment gives an interval, which hits the truth or misses."""

from dataclasses import dataclass

import numpy as np

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.data.errors import quoted
from lsq_widgets.data.pairs import Floats
from lsq_widgets.fitting import Fit, fit_line, with_error
from lsq_widgets.fitting.spread import coverage_factor
from lsq_widgets.widgets.core import curves
from lsq_widgets.widgets.core.widget import CourseWidget, Json, in_words

TRUE_LENGTH, TRUE_SLOPE, NOISE = 10.0, 2.0, 0.6
READINGS = range(3, 31)
MOST_REPEATS = 10_000
MOST_DRAWN = 40
LEVEL = 0.95
FIRST_SEED = 351  # a typical run: with five readings, 86% of the first thousand hit, and 95% by t
X_LABEL, Y_LABEL, SLOPE_LABEL = "Load (N)", "Length of spring (cm)", "Slope (cm/N)"


@dataclass(frozen=True)
class Experiments:
    """The same loads hung on the same spring, again and again: a row of `lengths` each time."""

    loads: Floats
    lengths: Floats

    @classmethod
    def of(cls, work: Json) -> "Experiments":
        loads = np.linspace(1, 5, work["readings"])
        # NumPy never changes RandomState's stream, so a saved seed always means the same readings.
        chance = np.random.RandomState([work["seed"], work["readings"]])
        noise = chance.normal(0, NOISE, (work["count"], len(loads)))
        return cls(loads, TRUE_LENGTH + TRUE_SLOPE * loads + noise)

    @property
    def latest(self) -> Pairs:
        return Pairs(self.loads, self.lengths[-1], None, X_LABEL, Y_LABEL)

    def slopes_and_errors(self) -> tuple[Floats, Floats]:
        """All at once: thousands of calls to `fit_line` could not keep up with a slider."""
        x = self.loads - self.loads.mean()
        y = self.lengths - self.lengths.mean(axis=1, keepdims=True)
        slopes = y @ x / (x @ x)
        sse = np.square(y - np.outer(slopes, x)).sum(axis=1)
        return slopes, np.sqrt(sse / (len(x) - 2) / (x @ x))


def _score(rule: str, experiments: Experiments) -> Json:
    """How a rule, "two" or "t", has done: its tally, and its latest intervals."""
    multiplier = coverage_factor(LEVEL, len(experiments.loads) - 2) if rule == "t" else 2
    slopes, errors = experiments.slopes_and_errors()
    reaches = multiplier * errors
    hits = np.abs(slopes - TRUE_SLOPE) <= reaches
    count = len(slopes)
    drawn = [
        {
            "number": i + 1,
            "slope": float(slopes[i]),
            "low": float(slopes[i] - reaches[i]),
            "high": float(slopes[i] + reaches[i]),
            "hit": bool(hits[i]),
        }
        for i in range(max(0, count - MOST_DRAWN), count)
    ]
    return {
        "name": f"± {multiplier:.3f} standard errors (t)" if rule == "t" else "± 2 standard errors",
        "share": float(hits.mean()),
        "tally": f"{hits.sum():,} of {count:,} hit: {hits.mean():.1%}",
        "intervals": drawn,
    }


def _latest_plot(fit: Fit) -> Json:
    span = np.array([0.5, 5.5])
    truth = {
        "style": "truth",
        "name": "True line",
        "equation": f"slope {TRUE_SLOPE:g} cm/N",
        "points": np.column_stack([span, TRUE_LENGTH + TRUE_SLOPE * span]).tolist(),
    }
    fitted = {
        **curves.curve(fit, "fit", "Latest fit", span),
        "equation": f"slope {with_error(fit.b, fit.stderr[1])} cm/N",
    }
    return {
        "axes": [{"range": span.tolist(), "label": X_LABEL}, {"range": [9, 23], "label": Y_LABEL}],
        "points": np.column_stack([fit.x, fit.y]).tolist(),
        "residuals": curves.residual_segments(fit),
        "curves": [truth, fitted],
    }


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
        options = {
            "fewestReadings": READINGS[0],
            "mostReadings": READINGS[-1],
            "mostRepeats": MOST_REPEATS,
            "mostDrawn": MOST_DRAWN,
            "level": LEVEL,
            "truth": TRUE_SLOPE,
            # It never changes, so that intervals are seen to grow and shrink.
            "slopeAxis": {"range": [TRUE_SLOPE - 1.5, TRUE_SLOPE + 1.5], "label": SLOPE_LABEL},
        }
        initial = {"seed": FIRST_SEED, "readings": int(readings), "count": 1, "rule": "two"}
        super().__init__("Interval bench", options, initial, content=int(readings))

    @property
    def fit(self) -> Fit:
        return fit_line(Experiments.of(self.current()).latest)

    @property
    def hit_rate(self) -> float:
        work = self.current()
        return float(_score(work["rule"], Experiments.of(work))["share"])

    def answer(self, work: Json) -> Json:
        """The last of `scores` is the one to draw."""
        experiments = Experiments.of(work)
        fit = fit_line(experiments.latest)
        scores, absent = [_score("two", experiments)], ""
        if work["rule"] == "t":
            try:
                scores.append(_score("t", experiments))
            except ModuleNotFoundError as error:
                absent = f"{in_words(error)} The plot still shows ± 2 standard errors."
        last = scores[-1]["intervals"][-1]
        verdict = (
            f"Experiment {last['number']:,}, with {len(fit.x)} readings, gives "
            f"{last['low']:.2f} to {last['high']:.2f} cm/N: a {'hit' if last['hit'] else 'miss'}."
        ).replace("-", "−")
        tallies = [f"With {score['name']}, {score['tally']}." for score in scores]
        return {
            "latest": _latest_plot(fit),
            "scores": scores,
            "verdict": verdict,
            "absent": absent,
            "summary": " ".join(filter(None, [verdict, *tallies, absent])),
        }

    def picture(self) -> bytes:
        from lsq_widgets.widgets.intervals.still import intervals_picture

        result = self.answer({**self.current(), "count": MOST_DRAWN, "rule": "t"})
        return intervals_picture(result["scores"], self.options)

    def __repr__(self) -> str:
        return f"IntervalBench. {self.result['summary']}"
