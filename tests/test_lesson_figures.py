"""The figures in the first five lessons' prose, worked out again without the course's fits."""

import re
from functools import cache
from itertools import combinations
from pathlib import Path

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, optimize, stats

from lsq_widgets import DataTable, IntervalBench, load_dataset, measure_resistor
from tests.widgets.messages import change, drawn

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@cache
def lesson_cells():
    lessons = (nbformat.read(path, 4) for path in NOTEBOOKS.glob("0*.ipynb"))
    return {cell.id: cell for lesson in lessons for cell in lesson.cells}


@cache
def sources():
    """Each cell's text by its id, and each quiz's by its name."""
    quizzes = {path.stem: path.read_text("utf-8") for path in NOTEBOOKS.glob("quizzes/*.toml")}
    return {name: cell.source for name, cell in lesson_cells().items()} | quizzes


def says(cell, *phrases):
    for phrase in phrases:
        whole = rf"(?<![\d.]){re.escape(phrase.replace('-', '−'))}(?!\.?\d)"
        assert re.search(whole, sources()[cell].replace("-", "−")), f"{cell} lacks {phrase!r}"


def right_vote(cell):
    """The option that the projector shows as right."""
    (tag,) = lesson_cells()[cell].metadata.tags
    return sources()[cell].split("\n- ")[int(tag.removeprefix("vote="))]


def right_guess(cell):
    (tag,) = lesson_cells()[cell].metadata.tags
    return float(tag.removeprefix("guess="))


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


def test_the_first_lectures_students():
    hours, marks = lists_in("n1-set-up")
    assert np.sum(marks - (18 - 1.5 * hours)) == 0
    says("n1-bad-line", "guess=(18, -1.5)")
    residuals = line(hours, marks).resid
    assert (np.sum(residuals > 0.01), np.sum(residuals < -0.01)) == (3, 5)
    says("n1-23", "three are above it and five are below")
    span, height = lists_in("n1-own-data")
    slope, swapped = line(span, height).params[1], line(height, span).params[1]
    says("n1-68", f"about {slope:.1f}", f"approx {1 / slope:.2f}", f"about {swapped:.2f}")


def test_the_mistyped_mark_moves_the_line_of_absolute_values_least():
    hours, (marks,) = lists_in("n1-set-up")[0], lists_in("n1-criteria")

    def slope(y, norm):
        def size(params):
            return np.linalg.norm(y - params[0] - params[1] * hours, norm)

        return optimize.minimize(size, line(hours, y).params, method="Nelder-Mead").x[1]

    moves = [abs(slope([*marks[:-1], 2], norm) - slope(marks, norm)) for norm in (1, 2, np.inf)]
    assert moves == sorted(moves) and right_vote("n1-14") == "Least absolute values"


def test_the_first_worked_example():
    x, y = lists_in("n1-47")
    fit, n = line(x, y), len(x)
    says("n1-50", f"= {x @ x:.0f}", f"= {x.sum() ** 2:.0f}", f"{x @ y:.0f} - 15", f"{y.sum():.0f}")
    says("n1-50", f"{{{n * x @ y - x.sum() * y.sum():.0f}}}{{{n * x @ x - x.sum() ** 2:.0f}}}")
    says("n1-52", "{:.1f} + {:.1f}x".format(*fit.params))
    assert fit.predict([1, x.mean()]) == pytest.approx(y.mean()) and right_vote("n1-43") == "No"
    says("n1-56", f"({x.mean():.0f}, {y.mean():.0f})")
    says("n1-r-squared", f"S = {fit.centered_tss:.0f}", f"S = {fit.ssr:.1f}", f"{fit.rsquared:.0%}")


def test_the_second_worked_example():
    x, y = lists_in("n1-60")
    np.testing.assert_equal([x, y], xy("advertising"))
    fit = line(x, y)
    a, b = fit.params
    says("n1-61", f"{{{6 * x @ y - x.sum() * y.sum():.0f}}}{{{6 * x @ x - x.sum() ** 2:.0f}}}")
    says("n1-61", f"{x @ y:.0f}", f"{x @ x:.0f}", f"{b:.3f}", f"= {a:.1f}")
    low, high = fit.get_prediction([1, 7]).conf_int(obs=True)[0]
    says("n1-63", f"{a + 7 * b:.2f}", f"{a + 7 * round(b, 2):.2f}", f"{low:.1f} and {high:.1f}")
    says("n1-65", f"{b:.2f} lakh")


