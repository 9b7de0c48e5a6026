"""The revision problems. SciPy and statsmodels work out each answer again, from raw data."""

import re
import subprocess
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from lsq_widgets import Practice
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution.paper import write_papers
from lsq_widgets.course.errors import CourseError
from lsq_widgets.homework import Choice, Number, load
from lsq_widgets.homework.practice import check_boxes, fields_of
from lsq_widgets.homework.trial import try_question
from tests.course.scratch import put
from tests.course.test_paper import words
from tests.test_lessons import LESSONS, NOTEBOOKS, START, cells, prose

pytestmark = pytest.mark.slow  # There are 4,000 draws.
FILE, NOTEBOOK = NOTEBOOKS / "revision.py", NOTEBOOKS / "08_revision.ipynb"
QUESTIONS = load("revision", FILE.read_text(encoding="utf-8"))
each_question = pytest.mark.parametrize("name", QUESTIONS)


@cache
def versions(name):
    return [QUESTIONS[name].version(seed) for seed in range(200)]


@cache
def unit_directions(n):
    """Two lists of n numbers, each with mean 0 and length 1, at right angles."""
    return np.linalg.qr(np.vander(np.linspace(-1, 1, n), 3, increasing=True)).Q.T[1:]


def data_with(n, x_mean, y_mean, sxx, syy, r):
    assert sxx > 0 and syy > 0 and abs(r) <= 1, "no data have these summaries"
    u, v = unit_directions(n)
    return x_mean + sxx**0.5 * u, y_mean + syy**0.5 * (r * u + (1 - r * r) ** 0.5 * v)


def data_with_sds(x_mean, y_mean, s_x, s_y, r):
    return data_with(10, x_mean, y_mean, 9 * s_x**2, 9 * s_y**2, r)


def sums(x, y):
    return [x.sum(), y.sum(), x @ y, x @ x, y @ y]


def data_with_sums(n, sum_x, sum_y, sum_xy, sum_x2, sum_y2):
    sxx, syy = sum_x2 - sum_x**2 / n, sum_y2 - sum_y**2 / n
    r = (sum_xy - sum_x * sum_y / n) / (sxx * syy) ** 0.5
    x, y = data_with(n, sum_x / n, sum_y / n, sxx, syy, r)
    assert np.allclose(sums(x, y), [sum_x, sum_y, sum_xy, sum_x2, sum_y2])
    return x, y


def ols(x, y):
    return sm.OLS(y, np.column_stack([np.ones(len(x)), x])).fit()


def line(x, y):
    return ols(x, y).params


def pearson(x, y):
    return stats.pearsonr(x, y).statistic


def yes_or_no(is_so):
    return "A" if is_so else "B"


# Each of these has a question's name, takes its numbers, and gives its answers in order.


def both_lines(x, y):
    (sxx, sxy), (_, syy) = 4 * np.cov(x, y)
    return [np.mean(x), np.mean(y), sxx, syy, sxy, *line(x, y)[::-1], *line(y, x)[::-1]]


def two_equations(p1, q1, c1, p2, q2, c2, sign):
    rows = np.array([[p1, int(f"{sign}{q1}")], [p2, int(f"{sign}{q2}")]])
    means = np.linalg.solve(rows, [c1, c2])
    readings = [(-p / q, -v / u) for (p, q), (u, v) in (rows, rows[::-1])]
    ((b_yx, b_xy),) = [pair for pair in readings if np.prod(pair) <= 1]
    x, y = data_with_sds(*means, 1, (b_yx / b_xy) ** 0.5, np.sign(b_yx) * (b_yx * b_xy) ** 0.5)
    slopes = [line(x, y)[1], line(y, x)[1]]
    assert np.allclose(slopes, [b_yx, b_xy])
    return [x.mean(), y.mean(), *slopes, pearson(x, y)]


def line_from_summary(at, **summary):
    a, b = line(*data_with_sds(**summary))
    return [b, a, a + b * at]


