"""The figures in the words of Lectures 26 and 27 and their quizzes, worked out by SciPy."""

import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import load_dataset
from lsq_widgets.widgets.correlation.clouds import clouds
from lsq_widgets.widgets.quiz.quiz_file import read_quiz
from tests.test_lesson_figures import right_guess, right_vote
from tests.test_lessons import NOTEBOOKS, WIDGET, cells

LECTURES = sorted(NOTEBOOKS.glob("0[67]_*.ipynb"))
TEXT = {cell.id: cell.source.replace("−", "-") for path in LECTURES for cell in cells(path)}
X, Y = np.array([1, 2, 3, 4, 5]), np.array([2, 4, 5, 4, 5])
HOURS, MARKS = [1, 2, 3, 4, 5, 6, 7, 8], [7, 6, 8, 9, 15, 13, 14, 18]


def r(x, y):
    return stats.pearsonr(x, y).statistic


def rho(x, y):
    return stats.spearmanr(x, y).statistic


def shortcut(x, y, t=0):
    squares = np.square(stats.rankdata(x) - stats.rankdata(y)).sum()
    return 1 - 6 * (squares + t) / (len(x) ** 3 - len(x))


def given(cell, *data):
    """Data that a cell of the lesson really holds."""
    assert all(str(each) in TEXT[cell] for each in data), cell
    return data


def says(cell, *figures, places=2):
    """The cell gives these figures, in this order."""
    rest = TEXT[cell]
    for figure in figures:
        _, found, rest = rest.partition(f"{figure:z.{places}f}")
        assert found, (cell, figure)


def test_lecture_26():
    says("n6-tightness", *(r(*np.transpose(cloud)) for cloud in clouds()[:4]))
    six = given("n6-votes", [1, 2, 4, 6, 8, 9], [2, 1, 7, 4, 9, 7])
    (sxx, sxy), (_, syy) = 5 * np.cov(*six)
    says("n6-too-big", sxy, 10 * sxy, places=0)
    says("n6-first-r", sxy, sxx, syy, places=0)
    says("n6-first-r", r(*six))
    assert len({sxx, sxy, syy}) == 3
    says("n6-half", 0.5**2, 0.5**0.5)
    assert r(*given("n6-ball", [0, 1, 2, 3, 4], [0, 15, 20, 15, 0])) == pytest.approx(0)
    given("n6-break", HOURS, MARKS)
    says("n6-outlier", r(HOURS, MARKS), r([*HOURS[:-1], 15], [*MARKS[:-1], 0]))
    for data in (load_dataset(f"anscombe{k}") for k in range(1, 5)):
        says("n6-predict-anscombe", r(data.x, data.y))
    dof = np.array([5, 10, 30, 100, 1000]) - 2
    t = stats.t.isf(0.025, dof)
    says("n6-enough", *t, places=3)
    says("n6-enough", *t / np.sqrt(t**2 + dof))
    own = r(*given("n6-own-data", [10, 25, 30, 45, 60, 75], [8, 7, 7.5, 6.5, 7, 5.5]))
    says("n6-own-seen", own)


def test_the_worked_example_of_lecture_26():
    x, y = map(np.array, given("n6-set-up", [1, 2, 3, 4, 5], [6, 5, 9, 8, 12]))
    for u, v in zip(x, y, strict=True):
        given("n6-table", f"| {u} | {v} | {u * v} | {u * u} | ? |")
    says("n6-table", x.sum(), y.sum(), x @ y, x @ x, places=0)
    (spread_x, numerator), (_, spread_y) = 5 * 4 * np.cov(x, y)
    says("n6-finish", numerator, spread_x, spread_y, places=0)
    says("n6-finish", r(x, y))
    y_on_x, x_on_y = stats.linregress(x, y), stats.linregress(y, x)
    given("n6-two-slopes", f"= {y_on_x.intercept:g} + {y_on_x.slope:g}x")
    given("n6-two-slopes", f"= {x_on_y.intercept:g} + {x_on_y.slope:g}y")
    says("n6-r-squared", r(x, y) ** 2)
    # If two of these were equal, a student could take one for the other.
    assert len({round(each, 2) for each in (y_on_x.slope, x_on_y.slope, r(x, y) ** 2)}) == 3
    assert r(x, 15 - y) < 0 and "lost" in right_vote("n6-predict-units")
    says("n6-slope-from-r", 0.6 * 12 / 8, places=1)
    says("n6-sign", 0.8 * 0.45)
    says("n6-sign", -stats.gmean([0.8, 0.45]), places=1)

    found = stats.pearsonr(x, y)
    samples = np.random.RandomState(5).normal(size=(1000, 2, 5))
    as_far = np.sum(np.abs(stats.pearsonr(*samples.swapaxes(0, 1), axis=1).statistic) >= r(x, y))
    assert right_guess("n6-predict-luck") == as_far == pytest.approx(1000 * found.pvalue, abs=5)
    says("n6-predict-luck", r(x, y))
    says("n6-p-value", as_far, places=0)
    says("n6-p-value", 0.05, found.pvalue)
    says("n6-verdict", y_on_x.slope / y_on_x.stderr)
    says("n6-verdict", stats.t.isf(0.025, len(x) - 2), places=3)
    says("n6-wide-interval", *found.confidence_interval())


