import re

import numpy as np
import pytest

from lsq_widgets.homework.practice import Problem, deal_problem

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


@pytest.mark.parametrize("seed", range(30))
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
