"""The figures in the prose of notebooks 2 to 5, worked out again without the course's fits."""

import re
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, optimize, stats

from lsq_widgets import DataTable, IntervalBench, load_dataset
from tests.widgets.messages import change, drawn

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@cache
def sources():
    """Each cell's text by its id, and each quiz's by its name."""
    lessons = (nbformat.read(path, 4) for path in NOTEBOOKS.glob("0[2-5]*.ipynb"))
    quizzes = {path.stem: path.read_text("utf-8") for path in NOTEBOOKS.glob("quizzes/*.toml")}
    return {cell.id: cell.source for lesson in lessons for cell in lesson.cells} | quizzes


def says(cell, *phrases):
    for phrase in phrases:
        whole = rf"(?<![\d.]){re.escape(phrase.replace('-', '−'))}(?!\.?\d)"
        assert re.search(whole, sources()[cell].replace("-", "−")), f"{cell} lacks {phrase!r}"


def lists_in(cell):
    """The lists of numbers that a code cell types out, in order."""
    lists = re.findall(r"\[([-\d., ]+,[-\d. ]+)\]", sources()[cell])
    return [np.array(each.split(","), dtype=float) for each in lists]


def xy(name):
    data = load_dataset(name)
    return data.x, data.y


def line(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def sse(x, y, degree):
    return np.sum((y - np.polynomial.Polynomial.fit(x, y, degree)(x)) ** 2)


def hit_rate(multiplier, dof):
    return 1 - 2 * stats.t.sf(multiplier, dof)


def test_the_resistor():
    x, y = xy("resistor")
    free, ohm = line(x, y), sm.OLS(y, x).fit()
    a, b = free.params
    says("n2-22", f"{y.sum():.2f} = 11a", f"{x @ y - 2.5 * y.sum():.3f}", f"{b:.3f}", f"{a:.3f}")
    says("n2-29", f"{x @ y:.2f}", f"{x @ x:.2f}", f"{ohm.params[0]:.3f}")
    says("n2-33", f"{a:.2f} V", f"{free.normalized_cov_params[0, 0] ** 0.5:.1f} V")
    says("n4-under", f"{ohm.ssr:.2f}")
    says("n4-worth-it", f"a drop of {ohm.ssr - free.ssr:.2f}")
    assert free.ssr < 8.5 and abs(ohm.params[0] - 2) < abs(b - 2)


def test_repeats_of_the_resistor():
    def error(readings):
        return 1 / np.linalg.norm(np.linspace(0, 5, readings))

    span_of_ten, _ = integrate.quad(
        lambda z: 1 - stats.norm.cdf(z) ** 10 - stats.norm.sf(z) ** 10, -9, 9
    )
    says("n2-36", f"about {span_of_ten * error(11):.1f} Ω")
    says("n4-9", f"about {error(11):.1f} Ω", f"{1 - 2 * stats.norm.sf(1):.0%}")
    says("n4-12", f"{next(n for n in range(11, 99) if error(n) <= error(11) / 2)} in place of 11")
    assert hit_rate(1, 10) < 0.68


def test_the_drop_in_chi_squared():
    amps, volts = lists_in("n4-compare-lamp")
    np.testing.assert_equal([amps, volts], lists_in("n4-29"))
    drop = (sm.OLS(volts, amps).fit().ssr - sse(amps, volts, 2)) / 0.1**2
    says("n4-worth-it", f"drops by {drop:.0f}")
    says("n4-by-chance", f"{stats.chi2.isf(1 / 20, 1):.2f}")


def test_the_curves():
    x, y = xy("galileo")
    far = np.polynomial.Polynomial.fit(x, y, 2)(2500)
    totals = [f"{sse(x, y, degree):.0f}" for degree in (1, 2, 3)]
    says("n3-21", f"from {totals[0]} to {totals[1]}", f"S = {totals[2]}", f"{-far:.0f} punti")
    (_, power), _ = optimize.curve_fit(lambda x, a, b: a * x**b, *xy("planets"), p0=[0.2, 1.5])
    says("n3-37", f"{power:.3f}")
    year, people = xy("census")
    says("n3-40", f"{np.expm1(line(year, np.log(people)).params[1]):.1%}")


def test_a_parabola_predicts_the_held_back_points_best():
    x, y = lists_in("n3-held-back")
    held = np.arange(len(x)) % 3 == 1
    curves = {d: np.polynomial.Polynomial.fit(x[~held], y[~held], d) for d in range(1, 10)}
    best = min(curves, key=lambda degree: np.linalg.norm(y[held] - curves[degree](x[held])))
    says("n3-24", f"Degree {best} captures")


def test_the_first_example_has_wide_intervals():
    x, y = xy("example1")
    fit = line(x, y)
    says("n5-by-hand", f"= {np.var(x) * len(x):.0f}", f"= {x @ x:.0f}", f"{fit.scale**0.5:.3f}")
    says("n5-by-hand", *(f"approx {error:.3f}" for error in fit.bse))
    says("n5-flat", "from {:.2f} to {:.2f}".format(*fit.conf_int()[1]))
    assert 2 < fit.tvalues[1] < 2.2
    at_six = fit.get_prediction([1, 6])
    says("n5-predict-reading", f"gives {at_six.predicted_mean[0]:.1f}")
    says("n5-which-band", "reading is {:.1f} to {:.1f}".format(*at_six.conf_int(obs=True)[0]))
    says("n5-which-band", "it is {:.1f} to {:.1f}".format(*at_six.conf_int()[0]))


def test_students_t():
    rows = re.findall(r"\| (\d+) \| (\d+) \| ([\d.]+) \|", sources()["n5-t-table"])
    assert len(rows) == 9
    for points, dof, t in rows:
        assert (int(dof), t) == (int(points) - 2, f"{stats.t.ppf(0.975, int(dof)):.3f}")
    says("n5-t-table", f"very many | {stats.norm.ppf(0.975):.3f}")
    says("n5-misses", f"{hit_rate(2, 3):.0%}")
    says("n5-try-t", f"{hit_rate(2, 1):.0%} with 3", f"{hit_rate(2, 28):.0%} with 30")
    says("from_a_fit_to_a_result", f"about {hit_rate(1.96, 3):.0%}")


def test_the_bench_opens_on_a_typical_run_whose_misses_are_short():
    bench = IntervalBench()
    plot = change(bench, count=40)["scores"][0]["plot"]
    hits, misses = (
        np.mean([high - low for _, low, high in drawn(plot, style)]) for style in ("hits", "misses")
    )
    assert misses < 0.75 * hits
    change(bench, count=1001)
    assert bench.hit_rate == pytest.approx(hit_rate(2, 3), abs=0.005)


def test_the_thermometer():
    fit = line(*xy("thermometer"))
    celsius = xy("thermometer")[0] + 20
    says("n5-thermometer", f"from {celsius.min():.1f} to {celsius.max():.1f}")
    # As the Guide itself gives them.
    assert fit.params == pytest.approx([-0.1712, 0.00218], abs=5e-6)
    first, second = fit.bse * [1, 10]
    right = f"{fit.get_prediction([1, 10]).se_mean[0]:.4f}"
    says("n5-predict-sum", f"{first:.4f}^2 + {second:.4f}^2", f"{np.hypot(first, second):.4f}")
    says("n5-correlated", f"leaving {right}")
    says("from_a_fit_to_a_result", f"gives {first + second:.4f}, where the truth is {right}")
    assert fit.cov_params()[0, 1] < 0


def test_the_calibration():
    fit = line(*xy("fluorescein"))
    a, b = fit.params
    found = (13.5 - a) / b
    says("n5-backwards", f"{a:.3f}", f"{b:.3f}", f"{found:.2f}")
    says("n5-floor", f"{fit.get_prediction([1, found]).se_mean[0] / b:.2f} pg/mL")


def test_the_points_in_charge():
    x, y = xy("anscombe3")
    fit = line(x, y)
    influence = fit.get_influence()
    leverage, cook = influence.hat_matrix_diag, influence.cooks_distance[0]
    worst = cook.argmax()
    without = line(np.delete(x, worst), np.delete(y, worst))
    assert set(x[np.isclose(leverage, leverage.max())]) == {x.min(), x.max()}
    says("n5-outlier", f"{leverage.max():.2f}", f"x = {x[worst]:.0f}", f"{cook[worst]:.2f}")
    says("n5-outlier", f"from {fit.params[1]:.2f} to {without.params[1]:.2f}")
    fourth = line(*xy("anscombe4")).get_influence().hat_matrix_diag
    assert sorted(fourth) == pytest.approx([0.1] * 10 + [1])


def test_errors_in_x_rescue_the_line():
    amps, volts, _ = lists_in("n5-both-errors")
    fit = line(amps, volts)
    widened = np.hypot(0.1, fit.params[1] * 0.1)
    assert stats.chi2.sf(fit.ssr / 0.1**2, 4) < 0.05 < stats.chi2.sf(fit.ssr / widened**2, 4) < 0.95
    assert widened > 2 * 0.1


def test_sleep_takes_some_of_the_credit():
    revision, sleep, marks = lists_in("n5-plane")
    alone = line(revision, marks).params[1]
    says("n5-held-fixed", f"{alone:.2f} marks")
    assert line(np.column_stack([revision, sleep]), marks).params[1] < alone
    assert np.corrcoef(revision, sleep)[0, 1] > 0


def test_the_pendulum():
    fit = line(*lists_in("n5-own-data"))
    g = 4 * np.pi**2 / fit.params[1]
    error = g * fit.bse[1] / fit.params[1]
    places = 1 - int(np.floor(np.log10(error)))
    says("n5-sentence", f"({g:.{places}f} ± {error:.{places}f})", f"{fit.df_resid:.0f} degrees")


def test_the_lesson_reads_an_unknown_off_a_students_own_table(capsys):
    x, y = np.arange(0, 11, 2), np.array([0.004, 0.162, 0.309, 0.481, 0.622, 0.795])
    exec(sources()["n5-own-solve"].replace("2.0", "0.400"), {"table": DataTable(x, y)})
    fit = line(x, y)
    found = (0.4 - fit.params[0]) / fit.params[1]
    error = fit.get_prediction([1, found]).se_obs[0] / fit.params[1]
    assert capsys.readouterr().out == f"x = {found:.2f}±{error:.2f}\n" == "x = 5.06±0.11\n"
    says("n5-wanted", "Put no new reading into this formula")
