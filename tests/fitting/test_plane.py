import numpy as np
import pandas as pd
import pytest
from pytest import approx

from lsq_widgets import DataError, fit_plane

U, V = np.array([1.0, 2, 3, 4, 5, 6]), np.array([1.0, 0, 2, 5, 3, 1])
Y = 1 + 2 * U - 3 * V
FRAME = pd.DataFrame({"u": U, "v": V})


@pytest.mark.parametrize("x", [FRAME, FRAME.to_dict("list"), [U, V], FRAME.to_numpy().tolist()])
def test_every_way_to_hold_a_table(x):
    fit = fit_plane(x, Y)
    assert (fit.names, fit.params, str(fit)) == (("a", "b1", "b2"), (1, 2, -3), "ŷ = 1 + 2x₁ − 3x₂")
    assert fit.predict([10, 1]) == 18 and fit.predict(x).tolist() == Y.tolist()


def test_new_points_are_read_by_heading_or_else_as_the_data_were():
    fit = fit_plane(FRAME, Y)
    assert fit.predict(FRAME[["v", "u"]]).tolist() == Y.tolist()
    assert fit.predict({"v": 1, "u": 10}) == 18 and fit.predict(FRAME.iloc[0]) == 0
    assert fit.predict([[1, 2], [3, 4]]).tolist() == [-3, -5]
    assert fit_plane([U, V], Y).predict([[1, 2], [3, 4]]).tolist() == [-6, -7]
    for point, cause in [({"u": 1}, "value of “v”"), ([1, 2, 3], "2 values"), (5, "2 values")]:
        with pytest.raises(DataError, match=cause):
            fit.predict(point)


def test_offsets_cost_nothing():
    y = [3.1, 4.4, 2.8, 0.2, 5.5, 9.1]
    near, far = fit_plane([U, V], y), fit_plane([U + 1.7e15, V / 10 + 1e9], y)
    assert far.stderr[1:] == approx((near.stderr[1], 10 * near.stderr[2]), rel=1e-14)
    assert far.band([1.7e15 + 2, 1e9 + 0.1]) == approx(near.band([2, 1]), rel=1e-14)


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([U, U], "“x2” can be worked out exactly from “x1”: they are twins"),
        ({"C": U / 7, "v": V, "F": U / 7 * 1.8 + 32}, "“F” can be worked out exactly from “C”:"),
        ([(U + 1.7e9) / 3600, U + 1.7e9], "twins"),
        ([U, V, U + V], "from “x1” and “x2”"),
        ([U, [4] * 6], "“x2” is constant"),
        ([U, V[:5]], "same length"),
        ([U[:5], V[:5]], "6 y values"),
        (np.eye(6), "at least 7 points"),
        ({"u": U, "v": [1, 2, None, 4, 5, 6]}, "v in row 3 is missing"),
        ({"u": U, "name": list("abcdef")}, "name in row 1 is “a”"),
        (5, "must be a table"),
    ],
)
def test_refusals(x, cause):
    with pytest.raises(DataError, match=cause):
        fit_plane(x, Y)
