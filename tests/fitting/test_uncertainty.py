"""Weights, χ² and what a standard error promises."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from lsq_widgets import DataError, fit_curve, fit_line, fit_model, fit_polynomial, measure_resistor

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
REPEATS = 2000


def test_known_error_bars_are_not_rescaled_by_the_scatter():
    fit = fit_line(X, Y, sigma=0.5)
    assert fit.stderr == approx((0.5 * math.sqrt(55 / 50), 0.5 / math.sqrt(10)))
    assert (fit.chi_squared, fit.dof, fit.sse) == approx((9.6, 3, 2.4))
    by_formula = math.erfc(math.sqrt(4.8)) + math.sqrt(2 * 9.6 / math.pi) * math.exp(-4.8)
    assert fit.p_value == approx(by_formula)


def test_half_the_error_bar_counts_as_four_points():
    weighted = fit_line(X, Y, sigma=[0.5, 1, 1, 1, 1])
    repeated = fit_line([1, 1, 1, *X], [2, 2, 2, *Y], sigma=1)
    for name in ("params", "stderr", "chi_squared", "r_squared"):
        assert getattr(weighted, name) == approx(getattr(repeated, name)), name


@pytest.mark.parametrize(
    "fit",
    [
        fit_line,
        lambda x, y, sigma: fit_polynomial(x, y, 2, sigma=sigma),
        lambda x, y, sigma: fit_curve(x, y, "power", sigma=sigma),
        lambda x, y, sigma: fit_model(lambda x, a: a * x, x, y, 1, sigma=sigma),
    ],
)
@pytest.mark.parametrize(
    ("sigma", "cause"),
    [
        (0, "greater than zero"),
        ([1, 1, -1, 1, 1], "row 3 is -1"),
        ([1, math.nan, 1, 1, 1], "row 2 is missing"),
        ([1, 1], "5 points, but .* holds 2"),
    ],
)
def test_bad_error_bars(fit, sigma, cause):
    with pytest.raises(DataError, match=cause):
        fit(X, Y, sigma=sigma)


@pytest.fixture(scope="module")
def experiments():
    readings = map(measure_resistor, range(REPEATS))
    return [fit_line(data.x, data.y, sigma=data.sigma, through_origin=True) for data in readings]


def test_one_standard_error_covers_the_true_resistance_68_times_in_100(experiments):
    covered = np.mean([abs(fit.b - 2) <= fit.stderr[0] for fit in experiments])
    assert covered == approx(0.6827, abs=3 * math.sqrt(0.6827 * 0.3173 / REPEATS))


def test_p_values_are_uniform_under_the_true_model(experiments):
    assert stats.kstest([fit.p_value for fit in experiments], "uniform").pvalue > 0.01


def test_p_values_are_small_under_a_wrong_model():
    data = measure_resistor(1)
    assert fit_line(data.x, data.y + data.x**2, sigma=1, through_origin=True).p_value < 1e-6
