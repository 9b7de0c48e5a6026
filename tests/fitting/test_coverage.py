"""Each 95% interval holds the truth about 95 times in 100.

This is a quick look at five points, where a wrong multiplier shows most. The full table is from
`python -m tests.benchmarks.coverage`.
"""

import numpy as np
import pytest
from pytest import approx

from tests.fitting.simulation import CORRELATIONS, SOUND, coverage

# Chance moves a share of 400 by 0.011, so this allows three times that.
REPEATS, NEAR_95 = 400, approx(0.95, abs=0.033)


@pytest.mark.parametrize(
    "name", ["Line", "Reciprocal", "By logarithms, noise 5% of y", "Errors in x"]
)
def test_intervals_and_bands(name):
    shares = coverage(SOUND[name][0], 5, REPEATS)
    assert {kind: np.mean(each) for kind, each in shares.items()} == dict.fromkeys(shares, NEAR_95)
    assert len(shares) >= 4


def test_a_weighted_line():
    shares = coverage(SOUND["Line"][2], 5, REPEATS)
    assert [np.mean(each) for each in shares.values()] == [NEAR_95] * 5


@pytest.mark.parametrize(("name", "n"), [("Pearson's r", 5), ("Spearman's ρ", 10)])
def test_correlations(name, n):
    assert CORRELATIONS[name](0.8, n, REPEATS) == NEAR_95
