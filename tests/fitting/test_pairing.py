"""No function fits a hidden value, or pairs the rows of two different pandas indexes."""

import numpy as np
import pandas as pd
import pytest

from lsq_widgets import (
    DataError,
    Pairs,
    fit_curve,
    fit_line,
    fit_model,
    fit_plane,
    fit_polynomial,
    line_from_sums,
    pearson,
    show_working,
    spearman,
)

COLUMNS = {
    "x": [1.0, 2, 3, 4, 5],
    "z": [2.0, 1, 4, 3, 7],
    "y": [2.0, 4, 5, 7, 11],
    "sigma": [0.5, 0.5, 0.6, 0.7, 0.8],
    "sigma_x": [0.1, 0.2, 0.1, 0.1, 0.3],
}
X, Z, Y = (COLUMNS[name] for name in "xzy")
YORK = fit_line(X, Y, sigma=COLUMNS["sigma"], sigma_x=COLUMNS["sigma_x"])
PLANE = fit_plane({"x": X, "z": Z}, Y)


def two_slopes(table, a, b):
    return a * table[0] + b * table[1]


CALLS = {
    "Pairs": lambda x, y, sigma: Pairs(x, y, sigma),
    "line": lambda x, y, sigma, sigma_x: fit_line(x, y, sigma=sigma, sigma_x=sigma_x),
    "polynomial": lambda x, y, sigma: fit_polynomial(x, y, 2, sigma=sigma),
    "curve": lambda x, y, sigma: fit_curve(x, y, "power", sigma=sigma),
    "plane": lambda x, z, y, sigma: fit_plane([x, z], y, sigma=sigma),
    "plane by name": lambda x, z, y: fit_plane({"x": x, "z": z}, y),
    "model": lambda x, y, sigma: fit_model(lambda x, b: b * x, x, y, 1, sigma=sigma),
    "model of a table": lambda x, z, y, sigma: fit_model(
        two_slopes, [x, z], y, [1, 1], sigma=sigma
    ),
    "pearson": lambda x, y: pearson(x, y),
    "spearman": lambda x, y: spearman(x, y),
    "working": lambda x, y: show_working(x, y),
    "working for ρ": lambda x, y: show_working(x, y, "spearman"),
    "band": lambda x, sigma, sigma_x: YORK.band(x, 0.95, True, sigma=sigma, sigma_x=sigma_x),
    "prediction": lambda x, z: PLANE.predict({"x": x, "z": z}),
    "plane's band": lambda x, z, sigma: PLANE.band({"x": x, "z": z}, 0.95, True, sigma=sigma),
}
ARGUMENTS = [(name, each) for name, call in CALLS.items() for each in call.__code__.co_varnames]


def called(name, make, **changed):
    call = CALLS[name]
    return call(**{each: make(COLUMNS[each]) for each in call.__code__.co_varnames} | changed)


def masked(values):
    return np.ma.masked_equal([values[0], -999, *values[2:]], -999)


@pytest.mark.parametrize(("name", "argument"), ARGUMENTS)
def test_a_masked_value_in_any_argument_is_refused(name, argument):
    called(name, np.ma.array)
    with pytest.raises(DataError, match="masked|missing"):
        called(name, np.ma.array, **{argument: masked(COLUMNS[argument])})


@pytest.mark.parametrize("index", [[0, 1, 2, 3, 5], [4, 3, 2, 1, 0]])
@pytest.mark.parametrize(("name", "argument"), ARGUMENTS)
def test_a_series_with_another_index_is_refused(name, argument, index):
    called(name, pd.Series)
    with pytest.raises(DataError, match="different indexes"):
        called(name, pd.Series, **{argument: pd.Series(COLUMNS[argument], index)})


TABLE = np.ma.column_stack([masked(X), Z])
LINE = fit_line(X, Y)


@pytest.mark.filterwarnings("ignore:.*converting a masked element")
@pytest.mark.parametrize(
    "ask",
    [
        lambda: fit_plane(TABLE, Y),
        lambda: fit_plane(list(TABLE), Y),
        lambda: fit_plane([list(row) for row in TABLE], Y),
        lambda: fit_model(two_slopes, TABLE.T, Y, [1, 1]),
        lambda: fit_model(lambda x, a, b: a + b * x, X, Y, np.ma.masked_equal([1, 2], 2)),
        lambda: fit_model(lambda x, b: b * np.ma.log(x - 1), X, Y, 1),
        lambda: PLANE.predict(TABLE),
        lambda: LINE.predict(masked(X)),
        lambda: LINE.value_at(masked(X)[1]),
        lambda: LINE.solve_for_x(np.ma.array(5.0, mask=True)),
        lambda: LINE.solve_for_x(5, sigma=np.ma.masked),
        lambda: fit_line(X, Y, sigma=np.ma.array(5.0, mask=True)),
        lambda: line_from_sums(5, 15, np.ma.masked, 66, 55),
    ],
)
def test_other_masked_values_are_refused(ask):
    with pytest.raises(DataError, match="masked|missing|finite"):
        ask()


def test_a_table_and_a_series_with_gaps_in_different_rows_are_refused():
    table = pd.DataFrame({"x": [*X, 6], "y": [None, *Y], "z": [*Z, None]})
    for ask in (pearson, lambda y, z: fit_plane(z.to_frame(), y)):
        with pytest.raises(DataError, match="different indexes"):
            ask(table.y.dropna(), table.z.dropna())
    whole = table.dropna()
    assert pearson(whole.y, whole.z).r == pytest.approx(table.y.corr(table.z))