def test_the_resistor():
    x, y = xy("resistor")
    free, ohm = line(x, y), sm.OLS(y, x).fit()
    a, b = free.params
    says("n2-22", f"{y.sum():.2f} = 11a", f"{x @ y - 2.5 * y.sum():.3f}", f"{b:.3f}", f"{a:.3f}")
    says("n2-29", f"{x @ y:.2f}", f"{x @ x:.2f}", f"{ohm.params[0]:.3f}")
    says("n2-33", f"{a:.2f} V", f"{free.normalized_cov_params[0, 0] ** 0.5:.1f} V")
    says("n4-under", f"{ohm.ssr:.2f}")
    says("n4-worth-it", f"a drop of {ohm.ssr - free.ssr:.2f}")
    assert free.ssr < 8.5 < ohm.ssr and right_vote("n2-31") == "The line with an intercept"
    assert right_guess("n4-predict-chi-squared") == round(ohm.ssr, 2)
    friend = measure_resistor(9)
    mine, theirs, error = ohm.params[0], sm.OLS(friend.y, x).fit().params[0], (x @ x) ** -0.5
    says("n4-33", f"{mine:.2f} ± {error:.2f}", f"{theirs:.2f} ± {error:.2f}")
    says("n4-4", f"{len(x)} readings", f"{mine:.2f}")
    assert abs(mine - theirs) < 2 * np.hypot(error, error) and right_vote("n4-33") == "Yes"
    says("n4-35", f"is {(mine - theirs) / np.hypot(error, error):.1f}")


def test_repeats_of_the_resistor():
    def error(readings):
        return 1 / np.linalg.norm(np.linspace(0, 5, readings))

    span_of_ten, _ = integrate.quad(
        lambda z: 1 - stats.norm.cdf(z) ** 10 - stats.norm.sf(z) ** 10, -9, 9
    )
    says("n2-36", f"about {span_of_ten * error(11):.1f} Ω")
    says("n4-9", f"about {error(11):.1f} Ω", f"{1 - 2 * stats.norm.sf(1):.0%}")
    says("n4-12", f"{next(n for n in range(11, 99) if error(n) <= error(11) / 2)}, not 11")
    assert hit_rate(1, 10) < 0.68
    assert right_guess("n4-7") == round(1000 * (1 - 2 * stats.norm.sf(1)))


def test_the_drop_in_chi_squared():
    amps, volts = lists_in("n4-compare-lamp")
    np.testing.assert_equal([amps, volts], lists_in("n4-29"))
    # The line has an intercept, so that the two models differ by the curvature alone.
    straight, curved = (sse(amps, volts, degree) / 0.1**2 for degree in (1, 2))
    says("n4-worth-it", f"from {straight:.1f} to {curved:.1f}")
    says("n4-by-chance", *(f"{stats.chi2.isf(0.05, extra):.2f}" for extra in (1, 2)))
    assert straight - curved > 3.84 and right_vote("n4-lamp-again") == "More than 3.84"
    says("n4-30", f"near {len(amps) - 1}", f"it is {sm.OLS(volts, amps).fit().ssr / 0.1**2:.0f}")


def test_the_lamps_light():
    distance, light = lists_in("n3-11")
    before, after = line(distance, light), line(distance**-2, light)
    largest = [np.abs(fit.resid).max() for fit in (before, after)]
    says("n3-12", f"about {round(largest[0], -1):.0f} lux to about {largest[1]:.0f}")
    says("n3-12", "{:.0f} + {:.0f}/x^2".format(*after.params))


def test_the_fit_by_logarithms_follows_a_small_value_more():
    x, y = xy("advertising")

    def curves(values):
        direct, _ = optimize.curve_fit(lambda x, a, b: a * b**x, x, values, p0=[10, 1.2])
        return np.array([a * b**x for a, b in (direct, np.exp(line(x, np.log(values)).params))])

    direct, by_logarithms = np.abs(curves([3, *y[1:]]) - curves(y)).max(axis=1)
    assert by_logarithms > direct and right_vote("n3-which-moves") == "The fit by logarithms"


