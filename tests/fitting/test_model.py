import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from lsq_widgets import DataError, fit_model

X, Y = np.arange(1.0, 6), np.array([2.0, 4, 5, 4, 5])


def line(x, a, b):
    return a + b * x


def peak(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2))


@pytest.mark.parametrize("start", [[0, 0], [1, 1], [-1e6, 1e6], [2.2, 0.6]])
@pytest.mark.parametrize("unit", [1, 1e-30, 1e30])
def test_a_line_from_any_start_in_any_unit(start, unit):
    fit = fit_model(line, X, Y * unit, start)
    assert np.divide(fit.params, unit) == approx([2.2, 0.6], rel=1e-9)
    assert np.divide(fit.stderr, unit) == approx(np.sqrt([0.88, 0.08]), rel=1e-7)
    assert fit.r_squared == approx(0.6)


def test_it_prints_the_models_own_names():
    assert str(fit_model(line, X, Y, [1, 1])) == "ŷ = line(x) with a = 2.2, b = 0.6"


def test_a_peak_in_unix_time():
    x = 1.7e9 + np.arange(100.0)
    fit = fit_model(peak, x, peak(x, 3e-6, 1.7e9 + 42.5, 9), [1e-6, 1.7e9 + 50, 15])
    assert np.subtract(fit.params, [0, 1.7e9, 0]) == approx([3e-6, 42.5, 9], rel=1e-7)


def test_weights_agree_with_scipy():
    x, sigma = np.linspace(-3, 3, 25), np.linspace(0.05, 0.3, 25)
    y = np.random.default_rng(0).normal(peak(x, 2, 0.5, 1), sigma)
    params, covariance = curve_fit(peak, x, y, [1, 0, 1], sigma, absolute_sigma=True, ftol=1e-14)
    fit = fit_model(peak, x, y, [1, 0, 1], sigma=sigma)
    assert fit.params == approx(params, rel=1e-6)
    assert fit.stderr == approx(np.sqrt(np.diag(covariance)), rel=1e-5)
    assert fit.chi_squared == approx(np.sum(((y - peak(x, *params)) / sigma) ** 2))


def test_a_model_written_for_one_x_at_a_time():
    fit = fit_model(lambda x, a, k: a * math.exp(-k * x), X, 5 * np.exp(-0.3 * X), [1, 1])
    assert (*fit.params, fit.predict(0)) == approx((5, 0.3, 5))


def test_several_predictors():
    table = np.array([X, Y])
    fit = fit_model(lambda x, a, b: a * x[0] + b * x[1], table, 2 * X - 3 * Y, [1, 1])
    assert fit.params == approx((2, -3))
    assert fit.predict([[1], [1]]) == approx([-1])


@pytest.mark.parametrize(
    ("table", "model"),
    [
        (np.transpose([X, Y]).tolist(), lambda x, a, b: a * x[:, 0] + b * x[:, 1]),
        ([X, Y], lambda x, a, b: a * x[0] + b * x[1]),
        (pd.DataFrame({"u": X, "v": Y}), lambda x, a, b: a * x[:, 0] + b * x[:, 1]),
        (pd.DataFrame({"u": X, "v": Y}), lambda x, a, b: a * x["u"] + b * x.v),
        ({"u": X, "v": Y}, lambda x, a, b: a * x["u"] + b * x["v"]),
    ],
)
def test_a_model_of_two_predictors_prints_and_predicts(table, model):
    fit = fit_model(model, table, 2 * X - 3 * Y, [1, 1])
    assert str(fit) == "ŷ = f(x) with a = 2, b = −3"
    assert fit.value_at([5, 1]).n == approx(7)


def test_a_whole_number_from_one_branch_does_not_cut_the_others():
    def model(x, a, b):
        return 0 if x < 1 else a * x + b

    x, y = [0, 1, 2, 3, 4], [0, 1.6, 2.4, 3.6, 4.4]
    for first in (0, 1):
        assert fit_model(model, x[first:], y[first:], [1, 1]).predict([0, 2]) == approx([0, 2.52])


