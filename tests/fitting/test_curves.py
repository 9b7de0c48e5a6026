import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from lsq_widgets import DataError, fit_curve, load_dataset

X = np.arange(1.0, 6)
YEARS, GROWTH = range(2011, 2016), [255, 349, 449, 554, 658]
MODELS = {
    "exponential": lambda x, a, b: a * b**x,
    "power": lambda x, a, b: a * x**b,
    "logarithmic": lambda x, a, b: a + b * np.log(x),
}


def fitted(name, family, **options):
    data = load_dataset(name)
    return fit_curve(data.x, data.y, family, **options)


def test_taking_logarithms_changes_the_answer():
    by_logs = fitted("advertising", "exponential", linearize=True)
    direct = fitted("advertising", "exponential")
    assert (round(by_logs.a, 3), round(by_logs.b, 4)) == (9.141, 1.2293)
    assert (round(direct.a, 3), round(direct.b, 4)) == (9.840, 1.2075)
    assert direct.sse < by_logs.sse


def test_planets_and_census():
    assert round(fitted("planets", "power", linearize=True).b, 4) == 1.4982
    assert round(math.log(fitted("census", "exponential", linearize=True).b), 5) == 0.01585


def test_exponential_on_years():
    fit = fit_curve(YEARS, GROWTH, "exponential")
    assert (round(fit.b, 6), round(fit.predict(2016), 3)) == (1.247549, 839.159)


@pytest.mark.parametrize("linearize", [False, True])
@pytest.mark.parametrize(("ratio", "a"), [(3, 0), (1 / 3, math.inf)])
@pytest.mark.parametrize(("start", "step"), [(2011, 1), (1.7e9, 3600)])
def test_predictions_stay_right_where_a_cannot_be_held(start, step, ratio, a, linearize):
    x = start + step * np.arange(5)
    fit = fit_curve(x, 7 * ratio ** np.arange(5), "exponential", linearize=linearize)
    assert fit.a == a
    assert fit.predict(start + 6 * step) == approx(7 * ratio**6, rel=1e-12)


@pytest.mark.parametrize("family", MODELS)
@pytest.mark.parametrize("seed", range(12))
def test_scipy_agrees_when_it_is_given_the_truth_to_start_from(family, seed):
    chance, model = np.random.default_rng(seed), MODELS[family]
    truth = [chance.choice([-1, 1]) * chance.uniform(1, 50), chance.uniform(0.4, 2.5)]
    x = chance.uniform(0.5, 6, size=15)
    bars = 0.05 * np.abs(model(x, *truth)).mean() * chance.uniform(0.5, 2, size=15)
    y, sigma = chance.normal(model(x, *truth), bars), bars if seed % 2 else None
    params, covariance = curve_fit(
        model, x, y, truth, sigma, absolute_sigma=seed % 2, ftol=1e-14, xtol=1e-14
    )
    fit = fit_curve(x, y, family, sigma=sigma)
    assert fit.params == approx(params, rel=1e-5)
    assert fit.stderr == approx(np.sqrt(np.diag(covariance)), rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_lowest_of_several_minima_is_found(seed):
    y = np.random.default_rng(seed).exponential(size=5) ** 3
    shapes = np.exp(np.outer(np.linspace(-12, 12, 5001), X - 3))
    least = np.min(y @ y - (shapes @ y) ** 2 / np.sum(shapes**2, axis=1))
    assert fit_curve(X, y, "exponential").sse <= least * (1 + 1e-9) + 1e-12


def test_by_logarithms_the_error_bar_of_ln_y_is_sigma_over_y():
    y, sigma = np.array([2.1, 3.9, 8.3, 15.2, 33.0]), np.array([0.1, 0.3, 0.2, 1.0, 0.5])
    (rate, log_a), covariance = np.polyfit(X, np.log(y), 1, w=y / sigma, cov="unscaled")
    fit = fit_curve(X, y, "exponential", sigma=sigma, linearize=True)
    assert fit.params == approx(np.exp([log_a, rate]))
    assert fit.stderr == approx(np.exp([log_a, rate]) * np.sqrt(np.diag(covariance))[::-1])


@pytest.mark.parametrize(
    ("x", "y", "family", "params"),
    [
        (X, 1e5 ** (X - 1), "exponential", (1e-5, 1e5)),
        (X, [3] * 5, "exponential", (3, 1)),
        (X * 1e-9, 5e-20 / X**2, "power", (5e-38, -2)),
        (10**X, 2 + X, "logarithmic", (2, 1 / math.log(10))),
    ],
)
def test_exact_curves_at_extreme_scales(x, y, family, params):
    assert fit_curve(x, y, family).params == approx(params, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("x", "y", "family", "linearize", "cause"),
    [
        (X, [1, 2, 0, 4, 5], "exponential", True, "y in row 3 is 0.*linearize=False"),
        (X, [1, -2, 3, 4, 5], "power", True, "y in row 2 is −2"),
        (X - 1, X, "power", False, "x in row 1 is 0"),
        ([1, 2, -3], [1, 2, 3], "logarithmic", False, "x in row 3 is −3"),
        (X, [0, 0, 0, 0, 1], "exponential", False, "cannot determine.*try a line"),
        (X, [0] * 5, "power", False, "cannot determine"),
        ([2, 2], [1, 2], "exponential", False, "x values are equal"),
        (X, X, "sine", False, "use fit_polynomial or fit_model"),
    ],
)
def test_refusals(x, y, family, linearize, cause):
    with pytest.raises(DataError, match=cause):
        fit_curve(x, y, family, linearize=linearize)


def test_predicting_where_there_is_no_value():
    with pytest.raises(DataError, match="no value at x = 0"):
        fit_curve(X, X, "logarithmic").predict(0)
    with pytest.raises(DataError, match="too large to compute at x = 99999"):
        fit_curve(YEARS, GROWTH, "exponential").predict(99999)
    assert np.isnan(fit_curve(X, X, "logarithmic").trace([-1, 1])).tolist() == [True, False]