def test_galtons_heights():
    data = load_dataset("galton")
    fathers, sons = data.x, data.y
    inches = round((fathers.mean() + sons.mean()) / 2, 1)
    assert [fathers.mean(), sons.mean()] == pytest.approx([inches, inches], abs=0.1)
    says("n6-galton", inches, places=1)
    says("n6-galton", len(sons), inches * 2.54, places=0)
    says("n6-galton", r(fathers, sons))
    says("n6-predict-sons", fathers[fathers >= 72].mean(), places=1)
    says("n6-towards-the-mean", sons[fathers >= 72].mean(), places=1)
    assert right_guess("n6-predict-sons") == round(sons[fathers >= 72].mean(), 1)
    says("n6-in-words", sons[sons >= 72].mean(), fathers[sons >= 72].mean(), places=1)


def test_the_penguins_correlation_reverses_within_each_species():
    *species, everyone = map(load_dataset, ["adelie", "chinstrap", "gentoo", "penguins"])
    # The published counts are 152, 68 and 124, and two birds were not measured.
    assert [len(each) for each in species] == [151, 68, 123]
    says("n6-cause", len(everyone), places=0)
    *within, overall = (r(each.x, each.y) for each in [*species, everyone])
    says("n6-confounder", *within, overall)
    assert overall < 0 < min(within) and right_vote("n6-predict-ages") == "Positive"


def test_lecture_27():
    says("n7-straightened", r(range(7), *given("n7-slide", [2, 3, 6, 11, 22, 48, 110])))
    says("n7-find-rho", rho(*given("n7-scores", [62, 75, 48, 90, 81, 55], [15, 11, 12, 17, 19, 8])))
    assert right_vote("n7-predict-direction") == "It changes sign"
    says("n7-try-extremes", 5**3 - 5, 0, np.sum((X - X[::-1]) ** 2), places=0)
    given("n7-corrections", " | ".join(f"{(m**3 - m) / 12:g}" for m in (2, 3, 4)))
    says("n7-predict-p", rho(X, Y))
    ranks = stats.rankdata(Y)
    says("n7-exact", X @ ranks, X @ X, ranks @ ranks, places=0)
    says("n7-exact", rho(X, Y), places=3)
    says("n7-why-not", shortcut(X, Y))
    says("n7-why-not", 25 * X.var(), 25 * ranks.var(), places=0)
    says("n7-correct-it", shortcut(X, Y, t=1))
    heavy = [4, 4, 4, 4, 5]
    says("n7-approximation", rho(X, heavy), shortcut(X, heavy), shortcut(X, heavy, t=60 / 12))
    india = load_dataset("census")
    says("n7-dip", *india.y[1:3], places=1)
    says("n7-dip", rho(india.x, india.y), r(india.x, india.y))
    assert right_vote("n7-predict-census") == "No"
    says("n7-order-kept", r(india.x, np.log(india.y)))
    given("n7-outlier", HOURS, MARKS)
    far, low = [*HOURS[:-1], 18], [*MARKS[:-1], 0]
    says("n7-parting", r(HOURS, MARKS), r(far, MARKS), rho(far, MARKS), rho(far, low), r(far, low))
    says("n7-count", 2 / 120, 2 / 24, places=3)
    as_far = [abs(np.corrcoef(X, each)[0, 1]) > rho(X, Y) - 1e-9 for each in permutations(ranks)]
    assert np.mean(as_far) == 1 / 5 and "one time in five" in TEXT["n7-exact-p"]
    assert right_guess("n7-predict-p") == sum(as_far) and "Pearson" in right_vote(
        "n7-predict-outlier"
    )
    says("n7-t-test", stats.spearmanr(X, Y).pvalue)
    says("n7-own-seen", rho(*given("n7-own-data", [9, 4, 7, 6, 8, 3], [8, 5, 5, 7, 10, 2])))


def test_the_correction_for_ties_helps_only_below_about_a_half():
    assert "below about 0.5" in TEXT["n7-approximation"]
    for values, t in [([1, 2, 2, 3, 3], 1), ([1, 2, 2, 2, 3], 2), ([4, 4, 4, 4, 5], 5)]:
        for y in set(permutations(values)):
            exact = rho(X, y)
            helps = abs(shortcut(X, y, t) - exact) < abs(shortcut(X, y) - exact)
            assert helps == (exact < 0.5) or abs(exact - 0.5) < 0.15


def test_the_quizzes_keys():
    pearson, spearman = (
        [
            each.right
            for each in read_quiz(NOTEBOOKS / "quizzes" / f"{path.stem[3:]}.toml").questions
        ]
        for path in LECTURES
    )
    assert float(pearson[1].text) == pytest.approx(9 * np.var([1, 2, 3]))
    assert pearson[3].text == f"−{stats.gmean([0.4, 1.6]):.2f}"
    for key, values in zip(spearman, [[40, 10, 90, 25], [5, 8, 8, 11]], strict=False):
        assert key.text == ", ".join(f"{rank:g}" for rank in stats.rankdata(values))
    assert spearman[2].text == f"{rho(X, [3, 2, 1, 4, 5]):.2f}"  # whose Σd² is 8
    assert f"{r(np.arange(1, 11), np.arange(1, 11) ** 3):.2f}" in spearman[5].reason


@pytest.mark.slow
@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_every_widget_needs_numpy_alone(path):
    code = [cell for cell in cells(path) if cell.cell_type == "code"]
    first = next(i for i, cell in enumerate(code) if WIDGET.search(cell.source))
    wanted = [cell.source for i, cell in enumerate(code) if i < first or WIDGET.search(cell.source)]
    absent = "import sys; sys.modules.update(scipy=None, matplotlib=None)"
    # A widget catches a missing package, and puts it into words.
    strict = "import lsq_widgets.widgets.core.widget as core; core.in_words = sys.exit"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", "\n".join([absent, strict, *wanted])],
        cwd=NOTEBOOKS,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stderr
