"""ResistorBench: a simulated experiment that can be repeated until its spread shows."""

import math
from functools import lru_cache
from operator import itemgetter

import numpy as np

from ...data import Pairs, measure_resistor
from ...data.datasets import RESISTOR_SEED
from ...fitting import Fit, fit_line, format_number, with_error
from ...fitting.notation import counted
from ..core import curves
from ..core.plots import axis, data_plot, mark, plot
from ..core.widget import CourseWidget, Json

TRUE_RESISTANCE = 2.0
MOST_REPEATS = 2000


# The keys of the work that decide the readings.
_setting = itemgetter("seed", "readings", "noise")


def _measurement(setting: tuple, repeat: int) -> Pairs:
    run, readings, noise = setting
    # The bench starts with the readings that the lessons print.
    seed = RESISTOR_SEED + run * MOST_REPEATS + repeat
    return measure_resistor(seed, readings=readings, noise=noise, resistance=TRUE_RESISTANCE)


def _fit(pairs: Pairs) -> Fit:
    return fit_line(pairs.x, pairs.y, sigma=pairs.sigma, through_origin=True)


@lru_cache(maxsize=2 * MOST_REPEATS)
def _resistance(setting: tuple, repeat: int) -> float:
    return _fit(_measurement(setting, repeat)).b


def _resistances(work: Json) -> np.ndarray:
    return np.array([_resistance(_setting(work), repeat) for repeat in range(work["count"])])


def _pile(values: np.ndarray, error: float) -> Json:
    width = error / 3
    half = max(15, math.ceil(np.abs(values - TRUE_RESISTANCE).max() / width + 0.01))
    edges = TRUE_RESISTANCE + width * np.arange(-half, half + 1)
    heights, _ = np.histogram(values, edges)
    z = np.linspace(-4.5, 4.5, 91)
    expected = len(values) * width * np.exp(-(z**2) / 2) / (error * math.sqrt(2 * math.pi))
    # The axis keeps its width for all but the noisiest settings, so a pile is seen to narrow.
    reach = max(0.6, 4.5 * error)
    top = max(4, 1.2 * max(*heights, *expected))
    return plot(
        [
            axis("Fitted R (Ω)", TRUE_RESISTANCE - reach, TRUE_RESISTANCE + reach),
            axis("Experiments", 0, top, whole=True),
        ],
        [
            *(mark("curve", "guide", TRUE_RESISTANCE + side, [0, top]) for side in (-error, error)),
            mark("patch", "histogram", edges.repeat(2), [0, *heights.repeat(2), 0]),
            mark("curve", "fit", TRUE_RESISTANCE + z * error, expected),
            mark("diamonds", "yours", values[0], 0.04 * top),
        ],
        "Every fitted R (◆ is yours) and the predicted curve",
        f"Histogram of {counted(len(values), 'fitted value')} of R, from {values.min():.2f} to "
        f"{values.max():.2f} Ω, under the predicted bell curve.",
        [((TRUE_RESISTANCE + error, 0.9 * top), "true R ± 1 s.e.")],
    )


def _spread(values: np.ndarray, error: float) -> str:
    predicted = f"The standard error predicts a spread of {format_number(error, 3)} Ω."
    if len(values) == 1:
        return f"One experiment so far. {predicted}"
    within = np.mean(np.abs(values - TRUE_RESISTANCE) <= error)
    return (
        f"{len(values):,} experiments: their R has a standard deviation of "
        f"{format_number(values.std(ddof=1), 3)} Ω. {predicted} "
        f"{within:.0%} fell within one standard error of the true {TRUE_RESISTANCE:g} Ω."
    )


class ResistorBench(CourseWidget):
    """Measure a 2 Ω resistor with a noisy voltmeter, and have friends repeat the experiment.

    `pile=False` leaves out the histogram and the standard error. `.data` and `.fit` are the
    student's own experiment; `.resistances` holds every fitted R, theirs first.
    """

    folder = "bench"

    def __init__(self, *, pile: bool = True) -> None:
        options = {"pile": bool(pile), "mostRepeats": MOST_REPEATS}
        initial = {"seed": 0, "noise": 1.0, "readings": 11, "count": 1}
        super().__init__("Resistor bench", options, initial, content="bench")

    @property
    def data(self) -> Pairs:
        return _measurement(_setting(self.current()), 0)

    @property
    def fit(self) -> Fit:
        return _fit(self.data)

    @property
    def resistances(self) -> np.ndarray:
        return _resistances(self.current())

    def answer(self, work: Json) -> Json:
        friends, span = work["count"] - 1, np.array([-0.3, 5.3])
        shown = [(0, "fit", "You")]
        if friends:
            shown.append((friends, "guess", f"Friend {friends:,}"))
        lines = []
        # The loop leaves `latest` and `fit` at the last experiment.
        for repeat, style, name in shown:
            latest = _measurement(_setting(work), repeat)
            fit = _fit(latest)
            value = with_error(fit.b, fit.stderr[0]) if self.options["pile"] else f"{fit.b:.3f}"
            lines.append(curves.curve(fit, style, name, span, equation=f"R = {value} Ω"))
        margin = 3.5 * max(1, work["noise"])
        axes = [
            axis(latest.x_label, *span),
            axis(latest.y_label, -margin, 5 * TRUE_RESISTANCE + margin),
        ]
        title = f"The readings of friend {friends:,}" if friends else "Your readings"
        readings = Pairs(latest.x, latest.y, None, latest.x_label, latest.y_label)  # with no bars
        result: Json = {
            "latest": data_plot(readings, lines, curves.residual_segments(fit), axes, title),
            "curves": lines,
        }
        values = _resistances(work)
        if self.options["pile"]:
            result["pile"] = _pile(values, fit.stderr[0])
            result["verdict"] = _spread(values, fit.stderr[0])
        else:
            so_far = [f"{value:.3f}" for value in values[-10:]]
            earlier = "…, " if len(values) > 10 else ""
            result["verdict"] = f"Values of R so far: {earlier}{', '.join(so_far)} Ω."
        said = " ".join(f"{line['name']}: {line['equation']}." for line in lines)
        return {**result, "summary": f"{said} {result['verdict']}"}

    def still(self) -> list[Json]:
        result = self.answer({**self.initial, "count": 1000 if self.options["pile"] else 2})
        return [result[key] for key in ("latest", "pile") if key in result]

    def __repr__(self) -> str:
        return f"ResistorBench. {self.result['summary']}"
