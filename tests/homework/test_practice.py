import hashlib
import re

import numpy as np
import pytest
from scipy import stats

from lsq_widgets.homework.practice import (
    Problem,
    deal_problem,
    first_release_problem,
    subject_named,
)

EXAMPLE = Problem((1, 2, 3, 4, 5), (2, 4, 5, 4, 5))
FALLING = Problem((1, 3, 5, 7), (10, 7, 4, 1))


def test_problems_are_easy_varied_and_repeatable():
    problems = [deal_problem(seed) for seed in range(100)]
    assert deal_problem(7) == problems[7]
    assert len(set(problems)) == 100
    assert {len(problem.x) for problem in problems} == {4, 5, 6}
    lines = np.array([np.polyfit(problem.x, problem.y, 1) for problem in problems])
    assert lines == pytest.approx(lines.round(1), abs=1e-9)
    assert lines[:, 0].min() < 0 < lines[:, 0].max()


@pytest.mark.parametrize("seed", range(10))
def test_right_steps_pass_and_mistaken_ones_are_named_without_a_number(seed):
    problem = deal_problem(seed)
    x, y = np.array(problem.x), np.array(problem.y)
    b, a = np.polyfit(x, y, 1)
    slopes = [np.polyfit(y, x, 1)[0], x @ y / (x @ x), y.sum() / x.sum(), a]
    steps = {
        "sum_x": (x.sum(), [y.sum()]),
        "sum_y": (y.sum(), [x.sum()]),
        "sum_xy": (x @ y, [x.sum() * y.sum()]),
        "sum_xx": (x @ x, [x.sum() ** 2]),
        "b": (b, [*slopes, (y[-1] - y[0]) / (x[-1] - x[0])]),
        "a": (a, [y.mean() + b * x.mean(), b]),
    }
    for row, (u, v) in enumerate(zip(x, y, strict=True)):
        steps |= {f"xy{row}": (u * v, [u + v]), f"xx{row}": (u * u, [2 * u])}
    for field, (right, wrong) in steps.items():
        assert problem.check(field, f"{right:.2f}").right
        for value in wrong:
            verdict = problem.check(field, f"{value:.3f}")
            assert not verdict.right and verdict.hint.startswith("It looks as if")
            assert not re.search("[0-9]", verdict.hint)


@pytest.mark.parametrize("text", ["0.6", ".6", "0,6", "3/5", " 30 / 50 ", "+0.60", "०.६"])
def test_a_number_is_read_as_typed(text):
    assert EXAMPLE.check("b", text).right


@pytest.mark.parametrize("text", ["−1.5", "–1,5", "- 3/2", "3/−2", "-1 1/2"])
def test_a_negative_number_is_read_as_typed(text):
    assert FALLING.check("b", text).right


@pytest.mark.parametrize("text", ["", "b", "1/0", "nan", "1e999999999", "9" * 5000, "0 6", "3/5/1"])
def test_what_is_no_number_is_asked_for_again(text):
    verdict = EXAMPLE.check("b", text)
    assert not verdict.right and verdict.hint.startswith("Type")


def test_the_hint_names_the_mistake():
    assert "used (Σx)² for Σx²" in EXAMPLE.check("sum_xx", "225").hint
    assert "ȳ + b·x̄" in EXAMPLE.check("a", "5,8").hint
    assert EXAMPLE.check("sum_xy", "65").hint == "Not right yet. Add up the xy column."


@pytest.mark.slow
def test_no_slip_is_misnamed_in_2000_problems():
    for seed in range(2000):
        problem = deal_problem(seed)
        x, y, n = np.array(problem.x), np.array(problem.y), len(problem.x)
        sx, sy, xy, xx = x.sum(), y.sum(), x @ y, x @ x
        top, bottom = n * xy - sx * sy, n * xx - sx**2
        b, a = top / bottom, (sy - top / bottom * sx) / n
        slopes = {
            "through the origin": xy / xx,
            "Σy/Σx": sy / sx,
            "(Σx)² for Σx²": top / (n * sx**2 - sx**2),
            "Σx² for (Σx)²": top / (n * xx - xx),
            "Σx·Σy for Σxy": (n * sx * sy - sx * sy) / bottom,
            "left n out": (xy - sx * sy) / (xx - sx**2),
            "first and last": (y[-1] - y[0]) / (x[-1] - x[0]),
        }
        intercepts = {name: (sy - slope * sx) / n for name, slope in slopes.items()}
        intercepts |= {"ȳ + b·x̄": (sy + b * sx) / n, "sum for a mean": sy - b * sx, "a and b": b}
        slopes |= {"swapped x and y": top / (n * y @ y - sy**2), "a and b": a}
        for field, slips in {"b": slopes, "a": intercepts}.items():
            values = np.sort([value for value in slips.values() if abs(value) > 1e-9])
            assert np.diff(values).min() > 0.01
            for name, value in slips.items():
                if round(value, 2):
                    assert name in problem.check(field, f"{value:.2f}").hint, (seed, field)


def test_slips_that_lie_close_are_named_only_when_the_digits_tell_them_apart():
    close = Problem((4, 5, 6, 7, 8, 9), (6, 8, 7, 11, 13, 12))
    assert "Σy/Σx" in close.check("b", "57/39").hint
    assert "left n out" in close.check("b", "-1828/-1250").hint
    assert "through the origin" in close.check("b", "395/271").hint
    assert close.check("b", "1.46").hint.startswith("Not right yet")


def test_a_comma_groups_thousands_where_that_is_right_and_is_asked_about_otherwise():
    large = Problem((36, 1), (36, 2))
    assert large.check("xy0", "1,296").right and large.check("xy0", "1,296.0").right
    assert EXAMPLE.check("b", "1,296/2,160").right and EXAMPLE.check("b", "0,600").right
    assert "1296 or 1.296" in EXAMPLE.check("sum_xx", "1,296").hint
    assert "2200 or 2.2" in EXAMPLE.check("a", "2,200").hint


def test_work_saved_by_the_first_release_can_have_its_points_back():
    dealt = [(problem.x, problem.y) for problem in map(first_release_problem, range(1, 41))]
    assert hashlib.sha256(repr(dealt).encode()).hexdigest()[:16] == "957f436935f66ee2"


@pytest.mark.parametrize("subject", ["line", "pearson", "spearman"])
def test_every_box_that_a_subject_describes_takes_scipys_answer(subject):
    for seed in range(25):
        problem = deal_problem(seed, subject)
        x, y = np.array(problem.x), np.array(problem.y)
        rx, ry, fit = stats.rankdata(x), stats.rankdata(y), stats.linregress(x, y)
        columns = {"x": x, "y": y, "xy": x * y, "xx": x * x, "yy": y * y}
        columns |= {"rx": rx, "ry": ry, "dd": (rx - ry) ** 2}
        results = {"a": fit.intercept, "b": fit.slope, "r": fit.rvalue}
        results["rho"] = np.corrcoef(rx, ry)[0, 1]
        boxes = {field: results[field] for field, _ in subject_named(subject).results}
        for field, _, total in subject_named(subject).columns:
            boxes |= {total: columns[field].sum()} if total else {}
            if field not in ("x", "y"):
                boxes |= {f"{field}{row}": value for row, value in enumerate(columns[field])}
        assert set(problem.steps) == boxes.keys()
        for field, value in boxes.items():
            assert problem.check(field, f"{value:.2f}").right
            assert not problem.check(field, f"{value + 0.02:.2f}").right


def test_an_unknown_subject_is_refused_with_the_list():
    with pytest.raises(ValueError, match="line, pearson, spearman"):
        deal_problem(1, "kendall")
