"""The straight line, against the lecture's figures and the textbook formula in exact fractions."""

import dataclasses
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from lsq_widgets import DataError, fit_line, line_from_sums, load_dataset

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
HOURS = [1_700_000_000 + 3600 * k for k in range(10)]
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def textbook(x, y):
    x, y = ([Fraction(v) for v in values] for values in (x, y))
    x_mean, y_mean = sum(x) / len(x), sum(y) / len(y)
    sxy = sum((u - x_mean) * (v - y_mean) for u, v in zip(x, y, strict=True))
    b = sxy / sum((u - x_mean) ** 2 for u in x)
    return float(y_mean - b * x_mean), float(b)


def test_worked_example_1():
    fit = fit_line(X, Y)
    assert fit.params == (fit.a, fit.b) == (2.2, 0.6)
    assert fit.fitted.tolist() == [2.8, 3.4, 4.0, 4.6, 5.2]
    assert fit.residuals.tolist() == [-0.8, 0.6, 1.0, -0.6, -0.2]
    assert (fit.sse, fit.r_squared, fit.dof) == (2.4, 0.6, 3)
    assert fit.predict([2.5, 3, 6]).tolist() == [3.7, 4, 5.8]
    assert str(fit) == repr(fit) == "ŷ = 2.2 + 0.6x"
    assert fit.chi_squared is None and fit.p_value is None


def test_worked_example_2_rounds_last():
    data = load_dataset("advertising")
    fit = fit_line(data.x, data.y)
    assert fit.params == (6.6, 134 / 35)
    assert fit.predict(7) == 33.4


def test_homework_problems():
    first = fit_line([2, 4, 6, 8, 10], [3, 7, 5, 11, 9])
    assert (first.params, first.predict(7), first.predict(6)) == ((2.2, 0.8), 7.8, 7)
    second = fit_line(range(1, 7), range(45, 71, 5))
    assert (str(second), second.sse, second.r_squared) == ("ŷ = 40 + 5x", 0, 1)


def test_swapping_and_forcing_through_the_origin_give_other_lines():
    assert fit_line(Y, X).b == 1
    origin = fit_line(X, Y, through_origin=True)
    assert (origin.params, str(origin)) == ((1.2,), "ŷ = 1.2x")
    assert origin.stderr == approx([math.sqrt(6.8 / 4 / 55)])
    with pytest.raises(AttributeError, match="no parameter a, only b"):
        _ = origin.a


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombes_sets_share_a_line(number):
    data = load_dataset(f"anscombe{number}")
    fit = fit_line(data.x, data.y)
    assert (round(fit.a, 2), round(fit.b, 3), round(fit.r_squared, 2)) == (3, 0.5, 0.67)


def test_standard_errors_are_scipys():
    fit, theirs = fit_line(X, Y), stats.linregress(X, Y)
    assert fit.stderr == approx((theirs.intercept_stderr, theirs.stderr), rel=1e-12)


def test_what_two_points_cannot_tell_is_nan():
    fit = fit_line([1, 2], [1, 3])
    assert fit.params == (-1, 2) and np.isnan(fit.stderr).all()
    assert math.isnan(fit_line([1, 2], [1, 3], sigma=1).p_value)


def test_timestamps_a_second_apart():
    fit = fit_line([1_700_000_000 + k for k in range(10)], [k / 2 for k in range(10)])
    assert (fit.params, fit.predict(1_700_000_011)) == ((-850_000_000, 0.5), 5.5)


@pytest.mark.parametrize("level", [66094598367756, 0.1, 1 / 3, -7e-200, 0])
def test_constant_y_has_a_slope_of_exactly_zero(level):
    fit = fit_line(HOURS, [level] * 10)
    assert (fit.params, fit.sse) == ((level, 0), 0)
    assert math.isnan(fit.r_squared) and "x" not in str(fit)


def test_tiny_x_prints_readably():
    x = [7.3e-7, 7.6e-7, 8.2e-7, 8.7e-7, 9.36e-7]
    fit = fit_line(x, [-28.9536, -30.5338, -32.2276, -34.3473, -36.7913])
    assert fit.b == approx(-3.71737e7, rel=1e-6)
    assert str(fit) == "ŷ = −1.969 − 3.717×10⁷ x"


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_values_whose_squares_no_float_can_hold(unit):
    fit = fit_line(np.multiply(X, unit), np.multiply(Y, unit))
    assert (fit.a / unit, fit.b, fit.r_squared) == approx((2.2, 0.6, 0.6))
    assert fit.stderr[1] == approx(math.sqrt(0.08))


@seeded
@given(
    st.lists(st.tuples(*[st.integers(-999, 999)] * 2), min_size=2, unique_by=lambda p: p[0]),
    st.tuples(*[st.sampled_from([0, 2011, 1_700_000_000, -(10**13)])] * 2),
    st.tuples(*[st.integers(-40, 20)] * 2),
)
def test_any_typed_data_give_the_exact_line_rounded_once(points, offsets, powers):
    x, y = ([f"{p[k] + offsets[k]}e{powers[k]}" for p in points] for k in (0, 1))
    assert fit_line(map(float, x), map(float, y)).params == textbook(x, y)


