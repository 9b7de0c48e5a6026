"""Made-up experiments with a known truth, to count how often each 95% interval holds it."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy import stats

from lsq_widgets import (
    DataError,
    fit_curve,
    fit_line,
    fit_model,
    fit_plane,
    fit_polynomial,
    pearson,
    spearman,
)

KINDS = ("Parameters", "Curve's band", "New reading", "x from y", "Derived")
PLACES = np.array([2.0, 6.0, 11.0])  # near one end of the data, in the middle, and outside
UNKNOWN = 4.0  # the true x of the sample that is read back


@dataclass(frozen=True)
class Experiment:
    """Readings at evenly spaced x from 1 to 10, with normal noise."""

    fit: Callable
    curve: Callable
    truth: tuple
    noise: Callable  # the size of the noise, from x and the true y
    told: float | None = None  # sigma as a multiple of the real noise; None gives no sigma
    x_noise: float = 0
    derived: Callable | None = None  # from the fit, a result with its error and its true value
    predictors: int = 1

    def read(self, x, chance):
        """The x and y that are written down, and the options that give their error bars."""
        y = self.curve(x, *self.truth)
        noise = self.noise(x if x.ndim == 1 else x[:, 0], y) * np.ones(len(y))
        bars = {"sigma": self.told * noise} if self.told else {}
        if self.x_noise:
            bars["sigma_x"] = self.x_noise
        return chance.normal(x, self.x_noise), chance.normal(y, noise), bars

    def places(self, x):
        return x if self.predictors == 1 else np.column_stack([x, 7 * x % 5])


def coverage(experiment, n, repeats, seed=0):
    """For each kind of interval, the share of hits of each interval of that kind."""
    chance, hits = np.random.default_rng(seed), defaultdict(list)
    x, places = experiment.places(np.linspace(1, 10, n)), experiment.places(PLACES)
    dof = n - len(experiment.truth)
    factor = stats.norm.ppf(0.975) if experiment.told else stats.t.ppf(0.975, dof)

    def count(kind, low, high, truth):
        hits[kind].append(np.atleast_1d((low <= truth) & (truth <= high)))

    def count_result(kind, result, truth):
        """As the lessons teach it: the standard error times t, or times 1.96 with error bars."""
        count(kind, result.n - factor * result.s, result.n + factor * result.s, truth)

    for _ in range(repeats):
        *data, bars = experiment.read(x, chance)
        at, new, new_bars = experiment.read(places, chance)
        try:
            fit = experiment.fit(*data, **bars)
            count("Parameters", *np.transpose(fit.interval()), np.array(experiment.truth))
            count("Curve's band", *fit.band(places), experiment.curve(places, *experiment.truth))
            count("New reading", *fit.band(at, new_reading=True, **new_bars), new)
            if experiment.derived:
                count_result("Derived", *experiment.derived(fit, *experiment.truth))
            if experiment.predictors == 1:
                _, (reading,), bars = experiment.read(np.array([UNKNOWN]), chance)
                with warnings.catch_warnings(action="ignore"):
                    found = fit.solve_for_x(reading, sigma=bars.get("sigma"))
                count_result("x from y", found, UNKNOWN)
        except DataError:  # an interval that is refused makes no claim
            continue
    return {kind: np.mean(rows, axis=0) for kind, rows in hits.items()}


def equal(size):
    return lambda x, y: size


def growing(size):
    return lambda x, y: size * (0.4 + x / 8)


def share(fraction):
    return lambda x, y: fraction * y


def line(x, a, b):
    return a + b * x


def exponential(x, a, b):
    return a * b**x


def power(x, a, b):
    return a * x**b


def saturation(x, top, half):
    return top * x / (half + x)


def crossing(fit, a, b):
    return -fit.estimates[0] / fit.estimates[1], -a / b


def half_life(fit, a, b):
    return fit.half_life, -math.log(2) / math.log(b)


def curve(family, **options):
    return partial(fit_curve, family=family, **options)


def three_ways(size, *model, **more):
    """With no sigma, with one sigma for all points, and with a sigma for each."""
    ways = [(equal(size), None), (equal(size), 1), (growing(size), 1)]
    return [Experiment(*model, noise, told, **more) for noise, told in ways]


LINE = (fit_line, line, (3, 2))
ORIGIN = (partial(fit_line, through_origin=True), lambda x, b: b * x, (2,))
DECAY, POWER = (exponential, (100, 0.8)), (power, (3, 1.5))
SATURATION = (
    lambda x, y, **bars: fit_model(saturation, x, y, [10, 3], **bars),
    saturation,
    (10, 3),
)


def by_logarithms(noise, told):
    return [
        Experiment(curve("exponential", linearize=True), *DECAY, noise, told, derived=half_life),
        Experiment(curve("power", linearize=True), *POWER, noise, told),
    ]


def direct(size):
    return [
        *three_ways(size, curve("exponential"), *DECAY, derived=half_life),
        *three_ways(size, curve("power"), *POWER),
    ]


# Each is right or nearly so in theory. The noise is a few per cent of the range of y.
SOUND = {
    "Line": three_ways(0.5, *LINE, derived=crossing),
    "Through the origin": three_ways(0.5, *ORIGIN),
    "Parabola": three_ways(
        0.5, partial(fit_polynomial, degree=2), lambda x, a, b, c: a + b * x + c * x**2, (3, 2, 0.1)
    ),
    "Logarithmic": three_ways(0.1, curve("logarithmic"), lambda x, a, b: a + b * np.log(x), (3, 2)),
    "Reciprocal": three_ways(0.2, curve("reciprocal"), lambda x, a, b: a + b / x, (3, 20)),
    "Plane": three_ways(
        0.5, fit_plane, lambda x, a, b, c: a + x @ [b, c], (3, 2, -1), predictors=2
    ),
    "Exponential and power, direct": direct(2),
    "By logarithms, noise 5% of y": by_logarithms(share(0.05), None)
    + by_logarithms(share(0.05), 1),
    "`fit_model`": three_ways(0.15, *SATURATION),
    "Errors in x": [
        Experiment(*LINE, equal(0.1), 1, x_noise=0.3, derived=crossing),
        Experiment(*ORIGIN, growing(0.5), 1, x_noise=0.1),
    ],
}
# Large noise, where first-order errors begin to fail, and noise that is not what the fit assumes.
STRAINED = {
    "Line, noise 20% of the range": three_ways(3.6, *LINE, derived=crossing),
    "Reciprocal, noise 10% of the range": three_ways(
        1.8, curve("reciprocal"), lambda x, a, b: a + b / x, (3, 20)
    ),
    "Direct, noise 15% of the range": direct(12),
    "`fit_model`, noise 15% of the range": three_ways(0.8, *SATURATION),
    "Errors in x, 15% of its range": [Experiment(*LINE, equal(0.5), 1, 1.35, derived=crossing)],
    "By logarithms, noise 20% of y": by_logarithms(share(0.2), None),
    "By logarithms, noise 20% of y, with `sigma`": by_logarithms(share(0.2), 1),
    "By logarithms, equal noise, no `sigma`": by_logarithms(equal(1), None),
    "Line, unequal noise, no `sigma`": [Experiment(*LINE, growing(0.5), derived=crossing)],
    "Line, `sigma` half the real noise": [Experiment(*LINE, growing(0.5), 0.5, derived=crossing)],
}


def five_grades(values):
    return np.clip(np.round(values), -2, 2)


def _normal_pairs(rho, n, chance):
    x = chance.normal(size=n)
    return x, chance.normal(rho * x, math.sqrt(1 - rho**2))


@cache
def _true_rank_correlation(rho, grade):
    if grade is np.asarray:
        return 6 / math.pi * math.asin(rho / 2)  # Pearson's formula for normal pairs
    x, y = _normal_pairs(rho, 1_000_000, np.random.default_rng(1))
    return stats.spearmanr(grade(x), grade(y)).statistic


def correlation_coverage(correlate, rho, n, repeats, grade=np.asarray, seed=0):
    """The share of hits among the intervals that are given, for normal pairs."""
    chance, hits = np.random.default_rng(seed), []
    truth = rho if correlate is pearson else _true_rank_correlation(rho, grade)
    for _ in range(repeats):
        try:
            low, high = correlate(*map(grade, _normal_pairs(rho, n, chance))).interval()
        except DataError:
            continue
        hits.append(low <= truth <= high)
    return np.mean(hits)


CORRELATIONS = {
    "Pearson's r": partial(correlation_coverage, pearson),
    "Spearman's ρ": partial(correlation_coverage, spearman),
    "Spearman's ρ, five grades": partial(correlation_coverage, spearman, grade=five_grades),
}
