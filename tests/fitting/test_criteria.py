"""Lines by other criteria, against linear programming and general-purpose search."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog, minimize

from lsq_widgets import DataError, fit_line, load_dataset

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def small_problem(seed):
    """On so coarse a grid, ties, repeated points and three points in a row are common."""
    chance = np.random.default_rng(seed)
    count = chance.integers(2, 9)
    x, y = chance.integers(-3, 4, size=(2, count))
    x[0] = x[1] + 1
    sigma = 2.0 ** chance.integers(-1, 2, size=count) if seed % 2 else None
    return x, y, sigma, seed % 3 == 0


def programme(x, y, sigma, through_origin, criterion):
    """The least total, and the widest range of any parameter among the lines that reach it."""
    bars = np.ones(len(x)) if sigma is None else sigma
    design = np.column_stack([x] if through_origin else [x**0, x]) / bars[:, None]
    slack = np.eye(len(x)) if criterion == "absolute" else np.ones((len(x), 1))
    rows, limits = np.block([[design, -slack], [-design, -slack]]), np.r_[y / bars, -y / bars]
    cost = np.r_[np.zeros(design.shape[1]), np.ones(slack.shape[1])]
    least = linprog(cost, rows, limits, bounds=(None, None)).fun
    rows, limits = np.vstack([rows, cost]), np.r_[limits, least + 1e-9]
    widths = [
        -sum(linprog(sign * axis, rows, limits, bounds=(None, None)).fun for sign in (1, -1))
        for axis in np.eye(len(cost))[: design.shape[1]]
    ]
    return least, max(widths)


@pytest.mark.parametrize(
    ("criterion", "slope"), [("squares", 723.44), ("absolute", 800.14), ("minimax", 713.10)]
)
def test_boscovichs_arcs(criterion, slope):
    data = load_dataset("boscovich")
    fit = fit_line(data.x, data.y, criterion=criterion)
    assert (round(fit.b, 2), fit.unique) == (slope, True)


def test_example_1_has_many_least_absolute_lines():
    fit = fit_line(X, Y, criterion="absolute")
    assert not fit.unique
    assert np.abs(fit.residuals).sum() == approx(3)
    assert np.isnan(fit.stderr).all()


@pytest.mark.parametrize(("criterion", "total"), [("absolute", np.sum), ("minimax", np.max)])
def test_the_least_total_is_reached_and_ties_are_reported(criterion, total):
    ties = 0
    for seed in range(100):
        x, y, sigma, origin = small_problem(seed)
        fit = fit_line(x, y, sigma=sigma, through_origin=origin, criterion=criterion)
        least, width = programme(x, y, sigma, origin, criterion)
        misses = np.abs(fit.residuals) / (1 if sigma is None else sigma)
        assert total(misses) == approx(least, abs=1e-9), seed
        assert fit.unique == (width < 1e-5), seed
        ties += not fit.unique
    assert ties >= 5


@pytest.mark.parametrize("p", [1.001, 1.1, 1.5, 3, 10, 200])
def test_no_search_improves_on_the_line_for_any_p(p):
    for seed in range(15):
        x, y, sigma, origin = small_problem(seed)
        fit = fit_line(x, y, sigma=sigma, through_origin=origin, criterion=p)

        def norm(line, x=x, y=y, bars=1 if sigma is None else sigma):
            misses = np.abs(y - np.polyval([line[-1], sum(line[:-1])], x)) / bars
            return misses.max() and misses.max() * np.linalg.norm(misses / misses.max(), p)

        found = minimize(norm, np.add(fit.params, 0.01), method="Nelder-Mead", tol=1e-9)
        assert norm(fit.params) <= found.fun + 1e-8, seed


@pytest.mark.parametrize("criterion", ["absolute", "minimax", 1.5, 4])
def test_huge_offsets_change_no_residual(criterion):
    near = fit_line(X, Y, criterion=criterion)
    far = fit_line(np.add(X, 1.7e9), np.add(Y, 1e13), criterion=criterion)
    assert far.residuals == approx(near.residuals, abs=1e-9)


@pytest.mark.parametrize(("p", "name"), [(1, "absolute"), (2, " Squares"), (math.inf, "minimax")])
def test_names_are_values_of_p(p, name):
    assert fit_line(X, Y, criterion=p).params == fit_line(X, Y, criterion=name).params


@pytest.mark.parametrize("criterion", ["cubes", 0.5, math.nan, None])
def test_unknown_criterion(criterion):
    with pytest.raises(DataError, match="p of at least 1"):
        fit_line(X, Y, criterion=criterion)
