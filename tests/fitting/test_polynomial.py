import numpy as np
import pytest
from pytest import approx

from lsq_widgets import DataError, fit_polynomial, load_dataset


def test_galileos_parabola():
    data = load_dataset("galileo")
    fit = fit_polynomial(data.x, data.y, 2)
    assert [float(f"{c:.5g}") for c in fit.params] == [199.91, 0.70832, -0.00034369]


def test_coefficients_are_in_the_students_own_x():
    fit = fit_polynomial(range(5), [0, 1, 4, 9, 16], 2)
    assert (fit.params, str(fit), fit.sse) == ((0, 0, 1), "ŷ = x²", 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_polynomial_is_recovered_exactly_far_from_the_origin(seed):
    chance = np.random.default_rng(seed)
    coefficients = [*chance.integers(-9, 10, size=seed % 5).tolist(), 1]
    x = range(2000, 2012)
    y = [sum(c * at**k for k, c in enumerate(coefficients)) for at in x]
    assert fit_polynomial(x, y, len(coefficients) - 1).params == tuple(coefficients)


@pytest.mark.parametrize("degree", range(6))
@pytest.mark.parametrize("weighted", [False, True])
def test_numpy_agrees_on_well_behaved_data(degree, weighted):
    x, y, sigma = np.random.default_rng(degree).uniform([[-1], [-5], [0.5]], 2, size=(3, 20))
    fit = fit_polynomial(x, y, degree, sigma=sigma if weighted else None)
    options = {"w": 1 / sigma, "cov": "unscaled"} if weighted else {"cov": True}
    params, covariance = np.polyfit(x, y, degree, **options)
    assert fit.params == approx(params[::-1], rel=1e-8)
    assert fit.stderr == approx(np.sqrt(np.diag(covariance))[::-1], rel=1e-8)
    assert fit.sse == approx(np.sum((y - np.polyval(params, x)) ** 2))


def test_predictions_on_timestamps_are_those_on_small_numbers():
    y = np.random.default_rng(1).normal(size=12)
    fit = fit_polynomial(1.7e9 + 60 * np.arange(12), y, 6)
    expected = np.polyval(np.polyfit(np.arange(12), y, 6), 3.5)
    assert fit.predict(1.7e9 + 210) == approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("x", "degree", "cause"),
    [
        ([1, 2, 3], 3, "too high for these data.*Use degree 2 or lower"),
        ([1, 1, 2, 2], 2, "only 2. Use degree 1"),
        (range(30), 21, "above the limit of 20"),
        ([1, 2, 3], -1, "whole number"),
        ([1, 2, 3], 1.5, "whole number"),
        ([1, 2, 3], "2", "whole number"),
    ],
)
def test_impossible_degrees(x, degree, cause):
    with pytest.raises(DataError, match=cause):
        fit_polynomial(x, range(len(x)), degree)
