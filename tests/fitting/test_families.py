"""A curve is one record, and works wherever a family does."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from lsq_widgets import (
    DataError,
    DataTable,
    FitExplorer,
    compare_fits,
    fit_curve,
    fit_polynomial,
    plot_fit,
    plot_side_by_side,
    show_working,
)
from lsq_widgets.display import palette
from lsq_widgets.fitting import FAMILIES, MENU
from lsq_widgets.fitting.curves import Curve
from lsq_widgets.fitting.family import Parameter, Substitution

X, Y = np.array([1.0, 2, 4, 5, 8, 10]), np.array([12.1, 6.9, 4.6, 3.9, 3.3, 3.0])
LETTERS = [Parameter("a", "first"), Parameter("b", "second", y_power=0)]
ROOT = Curve(
    "root",
    "root curve",
    "a + b√x",
    LETTERS,
    menu="the root in a menu",
    x_substitution=Substitution("√x", "√x", np.sqrt, np.square),
)
ARRHENIUS = Curve(
    "arrhenius",
    "Arrhenius curve",
    "a exp(b/x)",
    LETTERS,
    menu="Arrhenius in a menu",
    poles=[0],
    x_substitution=FAMILIES["reciprocal"].x_substitution,
    log_y=True,
)
MODELS = {
    "reciprocal": lambda x, a, b: a + b / x,
    "root": lambda x, a, b: a + b * np.sqrt(x),
    "arrhenius": lambda x, a, b: a * np.exp(b / x),
}


@pytest.fixture(autouse=True)
def two_more_records(monkeypatch):
    for family in (ROOT, ARRHENIUS):
        monkeypatch.setitem(FAMILIES, family.name, family)
        monkeypatch.setitem(MENU, family.name, family.menu)


@pytest.mark.parametrize("sigma", [None, [0.3, 0.2, 0.1, 0.1, 0.2, 0.1]])
@pytest.mark.parametrize("name", MODELS)
def test_scipy_agrees(name, sigma):
    params, covariance = curve_fit(
        MODELS[name], X, Y, [3, 1], sigma, bool(sigma), ftol=1e-15, xtol=1e-15
    )
    fit = fit_curve(X, Y, name, sigma=sigma)
    assert fit.params == approx(params, rel=1e-6)
    assert fit.covariance == approx(covariance, rel=1e-4)
    height = MODELS[name](3, *params)
    slope = (MODELS[name](3.0001, *params) - MODELS[name](2.9999, *params)) / 0.0002
    found = fit.solve_for_x(height, None)
    assert (found.n, found.s) == approx((3, fit.value_at(3).s / abs(slope)), rel=1e-5)


@pytest.mark.parametrize("name", MODELS)
def test_a_record_has_a_summary_a_figure_and_a_comparison(name):
    family, fit = FAMILIES[name], fit_curve(X, Y, name)
    summary = fit.summary()
    assert family.formula in summary.title and family.parameters[1].meaning in summary.text
    for figure in plot_fit(fit, band=True, new_reading=True), plot_side_by_side([fit, fit]):
        x, y = figure.axes[0].lines[0].get_data()
        assert y == approx(MODELS[name](x, *fit.params))
    f = (np.var(Y) * 6 - fit.sse) / (fit.sse / 4)
    assert compare_fits(fit_polynomial(X, Y, 0), fit).p_value == approx(stats.f.sf(f, 1, 4))


@pytest.mark.parametrize(
    ("name", "x", "y", "words"),
    [
        ("reciprocal", 1 / X, Y, "Put $X = 1/x$, and the curve becomes the line $y = a + bX$"),
        ("root", np.sqrt(X), Y, "Put $X = √x$"),
        ("arrhenius", 1 / X, np.log(Y), r"$\ln y = \ln a + b/x$. Put $X = 1/x$, $Y = \ln y$ and"),
    ],
)
def test_a_record_has_its_working(name, x, y, words):
    working, line = show_working(X, Y, name), stats.linregress(x, y)
    assert words in working.markdown and "<code>" not in working.html
    assert f"**{np.sum(x * y):.6g}**" in working.markdown
    assert f"approx {line.slope:.5g}$$".replace("e+0", "") in working.markdown
    a = np.exp(line.intercept) if name == "arrhenius" else line.intercept
    assert working.fit.params == approx((a, line.slope))


@pytest.mark.parametrize("widget", [DataTable, FitExplorer])
@pytest.mark.parametrize("name", MODELS)
def test_a_record_is_in_the_widgets(name, widget):
    shown = widget(X, Y, family=name)
    assert str(fit_curve(X, Y, name)) in repr(shown)
    assert MENU[name] in str(shown.get_state())


def test_the_reciprocal_by_hand():
    # With X = 1, 0.5, 0.25 and 0.2: ΣX = 1.95, Σy = 28, ΣXy = 17.8 and ΣX² = 1.3525.
    text = show_working([1, 2, 4, 5], [12, 8, 4, 4], "reciprocal").markdown
    for line in ["28 = 4a + 1.95b", "17.8 = 1.95a + 1.3525b", r"\frac{16.6}{1.6075}"]:
        assert line in text
    assert r"\hat{y} = 1.966 + 10.33/x" in text


@pytest.mark.parametrize(
    ("y", "equation"),
    [(1 / X, "ŷ = 1/x"), (2 - 1 / X, "ŷ = 2 − 1/x"), (3e-9 / X, "ŷ = 3×10⁻⁹ /x")],
)
def test_the_reciprocals_equation(y, equation):
    assert str(fit_curve(X, y, "reciprocal")) == equation


def test_the_reciprocal_has_no_value_at_zero():
    for ask in fit_curve, show_working:
        with pytest.raises(DataError, match="x in row 2 is 0, and nothing can be divided by 0"):
            ask([-1, 0, 1], [1, 2, 3], "reciprocal")
    fit = fit_curve(X, 2 + 8 / X, "reciprocal")
    with pytest.raises(DataError, match="no value at x = 0"):
        fit.predict(0)


def test_a_y_that_a_curve_never_reaches_is_refused():
    with pytest.raises(DataError, match="does not reach y = −1"):
        fit_curve(X, 2 + np.sqrt(X), "root").solve_for_x(-1)


BOTH_SIDES = [-4, -2, -0.5, 1, 2, 5], [1.1, 0.2, -6.1, 5.9, 4.1, 2.8]


def test_no_line_or_band_is_drawn_across_the_pole():
    ax = plot_fit(fit_curve(*BOTH_SIDES, "reciprocal"), band=True, new_reading=True).axes[0]
    x, y = next(line for line in ax.lines if line.get_color() == palette.LINE).get_data()
    joined = np.isfinite(y[:-1] + y[1:])
    assert joined.sum() > 200 and not (joined & (x[:-1] * x[1:] <= 0)).any()
    for band in ax.collections[-2:]:
        assert [set(np.sign(path.vertices[:, 0])) for path in band.get_paths()] == [{-1}, {1}]
    assert np.abs(ax.get_ylim()).max() < 10


@pytest.mark.parametrize("data", [BOTH_SIDES, (X, Y)])
@pytest.mark.parametrize("widget", [DataTable, FitExplorer])
def test_no_widget_draws_across_the_pole(widget, data):
    x, y = np.array(widget(*data, family="reciprocal").result["fit"]["points"], float).T
    assert not (np.isfinite(y[:-1] + y[1:]) & (x[:-1] * x[1:] <= 0)).any()
