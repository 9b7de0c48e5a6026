import math
import re
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from lsq_widgets import DataError, load_dataset, show_working

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
MODELS = ["line", "origin", "parabola", "exponential", "power", "logarithmic", "reciprocal"]
CORRELATIONS = ["pearson", "spearman"]
CHANCE = np.random.default_rng(0)
DATA = {
    **{name: load_dataset(name) for name in ("advertising", "galileo", "census", "planets")},
    "timestamps": (1.7e9 + 3600 * np.arange(40), 20 + np.arange(40) ** 2 % 7 / 10),
    "tiny": ([7.3e-7, 7.6e-7, 8.2e-7, 8.7e-7], [28.9536, 30.5338, 32.2276, 34.3473]),
    "computed": CHANCE.uniform(1, 9, size=(2, 8)),
    "high": (X, np.add(Y, 56000)),
    "level": (X, [3] * 5),
}


def tables(working):
    blocks = [block for block in working.markdown.split("\n\n") if block.startswith("|")]
    return [
        [[cell.strip(" *$") for cell in line.split("|")[2:-1]] for line in block.splitlines()]
        for block in blocks
    ]


def unbroken(working):
    return working.markdown.replace("$$\n\n$${} ", " ")


def calculated(latex):
    """What a calculator makes of a formula with no letters in it, or else None."""
    text = re.sub(r"\\left|\\right", "", latex).replace(r"\times", "*").replace(r"\exp", "@")
    text = text.replace(r"\div", "/").replace(r"\surd", "#")
    text = re.sub(r"\^\{(.*?)\}", r"^(\1)", text).replace("}{", ")/(").replace(r"\frac{", "((")
    text = text.replace("}", "))").replace("^", "**")
    if re.search(r"[A-Za-z\\]", text):
        return None
    exact = re.sub(r"[\d.]+", r"Fraction('\g<0>')", text).replace("@", "exp").replace("#", "sqrt")

    def exp(power):
        tens, rest = divmod(power / Fraction(math.log(10)), 1)
        return Fraction(10) ** tens * Fraction(10 ** float(rest))

    return eval(exact, {"Fraction": Fraction, "exp": exp, "sqrt": math.sqrt})


def test_worked_example_1():
    working = show_working(X, Y)
    sums, residuals = tables(working)
    assert (sums[0], sums[4], sums[-1]) == (
        ["x", "y", "xy", "x^2"],
        ["3", "5", "15", "9"],
        ["15", "20", "66", "55"],
    )
    assert [row[3] for row in residuals[2:]] == ["−0.8", "0.6", "1", "−0.6", "−0.2", "0"]
    for line in [
        "20 = 5a + 15b",
        "66 = 15a + 55b",
        r"b = \frac{30}{50} = \frac{3}{5} = 0.6",
        r"\frac{11}{5} = 2.2",
        r"\hat{y} = 2.2 + 0.6x",
        r"S = \Sigma e^2 = 2.4",
        r"\Sigma e = 0",
        r"\Sigma xe = 0",
        r"a + b\bar{x} = 4",
    ]:
        assert line in working.markdown


def test_worked_example_2_carries_the_fraction():
    text = show_working(range(1, 7), [10, 15, 18, 22, 25, 30]).markdown
    assert r"\frac{402}{105} = \frac{134}{35} \approx 3.8286" in text
    assert r"20 - \frac{134}{35} \times 3.5 = \frac{33}{5} = 6.6" in text


def test_the_parabolas_normal_equations():
    text = show_working(range(5), [1, 1.8, 1.3, 2.5, 6.3], "parabola").markdown
    for line in ["12.9 = 5a + 10b + 30c", "37.1 = 10a + 30b + 100c", "130.3 = 30a + 100b + 354c"]:
        assert line in text
    assert r"\hat{y} = 1.42 - 1.07x + 0.55x^{2}" in text


def test_a_parabola_on_balanced_x_takes_the_short_way():
    text = show_working(range(-2, 3), [6, 3, 1, 3, 8], "parabola").markdown
    # By hand: Σy = 21, Σxy = 4, Σx²y = 62, Σx² = 10 and Σx⁴ = 34.
    for line in [r"b = \frac{4}{10}", "100 = 70c", r"\frac{10}{7}", r"\frac{47}{35}"]:
        assert line in text
    assert r" 0 \times" not in text


