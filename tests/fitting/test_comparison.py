import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from lsq_widgets import (
    DataError,
    compare_fits,
    fit_curve,
    fit_line,
    fit_model,
    fit_plane,
    fit_polynomial,
)

X, Z = np.arange(1.0, 10), np.arange(9) ** 2 % 5
Y = np.random.default_rng(0).normal(2 + X + X**2 / 9)
LINE, PARABOLA = fit_line(X, Y), fit_polynomial(X, Y, 2)
ORIGIN = fit_line(X, Y, through_origin=True)


@pytest.mark.parametrize(
    ("simple", "fuller", "columns", "kept"),
    [
        (LINE, fit_polynomial(X, Y, 3), [X**0, X, X**2, X**3], 2),
        (fit_line(X + 1e9, Y), fit_polynomial(X + 1e9, Y, 2), [X**0, X, X**2], 2),
        (ORIGIN, LINE, [X, X**0], 1),
        (LINE, fit_plane([Z, X], Y), [X**0, X, Z], 2),
        (LINE, fit_model(lambda x, a, b, c: a + b * x + c / x, X, Y, [1] * 3), [X**0, X, 1 / X], 2),
    ],
)
def test_f_agrees_with_statsmodels(simple, fuller, columns, kept):
    small, large = (sm.OLS(Y, np.transpose(each)).fit() for each in (columns[:kept], columns))
    found = compare_fits(simple, fuller)
    assert (found.statistic, found.p_value) == approx(large.compare_f_test(small)[:2], rel=1e-9)


def test_with_error_bars_it_is_the_drop_in_chi_squared():
    drop = (np.polyfit(X, Y, 1, full=True)[1] - np.polyfit(X, Y, 2, full=True)[1])[0] / 0.1**2
    found = compare_fits(fit_line(X, Y, sigma=0.1), fit_polynomial(X, Y, 2, sigma=0.1))
    assert (found.statistic, found.p_value) == approx((drop, stats.chi2.sf(drop, 1)), 1e-9, 0)
    assert "1 extra parameter, p < 0.0001" in repr(found)


def test_a_power_law_contains_the_line_through_the_origin():
    power = fit_curve(X, Y, "power")
    assert compare_fits(ORIGIN, power).statistic == approx(7 * (ORIGIN.sse / power.sse - 1))


@pytest.mark.parametrize(
    ("simple", "fuller", "cause"),
    [
        (fit_line(X, Y + 1), PARABOLA, "different data: their y"),
        (fit_line(2 * X, Y), PARABOLA, "different data: their x"),
        (fit_line(X, Y, sigma=1), PARABOLA, "different data: their error bars"),
        (fit_line(X**3, Y), fit_plane([X, Z], Y), "not a special case"),
        (fit_curve(X, Y, "exponential"), PARABOLA, "not a special case"),
        (ORIGIN, fit_curve(X, Y, "exponential"), "not a special case"),
        (PARABOLA, LINE, "simple fit first"),
        (LINE, fit_curve(X, Y, "power"), "same number"),
        (ORIGIN, fit_curve(X, Y, "power", linearize=True), "another total"),
        (fit_line(X, Y, criterion="minimax"), PARABOLA, "another total"),
        (LINE, fit_polynomial(X, Y, 8), "no scatter"),
        (fit_line(X, X), fit_polynomial(X, X, 2), "already fits exactly"),
        (ORIGIN, fit_model(lambda x, a, b: a + b / x, X, Y, [1, 1]), "fits worse"),
        ((1, 2), LINE, "Give two fits"),
    ],
)
def test_refusals(simple, fuller, cause):
    with pytest.raises(DataError, match=cause):
        compare_fits(simple, fuller)