@pytest.mark.parametrize("offset", [1e6, 1e9, 1.7e9])
@pytest.mark.parametrize("start", [[1, 1], [0, 0], [-5, 100]])
def test_a_line_on_timestamps(offset, start):
    fit = fit_model(line, offset + X, Y, start)
    value, x = fit.value_at(offset), fit.solve_for_x(4, None)
    found = (fit.b, fit.stderr[1], value.n, value.s, x.n - offset)
    assert found == approx((0.6, 0.08**0.5, 2.2, 0.88**0.5, 3), rel=1e-5)
    assert x.s == approx(0.4 / 0.6, rel=1e-4)  # a difference of values that have only 7 figures


@pytest.mark.parametrize(
    ("model", "start"),
    [(line, [1, 1]), (lambda x, a, k: a * np.exp(k * x), [1, 0.1]), (peak, [4, 3, 3])],
)
def test_a_model_that_gives_float32(model, start):
    coarse = fit_model(lambda x, *p: model(x, *p).astype(np.float32), X, Y, start)
    params, covariance = curve_fit(model, X, Y, start, ftol=1e-14)
    assert coarse.params == approx(params, rel=1e-4)
    assert coarse.stderr == approx(np.sqrt(np.diag(covariance)), rel=1e-3)


def test_a_start_on_a_saddle_is_not_returned():
    x = np.linspace(-6, 6, 25)
    y = peak(x, 1, -2, 1) + peak(x, 1, 2, 1)
    midway = peak(x, 1, 0, 1)
    start = [midway @ y / (midway @ midway), 0]
    fit = fit_model(lambda x, height, centre: peak(x, height, centre, 1), x, y, start)
    assert abs(fit.params[1]) == approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("model", "start", "cause"),
    [
        (lambda x, a, b: a * b * x, [1, 1], "cannot determine a and b separately"),
        (lambda x, a, b, c: a * np.exp(b * x + c), [1, 0.1, 1], "determine a and c separately"),
        (lambda x, a, b: a * x, [1, 1], "cannot determine b.*uses every parameter"),
        (lambda x, a, b: np.where(x > a, b, 0), [2.5, 1], "cannot determine a"),
        (peak, [1, 1000, 1], "starting values"),
        (lambda x, a: a * a * x, 0, "starting values"),
        (lambda x, a, b: a * math.log(x - b), [1, 3], "no finite value in row 1"),
        (lambda x, a, b: a * x ^ b, [1, 1], r"x\*\*2"),
        (lambda x, a: None, 1, "return line"),
        (lambda x, a: [a, a], 1, "one number for each of the 5 points"),
        (lambda x, *p: np.polyval(p, x), [1] * 6, "6 parameters, which 5 points"),
        (line, [1], "start holds 1 value"),
        (line, [], "start is empty"),
        ("a + b*x", [1, 1], "must be the model"),
    ],
)
def test_refusals_say_what_to_try(model, start, cause):
    with pytest.raises(DataError, match=cause):
        fit_model(model, X, Y, start)


def test_a_minimum_at_infinity_is_not_reported_as_a_fit():
    with pytest.raises(DataError, match="did not converge|cannot determine"):
        fit_model(lambda x, a, b: a * (1 - np.exp(-b * x)), X, X**1.2, [1, 1])


def test_the_start_decides_which_minimum_is_found():
    def wave(x, height, rate):
        return height * np.sin(rate * x)

    x = np.arange(0, 8, 0.5)
    y = [0.1, 2.4, 2.9, 0.3, -2.4, -2.7, -0.9, 2.1, 2.8, 1.3, -1.5, -3.1, -1.5, 1.1, 3.1, 1.9]
    good, poor = (fit_model(wave, x, y, [1, rate]) for rate in (1.8, 1.0))
    assert poor.params == approx(curve_fit(wave, x, y, [1, 1], ftol=1e-14)[0], rel=1e-4)
    assert good.sse < poor.sse / 100