def predict_x(at, **summary):
    a, b = line(*data_with_sds(**summary)[::-1])
    return ["B", b, a + b * at]


def line_from_sums(at, seen, **given):
    a, b = line(*data_with_sums(**given))
    return [b, a, seen - a - b * at]


def r_from_sums(**given):
    x, y = data_with_sums(**given)
    (of_x, top), (_, of_y) = len(x) ** 2 * np.cov(x, y, bias=True)
    assert pearson(x, y) < -0.3
    return [top, of_x, of_y, pearson(x, y), yes_or_no(pearson(x, y) < -0.7)]


def miscopied_pair(n, good_x, good_y, bad_x, bad_y, true_r, copied_r, **given):
    copied = [given[f"sum_{each}"] for each in ("x", "y", "xy", "x2", "y2")]
    x, y = data_with_sums(n - 1, *np.subtract(copied, sums(np.array([bad_x]), np.array([bad_y]))))
    assert pearson([*x, bad_x], [*y, bad_y]) == pytest.approx(copied_r)
    x, y = np.append(x, good_x), np.append(y, good_y)
    return [*sums(x, y), pearson(x, y)]


def from_covariance(var_x, var_y, covariance):
    x, y = data_with_sds(30, 200, var_x**0.5, var_y**0.5, covariance / (var_x * var_y) ** 0.5)
    assert np.allclose(np.cov(x, y), [[var_x, covariance], [covariance, var_y]])
    fit = ols(x, y)
    return [pearson(x, y), 100 * fit.ssr / fit.centered_tss]


def three_judges(singer, p, q, r):
    assert sorted(p) == sorted(q) == sorted(r) == singer
    totals = [np.sum(np.subtract(*pair) ** 2) for pair in combinations([p, q, r], 2)]
    rhos = stats.spearmanr([p, q, r], axis=1).statistic[np.triu_indices(3, 1)]
    return [*totals, *rhos, "ABC"[np.argmax(rhos)]]


def tied_ranks(x, y):
    ranks = stats.rankdata([x, y], axis=1)
    total = np.sum((ranks[0] - ranks[1]) ** 2)
    correction = sum((1 - stats.tiecorrect(each)) * (7**3 - 7) / 12 for each in ranks)
    return [*ranks.flat, total, correction, 1 - 6 * (total + correction) / (7**3 - 7)]


@cache
def rankings(n):
    """A real ranking for each Σd² and each difference in its first place."""
    places = np.arange(n)
    shuffled = np.random.default_rng(n).permuted(np.tile(places, (100_000, 1)), axis=1)
    keys = 100 * np.sum((shuffled - places) ** 2, axis=1) + shuffled[:, 0]
    found, rows = np.unique(keys, return_index=True)
    return dict(zip(found.tolist(), shuffled[rows], strict=True))


def wrong_difference(n, good, bad, reported):
    (old,) = [d2 for d2 in range(400) if round(1 - 6 * d2 / (n**3 - n), 3) == reported]
    new = old - bad**2 + good**2
    return [old, new, stats.spearmanr(range(n), rankings(n)[100 * new + good]).statistic]


def critical_value(df, df_column, t_column):
    assert t_column == stats.t.ppf(0.975, df_column).round(3).tolist()
    return t_column[df_column.index(df)]


def t_test(n, r, **table):
    fit = ols(*data_with(n, 30, 70, 900, 400, r))
    critical = critical_value(fit.df_resid, **table)
    return ["C", fit.tvalues[1], critical, yes_or_no(fit.pvalues[1] < 0.05)]


def slope_interval(n, b, sse, sxx, **table):
    syy = sse + b * b * sxx
    fit = ols(*data_with(n, 10, 50, sxx, syy, b * (sxx / syy) ** 0.5))
    assert np.allclose([fit.params[1], fit.ssr], [b, sse])
    ends = [pytest.approx(end, abs=0.001) for end in fit.conf_int()[1]]  # The table is rounded.
    return [fit.scale**0.5, fit.bse[1], *ends, yes_or_no(fit.pvalues[1] < 0.05)]


