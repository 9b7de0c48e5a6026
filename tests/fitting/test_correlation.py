import math
from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from lsq_widgets import DataError, pearson, spearman

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def test_example_1():
    r, rho = pearson(X, Y), spearman(X, Y)
    assert (r.r, *r.interval(), r.p_value) == approx(
        (0.774597, -0.340082, 0.984236, 0.124027), abs=5e-7
    )
    assert (rho.r, rho.p_value, rho.exact) == (approx(0.737865, abs=5e-7), 0.2, True)
    # Student's t on the ranks, which the exact count replaces.
    assert pearson(X, [1, 2.5, 4.5, 2.5, 4.5]).p_value == approx(0.154619, abs=5e-7)
    assert (repr(r), repr(rho)) == ("r = 0.7746", "ρ = 0.7379")


@pytest.mark.parametrize("seed", range(10))
def test_scipy_agrees(seed):
    chance = np.random.default_rng(seed)
    x = chance.normal(size=30 + 9 * seed).round(1)
    y = chance.normal((-1) ** seed * x).round(seed % 3)
    for ours, theirs in (
        (pearson(x, y), stats.pearsonr(x, y)),
        (spearman(x, y), stats.spearmanr(x, y)),
    ):
        assert (ours.r, ours.p_value) == approx(tuple(theirs), rel=1e-9, abs=0)
    assert pearson(x, y).interval(0.9) == approx(
        stats.pearsonr(x, y).confidence_interval(0.9), 1e-9
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_p_counts_every_order(seed):
    x, y = np.random.default_rng(seed).integers(0, 6, size=(2, 3 + seed % 5)) + np.eye(
        2, 3 + seed % 5
    )
    u, v = (stats.rankdata(each) - (len(x) + 1) / 2 for each in (x, y))
    assert spearman(x, y).p_value == np.mean(abs(np.array(list(permutations(v))) @ u) >= abs(u @ v))


def test_ten_pairs_in_perfect_order():
    assert spearman(range(10), range(10)).p_value == 2 / math.factorial(10)


@pytest.mark.parametrize(
    ("x", "y", "p"),
    [
        ([0] * 10 + [1], [0] * 10 + [1], 1 / 11),
        ([0] * 999 + [1], [5] * 999 + [2], 1 / 1000),
        ([0] * 10 + [1, 2], [0] * 10 + [2, 1], 2 / (12 * 11)),
        ([0] * 29 + [1], range(30), 2 / 30),
        (range(30), [0] * 29 + [1], 2 / 30),
        (range(10), [0, 0, *range(1, 9)], 4 / math.factorial(10)),
    ],
)
def test_with_ties_p_is_counted(x, y, p):
    found = spearman(x, y)
    assert found.exact and found.p_value == approx(p, rel=1e-12)


def test_two_groups_give_the_mann_whitney_test():
    y = np.random.default_rng(0).normal(np.arange(24) >= 9)
    expected = stats.mannwhitneyu(y[:9], y[9:], method="exact").pvalue
    assert spearman(np.arange(24) >= 9, y).p_value == approx(expected, rel=1e-12)


@pytest.mark.parametrize("values", [range(11), range(500), [0] * 30 + [*range(1, 13)]])
def test_spearmans_p_is_never_zero(values):
    assert 0 < spearman(values, values).p_value < 1e-7


def test_no_interval_for_ranks_that_are_mostly_tied():
    with pytest.raises(DataError, match="More than half"):
        spearman([0] * 10 + [1, 2], [0] * 10 + [2, 1]).interval()


def test_the_interval_for_ranks_is_bonett_and_wrights():
    reach = stats.norm.ppf(0.975) * math.sqrt(1.32 / 2)  # ρ = 0.8 and n = 5
    assert spearman(X, [2, 1, 4, 3, 5]).interval() == approx(np.tanh(np.log(3) + [-reach, reach]))


def test_offsets_and_scales_cost_nothing():
    assert pearson(np.add(X, 1.7e15), np.multiply(Y, 2.0**-900)).r == pearson(X, Y).r


def test_only_a_perfect_correlation_is_written_as_1():
    perfect = pearson(X, [-0.1, -0.2, -0.3, -0.4, -0.5])
    assert (repr(perfect), perfect.p_value) == ("r = −1", 0)
    assert repr(pearson(X, [1, 2, 3.01, 4, 5])) == "r = 0.999996"


@pytest.mark.parametrize("correlate", [pearson, spearman])
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, [3] * 5, "y values are equal.*constant"),
        ([0.1] * 5, Y, "x values are equal"),
        ([1], [2], "at least two"),
        (X[:3], Y[:3], "at least 4 pairs"),
        (X[:4], X[:4], "no interval for . = 1"),
        (range(50), range(50, 0, -1), "no interval for . = −1"),
        (X, Y[:4], "5 x values and 4 y values"),
    ],
)
def test_refusals(correlate, x, y, cause):
    with pytest.raises(DataError, match=cause):
        correlate(x, y).interval()
