"""A line through 100,000 points in under half a second, at a cost linear in n.

python -m tests.benchmarks.fit_speed
"""

import sys
import time
import timeit

import numpy as np

from lsq_widgets import fit_line

SIZES = (10_000, 100_000, 1_000_000)
MOST_SECONDS = 0.5
MOST_GROWTH = 15  # for ten times the points; a quadratic cost would give 100


def samples(count):
    chance = np.random.default_rng(0)
    x = chance.uniform(0, 10, count)
    y = 2 + 3 * x + chance.normal(size=count)
    return {
        "three decimals": (x.round(3), y.round(3), None),
        "Unix timestamps": (1.7e9 + np.arange(count), y.round(2), None),
        "full floats": (x, y, None),
        "full floats with σ": (x, y, chance.uniform(0.5, 2, count)),
    }


def seconds(job):
    """The least processor time of three runs, which other programs disturb least."""
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=3))


def main():
    times = {}
    for count in SIZES:
        for name, (x, y, sigma) in samples(count).items():
            took = seconds(lambda x=x, y=y, sigma=sigma: str(fit_line(x, y, sigma=sigma)))
            times.setdefault(name, []).append(took)
    print(f"| Data | {' | '.join(f'{count:,} points' for count in SIZES)} | Growth per tenfold |")
    print("|---|--:|--:|--:|--:|")
    met = True
    for name, row in times.items():
        growth = (row[-1] / row[0]) ** (1 / (len(row) - 1))
        print(f"| {name} | {' | '.join(f'{took:.3f} s' for took in row)} | {growth:.1f} |")
        met &= row[SIZES.index(100_000)] < MOST_SECONDS and growth <= MOST_GROWTH
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