def chi_squared_verdict(load, y, fitted, sigma):
    fit = ols(load, y)
    assert np.allclose(fit.fittedvalues, fitted)
    p = stats.chi2.sf(fit.ssr / sigma**2, fit.df_resid)
    return [fit.ssr / sigma**2, fit.df_resid, "A" if p > 0.95 else "C" if p < 0.05 else "B"]


def regression_table(n, a, se_a, t_a, b, se_b, p, r2, at):
    x_mean = 5
    sxx = n * ((se_a / se_b) ** 2 - x_mean**2)
    x, y = data_with(n, x_mean, a + b * x_mean, sxx, b * b * sxx / r2, -(r2**0.5))
    fit = ols(x, y)
    assert np.allclose([*fit.params, *fit.bse, fit.tvalues[0]], [a, b, se_a, se_b, t_a])
    assert fit.pvalues[0] < 0.0005 and fit.pvalues[1] == pytest.approx(p)
    r = pytest.approx(pearson(x, y), abs=0.001)  # The printed R² is rounded.
    return [fit.predict([1, at])[0], fit.tvalues[1], r, yes_or_no(fit.pvalues[1] < 0.05)]


def lost_residuals(e3, e4, e5, lost):
    x = np.arange(1, 6)
    residuals = ols(x, 3 + 2 * x + [*lost, e3, e4, e5]).resid
    assert np.allclose(residuals[2:], [e3, e4, e5])
    return residuals[:2]


def coded_data(x_0, y_0, h, k, r_uv, b_vu):
    u, v = data_with_sds(1, 2, 1, b_vu / r_uv, r_uv)
    assert line(u, v)[1] == pytest.approx(b_vu)
    return [line(x_0 + h * u, y_0 + k * v)[1]]


def possible_coefficients(student, b_yx, b_xy):
    (place,) = [place for place in range(3) if 0 <= b_yx[place] * b_xy[place] <= 1]
    b, other = b_yx[place], b_xy[place]
    x, y = data_with(10, 0, 0, 1 / abs(b), 1 / abs(other), np.sign(b) * (b * other) ** 0.5)
    assert np.allclose([line(x, y)[1], line(y, x)[1]], [b, other])
    return ["ABC"[place], y.std() / x.std()]


def second_match(mean, sd, r, first):
    return [line(*data_with_sds(mean, mean, sd, sd, r)) @ [1, first]]


def clinics(a, b, r, more, **_):
    fit = ols(*data_with_sds(25, a + 25 * b, 10, 10 * b / r, r))
    return np.diff(fit.predict([[1, 20], [1, 20 + more]]))


def by_box(version, part, answers):
    fields = fields_of(version, part)
    return {
        box: value.item()
        for name, values in answers.items()
        for box, value in zip(fields[name], np.atleast_1d(values), strict=True)
    }


def key_of(version):
    keys = (by_box(version, part, version.right(part)) for part in version.parts)
    return {box: value for key in keys for box, value in key.items()}


@each_question
def test_the_answers_agree_with_scipy_and_statsmodels(name):
    for version in versions(name):
        expected = globals()[name](**version.numbers)
        expected = [pytest.approx(e, abs=1e-8) if isinstance(e, float) else e for e in expected]
        assert list(key_of(version).values()) == expected, version.numbers


@each_question
def test_the_trial_finds_no_fault_and_the_numbers_are_fresh(name):
    assert try_question(QUESTIONS[name]) == []
    assert len({version.text for version in versions(name)}) > 100