@pytest.mark.parametrize("seed", range(20))
def test_computed_floats_give_the_exact_line_too(seed):
    chance = np.random.default_rng(seed)
    x, y = chance.normal(size=(2, 30)) + 10 ** chance.uniform(-3, 12, size=(2, 1))
    assert fit_line(x, y).params == textbook(x, y)


@pytest.mark.parametrize(
    "kind",
    [
        tuple,
        iter,
        np.array,
        lambda v: np.array(v, dtype=np.uint8),
        lambda v: np.array(v, dtype=np.float32),
        lambda v: [Decimal(each) for each in v],
        lambda v: [str(each) for each in v],
        lambda v: pd.Series(v, index=[9, 3, 1, 0, 2]),
        lambda v: pd.Series(v, index=list("aabbc"), dtype="Int64"),
        lambda v: pd.Series(v, index=pd.date_range("2024", periods=5), dtype="category"),
        lambda v: pd.DataFrame({"column": v}),
    ],
)
def test_every_kind_of_column(kind):
    assert fit_line(kind(X), kind(Y)).params == (2.2, 0.6)


def test_a_fit_cannot_be_changed_and_keeps_its_own_data():
    x = np.array(X, dtype=float)
    fit = fit_line(x, Y)
    x[0] = 99
    assert fit.x[0] == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.params = (0, 0)
    with pytest.raises(ValueError, match="read-only"):
        fit.residuals[0] = 0


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([], [], "at least two points, and there are none"),
        ([1], [2], "at least two points, and there is only one"),
        ([3, 3, 3], [1, 2, 3], r"x values are equal \(every one is 3\)"),
        ([1, 2, 3], [1, 2], "3 x values and 2 y values"),
        ([1, 2, 3], [1, math.nan, 3], "y in row 2 is missing"),
        ([1, 2, None], [1, 2, 3], "x in row 3 is missing"),
        (pd.Series([1, None, 3], dtype="Int64"), [1, 2, 3], "x in row 2 is missing"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 2, 3], "x has a masked value"),
        ([1, math.inf], [1, 2], "x in row 2 is infinite"),
        ([1, "two"], [1, 2], "x in row 2 is “two”"),
        ([1, 2j], [1, 2], "not a number"),
        (pd.date_range("2024", periods=2), [1, 2], "date or time"),
        ("1, 2", [1, 2], "must be a list"),
        ({1, 2}, [1, 2], "must be a list"),
        ([[1, 2], [3, 4]], [1, 2], "is a table"),
        ([1e-200, 2e-200], [1e200, 3e200], "too large or too small"),
        ([17 * 10**17 + 100 * k for k in range(9)], range(9), "Subtract the first x"),
    ],
)
def test_bad_data_name_the_cause(x, y, cause):
    with pytest.raises(DataError, match=cause):
        fit_line(x, y)


def test_nanosecond_timestamps_are_fine_when_their_rounding_does_not_matter():
    x = np.array([17 * 10**17 + 1 + 10**9 * k for k in range(5)])
    assert fit_line(x, Y).b == approx(0.6e-9, rel=1e-6, abs=0)


def test_through_the_origin_needs_an_x_that_is_not_zero():
    assert fit_line([2, 2], [3, 4], through_origin=True).b == 1.75
    with pytest.raises(DataError, match="All the x values are 0"):
        fit_line([0, 0], [3, 4], through_origin=True)


@pytest.mark.parametrize(
    ("sums", "line"),
    [
        ((5, 15, 20, 66, 55), (2.2, 0.6)),
        ((6, 21, 120, 487, 91), (6.6, 134 / 35)),
        ((5, 30, 35, 242, 220), (2.2, 0.8)),
        ((6, 30, 50, 200, 200), (40 / 3, -1)),
        ((5, 1.5, 2, 0.66, 0.55), (0.22, 0.6)),
        ((2, 2 * 10**9 + 1, 1, 10**9 + 1, 10**18 + (10**9 + 1) ** 2), (-(10**9), 1)),
    ],
)
def test_line_from_sums(sums, line):
    assert line_from_sums(*sums) == line


@pytest.mark.parametrize(
    ("sums", "cause"),
    [
        ((6, 30, 50, 200, 150), "forces Σxy = 250, not 200: no data have these sums"),
        ((6, 30, 50, 250, 150), r"equal \(every one is 5\), and no slope"),
        ((3, 1.5, 6, 3, 0.75), r"every one is 0\.5"),
        ((6, 30, 50, 200, 100), "can never be negative"),
        ((1, 1, 1, 1, 1), "at least two points"),
        ((2.5, 1, 1, 1, 1), "whole number"),
        ((5, 15, math.nan, 66, 55), "Σy must be one finite number"),
        ((5, X, 20, 66, 55), "Σx must be one finite number"),
    ],
)
def test_sums_that_give_no_line(sums, cause):
    with pytest.raises(DataError, match=cause):
        line_from_sums(*sums)


@pytest.mark.parametrize("count", range(3, 20))
def test_float_sums_of_timestamps_are_refused_and_never_give_a_wrong_slope(count):
    y = np.arange(count) / 2
    x = 1.7e9 + 2 * y
    with pytest.raises(DataError, match="lost in the rounding"):
        line_from_sums(count, x.sum(), y.sum(), x @ y, x @ x)
