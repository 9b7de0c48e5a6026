"""The lessons' data: two worked examples, published measurements and a simulated resistor."""

import math
import random
from numbers import Integral
from statistics import NormalDist

import numpy as np

from .errors import DataError, quoted
from .pairs import Pairs

MAX_READINGS = 100_000
RESISTOR_SEED = 91  # a typical experiment: R is 0.8 standard errors from the truth, and p = 0.54
_ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]


def measure_resistor(
    seed: int | None = None, *, readings: int = 11, noise: float = 1.0, resistance: float = 2.0
) -> Pairs:
    """Simulate V = IR from 0 to 5 A, on a voltmeter whose normal errors have σ = `noise` volts.

    One seed always gives the same readings; with no seed, every call is a new experiment.
    """
    if not 2 <= readings <= MAX_READINGS or readings != int(readings):
        raise DataError(f"readings must be a whole number from 2 to {MAX_READINGS:,}.")
    if not 0 < noise < math.inf:
        raise DataError("noise is the size of the voltmeter's error, so it must be above zero.")
    # Python promises the same random() stream in every release; NumPy and gauss() do not.
    chance = random.Random(int(seed) if isinstance(seed, Integral) else seed)
    error = NormalDist(0, noise)
    currents = np.arange(readings) * 5 / (readings - 1)
    places = max(2, 1 - math.floor(math.log10(noise)))  # so that rounding adds no noise of its own
    volts = [
        round(resistance * current + error.inv_cdf(chance.random() or 0.5), places) + 0.0
        for current in currents.tolist()
    ]
    return Pairs(currents, volts, noise, "Current I (A)", "Voltage V (V)")


_DATASETS = {
    "example1": Pairs([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]),
    "advertising": Pairs(
        [1, 2, 3, 4, 5, 6],
        [10, 15, 18, 22, 25, 30],
        x_label="Advertising (₹ lakh)",
        y_label="Sales (₹ lakh)",
    ),
    # Boscovich's five meridian arcs, as given by Koenker, Quantile Regression (2005).
    "boscovich": Pairs(
        [0, 0.2987, 0.4648, 0.5762, 0.8386],
        [56751, 57037, 56979, 57074, 57422],
        x_label="sin²(latitude)",
        y_label="Length of one degree (toises)",
    ),
    # Galileo's ball, rolled down a ramp and off its end.
    "galileo": Pairs(
        [100, 200, 300, 450, 600, 800, 1000],
        [253, 337, 395, 451, 495, 534, 573],
        x_label="Release height (punti)",
        y_label="Distance travelled (punti)",
    ),
    # NASA's planetary fact sheet, Mercury to Neptune.
    "planets": Pairs(
        [57.9, 108.2, 149.6, 227.9, 778.6, 1433.5, 2872.5, 4495.1],
        [88.0, 224.7, 365.2, 687.0, 4331, 10747, 30589, 59800],
        x_label="Distance from the Sun (million km)",
        y_label="Orbital period (days)",
    ),
    # Census of India, rounded.
    "census": Pairs(
        range(1901, 2012, 10),
        [238.4, 252.1, 251.3, 279.0, 318.7, 361.1, 439.2, 548.2, 683.3, 846.4, 1028.7, 1210.9],
        x_label="Year",
        y_label="Population of India (millions)",
    ),
    # Anscombe, Graphs in Statistical Analysis (1973).
    "anscombe1": Pairs(
        _ANSCOMBE_X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    ),
    "anscombe2": Pairs(
        _ANSCOMBE_X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]
    ),
    "anscombe3": Pairs(
        _ANSCOMBE_X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]
    ),
    "anscombe4": Pairs(
        [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    ),
    # Guide to the Expression of Uncertainty in Measurement (JCGM 100:2008), table H.6.
    "thermometer": Pairs(
        [1.521, 2.012, 2.512, 3.003, 3.507, 3.999, 4.513, 5.002, 5.503, 6.010, 6.511],
        [-0.171, -0.169, -0.166, -0.159, -0.164, -0.165, -0.156, -0.157, -0.159, -0.161, -0.160],
        x_label="Reading above 20 °C (°C)",
        y_label="Correction (°C)",
    ),
    # The first six standards in Miller and Miller, Statistics and Chemometrics for Analytical
    # Chemistry, example 5.3.1.
    "fluorescein": Pairs(
        [0, 2, 4, 6, 8, 10],
        [2.1, 5.0, 9.0, 12.6, 17.3, 21.0],
        x_label="Concentration (pg/mL)",
        y_label="Glow",
    ),
    "resistor": measure_resistor(RESISTOR_SEED),
}


def load_dataset(name: str) -> Pairs:
    """One of the lessons' data sets, with its axis labels and units."""
    try:
        return _DATASETS[str(name).strip().lower()]
    except KeyError:
        raise DataError(
            f"There is no data set called {quoted(name)}. Choose from: {', '.join(_DATASETS)}."
        ) from None