@each_question
@pytest.mark.parametrize("style", [".3g", ".4g", ".3f"])
def test_rounded_answers_pass(name, style):
    for version in versions(name)[:25]:
        entries = {
            box: value if isinstance(value, str) else format(value, style if value % 1 else ".0f")
            for box, value in key_of(version).items()
        }
        verdicts = check_boxes(QUESTIONS[name], version.numbers, entries)
        assert verdicts.keys() == entries.keys()
        assert all(verdict.right for verdict in verdicts.values()), (version.numbers, verdicts)


@each_question
def test_each_mistake_is_named_when_a_student_makes_it(name):
    question = QUESTIONS[name]
    assert all(part.mistakes for part in question.parts if isinstance(part, Number))
    for version in versions(name)[:5]:
        for part in question.parts:
            for mistake, gives in version.mistakes(part):
                typed = key_of(version) | by_box(version, part, gives)
                entries = {box: f"{v:.5g}" if type(v) is float else v for box, v in typed.items()}
                verdicts = check_boxes(question, version.numbers, entries).values()
                assert any(mistake.name in verdict.hint for verdict in verdicts), entries


@each_question
def test_every_verdict_can_be_the_right_one(name):
    """Otherwise a student could learn the letter. The last option of a t test is never right."""
    for part in QUESTIONS[name].parts:
        if isinstance(part, Choice) and callable(part.right):
            seen = {letter for version in versions(name) for letter in version.key(part).values()}
            assert seen == set(part.letters) - part.mistakes.keys()


@each_question
def test_every_part_has_a_worked_solution_that_can_be_typeset(name):
    question = QUESTIONS[name]
    assert all(part.working and (part.rubric or not part.by_hand) for part in question.parts)
    practice = Practice(question)
    result = practice.answer(practice.current() | {"revealed": True})
    for page in (result["task"], result["working"], *(step["prompt"] for step in result["steps"])):
        assert not re.search(r"[$\\{}]|merror", re.sub(r"<(?!merror)[^>]*>", "", page)), page


def test_the_notebook_has_every_problem_and_the_lessons_link_to_it():
    code = [cell for cell in cells(NOTEBOOK) if cell.cell_type == "code"][1:]
    assert [cell.source for cell in code] == [f"Practice(revision.{name})" for name in QUESTIONS]
    assert all("image/png" in cell.outputs[-1].data for cell in code)
    assert len(code) == 20 and "These 20 problems" in prose(NOTEBOOK)
    assert all(f"]({NOTEBOOK.name})" in prose(path) for path in (START, LESSONS[-1]))


def test_students_get_the_file():
    handout = hand_out(NOTEBOOKS.parent, [])
    assert handout.files["notebooks/revision.py"] == FILE.read_bytes()


def test_the_same_file_goes_on_paper_whole_or_in_part(tmp_path):
    put(tmp_path / "notebooks/revision.py", FILE.read_bytes())
    folder = tmp_path / "assignments/paper/revision"
    write_papers(tmp_path, "revision", 1)
    paper, key = words(folder / "all-versions.html"), words(folder / "all-keys.html")
    assert "Problem 20: What a line" in paper and "confounder" in key and "confounder" not in paper
    assert not re.search(r"[$\\{}]|cannot be shown", paper + key)

    write_papers(tmp_path, "revision", 1, "t_test", "three_judges")
    paper = words(folder / "all-versions.html")
    assert "Problem 2: Three judges" in paper and "Problem 3" not in paper and "12 marks" in paper
    with pytest.raises(CourseError, match="Choose from .* t_test"):
        write_papers(tmp_path, "revision", 1, "t_tset")


def test_no_problem_needs_scipy_or_matplotlib():
    script = [
        "import sys; sys.modules.update(scipy=None, matplotlib=None)",
        *(cell.source for cell in cells(NOTEBOOK) if "set-up" in cell.id),
        f"for name in {list(QUESTIONS)}:",
        "    practice = Practice(getattr(revision, name))",
        "    assert practice.answer(practice.current() | {'revealed': True})['working']",
    ]
    subprocess.run([sys.executable, "-B", "-c", "\n".join(script)], cwd=NOTEBOOKS, check=True)
