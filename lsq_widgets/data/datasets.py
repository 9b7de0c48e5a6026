"""The lessons' data: two worked examples, published measurements and a simulated resistor."""

import math
import random
import tomllib
from functools import cache
from numbers import Integral
from pathlib import Path
from statistics import NormalDist

import numpy as np

from .errors import DataError, quoted
from .pairs import Pairs

MAX_READINGS = 100_000
RESISTOR_SEED = 91  # a typical experiment: R is 0.8 standard errors from the truth, and p = 0.54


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


@cache
def _datasets() -> dict[str, Pairs]:
    """Every data set by its name. datasets.toml has the figures, and says who collected them."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    species = [tables[name] for name in ("adelie", "chinstrap", "gentoo")]
    columns = {axis: np.concatenate([each[axis] for each in species]) for axis in "xy"}
    tables["penguins"] = species[0] | columns
    datasets = {name: Pairs(**table) for name, table in tables.items()}
    return datasets | {"resistor": measure_resistor(RESISTOR_SEED)}


def load_dataset(name: str) -> Pairs:
    """One of the lessons' data sets, with its axis labels and units."""
    try:
        return _datasets()[str(name).strip().lower()]
    except KeyError:
        raise DataError(
            f"There is no data set called {quoted(name)}. Choose from: {', '.join(_datasets())}."
        ) from None
