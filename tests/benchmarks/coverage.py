"""How often each 95% interval holds the truth: the two tables of docs/api.md.

python -m tests.benchmarks.coverage [REPEATS]
"""

import sys

import numpy as np

from tests.fitting.simulation import CORRELATIONS, KINDS, SOUND, STRAINED, coverage

SIZES = (5, 30)
PAIRS = (4, 5, 6, 10, 30, 100)
TRUE_CORRELATIONS = (0, 0.5, 0.8, 0.95)


def span(shares):
    if not len(shares):
        return ""
    low, high = round(100 * min(shares)), round(100 * max(shares))
    return f"{low}" if low == high else f"{low}–{high}"


def main(repeats=1000):
    met = True
    print(f"| Experiment | {' | '.join(KINDS)} |\n|---|{'--:|' * len(KINDS)}")
    for name, experiments in (SOUND | STRAINED).items():
        runs = [
            coverage(each, n, repeats, seed=(k, n))
            for k, each in enumerate(experiments)
            for n in SIZES
        ]
        cells = [np.concatenate([run.get(kind, []) for run in runs]) for kind in KINDS]
        print(f"| {name} | {' | '.join(map(span, cells))} |", flush=True)
        if name in SOUND:
            met &= all(93 <= round(100 * share) <= 97 for share in np.concatenate(cells))
    print(f"\n| Pairs | {' | '.join(map(str, PAIRS))} |\n|---|{'--:|' * len(PAIRS)}")
    for name, share in CORRELATIONS.items():
        cells = [[share(rho, n, repeats) for rho in TRUE_CORRELATIONS] for n in PAIRS]
        print(f"| {name} | {' | '.join(map(span, cells))} |", flush=True)
    sys.exit(0 if met else "An interval that should be right is outside 93% to 97%.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
