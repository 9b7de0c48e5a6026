"""Intervals, bands, calibration, derived quantities and influence."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit
from uncertainties import correlation_matrix, covariance_matrix

from lsq_widgets import (
    DataError,
    compare_fits,
    fit_curve,
    fit_line,
    fit_model,
    fit_plane,
    fit_polynomial,
    line_from_sums,
    load_dataset,
)
from lsq_widgets.data import DataWarning

X, Y = np.arange(1.0, 6), np.array([2.0, 4, 5, 4, 5])


def close(expected, digits=9):
    return approx(np.asarray(expected), rel=10.0**-digits, abs=0)


def printed(expected, places=6):
    return approx(expected, abs=0.51 * 10.0**-places)


def both(number):
    return number.nominal_value, number.std_dev


def test_example_1():
    fit = fit_line(X, Y)
    assert fit.stderr == printed((0.938083, 0.282843))
    assert fit.covariance == close([[0.88, -0.24], [-0.24, 0.08]], 14)
    assert fit.interval()[1] == printed((-0.300132, 1.500132))
    assert compare_fits(fit_polynomial(X, Y, 0), fit).p_value == printed(0.124027)
    assert fit.band(6) == printed((2.814601, 8.785399))
    assert fit.band(6, new_reading=True) == printed((1.675078, 9.924922))
    assert fit.leverage == close([0.6, 0.3, 0.2, 0.3, 0.6], 14)
    assert fit.cooks_distance == printed([1.5, 0.137755, 0.195313, 0.137755, 0.09375])


def test_the_thermometer_of_the_guide_to_the_expression_of_uncertainty():
    t = [21.521, 22.012, 22.512, 23.003, 23.507, 23.999, 24.513, 25.002, 25.503, 26.010, 26.511]
    y = [-0.171, -0.169, -0.166, -0.159, -0.164, -0.165, -0.156, -0.157, -0.159, -0.161, -0.160]
    fit = fit_line(np.subtract(t, 20), y)
    a, b = fit.estimates
    assert both(a) == printed((-0.171204, 0.002878))
    assert (b.n, b.s) == (printed(0.0021827, 7), printed(0.00066794, 8))
    assert correlation_matrix([a, b])[0, 1] == printed(-0.93043, 5)
    for value in (fit.value_at(10), a + 10 * b):
        assert (value.n, value.s) == (printed(-0.149377), printed(0.0041386, 7))


def test_a_calibration_line():
    fit = fit_line(range(0, 11, 2), [2.1, 5, 9, 12.6, 17.3, 21])
    assert both(fit.solve_for_x(13.5)) == printed((6.209877, 0.273368))
    assert both(fit.solve_for_x(13.5, None)) == printed((6.209877, 0.108644))
    of_one_reading = 0.273368**2 - 0.108644**2
    assert fit.solve_for_x(13.5, 4).s == approx(math.sqrt(0.108644**2 + of_one_reading / 4), 1e-5)
    # The two readings are independent, but the line's error is shared and cancels.
    assert (fit.solve_for_x(13.5) - fit.solve_for_x(13.5)).s ** 2 == approx(
        2 * of_one_reading, 1e-5
    )


def powers(*wanted):
    return lambda x: np.column_stack([x**k for k in wanted])


def curve(family, **options):
    return lambda x, y, sigma: fit_curve(x, y, family, sigma=sigma, **options)


def log_columns(x):
    return powers(0, 1)(np.log(x))


LINEAR = {
    "line": (fit_line, powers(0, 1)),
    "origin": (lambda x, y, sigma: fit_line(x, y, sigma=sigma, through_origin=True), powers(1)),
    "constant": (lambda x, y, sigma: fit_polynomial(x, y, 0, sigma=sigma), powers(0)),
    "cubic": (lambda x, y, sigma: fit_polynomial(x, y, 3, sigma=sigma), powers(0, 1, 2, 3)),
    "logarithmic": (curve("logarithmic"), log_columns),
    "exponential by logs": (curve("exponential", linearize=True), powers(0, 1)),
    "power by logs": (curve("power", linearize=True), log_columns),
    "model": (
        lambda x, y, sigma: fit_model(lambda x, a, b: a + b / x, x, y, [1, 1], sigma=sigma),
        powers(0, -1),
    ),
    "plane": (fit_plane, lambda x: np.column_stack([np.ones(len(x)), x])),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", LINEAR)
def test_statsmodels_agrees(kind, seed, weighted):
    chance, (fitter, columns) = np.random.default_rng(seed), LINEAR[kind]
    x, new = (chance.uniform(1, 5, (n, 3) if kind == "plane" else n) for n in (12, 4))
    y = chance.normal(10 + 3 * x.reshape(12, -1).sum(axis=1))
    sigma = chance.uniform(0.5, 2, 12) if weighted else None
    fit = fitter(x, y, sigma=sigma)
    logs = fit.linearized
    target, undo = (np.log(y), np.exp) if logs else (y, np.asarray)
    bars = sigma / (y if logs else 1) if weighted else np.ones(12)
    known = {"cov_type": "fixed scale", "use_t": False} if weighted else {}
    theirs = sm.WLS(target, columns(x), bars**-2).fit(**known)
    logged = np.array([logs, logs and fit.model == "exponential", False, False][: len(fit.params)])

    ends, scales = theirs.conf_int(0.1), np.where(logged, fit.params, 1)
    assert np.array(fit.interval(0.9)) == close(np.where(logged[:, None], np.exp(ends), ends))
    assert fit.covariance == close(theirs.cov_params() * np.outer(scales, scales))
    assert np.array(covariance_matrix(fit.estimates)) == close(fit.covariance)
    predicted = theirs.get_prediction(columns(new), weights=1)
    assert np.transpose(fit.band(new, 0.9)) == close(undo(predicted.conf_int(alpha=0.1)))
    errors = predicted.se_mean * (fit.predict(new) if logs else 1)
    assert [value.s for value in fit.value_at(new)] == close(errors)
    if not weighted:
        assert np.transpose(fit.band(new, new_reading=True)) == close(
            undo(predicted.conf_int(True))
        )
    influence = sm.OLS(target / bars, columns(x) / bars[:, None]).fit().get_influence()
    assert fit.leverage == close(influence.hat_matrix_diag)
    assert fit.cooks_distance == close(influence.cooks_distance[0])


@pytest.mark.parametrize("sigma", [None, 0.4])
@pytest.mark.parametrize(
    ("family", "model", "gradient"),
    [
        ("exponential", lambda x, a, b: a * b**x, lambda x, a, b: [b**x, a * x * b ** (x - 1)]),
        ("power", lambda x, a, b: a * x**b, lambda x, a, b: [x**b, a * x**b * np.log(x)]),
    ],
)
def test_direct_fits_follow_their_derivatives(family, model, gradient, sigma):
    x = np.arange(1.0, 9)
    y = np.random.default_rng(0).normal(model(x, 3, 1.4), 0.4)
    params = curve_fit(model, x, y, [3, 1.4], ftol=1e-15, xtol=1e-15)[0]
    rows, new = np.transpose(gradient(x, *params)), np.array(gradient(9.0, *params))
    variance = sigma**2 if sigma else np.sum((y - model(x, *params)) ** 2) / 6
    covariance = variance * np.linalg.inv(rows.T @ rows)
    factor = stats.norm.ppf(0.975) if sigma else stats.t.ppf(0.975, 6)
    reach = factor * math.sqrt(new @ covariance @ new + variance) * np.array([-1, 1])
    for fit in fit_curve(x, y, family, sigma=sigma), fit_model(model, x, y, [3, 1], sigma=sigma):
        assert fit.covariance == close(covariance, 6)
        assert np.ptp(fit.interval(), axis=1) == close(2 * factor * np.diag(covariance) ** 0.5, 6)
        assert fit.band(9, new_reading=True) == close(model(9, *params) + reach, 6)
        assert fit.leverage == close(np.diag(rows @ np.linalg.pinv(rows)), 6)


@pytest.mark.parametrize("kind", [k for k in LINEAR if k not in ("plane", "constant")])
def test_reading_back_undoes_the_curve_and_divides_its_error_by_the_slope(kind):
    x = np.arange(1.0, 9)
    fit = LINEAR[kind][0](x, np.random.default_rng(0).normal(3 + 2 * x, 0.1), sigma=0.1)
    slope = (fit.predict(3.30001) - fit.predict(3.29999)) / 0.00002
    there = fit.value_at(3.3)
    assert both(fit.solve_for_x(there.n, None)) == close([3.3, there.s / slope], 7)
    assert fit.solve_for_x(there.n, 4).s == close(math.hypot(there.s, 0.05) / slope, 7)


SHIFTED = {
    "line": fit_line,
    "weighted": lambda x, y: fit_line(x, y, sigma=0.3),
    "errors in x": lambda x, y: fit_line(x, y, sigma=0.3, sigma_x=0.1),
    "cubic": lambda x, y: fit_polynomial(x, y, 3),
    "exponential": lambda x, y: fit_curve(x, y, "exponential"),
    "by logs": lambda x, y: fit_curve(x, y, "exponential", linearize=True),
}


@pytest.mark.parametrize("offset", [2000, 1e9, 1.7e12])
@pytest.mark.parametrize("kind", SHIFTED)
def test_an_offset_in_x_changes_nothing(kind, offset):
    x, y = np.arange(8.0), [2.1, 2.8, 4.4, 5.1, 6.9, 8.2, 10.4, 12.3]
    near, far = SHIFTED[kind](x, y), SHIFTED[kind](x + offset, y)
    for reading in (False, True):
        assert far.band(offset + 9, 0.9, reading) == close(near.band(9, 0.9, reading))
    assert both(far.value_at(offset + 2.5)) == close(both(near.value_at(2.5)))
    assert far.leverage == close(near.leverage)
    assert far.cooks_distance == close(near.cooks_distance)
    assert far.interval()[-1] == close(near.interval()[-1])
    assert far.covariance[-1, -1] == close(near.covariance[-1, -1])
    found, expected = far.solve_for_x(6), near.solve_for_x(6)
    assert found.n - offset == approx(expected.n, abs=4 * np.spacing(float(offset)))
    assert found.s == close(expected.s, 4 if offset > 1e10 else 7)


@pytest.mark.parametrize("fitter", [fit_line, lambda x, y: fit_plane({"t": x}, y)])
def test_derived_quantities_on_timestamps(fitter):
    a, b = fitter(X + 1e9, Y).estimates
    assert both(a + b * 1e9) == close([2.2, math.sqrt(0.88)], 6)


def test_a_polynomial_through_crowded_points_keeps_its_leverage():
    fit = fit_polynomial(10.0 ** np.arange(8), np.arange(8) % 3, 6)
    assert fit.leverage.sum() == approx(7, rel=1e-10) and fit.leverage.max() <= 1


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_extreme_units(unit):
    assert fit_line(X / unit, Y * unit).band(6 / unit) == close(
        np.multiply(fit_line(X, Y).band(6), unit)
    )


@pytest.mark.slow
def test_an_interval_from_five_points_covers_the_truth_95_times_in_100():
    readings = np.random.default_rng(0).normal(1 + 2 * X, size=(10_000, 5))
    low, high = np.transpose([fit_line(X, y).interval() for y in readings], (2, 0, 1))
    assert np.mean((low < [1, 2]) & (high > [1, 2]), axis=0) == approx([0.95, 0.95], abs=0.01)


@pytest.mark.parametrize("start", [0, 1.7e9])
def test_half_life_and_doubling_time(start):
    t, counts = np.arange(0, 60, 10), np.array([980, 640, 395, 260, 150, 104])
    line = stats.linregress(t, np.log(counts))
    time = -math.log(2) / line.slope
    decay, growth = (
        fit_curve(start + t, y, "exponential", linearize=True) for y in (counts, 1 / counts)
    )
    assert both(decay.rate) == close([line.slope, line.stderr])
    for found in (decay.half_life, growth.doubling_time):
        assert both(found) == close([time, -time * line.stderr / line.slope])
    for fit, name, cause in [
        (decay, "doubling_time", "does not grow"),
        (growth, "half_life", "does not decay"),
        (fit_line(X, Y), "half_life", "Only an exponential"),
    ]:
        with pytest.raises(DataError, match=cause):
            getattr(fit, name)


def test_an_exponentials_far_off_a_has_an_interval_of_the_right_sign():
    fit = fit_curve(load_dataset("census"), family="exponential")
    low, high = fit.interval()[0]
    assert 0 < low < fit.a < high and low * high == close(fit.a**2)


def test_a_point_that_alone_decides_the_slope():
    fit = fit_line(load_dataset("anscombe4"))
    assert fit.leverage.tolist() == approx([0.1] * 7 + [1] + [0.1] * 3)
    assert np.flatnonzero(np.isnan(fit.cooks_distance)).tolist() == [7]


def test_a_perfect_fit_has_no_error_and_no_influence():
    fit = fit_line(X, 2 * X)
    assert fit.interval()[1] == (2, 2) and not fit.cooks_distance.any()
    assert both(fit.solve_for_x(5)) == (2.5, 0)


def test_a_new_reading_among_unequal_bars_needs_its_own():
    fit = fit_line(X, 3 * X, sigma=[1, 1, 1, 2, 2])
    with pytest.raises(DataError, match="Give it, as in sigma"):
        fit.band(2, new_reading=True)
    reach = stats.norm.ppf(0.975) * math.hypot(fit.value_at(2).s, 3)
    assert fit.band(2, new_reading=True, sigma=3) == close([6 - reach, 6 + reach])


@pytest.mark.parametrize(
    "ask",
    [
        lambda fit: fit.covariance,
        lambda fit: fit.interval(),
        lambda fit: fit.estimates,
        lambda fit: fit.value_at(1),
        lambda fit: fit.band(1),
        lambda fit: fit.solve_for_x(3),
        lambda fit: fit.cooks_distance,
    ],
)
@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (fit_line(X, Y, criterion="absolute"), "only for least squares"),
        (fit_line([1, 2], [2, 5]), "a parameter for every point"),
        (line_from_sums(5, 15, 20, 66, 55), "do not say how the points scatter"),
    ],
)
def test_fits_that_have_no_errors_say_why(fit, cause, ask):
    with pytest.raises(DataError, match=cause):
        ask(fit)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: fit_line(X, [3] * 5).solve_for_x(3), "flat"),
        (lambda: fit_line(X, [1, 2, 3, 2, 1]).solve_for_x(3), "flat"),
        (lambda: fit_line(X, [5, 4, 6, 4, 5.1]).solve_for_x(5), "flat"),
        (lambda: fit_polynomial(X, Y, 0).solve_for_x(4), "flat"),
        (lambda: fit_curve(X, [3] * 5, "exponential").solve_for_x(3), "flat"),
        (lambda: fit_polynomial(X, (X - 3) ** 2, 2).solve_for_x(1), "at x = 2 and at x = 4"),
        (lambda: fit_polynomial(X, (X - 3) ** 2, 2).solve_for_x(-1), "does not reach y = −1"),
        (lambda: fit_polynomial(X, (X - 3) ** 2, 2).solve_for_x(0), "flat where y = 0"),
        (lambda: fit_curve(X, X**2, "power").solve_for_x(0), "always above 0"),
        (lambda: fit_plane([X, X**2], Y).solve_for_x(3), "several predictors"),
        (lambda: fit_line(X, Y).solve_for_x(3, 0), "readings counts"),
        (lambda: fit_line(X, Y).solve_for_x([3, 4]), "one y"),
        (lambda: fit_line(X, Y).interval(95), "0.95 for 95%"),
        (lambda: fit_curve(X, Y, "logarithmic").band(-1), "no value at x = −1"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(DataError, match=cause):
        ask()


@pytest.mark.parametrize("y", [[80, 61, 44, 34, 25], [25, 34, 44, 61, 80]])
def test_an_error_too_large_or_small_to_square_is_nan_and_prints(y):
    fit = fit_curve(range(2011, 2016), y, "exponential")
    a, b = fit.estimates
    assert 0 < a.nominal_value < np.inf
    assert "nan" in f"{a:.2uP}"
    assert b.std_dev == pytest.approx(fit.stderr[1])


def test_a_new_reading_has_its_error_in_x_too():
    fit = fit_line(X, 3 * X, sigma=0.1, sigma_x=0.2)
    reach = stats.norm.ppf(0.975) * math.hypot(fit.value_at(2).s, 0.1, 3 * 0.2)
    assert fit.band(2, new_reading=True) == close([6 - reach, 6 + reach])
    unequal = fit_line(X, 3 * X, sigma=0.1, sigma_x=[0.1, 0.1, 0.2, 0.2, 0.3])
    with pytest.raises(DataError, match="Give it, as in sigma_x"):
        unequal.band(2, new_reading=True)
    reach = stats.norm.ppf(0.975) * math.hypot(unequal.value_at(2).s, 0.1, 3 * 0.5)
    assert unequal.band(2, new_reading=True, sigma_x=0.5) == close([6 - reach, 6 + reach])
    with pytest.raises(DataError, match="no errors in x"):
        fit_line(X, Y).band(2, new_reading=True, sigma_x=0.5)


STANDARDS = range(0, 11, 2), [0.004, 0.162, 0.309, 0.481, 0.622, 0.795]


@pytest.mark.filterwarnings("error")
def test_an_unknown_among_the_standards_needs_no_warning():
    assert f"{fit_line(*STANDARDS).solve_for_x(0.4):.2uP}" == "5.06±0.11"
    assert fit_curve(X, 3 * X**2, "power").solve_for_x(75).n == approx(5)


@pytest.mark.parametrize(
    ("fit", "y"),
    [
        (fit_line(*STANDARDS), 5),
        (fit_line(*STANDARDS), -0.1),
        (fit_polynomial(*STANDARDS, 2), 0.9),
        (fit_curve(X, [80, 61, 44, 34, 25], "exponential"), 10),
        (fit_curve(X, [12, 7.1, 5.3, 4.5, 4], "reciprocal"), 1),
        (fit_model(lambda x, a, b: a + b * x, *STANDARDS, [1, 1]), 0.9),
    ],
)
def test_an_x_beyond_the_data_is_called_an_extrapolation(fit, y):
    with pytest.warns(DataWarning, match="extrapolation.*x run from"):
        assert fit.predict(fit.solve_for_x(y).n) == approx(y)


def test_the_gap_around_a_pole_is_outside_the_data():
    x = np.array([4, -3, -2, -1, 1, 2])
    fit = fit_curve(x, 2 + 10 / x, "reciprocal")
    assert all(map(fit.covers, [-3, -1.5, -1, 1, 3, 4]))
    assert not any(map(fit.covers, [-3.1, -0.99, 0, 0.1, 0.99, 4.1]))
    with pytest.warns(DataWarning, match="x run from −3 to −1 and from 1 to 4"):
        assert fit.solve_for_x(1000).n == approx(10 / 998)
    assert [fit.solve_for_x(y).n for y in fit.y] == close(x)
    assert fit_line(x, 2 + 10 / x).covers(0.1)


def test_a_wide_range_of_x_does_not_blur_its_small_end():
    fit = fit_curve([1e-6, 1e-3, 1, 1e6], [1e-3, 0.03, 1, 1e3], "power", linearize=True)
    assert fit.covers(1e-6)
    assert not fit.covers(1e-7)


def test_several_predictors_have_no_single_range():
    with pytest.raises(DataError, match="no single range"):
        fit_plane([X, X**2], Y).covers(2)


@pytest.mark.parametrize("seed", range(10))
def test_a_parabola_is_read_back_at_its_own_points(seed):
    x = 2000 + np.sort(np.random.default_rng(seed).uniform(1, 9, 6)).round(2)
    fit = fit_polynomial(x, (x - 1995) ** 2 + [0.1, -0.1, 0, 0.2, -0.1, 0], 2)
    assert [fit.solve_for_x(y).n for y in fit.fitted] == close(x)
