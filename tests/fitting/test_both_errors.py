import math

import numpy as np
import pytest
from pytest import approx

from lsq_widgets import DataError, fit_line

X = np.array([0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4])
Y = np.array([5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5])
SIGMA_X = np.array([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1]) ** -0.5
SIGMA_Y = np.array([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500]) ** -0.5


def test_pearsons_points_with_yorks_weights():
    fit = fit_line(X, Y, sigma=SIGMA_Y, sigma_x=SIGMA_X)
    assert (fit.a, fit.stderr[0], fit.chi_squared) == approx((5.47991, 0.29497, 11.86635), abs=5e-6)
    assert (fit.b, fit.stderr[1]) == approx((-0.480533, 0.057985), abs=5e-7)
    assert fit.leverage.sum() == approx(2)


@pytest.mark.parametrize("through_origin", [False, True])
def test_swapping_x_and_y_gives_the_same_line(through_origin):
    fit = fit_line(X, Y, sigma=SIGMA_Y, sigma_x=SIGMA_X, through_origin=through_origin)
    swapped = fit_line(Y, X, sigma=SIGMA_X, sigma_x=SIGMA_Y, through_origin=through_origin)
    inverse = 1 / swapped.estimates[-1]
    assert (inverse.n, inverse.s) == approx((fit.b, fit.stderr[-1]), rel=1e-9)
    assert swapped.chi_squared == approx(fit.chi_squared)


def test_equal_bars_give_the_principal_axis():
    along = np.linalg.eigh(np.cov(X, Y))[1][:, 1]
    assert fit_line(X, Y, sigma=1, sigma_x=1).b == approx(along[1] / along[0], rel=1e-12)


@pytest.mark.parametrize("sigma_x", [0, 1e-9])
def test_exact_x_gives_the_weighted_line(sigma_x):
    fit, plain = fit_line(X, Y, sigma=SIGMA_Y, sigma_x=sigma_x), fit_line(X, Y, sigma=SIGMA_Y)
    assert (*fit.params, *fit.stderr) == approx((*plain.params, *plain.stderr), rel=1e-10)


@pytest.mark.parametrize("seed", range(15))
def test_the_lowest_of_several_dips_is_found(seed):
    chance = np.random.default_rng(seed)
    (x, y), (sx, sy) = chance.normal(size=(2, 6)), np.exp(chance.normal(-1, 1.5, size=(2, 6)))
    slopes = np.tan(np.linspace(-1, 1, 20001) * math.pi / 2)[:, None]
    weights, misses = 1 / (sy**2 + slopes**2 * sx**2), y - slopes * x
    misses -= np.average(misses, axis=1, weights=weights, keepdims=True)
    least = (weights * misses**2).sum(axis=1).min()
    assert fit_line(x, y, sigma=sy, sigma_x=sx).chi_squared <= least * (1 + 1e-9)


def test_level_data():
    assert fit_line(X, [3] * 10, sigma=1, sigma_x=1).params == approx((3, 0))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sigma_x": 1}, "needs sigma too"),
        ({"sigma": 1, "sigma_x": [1, 2]}, "4 points, but sigma_x holds 2"),
        ({"sigma": 1, "sigma_x": -1}, "negative"),
        ({"sigma": 1, "sigma_x": 1, "criterion": "absolute"}, "only by least squares"),
        ({"sigma": 1, "sigma_x": 1}, "vertical line"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(DataError, match=cause):
        fit_line([0, 1, 1, 0], [0, 0, 9, 9], **options)