@pytest.mark.parametrize(
    ("model", "headings", "row"),
    [
        ("exponential", r"x|y|Y = \ln y|xY|x^2", "2|4|1.38629|2.77259|4"),
        ("power", r"x|y|X = \ln x|Y = \ln y|XY|X^2", "2|4|0.693147|1.38629|0.960906|0.480453"),
        ("logarithmic", r"x|y|X = \ln x|Xy|X^2", "2|4|0.693147|2.77259|0.480453"),
    ],
)
def test_tables_of_logarithms(model, headings, row):
    table = tables(show_working(X, [1, 4, 9, 16, 25], model))[0]
    assert ("|".join(table[0]), "|".join(table[3])) == (headings, row)


@pytest.mark.parametrize(
    ("name", "model"),
    [(name, model) for name in DATA for model in MODELS + CORRELATIONS * (name != "level")],
)
def test_a_student_with_a_calculator_can_follow_every_line(name, model):
    data = DATA[name]
    working = show_working(*((data.x, data.y) if hasattr(data, "x") else data), model)
    checked = 0
    for block in re.findall(r"\$\$(.*?)\$\$", unbroken(working)):
        for formula in block.split(r", \qquad"):
            sides = [calculated(side) for side in re.split(r"=|\\approx", formula)]
            for left, right in pairwise(side for side in sides if side is not None):
                slack = abs(right) / 500 + Fraction(formula.startswith("R^2") or right == 0, 1000)
                assert abs(left - right) <= slack, formula
                checked += 1
    assert checked >= (1 if model in ("origin", "spearman") else 2)
    assert "<math" in working.html and "<code>" not in working.html and "$" not in working.html


@pytest.mark.parametrize(
    ("x", "y", "model"),
    [(X, [2, 4, 8, 16, 32], "exponential"), (np.linspace(0, 1, 8), np.linspace(0, 3, 8), "line")],
)
def test_a_perfect_fit_shows_no_rounding_dust(x, y, model):
    working = show_working(x, y, model)
    assert "10^{-" not in working.markdown and "10⁻" not in working.markdown
    assert {row[3] for row in tables(working)[1][2:-1]} == {"0"}


def test_a_long_table_is_shortened_but_its_sums_are_whole():
    working = show_working(range(1, 1001), [2] * 1000)
    assert len(tables(working)[0]) < 20
    assert tables(working)[0][-1] == ["500500", "2000", "1001000", "333833500"]


def test_a_notebook_gets_markdown_and_a_short_text():
    working = show_working(X, Y)
    assert working._repr_markdown_() == str(working)
    assert repr(working) == "<The working for ŷ = 2.2 + 0.6x>"


@pytest.mark.parametrize(
    ("x", "model", "cause"),
    [(X, "cubic", "Choose from: line"), ([1] * 5, "line", "equal"), (range(5), "power", "row 1")],
)
def test_refusals(x, model, cause):
    with pytest.raises(DataError, match=cause):
        show_working(x, Y, model)


def test_pearsons_r_for_example_1():
    working = show_working(X, Y, "pearson")
    (table,) = tables(working)
    assert (table[0], table[-1]) == (["x", "y", "xy", "x^2", "y^2"], ["15", "20", "66", "55", "86"])
    assert r"\frac{30}{\surd(50 \times 30)} \approx 0.7746" in working.markdown
    assert repr(working) == "<The working for r = 0.7746>"


def test_with_ties_the_shortcut_and_the_correction_are_called_approximations():
    working = show_working(X, Y, "spearman")
    assert [row[3] for row in tables(working)[0][2:-1]] == ["1", "2.5", "4.5", "2.5", "4.5"]
    exact, shortcut, corrected = unbroken(working).split("**Step ")[2:5]
    assert r"\approx 0.7379$$" in exact
    assert "= 0.75$$" in shortcut and "approximation" in shortcut
    assert "= 0.7$$" in corrected and "approximation" in corrected


def test_without_ties_the_shortcut_is_the_answer():
    text = unbroken(show_working(X, [2, 1, 4, 3, 50], "spearman"))
    assert r"\frac{6 \times 4}{5 \times (5^2 - 1)} = 0.8$$" in text and "approximation" not in text


def test_error_bars_are_not_dropped_in_silence():
    with pytest.raises(DataError, match="equal weight"):
        show_working(load_dataset("resistor"))


@pytest.mark.parametrize("model", MODELS + CORRELATIONS)
@pytest.mark.parametrize("name", ["galileo", "census"])
def test_no_formula_is_too_long_for_a_phone(name, model):
    for line in re.findall(r"\$\$(.*?)\$\$", show_working(DATA[name], model=model).markdown):
        tops = re.sub(r"\}\{[^{}]*\}", "", line)
        assert len(re.sub(r"\\[A-Za-z]+|[{}^_ ]", "", tops)) <= 40, line
