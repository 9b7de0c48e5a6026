"""summary() and a band at every one of 100,000 points add no more than the fit's own time.

python -m tests.benchmarks.report_speed [POINTS]
"""

import sys
import tracemalloc
from functools import partial

from lsq_widgets import fit_line
from tests.benchmarks.fit_speed import samples, seconds

MOST_GROWTH = 12  # in memory, for ten times the points


def report(fit):
    fresh = fit.labelled("t (s)")  # a copy with nothing yet worked out
    return fresh.summary().text, fresh.band(fit.x)


def peak_memory(x, y, sigma):
    tracemalloc.start()
    report(fit_line(x, y, sigma=sigma))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(count=100_000):
    print("| Data | Summary and band ÷ fit | Peak memory | Growth per tenfold |\n|---|--:|--:|--:|")
    met, fewer = True, samples(count // 10)
    for name, (x, y, sigma) in samples(count).items():
        fit = partial(fit_line, x, y, sigma=sigma)
        ratio = seconds(partial(report, fit())) / seconds(fit)
        peak = peak_memory(x, y, sigma)
        growth = peak / peak_memory(*fewer[name])
        print(f"| {name} | {ratio:.2f} | {peak / 2**20:.0f} MB | {growth:.1f} |")
        met &= ratio <= 1 and growth <= MOST_GROWTH
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