def test_boscovichs_three_slopes():
    x, y = xy("boscovich")

    def best_slope(total):
        """The best line by either criterion is parallel to a line through two of the points."""
        slopes = [(y[j] - y[i]) / (x[j] - x[i]) for i, j in combinations(range(len(x)), 2)]
        return min(slopes, key=lambda slope: total(y - slope * x))

    absolute, minimax = best_slope(lambda e: np.abs(e - np.median(e)).sum()), best_slope(np.ptp)
    says("n3-49", f"{line(x, y).params[1]:.0f} by squares", f"{absolute:.0f} by absolute")
    says("n3-49", f"{minimax:.0f} by minimax")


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
    says("n3-24", f"Degree {best} does")


def test_the_first_example_has_wide_intervals():
    x, y = xy("example1")
    fit = line(x, y)
    says("n5-by-hand", f"= {np.var(x) * len(x):.0f}", f"= {x @ x:.0f}", f"{fit.scale**0.5:.3f}")
    says("n5-by-hand", *(f"approx {error:.3f}" for error in fit.bse))
    says("n5-flat", "from {:.2f} to {:.2f}".format(*fit.conf_int()[1]))
    assert fit.conf_int()[1, 0] < 0 and right_vote("n5-predict-flat") == "Yes"
    for row in zip(fit.params, fit.bse, fit.tvalues, fit.pvalues, strict=True):
        says("n5-regression-table", "{:.3f} | {:.3f} | {:.2f} | {:.3f}".format(*row))
    says(
        "n5-reading-the-table", f"{fit.tvalues[1]:.2f} is smaller than {stats.t.isf(0.025, 3):.3f}"
    )
    narrowest = x[fit.get_prediction().se_mean.argmin()]
    assert narrowest == np.median(x) and right_vote("n5-predict-band") == "In the middle"
    at_four = fit.get_prediction([1, 4])
    says("n5-predict-reading", f"gives {at_four.predicted_mean[0]:.1f}")
    says("n5-which-band", "reading is {:.1f} to {:.1f}".format(*at_four.conf_int(obs=True)[0]))
    says("n5-which-band", "it is {:.1f} to {:.1f}".format(*at_four.conf_int()[0]))


def test_students_t():
    table = dict(re.findall(r"\*\*(\d+)\*\* \| ([\d.]+)", sources()["n5-t-table"]))
    wanted = [*range(1, 31), 40, 60, 120]
    assert table == {str(dof): f"{stats.t.isf(0.025, dof):.3f}" for dof in wanted}
    says("n5-student", f"gives {table['3']}")
    says("n5-systematic", f"{stats.norm.isf(0.025):.3f}")
    assert right_guess("n5-predict-hits") == round(1000 * hit_rate(2, 3))
    says("n5-misses", f"{hit_rate(2, 3):.0%}")
    says(
        "n5-try-t", f"{hit_rate(2, 1):.0%} of intervals hit for 3", f"{hit_rate(2, 28):.0%} for 30"
    )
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
    says("n5-independent-errors", f"is {second:.4f}")
    says("n5-correlated", f"is only {right}")
    says("from_a_fit_to_a_result", f"gives {first + second:.4f}, but the correct value is {right}")
    assert fit.cov_params()[0, 1] < 0 and right_vote("n5-predict-sum") == "Smaller"


def test_the_calibration():
    fit = line(*xy("fluorescein"))
    a, b = fit.params
    found = (13.5 - a) / b
    says("n5-backwards", f"{a:.3f}", f"{b:.3f}", f"{found:.2f}")
    assert right_vote("n5-predict-repeats") == "No"
    says("n5-floor", f"{fit.get_prediction([1, found]).se_mean[0] / b:.2f} pg/mL")


def test_the_points_that_control_the_line():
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


def test_sleep_lowers_the_slope_for_revision():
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
    says("n5-wanted", "Do not put a new reading $y$ into the formula")
